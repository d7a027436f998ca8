#include "base/command_line.hpp"

#include <gtest/gtest.h>

namespace cudoctor {
namespace {

// See https://learn.microsoft.com/en-us/cpp/c-language/parsing-c-command-line-arguments
TEST(CommandLine, FollowsTheCRuntime) {
    EXPECT_EQ(split_command_line(R"(x "a b c" d e)"), (Strings{"a b c", "d", "e"}));
    EXPECT_EQ(split_command_line(R"(x "ab\"c" "\\" d)"), (Strings{"ab\"c", "\\", "d"}));
    EXPECT_EQ(split_command_line(R"(x a\\\b d"e f"g h)"), (Strings{R"(a\\\b)", "de fg", "h"}));
    EXPECT_EQ(split_command_line(R"(x a\\\"b c d)"), (Strings{R"(a\"b)", "c", "d"}));
    EXPECT_EQ(split_command_line(R"(x a\\\\"b c" d e)"), (Strings{R"(a\\b c)", "d", "e"}));
    EXPECT_EQ(split_command_line(R"(x a"b"" c d)"), Strings{"ab\" c d"});
    EXPECT_EQ(split_command_line("\"C:\\my tools\\x.exe\"\t\"\"  显卡 "), (Strings{"", "显卡"}));
    EXPECT_EQ(split_command_line(""), Strings());
}

TEST(CommandLine, AFoldersLastBackslashSwallowsNothing) {
    EXPECT_EQ(split_command_line(R"(x check "D:\my env\" --json)"),
              (Strings{"check", R"(D:\my env\)", "--json"}));
    EXPECT_EQ(split_command_line(R"(x compare "my a\" "my b\")"),
              (Strings{"compare", R"(my a\)", R"(my b\)"}));
    EXPECT_EQ(split_command_line(R"(x --for="D:\" -v)"), (Strings{R"(--for=D:\)", "-v"}));
    EXPECT_EQ(split_command_line(R"(x "D:\my env\"" D:\env\" -v)"),
              (Strings{R"(D:\my env\)", R"(D:\env\)", "-v"}));
}

TEST(CommandLine, QuotesInAMessageOrAnotherProgramsArgumentsStay) {
    EXPECT_EQ(split_command_line(R"(x "loading \"C:\a.dll\" failed" "no \"b\"")"),
              (Strings{R"(loading "C:\a.dll" failed)", R"(no "b")"}));
    EXPECT_EQ(split_command_line(R"(x explain -- echo "5\" disk")"),
              (Strings{"explain", "--", "echo", "5\" disk"}));
}

} // namespace
} // namespace cudoctor
