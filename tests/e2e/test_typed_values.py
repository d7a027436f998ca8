"""Values that shells and people spell in their own ways reach every command as they were meant."""

import json

import pytest

from support import installs
from support.archives import wheel


@pytest.mark.parametrize("typed", ["cu118", "118", "cuda11.8", "v11.8"])
def test_use_takes_a_cuda_as_wheels_name_it(machine, typed):
    for version in ("11.8", "12.1"):
        installs.toolkit(machine, version, on_path=False)
    assert machine.ask("use", typed) == machine.ask("use", "11.8")


def test_a_quoted_folder_with_its_last_backslash_swallows_nothing(windows):
    windows.put(r"C:\project\my wheels\a-1.0-py3-none-any.whl", wheel("a-1.0-py3-none-any.whl"))
    windows.put(r"C:\project\my out\x.f32", bytes(4))
    for line, key in [
        (r'inspect "my wheels\" --json', "files"),
        (r'compare "C:\project\my out\" "my out\" --json', "passed"),
    ]:
        script = windows.put(r"C:\project\go.bat", f"@{windows.binary} {line}\r\n")
        done = windows.run(windows.join(windows.system_libraries, "cmd.exe"), "/c", script)
        assert json.loads(done.stdout)[key]
    assert windows.cudoctor("inspect", r'C:\project\my wheels"').returncode == 0
