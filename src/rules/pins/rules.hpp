#pragma once

#include "model/pins.hpp"

namespace cudoctor {

/// Judges a list before it is installed. An error is one that the installed files would show too.
PinsDiagnosis diagnose_pins(PinList list, const Machine& machine);

// Each of these judges a diagnosis that has its picks and its snapshot.
Findings check_picks_on_machine(const PinsDiagnosis& pins);
Findings check_picks_together(const PinsDiagnosis& pins);
Findings check_pin_coverage(const PinsDiagnosis& pins);

/// Quotes the pin with its file and line.
Evidence describe_pin(const Pin& pin);

} // namespace cudoctor
