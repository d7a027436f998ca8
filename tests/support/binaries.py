"""Tiny real libraries, made by the real toolchains and cached by their description."""

import hashlib
import struct
import subprocess
import tempfile
from pathlib import Path

from support import CACHE

RESOURCE = """1 VERSIONINFO
FILEVERSION {numbers}
BEGIN
  BLOCK "StringFileInfo"
  BEGIN
    BLOCK "040904b0"
    BEGIN
      VALUE "CompanyName", "{company}"
      VALUE "FileDescription", "{description}"
    END
  END
END
"""


def fatbin(targets):
    """One container with an empty entry for each target, such as "sm_86" or "compute_90a"."""
    entries = b""
    for target in targets:
        kind, name = target.split("_")
        flags = {"a": 0x100000, "f": 0x200000}.get(name[-1], 0)
        header = struct.pack("<HHIQ", 1 if kind == "compute" else 2, 0x101, 64, 0)
        entries += header + struct.pack("<12xI8xQ16x", int(name.rstrip("af")), flags)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


def marker_of(name):
    """The function that every library exports, so that another can import something from it."""
    return "from_" + "".join(c if c.isalnum() else "_" for c in name.lower())


def _source(name, windows, imports, returns, targets, prelude):
    functions = {marker_of(name): 0, **returns}
    lines = [prelude]
    lines += [f"int {symbol}(void) {{ return {value}; }}" for symbol, value in functions.items()]
    symbols = [symbol for wanted in imports.values() for symbol in wanted]
    lines += [f"int {symbol}(void);" for symbol in symbols]
    lines.append("int use_imports(void) { return 0" + "".join(f" + {s}()" for s in symbols) + "; }")
    if targets:
        section = ".nv_fatb" if windows else ".nv_fatbin"
        data = ",".join(map(str, fatbin(targets)))
        lines.append(f'const char code[] __attribute__((section("{section}"))) = {{{data}}};')
    if windows and "start(" not in prelude:
        lines.append("int __stdcall start(void* m, int why, void* r) { return 1; }")
    return "\n".join(lines)


def _link_dll(folder, name, imports, bits, resource, forwards):
    tool = "x86_64-w64-mingw32-" if bits == 64 else "i686-w64-mingw32-"
    inputs = []
    for index, (needed, symbols) in enumerate(imports.items()):
        (folder / f"{index}.def").write_text(f'LIBRARY "{needed}"\nEXPORTS\n' + "\n".join(symbols))
        _run(folder, tool + "dlltool", "-d", f"{index}.def", "-l", f"{index}.a")
        inputs.append(f"{index}.a")
    if resource:
        numbers, description, company = resource
        text = RESOURCE.format(
            numbers=numbers.replace(".", ","), description=description, company=company
        )
        (folder / "version.rc").write_text(text)
        _run(folder, tool + "windres", "--preprocessor=cat", "version.rc", "version.o")
        inputs.append("version.o")
    if forwards:
        lines = [f'{symbol} = "{target}"' for symbol, target in forwards.items()]
        (folder / "own.def").write_text("EXPORTS\n" + "\n".join(lines))
        inputs.append("own.def")
    entry = "start" if bits == 64 else "_start@12"
    options = ["-shared", "-nostdlib", "-O1", "-s", f"-Wl,--entry={entry},--export-all-symbols"]
    options.append("-Wl,--no-insert-timestamp")
    _run(folder, tool + "gcc-posix", *options, "-o", name, "library.c", *inputs, "-lkernel32")


def _link_shared_object(folder, name, imports, bits, options):
    # As in NVIDIA's libraries, the symbols' version is the soname.
    (folder / "versions").write_text(f"{name.replace('-', '_')} {{ global: *; }};")
    inputs = [
        library(needed, returns=dict.fromkeys(set(symbols) - {marker_of(needed)}, 0), bits=bits)
        for needed, symbols in imports.items()
    ]
    options = [*options, f"-Wl,-soname,{name},--version-script=versions", f"-m{bits}", "-fPIC"]
    _run(folder, "gcc", "-shared", "-nostdlib", "-O1", *options, "-o", name, "library.c", *inputs)


def _run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def library(
    name,
    *,
    imports=(),
    returns=None,
    targets=(),
    bits=64,
    resource=None,
    company="NVIDIA Corporation",
    rpath=None,
    runpath=None,
    prelude="",
    forwards=None,
):
    """A DLL or a shared object, by the name's ending.

    imports   names of libraries, or a dict of the symbols wanted from each
    returns   exported functions, and the number that each returns
    resource  a DLL's file version and description, to which `company` is added
    forwards  a DLL's exports that are another's, as "library.symbol"
    """
    if not isinstance(imports, dict):
        imports = {needed: [marker_of(needed)] for needed in imports}
    resource = resource and (*resource, company)
    windows = name.lower().endswith((".dll", ".pyd", ".exe"))
    source = _source(
        name, windows, imports, dict(sorted((returns or {}).items())), targets, prelude
    )
    description = (
        Path(__file__).read_text(),
        name,
        source,
        imports,
        bits,
        resource,
        rpath,
        runpath,
        forwards,
    )
    result = CACHE / "libraries" / hashlib.sha256(repr(description).encode()).hexdigest()[:24]
    if not result.exists():
        result.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=result.parent) as scratch:
            folder = Path(scratch)
            (folder / "library.c").write_text(source)
            if windows:
                _link_dll(folder, name, imports, bits, resource, forwards)
            else:
                options = [f"-Wl,--disable-new-dtags,-rpath,{rpath}"] if rpath else []
                options += [f"-Wl,--enable-new-dtags,-rpath,{runpath}"] if runpath else []
                _link_shared_object(folder, name, imports, bits, options)
            (folder / name).replace(result)
    return result


def with_header(dll, *, link_time=None, linker=None, machine=None):
    """The bytes of a DLL with these fields of its header changed."""
    content = bytearray(dll.read_bytes())
    (start,) = struct.unpack_from("<I", content, 0x3C)
    if machine:
        struct.pack_into("<H", content, start + 4, machine)
    if link_time:
        struct.pack_into("<I", content, start + 8, link_time)
    if linker:
        struct.pack_into("<BB", content, start + 26, *linker)
    return bytes(content)
