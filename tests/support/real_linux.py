"""conda-forge's Python with real wheels. `check` sees the stand-in driver; Python runs without."""

import json
import os
import re
import shutil
import subprocess

from support import LINUX_BUILD, downloads
from support.real_sites import add_packages
from support.report import Report, assert_survives_saving

ONNX_RUNTIME = """
import onnxruntime as ort, onnxruntime.datasets as data
ort.InferenceSession(data.get_example("sigmoid.onnx"), providers=["CUDAExecutionProvider"])
result = "providers_cuda" in open("/proc/self/maps").read()
"""
TENSORFLOW = """
import ctypes, tensorflow as tf
status = ctypes.c_ulong()
ctypes.CDLL("libtensorflow_framework.so.2")._ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv(
    ctypes.byref(status))
result = "ok" if status.value == 1 else "cannot dlopen all"
"""
JAX = """
import jax, jax_plugins.xla_cuda12 as plugin
plugin._load_nvidia_libraries()
from jax_cuda12_plugin import _versions as v
v.cufft_get_version(), v.cupti_get_version(), v.cublas_get_version()
result = [v.cudnn_build_version(), v.cudnn_get_version()]
"""
TELL = """
import json
print(json.dumps([result, sorted({l.split(None, 5)[-1].strip() for l in open("/proc/self/maps")})]))
"""


class RealEnvironment:
    def __init__(self, folder, *sites, python="3.11", name="环境 one"):
        self.prefix = folder / name
        downloads.clone(downloads.conda(f"python={python}", "pip"), self.prefix)
        self.site = self.prefix / f"lib/python{python}/site-packages"
        for site in sites:
            add_packages(site, self.prefix, self.site)
        self.driver = folder / "driver"
        self.driver.mkdir()
        for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
            shutil.copy(LINUX_BUILD / "tests/stand_in_driver.so", self.driver / name)
        self.env = {
            "PATH": f"{self.prefix}/bin:/usr/bin:/bin",
            "HOME": str(folder),
            "LANG": "C.UTF-8",
        }
        self.env |= {
            "STAND_IN_VERSION": "595.71.05",
            "STAND_IN_LEVEL": "13020",
            "STAND_IN_GPUS": "RTX 4090=8.9",
        }

    def check(self, *options, driver=True):
        folders = [self.env.get("LD_LIBRARY_PATH"), driver and str(self.driver)]
        env = self.env | {"LD_LIBRARY_PATH": ":".join(filter(None, folders))}
        command = [LINUX_BUILD / "cudoctor", "--json", "--shell", "bash", *options]
        done = subprocess.run(command, env=env, capture_output=True)
        report = Report(done)
        assert_survives_saving(done.stdout)
        # Whether the machine that runs the tests has an nvcc of its own is beside the point.
        report.findings = [f for f in report.findings if f["code"] != "toolkit-mismatch"]
        return report

    def explain(self, *command):
        """The command runs without the stand-in driver, and so does the survey."""
        explain = [LINUX_BUILD / "cudoctor", "explain", "--json", "--", *command]
        return Report(subprocess.run(explain, env=self.env, capture_output=True))

    def add(self, *requirements):
        for requirement in requirements:
            add_packages(linux_site(requirement), self.prefix, self.site)

    def really(self, code):
        """The result and the files mapped, or the error's text."""
        done = subprocess.run(
            ["python", "-c", code + TELL], env=self.env, capture_output=True, text=True
        )
        return (
            json.loads(done.stdout.splitlines()[-1])
            if done.returncode == 0
            else done.stdout + done.stderr
        )

    def follow(self, steps):
        """Types the lines into bash, with pip kept to the cached wheels."""
        script = "\n".join([*(s["line"] for s in steps if s["line"]), 'echo "$LD_LIBRARY_PATH"'])
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(downloads.WHEELS)}
        output = subprocess.check_output(["bash", "-ec", script], env=self.env | offline, text=True)
        entries = output.splitlines()[-1].split(":")
        self.env["LD_LIBRARY_PATH"] = ":".join(e for e in entries if e != str(self.driver))


def linux_site(*requirements, python="3.11", dependencies=False):
    return downloads.site(*requirements, system="linux", python=python, dependencies=dependencies)


def assert_predicted(report, framework, mapped, at_least):
    """Every library of NVIDIA's in the real process is the one that we said."""
    predicted = {os.path.realpath(path) for path in report.loads(framework).values() if path}
    real = {path for path in mapped if re.search(r"/lib(cu|nv|nccl)(?!.*builtins)[^/]*$", path)}
    assert len(real) >= at_least and real - predicted == set()
