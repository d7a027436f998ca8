#include "collect/python/activation/posix_commands.hpp"

#include <array>

#include "base/lists.hpp"
#include "collect/python/activation/posix_words.hpp"

namespace cudoctor {
namespace {

Truth is_filled(const std::string& text) {
    if (!trim(text, unknown_text).empty()) {
        return Truth::Yes;
    }
    return text.empty() ? Truth::No : Truth::Maybe;
}

Truth test_one(const ScriptState& state, const std::string& flag, const std::string& operand) {
    if (flag == "-n" || flag == "-z") {
        return flag == "-n" ? is_filled(operand) : opposite(is_filled(operand));
    }
    const std::string path = native_path(state.host(), operand);
    if (flag == "-d" || flag == "-f") {
        return state.exists(path, flag == "-d" ? EntryKind::Folder : EntryKind::File);
    }
    return contains(std::array{"-e", "-r", "-x", "-s"}, flag) ? state.exists(path, {})
                                                              : Truth::Maybe;
}

Truth test_two(const Strings& words, bool takes_patterns) {
    const std::string& sign = words[1];
    if (!contains(std::array{"=", "==", "!=", "-eq", "-ne"}, sign)) {
        return Truth::Maybe;
    }
    Truth equal = is_known(words[0] + words[2]) ? truth_of(words[0] == words[2]) : Truth::Maybe;
    equal = takes_patterns ? matches_pattern(words[0], words[2]) : equal;
    return sign == "!=" || sign == "-ne" ? opposite(equal) : equal;
}

Truth test_simple(const ScriptState& state, Strings words, bool takes_patterns) {
    const bool negated = words.size() > 1 && words.front() == "!";
    words.erase(words.begin(), words.begin() + (negated ? 1 : 0));
    Truth result = Truth::Maybe;
    if (words.size() < 2) {
        result = is_filled(join(words, ""));
    } else if (words.size() == 2) {
        result = test_one(state, words[0], words[1]);
    } else if (words.size() == 3) {
        result = test_two(words, takes_patterns);
    }
    return negated ? opposite(result) : result;
}

} // namespace

Truth evaluate_test(const ScriptState& state, const Strings& arguments, bool takes_patterns) {
    Truth any = Truth::No;
    Truth all = Truth::Yes;
    Strings words;
    for (const auto& word : arguments) {
        const bool is_or = word == "-o" || word == "||";
        if (words.empty() || (!is_or && word != "-a" && word != "&&")) {
            words.push_back(word);
            continue;
        }
        all = both(all, test_simple(state, std::exchange(words, {}), takes_patterns));
        any = is_or ? either(any, std::exchange(all, Truth::Yes)) : any;
    }
    return either(any, both(all, test_simple(state, words, takes_patterns)));
}

std::string predict_output(const ScriptState& state, const Strings& command) {
    const Host& host = state.host();
    const std::string& program = command.front();
    Strings operands(command.begin() + 1, command.end());
    std::erase_if(operands, [](const std::string& word) { return word.starts_with('-'); });
    if (program == "echo" || program == "pwd") {
        return program == "echo" ? join(operands, " ") : state.text("PWD");
    }
    if (program == "uname" && (command.size() == 1 || command[1] == "-s")) {
        return host.is_windows() ? "MINGW64_NT" : "Linux";
    }
    if (operands.size() != 1 || !is_known(operands.front())) {
        return unknown_text;
    }
    const std::string& path = operands.front();
    if (program == "cygpath") {
        return contains(command, "-w") ? from_git_bash_list(path) : to_git_bash_list(path);
    }
    if (program == "dirname" || program == "basename") {
        const std::string whole = path.substr(0, path.find_last_not_of('/') + 1);
        const std::size_t slash = whole.find_last_of(host.is_windows() ? "/\\" : "/");
        const std::string folder =
            slash == std::string::npos ? "." : whole.substr(0, std::max<std::size_t>(slash, 1));
        return program == "dirname" ? folder : whole.substr(slash + 1);
    }
    if (program == "realpath" || (program == "readlink" && contains(command, "-f"))) {
        return host.real_path(host.paths().absolute(native_path(host, path), state.text("PWD")));
    }
    return unknown_text;
}

bool manages_variables(const Strings& command) {
    return contains(std::array{"module", "ml", "spack", "conda", "mamba", "micromamba"},
                    command.front()) &&
           (command.front() == "ml" || contains(command, "load") || contains(command, "add") ||
            contains(command, "activate") || contains(command, "purge") ||
            contains(command, "swap"));
}

std::string to_git_bash_list(const std::string& windows_list) {
    Strings entries = split(windows_list, ';');
    for (auto& entry : entries) {
        if (entry.size() > 1 && entry[1] == ':') {
            entry = "/" + entry.erase(1, 1);
        }
        entry = replace_all(entry, "\\", "/");
    }
    return join(entries, ":");
}

std::string from_git_bash_list(const std::string& list) {
    std::string converted;
    for (std::string entry : split(list, ':')) {
        if (entry.size() > 2 && entry[0] == '/' && is_letter(entry[1]) && entry[2] == '/') {
            entry = entry.substr(1).insert(1, ":");
        }
        // A single letter is a drive, as in "C:/tools", so its colon is not a separator.
        converted +=
            replace_all(entry, "/", "\\") + (entry.size() == 1 && is_letter(entry[0]) ? ":" : ";");
    }
    converted.pop_back();
    return converted;
}

std::string native_path(const Host& host, const std::string& path) {
    return host.is_windows() ? from_git_bash_list(path) : path;
}

} // namespace cudoctor
