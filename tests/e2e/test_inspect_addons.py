"""`inspect` judges an add-on's wheel, or its name, against the environment's torch."""

import pytest

from support import installs
from support.archives import inspect, wheel
from support.binaries import library

OLD_ABI = "_ZN3c105ErrorC2ENS_14SourceLocationESs"
KEPT, LOST, STABLE = "_ZN3c104keptEv", "_ZN3c104lostEv", "aoti_torch_empty"


def c10(machine):
    return "c10.dll" if machine.windows else "libc10.so"


def with_torch(machine, version="2.8.0", cuda="12.8", exports=(KEPT, STABLE)):
    machine.driver("580.95", "13.0")
    environment = installs.python(machine, "3.11.9")
    installs.torch(machine, environment, version, cuda, "9.10.2")
    core = library(c10(machine), returns=dict.fromkeys(exports, 0))
    machine.put(machine.join(environment.site, "torch", "lib", c10(machine)), core)


def name_of(machine, release):
    return f"{release}-cp311-cp311-{'win_amd64' if machine.windows else 'linux_x86_64'}.whl"


def save_addon(machine, release, *imports, metadata=""):
    """Each of `imports` makes one library of the wheel."""
    ending = "pyd" if machine.windows else "so"
    files = {
        f"addon/_C{i}.{ending}": library(f"_C{i}.{ending}", imports=one)
        for i, one in enumerate(imports)
    }
    name = name_of(machine, release)
    return machine.put(machine.join(machine.cwd, name), wheel(name, files, metadata))


def mismatches(report):
    return [f for f in report.findings if f["code"] == "extension-mismatch"]


def verdict(machine, *arguments):
    found = mismatches(inspect(machine, *arguments))
    return found[0]["severity"] if found else None


@pytest.mark.parametrize(
    ("suffix", "cuda", "release", "abi"),
    [
        ("cu12torch2.9cxx11abiTRUE", "12", "==2.9.*", True),
        ("cu122torch2.4cxx11abiFALSE", "12.2", "==2.4.*", False),
        ("cu12.8torch2.11", "12.8", "==2.11.*", None),
        ("cu128torch2.8.0.post2", "12.8", "==2.8.*", None),
        ("cu130torch2.9.0andhigher.post4", "13.0", ">=2.9.0", None),
        ("cu130torch2100", "13.0", "==2.10.*", None),
        ("cu128torch210", "12.8", "==2.10.*", None),
        ("cu121torch210", "12.1", "==2.1.*", None),
        ("pt28cu128", "12.8", "==2.8.*", None),
        ("pt113cu117", "11.7", "==1.13.*", None),
        ("pt210cpu", None, "==2.10.*", None),
        ("torch2.10.0", None, "==2.10.*", None),
    ],
)
def test_each_grammar_of_a_suffix(linux, suffix, cuda, release, abi):
    report = inspect(linux, name_of(linux, f"addon-1.0+{suffix}"), "--os", "linux")
    facts = report.facts("anchor", "cuda", "anchor_release", "cxx11_abi")
    assert facts == ["torch", cuda, release, abi] and not mismatches(report)


@pytest.mark.parametrize(
    ("release", "severity"),
    [
        ("flash_attn-2.8.3+cu12torch2.8cxx11abiTRUE", None),
        ("flash_attn-2.8.3+cu126torch2.8.1", None),
        ("sageattention-2.2.0+cu128torch2.7.0andhigher", None),
        ("flash_attn-2.8.3", None),
        ("torchcodec-0.7.0", None),
        ("vllm-9.0", None),
        ("flash_attn-2.8.3+cu12torch2.9cxx11abiTRUE", "error"),
        ("flash_attn-2.8.3+cu13torch2.8cxx11abiTRUE", "error"),
        ("sageattention-2.2.0+cu128torch2.9.0andhigher", "error"),
        ("torchcodec-0.10.0", "error"),
        ("torchaudio-2.8.0+cu126", "error"),
        ("torchao-0.16.0", "warning"),
        ("xformers-0.0.30+mine", "warning"),
    ],
)
def test_a_name_against_the_installed_torch(machine, release, severity):
    with_torch(machine)
    report = inspect(machine, name_of(machine, release))
    assert [f["severity"] for f in mismatches(report)] == ([severity] if severity else [])
    assert report.file["fits"] == (severity != "error")


def test_the_abi_is_read_from_torch_and_counts_only_on_linux(machine):
    with_torch(machine, exports=[OLD_ABI])
    name = "flash_attn-2.8.3+cu12torch2.8cxx11abi"
    assert verdict(machine, name_of(machine, name + "FALSE")) is None
    assert verdict(machine, name_of(machine, name + "TRUE")) == (
        None if machine.windows else "error"
    )


def test_a_cuda_add_on_beside_a_cpu_torch(machine):
    with_torch(machine, cuda=None)
    assert verdict(machine, name_of(machine, "torch_scatter-2.1.2+pt28cu128")) == "error"
    assert verdict(machine, name_of(machine, "torch_scatter-2.1.2+pt28cpu")) is None


def test_the_fix_is_the_makers_wheel_for_this_torch(linux):
    with_torch(linux)
    name = name_of(linux, "flash_attn-2.8.3+cu12torch2.9cxx11abiTRUE")
    (finding,) = mismatches(inspect(linux, name))
    assert finding["fix"][-1]["command"][-1].endswith(name.replace("torch2.9", "torch2.8"))


def test_symbols_decide_for_a_package_that_no_table_knows(machine):
    with_torch(machine)
    assert verdict(machine, save_addon(machine, "good-1.0", {c10(machine): [KEPT]})) is None
    bad = save_addon(machine, "bad-1.0", {c10(machine): [KEPT, LOST]})
    (finding,) = mismatches(inspect(machine, bad))
    assert finding["severity"] == "error" and "c10::lost" in str(finding["evidence"])


def test_a_failing_library_beside_one_that_links_may_be_unused(machine):
    with_torch(machine)
    path = save_addon(machine, "both-1.0", {c10(machine): [KEPT]}, {c10(machine): [LOST]})
    assert verdict(machine, path) == "warning"


def test_symbols_that_resolve_outrank_the_name(machine):
    with_torch(machine)
    assert verdict(machine, save_addon(machine, "a-1.0+torch2.7", {c10(machine): [STABLE]})) is None
    assert (
        verdict(machine, save_addon(machine, "b-1.0+torch2.7", {c10(machine): [KEPT]})) == "warning"
    )


def test_the_cuda_runtime_that_a_library_imports(machine):
    with_torch(machine)
    runtime = "cudart64_13.dll" if machine.windows else "libcudart.so.13"
    imports = {c10(machine): [STABLE], runtime: ["cudaMalloc"]}
    assert verdict(machine, save_addon(machine, "a-1.0", imports)) == "error"
    own = "Requires-Dist: nvidia-cuda-runtime>=13\n"
    assert verdict(machine, save_addon(machine, "b-1.0", imports, metadata=own)) is None


def test_a_requirement_that_would_replace_torch(machine):
    with_torch(machine)
    for pin, severity in [("2.8.0", None), ("2.8.1", "warning"), ("2.9.0", "error")]:
        path = save_addon(machine, f"vllm-{pin}", metadata=f"Requires-Dist: torch=={pin}\n")
        assert verdict(machine, path) == severity


def test_a_torch_among_the_files_replaces_the_installed_one(machine):
    with_torch(machine)
    addon = name_of(machine, "flash_attn-2.8.3+cu12torch2.9")
    torches = [name_of(machine, f"torch-{release}+cu128") for release in ("2.7.0", "2.9.0")]
    assert verdict(machine, addon, torches[0]) == "error"
    assert verdict(machine, addon, *torches) is None


def test_a_saved_report_is_judged_without_this_machines_files(linux):
    with_torch(linux)
    linux.cudoctor("report", "-o", "site.json")
    assert (
        verdict(linux, save_addon(linux, "a-1.0", {c10(linux): [LOST]}), "--for", "site.json")
        is None
    )
    assert (
        verdict(linux, name_of(linux, "b-1.0+cxx11abiFALSEtorch2.8"), "--for", "site.json")
        == "error"
    )


@pytest.mark.parametrize(("majors", "severity"), [((11, 12), None), ((11, 13), "warning")])
def test_a_wheel_with_a_library_for_each_cuda(linux, majors, severity):
    with_torch(linux)
    imports = [[f"libcudart.so.{major}"] for major in majors]
    path = save_addon(linux, "a-1.0", *imports, metadata="Requires-Dist: torch\n")
    assert verdict(linux, path) == severity
