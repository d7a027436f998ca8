// Runs a model with Paddle Inference. settings.ini names the model and its inputs, and says how.
#include <algorithm>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>

#include <cudoctor_startup.h>
#include <paddle_inference_api.h>

#include "benchmark.hpp"
#include "engine_cache.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "platform.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;
using Predictor = std::shared_ptr<paddle_infer::Predictor>;

struct GpuUnusable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

Settings load_settings(const fs::path& path) {
    try {
        Settings settings = parse_settings(read_file(path));
        // Paddle then gets relative paths, and never sees the name of a folder such as D:\项目.
        fs::current_path(path.parent_path());
        for (const auto& file : {settings.graph, settings.weights}) {
            if (!file.empty() && !fs::is_regular_file(path_from(file))) {
                throw std::runtime_error("there is no " + fs::absolute(path_from(file)).u8string());
            }
        }
        return settings;
    } catch (const SettingsError& error) {
        throw std::runtime_error(path.u8string() + ": " + error.what());
    }
}

/// Returns nothing for the CPU. It checks the driver first, because Paddle exits on an old one.
std::optional<cudoctor_result> choose_gpu(const Settings& settings, const Options& options) {
    if ((options.device.empty() ? settings.device : options.device) == "cpu") {
        return std::nullopt;
    }
    // A bundle has a manifest. Without a bundle, the build records the SDK's needs in this file.
    const fs::path noted = program_folder() / "gpu-needs.json";
    const std::string manifest = fs::exists(noted) ? noted.u8string() : "";
    cudoctor_result gpu{};
    std::string reason = "This program was built with an SDK for the CPU only.";
    if (PADDLE_SDK_HAS_GPU != 0) {
        if (cudoctor_check_startup(manifest.empty() ? nullptr : manifest.c_str(), settings.gpu,
                                   options.language.empty() ? nullptr : options.language.c_str(),
                                   &gpu) == CUDOCTOR_OK) {
            return gpu;
        }
        reason = gpu.reason;
    }
    if (!settings.fall_back_to_cpu || !options.device.empty()) {
        throw GpuUnusable(reason);
    }
    print_error(reason);
    return std::nullopt;
}

/// Returns "" if TensorRT should be switched on.
std::string why_no_tensorrt(const Settings& settings, bool on_gpu) {
    if (!on_gpu) {
        return "not used on the CPU";
    }
    if (path_from(settings.graph).extension() == ".json") {
        if (read_file(path_from(settings.graph)).find(".tensorrt_engine\"") != std::string::npos) {
            return "ran, as part of the converted model";
        }
        if (settings.tensorrt) {
            return "did not run: Paddle ignores the switch for a .json model";
        }
    }
    if (!settings.tensorrt) {
        return "off";
    }
    return PADDLE_SDK_HAS_TENSORRT != 0 ? "" : "did not run: the SDK was built without it";
}

std::string describe_machine(const cudoctor_result& gpu) {
    const auto [major, minor, patch] = paddle_infer::GetTrtRuntimeVersion();
    std::string text = gpu.gpu_name + paddle_infer::GetVersion();
    for (const int number : {gpu.capability, gpu.driver_cuda, major, minor, patch}) {
        text += " " + std::to_string(number);
    }
    return text;
}

void enable_tensorrt(const Settings& settings, const EngineCache& cache,
                     paddle_infer::Config& config) {
    using Precision = paddle_infer::PrecisionType;
    const std::map<std::string, Precision> precisions{
        {"fp32", Precision::kFloat32}, {"fp16", Precision::kHalf}, {"int8", Precision::kInt8}};
    std::map<std::string, std::vector<int>> min;
    std::map<std::string, std::vector<int>> opt;
    std::map<std::string, std::vector<int>> max;
    int max_batch_size = 1;
    for (const auto& input : settings.inputs) {
        min[input.name] = input.min;
        opt[input.name] = input.opt;
        max[input.name] = input.max;
        max_batch_size = std::max(max_batch_size, input.max.empty() ? 1 : input.max.front());
    }
    config.EnableTensorRtEngine(std::int64_t{settings.workspace_mb} * 1024 * 1024, max_batch_size,
                                settings.min_subgraph_size, precisions.at(settings.precision),
                                /*use_static=*/true,
                                /*use_calib_mode=*/!settings.calibration_data.empty());
    config.SetTRTDynamicShapeInfo(min, max, opt); // Paddle expects this order.
    config.SetOptimCacheDir(path_for_paddle(cache.folder()));
}

/// The predictor uses TensorRT if `cache` is set.
Predictor create_predictor(const Settings& settings, bool on_gpu,
                           const std::optional<EngineCache>& cache) {
    paddle_infer::Config config;
    config.SetModel(path_for_paddle(path_from(settings.graph)),
                    path_for_paddle(path_from(settings.weights)));
    config.DisableGlogInfo();
    if (on_gpu) {
        const bool half = settings.precision == "fp16" && !cache;
        config.EnableUseGpu(static_cast<std::uint64_t>(settings.memory_pool_mb), settings.gpu,
                            half ? paddle_infer::PrecisionType::kHalf
                                 : paddle_infer::PrecisionType::kFloat32);
    } else {
        config.SetCpuMathLibraryNumThreads(settings.cpu_threads);
    }
    if (cache) {
        enable_tensorrt(settings, *cache, config); // This must come after EnableUseGpu.
    }
    return paddle_infer::CreatePredictor(config);
}

/// Calls `use` with the data as a pointer of its own type.
template <typename Use>
void with_typed_data(Array& array, Use use) {
    void* const data = array.bytes.data();
    if (array.type == "float32") {
        use(static_cast<float*>(data));
    } else if (array.type == "float64") {
        use(static_cast<double*>(data));
    } else if (array.type == "int64") {
        use(static_cast<std::int64_t*>(data));
    } else if (array.type == "int32") {
        use(static_cast<std::int32_t*>(data));
    } else if (array.type == "int8") {
        use(static_cast<std::int8_t*>(data));
    } else if (array.type == "uint8") {
        use(static_cast<std::uint8_t*>(data));
    } else {
        use(static_cast<bool*>(data));
    }
}

void run_batch(const Predictor& predictor, Batch& batch) {
    for (const auto& name : predictor->GetInputNames()) {
        if (batch.count(name) == 0) {
            throw std::runtime_error("the settings have no [input " + name + "]");
        }
        const auto tensor = predictor->GetInputHandle(name);
        tensor->Reshape(batch[name].shape);
        with_typed_data(batch[name], [&](auto* data) { tensor->CopyFromCpu(data); });
    }
    if (!predictor->Run()) {
        throw std::runtime_error("Paddle could not run the model");
    }
}

Array fetch_output(const Predictor& predictor, const std::string& name) {
    using Type = paddle_infer::DataType;
    const std::map<Type, std::string> types{{Type::FLOAT32, "float32"}, {Type::FLOAT64, "float64"},
                                            {Type::INT64, "int64"},     {Type::INT32, "int32"},
                                            {Type::INT8, "int8"},       {Type::UINT8, "uint8"},
                                            {Type::BOOL, "bool"}};
    const auto tensor = predictor->GetOutputHandle(name);
    if (types.count(tensor->type()) == 0) {
        throw std::runtime_error("the output " + name +
                                 " has a type that this program cannot save");
    }
    Array array = Array::of(types.at(tensor->type()), tensor->shape());
    if (!array.bytes.empty()) {
        with_typed_data(array, [&](auto* data) { tensor->CopyToCpu(data); });
    }
    return array;
}

/// A model that was quantized when it was exported has its scales, and needs no data.
void prepare_int8(const Settings& settings, const std::optional<EngineCache>& cache) {
    if (settings.calibration_data.empty() &&
        read_file(path_from(settings.graph)).find("quantize_") != std::string::npos) {
        return;
    }
    const auto batches = calibration_batches(settings);
    if (!cache || batches.empty()) {
        throw std::runtime_error("int8 needs TensorRT, and .npy files in calibration_data");
    }
    if (cache->has_calibration()) {
        return;
    }
    print_line("calibration: " + std::to_string(batches.size()) + " batches");
    Predictor predictor = create_predictor(settings, true, cache);
    for (const auto& path : batches) {
        Batch batch = read_batch(settings, path);
        require_within_range(settings, batch);
        run_batch(predictor, batch);
    }
    predictor.reset(); // Paddle writes the table now.
    cache->collect_calibration(settings);
}

/// Paddle saves an engine for each part of the graph that TensorRT has taken over.
std::string describe_engines(const EngineCache& cache, std::size_t cached) {
    if (cache.engines() == 0) {
        return "did not run: no engine was built; lower min_subgraph_size, or see GLOG_v=3";
    }
    return "ran (engines: " + std::to_string(cache.engines()) +
           (cached > 0 ? ", from " : ", built into ") + cache.folder().u8string() + ")";
}

/// A GPU works on after Run returns, so each measured run waits for its outputs.
void measure(const Options& options, const Predictor& predictor, Batch& batch) {
    const auto inputs = predictor->GetInputNames();
    const std::vector<int> shape =
        inputs.empty() ? std::vector<int>() : batch[inputs.front()].shape;
    benchmark(options, shape.empty() ? 1 : shape.front(), [&] {
        run_batch(predictor, batch);
        for (const auto& name : predictor->GetOutputNames()) {
            fetch_output(predictor, name);
        }
    });
}

void run(const Options& options) {
    const Settings settings = load_settings(options.settings);
    Batch batch =
        options.input.empty() ? made_up_batch(settings) : read_batch(settings, options.input);
    for (const auto& [name, array] : batch) {
        print_line("input " + name + ": " + array.describe() +
                   (options.input.empty() ? ", made up" : ""));
    }

    const std::optional<cudoctor_result> gpu = choose_gpu(settings, options);
    print_line(gpu ? "device: GPU " + std::to_string(settings.gpu) + ", " + gpu->gpu_name + ", " +
                         settings.precision
                   : "device: CPU");
    const std::string without_tensorrt = why_no_tensorrt(settings, gpu.has_value());
    std::optional<EngineCache> cache;
    if (without_tensorrt.empty()) {
        require_within_range(settings, batch);
        cache.emplace(settings, describe_machine(*gpu));
    }
    if (gpu && settings.precision == "int8") {
        prepare_int8(settings, cache);
    }
    const std::size_t cached = cache ? cache->engines() : 0;

    const Predictor predictor = create_predictor(settings, gpu.has_value(), cache);
    run_batch(predictor, batch);
    print_line("TensorRT: " + (cache ? describe_engines(*cache, cached) : without_tensorrt));

    fs::create_directories(options.output);
    for (const auto& name : predictor->GetOutputNames()) {
        const Array array = fetch_output(predictor, name);
        const fs::path file = options.output / path_from(file_name_of_tensor(name));
        write_npy(file, array);
        print_line("output " + name + ": " + array.describe() + ", in " + file.u8string());
    }
    if (options.benchmark) {
        measure(options, predictor, batch);
    }
}

} // namespace
} // namespace app

int main(int argc, char** argv) {
    try {
        const app::Options options = app::parse_options(app::program_arguments(argc, argv));
        if (options.help) {
            app::print_line(app::usage());
        } else {
            app::run(options);
        }
        return 0;
    } catch (const app::GpuUnusable& error) {
        app::print_error(error.what());
        return 3;
    } catch (const std::exception& error) {
        app::print_error(std::string("error: ") + error.what());
        return 1;
    }
}
