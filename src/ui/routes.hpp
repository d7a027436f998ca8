#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "os/http_server.hpp"
#include "ui/job.hpp"

namespace cudoctor::ui {

/// Answers the page's requests. docs/reference/page.md lists them.
class Routes {
public:
    using Clock = std::chrono::steady_clock;

    Routes(Board& board, Job& job, System system, Language language)
        : board_(&board), job_(&job), system_(std::move(system)), language_(language) {}

    HttpResponse answer(const std::string& route, const HttpRequest& request);
    /// Returns when a page last asked for the state, or nothing if none has.
    std::optional<Clock::time_point> last_contact() const;

private:
    HttpResponse get(const std::string& route, const HttpRequest& request, Language language);
    HttpResponse post(const std::string& route, const HttpRequest& request, Language language);
    HttpResponse state(const HttpRequest& request, Language language);
    HttpResponse explain(const HttpRequest& request, Language language) const;
    std::optional<std::size_t> card_of(const HttpRequest& request) const;

    Board* board_;
    Job* job_;
    System system_;
    Language language_;
    std::atomic<Clock::time_point> last_contact_ = Clock::time_point();
};

} // namespace cudoctor::ui
