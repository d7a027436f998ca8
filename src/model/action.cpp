#include "model/action.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

Strings package_command(const PackageTool& tool, const std::string& verb, Strings arguments) {
    Strings command = tool.is_uv ? Strings{"uv", "pip", verb, "--python", tool.python}
                                 : Strings{tool.python, "-m", "pip", verb};
    if (verb == "uninstall" && !tool.is_uv) {
        command.emplace_back("-y");
    }
    if (tool.breaks_system_packages) {
        command.emplace_back("--break-system-packages");
    }
    append(command, std::move(arguments));
    return command;
}

struct CommandOf {
    Strings operator()(const Manual& manual) const { return manual.command; }
    Strings operator()(const Hint& hint) const { return hint.command; }
    Strings operator()(const InstallPackages& install) const {
        // The first release that a search tries may not work, so there is no line to type.
        return install.search == ReleaseSearch::None
                   ? package_command(install.tool, "install", install.arguments())
                   : Strings();
    }
    Strings operator()(const RemovePackages& removal) const {
        return package_command(removal.tool, "uninstall", removal.packages);
    }
    Strings operator()(const InstallComponent& install) const {
        return {
            "cudoctor",    "install",           install.component + "@" + install.version.text(),
            "--cuda",      install.cuda.text(), "--into",
            install.folder};
    }
    Strings operator()(const MakeLink& link) const { return {"ln", "-sf", link.target, link.path}; }
    Strings operator()(const auto& /*other*/) const { return {}; }
};

} // namespace

Strings InstallPackages::arguments() const {
    Strings words = reinstall ? Strings{"--force-reinstall"} : Strings();
    append(words, with_dependencies ? Strings() : Strings{"--no-deps"});
    append(words, packages);
    append(words, index_options);
    append(words, target.empty() ? Strings() : Strings{"--upgrade", "--target", target});
    return words;
}

Strings command_of(const Action& action) { return std::visit(CommandOf(), action); }

} // namespace cudoctor
