#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "apply/context.hpp"

// Work on files that takes several of the editor's steps. Each throws Failure.
namespace cudoctor {

constexpr unsigned plain_mode = 0666;
constexpr unsigned runnable_mode = 0777;

/// Where a file is written before it gets its name.
inline std::string draft_of(const std::string& path) { return path + ".cudoctor-draft"; }

void make_folders(const RepairContext& context, const std::string& path);
void remove_if_present(const RepairContext& context, const std::string& path);
/// For our own folders only. It follows no link.
void remove_tree(const RepairContext& context, const std::string& path);
void write_new(const RepairContext& context, const std::string& path, std::string_view content,
               unsigned mode = plain_mode);
void remove_if_empty(const RepairContext& context, const std::string& folder);
/// Removes the empty folders between `path` and `top`, because Python would import one.
void remove_empty_parents(const RepairContext& context, const std::string& path,
                          const std::string& top);
std::uint64_t size_of_tree(const RepairContext& context, const std::string& path);
/// `to` must be free, and appears whole or not at all.
void copy_whole(const RepairContext& context, const std::string& from, const std::string& to,
                Durability durability);
/// `to` must be free. If this is cut off, at least one of the two is whole.
void move_entry(const RepairContext& context, const std::string& from, const std::string& to);
/// `path` or the nearest folder above it that exists.
std::string existing_ancestor(const Host& host, std::string path);
void require_rights(const RepairContext& context, const std::string& folder);
void require_space(const RepairContext& context, const std::string& folder, std::uint64_t bytes);

/// In hex.
std::string sha256_of(const RepairContext& context, const std::string& path);
/// Equal for the same bytes, or for links with the same target. Empty if nothing is there.
std::string digest_of(const RepairContext& context, const std::string& path);

bool have_same_content(const RepairContext& context, const std::string& one,
                       const std::string& other);

bool is_compiled_python(const Paths& paths, const std::string& path);
/// What Python has put into __pycache__ for those of `files` that are its sources.
Strings compiled_files_of(const Host& host, const Strings& files);

} // namespace cudoctor
