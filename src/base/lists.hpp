#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace cudoctor {

template <typename List, typename Value>
bool contains(const List& list, const Value& value) {
    return std::find(std::begin(list), std::end(list), value) != std::end(list);
}

/// Returns the first element that satisfies `test`, or null.
template <typename List, typename Test>
auto* find_first(List& list, Test test) {
    const auto found = std::find_if(std::begin(list), std::end(list), test);
    return found == std::end(list) ? nullptr : &*found;
}

template <typename T>
void append(std::vector<T>& list, std::vector<T> more) {
    list.insert(list.end(), std::make_move_iterator(more.begin()),
                std::make_move_iterator(more.end()));
}

template <typename T>
void add(std::vector<T>& list, std::optional<T> item) {
    if (item) {
        list.push_back(std::move(*item));
    }
}

template <typename T, typename Value>
void add_once(std::vector<T>& list, Value&& value) {
    if (!contains(list, value)) {
        list.emplace_back(std::forward<Value>(value));
    }
}

} // namespace cudoctor
