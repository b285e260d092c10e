// What the C++ tests share.
#pragma once

#include "support/test.h"

// cmocka's are macros, and would replace members of these names.
#undef fail
#undef skip

#include <oclet/oclet.hpp>

#include <string_view>

// The statement throws an oclet::error with that status, whose message holds the words.
#define assert_throws(statement, expected, words)                                                                      \
    check_throws([&] { static_cast<void>(statement); }, expected, words, __FILE__, __LINE__)
#define assert_invalid(statement, words) assert_throws(statement, OCLET_ERROR_INVALID, words)

template <class Function>
void check_throws(Function function, oclet_status expected, const char *words, const char *file, int line) {
    try {
        function();
        print_error("nothing was thrown\n");
    } catch (const oclet::error &thrown) {
        if (thrown.status() == expected && std::string_view{thrown.what()}.find(words) != std::string_view::npos)
            return;
        print_error("%s: %s\n", oclet_status_name(thrown.status()), thrown.what());
    }
    _fail(file, line);
}

template <class T> bool holds(const oclet::queue &q, const oclet::buffer<T> &buffer, const std::vector<T> &expected) {
    return q.read(buffer) == expected;
}
#define assert_elements(buffer, ...) assert_true(holds(q, buffer, {__VA_ARGS__}))
