// Reads pip's format: https://pip.pypa.io/en/stable/reference/requirements-file-format/
#include <re2/re2.h>

#include "base/credentials.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "collect/pins/pins.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t file_limit = 100;

// The expressions match bytes, since a comment may be in any code page.

/// Splits at blanks outside quotes. A backslash stays, since Windows' paths have them.
Strings split_options(std::string_view text) {
    static const RE2 word(R"re(\s*((?:"[^"]*"|'[^']*'|\S)+))re", RE2::Latin1);
    Strings words;
    re2::StringPiece rest(text.data(), text.size());
    for (std::string next; RE2::Consume(&rest, word, &next);) {
        words.push_back(replace_all(replace_all(next, "\"", ""), "'", ""));
    }
    return words;
}

/// Returns each option under its long name, with its value. An unknown option gives nullopt.
std::optional<NamedValues> parse_options(std::string_view text) {
    static const NamedValues with_value{
        {"-r", "--requirement"},   {"-c", "--constraint"},  {"-e", "--editable"},
        {"-i", "--index-url"},     {"-f", "--find-links"},  {"-C", "--config-settings"},
        {"", "--extra-index-url"}, {"", "--hash"},          {"", "--trusted-host"},
        {"", "--no-binary"},       {"", "--only-binary"},   {"", "--use-feature"},
        {"", "--global-option"},   {"", "--install-option"}};
    static const Strings flags{"--no-index", "--pre", "--prefer-binary", "--require-hashes"};
    const Strings words = split_options(text);
    NamedValues options;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const bool is_long = words[i].starts_with("--");
        const std::string name =
            is_long ? std::string(before(words[i], "=")) : words[i].substr(0, 2);
        std::string value =
            is_long ? std::string(after(words[i], "=")) : words[i].substr(name.size());
        // pip takes the start of a long name too, as in --extra-index.
        const auto* const known = find_first(with_value, [&](const auto& names) {
            return is_long ? name.size() > 4 && names.second.starts_with(name)
                           : !name.empty() && names.first == name;
        });
        if (contains(flags, name)) {
            options.emplace_back(name, "");
        } else if (known == nullptr || (value.empty() && i + 1 == words.size())) {
            return std::nullopt;
        } else {
            options.emplace_back(known->second, value.empty() ? words[++i] : value);
        }
    }
    return options;
}

class RequirementsReader {
public:
    explicit RequirementsReader(PinReader& reader) : reader_(&reader) {}

    Result<void> read(const std::string& path, std::string_view text, bool constrains) {
        static const RE2 comment(R"((?:^|\s)#.*)", RE2::Latin1);
        files_.push_back(reader_->host().real_path(path));
        std::string joined;
        std::int64_t number = 0;
        std::int64_t start = 1;
        const std::string plain =
            replace_all(replace_all(std::string(text), "\r\n", "\n"), "\r", "\n");
        for (std::string line : split(plain + "\n", '\n')) {
            start = joined.empty() ? number + 1 : start;
            ++number;
            RE2::Replace(&line, comment, "");
            joined += line;
            if (joined.ends_with('\\')) {
                joined.pop_back();
                continue;
            }
            const Pin pin{.place = reader_->place_of(path, start), .is_constraint = constrains};
            if (auto done = take_line(path, std::string(trim(std::exchange(joined, {}))), pin);
                !done) {
                return done;
            }
        }
        return {};
    }

private:
    Result<void> take_line(const std::string& path, const std::string& line, Pin pin) {
        static const RE2 parts(R"((.*?)((?:^|\s)-.*)?)", RE2::Latin1);
        std::string requirement;
        std::string rest;
        const auto options =
            RE2::FullMatch(line, parts, &requirement, &rest) ? parse_options(rest) : std::nullopt;
        if (!options) {
            return bad_line(pin.place, line);
        }
        if (!requirement.empty()) {
            pin.has_idle_index = std::ranges::any_of(*options, [](const auto& option) {
                return option.first.ends_with("index-url") || option.first == "--find-links";
            });
            return reader_->add_requirement(requirement, std::move(pin));
        }
        for (const auto& [name, value] : *options) {
            if (auto done = take_option(path, name, value, pin); !done) {
                return done;
            }
        }
        return {};
    }

    Result<void> take_option(const std::string& path, const std::string& name,
                             const std::string& value, const Pin& pin) {
        PinList& list = reader_->list();
        if (name == "--requirement" || name == "--constraint") {
            return include(path, value, pin, name == "--constraint");
        }
        if (name == "--editable") {
            list.unread.push_back(hide_credentials(value));
        } else if (name == "--no-index") {
            list.uses_pypi = false;
        } else if (name == "--index-url") { // A later one replaces all the indexes before it.
            std::erase_if(list.indexes,
                          [&](const std::string& url) { return !contains(links_, url); });
            list.uses_pypi = false;
            list.indexes.push_back(hide_credentials(value));
        } else if (name == "--extra-index-url" || name == "--find-links") {
            list.indexes.push_back(hide_credentials(value));
            append(links_, name == "--find-links" ? Strings{list.indexes.back()} : Strings());
        }
        return {};
    }

    Result<void> include(const std::string& from, const std::string& name, const Pin& pin,
                         bool constrains) {
        const Host& host = reader_->host();
        if (has_text(name, "://") || has_text(name, "${")) {
            reader_->list().unread.push_back(hide_credentials(name));
            return {};
        }
        const std::string path = host.paths().absolute(name, host.paths().parent(from));
        if (contains(files_, host.real_path(path))) {
            return {};
        }
        const auto text = files_.size() < file_limit ? host.read_text(path) : FileError::TooLarge;
        if (!text) {
            return Message("pins.bad-include")
                .with("place", pin.place)
                .with("reason", unreadable(path, text.error()));
        }
        return read(path, *text, constrains);
    }

    PinReader* reader_;
    Strings files_;
    Strings links_;
};

} // namespace

Result<void> read_requirements(PinReader& reader, const std::string& path, std::string_view text) {
    return RequirementsReader(reader).read(path, text, false);
}

} // namespace cudoctor
