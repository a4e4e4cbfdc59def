/* Assertions on the results and the errors of the public API. Each declares the `error` that its call passes. */
#pragma once

#include "tests/support/assertions.h"

#include <fogsim/fogsim.h>

#define assert_ok(...) \
    do { \
        fogsim_error error = {}; \
        if ((__VA_ARGS__) != FOGSIM_OK) fail_msg("%s", error.message); \
    } while (0)

static inline bool is_null_result(const void *pointer, [[maybe_unused]] fogsim_result expected_code) {
    return pointer == nullptr;
}

static inline bool is_expected_result(fogsim_result result, fogsim_result expected_code) {
    return result == expected_code;
}

/* The call must return `expected_code` or a null pointer, and store that code and a message with `expected_text`. */
#define assert_fails(expected_code, expected_text, ...) \
    do { \
        fogsim_error error = {}; \
        auto const result_ = (__VA_ARGS__); \
        assert_true( \
            _Generic(result_, fogsim_result: is_expected_result, default: is_null_result)(result_, expected_code)); \
        assert_int_equal(error.code, expected_code); \
        assert_contains(error.message, expected_text); \
    } while (0)

#define assert_rejects(...) assert_fails(FOGSIM_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
