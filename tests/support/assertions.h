/* cmocka with its prerequisite headers, the TEST macro, and assertions that cmocka lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

#define TEST(name) static void name([[maybe_unused]] void **state)

/* Fails if `actual` is NaN or differs from `expected` by more than the absolute `tolerance`. */
#define assert_near(actual, expected, tolerance) \
    do { \
        const double actual_ = (actual), expected_ = (expected); \
        if (!(fabs(actual_ - expected_) <= (tolerance))) \
            fail_msg("%s is %.12g, expected %.12g", #actual, actual_, expected_); \
    } while (0)

#define assert_contains(text, substring) \
    do { \
        if (!strstr(text, substring)) fail_msg("substring \"%s\" not found in:\n%s", substring, text); \
    } while (0)
