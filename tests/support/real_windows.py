"""conda-forge's Windows Python with real wheels, under Wine."""

import json
import subprocess

from support import downloads
from support.installs import Environment
from support.real_sites import add_packages

PADDLES = {
    # Its markers pick these on Windows, but pip judges them by the system that it runs on.
    "2.5.2": ("3.7", ["protobuf==3.20.2", "importlib_metadata", "exceptiongroup"]),
    "2.6.2": ("3.11", ["protobuf==3.20.2", "numpy==1.26.4", "setuptools==75.8.0"]),
}
COMMON = ["numpy", "pillow", "decorator", "astor", "opt_einsum==3.3.0", "httpx"]
CUDNN = "nvidia-cudnn-cu11==8.9.5.29"
NVIDIA = [CUDNN, "nvidia-cublas-cu11==11.11.3.6"]
ON_DEMAND = [
    "nvidia-cusolver-cu11==11.4.1.48",
    "nvidia-cufft-cu11==10.9.0.58",
    "nvidia-cusparse-cu11==11.7.5.86",
]

# Prints the result of `expression`, and where each named module really came from.
ASK = """
import ctypes, json, sys
import {module}
kernel = ctypes.WinDLL("kernel32")
kernel.GetModuleHandleW.restype = ctypes.c_void_p
def where(name):
    handle, path = kernel.GetModuleHandleW(name), ctypes.create_unicode_buffer(4096)
    return handle and kernel.GetModuleFileNameW(ctypes.c_void_p(handle), path, 4096) and path.value
print(json.dumps([{expression}, {{name: where(name) for name in sys.argv[1:]}}]))
"""
PROCESS_PRNG = """
unsigned char __stdcall SystemFunction036(void *buffer, unsigned long size);
__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long size) {
  return SystemFunction036(buffer, size);
}
"""


def bcryptprimitives():
    """Windows has this library and Wine 8 has not. Every wheel written in Rust imports it."""

    def compile_into(folder):
        folder.mkdir()
        command = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-obcryptprimitives.dll"]
        subprocess.run(command, input=PROCESS_PRNG, text=True, cwd=folder, check=True)

    return downloads.once("bcryptprimitives", compile_into) / "bcryptprimitives.dll"


def windows_site(*requirements, python="3.11", dependencies=False):
    return downloads.site(*requirements, system="windows", python=python, dependencies=dependencies)


def conda_python(windows, version, *sites):
    prefix = r"C:\envs\视频 分析"
    windows.folder(prefix)
    downloads.clone(
        downloads.conda(f"python={version}", "pip", "vc14_runtime", platform="win-64"),
        windows.host(prefix),
    )
    environment = Environment(prefix, rf"{prefix}\python.exe", rf"{prefix}\Lib\site-packages")
    for site in sites:
        add_packages(site, windows.host(prefix), windows.host(environment.site))
    windows.library_path[:0] = [prefix, rf"{prefix}\Library\bin"]
    windows.put(rf"{windows.system_libraries}\bcryptprimitives.dll", bcryptprimitives())
    windows.driver()
    return environment


def paddle(windows, version):
    python, extras = PADDLES[version]
    helpers = [*COMMON, *extras, *(["paddle-bfloat==0.1.7"] if version == "2.5.2" else [])]
    wheel = windows_site(f"paddlepaddle-gpu=={version}", python=python)
    return conda_python(
        windows, python, wheel, windows_site(*helpers, python=python, dependencies=True)
    )


def nvidia_folders(windows, *wheels):
    folders = []
    for wheel in wheels:
        windows.folder(r"C:\nvidia wheels")
        downloads.clone(windows_site(wheel), windows.host(r"C:\nvidia wheels"))
        product = next(windows_site(wheel).glob("nvidia/*/bin")).parent.name
        folders.append(rf"C:\nvidia wheels\nvidia\{product}\bin")
    return folders


def really(windows, environment, module, expression, names=()):
    """Runs the real Python, without the stand-in driver: NVIDIA's runtime needs the real one."""
    driver, content = windows.driver_files["cuda"]
    windows.remove(driver)
    script = windows.put(r"C:\project\ask.py", ASK.format(module=module, expression=expression))
    done = windows.run(environment.python, script, *names, timeout=600)
    windows.put(driver, content)
    return json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else done


def assert_predicted(windows, predicted, real, at_least):
    loaded = {name: windows.join(path).lower() for name, path in real.items() if path}
    assert len(loaded) >= at_least
    assert {name: predicted[name].lower() for name in loaded} == loaded
