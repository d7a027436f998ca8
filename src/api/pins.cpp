#include "api/pins.hpp"

#include "base/unreadable.hpp"
#include "collect/locate/choice.hpp"
#include "collect/pins/pins.hpp"
#include "collect/python/python.hpp"
#include "os/stream.hpp"
#include "os/text_encoding.hpp"
#include "rules/pins/rules.hpp"

namespace cudoctor::api {
namespace {

FileResult<std::string> read_input() {
    constexpr std::size_t size_limit = std::size_t{16} << 20U;
    std::string bytes;
    const auto done = read_standard_input([&](std::string_view more) {
        bytes += more;
        return bytes.size() <= size_limit;
    });
    if (!done || bytes.size() > size_limit) {
        return done ? FileError::TooLarge : done.error();
    }
    return to_text(bytes).text;
}

} // namespace

Result<PinFile> PinFile::open(const Session& session, const std::string& name) {
    PinFile file;
    file.host_ = session.host;
    file.path_ = session.host->absolute(name);
    auto text = name == "-" ? read_input() : session.host->read_text(file.path_);
    if (!text) {
        return text.error() == FileError::Missing
                   ? Message("target.missing").with("path", file.path_)
                   : unreadable(file.path_, text.error());
    }
    file.text_ = std::move(*text);
    return file;
}

Result<PinsDiagnosis> PinFile::judge(const Snapshot& machine, const Version& stated) const {
    const Version own = machine.python ? machine.python->version : Version();
    auto list =
        PinReader(*host_, {machine.system.os, stated.known() ? stated : own}, stated.known())
            .read(path_, text_);
    if (!list) {
        return list.error();
    }
    if (machine.system.architecture == Architecture::Arm64) {
        return Message("plan.not-x64");
    }
    return diagnose_pins(std::move(*list), machine);
}

Version default_python_version(const Host& host) {
    Collector collector(host, false);
    const auto chosen = choose_python(collector, "", true);
    return chosen && !chosen->executable.empty()
               ? collect_python(collector, chosen->executable).version
               : Version();
}

} // namespace cudoctor::api
