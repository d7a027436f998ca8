#include "collect/imports/paddle_inference.hpp"

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/program/gpu_code.hpp"
#include "collect/program/named_loads.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

class PaddleLoads {
public:
    PaddleLoads(Collector& collector, LoadRecorder& recorder, const RunTimeLoads& wanted,
                Consumer& native)
        : collector_(&collector), recorder_(&recorder), wanted_(&wanted), native_(&native),
          os_(collector.host().facts().os), files_(paddle_libraries_of(native)) {
        const std::string version = find_paddle_version(collector.host(), native);
        build_ = parse_paddle_version(version.empty() ? "" : collector.text(version))
                     .value_or(BuildFacts());
        if (os_ == Os::Windows && build_.device != Device::Cpu) {
            read_names();
        }
        if (build_.device == Device::Unknown && (build_.cuda.known() || has_gpu_code())) {
            build_.device = Device::Cuda;
        }
    }

    void simulate() {
        if (build_.math == "mkl") {
            recorder_->load(request(paddle_mkl_name(os_)), Feature::Import);
        } else {
            recorder_->load_if_found(request(paddle_mkl_name(os_)), Feature::Import);
        }
        if (build_.device == Device::Cuda) {
            simulate_gpu();
        }
        if (wanted_->by_names_in_files && os_ == Os::Linux) {
            // Paddle's compiler builds these names in code, so a search for strings misses them.
            for (const auto& stem : paddle_layout().optional) {
                take_if_found({library_file_name(stem, "3", os_), library_file_name(stem, "", os_)},
                              Feature::Fused);
            }
        }
    }

private:
    LoadRequest request(const std::string& name) const {
        return {.name = name, .caller = files_.front()};
    }

    bool has_gpu_code() const {
        return std::ranges::any_of(files_, [&](const std::string& path) {
            const auto image = collector_->images().open(path);
            return image && !(*image)->gpu_targets().value_or({}).empty();
        });
    }

    /// A DLL holds the names that it tries to load, which reveal its CUDA if version.txt is lost.
    void read_names() {
        for (const auto& path : files_) {
            for (const auto& name : names_in_file(*collector_, path)) {
                const LibraryName parsed = LibraryName::parse(name);
                add_once(names_[parsed.stem], name);
                if (!build_.cuda.known()) {
                    build_.cuda = cuda_in_library_name(parsed);
                }
                if (!build_.cudnn.known() && parsed.stem == "cudnn") {
                    build_.cudnn = parsed.number;
                }
            }
        }
    }

    /// On Linux Paddle asks for the unversioned name. Here it may lead to any CUDA's copy; a bundle
    /// gives it to the right one. Paddle 3's choice is unconfirmed, so both names are accepted.
    Strings names_for(const std::string& stem, const std::string& numbered) {
        Strings names = names_[lower(stem)];
        if (os_ == Os::Linux && (!wanted_->by_names_in_files || numbered.empty())) {
            names = {library_file_name(stem, "", os_)};
        }
        const bool either = os_ == Os::Linux && Version::parse(build_.version) >= Version{3};
        if (!numbered.empty() && (names.empty() || either)) {
            names.push_back(numbered);
        }
        return names;
    }

    void load(const std::string& stem, const std::string& numbered, Feature feature) {
        const Strings names = names_for(stem, numbered);
        std::vector<LoadRequest> requests;
        for (const auto& name : names) {
            requests.push_back(request(name));
        }
        if (!names.empty()) {
            const bool by_number = os_ == Os::Windows && contains(names, numbered);
            recorder_->load_first(requests, by_number ? numbered : names.front(), feature);
        }
    }

    void take_if_found(const Strings& names, Feature feature) {
        for (const auto& name : names) {
            recorder_->load_if_found(request(name), feature);
            if (native_->library(name, collector_->paths()) != nullptr) {
                return;
            }
        }
    }

    void simulate_gpu() {
        native_->device = Device::Cuda;
        native_->cuda = build_.cuda;
        native_->cudnn = build_.cudnn;
        native_->tensorrt = build_.tensorrt;
        const Version stated = Version::parse(build_.version);
        const Version release = stated.known() ? stated : Version{2, 5};
        for (const auto& [stem, feature] : profile_of("paddle").named_loads(release, os_)) {
            load(stem, versioned_name(*native_, stem, os_), feature);
        }
        for (const auto& stem : paddle_layout().optional_cuda) {
            take_if_found(names_for(stem, versioned_name(*native_, stem, os_)), Feature::Random);
        }
        const bool has_tensorrt = build_.tensorrt.known() || build_.version.empty();
        for (const std::string stem : {"nvinfer", "nvinfer_plugin"}) {
            const std::string numbered = tensorrt_file_name(stem, build_.tensorrt, os_);
            if (wanted_->tensorrt && has_tensorrt) {
                load(stem, numbered, Feature::Gpu);
            } else if (has_tensorrt) {
                take_if_found(names_for(stem, numbered), Feature::Named);
            }
        }
    }

    Collector* collector_;
    LoadRecorder* recorder_;
    const RunTimeLoads* wanted_;
    Consumer* native_;
    Os os_;
    Strings files_;
    BuildFacts build_;
    std::map<std::string, Strings> names_; ///< The keys are stems.
};

} // namespace

std::optional<BuildFacts> parse_paddle_version(std::string_view text) {
    std::map<std::string, std::string> fields;
    for (const auto& line : split_lines(text)) {
        auto [key, value] = split_pair(line, ':');
        fields.emplace(lower(key), std::move(value));
    }
    if (fields["with_gpu"].empty()) {
        return std::nullopt;
    }
    const auto version = [&](const char* key) { return Version::parse(trim(fields[key], "v")); };
    // A build made between releases has the version 0.0.0.
    BuildFacts build{.product = "paddle",
                     .version =
                         version("paddle version") > Version{0} ? fields["paddle version"] : "",
                     .device = fields["with_gpu"] == "ON" ? Device::Cuda : Device::Cpu,
                     .cuda = version("cuda version").first(2),
                     .cudnn = version("cudnn version"),
                     .tensorrt = version("tensorrt version")};
    if (!fields["with_mkl"].empty()) {
        build.math = fields["with_mkl"] == "ON" ? "mkl" : "openblas";
    }
    if (const Version compiler = version("cxx compiler version"); compiler.known()) {
        build.compiler = (compiler.major() == 19 ? "MSVC " : "GCC ") + compiler.first(2).text();
    }
    return build;
}

Strings paddle_libraries_of(const Consumer& native) {
    const Strings& stems = paddle_layout().libraries;
    const bool has_sdk = std::ranges::any_of(stems, [&](const std::string& stem) {
        return stem.starts_with("paddle_") && !loaded_files(native, {stem}).empty();
    });
    return has_sdk ? loaded_files(native, stems) : Strings();
}

std::string find_paddle_version(const Host& host, const Consumer& native) {
    const Paths paths = host.paths();
    for (const auto& library : paddle_libraries_of(native)) {
        for (const char* place : {paddle_version_file, "../../version.txt"}) {
            const std::string path = paths.normal(paths.join(paths.parent(library), place));
            if (parse_paddle_version(host.read_text(path).value_or(""))) {
                return path;
            }
        }
    }
    return {};
}

void simulate_paddle_inference(Collector& collector, LoadRecorder& recorder,
                               const RunTimeLoads& wanted, Consumer& native) {
    if (!paddle_libraries_of(native).empty()) {
        PaddleLoads(collector, recorder, wanted, native).simulate();
    }
}

} // namespace cudoctor
