#pragma once

#include <utility>

#include "formats/paddle/paddle_model.hpp"
#include "model/finding.hpp"
#include "model/requirements.hpp"

// Several rules and the summary share this wording. A comment in quotes is a sample of the result.
namespace cudoctor {

inline Evidence because(Message text) { return {Evidence::Kind::Because, std::move(text)}; }
inline Evidence found(Message text) { return {Evidence::Kind::Found, std::move(text)}; }
inline Evidence needs(Message text) { return {Evidence::Kind::Needs, std::move(text)}; }

/// "GeForce RTX 3060, compute capability 8.6"
Message describe_gpu(const Gpu& gpu);
/// "576.57, runs CUDA up to 12.x"
Message describe_driver(const Driver& driver);
/// "cuDNN 8.6.0 for CUDA 11.8"
Message describe_release(const LibraryFile& file, const Paths& paths);
/// "C:\...\cudnn64_8.dll (cuDNN 8.6.0 for CUDA 11.8)"
Message describe_file(const LibraryFile& file, const Paths& paths);
/// "C:\...\phi.dll has code for sm_75, compute_80"
Evidence describe_code(const GpuCode& code);
/// "compute capability 7.5 to 8.9, 9.0 or later through PTX"
Message describe_ranges(const std::vector<GpuRange>& ranges);
/// The next two functions contrast what a file was built for with what the machine has.
Evidence contrast(const std::string& key, std::string_view wanted, std::string_view present);
Evidence contrast_glibc(const Version& wanted, const Version& present);
/// "1.25 GB"
std::string size_text(std::uint64_t bytes);
/// "image: float32 [?, 3, 224, 224]"
std::string describe_tensor(const TensorSpec& tensor);
/// Formats a signal or an exit status: in decimal up to 255, and in hexadecimal above that.
std::string describe_status(std::int64_t status);
/// "import PyTorch"
Message describe_step(const DeepStep& step);
/// "skipped: no GPU is in use"
Message describe_outcome(const DeepStep& step);
/// Says what the loader does with the copy, and why it searches that folder.
Evidence describe_copy(const LibraryCopy& copy, const Paths& paths);
/// Summarises the folders that the loader searches, with the full list as details.
Evidence describe_search(const LibraryUse& use);

} // namespace cudoctor
