"""The frameworks' builds, and their own libraries."""

import shutil

import pytest

from support import installs
from support.binaries import library
from support.installs import cudnn_files, place
from support.machines import GTX_1060


@pytest.mark.parametrize(
    ("version", "cuda", "cudnn"),
    [
        ("1.8.5.post97", "9.0", "7"),
        ("1.8.5.post107", "10.0", "7"),
        ("2.0.2", "10.2", "7"),
        ("2.1.3.post112", "11.2", "8"),
    ],
)
def test_an_old_paddle_tells_its_cuda_by_its_version(linux, version, cuda, cudnn):
    installs.paddle(linux, installs.python(linux, "3.7.6"), version)
    paddle = linux.check().framework("paddle")
    assert (paddle["version"], paddle["cuda"], paddle["cudnn"]) == (version, cuda, cudnn)


def test_a_cpu_build_beside_a_gpu(machine):
    machine.driver()
    installs.torch(machine, installs.python(machine), cuda=None)
    report = machine.check()
    assert report.warnings == [("cpu-only-build", "torch")] and not report.errors
    # Only on Linux is the build on PyPI one for CUDA.
    from_its_index = ["torch==2.6.0+cu124", "--index-url", "https://download.pytorch.org/whl/cu124"]
    wanted = from_its_index if machine.windows else ["torch==2.6.0"]
    assert report.steps("cpu-only-build")[1]["command"][4:] == wanted


@pytest.mark.parametrize(
    ("python", "gpu", "expected"),
    [
        ("3.7.12", "RTX 3060=8.6", "paddlepaddle-gpu==2.5.2"),
        ("3.7.12", GTX_1060, "paddlepaddle-gpu==2.4.2"),
        ("3.14.0", "RTX 3060=8.6", "Make an environment"),
    ],
)
def test_the_gpu_build_offered_exists_for_this_python_and_gpu(linux, python, gpu, expected):
    linux.driver(gpus=[gpu])
    installs.paddle(linux, installs.python(linux, python), "2.5.2", cuda=None)
    assert expected in linux.check().advice("cpu-only-build")


def test_the_cpu_package_overwrote_the_gpu_package(machine):
    environment, _ = installs.healthy_paddle(machine)
    installs.paddle(machine, environment, cuda=None)
    report = machine.check()
    assert report.errors == [("package-conflict", "paddlepaddle-gpu")]
    assert report.finding("cpu-only-build")["caused_by"] == "package-conflict"
    remove, install, *_ = (step["command"][3:] for step in report.steps("package-conflict"))
    assert remove == ["uninstall", "-y", "paddlepaddle-gpu", "paddlepaddle"]
    assert install == ["install", "paddlepaddle-gpu==2.5.2"]


def test_uninstalling_one_of_the_two_took_the_files_of_the_other(machine):
    environment, _ = installs.healthy_paddle(machine)
    shutil.rmtree(machine.host(machine.join(environment.site, "paddle")))
    report = machine.check()
    assert report.errors == [
        ("library-missing", "libpaddle.pyd" if machine.windows else "libpaddle.so")
    ]
    assert report.steps("library-missing")[0]["command"][4:] == [
        "--force-reinstall",
        "--no-deps",
        "paddlepaddle-gpu==2.5.2",
    ]


@pytest.mark.parametrize(("other", "collides"), [("9.1.0.70", True), ("8.5.0.96", False)])
def test_two_cudnn_wheels_collide_only_with_the_same_file_names(linux, other, collides):
    linux.driver()
    environment = installs.python(linux)
    installs.torch(linux, environment)
    installs.package(linux, environment, "nvidia-cudnn-cu11", other)
    report = linux.check()
    assert [code for code, _ in report.warnings] == ["package-conflict"] * collides
    assert ("--no-deps nvidia-cudnn-cu12==9.1.0.70" in report.advice()) == collides


def test_a_library_of_torch_was_deleted(machine):
    machine.driver()
    installs.torch(machine, installs.python(machine))
    name = installs.file_name(machine, "cudnn", 9)
    machine.remove(machine.check().loads("torch")[name])
    report = machine.check()
    assert report.errors == [("library-missing", name)]
    expected = (
        "torch==2.6.0+cu124 --index-url" if machine.windows else "nvidia-cudnn-cu12==9.1.0.70"
    )
    assert f"--force-reinstall --no-deps {expected}" in report.advice()


def test_torch_on_windows_ignores_path_and_nvidias_wheel(windows):
    windows.driver()
    environment = installs.python(windows)
    installs.torch(windows, environment)
    windows.library_path.insert(
        0,
        installs.nvidia_wheel(
            windows,
            environment,
            "nvidia-cudnn-cu12",
            "9.0.0.312",
            "cudnn",
            cudnn_files(windows, "9.0.0", "12.3"),
        ),
    )
    report = windows.check()
    assert report.findings == []
    assert (
        report.loads("torch")["cudnn_graph64_9.dll"]
        == rf"{environment.site}\torch\lib\cudnn_graph64_9.dll"
    )


@pytest.mark.parametrize(("version", "severity"), [("9.0.0", "error"), ("9.8.0", "warning")])
def test_ld_library_path_replaces_the_parts_of_torchs_cudnn(linux, version, severity):
    linux.driver()
    installs.torch(linux, installs.python(linux))
    linux.library_path = [
        "/opt/tools",
        place(linux, "/opt/cudnn", cudnn_files(linux, version, "12.3")),
    ]
    report = linux.check()
    assert [(f["code"], f["severity"], f["subject"]) for f in report.findings] == [
        ("library-version-mismatch", severity, "libcudnn_graph.so.9")
    ]
    linux.follow(report.steps("library-version-mismatch"))
    assert linux.library_path == ["/opt/tools"] and linux.check().findings == []


def test_parts_of_two_releases_are_mixed(windows):
    _, folder = installs.healthy_paddle(windows)
    name = "cudnn_cnn_infer64_8.dll"
    place(windows, folder, {name: cudnn_files(windows, "8.9.5")[name]})
    assert windows.check().errors == [("library-version-mismatch", name)]


def test_a_library_lacks_a_symbol(machine):
    _, folder = installs.healthy_paddle(machine)
    main, light = installs.cublas_files(machine)
    place(
        machine,
        folder,
        {main: library(main, imports={light: ["cublasLtGetStatusString"]}, runpath="$ORIGIN")},
    )
    report = machine.check()
    assert report.errors == [("library-version-mismatch", light)]
    assert "cublasLtGetStatusString" in report.evidence("library-version-mismatch")
    assert "nvidia-cublas-cu11" in report.advice()


def test_cudnn_is_for_a_cuda_whose_cublas_is_absent(machine):
    _, folder = installs.healthy_paddle(machine)
    place(machine, folder, cudnn_files(machine, "8.9.7", "12.2"), True)
    report = machine.check()
    assert report.errors[0][0] == "library-version-mismatch"
    assert report.finding("library-missing", installs.file_name(machine, "cublas", 12))["caused_by"]
    assert "nvidia-cudnn-cu11" in report.advice() and "cu12" not in report.advice()


def test_the_only_copy_is_32_bit(windows):
    _, folder = installs.healthy_paddle(windows)
    place(
        windows,
        folder,
        cudnn_files(windows, zlib=True) | {"zlibwapi.dll": library("zlibwapi.dll", bits=32)},
    )
    assert windows.check().errors == [("bitness-mismatch", "zlibwapi.dll")]

    windows.library_path.append(
        place(windows, r"C:\zlib", {"zlibwapi.dll": library("zlibwapi.dll")})
    )
    assert windows.check().findings == []


def test_the_only_copy_is_32_bit_on_linux(linux):
    _, folder = installs.healthy_paddle(linux)
    place(linux, folder, {"libcublasLt.so.11": library("libcublasLt.so.11", bits=32)})
    assert linux.check().errors == [("bitness-mismatch", "libcublasLt.so.11")]


def test_a_system_library_is_missing(machine):
    environment, _ = installs.healthy_paddle(machine)
    helper, needed = (
        ("mkldnn.dll", "VCOMP140D.DLL") if machine.windows else ("libdnnl.so.2", "libgomp.so.1")
    )
    machine.put(
        machine.join(environment.site, "paddle/libs", helper), library(helper, imports=[needed])
    )
    machine.put(machine.path("usr/bin/apt-get"))
    report = machine.check()
    assert report.errors == [
        ("vc-runtime-missing" if machine.windows else "library-missing", needed)
    ]
    assert ("vc_redist" if machine.windows else "apt-get install libgomp1") in report.advice()


def test_without_a_gpu_paddles_missing_cudnn_is_no_error(machine):
    installs.paddle(machine, installs.python(machine))
    report = machine.check()
    assert not report.errors and report.warnings[0][0] == "driver-missing"
    assert "as soon as the program runs on one" in report.evidence("library-missing")


def test_a_cudnn_8_copied_into_torchs_folder_is_loaded_and_unused(windows):
    windows.driver()
    environment = installs.python(windows)
    installs.torch(windows, environment)
    place(windows, rf"{environment.site}\torch\lib", cudnn_files(windows, "8.6.0"))
    report = windows.check()
    assert report.findings == [] and report.loads("torch")["cudnn64_8.dll"]


def test_a_build_that_imports_the_driver_cannot_run_without_a_card(linux):
    environment = installs.python(linux)
    installs.paddle(linux, environment, "2.6.2")
    helper = library("libdnnl.so.2", imports=["libcuda.so.1"])
    linux.put(f"{environment.site}/paddle/libs/libdnnl.so.2", helper)
    report = linux.check()
    assert report.errors == [
        ("driver-missing", "libcuda.so.1"),
        ("library-missing", "libcuda.so.1"),
    ]
    assert "install paddlepaddle==2.6.2" in report.advice("driver-missing")


def test_the_distributions_torch_is_not_replaced_by_pip(linux):
    linux.driver()
    installs.python(linux, prefix="/usr", conda=False)
    linux.put("/usr/lib/python3.11/EXTERNALLY-MANAGED")
    installs.torch(linux, installs.Environment("", "", "/usr/lib/python3/dist-packages"), cuda=None)
    make, install = (step["command"] for step in linux.check().steps("cpu-only-build"))
    assert make[1:] == ["-m", "venv", "/home/user/torch-venv"]
    assert install[:5] == [
        "/home/user/torch-venv/bin/python",
        "-m",
        "pip",
        "install",
        "torch==2.6.0",
    ]


def test_a_part_that_needs_the_driver_is_not_swapped_for_the_systems(linux):
    installs.torch(linux, installs.python(linux))
    name = "libcudnn_engines_runtime_compiled.so.9"
    own = linux.put(linux.check().loads("torch")[name], library(name, imports=["libcuda.so.1"]))
    linux.ldconfig(place(linux, linux.system_libraries, cudnn_files(linux, "9.8.0", "12.8"), True))
    report = linux.check()
    assert report.loads("torch")[name] == own
    assert [f["code"] for f in report.findings if not f["caused_by"]] == ["driver-missing"]


def test_the_systems_copy_stands_in_for_a_deleted_one(machine):
    machine.driver()
    installs.torch(machine, installs.python(machine))
    installs.toolkit(machine, "12.1")
    name = installs.file_name(machine, "cublas", 12)
    machine.remove(machine.check().loads("torch")[name])
    report = machine.check()
    assert report.warnings == [("library-missing", name)] and not report.errors
    assert "--force-reinstall" in report.advice()
