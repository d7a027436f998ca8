"""Machines to run the binary on, which owe nothing to the one that runs the tests.

Paths are the machine's own: `C:\\envs\\video` under Wine, `/envs/video` in the Linux root.
"""

import ntpath
import os
import posixpath
import re
import shutil
import subprocess
from pathlib import Path

from support import LINUX_BUILD, WINDOWS_BUILD, schema
from support.report import Report, assert_survives_redaction, assert_survives_saving

RTX_3060 = "NVIDIA GeForce RTX 3060=8.6"
RTX_4090 = "NVIDIA GeForce RTX 4090=8.9"
RTX_5090 = "NVIDIA GeForce RTX 5090=12.0"
GTX_1060 = "NVIDIA GeForce GTX 1060 6GB=6.1"
NVS_5400M = "NVS 5400M=2.1"


class Machine:
    def __init__(self):
        self.env = {}
        self.library_path = []
        self.cwd = self.path("project")
        self.folder(self.cwd)

    def join(self, *parts):
        return self.paths.normpath(self.paths.join(*parts))

    def path(self, *parts):
        return self.join(self.top, *parts)

    def folder(self, path):
        self.host(path).mkdir(parents=True, exist_ok=True)

    def put(self, path, content=b""):
        """Writes text or bytes, or copies a file of the host."""
        self.folder(self.paths.dirname(path))
        target = self.host(path)
        target.unlink(missing_ok=True)
        if isinstance(content, Path):
            shutil.copy(content, target)
        else:
            target.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def remove(self, path):
        self.host(path).unlink()

    def driver(self, version="576.57", level="12.9", gpus=(RTX_3060,), parts=("cuda", "nvml")):
        major, minor = map(int, level.split("."))
        self.env["STAND_IN_VERSION"] = version
        self.env["STAND_IN_LEVEL"] = str(major * 1000 + minor * 10)
        self.env["STAND_IN_GPUS"] = ";".join(gpus)
        for part in parts:
            self.put(*self.driver_files[part])

    def stop(self, process):
        """Ends what `start` has started."""
        process.kill()
        process.communicate()

    def cudoctor(self, *arguments):
        return self.run(self.binary, *arguments)

    def check(self, *arguments):
        done = self.cudoctor("check", "--json", *arguments)
        report = Report(done)
        report.set_aside_nothing_checked()
        assert_survives_saving(done.stdout)
        assert_survives_redaction(done.stdout)
        return report

    def explain(self, *arguments):
        return Report(self.cudoctor("explain", "--json", *arguments))

    def ask(self, *arguments):
        """The exit status and the JSON of any command."""
        done = self.cudoctor(*arguments, "--json")
        return done.returncode, schema.read(done)

    def text(self, *arguments):
        return self.cudoctor("check", *arguments).stdout.decode().replace("\r\n", "\n")

    def follow(self, steps):
        """Does what a fix says, as far as that takes no download."""
        for step in steps:
            if change := step.get("variable"):
                self._change_variable(**change)
            elif rename := step.get("rename"):
                self.put(rename["to"], self.host(rename["from"]))
                self.remove(rename["from"])
            elif step["command"]:
                self.run_step(step["command"])

    def _change_variable(self, action, name, value):
        if name == self.library_path_name:
            kept = self.library_path if action == "prepend" else []
            self.library_path = [*filter(None, value.split(self.paths.pathsep)), *kept]
        elif action == "unset":
            del self.env[name]
        else:
            self.env[name] = value

    def run_step(self, command):
        raise AssertionError(f"this fix needs more than the machine has: {command}")


class LinuxMachine(Machine):
    """A root folder that holds only glibc, the binary and what the test puts there."""

    windows = False
    paths = posixpath
    top = "/"
    user = 0
    binary = "/usr/local/bin/cudoctor"
    library_path_name = "LD_LIBRARY_PATH"
    system_libraries = "/usr/lib/x86_64-linux-gnu"
    python_program = LINUX_BUILD / "tests/stand_in_python"

    def __init__(self, root):
        self.root = root
        super().__init__()
        driver = LINUX_BUILD / "tests/stand_in_driver.so"
        self.driver_files = {
            "cuda": (f"{self.system_libraries}/libcuda.so.1", driver),
            "nvml": (f"{self.system_libraries}/libnvidia-ml.so.1", driver),
            "smi": ("/usr/bin/nvidia-smi", LINUX_BUILD / "tests/stand_in_nvidia_smi"),
        }
        self.env = {"PATH": "/usr/local/bin:/usr/bin", "HOME": "/home/user"}
        self.folder(self.system_libraries)
        self.link("usr/lib", "/lib")
        self.put("/dev/null")
        self.put(self.binary, LINUX_BUILD / "cudoctor")
        needed = subprocess.check_output(["ldd", LINUX_BUILD / "cudoctor"], text=True, env={})
        for path in re.findall(r"/\S+", needed):
            self.put(path, Path(path))

    def host(self, path):
        return self.root / path.lstrip("/")

    def link(self, target, path):
        self.folder(posixpath.dirname(path))
        self.host(path).unlink(missing_ok=True)
        self.host(path).symlink_to(target)

    def add_command_folder(self, folder):
        self.env["PATH"] = f"{folder}:{self.env['PATH']}"

    def adapter(self, vendor, device):
        slot = f"/sys/bus/pci/devices/0000:{vendor % 256:02x}:00.0"
        for name, value in {"vendor": vendor, "device": device, "class": 0x030000}.items():
            self.put(f"{slot}/{name}", f"{value:#06x}\n")

    def ldconfig(self, *folders):
        self.put("/etc/ld.so.conf", "\n".join(folders))
        self.put("/sbin/ldconfig", next(filter(Path.exists, map(Path, LDCONFIG))))
        assert self.run("/sbin/ldconfig", "-X").returncode == 0

    def run(self, *command, **options):
        done = self._inside(subprocess.run, command, capture_output=True, timeout=60, **options)
        # ASan complains at each start that this root folder has no /proc.
        done.stderr = re.sub(rb"==\d+==WARNING: reading executable name .*\n", b"", done.stderr)
        return done

    def start(self, *command):
        return self._inside(subprocess.Popen, command, stdout=subprocess.PIPE)

    def _inside(self, launch, command, **options):
        env = dict(self.env)
        if self.library_path:
            env["LD_LIBRARY_PATH"] = ":".join(self.library_path)

        def enter():
            os.chroot(self.root)
            os.chdir(self.cwd)
            os.setuid(self.user)

        if os.geteuid() != 0:
            command = (shutil.which("proot"), "-r", self.root, "-w", self.cwd, *command)
        start = enter if os.geteuid() == 0 else None
        return launch(command, env=env, preexec_fn=start, **options)

    def run_step(self, command):
        if command[:2] == ["mkdir", "-p"]:
            self.folder(command[2])
        elif command[:2] == ["ln", "-sf"]:
            self.link(*command[2:])
        else:
            super().run_step(command)


# Ubuntu wraps the real one in a script.
LDCONFIG = ["/sbin/ldconfig.real", "/sbin/ldconfig"]


class WindowsMachine(Machine):
    """The prefix as one test sees it; `clean_up` takes back what the test added."""

    windows = True
    paths = ntpath
    top = "C:\\"
    binary = r"C:\tools\cudoctor.exe"
    library_path_name = "PATH"
    system_libraries = r"C:\windows\system32"
    python_program = WINDOWS_BUILD / "tests/stand_in_python.exe"

    def __init__(self, wine):
        self.wine = wine
        self._added = []
        self._registry_undo = []
        super().__init__()
        driver = WINDOWS_BUILD / "tests/stand_in_driver.dll"
        self.driver_files = {
            "cuda": (rf"{self.system_libraries}\nvcuda.dll", driver),
            "nvml": (rf"{self.system_libraries}\nvml.dll", driver),
            "smi": (
                r"C:\Program Files\NVIDIA Corporation\NVSMI\nvidia-smi.exe",
                WINDOWS_BUILD / "tests/stand_in_nvidia_smi.exe",
            ),
        }
        self.library_path = [self.system_libraries, r"C:\windows"]
        self.put(self.binary, WINDOWS_BUILD / "cudoctor.exe")
        self.open_terminal("cmd.exe")

    def use_code_page_936(self):
        """Wine takes the code page from the locale's name, and needs one of that name for UTF-8."""
        locales = self.wine.prefix / "locales"
        if not locales.exists():
            shutil.copytree("/usr/lib/locale/C.utf8", locales / "zh_CN.UTF-8")
        self.env |= {"LC_ALL": "zh_CN.UTF-8", "LOCPATH": str(locales)}

    def open_terminal(self, name):
        self.terminal = self.put(
            rf"C:\tools\shells\{name}", WINDOWS_BUILD / "tests/stand_in_terminal.exe"
        )

    def host(self, path):
        assert path.upper().startswith("C:"), path
        inner = re.sub(r"(?i)^windows/system32", "windows/system32", path[3:].replace("\\", "/"))
        return self.wine.prefix / "drive_c" / inner

    def will_add(self, path):
        new = [p for p in (self.host(path), *self.host(path).parents) if not p.exists()]
        self._added += new[-1:]

    def folder(self, path):
        self.will_add(path)
        super().folder(path)

    def put(self, path, content=b""):
        self.will_add(path)
        return super().put(path, content)

    def add_command_folder(self, folder):
        self.library_path.insert(0, folder)

    def registry(self, key, name, value, kind="REG_SZ"):
        which = ["/v", name] if name else ["/ve"]
        assert (
            self.wine.run("reg", "add", key, *which, "/t", kind, "/d", value, "/f").returncode == 0
        )
        self._registry_undo.append([key, *which])

    def adapter(self, vendor, device):
        name = f"VEN_{vendor:04X}&DEV_{device:04X}"
        key = rf"HKLM\System\CurrentControlSet\Enum\PCI\{name}"
        self.registry(rf"{key}\0", "HardwareID", rf"PCI\{name}&CC_0300", "REG_MULTI_SZ")
        self.registry(rf"{key}\0", "ClassGUID", "{4d36e968-e325-11ce-bfc1-08002be10318}")
        self._registry_undo[-2:] = [[key]]

    def _in_its_terminal(self, run, command, **options):
        env = self.env | {"STAND_IN_PATH": ";".join(self.library_path)}
        return run(self.terminal, "--", *command, env=env, cwd=self.host(self.cwd), **options)

    def run(self, *command, timeout=120, **options):
        return self._in_its_terminal(self.wine.run, command, timeout=timeout, **options)

    def start(self, *command):
        """The process is the program itself, so no terminal can pass PATH to it."""
        env = self.env | {"WINEPATH": ";".join(self.library_path)}
        return self.wine.start(*command, env=env, cwd=self.host(self.cwd), stdout=subprocess.PIPE)

    def run_on_terminal(self, *command, **options):
        return self._in_its_terminal(self.wine.run_on_terminal, command, **options)

    def clean_up(self):
        for entry in self._registry_undo:
            self.wine.run("reg", "delete", *entry, "/f")
        for path in self._added:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
