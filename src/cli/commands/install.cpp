#include "apply/install.hpp"

#include "cli/change.hpp"

namespace cudoctor {

ExitStatus run_install(const Host& host, const Options& options, const TextStyle& style) {
    if (options.items.empty()) {
        return refuse(Message("install.nothing-named"), options);
    }
    const RepairFlags& flags = options.repair;
    return run_change(
        host, options, style, [&](const RepairContext& context, RepairReport& report) {
            install_items(context, options.collect,
                          {options.items, {flags.into.value_or(""), flags.cuda}, flags.through_pip},
                          report);
        });
}

} // namespace cudoctor
