#include "tables/gpus.hpp"

#include <algorithm>
#include <array>

#include <re2/re2.h>

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// True if this word of a GPU's name is a brand, form factor or memory size, and not the model.
bool is_incidental(const std::string& word) {
    constexpr std::array<std::string_view, 12> words{"nvidia", "geforce", "tesla",      "with",
                                                     "max",    "q",       "design",     "laptop",
                                                     "gpu",    "pcie",    "generation", "nvl"};
    const bool memory = word.ends_with("gb") && is_digit(word.front());
    return contains(words, word) || memory || word.starts_with("sxm") || word.starts_with("hbm");
}

Strings model_of(std::string_view name) {
    Strings words = split_words(lower(name), " -");
    std::erase_if(words, is_incidental);
    return words;
}

const DataNode& name_table() {
    static const DataNode data = load_data("gpu-names.toml");
    return data;
}

template <typename Test>
std::vector<Version> capabilities_where(Test is_the_model) {
    std::vector<Version> capabilities;
    for (const auto& group : name_table().rows("group")) {
        for (const auto& listed : group.rows("names")) {
            if (is_the_model(model_of(listed.value))) {
                add_once(capabilities, group.version("compute_capability"));
            }
        }
    }
    std::ranges::sort(capabilities);
    return capabilities;
}

/// Joins the words of a typed GPU name, leaving out words that do not identify the chip.
std::string typed_model(std::string_view name) {
    static const RE2 incidental(
        R"(\bmig\b.*|\(r\)|\(tm\)|®|™|nvidia|geforce|tesla|workstation|server|edition|)"
        R"(\b(?:oc|lhr|founders|\d{1,3} ?gb?)\b)");
    std::string text = replace_all(lower(name), "_", " ");
    RE2::GlobalReplace(&text, incidental, " ");
    return join(model_of(text), "");
}

/// Returns the models that an abbreviation may mean, the most literal first.
Strings readings_of(const std::string& model) {
    static const RE2 mobile(R"((.*\d(?:ti)?)(?:m|mobile|notebook|laptop|maxq)(?:gpu)?)");
    static const RE2 super(R"((.*\d(?:ti)?)s)");
    static const RE2 virtual_gpu(
        R"((?:grid)?(t4|a2|a10|a16|a40|l4|l20|l40s?|v100|a100)\d{1,2}[abcq])");
    std::string base;
    if (RE2::FullMatch(model, mobile, &base)) {
        return {model, base + "m", base};
    }
    if (RE2::FullMatch(model, super, &base)) {
        return {model, base + "super"};
    }
    return RE2::FullMatch(model, virtual_gpu, &base) ? Strings{model, base} : Strings{model};
}

/// True if `typed` is the listed model, perhaps without its brand or its generation.
bool is_short_for(const std::string& typed, Strings listed) {
    std::erase_if(listed, [](const std::string& word) {
        return word == "workstation" || word == "server" || word == "edition";
    });
    // A bare number means a GeForce: nobody who types 4000 means the Quadro 4000 of 2010.
    const bool professional = contains(listed, "quadro") || contains(listed, "ada");
    if (professional && typed.find_first_not_of("0123456789") == std::string::npos) {
        return false;
    }
    const std::string model = join(listed, "");
    for (const std::string_view brand : {"", "rtx", "gtx", "gt", "quadro"}) {
        for (const std::string_view generation : {"", "ada", "blackwell"}) {
            if (model == std::string(brand).append(typed).append(generation)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

std::vector<Version> capabilities_of_gpu_name(std::string_view name) {
    const Strings model = model_of(name);
    return capabilities_where([&](const Strings& listed) { return listed == model; });
}

std::vector<Version> capabilities_of_typed_gpu(std::string_view name) {
    for (const auto& reading : readings_of(typed_model(name))) {
        auto capabilities = capabilities_where(
            [&](const Strings& listed) { return is_short_for(reading, listed); });
        if (!capabilities.empty()) {
            return capabilities;
        }
    }
    return {};
}

bool is_possible_capability(const Version& capability) {
    constexpr int last_major = 20;
    Version newest;
    for (const auto& group : name_table().rows("group")) {
        newest = std::max(newest, group.version("compute_capability"));
        if (capability == group.version("compute_capability")) {
            return true;
        }
    }
    const bool future = capability.major() > newest.major() && capability.major() <= last_major &&
                        capability.minor() < 10;
    return future || contains(name_table()["unnamed"].texts("capabilities"), capability.text());
}

Version capability_of_pci_device(std::uint16_t device) {
    static const DataNode data = load_data("gpu-pci.toml");
    for (const auto& range : data.rows("ranges")) {
        if (device >= range.number("first") && device <= range.number("last")) {
            return range.version("compute_capability");
        }
    }
    return {};
}

} // namespace cudoctor
