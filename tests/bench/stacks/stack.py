"""What a case is made of."""

import os
from dataclasses import dataclass

from support import downloads

FOLDER = downloads.STORE / "stacks"
# Each run has its own, beside the environments so that hard links reach.
SCRATCH = downloads.STORE / f"stacks-scratch-{os.getpid()}"
RTX_3090 = "NVIDIA GeForce RTX 3090=8.6"


@dataclass(frozen=True)
class Uninstall:
    package: str


@dataclass(frozen=True)
class Delete:
    pattern: str  # In site-packages.


@dataclass(frozen=True)
class CutShort:
    pattern: str  # In site-packages.


@dataclass(frozen=True)
class UsersFile:
    name: str  # In the current folder.
    text: str


@dataclass(frozen=True)
class CopiedFrom:
    """Packages that were installed for another Python."""

    python: str
    requirements: str


@dataclass(frozen=True)
class Stack:
    name: str
    steps: list  # A text holds the arguments of one `pip install`.
    proof: str  # Python that fails on a broken one, and passes on a working or a mended one.
    fault: str | None = None  # Matches the package at fault. None for a working one.
    really: str = ""  # Matches the proof's failure, so that it cannot fail for another reason.
    mendable: bool = True  # With PyPI's packages alone.
    windows: bool = False
    python: str = "3.11"
    kind: str = "venv"  # Or "conda", or "uv" for a venv that has no pip.
    conda: tuple[str, ...] = ()
    gpu: str | None = None  # Without one there is no driver either.
    hidden: tuple[str, ...] = ()  # Patterns of the system's files that this machine lacks.
    links_driver: bool = False  # The proof loads a library that imports the driver's functions.
    # Wine loads a library that lacks an import, and Windows does not. If one of these libraries
    # lacks a function that is asked of it, the proof has failed.
    must_export: tuple[str, ...] = ()

    @property
    def prefix(self):
        return FOLDER / self.name

    @property
    def broken(self):
        return self.fault is not None

    def site(self, prefix):
        return prefix / ("Lib" if self.windows else f"lib/python{self.python}") / "site-packages"


def project_of(prefix):
    """The user's current folder."""
    return prefix.with_name(f"{prefix.name}.project")
