"""Compiling takes most of a first import, so the environments share bytecode, kept outside them."""

from bench.stacks.stack import SCRATCH
from support import downloads


def cache_for(stack, prefix):
    """A PYTHONPYCACHEPREFIX. Python compiles a module again if its size or its time is another."""
    top, site = SCRATCH / "bytecode", stack.site(prefix)
    torch = [info.stem for info in site.glob("torch-*.dist-info")]
    system = "windows" if stack.windows else "linux"
    shared = downloads.STORE / "bytecode" / "-".join([system, stack.python, *torch])
    shared.mkdir(parents=True, exist_ok=True)
    link = top / site.relative_to("/")
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(shared)
    return top
