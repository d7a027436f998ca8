"""Tab, pressed in the real shells."""

import os
import pty
import re
import select
import subprocess

import pytest

from support import LINUX_BUILD
from support.shells import COMPLETED

START = {
    "bash": ["bash", "--norc", "-i"],
    "zsh": ["zsh", "-f", "-i"],
}


@pytest.mark.parametrize("shell", START)
def test_tab_completes_commands_options_values_and_files(shell, tmp_path):
    (tmp_path / "wheelhouse.zip").touch()
    environment = {"PATH": f"{LINUX_BUILD}:{os.defpath}", "HOME": tmp_path, "TERM": "dumb"}
    script = "autoload compinit; compinit -u\n" if shell == "zsh" else ""
    script += f'eval "$(cudoctor completions {shell})"\n'
    script += 'cudoctor() { echo "<$*>" >> lines; }\n'
    script += "".join(f"cudoctor {typed}\t\n" for typed in COMPLETED) + "exit\n"
    process, terminal = pty.fork()
    if process == 0:
        os.chdir(tmp_path)
        os.execvpe(START[shell][0], START[shell], environment)
    for line in script.splitlines(keepends=True):
        # A terminal that the line editor has not taken over yet would swallow the Tab.
        while select.select([terminal], [], [], 0.3)[0]:
            os.read(terminal, 65536)
        os.write(terminal, line.encode())
    os.waitpid(process, 0)
    os.close(terminal)
    assert re.findall("<(.*)>", (tmp_path / "lines").read_text()) == list(COMPLETED.values())


def test_each_command_is_offered_only_options_that_it_takes():
    script = subprocess.check_output([LINUX_BUILD / "cudoctor", "completions", "bash"], text=True)
    offered = dict(re.findall(r"(?m)^  (\w+)\) offered='(--.*)'", script))
    usage = subprocess.check_output([LINUX_BUILD / "cudoctor", "--help"], env={}, text=True)
    assert set(offered) == set(re.findall(r"(?m)^(?:Usage:| {6}) cudoctor \[?(\w+)", usage))
    assert [command for command in offered if "--deep " in offered[command]] == ["check", "report"]
