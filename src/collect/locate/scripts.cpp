#include "collect/locate/scripts.hpp"

#include <algorithm>
#include <map>

#include <re2/re2.h>

#include "base/endings.hpp"
#include "base/lists.hpp"
#include "collect/locate/folders.hpp"
#include "collect/locate/locators.hpp"

namespace cudoctor {
namespace {

/// Launchers are small. A larger file is a real program, or data.
constexpr std::uint64_t launcher_size_limit = std::uint64_t{1} << 20U;

std::string read_small_file(const Host& host, const std::string& path) {
    const auto file = host.open(path);
    return file && (*file)->size() <= launcher_size_limit ? host.read_bytes(path).value_or("") : "";
}

/// Quotes group a word and are dropped.
Strings split_shell_words(std::string_view line) {
    // cmd's `set` takes a list with semicolons.
    const bool is_set = lower(trim(line, " \t@")).starts_with("set ");
    const std::string_view separators = is_set ? " \t&|" : " \t&;|";
    Strings words(1);
    char quote = 0;
    for (const char c : line) {
        if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
            quote = quote == 0 ? c : '\0';
        } else if (quote == 0 && has_text(separators, {&c, 1})) {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    std::erase(words, "");
    return words;
}

/// Reads a launcher of any shell from top to bottom, as if each line ran.
class LaunchReader {
public:
    LaunchReader(const Host& host, const std::string& script)
        : host_(&host), folder_(host.paths().parent(script)) {}

    Launch read(const std::string& text) {
        static const RE2 comment(R"((?i)^\s*(?:#[^!]|#$|::|@?rem\b|@?echo\b))");
        constexpr std::size_t line_limit = 2000;
        Strings lines = split_lines(text);
        lines.resize(std::min(lines.size(), line_limit));
        for (const auto& line : lines) {
            if (!has_started_ && !RE2::PartialMatch(line, comment)) {
                read_words(split_shell_words(expand(line.substr(line.starts_with("#!") ? 2 : 0))));
            }
        }
        // webui's settings name its venv. A dash there means that PYTHON runs without one.
        if (launch_.interpreter.empty() && variables_["venv_dir"] == "-") {
            take_program(variables_.contains("python") ? variables_["python"]
                                                       : variables_["python_cmd"]);
        } else if (launch_.interpreter.empty() && !variables_["venv_dir"].empty()) {
            take_environment(path_of(variables_["venv_dir"]));
        }
        return launch_;
    }

private:
    std::string path_of(const std::string& word) const {
        return resolve_setting(*host_, word, folder_);
    }

    std::string expand(std::string line) const {
        static const RE2 own_folder(
            R"re((?i)%~dp0|%cd%|\$PSScriptRoot|\$\{?PWD\}?|\$\(pwd\)|\$\(dirname "?\$(?:0|\{BASH_SOURCE\[0\]\})"?\))re");
        static const RE2 variable(R"(%(\w+)%|\$\{(\w+)\}|\$(?:env:)?(\w+))");
        constexpr std::size_t length_limit = 8192;
        RE2::GlobalReplace(&line, own_folder, "./");
        std::string expanded;
        re2::StringPiece rest(line);
        for (std::array<re2::StringPiece, 4> match;
             expanded.size() < length_limit &&
             variable.Match(rest, 0, rest.size(), RE2::UNANCHORED, match.data(), 4);) {
            const std::string name =
                std::string(match[1]).append(std::string(match[2])).append(std::string(match[3]));
            const auto start = static_cast<std::size_t>(match[0].data() - rest.data());
            const auto known = variables_.find(lower(name));
            expanded.append(rest.data(), start);
            expanded += known != variables_.end() ? known->second : host_->variable_text(name);
            rest.remove_prefix(start + match[0].size());
        }
        return expanded.size() < length_limit ? expanded + std::string(rest) : "";
    }

    void read_words(const Strings& words) {
        for (std::size_t i = 0; i < words.size() && !has_started_; ++i) {
            const std::string word(trim(words[i], "@"));
            const std::string name = lower(base_name(word));
            const std::string next = i + 1 < words.size() ? words[i + 1] : "";
            if (has_text(word, "=")) {
                // Without quotes, cmd's `set` takes the rest of the line.
                const bool takes_rest = i == 1 && lower(trim(words.front(), "@")) == "set";
                const auto [key, value] = split_pair(
                    takes_rest ? join({words.begin() + 1, words.end()}, " ") : word, '=');
                assign(lower(key), value);
                i = takes_rest ? words.size() : i;
            } else if (before(name, ".") == "activate") {
                activate(word, next);
            } else if ((word == "-n" || word == "--name") && contains(words, "run")) {
                take_conda(next);
            } else if (name.starts_with("python") && (i == 0 || base_name(word) != word)) {
                start(word, next);
            }
        }
    }

    void start(const std::string& word, const std::string& next) {
        if (base_name(word) != word) {
            take_program(word);
        }
        has_started_ = !launch_.interpreter.empty();
        if (next == "-s" || next == "-I") {
            launch_.variables.emplace_back("PYTHONNOUSERSITE", "1");
        }
    }

    void assign(const std::string& name, const std::string& value) {
        variables_[name] = value;
        for (const std::string variable :
             {"PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "CUDA_PATH", "CUDA_HOME"}) {
            if (name == lower(variable)) {
                Strings folders = host_->paths().split_list(value);
                std::erase(folders, "");
                for (auto& folder : folders) {
                    folder = path_of(folder);
                }
                launch_.variables.emplace_back(variable, host_->paths().join_list(folders));
            }
        }
        // A pack puts its own Python first on PATH, and then calls `python`.
        for (const auto& entry : name == "path" ? host_->paths().split_list(value) : Strings()) {
            if (launch_.interpreter.empty() && host_->paths().is_within(path_of(entry), folder_)) {
                take_program(host_->paths().join(entry, "python"));
            }
        }
    }

    void activate(const std::string& script, const std::string& argument) {
        if (!argument.empty()) {
            take_conda(argument);
        }
        if (launch_.interpreter.empty() && base_name(script) != script) {
            take_environment(prefix_of_interpreter(*host_, path_of(script)));
        }
    }

    void take_conda(const std::string& name) {
        const auto named = find_conda_environment(*host_, name);
        take_environment(named ? named->prefix : path_of(name));
    }

    void take_environment(const std::string& prefix) {
        if (!live_folders(*host_, {prefix}).empty()) {
            launch_.interpreter = interpreter_in(*host_, prefix);
            launch_.activates = true;
        }
    }

    void take_program(const std::string& word) {
        for (const auto& path : {path_of(word), path_of(word + ".exe")}) {
            if (!has_ending(path, {".py", ".bat", ".sh"}) && is_live_file(*host_, path)) {
                launch_.interpreter = path;
                launch_.activates = false;
            }
        }
    }

    const Host* host_;
    std::string folder_;
    std::map<std::string, std::string> variables_;
    Launch launch_;
    bool has_started_ = false; ///< True once the line that starts Python has been read.
};

} // namespace

bool names_pack_launcher(const std::string& file_name) {
    return lower(file_name) == "hanamizuki.exe" ||
           (has_ending(file_name, {".exe"}) && has_text(file_name, "启动器"));
}

std::string embedded_interpreter(const Host& host, const std::string& program) {
    static const RE2 interpreter(R"((?i)([a-z]:\\[^\x00-\x1F"<>|:*?]{1,500}?\\pythonw?\.exe))",
                                 RE2::Latin1);
    const std::string bytes = has_ending(program, {".exe"}) ? read_small_file(host, program) : "";
    // pip's launcher ends with a zip of __main__.py. uv's names its kind in a mark or a resource.
    const std::string plain = replace_all(bytes, {"\0", 1}, "");
    if (!has_text(plain, "__main__.py") && !has_text(plain, "UVPY") &&
        !has_text(plain, "UV_PYTHON_PATH")) {
        return {};
    }
    re2::StringPiece rest(bytes);
    for (std::string path; RE2::FindAndConsume(&rest, interpreter, &path);) {
        if (is_live_file(host, path)) {
            return path;
        }
    }
    return {};
}

bool starts_python(const Host& host, const std::string& path) {
    std::string start(2, '\0');
    const auto file = host.open(path);
    if (has_ending(path, {".py", ".pyw", ".ipynb", ".bat", ".cmd", ".ps1", ".sh"})) {
        return true;
    }
    return (file && (*file)->read_at(0, start) && start == "#!") ||
           names_pack_launcher(host.paths().name(path)) ||
           !embedded_interpreter(host, path).empty();
}

Launch read_launch(const Host& host, const std::string& path) {
    if (has_ending(path, {".exe"})) {
        return {embedded_interpreter(host, path)};
    }
    std::string text = read_settings_text(host, path);
    if (text.starts_with("#!") && has_text(before(text, "\n"), "python")) {
        text = before(text, "\n"); // The rest is Python, and not a shell's language.
    } else if (has_ending(path, {".py", ".pyw", ".ipynb"})) {
        return {};
    }
    return LaunchReader(host, path).read(text);
}

} // namespace cudoctor
