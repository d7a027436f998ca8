#include "ui/board.hpp"

#include <algorithm>
#include <numeric>

#include "api/change.hpp"

namespace cudoctor::ui {

Overview Board::overview() const {
    const std::scoped_lock held(mutex_);
    return overview_;
}

std::int64_t Board::version() const {
    const std::scoped_lock held(mutex_);
    return overview_.version;
}

api::Target Board::target(const std::string& name) const {
    return {
        {.target = name, .driver_time_limit = options_.driver_time_limit, .shell = options_.shell}};
}

void Board::update(const std::function<void(Overview&)>& change) {
    const std::scoped_lock held(mutex_);
    change(overview_);
    ++overview_.version;
}

std::vector<std::size_t> Board::place(const FoundEnvironments& all) {
    const Paths paths = session_.host->paths();
    std::vector<std::size_t> places;
    update([&](Overview& overview) {
        for (const auto& found : all) {
            const auto known = std::ranges::find_if(overview.cards, [&](const Card& card) {
                return paths.same(card.found.prefix, found.prefix) && card.found.name == found.name;
            });
            places.push_back(static_cast<std::size_t>(known - overview.cards.begin()));
            if (known == overview.cards.end()) {
                overview.cards.push_back({found});
            }
        }
    });
    return places;
}

void Board::check(const std::vector<std::size_t>& cards) {
    const std::scoped_lock alone(checking_);
    const Overview known = overview();
    FoundEnvironments all;
    for (const std::size_t index : cards) {
        all.push_back(known.cards[index].found);
    }
    api::check_environments(
        session_, target(), all, [&](std::size_t index, CheckedEnvironment checked) {
            if (checked.snapshot) {
                api::mark_manual_fixes(session_, *checked.snapshot, checked.findings);
            }
            update([&](Overview& overview) {
                overview.cards[cards[index]].checked =
                    std::make_shared<CheckedEnvironment>(std::move(checked));
            });
        });
}

void Board::refresh() {
    std::vector<std::size_t> cards(overview().cards.size());
    std::iota(cards.begin(), cards.end(), 0);
    check(cards);
    if (const auto listing = api::undo(session_, {}, {.list = true})) {
        update([&](Overview& overview) {
            overview.history = listing->report().changes.value_or(std::vector<RecordedChange>());
        });
    }
}

void Board::search() {
    update([&](Overview& state) {
        if (std::exchange(state.is_searching, true)) {
            return;
        }
        search_ = std::async(std::launch::async, [this] {
            const auto machine =
                std::make_shared<Snapshot>(api::look_at_machine(session_, target()));
            update([&](Overview& overview) { overview.machine = machine; });
            const Discovery discovery = api::find_environments(session_, {}).value_or({});
            place(discovery.environments);
            refresh();
            update([&](Overview& overview) {
                overview.silent = discovery.silent;
                overview.unfinished = discovery.unfinished;
                overview.is_searching = false;
            });
        });
    });
}

Result<std::size_t> Board::add(const std::string& target) {
    const auto one = api::find_environment(session_, target);
    const FoundEnvironments all =
        one ? FoundEnvironments{*one}
            : api::find_environments(session_, {target}).value_or({}).environments;
    if (all.empty()) {
        return session_.host->is_folder(session_.host->absolute(target))
                   ? Message("ui.nothing-there").with("path", target)
                   : one.error();
    }
    const std::vector<std::size_t> cards = place(all);
    check(cards);
    return cards.front();
}

} // namespace cudoctor::ui
