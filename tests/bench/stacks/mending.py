"""Runs `fix`, the proof and `undo` on a copy of a broken environment."""

import filecmp
import os
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path

from bench.output import keep
from bench.stacks.stack import SCRATCH, project_of
from bench.stacks.terminal import terminal_of
from bench.stacks.truth import prove
from bench.stacks.variables import STATE
from support import downloads


@dataclass
class Repair:
    status: int
    works: bool
    differences: list[str]  # What `undo` has not restored.

    @property
    def false_success(self):
        return self.status == 0 and not self.works


def tree(top):
    """The status of every entry but bytecode, by its relative path."""
    entries = {}
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != "__pycache__"]
        for name in folders + files:
            path = Path(folder, name)
            entries[path.relative_to(top)] = path.lstat()
    return entries


def same(original, copy, before, after):
    if not before or not after or before.st_mode != after.st_mode:
        return False
    if stat.S_ISDIR(before.st_mode):
        return True
    if stat.S_ISLNK(before.st_mode):
        return original.readlink() == copy.readlink()
    if before.st_ino == after.st_ino:
        # A write into a linked file changes the original too, so only its status shows it.
        return (before.st_size, before.st_mtime_ns) == (after.st_size, after.st_mtime_ns)
    return filecmp.cmp(original, copy, shallow=False)


def differences(original, copy, before):
    after = tree(copy)
    return [
        str(path)
        for path in sorted(before.keys() | after.keys())
        if not same(original / path, copy / path, before.get(path), after.get(path))
    ]


def mend(stack):
    prefix = SCRATCH / "copy" / stack.name
    copies = {stack.prefix: prefix, project_of(stack.prefix): project_of(prefix)}
    for original, copy in copies.items():
        downloads.clone(original, copy)
    before = {original: tree(original) for original in copies}
    STATE.mkdir()
    try:
        terminal = terminal_of(stack, prefix, online=True)
        fix = terminal.cudoctor("fix", "--yes")
        keep(stack.name, "fix.txt", fix.output)
        proof = prove(stack, prefix)
        keep(stack.name, "proof-after-fix.txt", proof.output)
        keep(stack.name, "undo.txt", terminal.cudoctor("undo", "--yes").output)
        left = [path for o, c in copies.items() for path in differences(o, c, before[o])]
        keep(stack.name, "not-restored.txt", "".join(f"{path}\n" for path in left))
        return Repair(fix.status, proof.status == 0, left)
    finally:
        shutil.rmtree(prefix.parent)
        shutil.rmtree(STATE)
