// The algorithms (algo.h). Each takes its C descriptor, then the inputs that its expressions name, then its events.
//
//     oclet::evaluate(q, {.out = y, .expression = "a * x + y"}, {{"a", 2.0f}, {"x", x}, {"y", y}});
//     float largest = oclet::reduce<float>(q, {.in = y, .op = OCLET_MAX});
//
// C++ wants a descriptor's fields in the order of their declaration. A descriptor only borrows its buffers, so a view
// that is made inside one lasts to the end of that statement.
#ifndef OCLET_CXX_ALGO_HPP
#define OCLET_CXX_ALGO_HPP

#include <oclet/cxx/error.hpp>
#include <oclet/cxx/launch.hpp>

namespace oclet {

// {"name", value}, where the value is a number, a vector or a buffer. It only borrows the name and the buffer.
struct input : oclet_input {
    template <detail::number T>
    input(const char *called, const T &number) : oclet_input(oclet_input_make(called, detail::argument(number))) {
    }
    input(const char *called, oclet_buffer *items) : oclet_input(OCLET_INPUT(called, items)) {
    }
    input(const oclet_input &made) : oclet_input(made) {
    }
};
static_assert(sizeof(input) == sizeof(oclet_input), "the library is given an array of these");

// An input that the expression reads at any index, as name(k) or name(row, column).
inline input table(const char *name, oclet_buffer *items) {
    return OCLET_TABLE(name, items);
}

// A parameter that borrows a list in braces, or any contiguous range, for as long as the call.
template <class T> class list : public std::span<const T> {
  public:
    list() = default;
    list(std::initializer_list<T> items) noexcept : std::span<const T>(items.begin(), items.size()) {
    }
    template <std::convertible_to<std::span<const T>> Range> list(const Range &items) : std::span<const T>(items) {
    }
};

// What an algorithm can return: a number, a bool or a vector. With void it returns nothing, and does not wait.
template <class T>
concept result = std::is_void_v<T> || detail::number<T>;

namespace detail {

// Calls the library with the inputs and the result in the descriptor. Any that it has already stay, if none are given.
template <class Result, class Desc, class Call>
Result call(Call algorithm, oclet_queue *queue, Desc desc, list<input> inputs, const oclet_sync &sync) {
    if (!inputs.empty()) {
        desc.inputs = inputs.data();
        desc.input_count = inputs.size();
    }
    if constexpr (std::is_void_v<Result>) {
        check(algorithm(queue, &desc, &sync));
    } else {
        Result value{};
        desc.result = {&value, sizeof value, type_of<Result>, std::same_as<Result, bool>};
        check(algorithm(queue, &desc, &sync));
        return value;
    }
}

} // namespace detail

inline void evaluate(oclet_queue *queue, const oclet_evaluate_desc &desc, list<input> inputs = {},
                     const oclet_sync &sync = {}) {
    detail::call<void>(oclet_evaluate, queue, desc, inputs, sync);
}

// Several outputs in one pass: {{sines, "sin(x)"}, {cosines, "cos(x)"}}.
inline void evaluate_many(oclet_queue *queue, list<oclet_output> outputs, list<input> inputs = {},
                          oclet_evaluate_desc desc = {}, const oclet_sync &sync = {}) {
    desc.outputs = outputs.data();
    desc.output_count = outputs.size();
    evaluate(queue, desc, inputs, sync);
}

// Returns the answer or, with `keys`, the number of runs.
template <result Result = void>
Result reduce(oclet_queue *queue, const oclet_reduce_desc &desc, list<input> inputs = {}, const oclet_sync &sync = {}) {
    return detail::call<Result>(oclet_reduce, queue, desc, inputs, sync);
}

// Returns the number of items that passed.
template <result Result = void>
Result select(oclet_queue *queue, const oclet_select_desc &desc, list<input> inputs = {}, const oclet_sync &sync = {}) {
    return detail::call<Result>(oclet_select, queue, desc, inputs, sync);
}

inline void scan(oclet_queue *queue, const oclet_scan_desc &desc, list<input> inputs = {},
                 const oclet_sync &sync = {}) {
    detail::call<void>(oclet_scan, queue, desc, inputs, sync);
}

inline void sort(oclet_queue *queue, const oclet_sort_desc &desc, list<input> inputs = {},
                 const oclet_sync &sync = {}) {
    detail::call<void>(oclet_sort, queue, desc, inputs, sync);
}

inline void top(oclet_queue *queue, const oclet_top_desc &desc, list<input> inputs = {}, const oclet_sync &sync = {}) {
    detail::call<void>(oclet_top, queue, desc, inputs, sync);
}

inline void search(oclet_queue *queue, const oclet_search_desc &desc, list<input> inputs = {},
                   const oclet_sync &sync = {}) {
    detail::call<void>(oclet_search, queue, desc, inputs, sync);
}

inline void histogram(oclet_queue *queue, const oclet_histogram_desc &desc, list<input> inputs = {},
                      const oclet_sync &sync = {}) {
    detail::call<void>(oclet_histogram, queue, desc, inputs, sync);
}

inline void scatter(oclet_queue *queue, const oclet_scatter_desc &desc, list<input> inputs = {},
                    const oclet_sync &sync = {}) {
    detail::call<void>(oclet_scatter, queue, desc, inputs, sync);
}

inline void random(oclet_queue *queue, const oclet_random_desc &desc, const oclet_sync &sync = {}) {
    check(oclet_random(queue, &desc, &sync));
}

} // namespace oclet

#endif
