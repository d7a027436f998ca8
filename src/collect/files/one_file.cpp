#include "collect/files/one_file.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/encoding.hpp"
#include "collect/files/archive_pass.hpp"
#include "collect/files/file_name.hpp"
#include "collect/files/identity.hpp"
#include "collect/files/library.hpp"
#include "collect/files/reconcile.hpp"
#include "formats/archive/payload.hpp"
#include "formats/byte_source.hpp"
#include "os/sha256.hpp"

namespace cudoctor {
namespace {

class WatchedFile final : public File {
public:
    WatchedFile(const File& file, std::string name, const Progress& progress)
        : file_(&file), name_(std::move(name)), progress_(&progress) {}

    std::uint64_t size() const override { return file_->size(); }

    bool read_at(std::uint64_t offset, std::span<char> buffer) const override {
        if (*progress_) {
            const std::scoped_lock lock(mutex_);
            done_ = std::min(done_ + buffer.size(), size()); // Some parts are read twice.
            (*progress_)(name_, done_, size());
        }
        return file_->read_at(offset, buffer);
    }

private:
    const File* file_;
    std::string name_;
    const Progress* progress_;
    mutable std::mutex mutex_;
    mutable std::uint64_t done_ = 0;
};

/// The faults must be sorted with the most serious first.
Integrity integrity_of(const std::vector<Fault>& faults) {
    if (faults.empty()) {
        return Integrity::Intact;
    }
    switch (faults.front().kind) {
    case Fault::Kind::Crc:
    case Fault::Kind::Stream:
    case Fault::Kind::Structure:
        return Integrity::Damaged;
    case Fault::Kind::NoEnd:
        return Integrity::CutShort;
    case Fault::Kind::Hash:
    case Fault::Kind::Absent:
        return Integrity::Altered;
    case Fault::Kind::Text:
        return Integrity::ErrorPage;
    default:
        return Integrity::Unchecked;
    }
}

void set_faults(std::vector<Fault> faults, InspectedFile& result) {
    result.integrity = integrity_of(faults);
    result.faults = std::move(faults);
}

void take_archive(Contents contents, InspectedFile& result) {
    result.kind = FileKind::Archive;
    result.tar_entries = std::exchange(contents.tar_entries, {});
    result.entries = contents.entries;
    result.hashes = contents.hashes;
    set_faults(std::exchange(contents.faults, {}), result);
    identify_package(std::move(contents), result);
}

/// A binary has no checksum, so the only check is whether its tables fit into the file.
void take_binary(const File& file, InspectedFile& result) {
    auto library = read_library(result.path, file);
    if (library) {
        identify_binary(std::move(*library), result);
    } else if (library.error() != FileError::WrongFormat) {
        result.kind =
            result.named.kind == FileKind::Program ? FileKind::Program : FileKind::Library;
        set_faults({{fault_of(library.error())}}, result);
    }
}

/// Checks the data appended to a program, which in an installer is nearly all of the file.
void take_payload(const File& file, const std::string& start, InspectedFile& result) {
    const auto state = check_payload(file);
    if (!state) {
        set_faults({{Fault::Kind::Unreadable}}, result);
        return;
    }
    if (start.starts_with("#!") && *state != PayloadState::None) {
        result.kind = FileKind::Program;
        result.build.os = Os::Linux;
    }
    result.has_unknown_payload = *state == PayloadState::Unknown;
    if (*state == PayloadState::CutShort || *state == PayloadState::Damaged) {
        set_faults({{*state == PayloadState::Damaged ? Fault::Kind::Crc : Fault::Kind::NoEnd}},
                   result);
    } else if (*state == PayloadState::Verified) {
        result.integrity = Integrity::Intact;
        result.entries = 1;
    }
}

/// Handles a file that is not of the kind that its name promises.
void take_impostor(FileSignature signature, const std::string& start, InspectedFile& result) {
    // A text file named libc.so is a linker script, or a symlink that a zip stored as text.
    const bool may_be_text = result.named.kind == FileKind::Library && has_text(result.name, ".so");
    const bool ends_before_sums = start.starts_with("#!") && has_text(lower(result.name), ".run");
    if (ends_before_sums || signature == FileSignature::Empty) {
        set_faults({{Fault::Kind::NoEnd}}, result);
    } else if (signature == FileSignature::Markup ||
               (signature == FileSignature::Text && !may_be_text)) {
        set_faults({{Fault::Kind::Text, headline_of(start)}}, result);
    } else if (signature != FileSignature::Text) {
        set_faults({{Fault::Kind::Structure}}, result);
    }
}

void read_content(const File& file, const std::string& start, InspectedFile& result) {
    const FileSignature signature = signature_of(start);
    if (signature == FileSignature::Zip) {
        take_archive(pass_over_zip(file), result);
    } else if (signature == FileSignature::Pe || signature == FileSignature::Elf) {
        take_binary(file, result);
    } else if (signature == FileSignature::Gzip || signature == FileSignature::Xz ||
               signature == FileSignature::Tar) {
        if (auto contents = pass_over_tar(file, signature)) {
            take_archive(std::move(*contents), result);
        }
    }
    if (result.faults.empty() && (result.is_binary() || (result.kind == FileKind::Unknown &&
                                                         signature != FileSignature::Pe))) {
        take_payload(file, start, result);
    }
    if (result.kind == FileKind::Unknown && result.faults.empty() && has_file_ending(result.name)) {
        take_impostor(signature, start, result);
    }
}

} // namespace

InspectedFile inspect_file(const std::string& path, const std::string& name, const File& file,
                           const Progress& progress) {
    InspectedFile result{.path = path,
                         .name = name.empty() ? path : name,
                         .size = file.size(),
                         .named = decode_name(name)};
    if (const auto start = read_start(file)) {
        read_content(WatchedFile(file, base_name(path), progress), *start, result);
    } else {
        set_faults({{Fault::Kind::Unreadable}}, result);
    }
    reconcile(result);
    return result;
}

std::string hash_file(const File& file, const std::string& name, const Progress& progress) {
    const WatchedFile watched(file, name, progress);
    FileSource source(watched, {0, file.size()});
    std::string buffer(std::min<std::uint64_t>(chunk_size, file.size() + 1), '\0');
    Sha256 hash;
    drain(source, buffer, [&](std::string_view bytes) { hash.add(bytes); });
    return to_hex(hash.finish());
}

} // namespace cudoctor
