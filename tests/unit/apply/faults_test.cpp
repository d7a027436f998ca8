// Each step of a change fails in turn, on the real disk and, under Windows, the real registry.
#include <ctime>
#include <limits>
#include <map>

#include <gtest/gtest.h>

#include "apply/transaction/transaction.hpp"
#include "apply/undo/history.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "collect/state.hpp"
#include "deploy/folder_draft.hpp"

namespace cudoctor {
namespace {

constexpr const char* variable = "CUDOCTOR_TEST_VARIABLE";

struct Faults {
    int first = 0; ///< The steps from `first` to `last` fail.
    int last = 0;
    bool two_volumes = false; ///< True simulates a state folder on another volume.
    std::uint64_t free_bytes = std::numeric_limits<std::uint32_t>::max();
};

class FaultyEditor final : public Editor {
public:
    explicit FaultyEditor(Faults faults) : faults_(faults) {}
    bool has_failed() const { return faults_.first > 0 && steps_ >= faults_.first; }

    DiskEntry look(const std::string& path) const override { return real_->look(path); }
    Volume volume_of(const std::string& folder) const override {
        return {real_->volume_of(folder).id, faults_.free_bytes};
    }
    bool may_write_in(const std::string& folder) const override {
        return real_->may_write_in(folder);
    }
    bool lock(const std::string& path) override { return real_->lock(path); }
    bool lock_folder(const std::string& path) override { return real_->lock_folder(path); }
    std::optional<SavedValue> user_variable(const std::string& name) const override {
        return real_->user_variable(name);
    }

    void make_folder(const std::string& path, std::optional<unsigned> mode) override {
        step().make_folder(path, mode);
    }
    void remove(const std::string& path) override { step().remove(path); }
    bool rename(const std::string& from, const std::string& to) override {
        const bool crosses = has_text(from, "journal") != has_text(to, "journal");
        return !(faults_.two_volumes && crosses) && step().rename(from, to);
    }
    void copy(const std::string& from, const std::string& to, Durability /*durability*/) override {
        write(to, plain_mode, Durability::Lazy, [](const Write& write) { write("half"); });
        real_->remove(to);
        real_->copy(from, to, Durability::Lazy);
    }
    void write(const std::string& path, unsigned mode, Durability /*durability*/,
               const std::function<void(const Write&)>& produce) override {
        step().write(path, mode, Durability::Lazy, [&](const Write& write) {
            produce([&](std::string_view bytes) {
                write(bytes.substr(0, bytes.size() / 2));
                step();
                write(bytes.substr(bytes.size() / 2));
            });
        });
    }
    void make_link(const std::string& path, const std::string& target) override {
        step().make_link(path, target);
    }
    void overwrite(const std::string& from, const std::string& to) override {
        step().overwrite(from, to);
    }
    void save_user_variable(const std::string& name,
                            const std::optional<SavedValue>& value) override {
        step().save_user_variable(name, value);
    }

private:
    Editor& step() {
        ++steps_;
        if (steps_ >= faults_.first && steps_ <= faults_.last) {
            throw cannot_change("step", "injected");
        }
        return *real_;
    }

    std::unique_ptr<Editor> real_ = make_native_editor();
    Faults faults_;
    int steps_ = 0;
};

class Repair : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        top_ = native_->absolute(native_->paths().join(
            testing::TempDir(), "cudoctor-faults-" + std::to_string(std::time(nullptr))));
        host_ = host_with_variables(
            *native_,
            native_->environment_with("CUDOCTOR_HOME", native_->paths().join(top_, "state")));
        for (const char* name : {"kept", "replaced", "twice", "edited", "equal",
                                 "site/package/a.py", "site/package/sub/b.py"}) {
            make_folders(context(*real_), host_->paths().parent(path(name)));
            write_new(context(*real_), path(name), name);
        }
        real_->save_user_variable(variable, SavedValue{"%OLD%", true});
        original_ = contents();
    }

    void TearDown() override {
        real_->save_user_variable(variable, std::nullopt);
        remove_tree(context(*real_), top_);
    }

    std::string path(const std::string& name) const {
        return host_->paths().join(top_, "machine/" + name);
    }

    RepairContext context(Editor& editor) const {
        return {.host = host_.get(), .editor = &editor, .tell = [](const Message& /*unheard*/) {}};
    }

    std::map<std::string, std::string> contents() const {
        const SavedValue value = real_->user_variable(variable).value_or(SavedValue());
        std::map<std::string, std::string> found{
            {variable, value.text + (value.expands ? "+" : "")}};
        for (Strings waiting{path("")}; !waiting.empty();) {
            const Strings entries = host_->entries(waiting.back());
            waiting.pop_back();
            for (const auto& entry : entries) {
                found[entry] = digest_of(context(*real_), entry);
                waiting.push_back(entry);
            }
        }
        return found;
    }

    void make_changes(Transaction& transaction) const {
        Changes first(host_->paths());
        first.pruned_folders = {path("site")};
        for (const char* name : {"replaced", "twice", "new/deep/file"}) {
            first.put(path(name), transaction.content_of("first"));
        }
        first.put(path("equal"), transaction.content_of("equal"));
        first.put(path("edited"), {Content::Kind::Edit, transaction.content_of("more").source});
        first.take_away(path("site/package/a.py"));
        first.take_away(path("site/package/sub/b.py"));
        if (host_->is_windows()) {
            first.variables[variable] = SavedValue{"new"};
        } else {
            first.put(path("link"), {Content::Kind::LinkTo, "kept"});
        }
        transaction.apply(first);
        Changes second(host_->paths());
        second.put(path("twice"), transaction.content_of("second"));
        second.take_away(path("new/deep/file"));
        transaction.apply(second);
    }

    /// Returns true if an injected fault occurred.
    bool attempt(Faults faults, bool undo) const {
        faults.two_volumes = GetParam();
        FaultyEditor editor(faults);
        RepairReport report;
        try {
            const RepairContext used = context(editor);
            if (!undo) {
                transact(used, report, [&](Transaction& t) { make_changes(t); });
            } else if (const Proposal proposal = take_back(used, "", false, report);
                       proposal.apply) {
                proposal.apply();
            }
        } catch (const Failure& failure) {
            EXPECT_TRUE(editor.has_failed()) << failure.reason.in(Language::English);
        }
        return editor.has_failed();
    }

    void expect_restored(int step) const {
        attempt({}, true);
        EXPECT_EQ(contents(), original_) << "step " << step;
        EXPECT_EQ(find_unfinished_change(*host_), "");
        remove_tree(context(*real_), state_folder(*host_));
    }

    static constexpr int ever = std::numeric_limits<int>::max();
    std::unique_ptr<Editor> real_ = make_native_editor();
    std::unique_ptr<Host> native_ = make_native_host();
    std::unique_ptr<Host> host_;
    std::string top_;
    std::map<std::string, std::string> original_;
};

TEST_P(Repair, AFailedStepIsRolledBack) {
    int step = 1;
    int rolled_back = 0;
    for (; attempt({step, step}, false); ++step) {
        rolled_back += contents() == original_ ? 1 : 0;
        expect_restored(step);
    }
    EXPECT_NE(contents(), original_);
    EXPECT_GT(rolled_back, 35);
}

TEST_P(Repair, ADeathAtAnyStepIsNamedAndUndone) {
    int step = 1;
    for (; attempt({step, ever}, false); ++step) {
        EXPECT_TRUE(contents() == original_ || !find_unfinished_change(*host_).empty()) << step;
        expect_restored(step);
    }
    EXPECT_GT(step, 35);
}

TEST_P(Repair, AnUndoThatDiesAtAnyStepCanBeRepeated) {
    int step = 0;
    for (bool struck = true; struck;) {
        attempt({}, false);
        struck = attempt({++step, ever}, true);
        expect_restored(step);
    }
    EXPECT_GT(step, 15);
}

TEST_P(Repair, AFolderIsReplacedWholeOrNotAtAll) {
    int step = 0;
    for (bool published = false; !published;) {
        ++step;
        FaultyEditor editor({step, step});
        const RepairContext used = context(editor);
        try {
            FolderDraft draft(used, path("site"), 0);
            draft.write("first", "new");
            draft.write("package/second", "new");
            draft.publish();
            published = true;
        } catch (const Failure&) {
            ASSERT_EQ(contents(), original_) << "step " << step;
        }
    }
    EXPECT_GT(step, 8);
    EXPECT_TRUE(host_->is_file(path("site/package/second")));
    EXPECT_FALSE(host_->is_file(path("site/package/a.py")));
}

TEST_P(Repair, SpaceIsCheckedBeforeTheFirstChange) {
    FaultyEditor editor({.two_volumes = GetParam(), .free_bytes = 1000});
    RepairReport report;
    EXPECT_THROW(transact(context(editor), report, [&](Transaction& t) { make_changes(t); }),
                 Failure);
    EXPECT_TRUE(journal_folders(*host_).empty());
}

TEST_P(Repair, ASecondRunIsKeptOut) {
    FaultyEditor first({});
    FaultyEditor second({});
    const RepairContext holder = context(first);
    const Transaction running(holder);
    EXPECT_THROW(lock_state(context(second)), Failure);
}

TEST_P(Repair, AFolderIsLockedWhateverTheStateFolder) {
    FaultyEditor first({});
    FaultyEditor second({});
    for (const char* name : {"site", "site/not yet made"}) {
        EXPECT_NO_THROW(lock_folder(context(first), path(name)));
        EXPECT_THROW(lock_folder(context(second), path(name)), Failure);
    }
}

INSTANTIATE_TEST_SUITE_P(OnTwoVolumes, Repair, testing::Bool());

} // namespace
} // namespace cudoctor
