#include "os/host.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "os/linux/descriptor.hpp"
#include "os/linux/errors.hpp"
#include "os/process.hpp"
#include "os/silent_folders.hpp"

namespace cudoctor {
namespace {

class LinuxFile final : public File {
public:
    LinuxFile(Descriptor descriptor, std::uint64_t size)
        : descriptor_(std::move(descriptor)), size_(size) {}

    std::uint64_t size() const override { return size_; }

    bool read_at(std::uint64_t offset, std::span<char> buffer) const override {
        while (!buffer.empty()) {
            const ssize_t count =
                pread(descriptor_.get(), buffer.data(), buffer.size(), static_cast<off_t>(offset));
            if (count <= 0) {
                return false;
            }
            buffer = buffer.subspan(static_cast<std::size_t>(count));
            offset += static_cast<std::uint64_t>(count);
        }
        return true;
    }

private:
    Descriptor descriptor_;
    std::uint64_t size_;
};

/// Files of /proc and /sys report a size that is not their length.
std::string read_kernel_file(const std::string& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 1024> buffer{};
    const ssize_t count = read(file.get(), buffer.data(), buffer.size());
    return std::string(trim({buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0}));
}

std::int64_t read_hex_file(const std::string& path) {
    return parse_integer(after(read_kernel_file(path), "0x"), 16).value_or(0);
}

std::string resolve(const char* path) {
    std::array<char, PATH_MAX> buffer{};
    return realpath(path, buffer.data()) != nullptr ? buffer.data() : "";
}

HostFacts read_facts() {
    HostFacts facts{.os = Os::Linux,
                    .current_folder = resolve("."),
                    .own_program = resolve("/proc/self/exe"),
                    .glibc = Version::parse(gnu_get_libc_version())};
    if (facts.own_program.empty()) { // /proc is not mounted.
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the address over as a number.
        facts.own_program = resolve(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
    }
    if (facts.current_folder.empty()) { // The current folder was deleted.
        facts.current_folder = "/";
    }
    utsname system{};
    uname(&system);
    const std::string_view machine = system.machine;
    if (machine == "x86_64") {
        facts.architecture = Architecture::X64;
        facts.lacks_avx = processor_lacks_avx();
    } else if (machine == "aarch64") {
        facts.architecture = Architecture::Arm64;
    }
    for (char** entry = environ; *entry != nullptr; ++entry) {
        facts.environment.emplace_back(before(*entry, "="), after(*entry, "="));
    }
    return facts;
}

class LinuxHost final : public Host {
public:
    LinuxHost() : Host(read_facts()) {}

    EntryKind kind(const std::string& path) const override {
        struct stat status{};
        if (silent_.holds(paths(), path) || stat(path.c_str(), &status) != 0) {
            return EntryKind::Missing;
        }
        if (S_ISDIR(status.st_mode)) {
            return EntryKind::Folder;
        }
        return S_ISREG(status.st_mode) ? EntryKind::File : EntryKind::Other;
    }

    FileResult<Strings> list(const std::string& folder) const override {
        if (silent_.holds(paths(), folder)) {
            return FileError::NoAnswer;
        }
        DIR* const stream = opendir(folder.c_str());
        if (stream == nullptr) {
            return last_file_error();
        }
        Strings names;
        while (const dirent* entry = readdir(stream)) {
            const std::string_view name = entry->d_name;
            if (name != "." && name != "..") {
                names.emplace_back(name);
            }
        }
        closedir(stream);
        return names;
    }

    FileResult<std::unique_ptr<File>> open(const std::string& path) const override {
        if (silent_.holds(paths(), path)) {
            return FileError::NoAnswer;
        }
        // Without O_NONBLOCK, opening a FIFO would wait for a writer.
        Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
        struct stat status{};
        if (file.get() < 0 || fstat(file.get(), &status) != 0) {
            return last_file_error();
        }
        if (!S_ISREG(status.st_mode)) {
            return FileError::NotAFile;
        }
        return {std::make_unique<LinuxFile>(std::move(file), status.st_size)};
    }

    std::string real_path(const std::string& path) const override {
        const std::string resolved = silent_.holds(paths(), path) ? "" : resolve(path.c_str());
        return resolved.empty() ? path : resolved;
    }

    Strings unresponsive_folders(const Strings& folders) const override {
        return silent_.find(paths(), folders, [](const std::string& path) {
            struct stat status{};
            stat(path.c_str(), &status);
        });
    }

    std::vector<PciDevice> display_adapters() const override {
        constexpr std::int64_t display_class = 0x03;
        std::vector<PciDevice> adapters;
        for (const auto& device : entries("/sys/bus/pci/devices")) {
            if (read_hex_file(device + "/class") / 0x10000 == display_class) {
                adapters.push_back(
                    {.vendor = static_cast<std::uint16_t>(read_hex_file(device + "/vendor")),
                     .device = static_cast<std::uint16_t>(read_hex_file(device + "/device"))});
            }
        }
        return adapters;
    }

    Strings ancestor_processes() const override {
        constexpr std::size_t depth_limit = 16;
        Strings names;
        for (std::string id = std::to_string(getppid()); names.size() < depth_limit;) {
            // The format is "id (name) state parent ...", and the name may hold any character.
            const std::string status = read_kernel_file("/proc/" + id + "/stat");
            const auto name_end = status.rfind(')');
            if (name_end == std::string::npos) {
                break;
            }
            names.emplace_back(after(std::string_view(status).substr(0, name_end), "("));
            const Strings fields = split_words(status.substr(name_end + 1));
            id = fields.size() > 1 ? fields[1] : "0";
        }
        return names;
    }

    std::string kernel_text(const std::string& path) const override {
        return read_kernel_file(path);
    }

    CommandResult run(const Command& command) const override { return run_child(command); }

private:
    mutable SilentFolders silent_;
};

} // namespace

std::unique_ptr<Host> make_native_host() { return std::make_unique<LinuxHost>(); }

} // namespace cudoctor
