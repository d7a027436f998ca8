// This mock of Paddle Inference returns its inputs as outputs. It opens files and libraries and
// uses TensorRT's cache as real Paddle does, and prints what the caller requested.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "machine.hpp"
#include "paddle_inference_api.h"

using Precision = paddle_infer::PrecisionType;

namespace stand_in {

struct Wishes {
    std::string graph;
    std::string weights;
    bool gpu = false;
    bool tensorrt = false;
    bool calibrates = false;
    std::string cache;
};

struct Data {
    paddle_infer::DataType type = paddle_infer::FLOAT32;
    std::vector<int> shape;
    std::vector<char> bytes;
};

struct Run {
    Wishes wishes;
    std::map<std::string, Data> tensors;
    int batches = 0;

    Run() = default;
    Run(const Run&) = delete;
    /// Paddle writes the calibration table beside the model, and ignores SetOptimCacheDir.
    ~Run() {
        if (wishes.calibrates) {
            const auto folder = std::filesystem::path(wishes.graph).parent_path() / "_opt_cache";
            std::filesystem::create_directory(folder);
            std::ofstream(folder / "trt_calib_1") << batches;
        }
    }
};

namespace {

void say(const std::string& line) {
    std::printf("paddle: %s\n", line.c_str());
    (void)std::fflush(stdout);
}

[[noreturn]] void die(const std::string& why) {
    say(why);
    std::_Exit(134);
}

std::vector<std::string> split(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ';');) {
        items.push_back(item);
    }
    return items;
}

#ifdef _WIN32
constexpr const char* mkl = "mklml.dll";
constexpr std::array gpu_libraries{"cudnn64_9.dll", "cublas64_129.dll;cublas64_12.dll"};
constexpr std::array tensorrt_libraries{"nvinfer_10.dll", "nvinfer_plugin_10.dll"};
bool opens(const std::string& name) { return LoadLibraryA(name.c_str()) != nullptr; }
#else
constexpr const char* mkl = "libmklml_intel.so";
constexpr std::array gpu_libraries{"libcudnn.so", "libcublas.so"};
constexpr std::array tensorrt_libraries{"libnvinfer.so", "libnvinfer_plugin.so"};
bool opens(const std::string& name) { return dlopen(name.c_str(), RTLD_LAZY) != nullptr; }
#endif

void load(const std::string& names) {
    for (const auto& name : split(names)) {
        if (opens(name)) {
            return;
        }
    }
    die("The third-party dynamic library (" + names + ") is not configured correctly.");
}

std::string text_of(const paddle::AnalysisConfig::Shapes& shapes) {
    std::string text;
    for (const auto& [name, shape] : shapes) {
        text += " " + name;
        for (const int size : shape) {
            text += "," + std::to_string(size);
        }
    }
    return text;
}

void prepare_tensorrt(Wishes& wishes) {
    for (const char* name : tensorrt_libraries) {
        load(name);
    }
    wishes.calibrates = wishes.calibrates && !std::ifstream(wishes.cache + "/trt_calib_1");
    const std::string engine = wishes.cache + "/trt_serialized_1";
    if (std::ifstream(engine)) {
        say("engine loaded");
    } else if (!wishes.calibrates && setting("NO_SUBGRAPH").empty()) {
        std::ofstream(engine) << "engine";
        say("engine built");
    }
}

} // namespace
} // namespace stand_in

namespace paddle {

using stand_in::say;

AnalysisConfig::AnalysisConfig() : wishes(new stand_in::Wishes), room() {}
AnalysisConfig::~AnalysisConfig() { delete wishes; }

void AnalysisConfig::SetModel(const std::string& graph, const std::string& weights) {
    wishes->graph = graph;
    wishes->weights = weights;
}

void AnalysisConfig::DisableGlogInfo() {}
void AnalysisConfig::SetCpuMathLibraryNumThreads(int threads) {
    say("cpu " + std::to_string(threads));
}
void AnalysisConfig::SetOptimCacheDir(const std::string& folder) { wishes->cache = folder; }

void AnalysisConfig::EnableUseGpu(std::uint64_t pool_mb, int gpu, Precision precision) {
    wishes->gpu = true;
    say("gpu " + std::to_string(gpu) + " pool " + std::to_string(pool_mb) + " precision " +
        std::to_string(static_cast<int>(precision)));
}

void AnalysisConfig::EnableTensorRtEngine(std::int64_t workspace, int max_batch_size,
                                          int min_subgraph_size, Precision precision,
                                          bool use_static, bool use_calib_mode,
                                          bool /*use_cuda_graph*/) {
    wishes->tensorrt = wishes->gpu && use_static;
    wishes->calibrates = precision == Precision::kInt8 && use_calib_mode;
    say("tensorrt workspace " + std::to_string(workspace) + " batch " +
        std::to_string(max_batch_size) + " subgraph " + std::to_string(min_subgraph_size) +
        " precision " + std::to_string(static_cast<int>(precision)));
}

void AnalysisConfig::SetTRTDynamicShapeInfo(Shapes min, Shapes max, Shapes opt,
                                            bool /*no_fp16_plugins*/) {
    say("min" + stand_in::text_of(min) + " max" + stand_in::text_of(max) + " opt" +
        stand_in::text_of(opt));
}

} // namespace paddle

namespace paddle_infer {

void Tensor::Reshape(const std::vector<int>& shape) { data->shape = shape; }
std::vector<int> Tensor::shape() const { return data->shape; }
DataType Tensor::type() const { return data->type; }

template <typename T>
void Tensor::CopyToCpu(T* values) const {
    std::memcpy(values, data->bytes.data(), data->bytes.size());
}

namespace {

void take(const void* values, std::size_t size, DataType type, stand_in::Data& data) {
    for (const int extent : data.shape) {
        size *= static_cast<std::size_t>(extent);
    }
    data.type = type;
    data.bytes.assign(static_cast<const char*>(values), static_cast<const char*>(values) + size);
}

} // namespace

#define STAND_IN_TYPE(T, CODE)                                                                     \
    template <>                                                                                    \
    PD_INFER_DECL void Tensor::CopyFromCpu(const T* values) {                                      \
        take(values, sizeof(T), CODE, *data);                                                      \
    }                                                                                              \
    template PD_INFER_DECL void Tensor::CopyToCpu(T*) const;
STAND_IN_TYPE(float, FLOAT32)
STAND_IN_TYPE(double, FLOAT64)
STAND_IN_TYPE(std::int64_t, INT64)
STAND_IN_TYPE(std::int32_t, INT32)
STAND_IN_TYPE(std::int8_t, INT8)
STAND_IN_TYPE(std::uint8_t, UINT8)
STAND_IN_TYPE(bool, BOOL)

std::vector<std::string> Predictor::GetInputNames() {
    return stand_in::split(stand_in::setting("INPUTS"));
}

std::vector<std::string> Predictor::GetOutputNames() {
    std::vector<std::string> names = GetInputNames();
    for (auto& name : names) {
        name.insert(0, "echo/");
    }
    return names;
}

std::unique_ptr<Tensor> Predictor::GetInputHandle(const std::string& name) {
    return std::make_unique<Tensor>(Tensor{&run->tensors[name]});
}

std::unique_ptr<Tensor> Predictor::GetOutputHandle(const std::string& name) {
    return GetInputHandle(name.substr(name.find('/') + 1));
}

bool Predictor::Run() {
    ++run->batches;
    for (auto& [name, data] : run->tensors) {
        if (run->wishes.gpu && data.type == FLOAT32 && !data.bytes.empty()) {
            float first = 0;
            std::memcpy(&first, data.bytes.data(), sizeof first);
            first += std::strtof(stand_in::setting("GPU_ERROR").c_str(), nullptr);
            std::memcpy(data.bytes.data(), &first, sizeof first);
        }
    }
    return true;
}

std::shared_ptr<Predictor> CreatePredictor(const Config& config) {
    auto predictor = std::make_shared<Predictor>(Predictor{std::make_shared<stand_in::Run>()});
    stand_in::Wishes& wishes = predictor->run->wishes = *config.wishes;
    for (const auto& path : {wishes.graph, wishes.weights}) {
        if (!std::ifstream(path)) {
            stand_in::die("Cannot open file " + path);
        }
    }
    stand_in::load(stand_in::mkl);
    if (wishes.gpu && stand_in::number(stand_in::setting("LEVEL")) < 12000) {
        stand_in::die(
            "CUDA error(35), CUDA driver version is insufficient for CUDA runtime version.");
    }
    for (const char* names : stand_in::gpu_libraries) {
        if (wishes.gpu) {
            stand_in::load(names);
        }
    }
    if (wishes.tensorrt && std::filesystem::path(wishes.graph).extension() != ".json") {
        stand_in::prepare_tensorrt(wishes);
    }
    return predictor;
}

std::string GetVersion() { return "version: 3.2.1"; }
std::tuple<int, int, int> GetTrtRuntimeVersion() {
    return {10, stand_in::number(stand_in::setting("TENSORRT_MINOR")), 0};
}

} // namespace paddle_infer
