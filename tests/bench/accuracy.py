"""Scores each tool on the cases: causes named, and errors raised on healthy environments."""

import re

from bench import sandbox
from bench.cases import CASES
from bench.tools import CUDOCTOR, TOOLS
from support import ROOT

OUTPUTS = ROOT / "build/bench"


def examine(case):
    """What each tool prints, by its name."""
    machine = case.make()
    if case.proof:
        outcome = sandbox.run(["python", "-c", case.proof], machine.env)
        assert (outcome.status == 0) == (case.cause is None), (case.title, outcome.output)
    outputs = {tool.name: tool.examine(machine) for tool in TOOLS}
    folder = OUTPUTS / case.title.replace(" ", "-")
    folder.mkdir(parents=True, exist_ok=True)
    for name, output in outputs.items():
        (folder / f"{name}.txt").write_text(output)
    return outputs


def verdict(case, tool, output, control):
    """A line that the tool prints for the healthy control too names nothing."""
    if case.cause is None:
        return "false alarm" if tool.errors_in(output) else "clean"
    lines = set(output.splitlines()) - set(control.splitlines())
    return "named" if any(re.search(case.cause, line, re.I) for line in lines) else "missed"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(title):
    print()
    print_row(title, *(tool.name for tool in TOOLS))
    print_row(*["---"] * (1 + len(TOOLS)))


def report():
    print_heading("Environment (in brackets: a framework that the tool does not cover)")
    results = []
    control = {}
    for case in CASES:
        outputs = examine(case)
        control = control or outputs
        cells = []
        for tool in TOOLS:
            said = verdict(case, tool, outputs[tool.name], control[tool.name])
            covered = tool.covers(case.framework)
            results.append((tool, covered, said))
            cells.append(said if covered else f"({said})")
        print_row(case.title, *cells)

    def score(tool, covered, counted, other):
        hits, rest = (results.count((tool, covered, said)) for said in (counted, other))
        return f"{hits} of {hits + rest}" if hits + rest else ""

    print_heading("Score")
    for covered, where in [(True, "its own frameworks"), (False, "other frameworks")]:
        print_row(f"Cause named, {where}", *(score(t, covered, "named", "missed") for t in TOOLS))
        alarms = (score(tool, covered, "false alarm", "clean") for tool in TOOLS)
        print_row(f"False alarms, {where}", *alarms)
    return all(said in ("named", "clean") for tool, _, said in results if tool is CUDOCTOR)
