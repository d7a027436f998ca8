#include "collect/files/file_name.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "collect/files/addon_name.hpp"
#include "collect/files/installer_name.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto code = text[i] == '%' && i + 2 < text.size()
                              ? parse_integer(text.substr(i + 1, 2), 16)
                              : std::nullopt;
        decoded += code ? static_cast<char>(*code) : text[i];
        i += code ? 2U : 0U;
    }
    return decoded;
}

/// Browsers and download managers give a file one of these endings until it is complete.
const RE2& unfinished_ending() {
    static const RE2 ending(R"((?i)\.(?:(?:cr|op|fdm)?download|part|partial|filepart|xltd|!ut|!qb|)"
                            R"((?:baiduyun\.p\.|qk)?downloading)$)");
    return ending;
}

/// Removes the file extension from `name`, and the additions of browsers, wget and Explorer.
FileKind strip_ending(std::string& name) {
    static const RE2 additions(R"((?i)[ _]?\(\d+\)|\[\d+\]|（\d+）| - (?:copy|副本))");
    static const RE2 ending(
        R"((?i)(\.whl(?:\.zip)?|\.zip|\.tar\.[gx]z|\.t[gx]z|\.tar)(?:\.\d+)?$)");
    static const RE2 installer(R"((?i)\.exe$|^(?:cuda_|nvidia-linux-).*\.run$)");
    RE2::Replace(&name, unfinished_ending(), "");
    RE2::GlobalReplace(&name, additions, "");
    std::string found;
    if (RE2::PartialMatch(name, ending, &found)) {
        RE2::Replace(&name, ending, "");
        return lower(found).starts_with(".whl") ? FileKind::Wheel : FileKind::Archive;
    }
    if (names_library(name)) {
        return FileKind::Library;
    }
    return RE2::PartialMatch(name, installer) ? FileKind::Program : FileKind::Unknown;
}

void note(DecodedName& name, const std::string& text, std::string_view key,
          std::string_view value) {
    name.fields.push_back({text, std::string(key), std::string(value)});
}

Version dotted(std::string number) {
    std::ranges::replace_if(number, [](char c) { return c == '_' || c == '-'; }, '.');
    return Version::parse(number);
}

/// cu12 is any CUDA 12, cu118 is 11.8 and cu92 is 9.2.
void set_cuda(DecodedName& name, const std::string& text, Version cuda) {
    if (cuda.size() == 1 && cuda.major() >= 70) {
        cuda = {cuda.major() / 10, cuda.major() % 10};
    }
    name.build.cuda = cuda.first(2);
    name.build.device = Device::Cuda;
    note(name, text, "cuda", name.build.cuda.text());
}

/// In Paddle 1, the suffix's last digit is cuDNN's major. If the release is unknown, Paddle 1 is
/// assumed when that digit cannot be a CUDA minor.
void read_post_suffix(DecodedName& name, const std::string& text, int number) {
    const Version release = Version::parse(name.build.version);
    const bool first_series =
        release.known() ? release.major() == 1 : number < 110 && number % 10 >= 5;
    set_cuda(name, text,
             profile_of("paddle").cuda_of_version((first_series ? "1.post" : "2.post") +
                                                  std::to_string(number)));
    if (first_series) {
        name.build.cudnn = {number % 10};
        note(name, text, "cudnn", name.build.cudnn.text());
    }
}

void read_numbered_word(DecodedName& name, const std::string& text, const std::string& word,
                        const Version& number) {
    BuildFacts& build = name.build;
    if (word == "cuda" || word == "cu") {
        set_cuda(name, text, number);
    } else if (word == "cudnn") {
        build.cudnn = number;
        note(name, text, "cudnn", number.text());
    } else if (word == "trt" || word == "tensorrt") {
        build.tensorrt = number;
        note(name, text, "tensorrt", number.text());
    } else if (word == "post") {
        const bool paddles = build.package.empty() || build.package == "paddlepaddle-gpu";
        if (paddles && number.major() >= 80 && number.major() < 200) {
            read_post_suffix(name, text, number.major());
        }
    } else {
        build.compiler = (word == "vs" ? "Visual Studio " : "GCC ") + number.text();
        note(name, text, "compiler", build.compiler);
    }
}

void read_plain_word(DecodedName& name, const std::string& word) {
    BuildFacts& build = name.build;
    if (word.starts_with("win") || word == "linux" || word == "ubuntu") {
        build.os = word.starts_with("win") ? Os::Windows : Os::Linux;
        note(name, word, "os", name_of(*build.os));
    } else if (word == "mkl" || word == "openblas") {
        build.math = word;
        note(name, word, "math", word);
    } else if (word.ends_with("avx")) {
        build.avx = word == "avx";
        note(name, word, "avx", *build.avx ? "yes" : "no");
    } else if (word == "cpu" || word == "gpu") {
        build.device = word == "cpu" ? Device::Cpu : Device::Cuda;
        note(name, word, "device", name_of(build.device));
    } else {
        const bool intel = word.starts_with('x') || word == "amd64";
        build.architecture = intel ? Architecture::X64 : Architecture::Arm64;
        note(name, word, "architecture", name_of(build.architecture));
    }
}

/// Separators and word order vary, so each word is decoded by itself.
void read_words(DecodedName& name, const std::string& text) {
    static const RE2 numbered(
        R"(((cuda|cudnn|trt|tensorrt|gcc)[-_ ]?(\d+(?:(?:\.\d+)+|(?:[-_]\d+)*))x?|(cu|post|vs)(\d+))(?:[^a-z0-9]|$))");
    static const RE2 plain(
        R"((windows(?:10|7)?|win10|win|linux|ubuntu|mkl|openblas|(?:no[-_]?)?avx|cpu|gpu|)"
        R"(x86[-_ .]64|x64|amd64|aarch64|arm64|sbsa)(?:[^a-z0-9]|$))");
    static const RE2 release(R"((v?(\d+(?:\.\d+)+(?:-?rc\d)?)))");
    static const RE2 other(R"([a-z0-9]+|[^a-z0-9]+|\C)");
    re2::StringPiece rest(text);
    std::string whole;
    std::string word;
    std::string number;
    std::string short_word;
    std::string short_number;
    while (!rest.empty()) {
        if (RE2::Consume(&rest, numbered, &whole, &word, &number, &short_word, &short_number)) {
            read_numbered_word(name, whole, word + short_word, dotted(number + short_number));
        } else if (RE2::Consume(&rest, plain, &word)) {
            read_plain_word(name, word);
        } else if (name.build.version.empty() && !name.build.product.empty() &&
                   RE2::Consume(&rest, release, &whole, &name.build.version)) {
            note(name, whole, "version", name.build.version);
        } else if (!RE2::Consume(&rest, other)) {
            break;
        }
    }
}

void read_tags(DecodedName& name, const std::string& text) {
    BuildFacts& build = name.build;
    build.tags = expand_wheel_tags(text);
    if (build.tags.empty()) {
        return;
    }
    const WheelTag& tag = build.tags.back();
    const Strings parts = split(text, '-');
    if (const Version python = python_of_tag(tag.python); python.known()) {
        const bool exact = tag.python.starts_with("cp") && !tag.abi.starts_with("abi3");
        note(name, parts[0], "python", python.text() + (exact ? "" : "+"));
    }
    note(name, parts[1], "abi", tag.abi);
    const WheelPlatform platform = platform_of_tag(build.tags.front().platform);
    note(name, parts[2], "os", platform.os ? name_of(*platform.os) : before(tag.platform, "_"));
    if (platform.os) {
        build.os = platform.os;
        build.architecture = platform.architecture;
        build.glibc = platform.glibc;
        note(name, parts[2], "architecture", name_of(platform.architecture));
    }
    if (platform.glibc.known()) {
        note(name, parts[2], "glibc", platform.glibc.text());
    }
}

std::optional<DecodedName> decode_wheel(const std::string& stem) {
    static const RE2 standard(
        R"(([\w.]+)-(\d[a-zA-Z0-9.!]*(?:\+[\w.]+)?)(?:-(\d[\w.]*))?-([a-zA-Z][\w.]*)-([\w.]+)-([\w.]+))");
    static const RE2 respelt(
        R"((.+?)[-_ ](\d[^-_ ]*)(?:[-_ ]([a-z0-9.]+))??[-_ ])"
        R"(((?:cp|py)\d+(?:\.(?:cp|py)\d+)*)[-_ ](none|abi3|cp\d+[a-z]*)[-_ ](.+))");
    std::string package;
    std::string version;
    std::string extra;
    std::string python;
    std::string abi;
    std::string platform;
    if (!RE2::FullMatch(stem, standard, &package, &version, &extra, &python, &abi, &platform) &&
        !RE2::FullMatch(lower(stem), respelt, &package, &version, &extra, &python, &abi,
                        &platform)) {
        return std::nullopt;
    }
    if (!extra.empty() && !is_digit(extra.front())) { // This is the version's suffix.
        version.append(extra.starts_with("post") ? "." : "+").append(extra);
        extra.clear();
    }
    const auto underscored = [](const std::string& text) {
        return join(split_words(text, "- "), "_");
    };
    const std::string tags = join({python, abi, underscored(platform)}, "-");
    DecodedName name = decode_release(package, version);
    name.kind = FileKind::Wheel;
    name.wheel_name = underscored(package).append("-").append(version).append("-");
    name.wheel_name.append(extra).append(extra.empty() ? "" : "-").append(tags).append(".whl");
    read_tags(name, tags);
    return name;
}

void read_archive_name(DecodedName& name, std::string stem, const std::string& address) {
    static const RE2 product(
        R"(((?:paddle|fluid)[-_ .]?inference|(?:lib)?(cudnn|tensorrt|cutensor))(?:[-_ .]|$))");
    // Up to cuDNN 8.2, the first number is CUDA's, as in cudnn-11.2-windows-x64-v8.1.1.33.
    static const RE2 old_cudnn(R"(^cudnn[-_ ](\d+\.\d+)([-_ ].*[-_ ]v\d))");
    RE2::Replace(&stem, old_cudnn, R"(cudnn-cuda\1\2)");
    re2::StringPiece rest(stem);
    std::string text;
    std::string id;
    if (RE2::Consume(&rest, product, &text, &id) && !rest.starts_with("rtx") &&
        !rest.starts_with("llm") && !rest.starts_with("frontend")) {
        name.build.product = id.empty() ? "paddle" : id;
        name.kind = id.empty() ? FileKind::Sdk : FileKind::Archive;
        note(name, text, "product", title_of_product(name.build.product));
    }
    // Paddle's archives all have the same name, and differ only in their URL.
    read_words(name, (name.kind == FileKind::Sdk ? address + "/" : "") + std::string(rest));
}

void read_library_name(DecodedName& name, const std::string& file) {
    if (const Component* const component = component_of(file)) {
        name.build.product = component->id;
        name.build.os = lower(file).ends_with(".dll") ? Os::Windows : Os::Linux;
        note(name, file, "product", component->title);
        note(name, file, "os", name_of(*name.build.os));
    }
}

} // namespace

DecodedName decode_release(const std::string& package, const std::string& version) {
    DecodedName name;
    BuildFacts& build = name.build;
    build.package = normal_package_name(package);
    build.product = product_of_package(build.package);
    build.version = version;
    note(name, package, "package", build.package);
    note(name, version, "version", version);
    // Words such as "gpu" say nothing about the build in the name of an unknown package.
    for (const auto& word : split_words(build.package, "-")) {
        if (word.starts_with("cu") || !build.product.empty()) {
            read_words(name, word);
        }
    }
    const std::string suffix = lower(version.substr(Version::parse(version).text().size()));
    read_words(name, read_addon_suffix(suffix, name));
    return name;
}

DecodedName decode_name(std::string_view typed) {
    const bool is_url = has_text(typed, "://");
    const std::string path = percent_decoded(is_url ? before(before(typed, "#"), "?") : typed);
    const std::size_t start = path.rfind('/') + 1;
    std::string stem(before(std::string_view(path).substr(start), "?"));
    DecodedName name{.kind = strip_ending(stem)};
    const std::string address = lower(path.substr(0, start));
    if (auto installer = name.kind == FileKind::Program || name.kind == FileKind::Unknown
                             ? decode_installer(stem)
                             : std::nullopt) {
        return std::move(*installer);
    }
    if (name.kind == FileKind::Library) {
        read_library_name(name, stem);
    } else if (auto wheel = name.kind == FileKind::Archive ? std::nullopt : decode_wheel(stem)) {
        name = std::move(*wheel);
        // Paddle 3 states its CUDA version only in the URL of the package index.
        static const RE2 index(R"(/(cu\d{3})/)");
        if (std::string word;
            name.build.package == "paddlepaddle-gpu" && RE2::PartialMatch(address, index, &word)) {
            read_words(name, word);
        }
    } else if (name.kind == FileKind::Archive || name.kind == FileKind::Unknown) {
        read_archive_name(name, lower(stem), address);
    }
    return name;
}

bool has_file_ending(std::string name) { return strip_ending(name) != FileKind::Unknown; }

bool names_unfinished_download(const std::string& name) {
    return RE2::PartialMatch(name, unfinished_ending());
}

bool names_library(std::string_view name) {
    static const RE2 ending(R"((?i)\.(?:dll|pyd|so(?:\.\d+)*)$)");
    return RE2::PartialMatch({name.data(), name.size()}, ending);
}

} // namespace cudoctor
