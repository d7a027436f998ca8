// A virus scanner holds a new file for a moment, and lets nobody rename or delete it. The C
// library of Windows opens files in the same way.
#include <chrono>
#include <fstream>
#include <future>
#include <thread>

#include <gtest/gtest.h>

#include "os/editor.hpp"
#include "os/host.hpp"

namespace cudoctor {
namespace {

std::future<void> hold_for_a_moment(const std::string& path) {
    return std::async(std::launch::async, [file = std::ofstream(path)]() mutable {
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
        file.close();
    });
}

TEST(Editor, OutlastsAShortLock) {
    const auto host = make_native_host();
    const auto editor = make_native_editor();
    const std::string path = host->absolute("scanned.dll");
    const std::string moved = host->absolute("scanned-and-moved.dll");
    auto scanner = hold_for_a_moment(path);
    EXPECT_FALSE(editor->is_in_use(path));
    scanner.get();
    scanner = hold_for_a_moment(path);
    EXPECT_TRUE(editor->rename(path, moved));
    scanner.get();
    scanner = hold_for_a_moment(moved);
    editor->remove(moved);
    EXPECT_FALSE(editor->look(moved).exists());
}

} // namespace
} // namespace cudoctor
