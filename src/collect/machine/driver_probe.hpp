#pragma once

#include <string>
#include <string_view>

namespace cudoctor {

/// `cudoctor --probe-driver cuda|nvml LIBRARY` is the child process that asks the driver.
constexpr std::string_view driver_probe_flag = "--probe-driver";

[[noreturn]] void run_driver_probe(std::string_view api, const std::string& library);

} // namespace cudoctor
