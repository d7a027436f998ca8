#include "render/text/wrap.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"

namespace cudoctor {
namespace {

void expect_whole_at_any_width(const std::string& line, const std::string& part) {
    for (std::size_t width = 24; width < 70; ++width) {
        const std::string wrapped = wrap(line, 0, 2, width);
        EXPECT_TRUE(has_text(wrapped, part) && has_text(wrapped, "\n")) << wrapped;
    }
}

TEST(Wrap, KeepsAPathWithSpacesWhole) {
    for (const std::string path : {R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v11.8)",
                                   R"(C:\Program Files (x86)\a\b.dll)", R"(C:\envs\视频 分析\Lib)",
                                   R"(D:\下载\项目（副本）\bin)", "/opt/my libs/x.so"}) {
        expect_whole_at_any_width(
            "the copy in " + path + " wins: it is the first one that the loader finds", path);
        expect_whole_at_any_width(
            "加载器最先找到的副本位于 " + path + "，所以它胜出，而其余副本都会落选", path);
    }
}

TEST(Wrap, BreaksBetweenTwoPaths) {
    EXPECT_EQ(wrap(R"(C:\first\folder\of\them, D:\second\folder or /third/folder/x)", 0, 0, 26),
              "C:\\first\\folder\\of\\them,\nD:\\second\\folder or\n/third/folder/x");
}

TEST(Wrap, BreaksBetweenAPathAndItsRemark) {
    EXPECT_EQ(wrap(R"(C:\first\folder\cudnn64_8.dll（适用于 CUDA 11.8）)", 0, 0, 31),
              "C:\\first\\folder\\cudnn64_8.dll\n（适用于 CUDA 11.8）");
}

TEST(Wrap, KeepsAnIntroducedCommandWhole) {
    const std::string command = "cudoctor check dist --on site.json";
    expect_whole_at_any_width("For a bundle, use: " + command + ". Otherwise leave it out",
                              command);
    expect_whole_at_any_width("用于交付包或生成的项目：" + command + "。要检查报告本身，请去掉它",
                              command);
}

} // namespace
} // namespace cudoctor
