"""Tiny packages that the real Python can import, to hold `check` against that import."""

from support import installs
from support.binaries import library
from support.indexes import from_an_ide

# Python takes this for a module with no contents, without a header or a library of its own.
MODULE = """
struct definition {{ long head[5]; const char* name; const char* doc; long size; void* rest[5]; }};
static struct definition module = {{ {{1}}, "{name}", 0, 0 }};
void* PyModuleDef_Init(void*);
void* PyInit_{name}(void) {{ return PyModuleDef_Init(&module); }}
const char constants[] = "{constants}";
"""
NEW_SYMBOL = "_ZN3c104cuda5checkEij"
OLD_SYMBOL = "_ZN3c104cuda5checkEii"


def extension(name, imports=(), constants=(), **options):
    prelude = MODULE.format(name=name, constants=" ".join(constants))
    return library(f"{name}.so", imports=imports, prelude=prelude, **options)


def install(host, venv, name, files, requires=(), version="1.0"):
    installs.package(host, venv, name, version, files, requires)


def imports(host, venv, module):
    return from_an_ide(host, venv, f"import {module}").returncode == 0


def assert_judged_as_python_does(host, venv, module):
    """Returns the report, once it has an error exactly if the real import fails."""
    report = host.check()
    assert bool(report.errors) != imports(host, venv, module), report
    return report


def torch_files(version, symbol):
    """A CPU build whose import loads the library that add-ons link with."""
    load = "import ctypes; ctypes.CDLL(__path__[0] + '/lib/libtorch_global_deps.so')\n"
    return {
        "torch/__init__.py": load + "from .version import __version__\n",
        "torch/version.py": f"__version__ = '{version}'\ncuda = None\n",
        "torch/lib/libc10.so": library("libc10.so", returns={symbol: 0}),
        "torch/lib/libtorch_global_deps.so": library(
            "libtorch_global_deps.so", imports={"libc10.so": [symbol]}, rpath="$ORIGIN"
        ),
    }


def add_on_files(name, symbol):
    """It loads its kernels inside a function, as most add-ons do."""
    source = "import ctypes, torch\ndef load(): ctypes.CDLL(__path__[0] + '/ops.so')\nload()\n"
    return {
        f"{name}/__init__.py": source,
        f"{name}/ops.so": library("ops.so", imports={"libc10.so": [symbol]}),
    }
