"""`cudoctor explain` names the cause of known logs, however they were saved."""

import random
import subprocess
import time

import pytest

from support import LINUX_BUILD, SANITIZED
from support.logs import FORMS, LOSSY_FORMS, cases, explain, wrapped

REPORTS = cases("reports.jsonl")
WORDINGS = cases("wordings.jsonl")
MISSING = "Could not locate cudnn_ops64_9.dll. Please make sure it is in your library path!"
ORDINARY = "".join(
    f"2025-03-14 09:26:{n % 60:02},513 INFO train.py:88 epoch {n} loss=0.{n * 7919} on cuda:0\n"
    f'  File "/env/lib/python3.11/site-packages/torch/nn/modules/module.py", line {n}, in _call\n'
    for n in range(5000)
).encode()


def answer(report):
    roots = [(code, name if code == "library-missing" else "") for code, name in report.roots]
    return roots, bool(report.errors)


def assert_right(report, case):
    if not case["causes"]:
        assert report.errors == [], case["id"]
        return
    assert report.roots and report.roots[0][0] in case["causes"], (case["id"], report)
    assert report.roots[0][1] == case.get("library", report.roots[0][1]), case["id"]
    assert any(line.startswith("log: ") for line in report.findings[0]["evidence"]), case["id"]


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_a_report_has_one_answer_in_every_form(case):
    clean = explain(case["log"])
    assert_right(clean, case)
    for name, form in (FORMS | LOSSY_FORMS).items():
        assert answer(explain(form(case["log"]))) == answer(clean), name


def test_every_known_wording_in_both_languages():
    for index, case in enumerate(WORDINGS):
        report = explain(case["log"], "--lang", "en")
        assert_right(report, case)
        if index % 5 == 0:
            assert explain(case["log"], "--lang", "zh").roots == report.roots


def test_a_message_may_be_wrapped_at_any_column():
    named = [case for case in REPORTS if "library" in case]
    for case in named:
        for width in range(60, 101):
            assert_right(explain(wrapped(case["log"], width)), case)


def test_the_windows_binary_reads_them_alike(windows):
    choice = random.Random(4)
    chinese = [case for case in REPORTS + WORDINGS if "找不到" in case["log"]]
    for name, form in FORMS.items():
        case = choice.choice(chinese)
        log = windows.put(r"C:\日志 1\train.log", form(case["log"]))
        assert answer(windows.explain(log)) == answer(explain(case["log"])), name


def test_gbk_and_utf_8_in_one_log_are_both_quoted_readably():
    first, second = (
        "由于找不到 cublas64_11.dll，无法继续执行代码。",
        "OSError: 页面文件太小，无法完成操作。",
    )
    report = explain(first.encode("gbk") + b"\n" + second.encode())
    assert report.evidence("library-missing") == f"log: line 1: {first}"
    assert report.evidence("page-file-too-small") == f"log: line 2: {second}"


FOREIGN = {
    "gbk": "找不到指定的模块。",
    "big5": "找不到指定的模組。",
    "cp932": "指定されたモジュールが見つかりません。",
    "cp949": "지정된 모듈을 찾을 수 없습니다.",
    "cp1251": "Не найден указанный модуль.",
    "cp866": "Не найден указанный модуль.",
    "utf-8": "josé 🚀",
}


@pytest.mark.parametrize("encoding", FOREIGN)
def test_a_line_in_any_usual_encoding_is_quoted_as_it_was_written(encoding):
    line = f"OSError: [WinError 126] {FOREIGN[encoding]} C:\\envs\\a"
    assert explain(line.encode(encoding)).evidence("library-missing") == f"log: line 1: {line}"


def test_the_windows_binary_reads_each_encoding_too(windows):
    for encoding, words in FOREIGN.items():
        line = f"OSError: [WinError 126] {words}"
        log = windows.put(r"C:\a.log", line.encode(encoding))
        for options in ([], ["--encoding", encoding]):
            evidence = windows.explain(log, *options).evidence("library-missing")
            assert evidence == f"log: line 1: {line}"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_asks_for_its_name(encoding):
    log = "Traceback (most recent call last):\n由于找不到 cublas64_11.dll，无法继续执行代码。\n"
    assert "--encoding utf-16le" in explain(log.encode(encoding)).findings[-1]["message"]
    assert answer(explain(log.encode(encoding), "--encoding", encoding)) == answer(explain(log))


def test_a_named_encoding_outranks_detection():
    line = "OSError: [WinError 126] C:\\café"
    report = explain(line.encode("cp850"), "--encoding", "cp850")
    assert report.evidence("library-missing") == f"log: line 1: {line}"
    wrong = explain(line.encode("cp850"), "--encoding", "utf-8")
    assert wrong.findings[-1]["subject"] == "--encoding"
    done = subprocess.run(
        [LINUX_BUILD / "cudoctor", "explain", "-", "--encoding", "klingon"], capture_output=True
    )
    assert done.returncode == 2 and b"klingon" in done.stderr


def test_a_long_log_in_gbk_keeps_its_last_line():
    log = "".join(f"第 {n} 轮训练完成，损失为 0.{n}\n" for n in range(5000))
    report = explain(f"{log}OSError: 页面文件太小，无法完成操作。".encode("gbk"))
    assert [finding["code"] for finding in report.findings] == ["page-file-too-small"]


def test_utf_16_appended_to_utf_8():
    log = ORDINARY[:8000] + f"\r\n{MISSING}\r\n".encode("utf-16-le")
    assert explain(log).errors == [("library-missing", "cudnn_ops64_9.dll")]


def test_a_thread_gives_each_fault_once_with_the_deepest_first():
    by_id = {case["id"]: case["log"] for case in REPORTS}
    posts = ["gpu-out-of-memory-2", "library-missing-6", "no-fault-4", "driver-too-old-3"]
    thread = "\n\nsame here, and then:\n\n".join(by_id[name] for name in posts * 3)
    report = explain(thread)
    assert report.errors == [
        ("driver-too-old", ""),
        ("library-missing", "zlibwapi.dll"),
        ("gpu-out-of-memory", ""),
    ]
    assert {code for code, _ in report.notes} == {"harmless-message"}


def test_a_vague_message_hangs_under_its_cause():
    report = explain(
        "Could not load dynamic library 'nvcuda.dll'; dlerror: nvcuda.dll not found\n"
        "failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected"
    )
    assert report.roots == [("driver-missing", "nvcuda.dll")]
    assert report.finding("gpu-not-visible")["caused_by"] == "driver-missing"


def test_a_folder_that_reads_like_a_soname_does_not_hide_the_library():
    log = next(case["log"] for case in REPORTS if case["id"] == "library-missing-7")
    assert explain(log).roots == [("library-missing", "onnxruntime_providers_cuda.dll")]


def test_absent_tensorrt_matters_only_where_it_is_turned_on():
    absent = "TensorRT dynamic library is not found. Ignore this if TensorRT is not needed.\n"
    enabled = "TensorRT subgraph engine is enabled\n"
    assert explain(absent).roots == explain(enabled).roots == []
    assert [finding["code"] for finding in explain(absent + enabled).findings] == [
        "library-missing"
    ]


def test_a_line_is_quoted_once():
    log = next(case["log"] for case in REPORTS if case["id"] == "gpu-too-new-1")
    assert explain(log).evidence("gpu-too-new").count("log: line 3") == 1


def test_healthy_logs_stay_healthy_together():
    healthy = [case["log"] for case in REPORTS if not case["causes"]]
    assert explain("\n".join(healthy)).errors == []


@pytest.mark.parametrize(
    "log",
    [
        "pip install paddlepaddle==2.6.2\npip uninstall paddlepaddle-gpu==2.5.2",
        "Collecting torch==2.1.0\n  Uninstalling torchvision-0.20.1\nopen-clip-torch 1.3.0",
        "CUDA error 350 happened, or was it cuda error 3.5",
        "Could not load library x.dll. Error code 1930",
        "epoch 7: 21073741515 samples",
        "the word is also not found in the dictionary",
    ],
)
def test_look_alikes_are_no_finding(log):
    assert explain(log).findings == []


def test_a_message_is_found_wherever_a_block_ends():
    for padding in range(262_144 - 200, 262_144 + 70_000, 997):
        lead = ORDINARY[:padding] + b"\n"
        report = explain(lead + MISSING.encode() + b"\n" + ORDINARY[:100_000])
        assert report.errors == [("library-missing", "cudnn_ops64_9.dll")]
        number = lead.count(b"\n") + 1
        assert report.evidence("library-missing") == f"log: line {number}: {MISSING}"


def test_a_new_library_is_seen_among_many_repeats():
    log = f"{MISSING}\n" * 20_000 + MISSING.replace("_ops", "_cnn") + f"\n{MISSING}" * 100
    assert [name for _, name in explain(log).errors] == ["cudnn_ops64_9.dll", "cudnn_cnn64_9.dll"]


@pytest.mark.skipif(SANITIZED, reason="ASan cannot start under a limit on memory")
@pytest.mark.parametrize("line_end", [b"\n", b" "], ids=["lines", "one-endless-line"])
def test_a_large_log_streams_in_constant_memory(line_end):
    """100 MB through 64 MB of address space. The time limit only catches a change of its order."""
    command = ["prlimit", "--as=64000000", LINUX_BUILD / "cudoctor", "explain"]
    piece = ORDINARY.replace(b"\n", line_end)
    start = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={}) as child:
        for _ in range(100_000_000 // len(piece)):
            child.stdin.write(piece)
        output, _ = child.communicate(MISSING.encode())
    assert child.returncode == 1 and b"cudnn_ops64_9.dll" in output and len(output) < 2000
    assert time.monotonic() - start < 20


def test_damaged_logs_never_crash_it():
    choice = random.Random(11)
    for _ in range(40):
        pieces = []
        for case in choice.sample(REPORTS + WORDINGS, 60):
            text = choice.choice([*FORMS.values()])(case["log"])
            content = text.encode() if isinstance(text, str) else text
            pieces.append(content[choice.randrange(len(content)) :][: choice.randrange(400)])
        assert explain(ORDINARY[:5000] + b"".join(pieces)).findings
