"""Links the Linux program for glibc 2.17. CMake calls it with the usual command for that link.

Zig's linker has the symbol tables of every glibc, so this needs no old system to build on. GCC's
unwinder calls a function of glibc 2.35, and LLVM's takes its place.
"""

import importlib.metadata
import subprocess
import sys
from pathlib import Path

import contents

GLIBC = "2.17"
SUPPLEMENT = Path(__file__).with_name("newer_glibc.c")


def link(command: list[str]) -> None:
    inputs = [word for word in command if word.endswith((".o", ".a"))]
    # Zig's own runtime has a __cpu_model that GCC's code misreads, as a processor without AVX.
    for name in ("libstdc++.a", "libgcc.a"):
        found = subprocess.check_output([command[0], f"-print-file-name={name}"], text=True)
        inputs.append(found.strip())
    output = command[command.index("-o") + 1]
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", f"x86_64-linux-gnu.{GLIBC}"]
    options = ["-O2", "-s", "-pie", "-lunwind", "-Wl,--gc-sections,-z,noexecstack"]
    subprocess.run([*zig, "-std=c11", SUPPLEMENT, *inputs, *options, "-o", output], check=True)


def terms() -> dict[str, str]:
    """Returns the licences of what this link adds."""
    zig = Path(str(importlib.metadata.distribution("ziglang").locate_file("ziglang/lib")))
    return {
        "LLVM's libunwind and compiler-rt": (zig / "libunwind/LICENSE.TXT").read_text(),
        "Zig's runtime": (zig / "../LICENSE").read_text(),
        "glibc's start-up code": contents.terms_of("libc6-dev"),
    }


if __name__ == "__main__":
    link(sys.argv[1:])
