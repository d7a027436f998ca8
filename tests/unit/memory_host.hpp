#pragma once

#include <algorithm>
#include <atomic>
#include <map>
#include <string>
#include <utility>

#include "base/lists.hpp"
#include "os/host.hpp"

namespace cudoctor {

class MemoryFile final : public File {
public:
    explicit MemoryFile(std::string bytes) : bytes_(std::move(bytes)) {}
    std::uint64_t size() const override { return bytes_.size(); }
    bool read_at(std::uint64_t offset, std::span<char> buffer) const override {
        return offset <= size() &&
               bytes_.copy(buffer.data(), buffer.size(), offset) == buffer.size();
    }

private:
    std::string bytes_;
};

/// Simulates Windows or Linux in memory, for cases that Wine or a test's root folder cannot cover.
class MemoryHost final : public Host {
public:
    explicit MemoryHost(Os os)
        : Host({.os = os,
                .architecture = Architecture::X64,
                .current_folder = os == Os::Windows ? R"(C:\work)" : "/work",
                .windows_folder = os == Os::Windows ? R"(C:\Windows)" : ""}) {}

    void put(const std::string& path, std::string bytes = {}) {
        files_[paths().key(path)] = {path, std::move(bytes)};
    }
    void set(const std::string& name, const std::string& value) {
        mutable_facts().environment.emplace_back(name, value);
    }
    void set_registry(const std::string& key, NamedValues values) {
        registry_[key] = std::move(values);
    }
    void set_alias(const std::string& path, const std::string& target) {
        put(path);
        aliases_[path] = target;
    }

    EntryKind kind(const std::string& path) const override {
        if (files_.contains(paths().key(path))) {
            return EntryKind::File;
        }
        return list(path) ? EntryKind::Folder : EntryKind::Missing;
    }

    FileResult<Strings> list(const std::string& folder) const override {
        Strings names;
        // The fuzzer spends most of its time here, so only the folder's own files are visited.
        std::string prefix = paths().key(folder);
        const std::size_t folder_size = prefix.size();
        if (const char separator = is_windows() ? '\\' : '/'; !prefix.ends_with(separator)) {
            prefix += separator;
        }
        for (auto file = files_.lower_bound(prefix);
             file != files_.end() && file->first.starts_with(prefix) && !folder.empty(); ++file) {
            add_once(names, split_words(file->second.first.substr(folder_size), "/\\").front());
        }
        return names.empty() ? FileResult<Strings>(FileError::Missing) : names;
    }

    FileResult<std::unique_ptr<File>> open(const std::string& path) const override {
        if (!is_file(path)) {
            return FileError::Missing;
        }
        return {std::make_unique<MemoryFile>(files_.at(paths().key(path)).second)};
    }

    std::string real_path(const std::string& path) const override { return path; }
    std::vector<PciDevice> display_adapters() const override { return {}; }
    Strings ancestor_processes() const override { return {}; }
    CommandResult run(const Command& /*command*/) const override {
        ++runs_;
        return {};
    }
    int runs() const { return runs_; }
    NamedValues registry_values(const std::string& key) const override {
        return registry_.contains(key) ? registry_.at(key) : NamedValues();
    }
    std::string alias_target(const std::string& path) const override {
        return aliases_.contains(path) ? aliases_.at(path) : "";
    }

private:
    std::map<std::string, std::pair<std::string, std::string>> files_;
    std::map<std::string, NamedValues> registry_;
    std::map<std::string, std::string> aliases_;
    mutable std::atomic<int> runs_ = 0;
};

} // namespace cudoctor
