#include "inputs.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "platform.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

template <typename Number>
void fill_with_fractions(Array& array) {
    std::uint32_t state = 1;
    for (std::size_t at = 0; at < array.bytes.size(); at += sizeof(Number)) {
        state = state * 1664525U + 1013904223U;
        const Number value = static_cast<Number>(state >> 8U) / static_cast<Number>(1U << 24U);
        std::memcpy(&array.bytes[at], &value, sizeof value);
    }
}

/// 1 is a valid index, size and flag for nearly any model.
void fill_with_ones(Array& array) {
    for (std::size_t i = 0; i < array.count(); ++i) {
        array.bytes[i * (array.bytes.size() / array.count())] = 1;
    }
}

} // namespace

Batch read_batch(const Settings& settings, const fs::path& path) {
    const bool is_folder = fs::is_directory(path);
    if (!is_folder && settings.inputs.size() != 1) {
        throw std::runtime_error(path.u8string() + " is no folder, and the model has " +
                                 std::to_string(settings.inputs.size()) + " inputs");
    }
    Batch batch;
    for (const auto& input : settings.inputs) {
        const fs::path file = is_folder ? path / path_from(file_name_of_tensor(input.name)) : path;
        const Array& array = batch[input.name] = read_npy(file);
        if (array.type != input.type || array.shape.size() != input.opt.size()) {
            throw std::runtime_error(file.u8string() + " holds " + array.describe() + ", and " +
                                     input.name + " takes " + input.type + " like " +
                                     shape_text(input.opt));
        }
    }
    return batch;
}

Batch made_up_batch(const Settings& settings) {
    Batch batch;
    for (const auto& input : settings.inputs) {
        Array& array = batch[input.name] = Array::of(input.type, input.opt);
        if (input.type == "float32") {
            fill_with_fractions<float>(array);
        } else if (input.type == "float64") {
            fill_with_fractions<double>(array);
        } else {
            fill_with_ones(array);
        }
    }
    return batch;
}

std::vector<fs::path> calibration_batches(const Settings& settings) {
    std::vector<fs::path> batches;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(path_from(settings.calibration_data), absent)) {
        if (entry.is_directory() || entry.path().extension() == ".npy") {
            batches.push_back(entry.path());
        }
    }
    std::sort(batches.begin(), batches.end());
    return batches;
}

void require_within_range(const Settings& settings, const Batch& batch) {
    for (const auto& input : settings.inputs) {
        const std::vector<int>& shape = batch.at(input.name).shape;
        bool within = shape.size() == input.min.size() && shape.size() == input.max.size();
        for (std::size_t i = 0; within && i < shape.size(); ++i) {
            within = input.min[i] <= shape[i] && shape[i] <= input.max[i];
        }
        if (!within) {
            throw std::runtime_error(input.name + " has the shape " + shape_text(shape) +
                                     ", outside min " + shape_text(input.min) + " and max " +
                                     shape_text(input.max) + " of the settings");
        }
    }
}

} // namespace app
