"""What each tool says of an environment: it names the package at fault, or raises no error."""

import json
import re
from dataclasses import dataclass, field

from bench.output import keep
from bench.stacks.building import linux_python, uv_program
from bench.stacks.linux_terminal import folder_with
from bench.stacks.terminal import terminal_of
from bench.tools import CUDA_DOCTOR, ENV_DOCTOR, RIGSOLVE
from support import ROOT

DOCTORS = (ENV_DOCTOR, CUDA_DOCTOR, RIGSOLVE)
PEERS = ("uv pip check", "pip check", *(tool.name for tool in DOCTORS))


@dataclass
class Opinion:
    errors: list[str]
    warnings: list[str] = field(default_factory=list)

    def verdict(self, stack):
        if not stack.broken:
            return "false alarm" if self.errors else "clean"
        # The environment's folder is named after its fault.
        errors = (error.replace(stack.name, "") for error in self.errors)
        return "named" if any(re.search(stack.fault, e, re.I) for e in errors) else "missed"


def ask_cudoctor(stack):
    outcome = terminal_of(stack, stack.prefix).cudoctor("check", "--json")
    keep(stack.name, "cudoctor.json", outcome.output)
    assert outcome.status in (0, 1), (stack.name, outcome.output[-2000:])
    findings = json.loads(outcome.output)["findings"]
    errors = {finding["id"] for finding in findings if finding["severity"] == "error"}
    opinion = Opinion([])
    for finding in findings:
        text = f"{finding['subject']}: {finding['message']}"
        if errors & {finding["id"], finding["cause_id"]}:
            errors.add(finding["id"])
            opinion.errors.append(text)
        elif finding["severity"] == "warning":
            opinion.warnings.append(text)
    return opinion


def ask_peers(stack):
    """Their opinions by name. Only a line that reports an error can name a package."""
    terminal = terminal_of(stack, stack.prefix)
    python = ["--python", stack.prefix / "bin/python"]
    installers = {
        "uv pip check": [uv_program(), "pip", "check", *python],
        # The environment may have no pip of its own.
        "pip check": [linux_python(stack.python), "-m", "pip", *python, "check"],
    }
    opinions = {}
    for name, command in installers.items():
        outcome = terminal.run(command)
        keep(stack.name, f"{name}.txt", outcome.output)
        opinions[name] = Opinion(outcome.output.splitlines() if outcome.status else [])
    for tool in DOCTORS:
        starts = (tool.start(terminal, command) for command in tool.commands)
        output = "\n".join(terminal.run(*start).output for start in with_gpu(stack, starts))
        keep(stack.name, f"{tool.name}.txt", output)
        opinions[tool.name] = Opinion(tool.errors_in(output))
    return opinions


def with_gpu(stack, starts):
    """A peer that asks PyTorch for the GPU gets the answer that a real driver would give."""
    if not stack.gpu:
        return starts
    stand_in = {"sitecustomize.py": ROOT / "tests/stand_ins/torch_sees_the_gpu.py"}
    folder = folder_with("torch sees the gpu", stand_in)
    return [
        (command, env | {"PYTHONPATH": f"{folder}:{env['PYTHONPATH']}"}) for command, env in starts
    ]
