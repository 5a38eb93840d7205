"""The full soak: 5,001 slots over three assistants, 30% faulty replies and 20 kills.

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
        counts = soak(Path(folder), questions=1_667, kills=20, seed=1)
    print("Every promise held:", ", ".join(f"{count:,} {name}" for name, count in counts.items()))
