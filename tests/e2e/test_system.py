"""What the machine itself can lack: runtimes, memory, compilers and WSL's driver."""

import pytest

from support import installs
from support.binaries import library, with_header
from support.wine import MEMORY_KEY

HOST_CONFIG = "#if __GNUC__ > 11\n#endif\n#if _MSC_VER < 1910 || _MSC_VER >= 1940\n#endif\n"


def test_an_arm64_dll_is_named(windows):
    _, folder = installs.healthy_paddle(windows)
    windows.put(rf"{folder}\cudnn64_8.dll", with_header(library("cudnn64_8.dll"), machine=0xAA64))
    report = windows.check()
    assert report.errors == [("bitness-mismatch", "cudnn64_8.dll")]
    assert "ARM64" in report.findings[0]["message"]


@pytest.mark.parametrize(
    ("runtime", "symbols", "errors"),
    [
        ("14.29.30139.0", ["_Mtx_lock"], 1),
        ("14.44.35208.0", ["_Mtx_lock"], 0),
        ("14.29.30139.0", ["_Mtx_lock", "_Mtx_init_in_situ"], 0),
    ],
)
def test_a_cpp_runtime_older_than_the_mutexes_of_its_user(windows, runtime, symbols, errors):
    exports = dict.fromkeys(["_Mtx_lock", "_Mtx_init_in_situ"], 0)
    windows.put(
        r"C:\app\msvcp140.dll", library("msvcp140.dll", returns=exports, resource=(runtime, "C++"))
    )
    program = with_header(library("app.exe", imports={"msvcp140.dll": symbols}), linker=(14, 42))
    report = windows.check(windows.put(r"C:\app\app.exe", program))
    assert report.errors == [("vc-runtime-missing", "msvcp140.dll")] * errors


def test_condas_mkl_and_a_wheel_each_bring_openmp(windows):
    windows.driver()
    environment = installs.python(windows)
    installs.torch(windows, environment)
    for folder in (rf"{environment.site}\torch\lib", rf"{environment.prefix}\Library\bin"):
        windows.put(rf"{folder}\libiomp5md.dll", library("libiomp5md.dll"))
    windows.put(rf"{environment.prefix}\conda-meta\numpy-1.26.4-py311_0.json", "{}")
    assert windows.check().findings == []
    windows.put(rf"{environment.prefix}\conda-meta\blas-1.0-mkl.json", "{}")
    assert windows.check().warnings == [("openmp-duplicate", "libiomp5md.dll")]
    windows.env["KMP_DUPLICATE_LIB_OK"] = "TRUE"
    assert windows.check().findings == []


def test_a_gpu_that_others_have_filled(machine):
    installs.healthy_paddle(machine)
    machine.env["STAND_IN_FREE_MIB"] = "120"
    report = machine.check()
    assert report.warnings == [("gpu-out-of-memory", "NVIDIA GeForce RTX 3060")]
    assert "120 MiB of 12288 MiB" in report.evidence("gpu-out-of-memory")


@pytest.mark.parametrize(
    ("files", "warnings"),
    [
        (r"?:\pagefile.sys", 0),
        (r"C:\pagefile.sys 0 0", 0),
        (r"C:\pagefile.sys 800 1024\0D:\pagefile.sys 8192 16384", 0),
        (r"C:\pagefile.sys 800 1024", 1),
        ("", 1),
    ],
)
def test_the_page_file(windows, files, warnings):
    installs.healthy_paddle(windows)
    windows.registry(MEMORY_KEY, "PagingFiles", files, "REG_MULTI_SZ")
    assert windows.check().warnings == [("page-file-too-small", "pagefile.sys")] * warnings


def test_models_in_a_folder_that_is_not_ascii(windows):
    environment, _ = installs.healthy_paddle(windows)
    windows.env["PADDLE_OCR_BASE_DIR"] = r"C:\Users\张伟"
    assert windows.check().findings == []
    installs.package(windows, environment, "paddleocr", "2.10.0")
    report = windows.check()
    assert report.warnings == [("non-ascii-path", r"C:\Users\张伟")]
    windows.follow(report.steps("non-ascii-path"))
    assert windows.check().findings == []


def toolkit_with_limits(machine, version):
    root = machine.paths.dirname(installs.toolkit(machine, version, on_path=False))
    machine.put(machine.join(root, "include/crt/host_config.h"), HOST_CONFIG)
    return root


def test_another_toolkit_matters_only_to_what_compiles(machine):
    machine.driver()
    environment = installs.python(machine)
    installs.torch(machine, environment)
    installs.package(machine, environment, "deepspeed", "0.16.0")
    assert machine.check().warnings == [("toolkit-missing", "nvcc")]
    machine.add_command_folder(machine.join(toolkit_with_limits(machine, "11.8"), "bin"))
    toolkit_with_limits(machine, "12.1")
    report = machine.check()
    assert [code for code, _ in report.warnings] == ["toolkit-mismatch"]
    machine.follow(report.steps("toolkit-mismatch"))
    assert machine.check().findings == []


def test_a_gcc_that_nvcc_refuses(linux):
    linux.env["CUDA_HOME"] = toolkit_with_limits(linux, "11.8")
    linux.link(linux.put("/usr/bin/x86_64-linux-gnu-gcc-12"), "/usr/bin/gcc")
    report = linux.check()
    assert report.warnings == [("host-compiler-unsupported", "/usr/bin/gcc")]
    assert "Install GCC 11" in report.advice()
    linux.put("/usr/bin/g++-11")
    linux.follow(linux.check().steps("host-compiler-unsupported"))
    assert (
        linux.env["NVCC_PREPEND_FLAGS"] == "-ccbin /usr/bin/g++-11" and linux.check().findings == []
    )


def test_an_msvc_that_nvcc_refuses(windows):
    windows.env["CUDA_PATH"] = toolkit_with_limits(windows, "12.1")
    toolsets = r"C:\Program Files\Microsoft Visual Studio\2022\Community\VC\Tools\MSVC"
    older = windows.put(rf"{toolsets}\14.39.33519\bin\Hostx64\x64\cl.exe")
    assert windows.check().findings == []
    windows.folder(rf"{toolsets}\14.44.35207")
    report = windows.check()
    assert report.warnings == [("host-compiler-unsupported", rf"{toolsets}\14.44.35207")]
    assert "-vcvars_ver=14.39" in report.advice()
    windows.add_command_folder(windows.paths.dirname(older))
    assert windows.check().findings == []


@pytest.fixture
def wsl(linux):
    """Windows' driver lies in a folder of its own, which only ldconfig's cache names."""
    linux.put("/proc/sys/kernel/osrelease", "5.15.1-microsoft-standard-WSL2")
    linux.driver(parts=())
    linux.put("/usr/lib/wsl/lib/libcuda.so.1", linux.driver_files["cuda"][1])
    return linux


def test_wsls_driver_folder(wsl):
    report = wsl.check()
    assert report.errors == [("driver-missing", "libcuda.so.1")]
    wsl.follow(report.steps("driver-missing"))
    assert wsl.check().findings == []
    assert wsl.ask("which", "libcuda.so.1")[1]["path"] == "/usr/lib/wsl/lib/libcuda.so.1"


def test_a_linux_driver_inside_wsl(wsl):
    wsl.put(
        f"{wsl.system_libraries}/libcuda.so.1", library("libcuda.so.1", returns={"cuInit": 100})
    )
    report = wsl.check()
    assert report.errors == [("driver-library-mismatch", "libcuda.so.1")]
    wsl.follow(report.steps("driver-library-mismatch"))
    assert wsl.check().findings == []
