#pragma once

#include <optional>
#include <utility>
#include <variant>

namespace cudoctor {

class Message;

template <typename T, typename E = Message>
class [[nodiscard]] Result {
public:
    // The constructors are implicit, so that a function can return a value or an error directly.
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(E error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T& operator*() { return std::get<0>(state_); }
    const T& operator*() const { return std::get<0>(state_); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const E& error() const { return std::get<1>(state_); }

    T value_or(T fallback) && { return *this ? std::move(**this) : std::move(fallback); }

private:
    std::variant<T, E> state_;
};

/// A `Result<void>` converts to true on success.
template <typename E>
class [[nodiscard]] Result<void, E> {
public:
    Result() = default;
    Result(E error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }
    const E& error() const { return error_.value(); }

private:
    std::optional<E> error_;
};

} // namespace cudoctor
