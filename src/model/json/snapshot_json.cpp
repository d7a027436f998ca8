#include "model/json/snapshot_json.hpp"

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/lists.hpp"
#include "model/json/snapshot_fields.hpp"

namespace cudoctor {
namespace {

template <typename T>
constexpr bool is_vector = false;
template <typename T>
constexpr bool is_vector<std::vector<T>> = true;
template <typename T>
constexpr bool is_optional = false;
template <typename T>
constexpr bool is_optional<std::optional<T>> = true;

/// These limits far exceed any real machine. They bound the rules that compare items in pairs.
template <typename Item>
constexpr std::size_t list_limit = 65536;
template <>
constexpr std::size_t list_limit<Gpu> = 256;
template <>
constexpr std::size_t list_limit<Consumer> = 64;
template <>
constexpr std::size_t list_limit<Toolkit> = 1024;

class FieldWriter {
public:
    explicit FieldWriter(const TextFilter& filter) : filter_(&filter) {}

    template <typename T>
    Json write(T& value) const {
        if constexpr (std::is_enum_v<T>) {
            return name_of(value);
        } else if constexpr (std::is_arithmetic_v<T>) {
            return value;
        } else if constexpr (std::is_same_v<T, Version>) {
            return value.known() ? Json(value.text()) : Json();
        } else if constexpr (std::is_same_v<T, std::string>) {
            return value.empty() ? Json() : Json(filtered(value));
        } else if constexpr (is_optional<T>) {
            return value ? write(*value) : Json();
        } else if constexpr (is_vector<T>) {
            Json list = Json::array();
            for (auto& item : value) {
                Json json = write(item);
                list.push_back(json.is_null() ? Json("") : std::move(json));
            }
            return list;
        } else {
            FieldWriter inner(*filter_);
            fields(inner, value);
            return std::move(inner.json_);
        }
    }

    void operator()(const char* key, auto& value) { json_[key] = write(value); }
    void derived(const char* key, auto value) { json_[key] = write(value); }
    void when(bool known, const char* key, auto& value) {
        json_[key] = known ? write(value) : Json();
    }

    void group(const char* key, auto fill) {
        FieldWriter inner(*filter_);
        fill(inner);
        json_[key] = std::move(inner.json_);
    }

    void variables(const char* key, const char* gone_key, const std::vector<Variable>& variables) {
        json_[key] = Json::object();
        json_[gone_key] = Json::array();
        for (const auto& variable : variables) {
            json_[key][variable.name] = filtered(variable.value);
            if (variable.names_missing_folder) {
                json_[gone_key].push_back(variable.name);
            }
        }
    }

    void targets(const std::vector<GpuTarget>& targets) { add_targets(json_, targets); }

    /// JSON has no NaN.
    void measure(const char* key, const char* nan_key, std::optional<double>& value) {
        const bool is_nan = value && !std::isfinite(*value);
        when(!is_nan, key, value);
        json_[nan_key] = is_nan;
    }

private:
    std::string filtered(const std::string& text) const {
        return *filter_ ? (*filter_)(text) : text;
    }

    const TextFilter* filter_;
    Json json_ = Json::object();
};

class Misfit : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class FieldReader {
public:
    FieldReader(const Json& json, std::string place) : json_(&json), place_(std::move(place)) {}

    template <typename T>
    void read(T& value) const {
        if constexpr (std::is_enum_v<T>) {
            const auto parsed = parse_enum<T>(text());
            require(parsed.has_value());
            value = parsed.value_or(value);
        } else if constexpr (std::is_arithmetic_v<T>) {
            require(holds<T>());
            value = json_->get<T>();
        } else if constexpr (std::is_same_v<T, Version>) {
            value = Version::parse(text());
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = text();
        } else if constexpr (is_optional<T>) {
            read(value.emplace());
        } else if constexpr (is_vector<T>) {
            require(json_->is_array() && json_->size() <= list_limit<typename T::value_type>);
            for (const auto& item : *json_) {
                const FieldReader inner(item, place_ + "[" + std::to_string(value.size()) + "]");
                inner.read(value.emplace_back());
            }
        } else {
            require(json_->is_object());
            fields(*this, value);
        }
    }

    void operator()(const char* key, auto& value) const {
        group(key, [&](const FieldReader& inner) { inner.read(value); });
    }
    void derived(const char* /*key*/, const auto& /*value*/) const {}
    void when(bool /*known*/, const char* key, auto& value) const { (*this)(key, value); }

    void group(const char* key, auto fill) const {
        if (const auto found = json_->find(key); found != json_->end() && !found->is_null()) {
            const FieldReader inner(*found, place_ + "." + key);
            fill(inner);
        }
    }

    void variables(const char* key, const char* gone_key, std::vector<Variable>& variables) const {
        Strings gone;
        (*this)(gone_key, gone);
        group(key, [&](const FieldReader& inner) {
            inner.require(inner.json_->is_object());
            for (const auto& [name, value] : inner.json_->items()) {
                variables.push_back(
                    {name, FieldReader(value, inner.place_).text(), contains(gone, name)});
            }
        });
    }

    void targets(std::vector<GpuTarget>& targets) const {
        for (const bool is_ptx : {false, true}) {
            Strings names;
            (*this)(is_ptx ? "ptx" : "cubins", names);
            for (const auto& name : names) {
                targets.push_back(GpuTarget::parse(name, is_ptx));
            }
        }
    }

    void measure(const char* key, const char* nan_key, std::optional<double>& value) const {
        bool is_nan = false;
        (*this)(key, value);
        (*this)(nan_key, is_nan);
        if (is_nan) {
            value = std::numeric_limits<double>::quiet_NaN();
        }
    }

private:
    void require(bool fits) const {
        if (!fits) {
            throw Misfit(place_);
        }
    }

    /// No real count, size or code has more than 32 bits, so sums of them cannot overflow.
    template <typename Number>
    bool holds() const {
        if constexpr (std::is_same_v<Number, bool>) {
            return json_->is_boolean();
        } else if constexpr (std::is_integral_v<Number>) {
            return json_->is_number() && std::abs(json_->get<double>()) <= 0xFFFFFFFF &&
                   std::in_range<Number>(json_->get<std::int64_t>());
        } else {
            return json_->is_number();
        }
    }

    std::string text() const {
        require(json_->is_string());
        return json_->get<std::string>();
    }

    const Json* json_;
    std::string place_;
};

} // namespace

void add_targets(Json& json, const std::vector<GpuTarget>& targets) {
    json["cubins"] = Json::array();
    json["ptx"] = Json::array();
    for (const auto& target : targets) {
        json[target.is_ptx ? "ptx" : "cubins"].push_back(target.name());
    }
}

// `fields` takes a mutable reference because it also serves reading, so writing uses a copy.
Json use_json(const LibraryUse& use) {
    LibraryUse copy = use;
    return FieldWriter({}).write(copy);
}

Json snapshot_json(const Snapshot& snapshot, const TextFilter& filter) {
    Snapshot copy = snapshot;
    return FieldWriter(filter).write(copy);
}

Result<Snapshot, std::string> snapshot_from_json(const Json& json) {
    Snapshot snapshot;
    try {
        FieldReader(json, "snapshot").read(snapshot);
    } catch (const Misfit& misfit) {
        return std::string(misfit.what());
    }
    return snapshot;
}

} // namespace cudoctor
