#pragma once

#include "api/machine.hpp"
#include "model/pins.hpp"

namespace cudoctor::api {

/// Holds a list of pins, which is read anew for each machine because its markers may differ.
class PinFile {
public:
    /// `name` is a path, or "-" for standard input.
    static Result<PinFile> open(const Session& session, const std::string& name);
    /// The Python is `stated`, or else the list's own, or else the machine's.
    Result<PinsDiagnosis> judge(const Snapshot& machine, const Version& stated) const;

private:
    const Host* host_ = nullptr;
    std::string path_;
    std::string text_;
};

/// Returns the version of the Python that `check` takes by default, which may be unknown.
Version default_python_version(const Host& host);

} // namespace cudoctor::api
