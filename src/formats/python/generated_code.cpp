#include "formats/python/generated_code.hpp"

#include "base/text.hpp"

namespace cudoctor {

GeneratedCode read_generated_code(std::string_view text) {
    // Some generators put this code into a branch for old runtimes, so only unindented code counts.
    const bool builds = has_text(text, "\nDESCRIPTOR = _descriptor.FileDescriptor(") &&
                        (has_text(text, " _descriptor.FieldDescriptor(") ||
                         has_text(text, " _descriptor.EnumValueDescriptor("));
    const Strings arguments = split_words(
        before(after(text, "\n_runtime_version.ValidateProtobufRuntimeVersion("), ")"), ", \r\n");
    return {builds, arguments.size() > 3
                        ? Version::parse(join({arguments[1], arguments[2], arguments[3]}, "."))
                        : Version()};
}

} // namespace cudoctor
