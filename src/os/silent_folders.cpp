#include "os/silent_folders.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <memory>
#include <mutex>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// A name that no cache of the system's holds, so that the server is asked.
constexpr std::string_view absent_name = "cudoctor-looks-for-nothing";

/// For a thread that may never end, so nothing waits for it, even at exit. It is not detached:
/// MinGW 10 then hands the record of a thread that is still exiting to the next one, which crashes.
void leave_behind(std::future<void> walk) {
    static auto* const walks = new std::vector<std::future<void>>;
    static std::mutex mutex;
    const std::scoped_lock held(mutex);
    walks->push_back(std::move(walk));
}

/// Walks each route in a thread of its own, and returns where those are that have not arrived. They
/// are left behind.
Strings find_stuck(const std::vector<Strings>& routes, Touch touch,
                   std::chrono::milliseconds patience) {
    struct Board {
        std::mutex mutex;
        Strings places; ///< Empty for one that has arrived.
    };
    const auto board = std::make_shared<Board>();
    for (const auto& route : routes) {
        board->places.push_back(route.front());
    }
    // Not a condition variable: its steady time limit takes glibc 2.30.
    std::vector<std::future<void>> arrivals;
    for (const auto& route : routes) {
        const auto report = [board, index = arrivals.size()](const std::string& place) {
            const std::scoped_lock held(board->mutex);
            board->places[index] = place;
        };
        const auto walk = [report, route, touch] {
            for (const auto& place : route) {
                report(place);
                touch(place);
            }
            report("");
        };
        arrivals.push_back(std::async(std::launch::async | std::launch::deferred, walk));
    }
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (auto& arrival : arrivals) {
        if (arrival.wait_until(deadline) == std::future_status::timeout) {
            leave_behind(std::move(arrival));
        } else {
            arrival.get(); // Walks it here, if the system had no thread to give.
        }
    }
    const std::scoped_lock held(board->mutex);
    Strings stuck = board->places;
    std::erase(stuck, "");
    return stuck;
}

/// From the top down, so that it sticks at the mount or share and not at one folder on it.
Strings route_to(const Paths& paths, const std::string& path) {
    Strings route{path};
    while (paths.parent(route.back()) != route.back()) {
        route.push_back(paths.parent(route.back()));
    }
    std::ranges::reverse(route);
    return route;
}

} // namespace

Strings SilentFolders::find(const Paths& paths, const Strings& folders, Touch touch) {
    using namespace std::chrono_literals;
    constexpr std::size_t thread_limit = 256;
    Strings probes;
    for (const auto& folder : folders) {
        if (paths.is_absolute(folder) && asked_.insert(folder).second && !holds(paths, folder)) {
            probes.push_back(paths.join(paths.normal(folder), absent_name));
        }
    }
    // One thread is enough for a healthy machine.
    if (!probes.empty() && !find_stuck({probes}, touch, 250ms).empty()) {
        std::vector<Strings> routes(std::min(probes.size(), thread_limit));
        for (std::size_t i = 0; i < probes.size(); ++i) {
            append(routes[i % routes.size()], route_to(paths, probes[i]));
        }
        for (const auto& place : find_stuck(routes, touch, 5s)) {
            add_once(roots_, place.ends_with(absent_name) ? paths.parent(place) : place);
        }
    }
    Strings silent = folders;
    std::erase_if(silent, [&](const std::string& folder) { return !holds(paths, folder); });
    return silent;
}

bool SilentFolders::holds(const Paths& paths, const std::string& path) const {
    return std::ranges::any_of(
        roots_, [&](const std::string& root) { return paths.is_within(path, root); });
}

} // namespace cudoctor
