"""Scores `check`, `fix`, `undo` and the peers on whole environments, and holds them to targets."""

import re
from dataclasses import dataclass

from bench.output import print_heading, print_row
from bench.stacks import (
    elsewhere,
    explaining,
    judging,
    later_cases,
    linux_cases,
    mending,
    truth,
    windows_cases,
)
from bench.stacks.stack import Stack

STACKS = [
    stack
    for cases in (linux_cases, windows_cases, later_cases)
    for stack in (*cases.BROKEN, *cases.WORKING)
]
STAGES = ("check", "explain", "fix", "peers", "elsewhere")

assert len({stack.name for stack in STACKS}) == len(STACKS) >= 60
assert 3 * sum(not stack.broken for stack in STACKS) >= len(STACKS)
assert sum(stack.windows for stack in STACKS) >= 15


@dataclass
class Result:
    stack: Stack
    opinions: dict[str, judging.Opinion]
    repair: mending.Repair | None
    explained: dict[str, str]
    elsewhere: tuple[list[str], list[str]] | None

    def verdict(self, tool):
        if tool in self.explained:
            return self.explained[tool]
        return self.opinions[tool].verdict(self.stack) if tool in self.opinions else ""


def examine(stack, stages):
    truth.establish(stack)
    opinions = {"cudoctor": judging.ask_cudoctor(stack)}
    if "peers" in stages and not stack.windows:
        opinions |= judging.ask_peers(stack)
    repair = mending.mend(stack) if "fix" in stages and stack.broken else None
    explained = explaining.ask_explain(stack) if "explain" in stages else {}
    compared = elsewhere.compare(stack) if "elsewhere" in stages else None
    return Result(stack, opinions, repair, explained, compared)


def repair_cells(result):
    if not (repair := result.repair):
        return ["", ""]
    said = f"exit {repair.status}, {'works' if repair.works else 'fails'}"
    if repair.false_success:
        said = "EXIT 0 BUT STILL FAILS"
    return [
        said if result.stack.mendable else f"({said})",
        f"{len(repair.differences)} DIFFER" if repair.differences else "restored",
    ]


def print_remarks(results):
    print()
    for result in results:
        opinion = result.opinions["cudoctor"]
        errors = [] if result.verdict("cudoctor") == "named" else opinion.errors
        warnings = [] if result.stack.broken else opinion.warnings
        for severity, texts in [("error", errors), ("warning", warnings)]:
            for text in texts:
                print(f"- {result.stack.name}, {severity}: {text}")
        for text in (text for texts in result.elsewhere or () for text in texts):
            print(f"- {result.stack.name}, on {text}")


def share(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)}"


def named(results, tool):
    return [result.verdict(tool) == "named" for result in results if result.stack.broken]


def false_alarms(results, tool):
    return [result.verdict(tool) == "false alarm" for result in results if not result.stack.broken]


def print_peers(results, tools):
    linux = [result for result in results if not result.stack.windows]
    print_heading("Linux", *tools)
    print_row("Package at fault named", *(share(named(linux, tool)) for tool in tools))
    print_row("False alarms", *(share(false_alarms(linux, tool)) for tool in tools))


def at_least(what, outcomes, percent):
    met = 100 * sum(outcomes) >= percent * len(outcomes)
    return what, share(outcomes), f"{percent}%", met


def never(what, outcomes):
    return what, share(outcomes), "none", not any(outcomes)


def targets(results):
    yield at_least("`check` names the package at fault", named(results, "cudoctor"), 95)
    yield never("`check` raises an error on a working one", false_alarms(results, "cudoctor"))
    for way in results[0].explained:
        yield at_least(f"`{way}` names the package at fault", named(results, way), 90)
        yield never(f"`{way}` raises an error on a working one", false_alarms(results, way))
    if compared := [result.elsewhere for result in results if result.elsewhere]:
        yield never("A described machine gives another answer", [bool(d) for d, _ in compared])
        yield never("The frozen list contradicts the files", [bool(c) for _, c in compared])
    if repairs := [result.repair for result in results if result.repair]:
        mendable = [r.repair.works for r in results if r.repair and r.stack.mendable]
        yield at_least("`fix` mends what PyPI can", mendable, 90)
        yield never("`fix` exits 0 on one that still fails", [r.false_success for r in repairs])
        yield at_least("`undo` restores", [not repair.differences for repair in repairs], 100)


def report(options):
    stacks = [stack for stack in STACKS if re.search(options.only, stack.name)]
    if not stacks:
        return None
    tools = ["cudoctor", *(judging.PEERS if "peers" in options.stages else ())]
    fixing = "fix" in options.stages
    repair_columns = ["`fix` (in brackets: PyPI cannot mend it)", "`undo`"] if fixing else []
    columns = [*tools, *(explaining.WAYS if "explain" in options.stages else ())]
    print_heading("Environment", *columns, *repair_columns)
    results = []
    for stack in stacks:
        results.append(result := examine(stack, options.stages))
        print_row(
            stack.name, *map(result.verdict, columns), *(repair_cells(result) if fixing else ())
        )
    print_remarks(results)
    if "peers" in options.stages:
        print_peers(results, tools)
    print_heading("cudoctor", "Result", "Target", "Met")
    rows = list(targets(results))
    for *cells, met in rows:
        print_row(*cells, "yes" if met else "NO")
    return all(met for *_, met in rows)
