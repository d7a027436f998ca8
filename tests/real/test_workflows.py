"""GitHub's workflows, as far as they can be judged without GitHub."""

import subprocess
import sys

from support import LINUX_BUILD, ROOT, downloads


def test_actionlint_accepts_them():
    subprocess.run([downloads.conda("actionlint") / "bin/actionlint"], cwd=ROOT, check=True)


def test_the_script_for_real_windows_passes_on_linux():
    script = ROOT / "tests/packaged/against_real_imports.py"
    subprocess.run([sys.executable, script, LINUX_BUILD / "cudoctor"], check=True)
