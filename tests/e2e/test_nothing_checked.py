"""Where no framework was judged, cudoctor says so and never calls the machine healthy."""

import pytest

from support import installs
from support.repairs import give_a_state_folder


def test_no_python_and_no_framework(machine):
    machine.driver()
    assert machine.check().unchecked["subject"] == "python"
    environment = installs.python(machine)
    unchecked = machine.check().unchecked
    assert unchecked["subject"] == environment.prefix
    assert environment.site in unchecked["evidence"][0]
    assert "No problems found" not in machine.text()
    for name in ("r.md", "r.html"):
        machine.cudoctor("report", "-o", name)
        saved = machine.host(machine.join(machine.cwd, name)).read_bytes()
        assert b"nothing-checked" in saved and b"No problems found" not in saved
    installs.torch(machine, environment)
    assert "No problems found" in machine.text()


def test_other_commands_do_not_repeat_it(linux):
    linux.driver()
    prefix = installs.python(linux).prefix
    log = linux.put("/log", "RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB\n")
    for arguments in (["explain", log], ["plan", "torch"], ["which", "libc.so.6"]):
        done = linux.cudoctor(*arguments, "--for", prefix)
        assert done.stdout and b"nothing-checked" not in done.stdout


@pytest.mark.parametrize(
    "files",
    [
        {"torch/nn/functional.py": ""},
        {"torch-2.6.0.dist-info/METADATA": "Name: torch"},
        {"torch.egg-link": "/gone"},
        {"torch/__init__.py": "", "torch/version.py": "\0\0"},
        {"torch/__init__.py": "from torch._C import *", "torch/version.py": "cuda = '12.4'"},
    ],
)
def test_a_framework_that_is_half_there(machine, files):
    machine.driver()
    environment = installs.python(machine)
    for name, content in files.items():
        machine.put(machine.join(environment.site, name), content)
    assert machine.check().warnings == [("nothing-checked", "torch")]
    assert "has no deep-learning framework" not in machine.text()


def test_a_sound_framework_does_not_vouch_for_a_broken_one(linux):
    environment, _ = installs.healthy_paddle(linux)
    linux.put(f"{environment.site}/torch/__pycache__/a.pyc")
    assert linux.check().findings == []
    linux.put(f"{environment.site}/torch/hub.py")
    assert linux.check().warnings == [("nothing-checked", "torch")]


def test_a_windows_launcher_is_followed_or_named(windows):
    environment, _ = installs.healthy_paddle(windows)
    launcher = windows.put(r"C:\launchers\python.exe", windows.python_program)
    windows.add_command_folder(r"C:\launchers")
    report = windows.check()
    assert report.notes == [("python-unknown", launcher)] and report.unchecked
    windows.put(launcher + ".__target__", environment.python)
    assert windows.check().snapshot["python"]["executable"] == environment.python


def test_fix_does_not_call_it_healthy(linux):
    give_a_state_folder(linux)
    linux.driver()
    done = linux.cudoctor("fix", installs.python(linux).prefix, "--yes")
    assert done.returncode == 0
    assert b"nothing-checked" in done.stdout and b"no problem" not in done.stdout
