#include <gtest/gtest.h>

#include "fit/driver.hpp"
#include "fit/gpu.hpp"
#include "tables/cuda.hpp"
#include "tables/gpus.hpp"
#include "tables/packages.hpp"

namespace cudoctor {
namespace {

bool too_old(std::string_view driver, std::string_view level, std::string_view cuda,
             Os os = Os::Linux) {
    return driver_is_too_old({Version::parse(driver), Version::parse(level)}, Version::parse(cuda),
                             os);
}

TEST(Dependency, ComparesAsPipDoes) {
    const auto allows = [](const std::string& specifiers, std::string_view version) {
        return Dependency{"x", specifiers}.allows(version);
    };
    EXPECT_TRUE(allows("", "1.0"));
    EXPECT_TRUE(allows("==2.6.0", "2.6.0+cu124"));
    EXPECT_TRUE(allows("==12.*", "12.9.1"));
    EXPECT_TRUE(allows("~=9.0", "9.10.2"));
    EXPECT_TRUE(allows("<10.0, >=9.8", "9.10"));
    EXPECT_TRUE(allows("<=0.10.2,!=0.10.1", "0.10.2"));
    EXPECT_FALSE(allows("==2.6.0", "2.6.1"));
    EXPECT_FALSE(allows("==12.*", "13.0"));
    EXPECT_FALSE(allows("~=9.1.0", "9.2.0"));
    EXPECT_FALSE(allows("<10.0,>=9.8", "10.0"));
    EXPECT_FALSE(allows("<=0.10.2,!=0.10.1", "0.10.1"));
}

TEST(Driver, RunsEveryMinorOfItsMajorFrom11On) {
    EXPECT_FALSE(too_old("525.60.13", "12.0", "12.9"));
    EXPECT_FALSE(too_old("450.80.02", "11.0", "11.8"));
    EXPECT_FALSE(too_old("452.39", "11.0", "11.8", Os::Windows));
    EXPECT_FALSE(too_old("450.51.05", "11.0", "11.0"));
    EXPECT_TRUE(too_old("450.51.05", "11.0", "11.8"));
    EXPECT_TRUE(too_old("451.82", "11.0", "11.1", Os::Windows));
    EXPECT_TRUE(too_old("520.61.05", "11.8", "12.0"));
    EXPECT_TRUE(too_old("418.39", "10.1", "10.2"));
}

TEST(Driver, UnknownStaysUnknown) {
    EXPECT_FALSE(too_old("", "", "12.4"));
    EXPECT_FALSE(too_old("700.1", "", "15.0"));
    EXPECT_TRUE(too_old("700.1", "14.2", "15.0"));
    EXPECT_TRUE(too_old("470.82", "", "12.1"));
}

TEST(Driver, ForwardCompatibilityRaisesTheLevel) {
    EXPECT_FALSE(too_old("470.82", "12.0", "12.4"));
    EXPECT_FALSE(too_old("470.82", "12.2", "12.4"));
}

CodeFit fit(const Strings& cubins, const Strings& ptx, std::string_view capability) {
    std::vector<GpuTarget> targets;
    for (const auto& name : cubins) {
        targets.push_back(GpuTarget::parse(name, false));
    }
    for (const auto& name : ptx) {
        targets.push_back(GpuTarget::parse(name, true));
    }
    return judge_targets(targets, Version::parse(capability));
}

TEST(Targets, FollowTheCubinAndPtxRules) {
    EXPECT_EQ(fit({"86"}, {}, "8.9"), CodeFit::Cubin);
    EXPECT_EQ(fit({"86"}, {}, "8.0"), CodeFit::GpuTooOld);
    EXPECT_EQ(fit({"86"}, {}, "9.0"), CodeFit::GpuTooNew);
    EXPECT_EQ(fit({"86"}, {"86"}, "12.0"), CodeFit::Ptx);
    EXPECT_EQ(fit({"100f"}, {}, "10.3"), CodeFit::Cubin);
    EXPECT_EQ(fit({"100a"}, {"100f"}, "12.0"), CodeFit::GpuTooNew);
    EXPECT_EQ(fit({"100a"}, {}, "10.3"), CodeFit::GpuTooNew);
}

TEST(GpuNames, MatchWholeModels) {
    const auto one = [](int major, int minor) { return std::vector{Version{major, minor}}; };
    EXPECT_EQ(capabilities_of_gpu_name("NVS 5400M"), one(2, 1));
    EXPECT_EQ(capabilities_of_gpu_name("NVIDIA GeForce RTX 3060 Laptop GPU"), one(8, 6));
    EXPECT_EQ(capabilities_of_gpu_name("GeForce GTX 1060 with Max-Q Design"), one(6, 1));
    EXPECT_EQ(capabilities_of_gpu_name("Tesla V100-SXM2-16GB"), one(7, 0));
    EXPECT_EQ(capabilities_of_gpu_name("Quadro RTX 4000"), one(7, 5));
    EXPECT_EQ(capabilities_of_gpu_name("NVIDIA RTX 4000 Ada Generation"), one(8, 9));
    EXPECT_GT(capabilities_of_gpu_name("GeForce GT 730").size(), 1U);
    EXPECT_TRUE(capabilities_of_gpu_name("GeForce GTX 105...").empty());
    EXPECT_FALSE(capability_of_pci_device(0xFFFF).known());
}

TEST(LibraryNames, TellTheirComponent) {
    EXPECT_EQ(component_of("CUDNN_OPS_INFER64_8.DLL"), find_component("cudnn"));
    EXPECT_EQ(component_of("libcublasLt.so.12.4.5.8"), find_component("cublas"));
    EXPECT_EQ(component_of("nvJitLink_120_0.dll"), find_component("nvjitlink"));
    EXPECT_EQ(component_of("libcusparseLt.so.0"), find_component("cusparselt"));
    EXPECT_EQ(component_of("libcudnn.so.8.disabled"), nullptr);
    EXPECT_EQ(component_of("libcudnn_static.a"), nullptr);
    EXPECT_EQ(library_file_for_cuda("cublas", {10, 0}, Os::Windows), "cublas64_100.dll");
    EXPECT_EQ(library_file_for_cuda("cufft", {12, 6}, Os::Linux), "libcufft.so.11");
    EXPECT_EQ(library_file_for_cuda("cublas", {20, 0}, Os::Linux), "");
}

} // namespace
} // namespace cudoctor
