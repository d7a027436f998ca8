"""Holds cudoctor's predictions against a real GPU and PyTorch, and saves its reports.

    python on_a_real_gpu.py PATH/TO/cudoctor FOLDER_FOR_REPORTS

Run it with the Python that has PyTorch. It needs no other file and no network, and it changes only
a scratch copy of that environment. The exit status is 1 if a prediction was wrong.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import venv
import zipfile
from importlib import metadata
from pathlib import Path

REALITY = """
import ctypes, json, sys, torch
gpus = [torch.cuda.get_device_properties(n) for n in range(torch.cuda.device_count())]
try:
    ones = torch.tensor([[[[1.0] * 8] * 8] * 4], device="cuda")
    works = torch.nn.functional.conv2d(ones, ones).tolist() == [[[[256.0]]]]
except (RuntimeError, AssertionError):
    works = False
if sys.platform == "win32":
    kernel, path, files = ctypes.WinDLL("kernel32"), ctypes.create_unicode_buffer(4096), []
    kernel.GetModuleHandleW.restype = ctypes.c_void_p
    for handle in filter(None, map(kernel.GetModuleHandleW, sys.argv[1:])):
        kernel.GetModuleFileNameW(ctypes.c_void_p(handle), path, 4096)
        files.append(path.value)
else:
    files = [line.split(None, 5)[-1].strip() for line in open("/proc/self/maps")]
gpus = sorted([gpu.name, f"{gpu.major}.{gpu.minor}"] for gpu in gpus)
print(json.dumps({"works": works, "gpus": gpus, "files": sorted(set(files))}))
"""
PROGRAM = """
__global__ void mark(int* cell) { *cell = 7; }
int main() {
    int* cell = nullptr;
    if (cudaMallocManaged(&cell, sizeof *cell) != cudaSuccess) return 1;
    mark<<<1, 1>>>(cell);
    return cudaDeviceSynchronize() == cudaSuccess && *cell == 7 ? 0 : 1;
}
"""
NVIDIAS = re.compile(
    r"(lib)?(cudart|cublas|cudnn|cufft|curand|cusparse|cusolver|nvrtc|nvJitLink)(?!-builtins)"
)


class Trial:
    def __init__(self, binary, reports, scratch):
        self.binary, self.reports, self.scratch = binary, reports, scratch
        self.env = os.environ | {
            "CUDOCTOR_HOME": str(scratch / "state"),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": (scratch / "wheels").as_uri(),
            "PIP_CACHE_DIR": str(scratch / "cache"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        self.wrong = 0

    def run(self, *command, **variables):
        return subprocess.run(
            command,
            env=self.env | variables,
            cwd=self.scratch,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )

    def ask(self, *arguments, **variables):
        return json.loads(
            self.run(self.binary, *arguments, "--json", "--lang", "en", **variables).stdout
        )

    def save(self, name, python, *options):
        self.run(self.binary, "report", python, *options, "-o", self.reports / f"{name}.json")

    def reality(self, python, names=(), **variables):
        done = self.run(python, "-c", REALITY, *names, **variables)
        failed = {"works": False, "gpus": [], "files": []}
        return json.loads(done.stdout.splitlines()[-1]) if done.returncode == 0 else failed

    def compare(self, what, predicted, real):
        self.wrong += predicted != real
        print(
            f"ok     {what}: {real}"
            if predicted == real
            else f"WRONG  {what}: {predicted}, really {real}"
        )


def errors_in(answer):
    return [f"{f['code']} {f['subject']}" for f in answer["findings"] if f["severity"] == "error"]


def visible_gpus(answer):
    gpus = [g for g in answer["snapshot"]["gpus"] if g["visible"] and g["source"] == "cuda"]
    return sorted([gpu["name"], gpu["compute_capability"]] for gpu in gpus)


def compare_machine(trial):
    """Returns the files that PyTorch has loaded."""
    answer = trial.ask("check", sys.executable)
    torch = next(f for f in answer["snapshot"]["frameworks"] if f["name"] == "torch")
    real = trial.reality(sys.executable, [use["name"] for use in torch["libraries"]])
    trial.compare("there is a GPU", True, bool(real["gpus"]))
    trial.compare("the GPUs", visible_gpus(answer), real["gpus"])
    trial.compare(
        f"PyTorch works (errors: {errors_in(answer)})", not errors_in(answer), real["works"]
    )
    predicted = {os.path.realpath(use["path"]) for use in torch["libraries"] if use["path"]}
    loaded = [path for path in real["files"] if NVIDIAS.match(Path(path).name)]
    surprises = [path for path in loaded if os.path.realpath(path) not in predicted]
    trial.compare(f"surprises among {len(loaded)} libraries of NVIDIA", [], surprises)
    values = ["", "99"]
    if shutil.which("nvidia-smi"):
        listed = trial.run("nvidia-smi", "--query-gpu=driver_version,uuid", "--format=csv,noheader")
        version, uuid = listed.stdout.splitlines()[-1].split(", ")
        trial.compare("the driver", answer["snapshot"]["driver"]["version"], version)
        values.append(uuid)
    for value in values:
        limited = {"CUDA_VISIBLE_DEVICES": value}
        trial.compare(
            f"the GPUs with CUDA_VISIBLE_DEVICES={value[:4]}",
            visible_gpus(trial.ask("check", sys.executable, **limited)),
            trial.reality(sys.executable, **limited)["gpus"],
        )
    deep = trial.ask("check", sys.executable, "--deep")
    ran = [
        s["outcome"]
        for s in deep["snapshot"]["deep"]
        if s["framework"] == "torch" and s["gpu_error"] is not None
    ]
    trial.compare("--deep convolves on the GPU", ran == ["passed"], real["works"])
    trial.compare(
        "surprises of --deep", [], [d for s in deep["snapshot"]["deep"] for d in s["differences"]]
    )
    trial.save("as-found", sys.executable, "--deep")
    return {os.path.realpath(path) for path in loaded}


def link_or_copy(source, target):
    """Nothing writes into a file of the copy: pip and cudoctor replace files."""
    for make in (os.link, os.symlink, shutil.copy2):
        try:
            return make(os.path.realpath(source), target)
        except OSError:
            continue
    raise OSError(f"cannot copy {source}")


def needed_by(name, found):
    """Collects a distribution and all that are installed for it. Extras count too."""
    try:
        package = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return found
    if package.metadata["Name"] not in found:
        found[package.metadata["Name"]] = package
        for requirement in package.requires or []:
            needed_by(re.match(r"[\w.-]+", requirement)[0], found)
    return found


def own_files(package):
    files = [f for f in package.files or [] if ".." not in f.parts and f.suffix != ".pyc"]
    return [file for file in files if Path(file.locate()).is_file()]


def copy_environment(trial):
    prefix = trial.scratch / "copy"
    venv.create(prefix, symlinks=os.name != "nt")
    python = prefix / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    (site,) = prefix.glob("Lib/site-packages" if os.name == "nt" else "lib/*/site-packages")
    packages = {}
    for name in ("torch", "numpy", "pip"):
        needed_by(name, packages)
    for package in packages.values():
        for file in own_files(package):
            (site / file).parent.mkdir(parents=True, exist_ok=True)
            if not (site / file).exists():
                link_or_copy(file.locate(), site / file)
    if "pip" not in packages:
        trial.run(python, "-m", "ensurepip")
    return python, site, packages


def break_and_mend(trial, loaded):
    """Deletes a file of NVIDIA's smallest wheel, or else of a small dependency."""
    python, site, packages = copy_environment(trial)
    victims = [
        (Path(file.locate()).stat().st_size, file.name == "typing_extensions.py", name, file)
        for name, package in packages.items()
        for file in own_files(package)
        if (file.name == "typing_extensions.py" and len(file.parts) == 1)
        or (name.startswith("nvidia") and os.path.realpath(file.locate()) in loaded)
    ]
    if not victims:
        print("skipped  the repair: PyTorch has no dependency that can be packed as a wheel")
        return
    *_, name, victim = min(victims, key=lambda entry: (entry[1], entry[0]))
    package = packages[name]
    tag = re.search(r"Tag: (\S+)", package.read_text("WHEEL"))[1]
    (trial.scratch / "wheels").mkdir()
    wheel = trial.scratch / f"wheels/{name.replace('-', '_')}-{package.version}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for file in own_files(package):
            archive.write(file.locate(), file)
    (site / victim).unlink()
    errors, works = errors_in(trial.ask("check", python)), trial.reality(python)["works"]
    trial.compare(f"the copy works without {victim.name} (errors: {errors})", not errors, works)
    trial.save("broken", python)
    if errors:
        left = errors_in(trial.ask("fix", python, "--yes"))
        trial.compare("errors after fix", [], left)
        trial.compare("the copy works after fix", not left, trial.reality(python)["works"])
        trial.save("mended", python)
        trial.ask("undo", "--yes")
        trial.compare("the file is there after undo", False, (site / victim).exists())


def bundle_a_program(trial):
    program = trial.scratch / ("mark.exe" if os.name == "nt" else "mark")
    (trial.scratch / "mark.cu").write_text(PROGRAM)
    build = ["nvcc", "-arch=native", "-cudart=shared", "mark.cu", "-o", program]
    if not shutil.which("nvcc") or trial.run(*build).returncode != 0:
        print("skipped  the bundle: there is no nvcc that builds for this GPU")
        return
    toolkit = Path(shutil.which("nvcc")).resolve().parents[1]
    folders = [f for name in ("lib64", "bin/x64", "bin") if (f := toolkit / name).is_dir()]
    made = trial.ask("bundle", program, "-o", "shipped", "--from", folders[0])
    trial.compare("errors of bundle", [], errors_in(made))
    if not errors_in(made):
        ran = trial.run(trial.scratch / "shipped" / program.name, LD_LIBRARY_PATH="")
        trial.compare(
            "the bundle runs", not errors_in(trial.ask("check", "shipped")), ran.returncode == 0
        )


def main(binary, reports):
    start = time.monotonic()
    Path(reports).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(binary).resolve(), Path(reports).resolve(), Path(scratch).resolve())
        break_and_mend(trial, compare_machine(trial))
        bundle_a_program(trial)
    print(
        f"{trial.wrong} wrong, in {time.monotonic() - start:.0f} s. The reports are in {reports}."
    )
    return 1 if trial.wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
