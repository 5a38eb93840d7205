"""The full soak: ten studies of 750 slots, 30% faulty replies, 210 stops by KILL, TERM and HUP.

uv run benchmarks/soak.py
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.soak import soak
from support.studies import KEY

if __name__ == "__main__":
    os.environ["TEST_KEY"] = KEY
    counts = Counter()
    for seed in range(10):
        with tempfile.TemporaryDirectory() as folder:
            counts.update(soak(Path(folder), questions=250, stops=21, seed=seed))
        print(f"Study {seed + 1} held.", file=sys.stderr)
    print("Every promise held:", ", ".join(f"{count:,} {name}" for name, count in counts.items()))
