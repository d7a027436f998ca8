#include "apply/owners/uv_project.hpp"

#include <algorithm>

#include "apply/packages/installer.hpp"
#include "apply/packages/staging.hpp"
#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/locate/folders.hpp"
#include "tables/mirrors.hpp"

namespace cudoctor {
namespace {

std::string source_of(const RepairContext& context, const ChangedPackage& package) {
    const MirrorSet* const set = find_mirror_set(context.download.mirror);
    return set != nullptr ? set->address_for(package.index) : package.index;
}

/// uv has no option for an explicit index. Any other kind would serve NumPy and the rest too.
std::string index_tables(const RepairContext& context, const std::string& text,
                         const PackageDifference& difference) {
    std::string tables;
    for (const auto& package : difference.installed) {
        const std::string name = "name = \"" + package.index_name() + "\"";
        if (!package.index.empty() && !has_text(text + tables, name)) {
            tables += "\n[[tool.uv.index]]\n" + name + "\nurl = \"" + source_of(context, package) +
                      "\"\nexplicit = true\n";
            tables += package.index_is_page ? "format = \"flat\"\n" : "";
        }
    }
    return has_text(text, "\r\n") ? replace_all(tables, "\n", "\r\n") : tables;
}

/// A dry run lists each change as "+ name==version" or "- name==version".
std::vector<Evidence> find_reversals(const CommandResult& sync,
                                     const PackageDifference& difference) {
    std::vector<Evidence> reversals;
    for (const auto& line : split_lines(sync.output)) {
        const auto [sign, release] = split_pair(trim(line), ' ');
        const std::string name(before(release, "=="));
        const bool is_ours =
            contains(difference.removed, name) ||
            std::ranges::count(difference.installed, name, &ChangedPackage::name) > 0;
        if ((sign == "+" || sign == "-") && is_ours) {
            reversals.push_back(
                {Evidence::Kind::Found, Message("owner.sync-would").with("change", trim(line))});
        }
    }
    return reversals;
}

/// uv must work on the real files, because a project may refer to the folders around it. So the
/// journal gets their backups first, and afterwards uv's result goes in as an ordinary change.
class ProjectFiles {
public:
    ProjectFiles(Transaction& transaction, const std::string& project)
        : transaction_(&transaction) {
        const Host& host = *transaction.context().host;
        for (const std::string_view name : {"pyproject.toml", "uv.lock"}) {
            paths_.push_back(host.real_path(host.paths().join(project, name)));
        }
    }

    Strings read() const {
        Strings texts;
        for (const auto& path : paths_) {
            const auto bytes = transaction_->context().host->read_bytes(path);
            if (!bytes) {
                throw cannot_read(path, bytes.error());
            }
            texts.push_back(*bytes);
        }
        return texts;
    }

    void write_journalled(const Strings& texts) const {
        Changes changes(transaction_->context().paths());
        for (std::size_t i = 0; i < paths_.size(); ++i) {
            changes.put(paths_[i],
                        {Content::Kind::Edit, transaction_->content_of(texts[i]).source});
        }
        transaction_->apply(changes);
    }

    void restore(const Strings& texts) const {
        for (std::size_t i = 0; i < paths_.size(); ++i) {
            transaction_->context().editor->overwrite(transaction_->content_of(texts[i]).source,
                                                      paths_[i]);
        }
    }

private:
    Transaction* transaction_;
    Strings paths_;
};

std::vector<Evidence> run_uv(const RepairContext& context, const std::string& project,
                             const Python& python, const PackageDifference& difference) {
    const Host& host = *context.host;
    const NamedValues variables = changed_environment(
        host, {.set = {{"UV_PROJECT_ENVIRONMENT", python.prefix}, {"NO_COLOR", "1"}},
               .unset = {"VIRTUAL_ENV", "UV_FROZEN", "UV_LOCKED"}});
    const auto command_for = [&](Strings words) {
        words.front() = find_uv_program(host);
        append(words, {"--python", python.executable});
        return Command{std::move(words), std::chrono::minutes(2), variables};
    };
    const auto failure_of = [](const CommandResult& result) {
        std::vector<Evidence> evidence{{Evidence::Kind::Because, Message("owner.uv-failed")}};
        append(evidence, quote_ending(result));
        const bool passed = result.ending == CommandResult::Ending::Exited && result.status == 0;
        return passed ? std::vector<Evidence>() : evidence;
    };
    for (const auto& words : uv_commands(context, project, difference)) {
        if (auto failure = failure_of(run_installer(context, command_for(words)));
            !failure.empty()) {
            return failure;
        }
    }
    const CommandResult sync =
        host.run(command_for({"uv", "sync", "--project", project, "--frozen", "--dry-run"}));
    const auto failure = failure_of(sync);
    return failure.empty() ? find_reversals(sync, difference) : failure;
}

std::vector<Evidence> change_files(Transaction& transaction, const std::string& project,
                                   const Python& python, const PackageDifference& difference) {
    const ProjectFiles files(transaction, project);
    const std::size_t mark = transaction.mark();
    const Strings original = files.read();
    // The journal takes only a file that changes, so each gets one more line break.
    const std::string tables = index_tables(transaction.context(), original[0], difference);
    const std::string line_break = has_text(original[0], "\r\n") ? "\r\n" : "\n";
    const Strings journalled{original[0] + tables + line_break, original[1] + "\n"};
    files.write_journalled(journalled);
    std::vector<Evidence> objections;
    Strings updated;
    try {
        files.restore({original[0] + tables, original[1]});
        objections = run_uv(transaction.context(), project, python, difference);
        updated = files.read();
    } catch (...) {
        files.restore(journalled);
        throw;
    }
    files.restore(journalled);
    transaction.roll_back(mark);
    if (objections.empty()) {
        files.write_journalled(updated);
    }
    return objections;
}

} // namespace

std::vector<Strings> uv_commands(const RepairContext& context, const std::string& project,
                                 const PackageDifference& difference) {
    const DataNode settings =
        read_toml_file(*context.host, context.paths().join(project, "pyproject.toml"));
    std::vector<Strings> commands;
    for (const auto& text : settings["project"].texts("dependencies")) {
        if (const auto line = DependencyLine::parse(text);
            line && contains(difference.removed, line->dependency.package)) {
            add_once(commands, Strings{"uv", "remove", "--project", project, "--frozen",
                                       line->dependency.package});
        }
    }
    // uv ties a package to an index only if its command names no other, so this one stands apart.
    const MirrorSet* const set = find_mirror_set(context.download.mirror);
    const auto named = std::ranges::find(difference.installed, true, &ChangedPackage::is_named);
    if (set != nullptr && named != difference.installed.end()) {
        commands.push_back({"uv", "add", "--project", project, "--frozen", named->pin(),
                            "--default-index", set->pypi});
    }
    // The lock is resolved once, at the end, because the steps between may not fit each other.
    Strings lock{"uv", "lock", "--project", project};
    for (const auto& package : difference.installed) {
        if (package.is_named) {
            commands.push_back({"uv", "add", "--project", project, "--frozen", package.pin()});
            append(commands.back(), package.index.empty()
                                        ? Strings()
                                        : Strings{"--index", package.index_name() + "=" +
                                                                 source_of(context, package)});
        }
        append(lock, {"--upgrade-package", package.pin()});
    }
    commands.push_back(std::move(lock));
    return commands;
}

std::vector<Evidence> update_uv_project(Transaction& transaction, const std::string& project,
                                        const Python& python, const PackageDifference& difference) {
    const std::size_t mark = transaction.mark();
    try {
        return change_files(transaction, project, python, difference);
    } catch (
        const Failure& failure) { // A file that cannot be changed is no reason to lose the repair.
        transaction.roll_back(mark);
        return {{Evidence::Kind::Because, failure.reason}};
    }
}

} // namespace cudoctor
