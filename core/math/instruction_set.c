/* CPU feature detection. */
#include "core/math/instruction_set.h"

#include <stdlib.h>
#include <strings.h>

static bool is_supported(instruction_set set) {
#ifdef __x86_64__
    if (set == INSTRUCTION_SET_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    if (set == INSTRUCTION_SET_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#endif
    return set == INSTRUCTION_SET_BASELINE;
}

const char *instruction_set_get_name(instruction_set set) {
    if (set == INSTRUCTION_SET_AVX512) return "avx512";
    if (set == INSTRUCTION_SET_AVX2) return "avx2";
#ifdef __x86_64__
    return "sse2";
#else
    return "neon";
#endif
}

bool instruction_set_select(instruction_set *set) {
    const char *requested = getenv("FOGSIM_SIMD");
    const bool is_automatic = !requested || !*requested;
    for (int candidate = INSTRUCTION_SET_AVX512; candidate >= INSTRUCTION_SET_BASELINE; candidate--) {
        *set = (instruction_set)candidate;
        if (is_supported(*set) && (is_automatic || strcasecmp(requested, instruction_set_get_name(*set)) == 0))
            return true;
    }
    return false;
}
