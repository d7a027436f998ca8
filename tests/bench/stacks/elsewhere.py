"""Holds the answers for a described machine, and for a frozen list, to those of the real files."""

import json
import subprocess

from bench.output import keep
from bench.stacks.building import uv_program
from bench.stacks.stack import project_of
from bench.stacks.terminal import terminal_of

# Each is a GPU, its compute capability, a driver and that driver's CUDA level.
MACHINES = [
    ("NVIDIA GeForce RTX 3090", "8.6", "595.71", "13020"),
    ("NVIDIA GeForce RTX 5090", "12.0", "580.97", "13000"),
    ("NVIDIA GeForce GTX 1060", "6.1", "560.94", "12060"),
    ("Tesla T4", "7.5", "472.12", "11040"),
]


def faults(outcome):
    assert outcome.status in (0, 1), outcome.output[-2000:]
    findings = json.loads(outcome.output)["findings"]
    return {(f["severity"], f["code"], f["subject"]) for f in findings if f["severity"] != "note"}


def freeze(stack):
    """Returns the list's name in the user's folder."""
    command = [uv_program(), "-q", "pip", "freeze", "--path", stack.site(stack.prefix)]
    (project_of(stack.prefix) / "frozen.txt").write_bytes(subprocess.check_output(command))
    return "frozen.txt"


def compare(stack):
    """Returns the differences of the what-if answers, and the contradictions of the list's."""
    terminal = terminal_of(stack, stack.prefix)
    pins = freeze(stack)
    differences, contradictions = [], []
    for name, capability, driver, level in MACHINES:
        described = ["--gpu", name, "--driver", driver, "--json"]
        stand_in = {"STAND_IN_VERSION": driver, "STAND_IN_LEVEL": level}
        real = faults(
            terminal.check_on_stand_in(stand_in | {"STAND_IN_GPUS": f"{name}={capability}"})
        )
        assumed = faults(terminal.cudoctor("check", *described))
        listed = faults(terminal.cudoctor("check", pins, *described))
        differences += [f"{name}: {fault}" for fault in sorted(real ^ assumed)]
        contradictions += [f"{name}: {fault}" for fault in contradictions_of(listed, real)]
    (project_of(stack.prefix) / pins).unlink()
    keep(stack.name, "elsewhere.txt", "\n".join([*differences, *contradictions]))
    return differences, contradictions


def contradictions_of(listed, real):
    """A list shows less than the files. But it must not be all clear if the GPU does not fit."""

    def errors(found):
        return {code for severity, code, _ in found if severity == "error"}

    false_alarms = errors(listed) - errors(real)
    of_machine = {"gpu-too-old", "gpu-too-new", "driver-too-old"}
    is_all_clear = not listed
    misses = errors(real) & of_machine if is_all_clear else set()
    return [f"only the list has {code}" for code in sorted(false_alarms)] + [
        f"the list is all clear, and the files have {code}" for code in sorted(misses)
    ]
