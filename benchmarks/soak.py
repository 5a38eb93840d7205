"""The full soak: 9,000 slots, 30% faulty replies, and 200 stops by KILL, TERM and HUP.

uv run benchmarks/soak.py
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.soak import soak
from support.studies import KEY

if __name__ == "__main__":
    os.environ["TEST_KEY"] = KEY
    with tempfile.TemporaryDirectory() as folder:
        counts = soak(Path(folder), questions=3_000, stops=200, seed=1)
    print("Every promise held:", ", ".join(f"{count:,} {name}" for name, count in counts.items()))
