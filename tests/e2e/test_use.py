"""`use`, with its scripts run by the real shells."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support import installs
from support.installs import cudnn_files, place
from support.repairs import change, codes, fingerprint, give_a_state_folder, odd_toolkits
from support.shells import HARD_NAME

USER = r"HKCU\Environment"
MACHINE = r"HKLM\System\CurrentControlSet\Control\Session Manager\Environment"
WINDOWS_NAME = "视频 it's & 100% $HOME (x86)"


def test_each_toolkit_is_listed_with_its_cudnn(machine):
    machine.add_command_folder(machine.join(installs.toolkit(machine, "12.1", False), "../bin"))
    place(machine, installs.toolkit(machine, "11.8", False), cudnn_files(machine))
    status, listed = machine.ask("use")
    rows = [
        (t["version"], t["active"], [c["version"] for c in t["cudnn"]]) for t in listed["toolkits"]
    ]
    assert status == 0 and rows == [("11.8", False, ["8.6.0"]), ("12.1", True, [])]
    assert codes(machine.ask("use", "10.2")[1]) == ["toolkit-missing"]
    assert machine.cudoctor("use", "10.2", "--shell", "bash").stdout == b""


def test_a_command_runs_under_the_toolkit_and_cudnn_follows(machine):
    machine.driver()
    installs.paddle(machine, installs.python(machine, "3.7.12"))
    installs.toolkit(machine, "12.1")
    installs.toolkit(machine, "11.8", on_path=False)
    apart = r"C:\Program Files\NVIDIA\CUDNN\v8.6\bin" if machine.windows else "/opt/cudnn-8.6/lib"
    place(machine, apart, cudnn_files(machine), True)
    assert machine.cudoctor("use", "11.8", "--", machine.binary, "check").returncode == 0
    done = machine.cudoctor("use", "12", "--", machine.binary, "check", "--json")
    assert done.returncode == 1 and b"Paddle was built for CUDA 11.8" in done.stderr


def test_it_says_when_the_framework_has_its_own(machine):
    installs.torch(machine, installs.python(machine))
    odd_toolkits(machine, "toolkits")
    assert "changes nothing for PyTorch" in machine.ask("use", "12.7")[1]["notes"][0]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_real_shell_switches_and_its_path_never_grows(host, shell):
    _, new = odd_toolkits(host, HARD_NAME)
    host.add_command_folder(str(Path(host.binary).parent))

    def line(version):
        return host.ask("use", version, "--shell", shell)[1]["notes"][0].split(":  ")[1]

    script = [
        line("12.7"),
        line("11.7"),
        line("11.7"),
        line("12.7"),
        "printenv PATH LD_LIBRARY_PATH CUDA_HOME",
    ]
    assert host.run(shell, "-c", "\n".join(script)).stdout.decode().splitlines() == [
        f"{new}/bin:{host.env['PATH']}",
        f"{new}/lib64:{host.library_path[0]}",
        new,
    ]


def test_cmd_switches_and_its_path_never_grows(windows):
    _, new = odd_toolkits(windows, WINDOWS_NAME)
    windows.use_code_page_936()
    switch = "{0} use {1} --shell cmd > use.bat\r\ncall use.bat\r\n".format
    lines = [switch(windows.binary, version) for version in ("12.7", "11.7", "11.7", "12.7")]
    windows.put(
        r"C:\project\run.bat", "".join(["@echo off\r\n", *lines, f"{windows.binary} --json"])
    )
    report = json.loads(windows.run(rf"{windows.system_libraries}\cmd.exe", "/c", "run.bat").stdout)
    variables = {n.upper(): v for n, v in report["snapshot"]["system"]["variables"].items()}
    assert variables["PATH"].split(";") == [rf"{new}\bin", *windows.library_path]
    assert variables["CUDA_PATH"] == new


def test_save_on_windows_keeps_a_long_path_and_its_type(windows):
    give_a_state_folder(windows)
    old, new = (installs.toolkit(windows, version, False) for version in ("11.8", "12.1"))
    entries = [old, r"%USERPROFILE%\bin", *(rf"C:\tools\number {n}\bin" for n in range(150))]
    windows.registry(USER, "Path", ";".join(entries), "REG_EXPAND_SZ")

    def saved():
        return windows.wine.run("reg", "query", USER).stdout.decode()

    before = saved()
    assert change(windows, "use", "12.1", "--save")["findings"] == []
    assert f"REG_EXPAND_SZ    {';'.join([new, *entries[1:]])}\r\n" in saved()
    assert change(windows, "use", "12.1", "--save")["change"] is None
    change(windows, "undo")
    assert saved() == before


@pytest.mark.parametrize("chosen_comes_first", [False, True])
def test_save_changes_nothing_where_the_machines_path_would_win(windows, chosen_comes_first):
    give_a_state_folder(windows)
    old, new = (installs.toolkit(windows, version, False) for version in ("11.8", "12.1"))
    original = (
        windows.wine.run("reg", "query", MACHINE, "/v", "PATH")
        .stdout.decode()
        .split("    ")[-1]
        .strip()
    )

    def set_path(value):
        windows.wine.run(
            "reg", "add", MACHINE, "/v", "PATH", "/t", "REG_EXPAND_SZ", "/d", value, "/f"
        )

    set_path(f"{new};{old};{original}" if chosen_comes_first else f"{old};{original}")
    before = windows.wine.run("reg", "query", USER).stdout
    try:
        done = change(windows, "use", "12.1", "--save", status=0 if chosen_comes_first else 1)
        assert (windows.wine.run("reg", "query", USER).stdout != before) == chosen_comes_first
        assert chosen_comes_first or old in done["findings"][0]["message"]
    finally:
        set_path(original)
        change(windows, "undo")


@pytest.mark.skipif(os.geteuid() != 0, reason="it is about sudo")
def test_save_keeps_owners_modes_and_hard_links(host):
    odd_toolkits(host, "toolkits")
    home = Path(host.env["HOME"])
    for name, mode in {".bashrc": 0o664, ".profile": 0o600}.items():
        Path(host.put(f"{home}/{name}", "x=1\n")).chmod(mode)
    (home / "linked").hardlink_to(home / ".bashrc")
    subprocess.run(["chown", "-R", "1234:1235", home], check=True)

    def identities():
        return [(path.stat().st_ino, path.stat().st_mode) for path in sorted(home.glob(".[bp]*"))]

    before = identities()
    for command, saved in ((["use", "11.7", "--save"], True), (["undo"], False)):
        change(host, *command)
        assert {(p.lstat().st_uid, p.lstat().st_gid) for p in home.rglob("*")} == {(1234, 1235)}
        assert identities() == before
        assert ("variables.sh" in (home / "linked").read_text()) == saved


def test_a_path_too_long_for_cmd_is_refused(windows):
    odd_toolkits(windows, "toolkits")
    windows.library_path += [rf"C:\tools\number {n}\bin" for n in range(400)]
    done = windows.cudoctor("use", "11.7", "--shell", "cmd")
    assert (done.returncode, done.stdout) == (1, b"") and b"8,191" in done.stderr


@pytest.mark.parametrize(
    ("shell", "option"), [("bash", "-ic"), ("bash", "-lc"), ("zsh", "-ic"), ("fish", "-c")]
)
def test_save_reaches_new_terminals(host, shell, option):
    old, new = odd_toolkits(host, HARD_NAME)
    host.env |= {"SHELL": shell, "CUDOCTOR_HOME": host.path(HARD_NAME, "state")}
    host.put(host.path("dotfiles/bashrc"), b"# caf\xe9, and no line end")
    host.link("../dotfiles/bashrc", host.path("home/.bashrc"))
    folders = host.path("home"), host.path("dotfiles")
    before = fingerprint(*folders)
    for version in ("12.7", "11.7"):
        change(host, "use", version, "--save")
    written = fingerprint(*folders)
    path = host.run(shell, option, "printenv PATH").stdout.decode().split(":")
    assert path[0] == f"{old}/bin" and f"{new}/bin" not in path
    assert Path(host.path("home/.bashrc")).is_symlink()
    for _ in range(2):
        change(host, "undo")
    ours = {name: entry for name, entry in fingerprint(*folders).items() if name in written}
    assert {name: entry for name, entry in ours.items() if entry[1]} == before
