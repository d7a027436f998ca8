"""The contract of the command line: statuses, languages, shells and the binaries themselves."""

import os
import pty
import re
import subprocess
import unicodedata

import pytest

from support import LINUX_BUILD, ROOT, WINDOWS_BUILD, installs, schema
from support.shells import HARD_NAME, assert_lines_work

COMMANDS = [*schema.COMMANDS, "completions"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--frobnicate"], "no option --frobnicate"),
        (["chek"], 'no command "chek"; did you mean check?'),
        (["env"], 'no command "env"; to check a folder'),
        (["--lang", "fr"], '--lang cannot be "fr"'),
        (["--driver-timeout", "soon"], '"soon"'),
        (["--shell"], "lacks its value"),
        (["check", "my", "env"], "quotes"),
        (["check", ""], "target is empty"),
        (["check", "nowhere"], "nowhere does not exist"),
        (["check", "."], "holds no Python"),
        (["check", "notes.doc"], "notes.doc cannot be checked: it is not a program or library"),
        (["which"], "takes the name of a library"),
        (["which", "lib/x.dll"], "without a folder"),
        (["check", "--missing"], "check does not take --missing"),
        (["deps", "--for", "x"], "deps does not take --for"),
        (["deps"], "no deep-learning framework"),
        (["deps", "--deep"], "deps does not take --deep"),
        (["--deep", "--deep-timeout", "0"], '--deep-timeout cannot be "0"'),
        (["explain", "libary-mising"], "the nearest code is library-missing"),
        (["explain", "logs/gone.txt"], "logs/gone.txt does not exist"),
        (["explain", "moved"], "not a regular file"),
        (["explain", "train.py", "--for", "nowhere"], "nowhere does not exist"),
        (["explain", "--"], "either a log or"),
        (["explain", "train.py", "--", "python"], "either a log or"),
        (["explain", "--", "no-such-program"], "no program no-such-program"),
        (["explain", "--", "./train.py"], "train.py cannot be started"),
        (["report"], ".json, .md or .html"),
        (["report", "-o", "report.pdf"], ".json, .md or .html"),
        (["report", "-o", "nowhere/report.md"], "report.md cannot be written"),
        (["check", "-o", "report.md"], "check does not take --output"),
        (["check", "gone.json"], "gone.json cannot be checked: it does not exist"),
        (["check", "gone.json", "--deep"], "--deep needs the machine itself"),
        (["check", "moved"], "moved or removed"),
    ],
)
def test_bad_usage_is_status_2_and_names_the_cause(machine, arguments, cause):
    machine.put(machine.join(machine.cwd, "train.py"))
    machine.put(machine.join(machine.cwd, "notes.doc"))
    machine.put(machine.join(machine.cwd, "moved/pyvenv.cfg"))
    done = machine.cudoctor(*arguments)
    assert (done.returncode, done.stdout) == (2, b"") and cause in done.stderr.decode()
    done = machine.cudoctor("--json", *arguments)
    assert done.returncode == 2 and cause in schema.read(done)["error"]


def test_check_is_the_default_command(machine):
    environment, _ = installs.healthy_paddle(machine)
    for short, whole in [([], []), ([environment.prefix], ["python"])]:
        output = machine.cudoctor(*short).stdout
        assert output == machine.cudoctor("check", *whole).stdout and b"No problems found" in output


def test_help_and_version(machine):
    for arguments in (
        ["--help"],
        ["check", "-h"],
        ["help"],
        ["/?"],
        ["which", "--help"],
        ["help", "deps"],
    ):
        done = machine.cudoctor(*arguments)
        assert done.returncode == 0 and b"Examples:" in done.stdout
    assert "示例" in machine.cudoctor("--help", "--lang", "zh").stdout.decode()
    assert re.fullmatch(
        rb"cudoctor [\d.]+ \(data [\d-]{10}\)\s+", machine.cudoctor("--version").stdout
    )


def test_only_the_words_differ_between_languages(machine):
    machine.driver()
    installs.paddle(machine, installs.python(machine))
    english = machine.check("--lang", "en")
    machine.env["LC_ALL"] = "zh_CN.UTF-8"
    chinese = machine.check()
    assert english.snapshot == chinese.snapshot and english.errors == chinese.errors
    assert "需要" in chinese.findings[0]["message"] and "needs" in english.findings[0]["message"]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_only_on_a_terminal_and_without_no_color(no_color, coloured):
    env = {"TERM": "xterm", "NO_COLOR": no_color, "CUDA_VISIBLE_DEVICE": "0"}
    reader, terminal = pty.openpty()
    subprocess.run([LINUX_BUILD / "cudoctor"], env=env, stdout=terminal)
    assert (b"\x1b[" in os.read(reader, 65536)) == coloured
    assert (
        b"\x1b"
        not in subprocess.run([LINUX_BUILD / "cudoctor"], env=env, capture_output=True).stdout
    )


def columns(line):
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("width", [72, 80, 120])
def test_prose_fits_the_terminal_and_commands_stay_whole(host, language, width):
    report = ROOT / "tests/fixtures/report-v1.json"
    shown = host.run_on_terminal(host.binary, report, "--lang", language, width=width)
    piped = host.cudoctor(report, "--lang", language).stdout.decode()
    assert "".join(shown.split()) == "".join(piped.split())
    commands = {step["line"] for finding in host.check(report).findings for step in finding["fix"]}
    commands = {line for line in commands if line and line in piped}
    assert max(map(len, commands)) > 72 and commands <= set(map(str.strip, shown.splitlines()))
    too_wide = {line.strip() for line in shown.splitlines() if columns(line) >= width}
    one_path = r"(\w+  +)?(C:\\.*\\)?\S+"
    assert {line for line in too_wide - commands if not re.fullmatch(one_path, line)} == set()
    assert not re.search(r"(?m)^ *[，。；：、）]", shown)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "line",
    [
        "plan paddle torch --os windows --gpu-cc 8.9 --driver 536.25 --python-version 3.11",
        "inspect paddle-inference-3.2.1-windows-x64-cuda12.9-cudnn9.9.0-mkl-avx.zip --os windows",
        "explain gpu-too-old",
        "bundle",
        "chek",
        *(f"{command} --help" for command in COMMANDS),
    ],
)
def test_the_other_commands_fit_80_columns(host, language, line):
    shown = host.run_on_terminal(host.binary, *line.split(), "--lang", language).splitlines()
    assert shown
    assert [text for text in shown if columns(text) >= 80 and " -m pip " not in text] == []


@pytest.mark.parametrize(
    ("program", "start"),
    [
        ("cmd.exe", 'set "PATH='),
        ("powershell.exe", "$env:PATH = '"),
        ("pwsh.exe", "$env:PATH = '"),
        ("bash.exe", 'export PATH="$(cygpath'),
    ],
)
def test_fixes_are_for_the_windows_shell_that_runs_us(windows, program, start):
    windows.driver()
    installs.paddle(windows, installs.python(windows))
    windows.open_terminal(program)
    assert windows.check().steps("library-missing")[-1]["line"].startswith(start)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_lines_work_in_the_linux_shell_that_runs_us(linux, shell):
    assert_lines_work(linux, shell, [shell, "-c"])


def test_the_lines_work_in_cmd(windows):
    windows.driver()
    name = re.sub(r'["*%]', "", HARD_NAME.replace("\\", ""))
    environment = installs.python(windows, prefix=rf"C:\{name}")
    installs.paddle(windows, environment)
    installs.place(windows, installs.toolkit(windows, "11.8"), installs.cudnn_files(windows))
    installs.place(windows, environment.prefix, installs.cudnn_files(windows, "8.2.1"))
    windows.library_path.pop()
    report = windows.check()
    lines = [step["line"] for step in report.steps("library-version-mismatch")]
    assert {line.split()[0] for line in lines} == {"move", "set"}

    windows.use_code_page_936()
    script = windows.put(
        r"C:\project\fix.bat",
        "\r\n".join(["@echo off", *lines, f"{windows.binary} --lang en"]).encode("gbk"),
    )
    assert (
        b"No problems found"
        in windows.run(rf"{windows.system_libraries}\cmd.exe", "/c", script).stdout
    )


@pytest.mark.windows
def test_the_binaries_need_only_the_system():
    dump = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", WINDOWS_BUILD / "cudoctor.exe"], text=True
    )
    dlls = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", dump)}
    system = {"kernel32", "advapi32", "bcrypt", "msvcrt", "setupapi", "shell32", "user32"}
    system.add("ws2_32")
    system.add("dbghelp")  # Abseil, which a later RE2 needs, imports this part of Windows.
    assert "kernel32" in dlls and dlls <= system
    dump = subprocess.check_output(["objdump", "-p", LINUX_BUILD / "cudoctor"], text=True)
    needed = set(re.findall(r"NEEDED +(\S+?)\.so", dump))
    assert "libc" in needed and needed <= {"libc", "libm", "libdl", "libpthread", "ld-linux-x86-64"}
