"""Where `explain` takes a log from, and logs that are tied to this machine."""

import gzip
import json
import os
import signal
import subprocess
import sys

import pytest

from support import LINUX_BUILD, installs
from support.binaries import library
from support.installs import cudnn_files, place
from support.report import Report

CUDOCTOR = LINUX_BUILD / "cudoctor"
PADDLE = (
    "RuntimeError: (PreconditionNotMet) The third-party dynamic library (cudnn64_8.dll) that "
    "Paddle depends on is not configured correctly. (error code is 126)"
)


def run(*arguments, **options):
    return subprocess.run(
        [CUDOCTOR, *arguments], capture_output=True, env={}, timeout=60, **options
    )


def text_of(machine, log):
    done = machine.cudoctor("explain", machine.put(machine.join(machine.cwd, "train.log"), log))
    return done.returncode, done.stdout.decode()


def test_with_nothing_recognised_it_says_so(machine):
    status, text = text_of(machine, "Traceback\nKeyError: 'label'\n")
    assert status == 0 and "No known fault" in text and "cudoctor check" in text
    assert "does not prove" in text and not machine.explain("train.log").document["conclusive"]
    assert "add 2>&1" in text_of(machine, "")[1]
    assert "harmless" in text_of(machine, "TF-TRT Warning: Could not find TensorRT")[1]


def test_control_codes_do_not_reach_the_terminal(machine):
    status, text = text_of(machine, "\x1b]0;title\x07\x9b2J\u202e CUDA out of memory \x1b[2J\x08")
    assert status == 1 and "CUDA out of memory" in text
    assert not set(text) & set("\x1b\x07\x08\x9b\u202e")


@pytest.mark.parametrize(
    "content",
    [
        CUDOCTOR,
        gzip.compress(bytes(range(256)) * 9 + PADDLE.encode()),
        bytes(10_000),
        b"%PDF-1.7\n",
    ],
    ids=["program", "gzip", "zeros", "pdf"],
)
def test_a_binary_file_is_refused(machine, content):
    done = machine.cudoctor("explain", machine.put(machine.join(machine.cwd, "a.log"), content))
    assert (done.returncode, done.stdout) == (2, b"") and b"a.log is not text" in done.stderr


def test_a_log_with_a_hole_is_text(linux):
    assert text_of(linux, bytes(100_001) + PADDLE.encode() + bytes(5000))[0] == 1


def test_a_pipe_needs_no_dash_and_may_have_a_name(tmp_path):
    assert run("explain", input=PADDLE.encode()).returncode == 1
    assert run("explain", "/dev/stdin", input=PADDLE.encode()).returncode == 1


def test_a_pipe_on_windows(windows):
    log = windows.put(r"C:\project\a.log", PADDLE)
    shell = windows.join(windows.system_libraries, "cmd.exe")
    done = windows.run(shell, "/c", "type", log, "|", windows.binary, "explain")
    assert b"error[library-missing]: cudnn64_8.dll" in done.stdout


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("0xc000007b", "bitness-mismatch"),
        ("35", "driver-too-old"),
        ("CUDNN_STATUS_ARCH_MISMATCH", "gpu-too-old"),
        ("找不到 cudnn64_8.dll", "library-missing"),
    ],
)
def test_the_message_itself_as_the_argument(machine, typed, code):
    assert [found for found, _ in machine.explain(typed).errors] == [code]


def test_a_log_is_judged_alone_unless_it_is_tied(windows):
    """cuDNN is there, and error 126 is about a library that it needs."""
    windows.driver()
    environment = installs.python(windows, "3.7.12")
    installs.paddle(windows, environment, "2.5.2")
    folder = installs.toolkit(windows, "11.8")
    place(windows, folder, cudnn_files(windows, zlib=True))
    log = windows.put(
        r"C:\project\train.log", PADDLE + "\nlibGL.so.1: cannot open shared object file"
    )
    assert [name for _, name in windows.explain(log).roots] == ["libGL.so.1", "cudnn64_8.dll"]
    for target in (environment.prefix, "saved.json"):
        windows.cudoctor("report", "-o", "saved.json")
        report = windows.explain(log, "--for", target)
        assert [name for _, name in report.roots] == ["zlibwapi.dll", "libGL.so.1"]
        assert report.finding("library-missing", "cudnn64_8.dll")["caused_by"] == "library-missing"


def test_the_survey_adds_nothing_to_a_healthy_log(linux):
    linux.driver()
    environment = installs.python(linux)
    installs.paddle(linux, environment)
    assert linux.check().errors
    log = linux.put("/project/train.log", "epoch 1 done")
    assert linux.explain(log, "--for", environment.prefix).findings == []


def test_the_real_loaders_complaint_is_tied_to_the_files(linux):
    linux.driver()
    environment = installs.python(linux, "3.7.12")
    installs.paddle(linux, environment)
    done = linux.cudoctor("explain", "--", "python", "libcudnn.so")
    assert done.stdout.startswith(b"failed libcudnn.so: cannot open shared object file")
    report = linux.explain("--", "python", "libcudnn.so")
    assert report.roots == linux.check().errors and "pip install nvidia-cudnn" in report.advice()
    assert "log: line 1: failed libcudnn.so" in report.evidence("library-missing", "libcudnn.so")


def build_program(tmp_path, source, *inputs):
    (tmp_path / "main.c").write_text(source)
    compile_it = ["x86_64-w64-mingw32-gcc-posix", "main.c", *inputs, "-o", "app.exe"]
    subprocess.run(compile_it, cwd=tmp_path, check=True)
    return tmp_path / "app.exe"


def test_a_silent_windows_program_is_explained_by_its_status(windows, tmp_path):
    (tmp_path / "cudnn64_8.dll").write_bytes(library("cudnn64_8.dll").read_bytes())
    source = "int from_cudnn64_8_dll(void); int main(void) { return from_cudnn64_8_dll(); }"
    windows.put(r"C:\project\app.exe", build_program(tmp_path, source, "cudnn64_8.dll"))
    report = windows.explain("--", "app")
    assert report.snapshot["exit_status"] == 0xC0000135
    assert report.roots == [("library-missing", "cudnn64_8.dll")]
    assert "log: exit code 0xC0000135" in report.evidence("library-missing")


def test_windows_arguments_streams_and_status_pass_through(windows, tmp_path):
    source = r"""#include <stdio.h>
    int main(int n, char** a) {
        for (int i = 1; i < n; ++i) printf("[%s]", a[i]);
        fputs("complaint", stderr);
        return 0xC000007B;
    }"""
    windows.put(r"C:\project\app.exe", build_program(tmp_path, source))
    done = windows.cudoctor("explain", "--", r".\app.exe", "--json", 'a "b" & c\\', "")
    assert done.stdout.startswith(rb'[--json][a "b" & c\][]') and done.stderr == b"complaint"
    assert done.returncode == 1 and b"error[bitness-mismatch]" in done.stdout


def test_a_batch_file_gets_its_arguments_as_text(windows):
    windows.put(r"C:\project\go.bat", "@echo %1\r\n")
    assert windows.cudoctor("explain", "--", "go", "a&b").stdout.startswith(b'"a&b"')
    assert windows.cudoctor("explain", "--", "go", "%PATH%").returncode == 2


def test_output_and_input_pass_through_unchanged():
    echo = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.exit('bad')"
    content = bytes(range(256)) * 4000
    done = run("explain", "--", sys.executable, "-c", echo, input=content)
    assert done.stdout.startswith(content) and done.stderr == b"bad\n"
    assert done.returncode == 1 and b"exited with 1" in done.stdout
    done = run("explain", "--json", "--", sys.executable, "-c", "print('hello')")
    assert (json.loads(done.stdout)["facts"]["exit_status"], done.stderr) == (0, b"hello\n")


@pytest.mark.parametrize(
    "script", ["exit 3", "kill -TERM $$", "echo TF-TRT Warning: Could not find TensorRT; exit 1"]
)
def test_a_command_that_failed_for_an_unknown_reason_is_an_error(script):
    report = Report(run("explain", "--json", "--", "/bin/sh", "-c", script))
    assert report.errors == [("run-failed", "")] and report.document["conclusive"]


@pytest.mark.parametrize(
    "path",
    [
        r"D:\my logs\run 1 of 2\train.log",
        "the log of my last run",
        "logs/CUDA out of memory.txt",
        "0xc000007b.log",
        "logs/CUDNN_STATUS_ARCH_MISMATCH",
    ],
)
def test_a_log_that_does_not_exist_is_refused_whatever_its_name(machine, path):
    status, result = machine.ask("explain", path)
    assert status == 2 and "does not exist" in result["error"]


def test_a_signal_is_evidence():
    report = Report(run("explain", "--json", "--", "/bin/sh", "-c", "kill -ILL $$"))
    assert (report.roots, report.snapshot["signal"]) == ([("cpu-lacks-avx", "")], 4)


def test_output_comes_as_it_is_written_and_ctrl_c_still_explains():
    program = "import time; print('CUDA out of memory'); time.sleep(60)"
    command = [CUDOCTOR, "explain", "--", sys.executable, "-c", program]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command,
        env={},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **streams,
    ) as child:
        assert child.stdout.readline() == b"CUDA out of memory\n"
        os.killpg(child.pid, signal.SIGINT)
        assert b"error[gpu-out-of-memory]" in child.stdout.read()
