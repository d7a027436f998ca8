"""What a user sees of some commands, as one text that can be compared with a golden file."""

import json
import re
import shlex

from support import ROOT, schema

SNAPSHOTS = ROOT / "tests/golden/snapshots"
# These change with the clock, the release or the compiler that made a test's tiny libraries.
UNSTABLE = {
    r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ": "[TIME]",
    r"cudoctor \d+\.\d+\.\d+": "cudoctor [VERSION]",
    r"\b[0-9a-f]{64}\b": "[SHA-256]",
    r'(?<="size": )\d+|(?<="backup_bytes": )\d+|(?<="fingerprint": ")\d+': "[BYTES]",
    r"\b[\d.]+ kB\b": "[SIZE]",
    r"(?s)(?<=<style>).*?(?=</style>)": "[CSS]",
}


def without_unstable_parts(text):
    for pattern, placeholder in UNSTABLE.items():
        text = re.sub(pattern, placeholder, text)
    return text


class Transcript:
    def __init__(self, machine):
        self.machine = machine
        self._parts = []

    def __str__(self):
        return without_unstable_parts("\n".join(self._parts))

    def copy_snapshot(self, name):
        """Puts a saved snapshot into the machine's current folder, and returns its name there."""
        file = f"{name}.json"
        self.machine.put(self.machine.join(self.machine.cwd, file), SNAPSHOTS / file)
        return file

    def _add(self, arguments, done, output):
        errors = f"[stderr]\n{done.stderr.decode()}" if done.stderr else ""
        line = shlex.join(["cudoctor", *arguments])
        self._parts.append(f"$ {line}\n{output}{errors}[exit {done.returncode}]\n")

    def text(self, *arguments):
        done = self.machine.cudoctor(*arguments)
        self._add(arguments, done, done.stdout.decode())

    def json(self, *arguments, omit=("snapshot",)):
        """A snapshot is left out, since it only repeats the input."""
        done = self.machine.cudoctor(*arguments, "--json")
        document = {key: value for key, value in schema.read(done).items() if key not in omit}
        self._add([*arguments, "--json"], done, json.dumps(document, indent=1) + "\n")

    def all_forms(self, *arguments, **json_options):
        self.text(*arguments)
        self.text(*arguments, "--lang", "zh")
        self.json(*arguments, **json_options)

    def file(self, name):
        content = self.machine.host(self.machine.join(self.machine.cwd, name)).read_text()
        self._parts.append(f"$ cat {name}\n{content}")
