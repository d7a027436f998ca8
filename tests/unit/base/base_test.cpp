#include <gtest/gtest.h>

#include <random>

#include "base/encoding.hpp"
#include "base/message.hpp"
#include "base/paths.hpp"

namespace cudoctor {
namespace {

TEST(Version, ComparesByNumberAndKeepsItsSpelling) {
    EXPECT_LT(Version::parse("9.9"), Version::parse("9.10"));
    EXPECT_EQ(Version::parse("12"), Version::parse("12.0.0"));
    EXPECT_EQ(Version::parse(" 450.80.02\n").text(), "450.80.02");
    EXPECT_EQ(Version::parse("2.6.0+cu124").text(), "2.6.0");
    EXPECT_EQ(Version::parse("1.8.5.post107").text(), "1.8.5");
    EXPECT_EQ(Version::from_cuda_number(12090).text(), "12.9");
    EXPECT_FALSE(Version::parse("False").known());
    EXPECT_FALSE(Version::parse("99999999999").known());
}

TEST(Encoding, AnyWindowsNameSurvivesTheRoundTrip) {
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        std::u16string name;
        for (int i = 0; i < 6; ++i) {
            name += static_cast<char16_t>(random() % 2 == 0 ? random() : 0xD800 + random() % 0x800);
        }
        ASSERT_EQ(to_utf16(to_utf8(name)), name);
        ASSERT_TRUE(is_valid_utf8(printable(to_utf8(name))));
    }
    EXPECT_EQ(to_utf8(u"视频😀"), "视频😀");
}

TEST(Encoding, TellsUtf8FromGbkAndMeasuresColumns) {
    EXPECT_FALSE(is_valid_utf8("\xCA\xD3\xC6\xB5"));
    EXPECT_FALSE(is_valid_utf8("\xC0\xAF"));
    EXPECT_EQ(display_width("显卡a"), 5U);
    EXPECT_EQ(decode_marked_text(std::string_view("\xFE\xFF\0a", 4)), "a");
}

TEST(Paths, OfWindows) {
    const Paths paths(Os::Windows);
    EXPECT_EQ(paths.normal(R"(C:/a//b\..\c\)"), R"(C:\a\c)");
    EXPECT_EQ(paths.normal(R"(\\?\C:\a)"), R"(C:\a)");
    EXPECT_EQ(paths.normal(R"(\\?\UNC\server\share\a)"), R"(\\server\share\a)");
    EXPECT_EQ(paths.parent(R"(\\server\share\a)"), R"(\\server\share\)");
    EXPECT_EQ(paths.parent(R"(C:\)"), R"(C:\)");
    EXPECT_EQ(paths.absolute(R"(\a)", R"(D:\work)"), R"(D:\a)");
    EXPECT_EQ(paths.absolute("..", R"(D:\work\x)"), R"(D:\work)");
    EXPECT_TRUE(paths.same(R"(C:\Windows\)", "c:/WINDOWS"));
    EXPECT_FALSE(paths.is_within(R"(C:\cuda2\x)", R"(C:\cuda)"));
}

TEST(Paths, OfLinux) {
    const Paths paths(Os::Linux);
    EXPECT_EQ(paths.normal("/../a/./b//"), "/a/b");
    EXPECT_EQ(paths.name(R"(/a/b\c)"), R"(b\c)");
    EXPECT_EQ(paths.join("/a", "/b"), "/b");
    EXPECT_FALSE(paths.same("/A", "/a"));
    EXPECT_EQ(paths.split_list("/a::/b"), (Strings{"/a", "", "/b"}));
}

TEST(Paths, AreTheSameExactlyIfTheirKeysAre) {
    std::mt19937 random(8);
    const auto any_path = [&] {
        std::string path;
        while (random() % 5 != 0) {
            path += std::string_view(R"(aAb./\:)")[random() % 7];
        }
        return path;
    };
    for (int round = 0; round < 50000; ++round) {
        const Paths paths(round % 2 == 0 ? Os::Linux : Os::Windows);
        const std::string a = any_path();
        const std::string b = any_path();
        ASSERT_EQ(paths.same(a, b), paths.key(a) == paths.key(b)) << a << " " << b;
    }
}

TEST(Message, TakesParametersAsText) {
    const Message message = Message("library.with").with("names", Strings{"{0}", "b"});
    EXPECT_EQ(message.in(Language::English), "with it: {0}, b");
    EXPECT_EQ(message.in(Language::Chinese), "还要有：{0}、b");
}

} // namespace
} // namespace cudoctor
