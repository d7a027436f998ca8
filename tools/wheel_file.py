"""A wheel with no Python in it: pip puts the binary itself among an environment's commands."""

import base64
import hashlib
import stat
import zipfile
from pathlib import Path
from typing import Dict

import contents

SUMMARY = "Diagnoses and repairs NVIDIA deep-learning set-ups, and ships Paddle Inference programs"


def is_program(name: str) -> bool:
    return name.endswith(("/cudoctor", ".exe"))


def write_zip(path: Path, files: Dict[str, bytes]) -> None:
    """Without dates, so that the same content gives the same file."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if is_program(name) else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def metadata() -> bytes:
    fields = {
        "Metadata-Version": "2.1",
        "Name": "cudoctor",
        "Version": contents.version(),
        "Summary": SUMMARY,
        "License": "Apache-2.0",
        "Requires-Python": ">=3.6",
        "Description-Content-Type": "text/markdown",
    }
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return f"{header}\n".encode() + (contents.ROOT / "README.md").read_bytes()


def write_wheel(folder: Path, binary: Path, platform: str, notices: bytes) -> Path:
    """`platform` may be several tags, joined by dots."""
    name = f"cudoctor-{contents.version()}"
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in platform.split("."))
    files = {f"{name}.data/scripts/{binary.name}": binary.read_bytes()}
    files.update({f"{name}.data/data/{p}": c for p, c in contents.start_up_check().items()})
    information = {
        "METADATA": metadata(),
        "WHEEL": b"Wheel-Version: 1.0\nGenerator: cudoctor\nRoot-Is-Purelib: false\n"
        + tags.encode(),
        "LICENSE": (contents.ROOT / "LICENSE").read_bytes(),
        "THIRD-PARTY-NOTICES.txt": notices,
    }
    files.update({f"{name}.dist-info/{path}": content for path, content in information.items()})
    record = ""
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{path},sha256={digest},{len(content)}\n"
    files[f"{name}.dist-info/RECORD"] = f"{record}{name}.dist-info/RECORD,,\n".encode()
    wheel = folder / f"{name}-py3-none-{platform}.whl"
    write_zip(wheel, files)
    return wheel
