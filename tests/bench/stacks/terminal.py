"""A terminal in which an environment is active."""

import shutil

from bench.stacks.linux_terminal import LinuxTerminal
from bench.stacks.stack import SCRATCH
from bench.stacks.windows_terminal import WindowsTerminal, stop_wine


def terminal_of(stack, prefix, online=False):
    return (WindowsTerminal if stack.windows else LinuxTerminal)(stack, prefix, online)


def clean_up():
    stop_wine()
    shutil.rmtree(SCRATCH, ignore_errors=True)
