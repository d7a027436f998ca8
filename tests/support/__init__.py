"""What the end-to-end tests share: machines to run the binary on, and files to fill them with."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SANITIZED_BUILD = ROOT / "build/sanitize"
LINUX_BUILD = ROOT / "build" / os.environ.get("CUDOCTOR_TEST_BUILD", "release")
SANITIZED = LINUX_BUILD == SANITIZED_BUILD
OPTIMISED = LINUX_BUILD.name == "release"
WINDOWS_BUILD = ROOT / "build/windows"
CACHE = Path(os.environ.get("CUDOCTOR_DEV_CACHE", ROOT / "build/cache"))
