"""`new`, and what the project's CMake enforces."""

import json
import os
import shutil

import pytest

from support import ROOT, archives, projects, sdks
from support.binaries import library
from support.sdks import MODELS


def names(machine, folder):
    top = machine.host(folder)
    return sorted(path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file())


def test_it_lists_what_it_writes_and_a_dry_run_writes_nothing(machine):
    folder = machine.path("project", "a", "b")
    arguments = ["new", folder, "--sdk", sdks.place(machine), "--model", sdks.model(machine)]
    _, planned = machine.ask(*arguments, "--dry-run")
    assert not machine.host(machine.path("project", "a")).exists() and not planned["written"]
    status, made = machine.ask(*arguments)
    assert (status, made["files"]) == (0, planned["files"])
    assert names(machine, folder) == sorted(file["path"] for file in made["files"])


def test_the_settings_hold_the_models_real_inputs_in_either_language(linux):
    parts = ["--sdk", sdks.place(linux), "--model", sdks.model(linux, "3.2.1/tagger")]
    settings = []
    for language in ("en", "zh"):
        linux.cudoctor("new", language, *parts, "--lang", language)
        lines = linux.host(f"/project/{language}/settings.ini").read_text().splitlines()
        settings.append([line for line in lines if line and not line.startswith("#")])
    assert settings[0] == settings[1] and "运行" in linux.host("/project/zh/README.md").read_text()
    assert settings[0][-10:-8] == ["[input tokens]", "type = int64"]
    assert settings[0][-5:] == ["[input bias]", "type = float32", "min = 3", "opt = 3", "max = 3"]


@pytest.mark.parametrize("ending", ["zip", "tar.gz"])
def test_an_archive_is_unpacked_into_the_project(machine, ending):
    files = sdks.files(machine.windows, gpu=False)
    packed = archives.pack({f"paddle_inference/{name}": c for name, c in files.items()}, ending)
    sdk = machine.put(machine.path("downloads", f"paddle_inference.{ending}"), packed)
    assert machine.ask("new", ".", "--sdk", sdk, "--model", sdks.model(machine))[0] == 0
    assert names(machine, machine.path("project", "sdk")) == sorted(files)
    projects.furnish(machine)
    assert machine.ask("check", ".")[1]["findings"] == []


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda m: m.put("/project/demo/notes.txt"), 2, "not empty"),
        (lambda m: m.put("/project/demo"), 2, "not a folder"),
        (lambda m: m.remove("/paddle_inference/version.txt"), 2, "not a Paddle Inference SDK"),
        (
            lambda m: m.remove("/paddle_inference/paddle/include/paddle_inference_api.h"),
            2,
            "C++ SDK",
        ),
        (lambda m: sdks.place(m, version="2.4.2"), 2, "2.5 or later"),
        (lambda m: sdks.place(m, version="2.6.2"), 1, "Paddle 3's format"),
        (lambda m: sdks.model(m, "3.2.1/tagger"), 2, "/export/tagger.json"),
        (lambda m: m.remove("/export/classifier.pdiparams"), 1, "no weights"),
        (
            lambda m: m.put("/export/classifier.pdiparams", MODELS / "3.2.1/wider.pdiparams"),
            1,
            "do not belong",
        ),
        (
            lambda m: m.put("/export/classifier.pdiparams", MODELS / "3.2.1/checkpoint.pdparams"),
            1,
            "jit.save",
        ),
    ],
)
def test_what_could_not_work_is_refused_with_nothing_written(linux, change, status, words):
    parts = ["--sdk", sdks.place(linux), "--model", sdks.model(linux, "3.2.1/classifier")]
    change(linux)
    before = names(linux, "/")
    done = linux.cudoctor("new", "demo", *parts)
    assert done.returncode == status and words in (done.stdout + done.stderr).decode()
    assert names(linux, "/") == before


@pytest.mark.parametrize("name", ["a b #c", "@graph@ ${x}", "图像;]"])
def test_an_inputs_name_stays_text(linux, name):
    graph = f"{sdks.model(linux, '3.2.1/classifier')}/classifier.json"
    linux.put(graph, linux.host(graph).read_text().replace('"image"', json.dumps(name)))
    linux.cudoctor("new", ".", "--sdk", sdks.place(linux, gpu=False), "--model", graph)
    projects.furnish(linux)
    assert linux.ask("check", ".")[1]["findings"] == []


def test_two_outputs_that_would_share_a_file_are_refused(linux):
    graph = f"{sdks.model(linux, '3.2.1/tagger')}/tagger.json"
    text = linux.host(graph).read_text()
    linux.put(graph, text.replace("fetch_name_0", "head/a").replace("fetch_name_1", "head_a"))
    status, result = linux.ask("new", "demo", "--sdk", sdks.place(linux), "--model", graph)
    assert status == 2 and "head_a.npy" in result["error"]


def refusal(project, *options):
    done = projects.configure(project, *options)
    shutil.rmtree(project / "build")
    assert done.returncode != 0
    return " ".join(done.stderr.split())


def test_cmake_stops_a_build_that_could_not_work(tmp_path):
    sdk = sdks.write(tmp_path / "sdk", sdks.files(True, compiler="19.29.30154.0"))
    project = projects.generate(tmp_path / "demo", sdk)
    assert "an SDK for Linux?" in refusal(project)
    assert "Use Visual Studio" in refusal(project, *projects.MINGW)
    assert "x64 only" in refusal(project, *msvc(tmp_path, "i686"))
    assert "is a Release build" in refusal(project, *msvc(tmp_path), "-DCMAKE_BUILD_TYPE=Debug")
    assert "built with /MT" in refusal(project, *msvc(tmp_path), "-DCMAKE_CXX_FLAGS=/MD")
    assert "built with /MT" in refusal(
        project, *msvc(tmp_path), "-DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreadedDLL"
    )
    (project / "paddle-sdk.txt").write_text("nowhere\n")
    assert "In paddle-sdk.txt" in refusal(project)


def msvc(folder, processor="x86_64"):
    """Clang as cl.exe. Without Microsoft's headers and libraries it can only be configured."""
    if not (folder / "clang-cl").exists():
        (folder / "clang-cl").symlink_to(os.path.realpath(shutil.which("clang")))
    return [
        "-DCMAKE_SYSTEM_NAME=Windows",
        f"-DCMAKE_CXX_COMPILER={folder}/clang-cl",
        f"-DCMAKE_CXX_COMPILER_TARGET={processor}-pc-windows-msvc",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        *(f"-DCMAKE_{tool}=/bin/true" for tool in ("LINKER", "MT", "RC_COMPILER")),
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    ]


@pytest.mark.parametrize(
    ("stated", "imports", "option"),
    [
        ("MT_StaticRelease", ["MSVCP140.dll"], "MT"),
        ("MD_DynamicRelease", [], "MD"),
        (None, ["MSVCP140.dll"], "MD"),
        (None, [], "MT"),
    ],
)
def test_with_msvc_every_file_gets_the_sdks_runtime(tmp_path, stated, imports, option):
    dll = {"paddle/lib/paddle_inference.dll": library("paddle_inference.dll", imports=imports)}
    sdk = sdks.write(tmp_path / "sdk", sdks.files(True, crt=stated, compiler="19.29") | dll)
    project = projects.generate(tmp_path / "demo", sdk)
    done = projects.configure(project, *msvc(tmp_path))
    assert done.returncode == 0, done.stderr
    commands = json.loads((project / "build/compile_commands.json").read_text())
    assert len(commands) == len(list(ROOT.glob("templates/project/src/*.cpp"))) + 1
    assert all({f"-{option}", "/O2", "/utf-8"} <= set(c["command"].split()) for c in commands)
