"""`./dev bench [speed] [accuracy]`: cudoctor beside its peers, on real packages.

docs/figures.md has the method. What each tool printed is kept in build/bench.
"""

import shutil
import sys

from bench import accuracy, speed
from bench.sandbox import SCRATCH

PARTS = {"speed": speed.report, "accuracy": accuracy.report}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"bench: no such part: {', '.join(unknown)}; there are {' and '.join(PARTS)}")
try:
    met = [PARTS[name]() for name in sys.argv[1:] or PARTS]
finally:
    shutil.rmtree(SCRATCH, ignore_errors=True)
sys.exit(0 if all(met) else 1)
