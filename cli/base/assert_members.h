/* A compile-time check for code that must handle every member of a struct. */
#pragma once

/* Fails to compile unless there is one initializer for each member of `type`: 0 for a scalar, {} for an aggregate.
 * Unlike a check of sizeof, it also detects a member that fits into padding. When it fails, handle the new member in
 * the function that follows, and add its initializer. */
#define ASSERT_MEMBERS(type, ...) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wmissing-field-initializers\"") static_assert( \
        sizeof((type){__VA_ARGS__}) > 0); \
    _Pragma("GCC diagnostic pop") static_assert(true)
