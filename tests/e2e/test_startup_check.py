"""The C API, as a user's own program gets it: installed, and found with find_package."""

import json
import os
import subprocess

import pytest

from support import LINUX_BUILD, ROOT, projects
from support.machines import GTX_1060, RTX_3060, RTX_5090

CALLER = r"""
#include <cudoctor_startup.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
    cudoctor_result r;
    const char* manifest = argv[1][0] == '-' ? NULL : argv[1];
    int status = cudoctor_check_startup(manifest, atoi(argv[2]), argc > 3 ? argv[3] : NULL, &r);
    printf("%s|%s|%s|%d|%d", r.code, r.reason, r.gpu_name, r.capability, r.driver_cuda);
    return status == (int)cudoctor_check_startup(manifest, atoi(argv[2]), NULL, NULL) ? status : 99;
}
"""
MANIFEST = {
    "bundle_version": 1,
    "made_by": 'a "gpus": [} \\',
    "files": [{"cuda": "99.0", "path": "乱]"}],
    "cuda": "12.4",
    "minimum_driver": "525.60.13",
    "gpus": [{"from": "7.5", "to": "8.9", "ptx": False}, {"from": "9.0", "to": None, "ptx": True}],
}


@pytest.fixture(scope="session")
def callers(tmp_path_factory):
    """In a project that knows only C, with every warning an error."""
    top = tmp_path_factory.mktemp("startup")
    subprocess.run(
        ["cmake", "--install", LINUX_BUILD, "--prefix", top / "prefix"],
        check=True,
        capture_output=True,
    )
    programs = {}
    for windows in (False, True):
        folder = top / str(windows)
        folder.mkdir()
        (folder / "main.c").write_text(CALLER)
        (folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.16)\nproject(own C)\n"
            "find_package(cudoctor REQUIRED)\n"
            "add_executable(own main.c)\ntarget_link_libraries(own cudoctor::startup)\n"
        )
        options = ["-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Wextra -Wconversion -Werror"]
        options += [f"-DCMAKE_PREFIX_PATH={top}/prefix"]
        if windows:
            options += [
                "-DCMAKE_SYSTEM_NAME=Windows",
                "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix",
            ]
        programs[windows] = projects.build(folder, *options) / ("own.exe" if windows else "own")
    return programs


@pytest.fixture
def ask(machine, callers):
    program = machine.put(
        machine.path("程序", callers[machine.windows].name), callers[machine.windows]
    )

    def run(manifest=MANIFEST, *arguments, encoding="utf-8"):
        if manifest is not None:
            text = (
                manifest if isinstance(manifest, str) else json.dumps(manifest, ensure_ascii=False)
            )
            machine.put(machine.path("程序", "cudoctor-bundle.json"), text.encode(encoding))
        status, said = projects.run(machine, program, *(arguments or ["-", "0"]))
        return status, *said.split("|")

    return run


@pytest.mark.parametrize(
    ("driver", "status", "code", "words"),
    [
        (("525.60", "12.0", [RTX_3060]), 0, "", ""),
        (("472.12", "11.4", [RTX_3060]), 3, "driver-too-old", "(525.60.13 or later)"),
        (("535.98", "12.2", [RTX_5090]), 3, "driver-too-old", "needs CUDA 12.4"),
        (("576.57", "12.9", [RTX_5090]), 0, "", ""),
        (("576.57", "12.9", [GTX_1060]), 5, "gpu-too-old", "GTX 1060 6GB (compute capability 6.1)"),
        (("576.57", "12.9", []), 4, "gpu-not-visible", "no NVIDIA GPU"),
        (None, 1, "driver-missing", "No NVIDIA driver"),
    ],
)
def test_each_site_gets_its_reason_in_both_languages(machine, ask, driver, status, code, words):
    if driver:
        machine.driver(*driver)
    answer = ask()
    assert answer[:2] == (status, code) and words in answer[2]
    assert ask(MANIFEST, "-", "0", "zh")[2].endswith("。" if status else "")
    if code:
        assert machine.cudoctor("explain", code).returncode == 0


def test_it_tells_what_it_found_and_follows_the_gpus_number(machine, ask):
    machine.driver(gpus=[GTX_1060, RTX_3060])
    assert ask(MANIFEST, "-", "1") == (0, "", "", "NVIDIA GeForce RTX 3060", "86", "12090")
    assert "no GPU number 2" in ask(MANIFEST, "-", "2")[2]
    assert ask(MANIFEST | {"gpus": [{"from": "5.0", "to": "7.5"}]}, "-", "1")[1] == "gpu-too-new"
    machine.env["STAND_IN_CUDA_FAULT"] = "999"
    assert ask()[:2] == (2, "driver-failed")


def test_before_cuda_11_the_minor_counts(machine, ask):
    machine.driver("418.96", "10.1")
    assert [ask(MANIFEST | {"cuda": cuda})[0] for cuda in ("10.1", "10.2")] == [0, 3]


def test_without_a_manifest_beside_it_any_gpu_passes_but_a_named_one_must_be_there(machine, ask):
    machine.driver("472.12", "11.4", [GTX_1060])
    assert ask(None)[0] == 0
    assert ask(None, "gone.json", "0")[:2] == (7, "file-unreadable")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_manifest_may_be_saved_in_any_way(machine, ask, encoding):
    machine.driver("472.12", "11.4")
    text = json.dumps(MANIFEST, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    assert ask(text, encoding=encoding)[:2] == (3, "driver-too-old")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run a program as another user")
def test_a_manifest_that_may_not_be_read_is_not_taken_for_none(linux, callers):
    linux.driver()
    program = linux.put("/own", callers[False])
    linux.link(program, "/proc/self/exe")
    linux.host(linux.put("/cudoctor-bundle.json", json.dumps(MANIFEST))).chmod(0o600)
    assert linux.run(program, "-", "0").returncode == 0
    linux.user = 1000
    assert linux.run(program, "-", "0").returncode == 7


def test_a_manifest_that_is_cut_anywhere_is_damaged(linux, callers):
    linux.driver()
    program = linux.put("/own", callers[False])
    text = json.dumps(MANIFEST)
    for length in range(len(text)):
        assert linux.run(program, linux.put("/m.json", text[:length]), "0").returncode == 7, length


def test_it_needs_only_the_c_library_and_kernel32(tmp_path):
    source = ROOT / "sdk/cudoctor_startup.c"
    subprocess.run(
        [
            "x86_64-w64-mingw32-gcc-posix",
            "-D__USE_MINGW_ANSI_STDIO=0",
            "-shared",
            source,
            "-o",
            tmp_path / "s.dll",
        ],
        check=True,
    )
    table = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", tmp_path / "s.dll"], text=True
    )
    assert {line.split()[-1] for line in table.splitlines() if "DLL Name" in line} == {
        "KERNEL32.dll",
        "msvcrt.dll",
    }
