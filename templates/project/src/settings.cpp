#include "settings.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <string_view>
#include <utility>

namespace app {
namespace {

using Kind = SettingsError::Kind;

void append_utf8(char32_t code, std::string& text) {
    const unsigned extra =
        (code >= 0x80 ? 1U : 0U) + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    const unsigned lead = extra == 0 ? 0 : 0xFF80U >> extra;
    text += static_cast<char>(lead | code >> (6 * extra));
    for (unsigned left = extra; left > 0; --left) {
        text += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3FU));
    }
}

/// Notepad and PowerShell save with a byte-order mark, and may choose UTF-16.
std::string decode(const std::string& bytes) {
    const bool big_endian = bytes.rfind("\xFE\xFF", 0) == 0;
    if (!big_endian && bytes.rfind("\xFF\xFE", 0) != 0) {
        return bytes.substr(bytes.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0);
    }
    const auto unit = [&](std::size_t at) {
        return static_cast<char32_t>(static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) *
                                         256U +
                                     static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]));
    };
    std::string text;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (code >= 0xD800 && code < 0xDC00 && at + 3 < bytes.size()) {
            at += 2;
            code = 0x10000 + (code - 0xD800) * 0x400 + unit(at) % 0x400;
        }
        append_utf8(code, text);
    }
    return text;
}

/// Also trims no-break spaces and Chinese full-width spaces, which look like ordinary ones.
std::string trim(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\xC2\xA0", "\xE3\x80\x80"}) {
            text.remove_prefix(text.substr(0, space.size()) == space ? space.size() : 0);
            const std::size_t last = text.size() - std::min(text.size(), space.size());
            text.remove_suffix(text.substr(last) == space ? space.size() : 0);
        }
    }
    return std::string(text);
}

std::string lower(std::string text) {
    for (char& c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

/// A comment starts a line or follows a space, outside quotes.
std::string without_comment(const std::string& line) {
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        quoted = line[at] == '"' ? !quoted : quoted;
        const bool apart = at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t';
        if (!quoted && apart && (line[at] == '#' || line[at] == ';')) {
            return trim(line.substr(0, at));
        }
    }
    return trim(line);
}

std::string unquoted(const std::string& text) {
    const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return quoted ? text.substr(1, text.size() - 2) : text;
}

class Parser {
public:
    void read_line(const std::string& line) {
        ++number_;
        line_ = without_comment(line);
        const std::size_t equals = line_.find('=');
        if (line_.empty()) {
            return;
        }
        if (line_.front() == '[' && line_.back() == ']') {
            enter_section(trim(line_.substr(1, line_.size() - 2)));
            return;
        }
        if (equals == std::string::npos) {
            fail(Kind::Syntax);
        }
        const std::string key = lower(trim(line_.substr(0, equals)));
        value_ = unquoted(trim(line_.substr(equals + 1)));
        note_once(heading_ + "]" + key);
        if (section_ == "input") {
            set_input(key, settings_.inputs.back());
        } else if (!set_model(section_ + "." + key) && !set_run(section_ + "." + key) &&
                   !set_tensorrt(section_ + "." + key)) {
            fail(Kind::UnknownKey);
        }
    }

    Settings finish() {
        if (settings_.graph.empty()) {
            throw SettingsError(Kind::Absent, 0, "[model] graph");
        }
        if (settings_.device.empty()) { // Any default would be a silent surprise.
            throw SettingsError(Kind::Absent, 0, "[run] device");
        }
        for (const auto& input : settings_.inputs) {
            for (const char* key : {"min", "opt", "max"}) {
                if (const std::string heading = "input " + input.name;
                    seen_.count(heading + "]" + key) == 0) {
                    throw SettingsError(Kind::Absent, 0, "[" + heading + "] " + key);
                }
            }
        }
        return settings_;
    }

private:
    [[noreturn]] void fail(Kind kind, const std::string& allowed = "") const {
        throw SettingsError(kind, number_, line_, allowed);
    }

    void note_once(const std::string& what) {
        if (!seen_.insert(what).second) {
            fail(Kind::Repeated);
        }
    }

    void enter_section(const std::string& heading) {
        const std::size_t gap = std::min(heading.find_first_of(" \t"), heading.size());
        const std::string name = unquoted(trim(heading.substr(gap)));
        section_ = lower(heading.substr(0, gap));
        heading_ = section_ + " " + name;
        if (section_ == "input" && !name.empty()) {
            note_once(heading_);
            settings_.inputs.emplace_back().name = name;
        } else if (!name.empty() ||
                   (section_ != "model" && section_ != "run" && section_ != "tensorrt")) {
            fail(Kind::UnknownSection);
        }
    }

    std::string one_of(const std::string& choices) const {
        std::string value = lower(value_);
        if (value.find(',') != std::string::npos ||
            (", " + choices + ",").find(", " + value + ",") == std::string::npos) {
            fail(Kind::BadValue, choices);
        }
        return value;
    }

    bool flag() const { return one_of("true, false") == "true"; }

    int number(const std::string& text, int least, const std::string& allowed) const {
        int value = 0;
        const char* const end = text.data() + text.size();
        if (const auto parsed = std::from_chars(text.data(), end, value);
            parsed.ec != std::errc() || parsed.ptr != end || value < least) {
            fail(Kind::BadValue, allowed);
        }
        return value;
    }

    int number(int least) const {
        return number(value_, least,
                      std::to_string(least) + ", " + std::to_string(least + 1) + ", ...");
    }

    /// Returns an empty shape for a scalar.
    std::vector<int> shape() const {
        const bool bracketed = value_.size() >= 2 && value_.front() == '[' && value_.back() == ']';
        const std::string list = trim(bracketed ? value_.substr(1, value_.size() - 2) : value_);
        std::vector<int> sizes;
        for (std::size_t at = 0; at < list.size();) {
            const std::size_t comma = std::min(list.find(',', at), list.size());
            sizes.push_back(number(trim(list.substr(at, comma - at)), 0, "1, 3, 224, 224"));
            at = comma + 1;
        }
        return sizes;
    }

    bool set_model(const std::string& key) {
        if (key == "model.graph") {
            settings_.graph = value_;
        } else if (key == "model.weights") {
            settings_.weights = value_;
        } else {
            return false;
        }
        return true;
    }

    bool set_run(const std::string& key) {
        if (key == "run.device") {
            settings_.device = one_of("cpu, gpu");
        } else if (key == "run.gpu") {
            settings_.gpu = number(0);
        } else if (key == "run.memory_pool_mb") {
            settings_.memory_pool_mb = number(1);
        } else if (key == "run.precision") {
            settings_.precision = one_of("fp32, fp16, int8");
        } else if (key == "run.fall_back_to_cpu") {
            settings_.fall_back_to_cpu = flag();
        } else if (key == "run.cpu_threads") {
            settings_.cpu_threads = number(1);
        } else {
            return false;
        }
        return true;
    }

    bool set_tensorrt(const std::string& key) {
        if (key == "tensorrt.enabled") {
            settings_.tensorrt = flag();
        } else if (key == "tensorrt.workspace_mb") {
            settings_.workspace_mb = number(1);
        } else if (key == "tensorrt.min_subgraph_size") {
            settings_.min_subgraph_size = number(0);
        } else if (key == "tensorrt.engine_cache") {
            settings_.engine_cache = value_;
            if (value_.empty()) {
                fail(Kind::BadValue, "cache");
            }
        } else if (key == "tensorrt.calibration_data") {
            settings_.calibration_data = value_;
        } else {
            return false;
        }
        return true;
    }

    void set_input(const std::string& key, InputSettings& input) const {
        if (key == "type") {
            input.type = one_of("float32, float64, int64, int32, int8, uint8, bool");
        } else if (key == "min") {
            input.min = shape();
        } else if (key == "opt") {
            input.opt = shape();
        } else if (key == "max") {
            input.max = shape();
        } else {
            fail(Kind::UnknownKey);
        }
    }

    Settings settings_;
    std::set<std::string> seen_;
    int number_ = 0;
    std::string line_;
    std::string section_;
    std::string heading_;
    std::string value_;
};

const char* complaint(Kind kind) {
    switch (kind) {
    case Kind::Syntax:
        return "is neither a [section] nor a key = value";
    case Kind::UnknownSection:
        return "is no known section";
    case Kind::UnknownKey:
        return "is no setting of its section";
    case Kind::Repeated:
        return "is given twice";
    case Kind::BadValue:
        return "has a wrong value; it takes values like ";
    case Kind::Absent:
        break;
    }
    return "is missing";
}

} // namespace

SettingsError::SettingsError(Kind why, int where, std::string what_it_says, std::string would_do)
    : kind(why), line(where), text(std::move(what_it_says)), allowed(std::move(would_do)),
      message((line > 0 ? "line " + std::to_string(line) + ": \"" : "\"") + text + "\" " +
              complaint(kind) + allowed) {}

Settings parse_settings(const std::string& bytes) {
    const std::string text = decode(bytes);
    Parser parser;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
        parser.read_line(text.substr(at, end - at));
        at = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    return parser.finish();
}

std::string file_name_of_tensor(std::string name) {
    for (char& c : name) {
        const bool control = static_cast<unsigned char>(c) < ' ';
        c = control || std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos ? '_' : c;
    }
    return name + ".npy";
}

} // namespace app
