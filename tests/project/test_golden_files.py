"""The golden files show every command and every code."""

import re
import tomllib

from support import ROOT
from support.commands import COMMANDS

GOLDEN = "\n".join(path.read_text() for path in (ROOT / "tests/golden").rglob("*.txt"))


def test_every_command_is_shown_at_work():
    assert set(re.findall(r"(?m)^\$ cudoctor (\w+)(?! --help)\b", GOLDEN)) >= set(COMMANDS)


def test_every_code_is_shown_as_a_finding():
    codes = set(tomllib.loads((ROOT / "data/codes.toml").read_text()))
    assert set(re.findall(r'"code": "([\w-]+)",\n *"severity"', GOLDEN)) == codes
