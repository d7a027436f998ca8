#include "model/pins.hpp"

#include <algorithm>
#include <set>

namespace cudoctor {

Strings unjudged_packages(const PinsDiagnosis& pins) {
    std::set<std::string> names;
    for (const auto& pin : pins.list.pins) {
        if (!pin.is_constraint && std::ranges::none_of(pins.picks, [&](const Pick& pick) {
                return pick.build && !pick.is_implied && pick.pin.from_conda == pin.from_conda &&
                       (pick.pin.dependency.package == pin.dependency.package ||
                        (pin.from_conda && pick.pin.place == pin.place));
            })) {
            names.insert(pin.dependency.package);
        }
    }
    return {names.begin(), names.end()};
}

} // namespace cudoctor
