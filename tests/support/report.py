"""The JSON of one `cudoctor check` or `explain`, held to the contract as it is read."""

import json
import subprocess
import tempfile
from pathlib import Path

from support import LINUX_BUILD, schema

SEVERITIES = ["error", "warning", "note"]


def check_saved(content, *options):
    """`check` on a report, by the Linux binary with an empty environment."""
    with tempfile.NamedTemporaryFile(suffix=".json") as saved:
        saved.write(content)
        saved.flush()
        command = [LINUX_BUILD / "cudoctor", "check", saved.name, *options]
        return subprocess.run(command, env={}, capture_output=True, timeout=60)


def assert_survives_saving(output):
    """Each machine that a test sets up thus also tests that a report loses nothing."""
    again = (check_saved(output, "--json", "--lang", language) for language in ("en", "zh"))
    assert json.loads(output) in (json.loads(done.stdout) for done in again)


def assert_survives_redaction(output):
    """A report for strangers must give the diagnosis that its machine gives."""

    def diagnosis(document):
        return [
            (f["code"], f["severity"], f["caused_by"]) for f in json.loads(document)["findings"]
        ]

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "whole.json").write_bytes(output)
        command = [LINUX_BUILD / "cudoctor", "report", "whole.json", "-o", "redacted.json"]
        subprocess.run(command, cwd=folder, env={}, capture_output=True, timeout=60)
        assert diagnosis(Path(folder, "redacted.json").read_bytes()) == diagnosis(output)


class Report:
    def __init__(self, done):
        assert done.returncode in (0, 1), (done.returncode, done.stdout, done.stderr)
        self.document = document = schema.read(done)
        self.findings = document["findings"]
        self.unchecked = None
        self.snapshot = document.get("facts") or document.get("snapshot")
        assert done.returncode == (1 if self.errors else 0)
        for index, finding in enumerate(self.findings):
            if finding["caused_by"]:
                assert finding["caused_by"] in [f["code"] for f in self.findings[:index]]
            elif finding["severity"] != "note":
                assert finding["fix"] and finding["evidence"], finding
        ranks = [SEVERITIES.index(f["severity"]) for f in self.findings if not f["caused_by"]]
        assert ranks == sorted(ranks)

    def set_aside_nothing_checked(self):
        """Most tests of the machine itself install no framework. Each such check must say so."""
        python = self.snapshot["python"]
        if not self.snapshot["frameworks"] and not (python and python["remains"]):
            self.unchecked = self.finding("nothing-checked")
            assert self.unchecked["severity"] == "warning"
            self.findings = [f for f in self.findings if f is not self.unchecked]

    def __repr__(self):
        return json.dumps(self.findings, indent=1, ensure_ascii=False)

    def _of(self, severity):
        return [(f["code"], f["subject"]) for f in self.findings if f["severity"] == severity]

    @property
    def errors(self):
        return self._of("error")

    @property
    def warnings(self):
        return self._of("warning")

    @property
    def roots(self):
        causes = [f for f in self.findings if not f["caused_by"] and f["severity"] != "note"]
        return [(f["code"], f["subject"]) for f in causes]

    @property
    def notes(self):
        return self._of("note")

    def finding(self, code, subject=None):
        found = [f for f in self.findings if f["code"] == code and subject in (None, f["subject"])]
        assert found, self
        return found[0]

    def evidence(self, code, subject=None):
        return "\n".join(self.finding(code, subject)["evidence"])

    def steps(self, code, subject=None):
        """The first way to fix it."""
        return [step for step in self.finding(code, subject)["fix"] if not step["alternative"]]

    def advice(self, code=None):
        """All that the fixes say and run, as one text."""
        steps = [step for f in self.findings if code in (None, f["code"]) for step in f["fix"]]
        return "\n".join(f"{step['text']} {step['line'] or ''}" for step in steps)

    def framework(self, name):
        return next(f for f in self.snapshot["frameworks"] if f["name"] == name)

    def loads(self, name):
        """The path that each of a framework's libraries loads from, or None."""
        return {use["name"]: use["path"] for use in self.framework(name)["libraries"]}
