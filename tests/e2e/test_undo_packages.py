"""`undo` after pip, the user or time has been at the environment. The real import is the judge."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT, installs
from support.indexes import imported_numpy, numpy_too_new, pip, publish, releases
from support.repairs import change, cudnn_entries, fingerprint, give_a_state_folder, save_archive


@pytest.fixture
def before_fix(host, venv):
    """The fingerprint from before a `fix` that has replaced NumPy."""
    numpy_too_new(host, venv)
    before = fingerprint(venv.prefix)
    change(host, "fix")
    assert imported_numpy(host, venv) == "1.26.4"
    return before


def assert_refused(machine, folder, said, *options):
    before = fingerprint(folder)
    assert said in change(machine, "undo", *options, status=1)["error"]
    assert fingerprint(folder) == before


def test_the_plan_names_packages_and_none_of_their_files(host, venv, before_fix):
    steps = [step["text"] for step in host.ask("undo", "--dry-run")[1]["steps"]]
    assert steps[1:] == [
        f"Remove numpy 1.26.4 from {venv.site}",
        f"Bring back numpy 2.2.6 into {venv.site}",
    ]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("uninstall -y numpy", "numpy 1.26.4 has been uninstalled"),
        ("install numpy==1.25.2", "numpy 1.25.2 has been installed"),
    ],
)
def test_after_pip_it_refuses_and_with_force_brings_one_whole_release(
    host, venv, before_fix, command, said
):
    pip(host, venv, *command.split())
    assert_refused(host, venv.prefix, said)
    change(host, "undo", "--force")
    assert fingerprint(venv.prefix) == before_fix and imported_numpy(host, venv) == "2.2.6"
    kept = list(Path(host.path("state")).rglob("changed-since/**/only_1_25_2.py"))
    assert len(kept) == ("1.25.2" in command)


def test_another_build_of_the_same_version_is_not_mixed_in(host, venv, before_fix):
    other = publish(host, "numpy", "1.26.4", {"numpy/mkl.py": ""}, folder="other")
    pip(host, venv, "install", "--force-reinstall", other)
    assert_refused(host, venv.prefix, "numpy 1.26.4 has been installed")
    change(host, "undo", "--force")
    assert fingerprint(venv.prefix) == before_fix


def test_a_package_installed_since_keeps_what_it_needs(host, venv, before_fix):
    pip(host, venv, "install", publish(host, "old", "1.0", {"old.py": ""}, ["numpy<2"]))
    assert_refused(host, venv.prefix, "old 1.0 requires numpy<2")
    assert "no longer met" in change(host, "undo", "--force")["notes"][1]


def test_a_package_that_either_release_suits_is_no_obstacle(host, venv, before_fix):
    pip(host, venv, "install", publish(host, "any", "1.0", {"any.py": ""}, ["numpy>=1.20"]))
    change(host, "undo")
    assert releases(venv) == ["any-1.0", "numpy-2.2.6", "onnxruntime-1.18.1"]


def test_a_package_that_lacked_it_before_the_change_is_no_obstacle(host, venv):
    installs.package(host, venv, "needy", "1.0", requires=["tool"])
    change(host, "install", publish(host, "tool", "1.0", {"tool.py": ""}))
    change(host, "undo")
    assert releases(venv) == ["needy-1.0"]


def test_a_file_that_a_later_package_shares_stays(host, venv):
    shared = {"space/__init__.py": "name = 'space'"}
    change(host, "install", publish(host, "a", "1.0", shared | {"space/a.py": ""}))
    pip(host, venv, "install", publish(host, "b", "1.0", shared | {"space/b.py": ""}))
    change(host, "undo")
    assert releases(venv) == ["b-1.0"]
    assert host.run(venv.python, "-c", "from space import b, name").returncode == 0


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_a_moved_environment_is_named_and_can_be_moved_back(host, venv, before_fix, options):
    Path(venv.prefix).rename(host.path("moved"))
    assert_refused(host, host.path("moved"), "moved or deleted", *options)
    assert not Path(venv.prefix).exists()
    Path(host.path("moved")).rename(venv.prefix)
    change(host, "undo")
    assert fingerprint(venv.prefix) == before_fix


@pytest.mark.parametrize("with_the_same_numpy", [False, True])
def test_an_environment_made_anew_is_left_alone(host, venv, before_fix, with_the_same_numpy):
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--clear", venv.prefix], check=True)
    if with_the_same_numpy:
        pip(host, venv, "install", "numpy==1.26.4")
    assert_refused(host, venv.prefix, "made anew", *([] if with_the_same_numpy else ["--force"]))


def test_an_edited_pyvenv_cfg_is_the_same_environment(host, venv, before_fix):
    Path(venv.prefix, "pyvenv.cfg").touch()
    change(host, "undo")


def test_without_all_of_its_backup_nothing_is_restored(host, venv, before_fix):
    next(Path(host.path("state")).rglob("*-equal.py")).unlink()
    assert_refused(host, venv.prefix, "is gone from", "--force")


def test_the_lock_is_the_environments_whatever_the_state_folder(host, venv, before_fix):
    folder = os.open(venv.site, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert_refused(host, venv.prefix, "another cudoctor")
    host.env["CUDOCTOR_HOME"] = host.path("another user")
    wheel = publish(host, "tool", "1.0", {})
    assert "another cudoctor" in change(host, "install", wheel, status=1)["error"]
    os.close(folder)


def test_two_users_at_once_leave_one_whole_release(host, venv):
    numpy_too_new(host, venv)
    runs = [
        subprocess.Popen(
            [host.binary, "fix", "--yes"], env=host.env | {"CUDOCTOR_HOME": host.path(user)}
        )
        for user in "ab"
    ]
    assert 0 in [run.wait() for run in runs]
    assert imported_numpy(host, venv) == "1.26.4" and "numpy-2.2.6" not in releases(venv)


def install_cudnn(machine, version):
    archive = save_archive(machine, cudnn_entries(machine, version))
    return change(machine, "install", archive, "--into", machine.path("libraries"))


def test_a_moved_folder_of_libraries_is_not_called_undone(machine):
    give_a_state_folder(machine)
    machine.folder(machine.path("libraries"))
    install_cudnn(machine, "8.6.0")
    machine.folder(machine.path("moved"))
    machine.host(machine.path("libraries")).rename(machine.host(machine.path("moved", "inner")))
    assert_refused(machine, machine.host(machine.path("moved")), "moved or deleted", "--force")


def test_force_does_not_mix_two_releases_of_cudnn(linux):
    give_a_state_folder(linux)
    for version in ("8.2.1", "8.6.0"):
        install_cudnn(linux, version)
    linux.put("/libraries/lib/libcudnn.so.8.9.7", "later")
    linux.link("libcudnn.so.8.9.7", "/libraries/lib/libcudnn.so.8")
    assert_refused(linux, linux.host("/libraries"), "libcudnn.so.8.9.7 belongs to", "--force")


def test_backups_have_a_size_and_can_be_pruned(machine):
    state = give_a_state_folder(machine)
    machine.folder(machine.path("libraries"))
    for version in ("8.2.1", "8.6.0", "8.9.6"):
        install_cudnn(machine, version)
    installed = fingerprint(machine.host(machine.path("libraries")))

    def listed():
        return [
            (c["state"], c["backup_bytes"]) for c in machine.ask("undo", "--list")[1]["changes"]
        ]

    size = sum(path.stat().st_size for path in state.glob("journal/3/*-backup/*"))
    assert listed()[2] == ("finished", size) and size > 0
    assert machine.ask("undo", "--prune")[0] == 1 and listed()[2][1] == size, "it asks first"
    change(machine, "undo", "2", "--prune")
    assert listed()[1:] == [("pruned", 0), ("finished", size)]
    assert "deleted with --prune" in change(machine, "undo", "2", status=1)["error"]
    change(machine, "undo", "--prune")
    assert listed() == [("pruned", 0)] * 3
    assert fingerprint(machine.host(machine.path("libraries"))) == installed


@pytest.fixture
def released(linux):
    """What release 0.1.0 left when `fix` went from NumPy 2.2.6 to 1.26.4."""
    stored = ROOT / "tests/fixtures/journal-v1-packages"
    venv = installs.Environment("/venv", "/venv/bin/python", "/venv/lib/python3.11/site-packages")
    linux.put("/venv/pyvenv.cfg", "home = /usr/bin\n")
    shutil.copytree(stored / "site", linux.host(venv.site), copy_function=shutil.copy)
    journal = give_a_state_folder(linux) / "journal/1"
    shutil.copytree(stored / "journal", journal, copy_function=shutil.copy)
    for path in linux.host("/venv").rglob("*"):
        os.utime(path, (1000, 1000))
    os.utime(journal / "batch-1.json", (2000, 2000))
    return venv


def test_version_1_is_undone_whole(linux, released):
    assert "Bring back numpy 2.2.6" in change(linux, "undo")["steps"][2]["text"]
    names = sorted(path.name for path in linux.host(released.site).glob("numpy/*"))
    assert names == ["__init__.py", "equal.py", "only_2_2_6.py"]


@pytest.mark.parametrize("replacement", [None, "1.25.2"])
def test_version_1_has_no_backup_of_equal_files_and_so_refuses(linux, released, replacement):
    for folder in linux.host(released.site).glob("numpy*"):
        shutil.rmtree(folder)
    if replacement:
        installs.package(linux, released, "numpy", replacement, {"numpy/equal.py": "other"})
    assert_refused(linux, linux.host("/venv"), "pip install numpy==2.2.6", "--force")


def test_version_1_notices_later_packages_and_a_new_or_moved_environment(linux, released):
    installs.package(linux, released, "old", "1.0", requires=["numpy<2"])
    assert_refused(linux, linux.host("/venv"), "old 1.0 requires numpy<2")
    for path in linux.host("/venv").rglob("*"):
        path.touch()
    assert_refused(linux, linux.host("/venv"), "made anew")
    linux.host("/venv").rename(linux.host("/moved"))
    assert_refused(linux, linux.host("/moved"), "moved or deleted", "--force")
