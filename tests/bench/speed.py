"""Times each piece of work in turn with its peer's, and holds the ratio to a target."""

import statistics
import sys

from bench import sandbox
from bench.sandbox import SCRATCH, Machine
from bench.stacks import proofs, truth
from bench.stacks.building import record_row
from bench.stacks.linux_cases import APPLICATIONS, VLLM
from bench.stacks.terminal import terminal_of
from bench.tools import CUDA_DOCTOR, CUDOCTOR, ENV_DOCTOR, RIGSOLVE
from support import LINUX_BUILD, downloads
from support.real_linux import linux_site

BINARY = LINUX_BUILD / "cudoctor"
ROUNDS = 7
TRAINING_LINE = "2026-03-14 09:26:47,513 INFO epoch {0} step {0}/90000 loss=0.{0} lr=1e-4 12 it/s\n"
MODULE = "import json\n\n" + "".join(f"def f{n}(x):\n    return x + {n}\n\n" for n in range(100))


def row(work, ours, theirs, ratio, target, met):
    print(f"| {work} | {ours} | {theirs} | {ratio} | {target} | {'yes' if met else 'NO'} |")
    sys.stdout.flush()
    return met


def medians(*runs):
    """Each run is a command, its variables, and a text that shows that it did the work."""
    times = [[] for _ in runs]
    for _ in range(1 + ROUNDS):
        for (command, env, proof), seconds in zip(runs, times, strict=True):
            outcome = sandbox.run(command, env)
            assert proof in outcome.output, (command, outcome.output[-2000:])
            seconds.append(outcome.seconds)
    # The first round fills the page cache, and compiles the peers' modules.
    return [statistics.median(seconds[1:]) for seconds in times]


def shown(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def race(work, ours, theirs, target):
    mine, peer = medians(ours, theirs)
    ratio = peer / mine
    return row(work, shown(mine), shown(peer), f"{ratio:.1f}", f"{target} or more", ratio >= target)


def growth(work, run_of_size, size):
    small, large = medians(run_of_size(size), run_of_size(10 * size))
    ratio = large / small
    return row(work, shown(large), shown(small), f"{ratio:.1f}", "12 or less", ratio <= 12)


def memory(work, env, limit):
    peak = sandbox.run(["time", "-f", "%M", BINARY, "check"], env).output.split()[-1]
    megabytes = int(peak) * 1024 / 1e6
    return row(work, f"{megabytes:.0f} MB", "", "", f"under {limit} MB", megabytes < limit)


def check_races(machine):
    ours = (*CUDOCTOR.start(machine), "2.16.0")
    for tool, target in [(ENV_DOCTOR, 25), (CUDA_DOCTOR, 20), (RIGSOLVE, 3)]:
        proof = "" if tool is RIGSOLVE else "2.16.0"
        yield race(f"`check`; {tool.name}", ours, (*tool.start(machine), proof), target)
    collect_env = (["python", "-m", "torch.utils.collect_env"], machine.env, "2.16.0")
    yield race("`check`; torch.utils.collect_env", ours, collect_env, 20)
    yield memory("`check`, peak memory", machine.env, 40)


def import_races():
    """The other side is what a user would do without `check`, with its bytecode compiled."""
    for title, stack, modules in [
        ("torch, transformers, diffusers and ultralytics", APPLICATIONS, proofs.APPLICATIONS),
        ("vllm", VLLM, "from vllm import LLM"),
    ]:
        truth.establish(stack)
        env = terminal_of(stack, stack.prefix).env
        # The real runtime cannot start on the stand-in driver.
        driverless = env | {"LD_LIBRARY_PATH": ""}
        imports = (
            ["python", "-c", f"{modules}; print('all', 'imported')"],
            driverless,
            "all imported",
        )
        yield race(
            f"`check` on {title}; the import", ([BINARY, "check"], env, "2.14.0"), imports, 20
        )
        yield memory(f"`check` on {title}, peak memory", env, 150)


def file_races(machine):
    env = machine.env
    cublas = next(linux_site(downloads.CUDA_12["cublas"]).rglob("libcublasLt.so.12"))
    cuobjdump = downloads.conda("cuda-cuobjdump=13.0") / "bin/cuobjdump"
    yield race(
        "GPU targets of libcublasLt; `cuobjdump -lelf`",
        ([BINARY, "inspect", cublas, "--os", "linux"], env, "sm_90"),
        ([cuobjdump, "-lelf", cublas], env, "sm_90"),
        100,
    )
    torch = machine.site / "torch/lib/libtorch_cuda.so"
    yield race(
        "`deps` of libtorch_cuda; `ldd -r`",
        ([BINARY, "deps", torch], env, "libcublasLt.so"),
        (["ldd", "-r", torch], env, "libcublasLt.so"),
        1,
    )
    downloads.download("nvidia-cudnn-cu12==9.10.2.21", system="linux", python="3.11")
    wheel = next(downloads.WHEELS.glob("nvidia_cudnn_cu12-9.10.2.21-*linux*.whl"))
    yield race(
        "`inspect` of cuDNN's 707 MB wheel; `python -m zipfile -t`",
        ([BINARY, "inspect", wheel], env, "intact"),
        (["python", "-m", "zipfile", "-t", wheel], env, "Done testing"),
        1.5,
    )


def write_package(site, number, compiled):
    """It requires and imports an earlier one, and every tenth has a real compiled module."""
    name, earlier = f"package_{number}", f"package_{number // 2}"
    info = f"{name}-1.0.dist-info"
    parts = [f"part_{part}" for part in range(8)]
    requirement = f"Requires-Dist: {earlier}>=1\n" if number else ""
    imports = f"import os\nimport {earlier}\nfrom . import {', '.join(parts)}\n"
    files = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: package-{number}\nVersion: 1.0\n"
        + requirement,
        f"{info}/WHEEL": "Wheel-Version: 1.0\nTag: cp311-cp311-linux_x86_64\n",
        f"{info}/INSTALLER": "pip\n",
        f"{info}/REQUESTED": "",
        f"{name}/__init__.py": imports,
        **{f"{name}/{part}.py": MODULE for part in parts},
    }
    files = {path: text.encode() for path, text in files.items()}
    if number % 10 == 0:
        files[f"{name}/{compiled.name}"] = compiled.read_bytes()
    for path, content in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_bytes(content)
    rows = [*(record_row(site, site / path) for path in files), [f"{info}/RECORD", "", ""]]
    (site / info / "RECORD").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


def growths(machine):
    compiled = next(machine.site.glob("markupsafe/_speedups.*.so"))

    def with_packages(count):
        site = SCRATCH / f"site-{count}"
        for number in range(count):
            write_package(site, number, compiled)
        env = machine.env | {"PYTHONPATH": str(site)}
        return [BINARY, "--json"], env, f"package-{count - 1}"

    def with_folders(count):
        folders = [SCRATCH / f"{number}" for number in range(count)]
        for folder in folders:
            folder.mkdir(exist_ok=True)
        listed = ":".join(map(str, folders))
        env = {name: f"{listed}:{machine.env[name]}" for name in ("PATH", "LD_LIBRARY_PATH")}
        return [BINARY, "check"], machine.env | env, "2.16.0"

    def with_log(megabytes):
        log = SCRATCH / f"{megabytes}.log"
        lines = "".join(TRAINING_LINE.format(number) for number in range(20000))[:1_000_000]
        log.write_text(lines * megabytes + "\nRuntimeError: CUDA out of memory\n")
        return [BINARY, "explain", log], machine.env, "gpu-out-of-memory"

    yield growth("5,000 packages; 500", with_packages, 500)
    yield growth("1,000 entries on PATH and LD_LIBRARY_PATH; 100", with_folders, 100)
    yield growth("`explain` on 200 MB; 20 MB", with_log, 20)


def report(_options):
    machine = Machine(linux_site("torch==2.16.0", dependencies=True))
    print("| Work; the other | cudoctor | The other | Ratio | Target | Met |")
    print("|---|---|---|---|---|---|")
    return all([*check_races(machine), *import_races(), *file_races(machine), *growths(machine)])
