"""The commands that take a saved snapshot, on machines of both systems."""

import json

import pytest

from support.transcript import SNAPSHOTS

NAMES = sorted(path.stem for path in SNAPSHOTS.glob("*.json"))


@pytest.mark.parametrize("name", NAMES)
def test_check(transcript, golden, name):
    report = transcript.copy_snapshot(name)
    transcript.all_forms("check", report)
    transcript.text("report", report, "-o", "report.html", "--no-redact")
    transcript.file("report.html")
    assert str(transcript) == golden


@pytest.mark.parametrize("name", NAMES)
def test_a_snapshot_is_read_whole(transcript, name):
    """A later release may add keys, and may not lose or change one."""

    def assert_holds(read, saved, where):
        if isinstance(saved, dict):
            for key, value in saved.items():
                assert_holds(read[key], value, f"{where}.{key}")
        elif isinstance(saved, list):
            for index, pair in enumerate(zip(read, saved, strict=True)):
                assert_holds(*pair, f"{where}[{index}]")
        else:
            assert read == saved, where

    _, document = transcript.machine.ask("check", transcript.copy_snapshot(name))
    saved = json.loads((SNAPSHOTS / f"{name}.json").read_text())
    assert_holds(document["snapshot"], saved["snapshot"], "snapshot")


@pytest.mark.parametrize("name", ["real-linux-paddle-2.6.2", "real-windows-onnxruntime-1.23.2"])
def test_deps(transcript, golden, name):
    report = transcript.copy_snapshot(name)
    transcript.all_forms("deps", report)
    transcript.text("deps", report, "--missing")
    assert str(transcript) == golden


@pytest.mark.parametrize("ending", ["md", "html"])
def test_redacted_report_in_chinese(transcript, golden, ending):
    report = transcript.copy_snapshot("real-windows-paddle-2.6.2")
    transcript.text("report", report, "-o", f"report.{ending}", "--lang", "zh")
    transcript.file(f"report.{ending}")
    assert str(transcript) == golden


def test_many_reports(transcript, golden):
    reports = [transcript.copy_snapshot(name) for name in NAMES if name.startswith("real-windows")]
    transcript.all_forms("check", *reports)
    assert str(transcript) == golden
