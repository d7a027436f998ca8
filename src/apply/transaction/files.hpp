#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "apply/context.hpp"

// These file operations each combine several Editor calls. Each throws Failure.
namespace cudoctor {

constexpr unsigned plain_mode = 0666;
constexpr unsigned runnable_mode = 0777;
constexpr std::uint64_t megabyte = 1000000;
constexpr const char* draft_name = ".cudoctor-draft";

/// Returns the temporary path at which a file is written before it is renamed.
inline std::string draft_of(const std::string& path) { return path + draft_name; }

void make_folders(const RepairContext& context, const std::string& path);
void remove_if_present(const RepairContext& context, const std::string& path);
/// Use this function only on cudoctor's own folders. It does not follow links.
void remove_tree(const RepairContext& context, const std::string& path);
void write_new(const RepairContext& context, const std::string& path, std::string_view content,
               unsigned mode = plain_mode);
void remove_if_empty(const RepairContext& context, const std::string& folder);
/// Removes the empty folders between `path` and `top`, because Python would import one.
void remove_empty_parents(const RepairContext& context, const std::string& path,
                          const std::string& top);
std::uint64_t size_of_tree(const RepairContext& context, const std::string& path);
/// `to` must not exist. It appears complete or not at all.
void copy_whole(const RepairContext& context, const std::string& from, const std::string& to,
                Durability durability);
/// `to` must not exist. After an interruption, at least one of the two paths is complete.
void move_entry(const RepairContext& context, const std::string& from, const std::string& to);
/// Returns `path` if it is a folder, or else the nearest folder above it that exists.
std::string existing_ancestor(const Host& host, std::string path);
void require_rights(const RepairContext& context, const std::string& folder);
void require_space(const RepairContext& context, const std::string& folder, std::uint64_t bytes);
std::unique_ptr<File> require_open(const Host& host, const std::string& path);

/// Returns the hash in hexadecimal.
std::string sha256_of(const RepairContext& context, const std::string& path);
/// Returns a digest of a file's bytes or a link's target, or "" if the path does not exist.
std::string digest_of(const RepairContext& context, const std::string& path);

bool have_same_content(const RepairContext& context, const std::string& one,
                       const std::string& other);

bool is_compiled_python(const Paths& paths, const std::string& path);
/// Returns the __pycache__ files that Python compiled from the sources in `files`.
Strings compiled_files_of(const Host& host, const Strings& files);

} // namespace cudoctor
