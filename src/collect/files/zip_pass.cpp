#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>
#include <tuple>

#include "base/lists.hpp"
#include "collect/files/archive_pass.hpp"
#include "collect/files/file_name.hpp"
#include "collect/files/library.hpp"
#include "formats/archive/zip.hpp"
#include "formats/binary/authenticode.hpp"
#include "formats/python/wheel_record.hpp"
#include "os/sha256.hpp"

namespace cudoctor {
namespace {

/// Some Windows tools write backslashes into entry names.
std::string path_of(const ZipEntry& entry) { return replace_all(entry.name, "\\", "/"); }

/// NVIDIA signs TensorRT's DLLs after the wheel's RECORD is written.
bool was_signed_later(const File& member, std::string_view recorded, std::span<char> buffer) {
    return std::ranges::any_of(
        std::array{LinkerChecksum::Zero, LinkerChecksum::Computed}, [&](LinkerChecksum checksum) {
            Sha256 hash;
            return read_unsigned(member, checksum, buffer,
                                 [&](std::string_view bytes) { hash.add(bytes); }) &&
                   spells_digest(recorded, hash.finish());
        });
}

class ZipPass {
public:
    ZipPass(const File& file, std::vector<ZipEntry> entries)
        : file_(&file), entries_(std::move(entries)) {
        std::erase_if(entries_, [](const ZipEntry& entry) {
            return entry.size == 0 && path_of(entry).ends_with('/');
        });
        // The largest entries go first, so that the threads finish at about the same time.
        std::ranges::sort(entries_, std::greater(), &ZipEntry::size);
    }

    Contents run() {
        constexpr unsigned thread_limit = 4;
        read_record();
        std::vector<std::future<void>> others;
        for (unsigned i = 1; i < std::min(std::thread::hardware_concurrency(), thread_limit); ++i) {
            others.push_back(
                std::async(std::launch::async | std::launch::deferred, [this] { work(); }));
        }
        work();
        for (auto& other : others) {
            other.get();
        }
        note_absent_files();
        contents_.entries = std::ssize(entries_);
        std::ranges::sort(contents_.faults, {},
                          [](const Fault& fault) { return std::tie(fault.kind, fault.detail); });
        return std::move(contents_);
    }

private:
    /// A damaged RECORD is reported later, when it is checked like any other entry.
    void read_record() {
        constexpr std::uint64_t size_limit = std::uint64_t{32} << 20U;
        const ZipEntry* const entry = find_first(entries_, [](const ZipEntry& candidate) {
            return candidate.readable && is_wheel_metadata(path_of(candidate), "RECORD");
        });
        if (entry == nullptr) {
            return;
        }
        if (entry->size > size_limit) {
            contents_.faults.push_back({Fault::Kind::OverLimit, entry->name});
            return;
        }
        std::string text;
        std::string buffer(chunk_size, '\0');
        const auto keep = [&](std::string_view bytes) { text += bytes; };
        if (guarded([&] {
                return ZipMember(*file_, *entry).unpack(buffer, keep);
            }).value_or(false)) {
            record_ = read_wheel_record(text);
            record_.erase(path_of(*entry)); // RECORD cannot hold its own hash.
        }
    }

    void work() {
        std::string buffer(chunk_size, '\0');
        for (std::size_t i = next_++; i < entries_.size(); i = next_++) {
            const ZipEntry& entry = entries_[i];
            std::optional<Fault::Kind> fault = Fault::Kind::Unsupported;
            if (entry.readable) {
                const auto checked = guarded([&] { return check(entry, buffer); });
                const bool unreadable = !checked && checked.error() == FileError::ReadFailed;
                const auto failure = unreadable ? Fault::Kind::Unreadable : Fault::Kind::Stream;
                fault = checked ? *checked : failure;
            }
            if (fault) {
                const std::scoped_lock lock(mutex_);
                contents_.faults.push_back({*fault, entry.name});
            }
        }
    }

    std::optional<Fault::Kind> check(const ZipEntry& entry, std::span<char> buffer) {
        const std::string path = path_of(entry);
        const auto recorded = record_.find(path);
        const bool hashed = recorded != record_.end();
        const std::size_t kept = telling_size(path);
        const bool is_library = names_library(path) || lower(path).ends_with(".exe");
        ZipMember member(*file_, entry);
        Sha256 hash;
        FatbinScanner scanner;
        std::string start;
        const bool sound = member.unpack(buffer, [&](std::string_view bytes) {
            if (hashed) {
                hash.add(bytes);
            }
            if (is_library) {
                scanner.feed(bytes);
            }
            start += bytes.substr(0, kept - start.size());
        });
        if (!sound) {
            return Fault::Kind::Crc;
        }
        auto library = is_library ? read_library(path, member, &scanner) : FileError::WrongFormat;
        const bool altered = hashed && !spells_digest(recorded->second, hash.finish()) &&
                             !was_signed_later(member, recorded->second, buffer);
        const std::scoped_lock lock(mutex_);
        contents_.add_library(std::move(library));
        if (kept > 0) {
            contents_.add_start(path, std::move(start));
        }
        contents_.hashes += hashed ? 1 : 0;
        return altered ? std::optional(Fault::Kind::Hash) : std::nullopt;
    }

    void note_absent_files() {
        for (const auto& entry : entries_) {
            record_.erase(path_of(entry));
        }
        for (const auto& [path, hash] : record_) {
            if (!path.ends_with('/')) {
                contents_.faults.push_back({Fault::Kind::Absent, path});
            }
        }
    }

    const File* file_;
    std::vector<ZipEntry> entries_;
    std::map<std::string, std::string> record_;
    std::atomic<std::size_t> next_ = 0;
    std::mutex mutex_; ///< This mutex guards `contents_`.
    Contents contents_;
};

} // namespace

Contents pass_over_zip(const File& file) {
    auto entries = read_zip_directory(file);
    if (!entries) {
        return {.faults = {{fault_of(entries.error())}}};
    }
    return ZipPass(file, std::move(*entries)).run();
}

} // namespace cudoctor
