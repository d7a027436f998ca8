#include "os/stream.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/linux/descriptor.hpp"
#include "os/linux/errors.hpp"

namespace cudoctor {
namespace {

FileResult<void> pump(int descriptor, const ByteSink& sink) {
    std::string buffer(std::size_t{1} << 16U, '\0');
    while (true) {
        const ssize_t count = read(descriptor, buffer.data(), buffer.size());
        if (count < 0) {
            return last_file_error();
        }
        if (count == 0 || !sink({buffer.data(), static_cast<std::size_t>(count)})) {
            return {};
        }
    }
}

} // namespace

FileResult<void> read_stream(const std::string& path, const ByteSink& sink) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return file.get() < 0 ? last_file_error() : pump(file.get(), sink);
}

FileResult<void> read_standard_input(const ByteSink& sink) { return pump(STDIN_FILENO, sink); }

bool input_is_redirected() {
    struct stat status{};
    return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

} // namespace cudoctor
