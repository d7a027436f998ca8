"""What the end-to-end tests share: machines to run the binary on, and files to fill them with."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SANITIZED_BUILD = ROOT / "build/sanitize"
SANITIZED = bool(os.environ.get("CUDOCTOR_TEST_SANITIZED"))
LINUX_BUILD = SANITIZED_BUILD if SANITIZED else ROOT / "build/release"
WINDOWS_BUILD = ROOT / "build/windows"
CACHE = Path(os.environ.get("CUDOCTOR_DEV_CACHE", ROOT / "build/cache"))
