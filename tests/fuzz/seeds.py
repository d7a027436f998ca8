"""What each target starts from: sound files, made by real tools where there is one."""

import io
import json
import marshal
import struct
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np

from support import ROOT, archives, installers, installs, logs, sdks
from support.binaries import fatbin, library
from support.machines import LinuxMachine

FIXTURES = ROOT / "tests/fixtures"
FINDS = FIXTURES / "fuzz"
NEXT_FILE = b"<next file>"
TARGETS = ("sm_86", "sm_90a", "compute_90")
VERSION = {"cudnnGetVersion": 8905, "cudnnGetCudartVersion": 11080}
WHEEL = "nvidia_cudnn_cu11-8.9.5.29-py3-none-manylinux1_x86_64.whl"
CUDNN = "cudnn-linux-x86_64-8.9.5.29_cuda11-archive"


def pe():
    options = {"imports": ["cublas64_11.dll", "zlibwapi.dll"], "returns": VERSION}
    yield library("cudnn64_8.dll", **options, bits=32)
    yield library(
        "cudnn64_8.dll",
        **options,
        targets=TARGETS,
        resource=("6.14.11.6050", "NVIDIA cuDNN 8.9.5"),
        forwards={"forwarded": "cudnn64_8.cudnnGetVersion"},
    )


def elf():
    options = {"imports": ["libcublas.so.11"], "returns": VERSION, "targets": TARGETS}
    yield library("libcudnn.so.8", **options, rpath="$ORIGIN/../lib")
    yield library("libcudnn.so.8", **options, runpath="$ORIGIN:/opt/$LIB")


def fatbins():
    yield fatbin(TARGETS) + bytes(8) + fatbin(["sm_100f"])


def ld_cache():
    with tempfile.TemporaryDirectory() as root:
        machine = LinuxMachine(Path(root))
        installs.place(machine, "/opt/lib", installs.cublas_files(machine))
        machine.ldconfig("/opt/lib")
        for form in ("new", "compat"):
            machine.run("/sbin/ldconfig", "-X", "-c", form)
            yield machine.host("/etc/ld.so.cache").read_bytes()


def models():
    for graph in sorted([*sdks.MODELS.glob("*/*.pdmodel"), *sdks.MODELS.glob("*/*.json")]):
        yield graph.read_bytes() + NEXT_FILE + graph.with_suffix(".pdiparams").read_bytes()


def npy():
    def saved(array):
        np.save(file := io.BytesIO(), array)
        return file.getvalue()

    values = np.arange(24).reshape(2, 3, 4)
    for kind in ("<f2", ">f4", "<f8", "<i8", "u1", "?"):
        yield saved(values.astype(kind)) + NEXT_FILE + saved(np.asfortranarray(values / 3))


def npz():
    for save in (np.savez, np.savez_compressed):
        save(file := io.BytesIO(), scores=np.linspace(0, 1, 200).reshape(2, 100), ids=np.arange(3))
        yield file.getvalue()


def number_texts():
    values = np.arange(24).reshape(2, 3, 4) / 8
    np.savetxt(file := io.BytesIO(), values.reshape(6, 4), delimiter=",", header="a,b,c,d")
    yield file.getvalue() + NEXT_FILE + str(values).encode()
    yield repr(values.astype("f4")).encode() + NEXT_FILE + json.dumps(values.tolist()).encode()
    yield 'sep=;\r\n类别;"得分"\r\n9007199254740993;0,5\r\n2;"1,25"\r\n'.encode("utf-16")
    yield ",0,1\n0,True,nan\n1,False,-inf\n"


def names():
    yield f"{WHEEL}\n{CUDNN}.tar.xz"
    yield "torch-2.6.0%2Bcu124-cp312-cp312-win_amd64(1).whl.crdownload"
    yield "paddlepaddle-gpu-1.7.0.post107-cp37-cp37m-win-amd64.whl"
    yield "TensorRT-8.4.1.5.Windows10.x86_64.cuda-11.6.cudnn8.4.zip"
    yield "paddle-inference-3.2.1-windows-x64-cuda12.9-cudnn9.9.0-trt10.5.0.18-mkl-avx-vs2019.zip"
    yield "https://example.invalid/3.2.1/cxx_c/Linux/GPU/gcc11.2_avx_cuda12.9/paddle_inference.tgz"


def packed():
    header = "#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 9\n#define CUDNN_PATCHLEVEL 5\n"
    files = {"lib/libcudnn.so.8": next(elf()), "include/cudnn_version.h": header}
    needs = "Requires-Python: >=3.8,<4\nRequires-Dist: nvidia-cublas-cu11~=11.1; os_name=='nt'\n"
    yield f"{WHEEL}\n".encode() + archives.wheel(WHEEL, files, needs)
    # Stored, so that a mutation reaches the content.
    yield f"{WHEEL}\n".encode() + archives.zip_of(archives.wheel_files(WHEEL, files, needs), 0)
    for ending in ("zip", "tar.gz", "tar.xz", "tar."):
        yield f"{CUDNN}.{ending}".rstrip(".").encode() + b"\n" + archives.pack(files, ending)
    sdk = {"version.txt": sdks.version_text(), "paddle/lib/libpaddle_inference.so": next(elf())}
    yield b"paddle_inference.tar\n" + archives.tar_of(sdk, "")


def error_logs():
    forms = list(logs.FORMS.values())
    names = ("reports.jsonl", "wordings.jsonl", "situations.jsonl")
    for index, case in enumerate(case for name in names for case in logs.cases(name)):
        yield forms[index % len(forms)](case["log"])


def reports():
    """Without the findings, which are not read, and in pieces, which are quicker to run."""
    snapshot = json.loads((FIXTURES / "report-v1.json").read_text())["snapshot"]
    yield json.dumps({"report_version": 1, "snapshot": snapshot}, separators=(",", ":"))
    for machine in (snapshot["system"], snapshot["system"] | {"os": "linux", "shell": "bash"}):
        for key in ("driver", "gpus", "python", "libraries"):
            yield json.dumps({"snapshot": {"system": machine, key: snapshot[key]}})


def journal():
    folder = FIXTURES / "journal-v1"
    yield NEXT_FILE.join((folder / name).read_bytes() for name in ("finished.json", "batch-1.json"))


def environments():
    yield 'f() { for d in "$@" /w*/bin; do export CUDA_HOME="${d%/*}"; done; }\n[ -d x ] || f /a'
    yield "case $(uname) in L*) export LD_LIBRARY_PATH=$(cd ~ && pwd):`x`;; esac\ncat <<E\nE\n"
    yield "if test -d /a\n  set -gx LD_LIBRARY_PATH '/a' $LD_LIBRARY_PATH (x)\nend"
    yield 'if defined X (goto a) else (\r\nset "PATH=%~dp0a;%PATH%"\r\n)\r\n:a\r\n'
    yield "MAPPING = {'torch': '/a'}\n$a = 'x'; $env:PATH = \"$($a);\" + (Join-Path $a b)"
    yield "format\t2\t\nfor\ta\t\nwhile\tnone\t../b\npreload\ta\tc.so\nfolder\tPATH\t/d\n"


def locators():
    yield 'set "P=%~dp0rt"\r\ncall conda activate a & "%P%\\python.exe" -s a.py\r\nset VENV_DIR=-'
    yield 'D=$(dirname "$0"); export PATH="${D}/bin:$PATH"\n. v/bin/activate; conda run -n a python'
    yield "name: &a b\nenvs_dirs: [*a, {c: d}]\n"
    yield '{"argv": ["python"], "env": {"A": "${A}"}, "metadata": {"kernelspec": {"name": "a"}}}'
    yield 'cache-dir = "~/a"\n[virtualenvs]\npath = "{cache-dir}/b"\n'


def frozen():
    """The layout is that of PyInstaller's archive/writers.py."""
    code = marshal.dumps(compile("a = 'b'\ndef f(): return 1.5, 10**30, 1j", "a", "exec"))
    packed = zlib.compress(code)
    modules = b"PYZ\0abcd" + struct.pack(">I", 12 + len(packed)) + packed
    modules += marshal.dumps([("a.b", (1, 12, len(packed)))])
    table = struct.pack(">IIIIBc14s", 32, 0, len(modules), len(modules), 0, b"z", b"PYZ.pyz")
    numbers = (len(modules) + 32 + 88, len(modules), 32, 300 + sys.version_info.minor)
    yield modules + table + struct.pack(">8sIIII64s", b"MEI\014\013\012\013\016", *numbers, b"")
    yield code


def requirements():
    yield 'Requires-Dist: a[b] (<2,>=1.2) ; python_version < "3.13" and ("n" not in os_name)'
    yield "Requires-Dist: a @ file:///b\nRequires-Dist: c~=1.0; extra == 'gpu'\n"


def python_source():
    yield "import a.b as c\nfrom ..d import (e, f as g)\nclass H(c.I):\n  def j(k=c.l): 'm'\n"
    yield "try: import a\nexcept E: raise\nif sys.version_info >= (3, 8):\n  from b import *\n"
    yield "\n_runtime_version.ValidateProtobufRuntimeVersion(a, 6, 31, 1, '')"
    yield "_ZNK3c106SymInt5valueEv"
    yield "??0Error@c10@@QEAA@XZ"


def versions():
    yield "1!2.0rc1.post2.dev3+cu12.4\nv2-1\n>=1.0,!=3.*"
    yield "2.6.0\n2.6b\n~=2.6, ===2.6.0"


SEEDS = {
    "pe": pe,
    "elf": elf,
    "fatbin": fatbins,
    "ld-cache": ld_cache,
    "models": models,
    "npy": npy,
    "npz": npz,
    "number-text": number_texts,
    "installers": lambda: [make(b"payload") for make in installers.MAKERS.values()],
    "names": names,
    "archives": packed,
    "logs": error_logs,
    "reports": reports,
    "journal": journal,
    "manifests": lambda: [FIXTURES / "bundle-v1/cudoctor-bundle.json"],
    "start-up": lambda: [FIXTURES / "bundle-v1/cudoctor-bundle.json"],
    "environments": environments,
    "locators": locators,
    "frozen": frozen,
    "requirements": requirements,
    "python-source": python_source,
    "index-pages": lambda: [
        f'<a href="{start}a-1-py3-none-any.whl#sha256={"0" * 64}">a</a>'.encode()
        for start in ("", "/files/", "../../x/", "https://example.invalid/")
    ],
    "pins": lambda: sorted((FIXTURES / "pins").iterdir()),
    "mcp": lambda: [
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters})
        for method, parameters in [
            ("initialize", {"protocolVersion": "2025-06-18"}),
            ("tools/list", {}),
            ("tools/call", {"name": "explain", "arguments": {"log": "CUDA error: out of memory"}}),
            ("tools/call", {"name": "inspect", "arguments": {"files": ["cu118"], "gpu": "T4"}}),
        ]
    ],
    "versions": versions,
    "credentials": lambda: [
        "https://a:b@example.invalid/t/c/d.whl?e=f",
        'password="a" --token b {"Authorization": "c"} d:e@example.invalid',
    ],
    "settings": lambda: [FIXTURES / "bundle-v1/settings.ini"],
}


def write(target, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, content in enumerate(SEEDS[target]()):
        (folder / f"seed-{number}").write_bytes(archives.as_bytes(content))
    return folder
