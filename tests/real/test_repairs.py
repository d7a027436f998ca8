"""`fix`, `install`, `use` and `undo` on real packages. The driver is the stand-in."""

import subprocess
from pathlib import Path

from support import LINUX_BUILD, downloads, schema
from support.archives import flipped
from support.downloads import CUDA_12
from support.real_linux import ONNX_RUNTIME, RealEnvironment, linux_site
from support.real_windows import NVIDIA, ON_DEMAND, conda_python, paddle, really, windows_site
from support.repairs import (
    archive_name,
    change,
    codes,
    cudnn_entries,
    fingerprint,
    give_a_state_folder,
    odd_toolkits,
    packed,
)
from support.shells import HARD_NAME

CUDNN_VERSION = "paddle.device.get_cudnn_version()"


def slowly(windows, *arguments, status=0):
    done = windows.run(windows.binary, *arguments, "--yes", "--json", timeout=1500)
    assert done.returncode == status, (done.stdout.decode(), done.stderr.decode(errors="replace"))
    return schema.read(done)


def test_scenario_a_goes_from_error_to_clean_and_back(windows):
    environment = paddle(windows, "2.5.2")
    give_a_state_folder(windows)
    downloads.download(*NVIDIA, *ON_DEMAND, system="windows", python="3.7")
    windows.env |= {
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": f"Z:{downloads.WHEELS}",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    before, errors = fingerprint(windows.host(environment.prefix)), windows.check().errors
    assert errors and slowly(windows, "fix")["findings"] == [] == windows.check().findings
    assert really(windows, environment, "paddle", CUDNN_VERSION)[0] == 8905
    assert slowly(windows, "fix")["steps"] == []
    slowly(windows, "undo")
    assert (
        fingerprint(windows.host(environment.prefix)) == before and windows.check().errors == errors
    )


def test_the_real_loader_passes_over_a_stray_in_system32(windows):
    environment = paddle(windows, "2.5.2")
    give_a_state_folder(windows)
    for wheel in [*NVIDIA, *ON_DEMAND]:
        downloads.clone(windows_site(wheel), windows.host(environment.site))
    for name, content in cudnn_entries(windows, "8.2.1", "11.3").items():
        if name.endswith(".dll"):
            windows.put(rf"{windows.system_libraries}\{Path(name).name}", content)
    assert slowly(windows, "fix")["findings"] == []
    assert really(windows, environment, "paddle", CUDNN_VERSION)[0] == 8905


def on_linux(runtime, *arguments):
    env = runtime.env | {
        "LD_LIBRARY_PATH": str(runtime.driver),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(downloads.WHEELS),
    }
    done = subprocess.run(
        [LINUX_BUILD / "cudoctor", *arguments, "--yes"], env=env, capture_output=True
    )
    assert done.returncode == 0, done


def test_onnx_runtime_goes_from_error_to_clean_and_back(tmp_path):
    runtime = RealEnvironment(tmp_path, linux_site("onnxruntime-gpu==1.23.2", dependencies=True))
    runtime.env["PYTHONDONTWRITEBYTECODE"] = "1"
    parts = ("cudnn", "cublas", "cufft", "curand", "cudart", "nvrtc")
    downloads.download(*(CUDA_12[name] for name in parts), system="linux", python="3.11")
    before = fingerprint(runtime.prefix)
    assert runtime.check().errors and runtime.really(ONNX_RUNTIME)[0] is False
    on_linux(runtime, "fix")
    assert runtime.check().findings == [] and runtime.really(ONNX_RUNTIME)[0] is True
    on_linux(runtime, "undo")
    assert fingerprint(runtime.prefix) == before


def test_paddle_on_linux_gets_the_names_that_it_asks_for(tmp_path):
    helpers = linux_site(
        "numpy==1.26.4",
        "protobuf==3.20.2",
        "pillow",
        "decorator",
        "astor",
        "opt_einsum==3.3.0",
        "httpx",
        dependencies=True,
    )
    runtime = RealEnvironment(tmp_path, linux_site("paddlepaddle-gpu==2.6.2"), helpers)
    wanted = [
        word
        for step in runtime.check().findings
        for part in step["fix"]
        for word in part["command"]
        if "==" in word
    ]
    downloads.download(*sorted(set(wanted)), system="linux", python="3.11")
    on_linux(runtime, "fix")
    assert runtime.check().errors == []
    assert runtime.really(f"import paddle; result = {CUDNN_VERSION}")[0] == 8906


def test_scenario_c_with_nvidias_wheels(windows):
    base = conda_python(windows, "3.12")
    windows.remove(rf"{base.prefix}\DLLs\_wmi.pyd")  # Under Wine 8 its query never returns.
    give_a_state_folder(windows)
    windows.env["PYTHONDONTWRITEBYTECODE"] = "1"
    venv, folder = r"C:\project\venv", r"C:\project\my wheels"
    assert windows.run(base.python, "-m", "venv", venv, timeout=600).returncode == 0
    windows.folder(folder)

    def fetch(*requirements, python="3.12"):
        before = set(windows.host(folder).iterdir())
        downloads.pip(
            "download",
            "-q",
            "--no-deps",
            f"--dest={windows.host(folder)}",
            *requirements,
            system="windows",
            python=python,
        )
        return sorted(set(windows.host(folder).iterdir()) - before)

    fetch(
        CUDA_12["cudnn"],
        CUDA_12["cublas"],
        CUDA_12["cudart"],
        "tensorrt-lean-cu12-libs==10.16.1.11",
    )
    (cutensor,) = fetch("cutensor-cu12==2.2.0")
    (bindings,) = fetch("tensorrt-lean-cu12-bindings==10.15.1.29", python="3.13")
    sound = cutensor.read_bytes()
    cutensor.write_bytes(flipped(sound, len(sound) // 2))
    before = fingerprint(windows.host(venv))
    refused = slowly(windows, "install", folder, "--for", venv, status=1)
    assert {"archive-corrupt", "wheel-incompatible", "companion-mismatch"} <= set(codes(refused))

    cutensor.write_bytes(sound)
    bindings.unlink()
    fetch("tensorrt-lean-cu12-bindings==10.16.1.11")
    done = slowly(windows, "install", folder, "--for", venv)
    versions = {Path(e["path"].replace("\\", "/")).name: e["version"] for e in done["loaded"]}
    assert done["findings"] == [] and versions["cudnn64_9.dll"] == "9.10.2"
    assert (versions["cutensor.dll"], versions["nvinfer_lean_10.dll"]) == ("2.2.0", "10.16.1")
    code = "import tensorrt_lean_libs, tensorrt_lean_bindings as b; print(b.__version__)"
    assert windows.run(rf"{venv}\Scripts\python.exe", "-c", code).stdout.strip() == b"10.16.1.11"
    slowly(windows, "undo")
    assert fingerprint(windows.host(venv)) == before


def test_uv_installs_where_there_is_no_pip(host):
    uv = next(downloads.site(downloads.UV, system="linux").rglob("bin/uv"))
    host.add_command_folder(str(uv.parent))
    host.run(uv, "venv", "--python", "/usr/bin/python3", host.path("env"))
    downloads.download(CUDA_12["cudart"], system="linux", python="3.11")
    wheel = next(downloads.WHEELS.glob("nvidia_cuda_runtime_cu12-12.9.79-*linux*"))
    before = fingerprint(host.path("env"))
    assert change(host, "install", wheel, "--for", host.path("env"))["loaded"]
    assert next(Path(host.path("env")).rglob("INSTALLER")).read_text() == "uv"
    change(host, "undo")
    assert fingerprint(host.path("env")) == before


def test_the_windows_binary_downloads_with_a_windows_curl(windows, mirror):
    give_a_state_folder(windows)
    windows.env["CUDOCTOR_HOME"] = r"C:\state\张三"
    windows.put(rf"{windows.system_libraries}\curl.exe", downloads.windows_curl())
    entries = cudnn_entries(windows, "8.9.7")
    archives = {"cuda11": (archive_name(windows, entries), packed(windows, entries))}
    mirror.publish("cudnn/redist", "8.9.7", "cudnn", "8.9.7.29", "windows-x86_64", archives)
    mirror.faults = ["drop", "corrupt"]
    done = change(windows, "install", "cudnn@8.9", "--into", "库", "--mirror", mirror.url)
    assert len(done["loaded"]) == 7 and len(mirror.offsets) == 3


def test_powershell_switches_and_its_path_never_grows(host):
    _, new = odd_toolkits(host, HARD_NAME)
    pwsh = downloads.conda("powershell=7.5.4") / "bin/pwsh"
    switch = f"{host.binary} use {{}} --shell powershell | Out-String | Invoke-Expression".format
    script = [
        "$env:PATH = '/usr/bin'",
        *map(switch, ["12.7", "11.7", "11.7", "12.7"]),
        "printenv PATH CUDA_HOME",
    ]
    assert host.run(
        pwsh, "-NoProfile", "-Command", "\n".join(script)
    ).stdout.decode().splitlines() == [f"{new}/bin:/usr/bin", new]


def test_an_archive_of_the_real_cudnn_goes_into_a_toolkit(host):
    _, toolkit = odd_toolkits(host, "toolkits")
    top = Path(host.path("cudnn-linux-x86_64-9.10.2.21_cuda12-archive"))
    downloads.clone(linux_site(CUDA_12["cudnn"]) / "nvidia/cudnn", top)
    for library in list(top.glob("lib/*.so.9")):
        library.symlink_to(library.rename(f"{library}.10.2").name)
    subprocess.run(["tar", "-cf", f"{top}.tar", "-C", top.parent, top.name], check=True)
    before = fingerprint(toolkit)
    done = change(host, "install", f"{top}.tar", "--cuda", "12.7")
    main = {"path": f"{toolkit}/lib64/libcudnn.so.9.10.2", "version": "9.10.2"}
    assert done["findings"] == [] and main in done["loaded"]
    change(host, "undo")
    assert fingerprint(toolkit) == before
