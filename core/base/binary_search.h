/* Binary search over indices. Unlike bsearch, it finds a boundary, and its condition is inlined. */
#pragma once

/* Sets the int `result` to the first index in [0, `count`) for which `condition` is false, or to `count` if there is
 * none; 0 if `count` is negative. `condition` is an expression in the variable named `index`, which the macro declares.
 * It must be true for a prefix of the indices only. */
#define FIND_PARTITION_POINT(result, index, count, condition) \
    do { \
        (result) = 0; \
        for (int end_ = (count); (result) < end_;) { \
            const int index = ((result) + end_) / 2; \
            if (condition) { \
                (result) = (index) + 1; \
            } else { \
                end_ = (index); \
            } \
        } \
    } while (0)
