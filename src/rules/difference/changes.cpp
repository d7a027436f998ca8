#include <re2/re2.h>

#include <map>

#include "base/lists.hpp"
#include "rules/difference/difference.hpp"

namespace cudoctor {
namespace {

using Kind = ChangedFact::Kind;

/// Each report numbers its hidden folder names anew, so the numbers mean nothing between two.
const RE2& hidden_name() {
    static const RE2 name(R"((DIR|目录)\d+)");
    return name;
}

struct Fact {
    std::string shown;
    std::string compared;
};

class Facts {
public:
    using Key = std::tuple<Kind, std::string, std::string>;

    explicit Facts(const Snapshot& snapshot) : snapshot_(&snapshot) {
        add_machine();
        for (const auto& variable : snapshot.system.variables) {
            add(Kind::Variable,
                snapshot.system.os == Os::Windows && lower(variable.name) == "path" ? "PATH"
                                                                                    : variable.name,
                variable.value.empty() ? "\"\"" : variable.value);
        }
        if (snapshot.python) {
            add_python(*snapshot.python);
        }
        add(Kind::Toolkit, "nvcc", with_version(snapshot.compilers.nvcc, snapshot.compilers.cuda));
        for (const auto& consumer : snapshot.consumers) {
            add_libraries(consumer);
        }
    }

    const std::map<Key, Fact>& all() const { return facts_; }

private:
    static std::string with_version(const std::string& path, const Version& version) {
        return path + (version.known() ? " (" + version.text() + ")" : "");
    }

    void add(Kind kind, const std::string& subject, const std::string& value,
             const std::string& consumer = {}, const std::string& mark = {}) {
        std::string compared = value;
        const Python absent;
        const Python& python = snapshot_->python ? *snapshot_->python : absent;
        for (const auto& [folder, name] :
             std::vector<std::pair<std::string, std::string>>{{python.site, "<site>"},
                                                              {python.prefix, "<prefix>"},
                                                              {snapshot_->system.home, "~"}}) {
            constexpr std::size_t shortest = 5; // A prefix such as /usr is part of too many paths.
            compared = folder.size() < shortest ? compared : replace_all(compared, folder, name);
        }
        RE2::GlobalReplace(&compared, hidden_name(), "DIR");
        if (!value.empty()) {
            facts_.try_emplace({kind, subject, consumer},
                               Fact{value, snapshot_->paths().key(compared) + mark});
        }
    }

    void add_machine() {
        const System& system = snapshot_->system;
        add(Kind::System, "system",
            std::string(name_of(system.os)) + (system.wsl ? " (WSL)" : "") +
                (system.container ? " (container)" : ""));
        add(Kind::System, "glibc", system.glibc.text());
        add(Kind::System, "avx", system.lacks_avx ? "no" : "yes");
        Strings gpus;
        for (const auto& gpu : snapshot_->gpus) {
            gpus.push_back(gpu.name);
        }
        add(Kind::Gpu, "gpu", join(gpus, ", "));
        const Driver& driver = snapshot_->driver;
        const Probe& cuda = driver.cuda;
        const bool is_odd = cuda.is_stuck() || cuda.outcome == ProbeOutcome::Failed;
        add(Kind::Driver, "driver",
            driver.version.text() +
                (is_odd ? " (" + cuda.step + " " + std::string(name_of(cuda.outcome)) + " " +
                              std::to_string(cuda.code) + ")"
                        : ""));
    }

    void add_python(const Python& python) {
        add(Kind::Python, "python", python.version.text());
        for (const auto& package : python.packages) {
            // PyPI's wheels name their build only in their files.
            const Consumer* const consumer = snapshot_->consumer_of_package(package.name);
            const std::string lost =
                package.lost_files.empty() ? "" : " (-" + package.lost_files.front() + ")";
            const bool names_cuda =
                consumer != nullptr && consumer->cuda.known() && !has_text(package.version, "+");
            add(Kind::Package, package.name,
                (package.version.empty() ? "?" : package.version) + lost, {},
                names_cuda ? consumer->cuda.text() : "");
        }
        for (const auto& entry : python.conda_packages) {
            add(Kind::Package, normal_package_name(before(entry, " ")),
                std::string(after(entry, " ")));
        }
    }

    /// The libraries inside a framework change with it, and would only repeat that.
    void add_libraries(const Consumer& consumer) {
        for (const auto& use : consumer.libraries) {
            const LibraryCopy* const copy = use.chosen();
            const bool matters = component_of(use.name) != nullptr || is_vc_runtime(use.name) ||
                                 (!is_driver_library(use.name) && copy != nullptr &&
                                  !snapshot_->paths().is_within(copy->file.path, consumer.folder));
            if (matters && copy != nullptr) {
                add(Kind::Library, use.name, with_version(copy->file.path, copy->file.version),
                    consumer.id);
            }
        }
    }

    const Snapshot* snapshot_;
    std::map<Key, Fact> facts_;
};

} // namespace

std::vector<ChangedFact> find_changes(const Snapshot& before, const Snapshot& after) {
    const Facts first(before);
    const Facts second(after);
    std::map<Facts::Key, std::pair<Fact, Fact>> pairs;
    for (const auto& [key, fact] : first.all()) {
        pairs[key].first = fact;
    }
    for (const auto& [key, fact] : second.all()) {
        pairs[key].second = fact;
    }
    std::vector<ChangedFact> changes;
    for (const auto& [key, facts] : pairs) {
        const auto& [kind, subject, consumer] = key;
        // A framework that came or went brings its libraries with it.
        const bool follows = !consumer.empty() && (before.consumer(consumer) == nullptr ||
                                                   after.consumer(consumer) == nullptr);
        if (facts.first.compared != facts.second.compared && !follows) {
            changes.push_back({kind, subject, facts.first.shown, facts.second.shown, consumer});
        }
    }
    return changes;
}

} // namespace cudoctor
