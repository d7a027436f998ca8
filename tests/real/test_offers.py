"""What a fix or a plan takes from PyPI is there, and resolves."""

import functools
import itertools
import json
import subprocess
import sys
import tomllib

import pytest

from support import LINUX_BUILD, ROOT, downloads

LIBRARIES = tomllib.loads((ROOT / "data/libraries.toml").read_text())
PACKAGES = {component["id"]: component.get("package") for component in LIBRARIES["component"]}
# TensorRT's libraries come from NVIDIA's own index. Its bindings, of the same release, are on PyPI.
WHEELS = LIBRARIES["wheels"]["rows"]
PIP = "pip==26.3.1"
REQUESTS = [
    "paddle<3",
    "torch torchvision torchaudio",
    "tensorflow",
    "onnxruntime",
    "jax",
    "cupy cutensor",
    "tensorrt>=10",
    "torch onnxruntime",
    "torch tensorflow",
    "tensorflow jax",
    "paddle<3 onnxruntime",
    "paddle<3 paddleocr",
    "paddleocr paddlex",
    "vllm xformers bitsandbytes",
    "ultralytics transformers onnxruntime",
    "torch torchaudio torchcodec triton",
    "torch==2.8 xformers triton bitsandbytes torchao",
]
APPLICATIONS = [
    "paddleocr",
    "paddlex",
    "faster-whisper",
    "ultralytics",
    "vllm",
    "xformers",
    "flash-attn",
]
APPLICATIONS += ["bitsandbytes", "triton", "torchcodec"]
LIBRARY_USERS = [
    "torch",
    "paddle",
    "tensorflow",
    "jax",
    "cupy",
    "onnxruntime",
    "faster-whisper",
    "vllm",
    "paddleocr",
]
REQUESTS += APPLICATIONS
REQUESTS += [" ".join(pair) for pair in itertools.combinations(LIBRARY_USERS, 2)]
REQUESTS = list(dict.fromkeys(REQUESTS))
# On Windows, JAX has only a CPU build and CuPy has none.
IMPOSSIBLE = ["jax cupy"]
MACHINES = [
    ("RTX 5090", "590", "3.13"),
    ("RTX 3060", "550", "3.11"),
    ("GTX 1060", "580", "3.10"),
    ("T4", "472", "3.8"),
    ("none", None, "3.12"),
]


@functools.cache
def available(package, system):
    listing = downloads.pip("index", "versions", package, system=system, python="3.10")
    return set(listing.split("Available versions:")[1].splitlines()[0].replace(",", " ").split())


@pytest.mark.parametrize("wheel", WHEELS, ids=[f"{w['component']}-{w['version']}" for w in WHEELS])
def test_nvidias_wheel_can_be_installed(wheel):
    has_suffix = wheel["cuda"] < 13 or wheel["component"] in ("cudnn", "tensorrt")
    package = wheel.get("package") or PACKAGES[wheel["component"]]
    package += f"-cu{wheel['cuda']}" * has_suffix + "-bindings" * ("ending" in wheel)
    for system in [wheel["os"]] if "os" in wheel else ["windows", "linux"]:
        assert wheel["version"] in available(package, system), system


def pure_sources(pins):
    """TensorFlow 2.12 needs jax, which for Python 3.8 was published as source."""
    return ["jax"] if "tensorflow==2.12.0" in pins else []


def planned_pins(request, system, gpu, driver, python):
    """Those of the plan's commands that use PyPI. TensorRT's own package only fetches others."""
    flags = ["--os", system, "--gpu", gpu, "--python-version", python]
    flags += ["--driver", driver] if driver else []
    command = [LINUX_BUILD / "cudoctor", "plan", "--json", *request.split(), *flags]
    steps = json.loads(subprocess.run(command, capture_output=True).stdout)["steps"]
    commands = [step["command"][4:] for step in steps if step["command"]]
    from_pypi = [pins for pins in commands if not any("--" in p or "://" in p for p in pins)]
    pins = [pin for pins in from_pypi for pin in pins]
    return [pin.replace("==", "-bindings==") if pin.startswith("tensorrt") else pin for pin in pins]


@pytest.mark.parametrize("system", ["linux", "windows"])
@pytest.mark.parametrize("wanted", REQUESTS)
def test_planned_pins_resolve(wanted, system, tmp_path):
    """With uv, since pip judges a dependency's markers by the system that it runs on."""
    uv = next(downloads.site(downloads.UV, system="linux").rglob("bin/uv"))
    platform = "x86_64-pc-windows-msvc" if system == "windows" else "x86_64-manylinux_2_34"
    plans = [(planned_pins(wanted, system, *machine), machine[2]) for machine in MACHINES]
    if not any(pins for pins, _ in plans):
        assert system == "windows" and ("vllm" in wanted or wanted in IMPOSSIBLE)
    for pins, python in filter(lambda plan: plan[0], plans):
        options = ["--python-platform", platform, "--python-version", python, "--native-tls"]
        options += ["--python", sys.executable, "--target", tmp_path]
        # A package that has no wheel would need a compiler, unless it is one of these.
        options += [
            "--only-binary",
            ":all:",
            *(f"--no-binary={name}" for name in pure_sources(pins)),
        ]
        options += ["--cache-dir", downloads.STORE / "uv"]
        command = [uv, "pip", "install", "--dry-run", *options, *pins]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, (pins, python, done.stderr)


@pytest.mark.parametrize("system", ["linux", "windows"])
@pytest.mark.parametrize("wanted", ["paddle<3", "onnxruntime", "torch"])
def test_pip_takes_the_pins_too(wanted, system, tmp_path):
    from_own_index = (wanted, system) in [("torch", "windows"), ("paddle<3", "linux")]
    gpu = "none" if from_own_index else "RTX 3060"
    pins = planned_pins(wanted, system, gpu, "590", "3.11")
    pip = downloads.site(PIP, system="linux") / "pip"
    options = [f"--platform={platform}" for platform in downloads.PLATFORMS[system]]
    options += ["--python-version=3.11", "--only-binary=:all:", f"--target={tmp_path}"]
    options += ["--dry-run", "--no-deps", "--use-feature=fast-deps"]
    output = subprocess.check_output([sys.executable, pip, "install", *options, *pins], text=True)
    assert pins[0].split("==")[1] in output.split("Would install")[1]
