#include "api/diff.hpp"
#include "base/lists.hpp"
#include "cli/command.hpp"
#include "render/difference.hpp"

namespace cudoctor {
namespace {

class DiffCommand final : public Subcommand {
public:
    Words words() const override { return Words::Many; }

    Result<ExitStatus> run(Invocation& call) override {
        const Strings& words = call.words;
        if (words.empty() || words.size() > 2 || contains(words, "")) {
            return Message("diff.usage");
        }
        const auto difference = api::diff(call.session, call.target(words.front()),
                                          call.target(words.size() == 2 ? words.back() : ""));
        if (!difference) {
            return difference.error();
        }
        call.print(call.json ? render_difference_json(*difference, call.language())
                             : render_difference_text(*difference, call.style));
        return status_of(difference->appeared);
    }
};

} // namespace

std::unique_ptr<Subcommand> make_diff_command() { return std::make_unique<DiffCommand>(); }

} // namespace cudoctor
