#include "apply/fix.hpp"

#include "cli/change.hpp"

namespace cudoctor {

ExitStatus run_fix(const Host& host, const Options& options, const TextStyle& style) {
    return run_change(host, options, style,
                      [&](const RepairContext& context, RepairReport& report) {
                          fix_target(context, options.collect, report);
                      });
}

} // namespace cudoctor
