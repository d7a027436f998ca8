// Each test gives the rules a healthy snapshot with one fault in it.
#include "rules/rules.hpp"

#include <gtest/gtest.h>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

std::vector<GpuTarget> cubins(std::initializer_list<int> architectures) {
    std::vector<GpuTarget> targets;
    for (const int architecture : architectures) {
        targets.push_back({false, architecture});
    }
    return targets;
}

LibraryUse loaded(const std::string& name, LibraryFile file) {
    return {.name = name, .feature = Feature::Gpu, .copies = {{std::move(file)}}};
}

class Rules : public testing::Test {
protected:
    Consumer& torch() { return snapshot.consumers.front(); }
    Gpu& gpu() { return snapshot.gpus.front(); }
    Python& python() { return snapshot.python.value(); }
    void set(const std::string& name, const std::string& value) {
        snapshot.system.variables.push_back({name, value});
    }

    /// Returns the causes, such as "error gpu-too-old".
    Strings causes() const {
        Strings lines;
        for (const auto& finding : diagnose_target(snapshot)) {
            lines.push_back(join(
                {std::string(name_of(finding.severity)), std::string(name_of(finding.code))}, " "));
        }
        return lines;
    }
    Finding first() const { return diagnose_target(snapshot).at(0); }

    Snapshot snapshot{
        {.system = {.os = Os::Linux, .architecture = Architecture::X64, .glibc = {2, 35}},
         .driver = {.version = {575, 57}, .cuda_level = {12, 9}, .cuda = {ProbeOutcome::Answered}},
         .gpus = {{.name = "GPU", .capabilities = {Version{8, 6}}}}},
        {.python = Python{.kind = PythonKind::Venv,
                          .version = {3, 11},
                          .architecture = Architecture::X64,
                          .executable = "/env/bin/python",
                          .prefix = "/env",
                          .site = "/env/site",
                          .packages = {{"pip", "25.0"}, {"torch", "2.6.0", "/env/site"}}},
         .consumers = {{.id = "torch",
                        .title = "PyTorch",
                        .architecture = Architecture::X64,
                        .package = "torch",
                        .version = "2.6.0+cu124",
                        .folder = "/env/site/torch",
                        .device = Device::Cuda,
                        .cuda = {12, 4},
                        .cudnn = {9, 1},
                        .targets = cubins({50, 60, 70, 75, 80, 86, 90})}}}};
};

TEST_F(Rules, AHealthySnapshotHasNoFinding) { EXPECT_EQ(causes(), Strings()); }

TEST_F(Rules, ANewGpuFailsUnlessThereIsPtx) {
    gpu().capabilities = {Version{12, 0}};
    EXPECT_EQ(causes(), Strings{"error gpu-too-new"});
    EXPECT_TRUE(first().is_repairable(false));
    torch().targets.push_back({true, 90});
    EXPECT_EQ(causes(), Strings{"warning gpu-too-new"});
}

TEST_F(Rules, ASecondGpuHelpsOnlyIfItIsVisible) {
    snapshot.gpus.push_back({.name = "Old", .capabilities = {Version{3, 5}}});
    EXPECT_EQ(causes(), Strings{"warning gpu-too-old"});
    EXPECT_EQ(std::get<ChangeVariable>(first().fix.at(0).action).value, "0");
    gpu().visible = false;
    EXPECT_EQ(causes(), Strings{"error gpu-too-old"});
}

TEST_F(Rules, AnOldDriverIsAConsequenceWhereTheGpuFailsAnyway) {
    snapshot.driver.version = {470, 82};
    snapshot.driver.cuda_level = {11, 4};
    EXPECT_EQ(causes(), Strings{"error driver-too-old"});
    gpu().capabilities = {Version{3, 5}};
    EXPECT_EQ(causes(), Strings{"error gpu-too-old"});
    EXPECT_EQ(first().consequences.at(0).code, Code::DriverTooOld);
}

TEST_F(Rules, AnOlderMinorOfTheDriverRunsCubinsAndNoPtx) {
    snapshot.driver.version = {535, 54};
    snapshot.driver.cuda_level = {12, 2};
    EXPECT_EQ(causes(), Strings());
    torch().targets = {{true, 80}};
    EXPECT_EQ(causes(), (Strings{"error driver-too-old", "warning gpu-too-new"}));
}

TEST_F(Rules, AMissingDriverIsTheUsersToInstall) {
    snapshot.driver = {.cuda = {ProbeOutcome::Absent}, .nvml = {ProbeOutcome::Absent}};
    gpu().source = GpuSource::Pci;
    EXPECT_EQ(causes(), Strings{"error driver-missing"});
    EXPECT_FALSE(first().is_repairable(false));
}

TEST_F(Rules, NoAvxHidesEveryOtherFaultOfTheBuild) {
    snapshot.system.lacks_avx = true;
    EXPECT_EQ(causes(), Strings());
    torch().needs_avx = true;
    gpu().capabilities = {Version{12, 0}};
    EXPECT_EQ(causes(), Strings{"error cpu-lacks-avx"});
}

TEST_F(Rules, AVariableMayHideEveryGpu) {
    set("CUDA_VISIBLE_DEVICES", "3");
    gpu().visible = false;
    EXPECT_EQ(causes(), Strings{"error gpu-not-visible"});
}

TEST_F(Rules, AMisspeltVariableIsNamed) {
    set("CUDA_VISIBLE_DEVICE", "0");
    EXPECT_EQ(first().id(), "env-var-suspect::CUDA_VISIBLE_DEVICE");
}

TEST_F(Rules, AFullGpuIsNamed) {
    gpu().memory_mib = 12288;
    gpu().free_mib = 20;
    EXPECT_EQ(causes(), Strings{"warning gpu-out-of-memory"});
}

TEST_F(Rules, ACpuBuildIsSwappedByTypedSteps) {
    torch().device = Device::Cpu;
    torch().cuda = {};
    EXPECT_EQ(causes(), Strings{"warning cpu-only-build"});
    const Fix fix = first().fix;
    EXPECT_EQ(actions_of<RemovePackages>(fix).at(0)->packages, Strings{"torch"});
    EXPECT_TRUE(actions_of<InstallPackages>(fix).at(0)->packages.at(0).starts_with("torch==2.6.0"));
}

TEST_F(Rules, ACompanionMustSuitTheReleaseAndTheCuda) {
    python().packages.push_back({.name = "torchvision",
                                 .version = "0.21.0+cu124",
                                 .dependencies = {{"torch", "==2.6.0+cu124"}},
                                 .variant = "cu124"});
    EXPECT_EQ(causes(), Strings());
    python().packages.back().variant = "cu118";
    EXPECT_EQ(causes(), Strings{"error companion-mismatch"});
    python().packages.back().variant = "cpu";
    EXPECT_EQ(causes(), Strings{"warning companion-mismatch"});
    python().packages.back().dependencies = {{"torch", "==2.5.1"}};
    EXPECT_EQ(causes(), Strings{"error companion-mismatch"});
}

TEST_F(Rules, TwoPackagesMayOverwriteEachOther) {
    append(python().packages,
           {{"onnxruntime", "1.20.0", "/env/site"}, {"onnxruntime-gpu", "1.20.0", "/env/site"}});
    EXPECT_EQ(causes(), Strings{"warning package-conflict"});
}

TEST_F(Rules, APackageMayHaveLostItsFiles) {
    python().packages.back().lost_files = {"torch/__init__.py"};
    EXPECT_EQ(causes(), Strings{"error package-incomplete"});
    EXPECT_TRUE(actions_of<InstallPackages>(first().fix).at(0)->reinstall);
}

TEST_F(Rules, AWheelMayBeForAnotherPython) {
    python().packages.back().other_python = "3.9";
    EXPECT_EQ(causes(), Strings{"error wheel-incompatible"});
}

TEST_F(Rules, ALibraryIsAnErrorOnlyIfEveryProgramNeedsIt) {
    torch().libraries = {{.name = "libcufft.so.11", .feature = Feature::Fft}};
    EXPECT_EQ(causes(), Strings{"warning library-missing"});
    torch().libraries[0].feature = Feature::Import;
    EXPECT_EQ(first().id(), "library-missing:torch:libcufft.so.11");
    EXPECT_EQ(first().severity, Severity::Error);
    EXPECT_EQ(first().layer(), Layer::Cuda);
}

TEST_F(Rules, AnOlderCudnnFailsOnlyAFrameworkThatRefusesIt) {
    torch().libraries = {
        loaded("libcudnn.so.9", {"/opt/libcudnn.so.9", Architecture::X64, {9, 0, 0}, {9}})};
    EXPECT_EQ(causes(), Strings{"error library-version-mismatch"});
    torch().id = "a-framework-of-tomorrow";
    EXPECT_EQ(causes(), Strings{"warning library-version-mismatch"});
}

TEST_F(Rules, TensorRtRefusesItsOwnPtx) {
    torch().libraries = {
        loaded("libnvinfer.so.10", {"/opt/libnvinfer.so.10", Architecture::X64, {10, 5}, {10}})};
    torch().library_code = {{"/opt/libnvinfer.so.10", {{false, 75}, {true, 75}}}};
    EXPECT_EQ(causes(), Strings{"error gpu-too-new"});
}

TEST_F(Rules, NvccForAnotherCudaMattersOnlyToAPackageThatCompiles) {
    snapshot.compilers = {.nvcc = "/usr/bin/nvcc", .cuda = {11, 5}};
    EXPECT_EQ(causes(), Strings{"note toolkit-mismatch"});
    python().packages.push_back({"deepspeed", "0.16.0"});
    EXPECT_EQ(causes(), Strings{"warning toolkit-mismatch"});
}

TEST_F(Rules, AnUnfinishedChangeComesFirst) {
    snapshot.unfinished_change = "3";
    EXPECT_EQ(command_of(first().fix.at(0).action), (Strings{"cudoctor", "undo", "3"}));
}

TEST_F(Rules, ABrokenPythonIsNamed) {
    python().program_is_gone = true;
    EXPECT_EQ(causes(), Strings{"error python-broken"});
}

TEST_F(Rules, WhatWasNotJudgedIsNoAllClear) {
    torch().device = Device::Unknown;
    EXPECT_EQ(causes(), Strings{"warning nothing-checked"});
    snapshot.consumers.clear();
    EXPECT_EQ(causes(), Strings{"warning nothing-checked"});
}

} // namespace
} // namespace cudoctor
