#include "collect/pins/pins.hpp"

#include <algorithm>

#include "base/credentials.hpp"
#include "base/encoding.hpp"
#include "base/endings.hpp"
#include "collect/files/file_name.hpp"
#include "formats/documents.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t pin_limit = 5000;

bool is_address(std::string_view text) {
    const std::string_view start = before(before(text, " @"), ";");
    return !has_text(before(text, "://"), "@") &&
           (start.starts_with('.') || start.find_first_of("/\\") != std::string_view::npos ||
            has_ending(trim(start), {".whl", ".zip", ".tar.gz"}));
}

/// A wheel's name tells its package and its version.
void read_address(const std::string& url, Pin& pin) {
    pin.url = hide_credentials(url);
    const DecodedName name = decode_name(replace_all(url, "\\", "/"));
    if (name.kind == FileKind::Wheel && !name.build.package.empty()) {
        pin.dependency = {name.build.package, "==" + name.build.version};
    }
}

PinFormat format_of(const std::string& path) {
    if (has_ending(path, {".yml", ".yaml"})) {
        return PinFormat::CondaEnvironment;
    }
    if (has_ending(path, {".toml"})) {
        return PinFormat::Pyproject;
    }
    return has_ending(path, {"uv.lock"}) ? PinFormat::UvLock : PinFormat::Requirements;
}

Result<void> read_document(PinReader& reader, const std::string& path, std::string_view text) {
    const PinFormat format = reader.list().format;
    if (format == PinFormat::Requirements) {
        return read_requirements(reader, path, text);
    }
    const bool is_yaml = format == PinFormat::CondaEnvironment;
    const auto root = is_yaml ? read_yaml(text) : read_toml(text);
    if (!root) {
        return Message("pins.invalid")
            .with("place", reader.place_of(path, root.error()))
            .with("format", is_yaml ? "YAML" : "TOML");
    }
    if (is_yaml) {
        return read_conda_environment(reader, path, *root);
    }
    return format == PinFormat::Pyproject ? read_pyproject(reader, path, *root)
                                          : read_uv_lock(reader, path, *root);
}

} // namespace

bool names_pins(const std::string& target) {
    return target == "-" || equal_ignoring_case(base_name(target), "requirements.lock") ||
           has_ending(target, {".txt", ".in", ".pip", ".freeze"}) ||
           format_of(target) != PinFormat::Requirements;
}

Message bad_line(const std::string& place, std::string_view text) {
    constexpr std::size_t shown_limit = 100;
    const std::u16string shown = to_utf16(hide_credentials(trim(text))).substr(0, shown_limit);
    return Message("pins.bad-line").with("place", place).with("text", to_utf8(shown));
}

Result<PinList> PinReader::read(const std::string& path, std::string_view text) {
    list_ = {.path = path, .format = format_of(path), .python = subject_.python};
    const auto done = read_document(*this, path, text);
    return done ? Result<PinList>(std::move(list_)) : done.error();
}

void PinReader::ask_for_python(const Dependency& wanted) {
    const std::string present = subject_.python.first(2).text();
    if (is_python_stated_ || wanted.specifiers.empty() ||
        (!present.empty() && wanted.overlaps({"python", "==" + present + ".*"}))) {
        return;
    }
    subject_.python = wanted.floor().first(2);
    const Version next{subject_.python.major(), subject_.python.minor() + 1};
    const bool is_exact = !wanted.allows(next.text());
    list_.python = is_exact ? subject_.python : Version();
}

std::optional<bool> PinReader::holds(std::string_view marker) const {
    // An unknown version would satisfy both of two markers that exclude each other.
    MarkerSubject subject = subject_;
    subject.python = subject.python.known() ? subject.python : Version{3, 12};
    return trim(marker).empty() ? true : evaluate_marker(marker, subject);
}

std::string PinReader::place_of(const std::string& path, std::int64_t line) const {
    const Paths paths = host_->paths();
    const std::string folder = paths.parent(list_.path);
    return (paths.is_within(path, folder) ? paths.relative(path, folder) : path) + ":" +
           std::to_string(line);
}

Result<void> PinReader::add_requirement(std::string_view text, Pin pin) {
    std::string marker(after(text, "; "));
    if (is_address(text)) {
        read_address(std::string(trim(before(text, "; "))), pin);
    } else if (auto line = DependencyLine::parse(trim(text))) {
        pin.dependency = std::move(line->dependency);
        pin.extras = std::move(line->extras);
        marker = std::move(line->marker);
        if (!line->url.empty()) {
            read_address(line->url, pin);
        }
    } else {
        return bad_line(pin.place, text);
    }
    const auto applies = holds(marker);
    if (!applies) {
        return bad_line(pin.place, text);
    }
    if (list_.pins.size() + list_.unread.size() >= pin_limit) {
        return Message("pins.too-many").with("count", static_cast<std::int64_t>(pin_limit));
    }
    if (*applies && pin.dependency.package.empty()) {
        list_.unread.push_back(pin.url);
    } else if (*applies) {
        list_.pins.push_back(std::move(pin));
    }
    return {};
}

} // namespace cudoctor
