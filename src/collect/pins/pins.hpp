#pragma once

#include <string>
#include <string_view>

#include "base/data.hpp"
#include "model/pins.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// True if the name is that of a list of pins. "-" stands for standard input.
bool names_pins(const std::string& target);

/// Reads a list of pins for one machine. It runs nothing and uses no network.
class PinReader {
public:
    /// Unless `is_python_stated`, the list's own Python outranks that of `subject`.
    PinReader(const Host& host, MarkerSubject subject, bool is_python_stated)
        : host_(&host), subject_(std::move(subject)), is_python_stated_(is_python_stated) {}

    /// `text` is the content of `path`, whose name tells the format. An error names the bad line.
    Result<PinList> read(const std::string& path, std::string_view text);

    // The readers of each format use the members below.
    const Host& host() const { return *host_; }
    PinList& list() { return list_; }
    /// Takes the Python that the list asks for, or forgets one that it rules out.
    void ask_for_python(const Dependency& wanted);
    /// Returns nullopt if the marker is invalid.
    std::optional<bool> holds(std::string_view marker) const;
    std::string place_of(const std::string& path, std::int64_t line) const;
    /// Adds a PEP 508 requirement, or a wheel's or a folder's address, if its marker holds.
    Result<void> add_requirement(std::string_view text, Pin pin);

private:
    const Host* host_;
    MarkerSubject subject_;
    bool is_python_stated_;
    PinList list_;
};

Message bad_line(const std::string& place, std::string_view text);
Result<void> read_requirements(PinReader& reader, const std::string& path, std::string_view text);
Result<void> read_pyproject(PinReader& reader, const std::string& path, const DataNode& root);
Result<void> read_uv_lock(PinReader& reader, const std::string& path, const DataNode& root);
Result<void> read_conda_environment(PinReader& reader, const std::string& path,
                                    const DataNode& root);

} // namespace cudoctor
