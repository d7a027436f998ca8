"""The snapshots of real wheels in tests/golden are what `check` sees of those wheels today.

With --snapshot-update, this test saves them again.
"""

import json
from pathlib import Path

import pytest

from support import downloads, installs, projects
from support.report import check_saved
from support.transcript import SNAPSHOTS

WHEELS = {
    "linux-paddle-2.6.2": ["paddlepaddle-gpu==2.6.2"],
    "linux-torch-2.8.0": ["torch==2.8.0", "torchvision==0.23.0", "torchaudio==2.11.0"],
    "linux-tensorflow-2.22.0": ["tensorflow==2.22.0"],
    "linux-onnxruntime-1.18.1": ["onnxruntime-gpu==1.18.1", "numpy==2.2.6"],
    "linux-jax-0.10.2": [
        f"{name}==0.10.2" for name in ("jax", "jaxlib", "jax-cuda12-plugin", "jax-cuda12-pjrt")
    ],
    "linux-cupy-13.6.0": ["cupy-cuda12x==13.6.0"],
    "linux-ctranslate2-4.4.0": ["ctranslate2==4.4.0"],
    "windows-paddle-2.6.2": ["paddlepaddle-gpu==2.6.2"],
    "windows-torch-2.6.0": ["torch==2.6.0"],
    "windows-onnxruntime-1.23.2": ["onnxruntime-gpu==1.23.2"],
    "windows-cupy-14.3.0": ["cupy-cuda12x==14.3.0"],
    "windows-ctranslate2-4.9.4": ["ctranslate2==4.9.4"],
}
WITH_DEPENDENCIES = {"linux-torch-2.8.0"}
GLIBC_PARTS = ("libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1")


def furnish_linux(machine):
    """Adds what a usual distribution has beside the C library."""
    projects.furnish(machine)
    for name in (*GLIBC_PARTS, "libz.so.1", "libgomp.so.1"):
        path = f"{machine.system_libraries}/{name}"
        machine.put(path, Path(path))


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.windows] * n.startswith("windows")) for n in WHEELS]
)
def test_the_saved_snapshot_is_current(request, name):
    system = name.split("-")[0]
    machine = request.getfixturevalue(system)
    machine.driver()
    environment = installs.python(machine)
    if system == "linux":
        furnish_linux(machine)
    site = downloads.site(*WHEELS[name], system=system, dependencies=name in WITH_DEPENDENCIES)
    downloads.clone(site, machine.host(environment.site))
    snapshot = machine.check().snapshot
    path = SNAPSHOTS / f"real-{name}.json"
    if request.config.getoption("update_snapshots"):
        report = {"report_version": 1, "snapshot": snapshot}
        path.write_text(json.dumps(report, separators=(",", ":")) + "\n")
    # Reading it back fills in the keys that are newer than the file.
    saved = json.loads(check_saved(path.read_bytes(), "--json").stdout)["snapshot"]
    assert saved["frameworks"] == snapshot["frameworks"]
