"""`./dev bench`: cudoctor beside its peers, on real packages.

docs/development/figures.md has the method. What each tool printed is kept in build/bench.
"""

import argparse
import shutil
import sys

from bench import environments, machines, many, sandbox, speed
from bench.stacks.terminal import clean_up

PARTS = {
    "speed": [speed, many],
    "many": [many],
    "accuracy": [machines, environments],
    "machines": [machines],
    "environments": [environments],
}


def parse():
    parser = argparse.ArgumentParser("./dev bench")
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help="speed, many (its rows on many environments and reports), "
        "machines (drivers, GPUs and NVIDIA's libraries), environments (whole ones), "
        "or accuracy for the last two; by default all",
    )
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="the cases of accuracy whose names match"
    )
    parser.add_argument(
        "--stages",
        type=lambda text: text.split(","),
        default=environments.STAGES,
        metavar="check,explain,fix,peers,elsewhere",
        help="what to run on whole environments; check always runs, and fix includes undo",
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if unknown := set(options.stages) - set(environments.STAGES):
        parser.error(f"no such stage: {', '.join(unknown)}")
    return options


options = parse()
chosen = dict.fromkeys(part for name in options.parts or PARTS for part in PARTS[name])
try:
    # A part answers None if it has no case of those that were picked.
    met = [part.report(options) for part in chosen]
finally:
    clean_up()
    if chosen.keys() & {speed, many, machines}:
        shutil.rmtree(sandbox.SCRATCH, ignore_errors=True)
if all(answer is None for answer in met):
    sys.exit(f"bench: no case matches {options.only}")
sys.exit(1 if False in met else 0)
