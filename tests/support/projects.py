"""Generated projects: built once for each system, and then set up on a test's machine."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy

from support import LINUX_BUILD, ROOT, installs, sdks

MINGW = [f"--toolchain={ROOT}/cmake/mingw-w64.cmake", "-DCMAKE_EXE_LINKER_FLAGS=-static -s"]


def generate(folder, sdk, model=sdks.MODELS / "2.6.2/classifier"):
    command = [LINUX_BUILD / "cudoctor", "new", folder, "--sdk", sdk, "--model", model]
    subprocess.run(command, check=True, capture_output=True)
    return folder


def configure(project, *options):
    command = ["cmake", "-G", "Ninja", "-S", project, "-B", project / "build", *options]
    return subprocess.run(command, capture_output=True, text=True)


def build(project, *options):
    done = configure(project, "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", *options)
    assert done.returncode == 0, done.stderr
    done = subprocess.run(["cmake", "--build", project / "build"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return project / "build"


def build_on_stand_in(folder, windows):
    sdk = sdks.write(folder / "SDK [1] 推理", sdks.files(windows))
    return build(generate(folder / "my 项目", sdk), *(MINGW if windows else []))


def edit(path, **values):
    """Changes lines of a settings.ini; the first of each key."""
    text = path.read_text()
    for key, value in values.items():
        text, count = re.subn(
            rf"(?m)^{key} =.*", lambda _, line=f"{key} = {value}": line, text, count=1
        )
        assert count == 1, key
    path.write_text(text)


def furnish(machine):
    """What a real Linux has, and the test's root folder lacks: a shell and the C++ runtime."""
    if not machine.windows:
        machine.put("/bin/sh", Path("/bin/sh"))
        for name in ("libstdc++.so.6", "libgcc_s.so.1", "libm.so.6"):
            path = f"{machine.system_libraries}/{name}"
            machine.put(path, Path(path))


def run(machine, program, *arguments):
    """Its status, and all that it printed."""
    if not machine.windows:  # The root folder has no /proc.
        real = f"{program}.bin" if machine.host(f"{program}.bin").exists() else program
        machine.link(real, "/proc/self/exe")
    done = machine.run(program, *arguments)
    if not machine.windows:
        machine.remove("/proc/self/exe")
    return done.returncode, (done.stdout + done.stderr).decode().replace("\r\n", "\n")


@dataclass
class Project:
    machine: object
    folder: str
    sdk: str
    program: str

    def path(self, *parts):
        return self.machine.join(self.folder, *parts)

    def edit(self, **values):
        edit(self.machine.host(self.path("settings.ini")), **values)

    def run(self, *arguments):
        return run(self.machine, self.program, *arguments)

    def save(self, path, array):
        self.machine.folder(self.machine.paths.dirname(path))
        numpy.save(self.machine.host(path), array)
        return path

    def output(self, name):
        return numpy.load(self.machine.host(self.machine.join(self.machine.cwd, "output", name)))

    def install_nvidia(self, **which):
        folder = self.machine.path("nvidia")
        installs.place(self.machine, folder, sdks.nvidia_libraries(self.machine, **which), True)
        self.machine.library_path.append(folder)
        return folder


def set_up(machine, built=None, model="2.6.2/classifier", **sdk_build):
    """Runs `new` on the machine. Its build folder is a copy of `built`, from the same sources."""
    # A Linux program has its SDK's folders in it.
    known = str(built.parents[1] / "SDK [1] 推理") if built and not machine.windows else None
    sdk = sdks.place(machine, known, **sdk_build)
    folder = machine.path("work", "项目 one")
    machine.folder(folder)
    done = machine.cudoctor("new", folder, "--sdk", sdk, "--model", sdks.model(machine, model))
    assert done.returncode == 0, (done.stdout, done.stderr)
    furnish(machine)
    project = Project(
        machine,
        folder,
        sdk,
        machine.join(folder, "build", "infer.exe" if machine.windows else "infer"),
    )
    if built:
        for source in built.parent.glob("src/*"):
            assert (
                machine.host(project.path("src", source.name)).read_bytes() == source.read_bytes()
            )
        leave_out = shutil.ignore_patterns("CMakeFiles", "notes", "*.ninja", "*.a")
        shutil.copytree(built, machine.host(project.path("build")), ignore=leave_out)
        machine.put(project.path("build", "project-folder.txt"), folder)
        machine.env["STAND_IN_INPUTS"] = "tokens;bias" if "tagger" in model else "image"
    return project
