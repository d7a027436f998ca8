"""Wheels and archives made by Python's own libraries, and what `inspect` says of them."""

import base64
import hashlib
import io
import tarfile
import zipfile
from pathlib import Path

from support.report import Report


def as_bytes(content):
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode() if isinstance(content, str) else content


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return packed.getvalue()


def tar_of(files, compression):
    packed = io.BytesIO()
    level = {"gz": {"compresslevel": 1}, "xz": {"preset": 0}}.get(compression, {})
    with tarfile.open(fileobj=packed, mode=f"w:{compression}", **level) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def pack(files, ending):
    return zip_of(files) if ending == "zip" else tar_of(files, ending[len("tar.") :])


def wheel_files(name, files=None, metadata=""):
    """What the wheel of this file name holds, with a true RECORD."""
    package, version, tag = name.removesuffix(".whl").split("-", 2)
    folder = f"{package}-{version}.dist-info"
    files = {
        **(files or {}),
        f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n"
        + metadata,
        f"{folder}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n",
    }
    lines = []
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(as_bytes(content)).digest())
        lines.append(f"{path},sha256={digest.decode().rstrip('=')},{len(as_bytes(content))}\n")
    return files | {f"{folder}/RECORD": "".join(lines) + f"{folder}/RECORD,,\n"}


def wheel(name, files=None, metadata=""):
    return zip_of(wheel_files(name, files, metadata))


def flipped(content, position):
    return content[:position] + bytes([content[position] ^ 0x55]) + content[position + 1 :]


class Inspection(Report):
    def __init__(self, done):
        super().__init__(done)
        self.files = self.document["files"]

    @property
    def file(self):
        (only,) = self.files
        return only

    def facts(self, *keys):
        return [self.file[key] for key in keys]


def inspect(machine, *arguments):
    return Inspection(machine.cudoctor("inspect", "--json", *arguments))
