#include <gtest/gtest.h>

#include "loader/glibc_process.hpp"
#include "loader/windows_process.hpp"
#include "memory_host.hpp"
#include "small_images.hpp"

namespace cudoctor {
namespace {

/// Returns the path that the last step of the load chooses, or "-".
std::string last_choice(const Process& process, const LoadRequest& request) {
    const Load load = process.try_load(request);
    return load.steps.back().chosen() != nullptr ? load.steps.back().chosen()->place.path : "-";
}

// Wine cannot show the first four cases. See Microsoft's "Dynamic-link library search order".
class WindowsLoader : public testing::Test {
protected:
    WindowsLoader() {
        host.put(R"(C:\app\app.exe)", small_pe());
        for (const auto* folder : {R"(C:\Windows\System32)", R"(C:\work)", R"(C:\tools)"}) {
            host.put(host.paths().join(folder, "x.dll"), small_pe());
        }
        host.put(R"(C:\tools\y.dll)", small_pe({"api-ms-win-crt-heap-l1-1-0.dll"}));
    }
    WindowsProcess start(bool is_store_app = false) {
        return {images, R"(C:\app\app.exe)", {R"(C:\tools)"}, is_store_app};
    }

    const std::string session = R"(HKLM\SYSTEM\CurrentControlSet\Control\Session Manager)";
    MemoryHost host{Os::Windows};
    ImageStore images{host};
};

TEST_F(WindowsLoader, AKnownDllBeatsTheProgramsFolder) {
    host.put(R"(C:\app\x.dll)", small_pe());
    EXPECT_EQ(last_choice(start(), {"X.DLL"}), R"(C:\app\X.DLL)");
    host.set_registry(session + "\\KnownDLLs", {{"x", "x.dll"}});
    EXPECT_EQ(last_choice(start(), {"x.dll"}), R"(C:\Windows\System32\x.dll)");
}

TEST_F(WindowsLoader, AStoreProgramSkipsPath) {
    EXPECT_TRUE(start(false).try_load({"y.dll"}).succeeds());
    EXPECT_EQ(last_choice(start(true), {"y.dll"}), "-");
}

TEST_F(WindowsLoader, WithoutSafeModeTheCurrentFolderComesEarly) {
    EXPECT_EQ(last_choice(start(), {"x.dll"}), R"(C:\Windows\System32\x.dll)");
    host.set_registry(session, {{"SafeDllSearchMode", "0"}});
    EXPECT_EQ(last_choice(start(), {"x.dll"}), R"(C:\work\x.dll)");
}

TEST_F(WindowsLoader, AnEmptyDllFolderTakesTheCurrentOneOut) {
    host.put(R"(C:\work\y.dll)", small_pe());
    WindowsProcess process = start();
    EXPECT_EQ(last_choice(process, {"y.dll"}), R"(C:\work\y.dll)");
    process.set_dll_folder("");
    EXPECT_EQ(last_choice(process, {"y.dll"}), R"(C:\tools\y.dll)");
}

TEST_F(WindowsLoader, AnArm64CopyIsPassedOver) {
    std::string arm64 = small_pe();
    poke(arm64, 68, 0xAA64, 2);
    host.put(R"(C:\app\y.dll)", arm64);
    const Load load = start().try_load({"y.dll"});
    EXPECT_EQ(load.steps.front().candidates.front().verdict, Verdict::WrongArchitecture);
    EXPECT_EQ(load.steps.front().chosen()->place.path, R"(C:\tools\y.dll)");
}

TEST_F(WindowsLoader, ALoadedModuleWinsFromAnyFolder) {
    WindowsProcess process = start();
    process.keep(process.try_load({R"(C:\tools\x.dll)"}));
    EXPECT_EQ(last_choice(process, {"X.dll"}), R"(C:\tools\x.dll)");
}

TEST_F(WindowsLoader, ADamagedFileEndsTheSearch) {
    host.put(R"(C:\app\x.dll)", "<html>");
    EXPECT_EQ(last_choice(start(), {"x.dll"}), "-");
}

TEST(GlibcLoader, RpathPassesDownImportsButNotThroughDlopen) {
    MemoryHost host(Os::Linux);
    ImageStore images(host);
    host.put("/bin/app", small_elf());
    host.put("/a/libtop.so", small_elf({"libmiddle.so"}, elf_rpath, "$ORIGIN/../b"));
    host.put("/a/libcaller.so", small_elf({}, elf_rpath, "/b"));
    host.put("/a/libnew.so", small_elf({"libmiddle.so"}, elf_runpath, "/b"));
    host.put("/b/libmiddle.so", small_elf({"libleaf.so"}));
    host.put("/b/libleaf.so", small_elf());
    GlibcProcess process(images, "/bin/app");
    EXPECT_EQ(last_choice(process, {"/a/libtop.so"}), "/b/libleaf.so");
    EXPECT_EQ(last_choice(process, {"/a/libnew.so"}), "-");
    process.keep(process.try_load({"/a/libcaller.so"}));
    const Load load = process.try_load({"libmiddle.so", "/a/libcaller.so"});
    EXPECT_NE(load.steps.front().chosen(), nullptr);
    EXPECT_FALSE(load.succeeds());
}

} // namespace
} // namespace cudoctor
