#include "render/redaction.hpp"

#include <algorithm>
#include <array>

#include <re2/re2.h>

#include "base/credentials.hpp"
#include "base/data.hpp"
#include "base/lists.hpp"
#include "model/json/snapshot_json.hpp"
#include "render/folder_names.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view home_pattern =
    R"re((?i)((?:\b[a-z]:[\\/]+Users|/mnt/[a-z]/Users|/home)[\\/]+)([^\\/;:"\n]+))re";

Strings listed_words(std::string_view list) {
    return letter_runs(load_data("report-words.toml").text(list));
}

/// Returns the words that redaction must keep for the diagnosis, such as Jetson's user "nvidia".
Strings meaningful_words(const Snapshot& snapshot) {
    std::string names;
    for (const auto& gpu : snapshot.gpus) {
        names += gpu.name + " ";
    }
    for (const auto& consumer : snapshot.consumers) {
        // A native program's title is its file's name, which may be anything.
        names += consumer.is_native() ? "" : consumer.module + " " + consumer.title + " ";
        for (const auto& use : consumer.libraries) {
            names += use.name + " ";
        }
    }
    for (const auto& package :
         snapshot.python ? snapshot.python->packages : std::vector<Package>()) {
        // The user's own packages may contain the user's name, and no rule needs them.
        names += package.dependencies.empty() && component_of_package(package.name) == nullptr
                     ? ""
                     : package.name + " ";
    }
    for (const auto& component : components()) {
        names += component.id + " ";
    }
    for (const auto& profile : framework_profiles()) {
        names += profile.id + " ";
    }
    names += native_id;
    Strings words = listed_words("meaningful");
    append(words, letter_runs(names));
    append(words, split_words(lower(names), " -_."));
    return words;
}

/// Replaces user names and host names anywhere in a text.
class NameFilter {
public:
    NameFilter(const Snapshot& snapshot, const Identity& identity)
        : meaningful_(meaningful_words(snapshot)) {
        const Paths paths = snapshot.paths();
        if (const std::string home = snapshot.system.home;
            paths.parent(home) != home && home != "/root") {
            home_ = paths.normal(home);
            add_login(paths.name(home));
        }
        for (const auto& user : identity.users) {
            add_login(user);
        }
        for (const auto& host : identity.hosts) {
            add_host(host);
        }
    }

    /// Learns user names from the home folders in `text`, because they may appear elsewhere too.
    void learn(const std::string& text) {
        static const RE2 home{std::string(home_pattern)};
        re2::StringPiece rest(text);
        std::string lead;
        std::string name;
        while (RE2::FindAndConsume(&rest, home, &lead, &name)) {
            if (!contains(std::array{"public", "default", "all users"}, lower(name))) {
                add_login(name);
            }
        }
    }

    std::string filter(const std::string& text) const {
        const std::string folded = lower(text);
        std::string filtered;
        for (std::size_t at = 0; at < text.size();) {
            const auto* name =
                find_first(names_, [&](const Name& n) { return stands_at(n, folded, at); });
            filtered += name != nullptr ? name->substitute : text.substr(at, 1);
            at += name != nullptr ? name->text.size() : 1;
        }
        return filtered;
    }

private:
    /// The places in which a name is replaced. A short or common name would match other text too.
    enum class Reach : std::uint8_t { HomeFolder, WholeWord, InsideWords };
    struct Name {
        std::string text; ///< The text is in lower case.
        std::string substitute;
        Reach reach = Reach::WholeWord;
    };

    /// A login may carry its domain, as "CORP\alice" and "alice@corp.example" do.
    void add_login(const std::string& login) {
        // The substitute stays non-ASCII or keeps a space, because such names cause some faults.
        std::string substitute = std::ranges::all_of(login, is_ascii) ? "USER" : "用户";
        substitute += has_text(login, " ") ? " NAME" : "";
        substitute += users_ > 0 ? std::to_string(users_ + 1) : "";
        if (!add(login, substitute)) {
            return;
        }
        ++users_;
        add(std::string(before(base_name(login), "@")), substitute);
        add_host(std::string(has_text(login, "\\") ? before(login, "\\") : after(login, "@")));
    }

    void add_host(const std::string& host) {
        add(host, "HOST");
        add(std::string(before(host, ".")), "HOST");
        // A top-level label alone, such as "local", identifies nobody.
        for (auto domain = after(host, "."); has_text(domain, "."); domain = after(domain, ".")) {
            add(std::string(domain), "HOST");
        }
    }

    Reach reach_of(const std::string& name) const {
        constexpr std::size_t distinct_size = 5;
        const bool has_letter =
            std::ranges::any_of(name, [](char c) { return is_letter(c) || !is_ascii(c); });
        const bool long_number = name.size() > distinct_size && std::ranges::all_of(name, is_digit);
        if (contains(meaningful_, name) || (name.size() < 3 && is_ascii(name[0])) ||
            (!has_letter && !long_number)) {
            return Reach::HomeFolder;
        }
        const bool in_a_word = std::ranges::any_of(
            meaningful_, [&](const std::string& word) { return has_text(word, name); });
        return name.size() < distinct_size || in_a_word ? Reach::WholeWord : Reach::InsideWords;
    }

    bool add(const std::string& name, std::string substitute) {
        const std::string text = lower(name);
        if (text.empty() || text == "root" ||
            std::ranges::any_of(names_, [&](const Name& other) { return other.text == text; })) {
            return false;
        }
        names_.push_back({text, std::move(substitute), reach_of(text)});
        std::ranges::stable_sort(names_, std::greater(),
                                 [](const Name& n) { return n.text.size(); });
        return true;
    }

    bool stands_at(const Name& name, std::string_view text, std::size_t at) const {
        if (!text.substr(at).starts_with(name.text)) {
            return false;
        }
        const std::size_t end = at + name.text.size();
        if (name.reach != Reach::HomeFolder) {
            return name.reach == Reach::InsideWords ||
                   ((at == 0 || !is_letter(text[at - 1])) &&
                    (end == text.size() || !is_letter(text[end])));
        }
        const std::string_view lead = trim(text.substr(0, at), "\\/");
        const bool whole = at > 0 && has_text("\\/", text.substr(at - 1, 1)) &&
                           (end == text.size() || has_text("\\/;:\"' ", text.substr(end, 1)));
        return whole && name.substitute != "HOST" &&
               (lead.ends_with("users") || lead.ends_with("home") ||
                (!home_.empty() && text.substr(0, end).ends_with(lower(home_))));
    }

    Strings meaningful_;
    std::string home_;
    std::vector<Name> names_; ///< The longest name comes first.
    int users_ = 0;
};

/// True if the rules read the variable's value, or NVIDIA documents the variable.
bool is_known_variable(const std::string& name) {
    static const RE2 known(
        R"((?i)(?:ld_library_|python)?path|ld_preload|virtual_env|conda_prefix|kmp_\w+|flags_\w+_dir)"
        R"(|python(?:nousersite|userbase|home)|paddle_\w+_(?:home|dir)|nvidia_visible_devices)"
        R"(|cuda_(?:home|root|path|path_v[\d_]+))");
    return RE2::FullMatch(name, known) ||
           std::ranges::any_of(cuda_variable_names(), [&](const std::string& proper) {
               return equal_ignoring_case(proper, name);
           });
}

/// Drops or masks unrelated variables. The collector takes all that start with "cud", for typos.
void keep_listed_variables(System& system, const Findings& findings) {
    static const RE2 harmless(R"((?i)(?:-?\d{1,2}(?:[.,]\d{1,3})*|true|false|on|off)?)");
    static const RE2 address(R"((\w+://)(?:[^/\s]*@)?([\w.-]+(?::\d+)?)(?:[/?#][^@]*)?)");
    const auto is_needed = [&](const Variable& variable) {
        return is_known_variable(variable.name) ||
               std::ranges::count(findings, variable.name, &Finding::subject) > 0;
    };
    std::erase_if(system.variables, [&](const Variable& variable) {
        const std::string name = lower(variable.name);
        return !is_needed(variable) && (names_credential(name) ||
                                        (!name.starts_with("cuda_") && !name.starts_with("cudnn")));
    });
    for (auto& variable : system.variables) {
        std::string scheme;
        std::string server;
        if (RE2::FullMatch(variable.value, address, &scheme, &server)) {
            variable.value = scheme.append(server).append("/REDACTED");
        } else if (!is_needed(variable) && !RE2::FullMatch(variable.value, harmless) &&
                   !Paths(system.os).is_absolute(variable.value)) {
            variable.value = "REDACTED";
        }
    }
}

} // namespace

Snapshot redact(Snapshot snapshot, const Findings& findings, const Identity& identity) {
    static const RE2 uuid(R"((?i)\b(GPU|MIG)-[0-9a-f]{4,}(?:-[0-9a-f]+)*)");
    keep_listed_variables(snapshot.system, findings);
    NameFilter names(snapshot, identity);
    snapshot_json(snapshot, [&](const std::string& text) {
        names.learn(text);
        return text;
    });
    Strings allowed = meaningful_words(snapshot);
    append(allowed, listed_words("ordinary"));
    FolderNames folders(allowed);
    return *snapshot_from_json(snapshot_json(snapshot, [&](const std::string& text) {
        std::string hidden = hide_credentials(text);
        RE2::GlobalReplace(&hidden, uuid, R"(\1-REDACTED)");
        return folders.filter(names.filter(hidden));
    }));
}

} // namespace cudoctor
