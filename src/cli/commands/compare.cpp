#include <charconv>
#include <cmath>

#include "api/compare.hpp"
#include "cli/command.hpp"
#include "deploy/compare/compare.hpp"
#include "render/comparison.hpp"

namespace cudoctor {
namespace {

void declare_limit(OptionList& options, const std::string& name, std::optional<double>& limit) {
    options.option(
        name,
        [&limit](const std::string& typed) {
            const char* const end = typed.data() + typed.size();
            const auto parsed = std::from_chars(typed.data(), end, limit.emplace());
            return parsed.ec == std::errc() && parsed.ptr == end && std::isfinite(*limit) &&
                   *limit >= 0;
        },
        "0, 0.001, 1e-5, ...");
}

class CompareCommand final : public Subcommand {
public:
    Words words() const override { return Words::Many; }

    void declare(OptionList& options) override {
        declare_limit(options, "--atol", request_.atol);
        declare_limit(options, "--rtol", request_.rtol);
        options.option(
            "--precision",
            [this](const std::string& typed) {
                request_.preset =
                    lower(typed) == "fp16" ? api::fp16_tolerance : api::fp32_tolerance;
                return lower(typed) == "fp16" || lower(typed) == "fp32";
            },
            "fp32, fp16");
        options.option(
            "--dtype",
            [this](const std::string& typed) {
                request_.raw_type = number_type_named(typed);
                // "i8" and "u8" are ambiguous: NumPy counts bytes, and file extensions count bits.
                return !request_.raw_type.empty() && typed.size() != 2;
            },
            "float32, float16, float64, int32, int64, uint8, ...");
    }

    Result<ExitStatus> run(Invocation& call) override {
        if (call.words.size() != 2 || call.words.front().empty() || call.words.back().empty()) {
            return Message("compare.usage");
        }
        request_.a = call.words.front();
        request_.b = call.words.back();
        const auto result = api::compare(call.session, request_);
        if (!result) {
            return result.error();
        }
        const auto& [comparison, findings] = *result;
        call.print(call.json ? render_comparison_json(comparison, findings, call.language())
                             : render_comparison_text(comparison, findings, call.style));
        return status_of(findings);
    }

private:
    api::CompareRequest request_;
};

} // namespace

std::unique_ptr<Subcommand> make_compare_command() { return std::make_unique<CompareCommand>(); }

} // namespace cudoctor
