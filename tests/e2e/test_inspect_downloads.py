"""`inspect` on installers and unfinished downloads, and on the files that it leaves out."""

import random
import subprocess

import pytest

from support import installers
from support.archives import flipped, inspect, wheel

PAYLOAD = random.Random(1).randbytes(300_000)
WHEEL = "demo-1.0-py3-none-any.whl"


def save(machine, name, content):
    return machine.put(machine.join(machine.cwd, name), content)


def states(machine, name, *contents):
    paths = [save(machine, f"{i}/{name}", content) for i, content in enumerate(contents)]
    return [file["integrity"] for file in inspect(machine, *paths).files]


@pytest.mark.parametrize("name", installers.MAKERS)
def test_a_part_of_an_installer_is_an_error_and_the_whole_is_none(machine, name):
    whole = installers.MAKERS[name](PAYLOAD)
    parts = [whole[:size] for size in (100, 2000, len(whole) // 2, len(whole) - 2)]
    found = states(machine, name, whole, *parts)
    assert found[0] in ("intact", "unchecked") and set(found[1:]) <= {"cut-short", "damaged"}
    system = "windows" if name.endswith(".exe") else "linux"
    assert inspect(machine, f"3/{name}", "--os", system).errors[0] == ("archive-corrupt", name)


@pytest.mark.parametrize("make", [installers.makeself, installers.driver_run])
def test_a_run_file_is_judged_as_its_own_script_judges_it(linux, make):
    whole = make(PAYLOAD)
    found = states(linux, "any.run", whole, flipped(whole, len(whole) // 2))
    assert found == ["intact", "damaged"]
    scripts = [linux.host(f"/project/{i}/any.run") for i in range(2)]
    passes = [subprocess.run(["sh", s, "--check"], capture_output=True).returncode for s in scripts]
    assert passes[0] == 0 and passes[1] != 0


def test_a_run_file_without_sums_or_in_an_older_form_still_has_a_length(linux):
    whole = installers.makeself(PAYLOAD, "--nocrc --nomd5")
    lines = whole.split(b'\nskip="')[1].split(b'"')[0]
    older = whole.replace(b"\nskip=", b"\n#kip=").replace(b'-n "$skip"', b"-n " + lines)
    assert (
        states(linux, "a.run", whole, whole[:-1], older, older[:-1])
        == [
            "unchecked",
            "cut-short",
        ]
        * 2
    )


@pytest.mark.parametrize("make", [installers.signed, installers.self_extracting])
def test_a_download_that_only_has_its_space_reserved_is_an_error(linux, make):
    whole = make(PAYLOAD)
    path = save(linux, "setup.exe", whole[:200_000].ljust(len(whole), b"\0"))
    assert inspect(linux, path, "--os", "windows").errors == [("archive-corrupt", "setup.exe")]


def test_a_program_is_only_called_sound_if_its_length_is_known(linux):
    def verdict(content):
        done = linux.cudoctor("inspect", save(linux, "a.exe", content), "--os", "windows")
        assert done.returncode == 0
        return b"No problems found" in done.stdout

    assert verdict(installers.stub()) and verdict(installers.stub(""))
    assert not verdict(installers.stub() + PAYLOAD)


def test_an_unfinished_download_is_told_by_its_name(machine):
    whole = wheel(WHEEL, {"demo.py": PAYLOAD})
    unfinished = {
        "Unconfirmed 12345.crdownload": whole[:5000],
        "model.onnx.part": PAYLOAD,
        "setup.exe.partial": installers.stub() + PAYLOAD,
        "weights.bin": PAYLOAD,
        "cuda_12.4.0_550.54.14_linux.run": "#!/bin/sh\n",
    }
    for name, content in {**unfinished, WHEEL: whole, "weights.bin.aria2": b"\0\1"}.items():
        save(machine, f"downloads/{name}", content)
    errors = inspect(machine, "downloads").errors
    assert sorted(name for code, name in errors if code == "archive-corrupt") == sorted(unfinished)


def test_what_was_not_inspected_is_named_and_gets_no_all_clear(machine):
    save(machine, f"downloads/{WHEEL}", wheel(WHEEL))
    assert b"No problems found" in machine.cudoctor("inspect", "downloads").stdout
    other = save(machine, "downloads/old/cuda-repo.rpm", PAYLOAD)
    assert inspect(machine, "downloads").document["skipped"] == [other]
    assert b"cuda-repo.rpm" in machine.cudoctor("inspect", "downloads").stdout
    for arguments in (
        ["downloads"],
        [f"downloads/{WHEEL}", other],
        [WHEEL],
        ["--pip-cache", "downloads"],
    ):
        done = machine.cudoctor("inspect", *arguments)
        assert done.returncode == 0 and b"No problems found" not in done.stdout


def test_a_dead_link_is_named_too(linux):
    save(linux, f"downloads/{WHEEL}", wheel(WHEEL))
    linux.link("/gone", "/project/downloads/libcudnn.so")
    assert inspect(linux, "downloads").document["skipped"] == ["/project/downloads/libcudnn.so"]
