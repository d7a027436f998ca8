"""Miniatures of real installations, with the names, imports and search paths of the real files."""

import json
from dataclasses import dataclass

from support.binaries import library

CUDNN_PARTS = {
    7: [],
    8: ["ops_infer", "cnn_infer", "ops_train", "cnn_train", "adv_infer", "adv_train"],
    9: [
        "graph",
        "ops",
        "cnn",
        "heuristic",
        "engines_precompiled",
        "engines_runtime_compiled",
        "adv",
    ],
}
PADDLE_TARGETS = ("sm_70", "sm_75", "sm_80", "sm_86")
TORCH_TARGETS = ("sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90")


def numbers(version):
    return [int(part) for part in version.split("+")[0].split(".") if part.isdigit()]


def file_name(machine, stem, number):
    return f"{stem}64_{number}.dll" if machine.windows else f"lib{stem}.so.{number}"


@dataclass
class Environment:
    prefix: str
    python: str
    site: str


def python(machine, version="3.11.9", prefix=None, conda=True, activate=True):
    major, minor, micro = numbers(version)
    prefix = prefix or machine.path("envs", "video")
    if machine.windows:
        executable = machine.put(machine.join(prefix, "python.exe"), machine.python_program)
        dll = f"python{major}{minor}.dll"
        resource = (f"{major}.{minor}.{micro}150.1013", "Python Core")
        machine.put(machine.join(prefix, dll), library(dll, resource=resource))
        site = machine.join(prefix, "Lib/site-packages")
        commands = [machine.join(prefix, "Library/bin"), prefix] if conda else [prefix]
    else:
        machine.put(f"{prefix}/bin/python{major}.{minor}", machine.python_program)
        executable = f"{prefix}/bin/python"
        machine.link(f"python{major}.{minor}", executable)
        site = f"{prefix}/lib/python{major}.{minor}/site-packages"
        commands = [f"{prefix}/bin"]
    if conda:
        machine.put(machine.join(prefix, f"conda-meta/python-{version}-h0_cpython.json"), "{}")
    for folder in commands if activate else []:
        machine.add_command_folder(folder)
    environment = Environment(prefix, executable, site)
    package(machine, environment, "pip", "24.0")
    return environment


def venv(machine, base, prefix, settings=""):
    home = machine.paths.dirname(base.python)
    if "include-system-site-packages" not in settings:
        settings += "\ninclude-system-site-packages = false\n"
    machine.put(machine.join(prefix, "pyvenv.cfg"), f"home = {home}\n{settings}")
    if machine.windows:
        executable = machine.put(machine.join(prefix, "Scripts/python.exe"), machine.python_program)
    else:
        executable = f"{prefix}/bin/python"
        machine.link(base.python, executable)
    site = base.site.replace(base.prefix, prefix)
    machine.folder(site)
    return Environment(prefix, executable, site)


def package(machine, environment, name, version, files=None, requires=()):
    files = files or {}
    for path, content in files.items():
        machine.put(machine.join(environment.site, path), content)
    metadata = machine.join(environment.site, f"{name.replace('-', '_')}-{version}.dist-info")
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    machine.put(machine.join(metadata, "METADATA"), "\n".join(lines))
    machine.put(machine.join(metadata, "RECORD"), "".join(f"{path},,\n" for path in files))


def paddle(
    machine,
    environment,
    version="2.5.2",
    cuda="11.8",
    cudnn="8.6.0",
    targets=PADDLE_TARGETS,
    requires=(),
):
    """With no `cuda`, the CPU package."""
    release = numbers(version)[:2]
    ending = ".pyd" if machine.windows else ".so"
    folder = "base" if release >= [2, 6] else "fluid"
    name = ("libpaddle" if release >= [2, 4] else "core_avx") + ending
    helper = "mkldnn.dll" if machine.windows else "libdnnl.so.2"
    files = {
        "paddle/__init__.py": "",
        f"paddle/libs/{helper}": library(helper),
        f"paddle/{folder}/{name}": library(
            name, imports=[helper], targets=targets if cuda else (), runpath="$ORIGIN/../libs/"
        ),
    }
    fields = f"full_version     = '{version.split('.post')[0]}'\n"
    if release >= [2, 2]:
        fields += f"cuda_version     = '{cuda or False}'\n"
        fields += f"cudnn_version    = '{cudnn if cuda else False}'\n"
    if release >= [3, 0]:
        fields += "with_pip_cuda_libraries = 'ON'\n"
    files["paddle/version/__init__.py" if release >= [2, 2] else "paddle/version.py"] = fields
    package(
        machine,
        environment,
        "paddlepaddle-gpu" if cuda else "paddlepaddle",
        version,
        files,
        requires,
    )


def cudnn_files(machine, version="8.6.0", cuda="11.8", zlib=False):
    major, minor, patch = numbers(version)
    cuda_major, cuda_minor = numbers(cuda)
    exports = {
        "cudnnGetVersion": major * (10000 if major >= 9 else 1000) + minor * 100 + patch,
        "cudnnGetCudartVersion": cuda_major * 1000 + cuda_minor * 10,
    }
    useless = ("6.14.11.6050", "NVIDIA CUDA CUDNN Library, Version 6.5.0")
    common = {
        "resource": (f"{version}.0", "NVIDIA cuDNN Library")
        if [major, minor] >= [8, 9]
        else useless,
        "runpath": "$ORIGIN:$ORIGIN/../../cublas/lib",
        # Releases differ in size, as the real ones do.
        "prelude": f"const char padding[{600 * (minor + 1)}] = {{1}};",
    }
    main = file_name(machine, "cudnn", major)
    parts = [file_name(machine, f"cudnn_{part}", major) for part in CUDNN_PARTS[major]]
    files = {main: library(main, returns={} if parts else exports, **common)}
    for name in parts:
        imports = [] if name == parts[0] else [parts[0]]
        imports += ["zlibwapi.dll"] if zlib and "cnn_infer" in name else []
        files[name] = library(
            name, imports=imports, returns=exports if name == parts[0] else {}, **common
        )
    return files


def cublas_files(machine, major=11):
    main, light = (file_name(machine, stem, major) for stem in ("cublas", "cublasLt"))
    return {main: library(main, imports=[light], runpath="$ORIGIN"), light: library(light)}


def place(machine, folder, files, development_links=False):
    for name, content in files.items():
        machine.put(machine.join(folder, name), content)
        if development_links and not machine.windows:
            machine.link(name, f"{folder}/{name.split('.so')[0]}.so")
    return folder


def toolkit(machine, version, on_path=True):
    """Returns the folder with its libraries."""
    major = numbers(version)[0]
    if machine.windows:
        root = rf"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v{version}"
    else:
        root = machine.path(f"usr/local/cuda-{version}")
    if major >= 11:
        machine.put(
            machine.join(root, "version.json"), json.dumps({"cuda": {"version": f"{version}.0"}})
        )
    else:
        machine.put(machine.join(root, "version.txt"), f"CUDA Version {version}.130\n")
    machine.put(machine.join(root, "bin/nvcc.exe" if machine.windows else "bin/nvcc"))
    files = cublas_files(machine, major)
    for stem, number in {"cusolver": 11, "cufft": major - 1, "cusparse": major}.items():
        files[file_name(machine, stem, number)] = library(file_name(machine, stem, number))
    folder = place(machine, machine.join(root, "bin" if machine.windows else "lib64"), files, True)
    if on_path:
        machine.library_path.append(folder)
    return folder


def nvidia_wheel(machine, environment, name, version, folder, files):
    inner = f"nvidia/{folder}/{'bin' if machine.windows else 'lib'}"
    package(machine, environment, name, version, {f"{inner}/{n}": f for n, f in files.items()})
    return machine.join(environment.site, inner)


def torch(machine, environment, version="2.6.0", cuda="12.4", cudnn="9.1.0", targets=TORCH_TARGETS):
    """With no `cuda`, a CPU build. On Windows it holds NVIDIA's libraries itself."""
    local = "cu" + cuda.replace(".", "") if cuda else "cpu"
    files = {
        "torch/__init__.py": "",
        "torch/version.py": f"__version__ = '{version}+{local}'\ncuda: Optional[str] = {cuda!r}\n",
    }
    needs, requires = [], []
    if cuda:
        major = numbers(cuda)[0]
        wheels = {
            "cudnn": (f"{cudnn}.70", cudnn_files(machine, cudnn, cuda)),
            "cublas": (f"{cuda}.5.8", cublas_files(machine, major)),
        }
        for folder, (release, libraries) in wheels.items():
            needs.append(next(iter(libraries)))
            if machine.windows:
                files |= {f"torch/lib/{name}": content for name, content in libraries.items()}
            else:
                nvidia_wheel(
                    machine, environment, f"nvidia-{folder}-cu{major}", release, folder, libraries
                )
            requires.append(f'nvidia-{folder}-cu{major}=={release}; platform_system == "Linux"')
    core = (
        ("torch_cuda" if cuda else "torch_cpu") + ".dll" if machine.windows else "libtorch_cuda.so"
    )
    rpath = "$ORIGIN/../../nvidia/cublas/lib:$ORIGIN/../../nvidia/cudnn/lib:$ORIGIN"
    files[f"torch/lib/{core}"] = library(
        core, imports=needs, targets=targets if cuda else (), rpath=rpath
    )
    module = "_C.cp311-win_amd64.pyd" if machine.windows else "_C.cpython-311-x86_64-linux-gnu.so"
    files[f"torch/{module}"] = library(module, imports=[core], rpath="$ORIGIN/lib")
    from_index = machine.windows and cuda
    package(
        machine,
        environment,
        "torch",
        f"{version}+{local}" if from_index else version,
        files,
        requires,
    )


def healthy_paddle(machine, version="3.7.12", prefix=None):
    """Scenario A once it is mended. Returns the environment and the toolkit's library folder."""
    machine.driver()
    environment = python(machine, version, prefix)
    paddle(machine, environment)
    return environment, place(machine, toolkit(machine, "11.8"), cudnn_files(machine), True)
