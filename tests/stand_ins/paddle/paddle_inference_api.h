#pragma once

// This header declares the part of Paddle's API that the generated project uses. The names and
// signatures are real, so tests/real can link a program built with this header to real Paddle.
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#ifndef _WIN32
#define PD_INFER_DECL
#elif defined(PADDLE_DLL_INFERENCE)
#define PD_INFER_DECL __declspec(dllexport)
#else
#define PD_INFER_DECL __declspec(dllimport)
#endif

namespace stand_in {
struct Wishes;
struct Data;
struct Run;
} // namespace stand_in

namespace paddle {

struct PD_INFER_DECL AnalysisConfig {
    enum class Precision { kFloat32, kInt8, kHalf, kBf16 };
    using Shapes = std::map<std::string, std::vector<int>>;

    AnalysisConfig();
    AnalysisConfig(const AnalysisConfig&) = delete;
    ~AnalysisConfig();

    void SetModel(const std::string& graph, const std::string& weights);
    void DisableGlogInfo();
    void SetCpuMathLibraryNumThreads(int threads);
    void EnableUseGpu(std::uint64_t pool_mb, int gpu = 0,
                      Precision precision = Precision::kFloat32);
    void EnableTensorRtEngine(std::int64_t workspace = 1 << 30, int max_batch_size = 1,
                              int min_subgraph_size = 3, Precision precision = Precision::kFloat32,
                              bool use_static = false, bool use_calib_mode = true,
                              bool use_cuda_graph = false);
    void SetTRTDynamicShapeInfo(Shapes min, Shapes max, Shapes opt, bool no_fp16_plugins = false);
    void SetOptimCacheDir(const std::string& folder);

    stand_in::Wishes* wishes;
    std::array<char, 16384> room; ///< This is larger than the real class's members.
};

} // namespace paddle

namespace paddle_infer {

using Config = paddle::AnalysisConfig;
using PrecisionType = Config::Precision;

enum DataType { FLOAT32, INT64, INT32, UINT8, INT8, FLOAT16, BOOL, FLOAT64, BFLOAT16 };

class PD_INFER_DECL Tensor {
public:
    void Reshape(const std::vector<int>& shape);
    template <typename T>
    void CopyFromCpu(const T* values);
    template <typename T>
    void CopyToCpu(T* values) const;
    std::vector<int> shape() const;
    DataType type() const;

    stand_in::Data* data;
};

class PD_INFER_DECL Predictor {
public:
    std::vector<std::string> GetInputNames();
    std::vector<std::string> GetOutputNames();
    std::unique_ptr<Tensor> GetInputHandle(const std::string& name);
    std::unique_ptr<Tensor> GetOutputHandle(const std::string& name);
    bool Run();

    std::shared_ptr<stand_in::Run> run;
};

PD_INFER_DECL std::shared_ptr<Predictor> CreatePredictor(const Config& config);
PD_INFER_DECL std::string GetVersion();
PD_INFER_DECL std::tuple<int, int, int> GetTrtRuntimeVersion();

} // namespace paddle_infer
