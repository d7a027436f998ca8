"""Whatever cuts a change off, the next run names it and `undo` restores every byte."""

import fcntl
import itertools
import json
import os
import pty
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support import ROOT, installs
from support.repairs import (
    change,
    codes,
    cudnn_entries,
    fingerprint,
    give_a_state_folder,
    save_archive,
)

CHANGING_CALLS = [
    "rename",
    "renameat2",
    "unlink",
    "mkdir",
    "rmdir",
    "write",
    "copy_file_range",
    "sendfile",
]


def upgrade(machine, more_files=0):
    """An older cuDNN in a folder, and the command that replaces it."""
    folder = machine.path("库")
    for name, content in cudnn_entries(machine, "8.2.1").items():
        machine.put(machine.join(folder, name.split("/", 1)[1]), content)
    entries = cudnn_entries(machine)
    top = next(iter(entries)).split("/")[0]
    entries |= {f"{top}/samples/{n}.c": str(n) for n in range(1 + more_files)}
    return machine.host(folder), ["install", save_archive(machine, entries), "--into", folder]


def assert_recovers(machine, folder, before):
    """Returns whether the change was unfinished."""
    changes = machine.ask("undo", "--list")[1]["changes"]
    unfinished = bool(changes) and changes[-1]["state"] == "unfinished"
    assert ("change-unfinished" in codes(machine.ask("check")[1])) == unfinished
    change(machine, "undo")
    assert fingerprint(folder) == before
    return unfinished


@pytest.fixture(params=["same volume", "another volume"])
def state(host, request):
    if request.param == "same volume":
        yield give_a_state_folder(host)
        return
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        host.env["CUDOCTOR_HOME"] = folder
        yield Path(folder)


def interrupted(host, call, number, fault, *arguments):
    """None once the command makes fewer such calls."""
    log = Path(host.path("strace.log"))
    options = ["-o", log, "-e", f"trace={call}", "-e", f"inject={call}:{fault}:when={number}"]
    done = host.run("strace", *options, host.binary, *arguments, "--yes")
    return done if "INJECTED" in log.read_text() or done.returncode < 0 else None


@pytest.mark.parametrize(("of_undo", "at_least"), [(False, 25), (True, 15)])
def test_a_real_kill_at_every_system_call(host, state, of_undo, at_least):
    folder, command = upgrade(host)
    before, unfinished = fingerprint(folder), 0
    for call in CHANGING_CALLS:
        for number in itertools.count(1):
            if of_undo:
                change(host, *command)
            killed = interrupted(
                host, call, number, "signal=KILL", *(["undo"] if of_undo else command)
            )
            unfinished += assert_recovers(host, folder, before)
            if not killed:
                break
    assert unfinished > at_least


def test_a_disk_that_fills_up_at_any_point(host, state):
    folder, command = upgrade(host)
    before, named = fingerprint(folder), 0
    for call in ("mkdir", "write", "copy_file_range", "sendfile"):
        for number in itertools.count(1):
            done = interrupted(host, call, number, "error=ENOSPC", *command)
            if done and b"No space left" in done.stderr:
                named += 1
                assert done.returncode == 1 and fingerprint(folder) == before
            assert not assert_recovers(host, folder, before)
            if not done:
                break
    assert named > 20


def test_a_real_kill_under_wine(windows):
    give_a_state_folder(windows)
    folder, command = upgrade(windows, more_files=400)
    before = fingerprint(folder)
    for sign in ("samples", "samples/100.c", "samples/200.c"):
        process = windows.wine.start(windows.binary, *command, "--yes", env=windows.env)
        deadline = time.monotonic() + 60
        while not (folder / sign).exists():
            assert time.monotonic() < deadline
        process.send_signal(signal.SIGKILL)
        process.wait()
        assert codes(change(windows, *command, status=1)) == ["change-unfinished"]
        assert assert_recovers(windows, folder, before)


def test_a_loaded_dll_stops_the_change_before_it_starts(windows):
    state = give_a_state_folder(windows)
    folder, command = upgrade(windows)
    held = windows.put(r"C:\库\bin\cudnn64_8.dll", windows.host(windows.terminal))
    before = fingerprint(folder)
    # The program that starts cudoctor is that very file.
    done = windows.run(held, "--", windows.binary, *command, "--yes", "--json")
    assert done.returncode == 1 and held in json.loads(done.stdout)["error"]
    assert fingerprint(folder) == before and not (state / "journal").exists()


def test_a_read_only_folder_stops_the_change_before_it_starts(linux):
    state = give_a_state_folder(linux)
    folder, command = upgrade(linux)
    for path in (state, folder, folder / "include"):
        path.chmod(0o777)
    (folder / "lib").chmod(0o555)
    linux.user = 1000
    before = fingerprint(folder)
    assert "may not write in /库/lib" in change(linux, *command, status=1)["error"]
    assert fingerprint(folder) == before and not (state / "journal").exists()


def test_two_runs_cannot_interleave(host):
    state = give_a_state_folder(host)
    folder, command = upgrade(host)
    change(host, *command)
    before = fingerprint(folder)
    with (state / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for arguments in (["undo"], [*command[:-1], "elsewhere"]):
            assert "another cudoctor" in change(host, *arguments, status=1)["error"]
    assert fingerprint(folder) == before


def test_undo_does_not_overwrite_what_has_changed_since(machine):
    state = give_a_state_folder(machine)
    folder, command = upgrade(machine)
    before = fingerprint(folder)
    change(machine, *command)
    header = machine.put(machine.path("库/include/cudnn_version.h"), "mine")
    edited = fingerprint(folder)
    assert header in change(machine, "undo", status=1)["error"] and fingerprint(folder) == edited
    change(machine, "undo", "--force")
    assert fingerprint(folder) == before
    assert [path.read_text() for path in state.rglob("changed-since/*")] == ["mine"]


def test_undo_does_not_overwrite_a_variable_that_has_changed_since(windows):
    give_a_state_folder(windows)
    installs.toolkit(windows, "11.8")
    change(windows, "use", "11.8", "--save")
    windows.registry(r"HKCU\Environment", "CUDA_HOME", "mine")
    assert "CUDA_HOME" in change(windows, "undo", status=1)["error"]
    change(windows, "undo", "--force")


@pytest.mark.parametrize(("answer", "applied"), [(b"y\n", True), (b"\n", False), (b"\x04", False)])
def test_a_terminal_is_asked(host, answer, applied):
    folder, command = upgrade(host)
    before = fingerprint(folder)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    done = subprocess.run([host.binary, *command], env=host.env, timeout=60, **streams)
    assert b"Go ahead?" in os.read(keyboard, 65536)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode == 0, fingerprint(folder) != before) == (applied, applied)
    assert Path(host.path("home/.local/state/cudoctor/journal/1")).exists() == applied


def stored_journal(linux):
    state = give_a_state_folder(linux)
    shutil.copytree(ROOT / "tests/fixtures/journal-v1", state / "journal/1")
    linux.put("/opt/cudnn/LICENSE", "new")
    linux.put("/opt/cudnn/lib/libcudnn.so.8", "new")
    linux.link("libcudnn.so.8", "/opt/cudnn/lib/libcudnn.so")
    return state / "journal/1"


def test_a_journal_of_version_1_is_undone(linux):
    stored_journal(linux)
    change(linux, "undo")
    top = linux.host("/opt/cudnn")
    assert {str(p.relative_to(top)): p.is_file() and p.read_text() for p in top.rglob("*")} == {
        "LICENSE": "old",
        "emptied": False,
    }


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"journal_version": 1', '"journal_version": 3', "later cudoctor"),
        ('"files"', "", "damaged"),
    ],
)
def test_a_journal_that_cannot_be_read_changes_nothing(linux, old, new, said):
    batch = stored_journal(linux) / "batch-1.json"
    batch.write_text(batch.read_text().replace(old, new))
    assert said in change(linux, "undo", status=1)["error"]
    assert linux.host("/opt/cudnn/LICENSE").read_text() == "new"


def test_the_history_shows_a_path_with_a_space_as_one_word(linux):
    give_a_state_folder(linux)
    _, command = upgrade(linux)
    change(linux, *command)
    for arguments in (["undo", "--list"], ["undo", "--dry-run"]):
        assert f'install "{command[1]}" --into' in linux.cudoctor(*arguments).stdout.decode()
