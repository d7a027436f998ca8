"""cudoctor and its peers: how each is started, what it covers, and how it raises an error."""

import re
from dataclasses import dataclass

from bench import sandbox
from support import LINUX_BUILD
from support.real_linux import linux_site


@dataclass(frozen=True)
class Tool:
    name: str
    version: str | None  # On PyPI.
    commands: tuple[str, ...]  # All that diagnose an environment; the first is the usual one.
    frameworks: tuple[str, ...] | None  # None for all.
    error: str  # Matches a line that reports an error.

    def covers(self, framework):
        return self.frameworks is None or framework in self.frameworks

    def start(self, machine, command=None):
        """The arguments and the variables. A peer runs in the Python that it examines."""
        arguments = (command or self.commands[0]).split()
        if not self.version:
            return [LINUX_BUILD / "cudoctor", *arguments], machine.env
        site = linux_site(f"{self.name}=={self.version}", python=machine.python, dependencies=True)
        script = site / "bin" / self.name
        return ["python", script, *arguments], machine.env | {"PYTHONPATH": str(site)}

    def examine(self, machine):
        outcomes = (sandbox.run(*self.start(machine, command)) for command in self.commands)
        return "\n".join(outcome.output for outcome in outcomes)

    def errors_in(self, output):
        return [line.strip() for line in output.splitlines() if re.search(self.error, line)]


CUDOCTOR = Tool("cudoctor", None, ("check",), None, r"^error\[")
ENV_DOCTOR = Tool(
    "env-doctor",
    "0.3.5",
    ("check", "cudnn-info"),
    ("torch", "tensorflow", "jax"),
    # It marks each absent framework, and a cuDNN that is in a wheel. Neither counts against it.
    r"❌(?!.*(is NOT installed|cuDNN library not found))",
)
CUDA_DOCTOR = Tool("cuda-doctor", "0.2.0", ("diagnose --verbose",), ("torch",), r"✗ +[A-Z]+\d+")
RIGSOLVE = Tool("rigsolve", "1.0.0", ("check", "verify --no-gpu"), ("torch",), r"\[FAIL\]")
TOOLS = (CUDOCTOR, ENV_DOCTOR, CUDA_DOCTOR, RIGSOLVE)
