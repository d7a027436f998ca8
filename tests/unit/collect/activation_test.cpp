#include "collect/python/activation/activation.hpp"

#include <gtest/gtest.h>

#include "memory_host.hpp"

namespace cudoctor {
namespace {

/// Returns PATH after the script, with a "?" if the script's effect is unclear.
std::string path_after(Shell shell, const std::string& name, const std::string& script) {
    MemoryHost host(Os::Windows);
    host.set("Path", R"(C:\old)");
    host.put(R"(C:\v\pyvenv.cfg)");
    host.put(R"(C:\v\more.bat)", R"(set "PATH=%~dp0more;%PATH%")");
    host.put(R"(C:\v\Scripts\)" + name, script);
    Collector collector(host, false);
    const ActivatedEnvironment activated = read_activation(collector, R"(C:\v)", shell);
    return find_first(activated.variables, [](const auto& v) { return v.first == "Path"; })
               ->second +
           (activated.activation.unclear.empty() ? "" : "?");
}

TEST(Activation, InCmd) {
    const auto after = [](const std::string& script) {
        return path_after(Shell::Cmd, "activate.bat", script);
    };
    EXPECT_EQ(after(R"(@for %%i in ("C:\v") do @set "VIRTUAL_ENV=%%~fi"
@if defined OLD (
    @set "PATH=%OLD%"
) else (
    @set "OLD=%PATH%"
)
@if defined OLD @goto END
    set PATH=C:\skipped
:END
rem set PATH=C:\comment
set "PATH=C:\a & b;%VIRTUAL_ENV%\Scripts;%PATH%"
if not exist C:\absent call "%VIRTUAL_ENV%\more.bat")"),
              R"(C:\v\more;C:\a & b;C:\v\Scripts;C:\old)");
    EXPECT_EQ(after(R"(set "PATH=%VIRTUAL_ENV%\Scripts;"
call :assign PATH PATH _OLD_VIRTUAL_PATH
if errorlevel 1 goto ON
:ON
set PATH=C:\a;%PATH%)"),
              R"(C:\a;C:\v\Scripts;C:\old)");
    EXPECT_EQ(after("setlocal\r\nset PATH=C:\\a\r\n"), R"(C:\old)");
    EXPECT_EQ(after("for /f %%i in ('tool') do set PATH=%%i;%PATH%"), R"(C:\old?)");
}

TEST(Activation, InPowerShell) {
    const auto after = [](const std::string& script) {
        return path_after(Shell::PowerShell, "Activate.ps1", script);
    };
    EXPECT_EQ(after(R"ps(<# $env:PATH = 'C:\comment' #>
function global:deactivate ([switch]$NonDestructive)
{
    if (Test-Path Env:OLD) { $env:PATH = $env:OLD }
}
$VenvExecDir = Get-Item -Path $VenvExecPath
$Env:PATH = "$VenvExecDir$([System.IO.Path]::PathSeparator)$Env:PATH"
$env:PATH = 'C:\it''s;' + $env:PATH
$env:Path += ";" + (Join-Path $env:VIRTUAL_ENV "lib"))ps"),
              R"(C:\it's;C:\v\Scripts;C:\old;C:\v\lib)");
    EXPECT_EQ(after("$env:PATH = (tool) + ';' + $env:PATH"), R"(C:\old?)");
}

TEST(Activation, InGitBash) {
    EXPECT_EQ(path_after(Shell::Bash, "activate",
                         R"sh(export PATH="$(cygpath -p 'C:\a b;D:\c')""${PATH:+:$PATH}")sh"),
              R"(C:\a b;D:\c;C:\old)");
}

} // namespace
} // namespace cudoctor
