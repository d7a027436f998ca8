"""Scores each tool on machines with or without a fault of the driver, the GPU or its libraries."""

import re

from bench import sandbox
from bench.cases import CASES
from bench.output import keep, print_heading, print_row
from bench.tools import CUDOCTOR, TOOLS

NAMES = [tool.name for tool in TOOLS]


def name_of(case):
    return case.title.replace(" ", "-")


def examine(case):
    """What each tool prints, by its name."""
    machine = case.make()
    if case.proof:
        outcome = sandbox.run(["python", "-c", case.proof], machine.env)
        assert (outcome.status == 0) == (case.cause is None), (case.title, outcome.output)
    outputs = {tool.name: tool.examine(machine) for tool in TOOLS}
    for name, output in outputs.items():
        keep(name_of(case), f"{name}.txt", output)
    return outputs


def verdict(case, tool, output, control):
    """A line that the tool prints for the healthy control too names nothing."""
    if case.cause is None:
        return "false alarm" if tool.errors_in(output) else "clean"
    lines = set(output.splitlines()) - set(control.splitlines())
    return "named" if any(re.search(case.cause, line, re.I) for line in lines) else "missed"


def report(options):
    picked = [case for case in CASES if re.search(options.only, name_of(case))]
    if not picked:
        return None
    print_heading("Environment (in brackets: a framework that the tool does not cover)", *NAMES)
    results = []
    control = examine(CASES[0])
    for case in picked:
        outputs = control if case is CASES[0] else examine(case)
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

    print_heading("Score", *NAMES)
    for covered, where in [(True, "its own frameworks"), (False, "other frameworks")]:
        print_row(f"Cause named, {where}", *(score(t, covered, "named", "missed") for t in TOOLS))
        alarms = (score(tool, covered, "false alarm", "clean") for tool in TOOLS)
        print_row(f"False alarms, {where}", *alarms)
    return all(said in ("named", "clean") for tool, _, said in results if tool is CUDOCTOR)
