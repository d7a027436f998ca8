#include "collect/snapshot.hpp"

#include <gtest/gtest.h>

#include "collect/machine/nvidia_smi.hpp"
#include "collect/python/packages.hpp"
#include "memory_host.hpp"

namespace cudoctor {
namespace {

TEST(NvidiaSmi, Driver392PrintsNoCudaVersion) {
    const DriverAnswer answer = parse_nvidia_smi_table(
        "| NVIDIA-SMI 392.58                 Driver Version: 392.58                    |\r\n"
        "| GPU  Name            TCC/WDDM | Bus-Id        Disp.A | Volatile Uncorr. ECC |\r\n"
        "|   0  NVS 5400M          WDDM  | 00000000:01:00.0 N/A |                  N/A |\r\n"
        "| N/A   50C    P0    N/A /  N/A |     67MiB /  1024MiB |     N/A      Default |\r\n"
        "|    0                    Not Supported                                       |\r\n");
    EXPECT_EQ(answer.version.text(), "392.58");
    EXPECT_FALSE(answer.cuda_level.known());
    ASSERT_EQ(answer.gpus.size(), 1U);
    EXPECT_EQ(answer.gpus[0].name, "NVS 5400M");
}

TEST(NvidiaSmi, ANewTableWithProcesses) {
    const DriverAnswer answer = parse_nvidia_smi_table(
        "| NVIDIA-SMI 575.57.04      Driver Version: 576.52       CUDA Version: 12.9     |\n"
        "|   0  NVIDIA GeForce RTX 3060    Off |   00000000:01:00.0  On |            N/A |\n"
        "| 30%   41C    P8     12W /  170W |     512MiB /  12288MiB |      1%    Default |\n"
        "|    0   N/A  N/A      1234      G   C:\\Windows\\explorer.exe          N/A      |\n");
    EXPECT_EQ(answer.version.text(), "576.52");
    EXPECT_EQ(answer.cuda_level.text(), "12.9");
    ASSERT_EQ(answer.gpus.size(), 1U);
    EXPECT_EQ(answer.gpus[0].name, "NVIDIA GeForce RTX 3060");
}

TEST(NvidiaSmi, Driver610HasAnotherHeading) {
    const DriverAnswer answer = parse_nvidia_smi_table(
        "| NVIDIA-SMI 610.57            KMD Version: 610.62        CUDA UMD Version: 13.3     |\n"
        "|   0  NVIDIA GeForce RTX 2080 ...  WDDM  |   00000000:0C:00.0  On |            N/A |\n");
    EXPECT_EQ(answer.version.text(), "610.62");
    EXPECT_EQ(answer.cuda_level.text(), "13.3");
    EXPECT_EQ(answer.gpus.size(), 1U);
}

TEST(NvidiaSmi, Driver418HasANarrowTable) {
    const DriverAnswer answer = parse_nvidia_smi_table(
        "| NVIDIA-SMI 418.43       Driver Version: 418.43       CUDA Version: 10.1     |\n"
        "|   0  Quadro P400         Off  | 00000000:43:00.0 Off |                  N/A |\n");
    EXPECT_EQ(answer.cuda_level.text(), "10.1");
    ASSERT_EQ(answer.gpus.size(), 1U);
    EXPECT_EQ(answer.gpus[0].name, "Quadro P400");
}

TEST(NvidiaSmi, MigInstancesAreNoGpus) {
    const DriverAnswer answer = parse_nvidia_smi_table(
        "| NVIDIA-SMI 590.48.01        Driver Version: 590.48.01      CUDA Version: 13.1     |\n"
        "|   0  NVIDIA H100 80GB HBM3          On  |   00000000:00:09.0 Off |             On |\n"
        "|  0    2   0   0  |      26MiB / 40448MiB    | 60      0 |  3   0    3    0    3 |\n");
    EXPECT_EQ(answer.gpus.size(), 1U);
}

TEST(NvidiaSmi, WslMayPrintAnErrorForTheCudaVersion) {
    const DriverAnswer answer = parse_nvidia_smi_table(
        "| NVIDIA-SMI 550.76.01        Driver Version: 552.22      CUDA Version: ERR!     |\n");
    EXPECT_EQ(answer.version.text(), "552.22");
    EXPECT_FALSE(answer.cuda_level.known());
}

TEST(NvidiaSmi, AnErrorIsNoVersion) {
    EXPECT_FALSE(parse_nvidia_smi_table("NVIDIA-SMI has failed because it couldn't communicate")
                     .version.known());
}

TEST(Assignments, AreReadAtTheTopLevelOnly) {
    auto values = read_assignments("cuda: Optional[str] = '12.4' # note\ndef f():\n    hip = '6'\n"
                                   "cudnn_version ='False'\ncuda = Wrapper(cuda)\n");
    EXPECT_EQ(values,
              (std::map<std::string, std::string>{{"cuda", "12.4"}, {"cudnn_version", ""}}));
}

TEST(Collect, AsksTheDriverOnceForEnvironmentsThatGetTheSameAnswer) {
    MemoryHost host(Os::Linux);
    CollectOptions options;
    const auto runs_after = [&](const std::string& prefix) {
        host.put(prefix + "/bin/python");
        host.put(prefix + "/pyvenv.cfg", "version = 3.11.4");
        options.target = prefix;
        EXPECT_TRUE(collect(host, CollectOptions(options)));
        return host.runs();
    };
    const int once = runs_after("/a");
    EXPECT_GT(once, 0);
    host.set("LD_LIBRARY_PATH", "/b/lib");
    EXPECT_EQ(runs_after("/b"), once);
    host.put("/b/lib/libcuda.so.1");
    EXPECT_EQ(runs_after("/b"), 2 * once);
    host.set("CUDA_VISIBLE_DEVICES", "");
    EXPECT_EQ(runs_after("/c"), 3 * once + 1); // CUDA is asked with the variable and without it.
}

// These tests simulate app execution aliases, because Wine has none.
class AppAlias : public testing::Test {
protected:
    Snapshot collect_with_target(const std::string& target) {
        const std::string apps = R"(C:\Users\me\AppData\Local\Microsoft\WindowsApps)";
        host.set("PATH", apps);
        host.set("LOCALAPPDATA", R"(C:\Users\me\AppData\Local)");
        host.set_alias(apps + "\\python.exe", R"(C:\Program Files\WindowsApps\)" + target);
        return *collect(host, {});
    }
    MemoryHost host{Os::Windows};
};

TEST_F(AppAlias, ToTheInstallerIsThePlaceholder) {
    const Snapshot snapshot = collect_with_target(
        R"(Microsoft.DesktopAppInstaller_1.24_x64__8wekyb3d8bbwe\AppInstallerPythonRedirector.exe)");
    EXPECT_FALSE(snapshot.python);
    EXPECT_FALSE(snapshot.python_choice.store_alias.empty());
}

TEST_F(AppAlias, ToTheStoresPythonIsAnInterpreter) {
    const Python python =
        collect_with_target(
            R"(PythonSoftwareFoundation.Python.3.11_3.11.2544.0_x64__qbz5n2kfra8p0\python3.11.exe)")
            .python.value();
    EXPECT_EQ(python.kind, PythonKind::Store);
    EXPECT_EQ(
        python.site,
        R"(C:\Users\me\AppData\Local\Packages\PythonSoftwareFoundation.Python.3.11_qbz5n2kfra8p0\LocalCache\local-packages\Python311\site-packages)");
}

TEST_F(AppAlias, ToTheInstallManagerIsALauncher) {
    const Snapshot snapshot = collect_with_target(
        R"(PythonSoftwareFoundation.PythonManager_25.0_x64__3847v3x7pw1km\python.exe)");
    EXPECT_TRUE(snapshot.python_choice.store_alias.empty());
    EXPECT_FALSE(snapshot.python_choice.launcher.empty());
}

} // namespace
} // namespace cudoctor
