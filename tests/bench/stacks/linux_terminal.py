"""Runs commands in a Linux environment, in the sandbox."""

import shutil
import subprocess

from bench import sandbox
from bench.stacks.building import uv_program
from bench.stacks.stack import SCRATCH, project_of
from bench.stacks.variables import shared_variables
from support import LINUX_BUILD, downloads

STAND_INS = {
    "libcuda.so.1": "stand_in_driver.so",
    "libnvidia-ml.so.1": "stand_in_driver.so",
    "nvidia-smi": "stand_in_nvidia_smi",
}


def folder_with(name, files):
    folder = SCRATCH / name
    if not folder.exists():
        folder.mkdir(parents=True)
        for file, source in files.items():
            shutil.copy(source, folder / file)
    return folder


def stand_in_driver():
    files = {name: LINUX_BUILD / "tests" / source for name, source in STAND_INS.items()}
    return folder_with("stand-in driver", files)


def stub_driver():
    """NVIDIA's stub has every function of the driver, which the stand-in has not."""
    toolkit = downloads.conda("cuda-driver-dev_linux-64=13.0")
    stub = next(toolkit.glob("targets/*/lib/stubs/libcuda.so"))
    return folder_with("stub", {"libcuda.so.1": stub, "libcuda.so": stub})


def functions_of(library):
    listed = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
    return {line.split()[-1] for line in listed.splitlines() if " T cu" in line}


def whole_driver():
    """The stand-in with all other functions too, so that the imports after `fix` can link."""
    stand_in = LINUX_BUILD / "tests/stand_in_driver.so"
    folder = folder_with("whole driver", {stand_in.name: stand_in, "libnvidia-ml.so.1": stand_in})
    if not (folder / "libcuda.so.1").exists():
        absent = functions_of(stub_driver() / "libcuda.so.1") - functions_of(stand_in)
        source = "".join(f"int {name}(void) {{ return 801; }}\n" for name in sorted(absent))
        options = ["-shared", "-fPIC", "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN"]
        command = ["gcc", "-xc", "-", *options, f"-l:{stand_in.name}", "-o", "libcuda.so.1"]
        subprocess.run(command, input=source, text=True, cwd=folder, check=True)
    return folder


class LinuxTerminal:
    def __init__(self, stack, prefix, online):
        self.stack, self.prefix, self.online = stack, prefix, online
        self.python = stack.python
        home = folder_with(f"{stack.name}.home", {})
        path = [prefix / "bin", "/usr/bin", "/bin"]
        path += [folder_with("uv", {"uv": uv_program()})] if stack.kind == "uv" else []
        path += [stand_in_driver()] if stack.gpu else []
        self.env = shared_variables(stack, prefix, online, str) | {
            "PATH": ":".join(map(str, path)),
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "CONDA_PREFIX" if stack.kind == "conda" else "VIRTUAL_ENV": str(prefix),
        }
        if stack.gpu:
            driver = whole_driver() if stack.links_driver else stand_in_driver()
            self.env["LD_LIBRARY_PATH"] = str(driver)

    def run(self, command, env=None):
        place = {"cwd": project_of(self.prefix), "hidden": self.stack.hidden}
        return sandbox.run(command, env or self.env, online=self.online, **place)

    def cudoctor(self, *arguments):
        return self.run([LINUX_BUILD / "cudoctor", *arguments])

    def check_on_stand_in(self, variables):
        driver = {"LD_LIBRARY_PATH": str(whole_driver())}
        return self.run([LINUX_BUILD / "cudoctor", "--json"], self.env | variables | driver)

    def prove(self, code):
        """NVIDIA's runtime cannot start on the stand-in driver, so Python runs without it."""
        env = {name: value for name, value in self.env.items() if name != "LD_LIBRARY_PATH"}
        if self.stack.links_driver:
            env["LD_LIBRARY_PATH"] = str(stub_driver())
        return self.run(["python", "-X", "faulthandler", "-c", code], env)
