"""Links the Linux build's objects again, for glibc 2.17.

Zig's linker has the symbol tables of every glibc, so this needs no old system to build on. GCC's
unwinder calls a function of glibc 2.35, and LLVM's takes its place.
"""

import importlib.metadata
import shlex
import subprocess
import sys
from pathlib import Path

import contents

GLIBC = "2.17"
# Debian's static libraries expect this of glibc 2.32. Zero is always right: counts are then atomic.
SUPPLEMENT = "char __libc_single_threaded = 0;\n"


def link(build: Path, output: Path) -> None:
    commands = subprocess.check_output(
        ["ninja", "-t", "commands", "-s", "cudoctor"], cwd=build, text=True
    )
    inputs = [word for word in shlex.split(commands) if word.endswith((".o", ".a"))]
    # Zig's own runtime has a __cpu_model that GCC's code misreads, as a processor without AVX.
    for name in ("libstdc++.a", "libgcc.a"):
        inputs += subprocess.check_output(["g++", f"-print-file-name={name}"], text=True).split()
    output.parent.mkdir(parents=True, exist_ok=True)
    supplement = output.with_name("supplement.c")
    supplement.write_text(SUPPLEMENT)
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", f"x86_64-linux-gnu.{GLIBC}"]
    options = ["-O2", "-s", "-pie", "-lunwind", "-Wl,--gc-sections,-z,noexecstack"]
    subprocess.run([*zig, supplement, *inputs, *options, "-o", output], cwd=build, check=True)


def terms() -> dict[str, str]:
    """Of what this link adds."""
    zig = Path(str(importlib.metadata.distribution("ziglang").locate_file("ziglang/lib")))
    return {
        "LLVM's libunwind and compiler-rt": (zig / "libunwind/LICENSE.TXT").read_text(),
        "Zig's runtime": (zig / "../LICENSE").read_text(),
        "glibc's start-up code": contents.terms_of("libc6-dev"),
    }
