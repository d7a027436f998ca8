// A lock serves every platform, so only the packages that the project reaches on this one count.
#include <map>
#include <set>

#include "base/credentials.hpp"
#include "base/lists.hpp"
#include "collect/pins/pins.hpp"

namespace cudoctor {
namespace {

bool is_project(const DataNode& package) {
    return !package["source"].text("editable").empty() ||
           !package["source"].text("virtual").empty();
}

/// A dependency names a version and a source only if the lock has several of its package.
bool is_meant(const DataNode& dependency, const DataNode& package) {
    const std::string& version = dependency.text("version");
    const std::string& registry = dependency["source"].text("registry");
    return (version.empty() || version == package.text("version")) &&
           (registry.empty() || registry == package["source"].text("registry"));
}

class LockWalk {
public:
    LockWalk(const PinReader& reader, const std::vector<DataNode>& packages) : reader_(&reader) {
        for (const auto& package : packages) {
            by_name_.emplace(package.text("name"), &package);
            if (is_project(package)) {
                reach(package, "");
            }
        }
    }

    std::set<const DataNode*> walk() {
        std::set<const DataNode*> packages;
        while (!waiting_.empty()) {
            const auto [package, extra] = waiting_.back();
            waiting_.pop_back();
            packages.insert(package);
            follow(extra.empty() ? package->rows("dependencies")
                                 : (*package)["optional-dependencies"].rows(extra));
            follow(
                (*package)["dev-dependencies"].rows("dev")); // `uv sync` installs this group too.
        }
        return packages;
    }

private:
    void reach(const DataNode& package, const std::string& extra) {
        if (seen_.emplace(&package, extra).second) {
            waiting_.emplace_back(&package, extra);
        }
    }

    void follow(const std::vector<DataNode>& dependencies) {
        for (const auto& dependency : dependencies) {
            const auto [first, last] = by_name_.equal_range(dependency.text("name"));
            const auto meant = std::find_if(first, last, [&](const auto& entry) {
                return is_meant(dependency, *entry.second);
            });
            if (meant != last && reader_->holds(dependency.text("marker")).value_or(true)) {
                reach(*meant->second, "");
                for (const auto& extra : dependency.texts("extra")) {
                    reach(*meant->second, extra);
                }
            }
        }
    }

    using Visit = std::pair<const DataNode*, std::string>;
    const PinReader* reader_;
    std::multimap<std::string, const DataNode*> by_name_;
    std::set<Visit> seen_;
    std::vector<Visit> waiting_;
};

} // namespace

Result<void> read_uv_lock(PinReader& reader, const std::string& path, const DataNode& root) {
    if (root.text("version") != "1") {
        return Message("pins.no-lock").with("path", path);
    }
    reader.ask_for_python({"python", root.text("requires-python")});
    for (const DataNode* package : LockWalk(reader, root.rows("package")).walk()) {
        const DataNode& source = (*package)["source"];
        if (is_project(*package)) {
            for (const auto& extra : package->rows("optional-dependencies")) {
                reader.list().unread.push_back("[" + extra.key + "]");
            }
            continue;
        }
        const std::string& version = package->text("version");
        const std::string& registry = source.text("registry");
        if (auto done = reader.add_requirement(
                package->text("name") + (version.empty() ? "" : "==" + version),
                {.url = registry.empty() && !source.children.empty()
                            ? hide_credentials(source.children.front().value)
                            : "",
                 .index = hide_credentials(registry),
                 .place = reader.place_of(path, (*package)["name"].line)});
            !done) {
            return done;
        }
    }
    return {};
}

} // namespace cudoctor
