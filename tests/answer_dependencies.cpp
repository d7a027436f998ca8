// This program answers the questions of project/test_dependencies.py, one for each line.
#include <iostream>

#include "formats/python/dependency.hpp"
#include "formats/python/package_version.hpp"

namespace cudoctor {
namespace {

std::string order(const std::string& a, const std::string& b) {
    const auto one = PackageVersion::parse(a);
    const auto other = PackageVersion::parse(b);
    if (!one || !other) {
        return "invalid";
    }
    return std::to_string(static_cast<int>(*one > *other) - static_cast<int>(*one < *other));
}

std::string allows(const std::string& specifiers, const std::string& version) {
    if (!parse_specifiers(specifiers)) {
        return "invalid";
    }
    return Dependency{"a", specifiers}.allows(version) ? "True" : "False";
}

std::string describe(const std::string& text, const MarkerSubject& subject) {
    const auto line = DependencyLine::parse(text);
    if (!line) {
        return "invalid";
    }
    const bool holds = line->marker.empty() || evaluate_marker(line->marker, subject).value();
    return join({line->dependency.package, join(line->extras, ","), line->dependency.specifiers,
                 line->url, holds ? "True" : "False"},
                "|");
}

std::string answer(const Strings& fields) {
    if (fields.at(0) == "line") {
        return describe(fields.at(1),
                        {parse_enum<Os>(fields.at(2)).value(), Version::parse(fields.at(3)),
                         fields.at(4),
                         fields.at(5) == "arm" ? Architecture::Arm64 : Architecture::X64});
    }
    return (fields.at(0) == "order" ? order : allows)(fields.at(1), fields.at(2));
}

} // namespace
} // namespace cudoctor

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        std::cout << cudoctor::answer(cudoctor::split(line, '|')) << '\n';
    }
}
