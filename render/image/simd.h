/* Function multiversioning for pixel loops. */
#pragma once

/* On x86-64, also compiles the function for AVX2 and BMI2. The dynamic loader selects the version. */
#if defined(__x86_64__) && !defined(__clang__)
#define SIMD_TARGET_CLONES __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define SIMD_TARGET_CLONES
#endif
