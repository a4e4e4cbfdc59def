/* Vectors of 4, 8 or 16 lanes, by the instruction set that the compiler targets.
 *
 * Every width gives the same bytes, because each lane's result depends on that lane alone: there is no fused or
 * approximate instruction, and a branch on several lanes may skip only work that would have changed none of them. */
#pragma once

#include "core/math/scalar.h"
#include "core/math/vec3.h"

#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANE_COUNT 16
#define X86_PS(name) _mm512_##name##_ps
#elif defined(__AVX2__)
#define LANE_COUNT 8
#define X86_PS(name) _mm256_##name##_ps
#elif defined(__x86_64__)
#define LANE_COUNT 4
#define X86_PS(name) _mm_##name##_ps
#else
#include <arm_neon.h>
#define LANE_COUNT 4
#endif

#define LANES_INLINE [[gnu::always_inline]] static inline

typedef float f32v [[gnu::vector_size(4 * LANE_COUNT)]];
typedef int32_t i32v [[gnu::vector_size(4 * LANE_COUNT)]];
typedef uint32_t u32v [[gnu::vector_size(4 * LANE_COUNT)]];
typedef uint16_t u16v [[gnu::vector_size(4 * LANE_COUNT)]];
/* Each lane is 0 or -1. */
typedef i32v lane_mask;

/* A vector is made of groups of four lanes, within which shuffles are cheap. */
#define GROUP_SIZE 4
#if LANE_COUNT == 16
#define FOR_EACH_GROUP(X, ...) \
    X(0 __VA_OPT__(, ) __VA_ARGS__), X(4 __VA_OPT__(, ) __VA_ARGS__), X(8 __VA_OPT__(, ) __VA_ARGS__), \
        X(12 __VA_OPT__(, ) __VA_ARGS__)
#elif LANE_COUNT == 8
#define FOR_EACH_GROUP(X, ...) X(0 __VA_OPT__(, ) __VA_ARGS__), X(4 __VA_OPT__(, ) __VA_ARGS__)
#else
#define FOR_EACH_GROUP(X, ...) X(0 __VA_OPT__(, ) __VA_ARGS__)
#endif

/* Applies the same shuffle to each group. Indices 0 to 3 select from `a`, and 4 to 7 from `b`. */
#define SHUFFLE_INDEX(first, index) ((first) + (index) % GROUP_SIZE + (index) / GROUP_SIZE * LANE_COUNT)
#define SHUFFLE_GROUP(first, i, j, k, l) \
    SHUFFLE_INDEX(first, i), SHUFFLE_INDEX(first, j), SHUFFLE_INDEX(first, k), SHUFFLE_INDEX(first, l)
#define SHUFFLE_GROUPS(a, b, i, j, k, l) __builtin_shufflevector(a, b, FOR_EACH_GROUP(SHUFFLE_GROUP, i, j, k, l))

LANES_INLINE int32_t load_element(const void *array, uint32_t index) {
    int32_t element;
    memcpy(&element, (const char *)array + sizeof element * index, sizeof element);
    return element;
}

LANES_INLINE int64_t load_pair(const void *array, uint32_t index) {
    int64_t pair;
    memcpy(&pair, (const char *)array + sizeof(int32_t) * index, sizeof pair);
    return pair;
}

/* Returns, in each group, the four floats at `array` + `offsets`[first lane of the group]. */
LANES_INLINE f32v load_groups(const float *array, const uint32_t *offsets) {
#if LANE_COUNT == 16
    const __m256 low = _mm256_loadu2_m128(array + offsets[4], array + offsets[0]);
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), _mm256_loadu2_m128(array + offsets[12], array + offsets[8]),
                              1);
#elif LANE_COUNT == 8
    return _mm256_loadu2_m128(array + offsets[4], array + offsets[0]);
#else
    f32v result;
    memcpy(&result, array + offsets[0], sizeof result);
    return result;
#endif
}

LANES_INLINE f32v splat(float value) {
    return value - (f32v){};
}

LANES_INLINE i32v splat_int(int32_t value) {
    return value + (i32v){};
}

LANES_INLINE i32v get_lane_indices(void) {
    static const int32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    i32v result;
    memcpy(&result, indices, sizeof result);
    return result;
}

LANES_INLINE f32v to_float(i32v value) {
    return __builtin_convertvector(value, f32v);
}

/* Truncates. `value` must be in the range of int32_t. */
LANES_INLINE i32v to_int(f32v value) {
    return __builtin_convertvector(value, i32v);
}

/* Returns bit i set for each lane i of `mask`. */
LANES_INLINE unsigned get_mask_bits(lane_mask mask) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(__x86_64__)
    return (unsigned)X86_PS(movemask)((f32v)mask);
#else
    return vaddvq_u32((uint32x4_t)mask & (uint32x4_t){1, 2, 4, 8});
#endif
}

LANES_INLINE bool has_any(lane_mask mask) {
    return get_mask_bits(mask) != 0;
}

LANES_INLINE bool has_all(lane_mask mask) {
    return get_mask_bits(mask) == (1U << LANE_COUNT) - 1;
}

/* `mask` must not be empty. */
LANES_INLINE int find_first_lane(lane_mask mask) {
    return __builtin_ctz(get_mask_bits(mask));
}

LANES_INLINE f32v choose(lane_mask mask, f32v if_set, f32v if_clear) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    return _mm256_blendv_ps(if_clear, if_set, (f32v)mask);
#else
    return (f32v)((mask & (i32v)if_set) | (~mask & (i32v)if_clear));
#endif
}

LANES_INLINE i32v choose_int(lane_mask mask, i32v if_set, i32v if_clear) {
    return (i32v)choose(mask, (f32v)if_set, (f32v)if_clear);
}

LANES_INLINE f32v zero_unless(lane_mask mask, f32v value) {
    return (f32v)(mask & (i32v)value);
}

/* Both return `b` if `a` is NaN. */
LANES_INLINE f32v minimum(f32v a, f32v b) {
#ifdef __x86_64__
    return X86_PS(min)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

LANES_INLINE f32v maximum(f32v a, f32v b) {
#ifdef __x86_64__
    return X86_PS(max)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

LANES_INLINE f32v at_least(f32v value, float min) {
    return maximum(value, splat(min));
}

LANES_INLINE f32v at_most(f32v value, float max) {
    return minimum(value, splat(max));
}

/* NaN becomes `min`. */
LANES_INLINE f32v clamp(f32v value, float min, float max) {
    return at_most(at_least(value, min), max);
}

LANES_INLINE f32v saturate(f32v value) {
    return clamp(value, 0, 1);
}

LANES_INLINE f32v absolute(f32v value) {
    return (f32v)((i32v)value & INT32_MAX);
}

/* Returns `magnitude`, which is not negative, with the sign of `sign`. */
LANES_INLINE f32v with_sign(f32v magnitude, f32v sign) {
    return (f32v)((i32v)magnitude | ((i32v)sign & INT32_MIN));
}

LANES_INLINE f32v square_root(f32v value) {
#ifdef __x86_64__
    return X86_PS(sqrt)(value);
#else
    return vsqrtq_f32(value);
#endif
}

/* `value` must be in the range of int32_t. */
LANES_INLINE f32v round_down(f32v value) {
#ifdef __AVX2__
    return X86_PS(floor)(value);
#else
    const f32v truncated = to_float(to_int(value));
    return truncated + to_float(truncated > value);
#endif
}

LANES_INLINE f32v mix(f32v from, f32v to, f32v fraction) {
    return from + (to - from) * fraction;
}

/* `fraction` is saturated first. */
LANES_INLINE f32v smooth(f32v fraction) {
    const f32v t = saturate(fraction);
    return t * t * (3.0F - 2.0F * t);
}

LANES_INLINE f32v smoothstep(float start, float end, f32v value) {
    return smooth((value - start) * (1 / (end - start)));
}

/* These two read a float's bits as its logarithm, and correct that with a parabola. Both are within half a percent. */
LANES_INLINE f32v approximate_log2(f32v value) {
    constexpr int32_t MANTISSA = 0x7fffff;
    constexpr int32_t ONE = 0x3f800000;
    const f32v mantissa = (f32v)(((i32v)value & MANTISSA) | ONE);
    const f32v exponent = to_float((i32v)value >> 23);
    return exponent + ((2.0398F - 0.3466F * mantissa) * mantissa - 128.6932F);
}

/* `value` is from -126 to 127. */
LANES_INLINE f32v approximate_exp2(f32v value) {
    const i32v bits = to_int(value * 8388608.0F + 1065353216.0F);
    const f32v fraction = to_float(bits & 0x7fffff);
    return (f32v)(bits - to_int(fraction * (0.3395F - (0.3395F / 8388608.0F) * fraction)));
}

/* Returns the 32-bit elements of `array` at `indices`. Scalar loads are faster than the gather instruction on AMD's
 * CPUs, and on Intel's that have the microcode against Downfall. */
LANES_INLINE i32v gather(const void *array, i32v indices) {
    uint32_t offsets[LANE_COUNT];
    memcpy(offsets, &indices, sizeof offsets);
    __asm__("" : "+m"(offsets)); /* Reading the indices from memory is faster than extracting them. */
#define ELEMENT(lane) load_element(array, offsets[lane])
#define GROUP(first) ELEMENT(first), ELEMENT(first + 1), ELEMENT(first + 2), ELEMENT(first + 3)
    return (i32v){FOR_EACH_GROUP(GROUP)};
#undef GROUP
#undef ELEMENT
}

/* As gather, for a table of 16 elements. */
LANES_INLINE i32v look_up(const int32_t table[16], i32v indices) {
#if LANE_COUNT == 16
    return (i32v)_mm512_permutexvar_epi32((__m512i)indices, _mm512_loadu_si512(table));
#elif LANE_COUNT == 8
    const __m256i low = _mm256_loadu_si256((const __m256i_u *)table),
                  high = _mm256_loadu_si256((const __m256i_u *)(table + 8));
    return choose_int(indices > 7, (i32v)_mm256_permutevar8x32_epi32(high, (__m256i)indices),
                      (i32v)_mm256_permutevar8x32_epi32(low, (__m256i)indices));
#else
    return gather(table, indices);
#endif
}

/* Sets `pair` to the elements at `indices` and to those that follow them, with half the loads of two gathers. */
LANES_INLINE void gather_pairs(const void *array, i32v indices, i32v pair[2]) {
    typedef int64_t i64v [[gnu::vector_size(4 * LANE_COUNT)]];
    uint32_t offsets[LANE_COUNT];
    memcpy(offsets, &indices, sizeof offsets);
    __asm__("" : "+m"(offsets));
#define GROUP(first, lane) load_pair(array, offsets[first + lane]), load_pair(array, offsets[first + lane + 1])
    const f32v low = (f32v)(i64v){FOR_EACH_GROUP(GROUP, 0)}, high = (f32v)(i64v){FOR_EACH_GROUP(GROUP, 2)};
#undef GROUP
    pair[0] = (i32v)SHUFFLE_GROUPS(low, high, 0, 2, 4, 6);
    pair[1] = (i32v)SHUFFLE_GROUPS(low, high, 1, 3, 5, 7);
}

/* Returns the minimum and the maximum of the lanes. */
LANES_INLINE float reduce_minimum(f32v value) {
    value = minimum(value, SHUFFLE_GROUPS(value, value, 2, 3, 0, 1));
    value = minimum(value, SHUFFLE_GROUPS(value, value, 1, 0, 3, 2));
    float result = value[0];
#pragma GCC unroll 4
    for (int lane = GROUP_SIZE; lane < LANE_COUNT; lane += GROUP_SIZE) result = MIN(value[lane], result);
    return result;
}

LANES_INLINE float reduce_maximum(f32v value) {
    return -reduce_minimum(-value);
}

typedef struct {
    f32v x, y, z;
} vec3v;

/* Four consecutive floats from each lane's record. */
typedef struct {
    vec3v xyz;
    f32v w;
} vec4v;

LANES_INLINE f32v load_lanes(const void *values) {
    f32v result;
    memcpy(&result, values, sizeof result);
    return result;
}

/* Transposes the 4 x 4 matrix in each group of lanes. */
LANES_INLINE vec4v transpose_groups(f32v a, f32v b, f32v c, f32v d) {
    const f32v low_ab = SHUFFLE_GROUPS(a, b, 0, 4, 1, 5), high_ab = SHUFFLE_GROUPS(a, b, 2, 6, 3, 7);
    const f32v low_cd = SHUFFLE_GROUPS(c, d, 0, 4, 1, 5), high_cd = SHUFFLE_GROUPS(c, d, 2, 6, 3, 7);
    return (vec4v){{SHUFFLE_GROUPS(low_ab, low_cd, 0, 1, 4, 5), SHUFFLE_GROUPS(low_ab, low_cd, 2, 3, 6, 7),
                    SHUFFLE_GROUPS(high_ab, high_cd, 0, 1, 4, 5)},
                   SHUFFLE_GROUPS(high_ab, high_cd, 2, 3, 6, 7)};
}

/* `offsets` has, for each lane, the distance in floats from `field` to the same field of the lane's record. */
LANES_INLINE vec4v load_records(const void *field, const uint32_t *offsets) {
    return transpose_groups(load_groups(field, offsets), load_groups(field, offsets + 1),
                            load_groups(field, offsets + 2), load_groups(field, offsets + 3));
}

LANES_INLINE vec3v splat3(vec3s value) {
    return (vec3v){splat(value.x), splat(value.y), splat(value.z)};
}

LANES_INLINE vec3v add3(vec3v a, vec3v b) {
    return (vec3v){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANES_INLINE vec3v subtract3(vec3v a, vec3v b) {
    return (vec3v){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANES_INLINE vec3v multiply3(vec3v a, vec3v b) {
    return (vec3v){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANES_INLINE vec3v scale3(vec3v vector, f32v factor) {
    return (vec3v){vector.x * factor, vector.y * factor, vector.z * factor};
}

/* Returns `a` + `b` * `factor`. */
LANES_INLINE vec3v add_scaled3(vec3v a, vec3v b, f32v factor) {
    return add3(a, scale3(b, factor));
}

LANES_INLINE vec3v mix3(vec3v from, vec3v to, f32v fraction) {
    return add_scaled3(from, subtract3(to, from), fraction);
}

LANES_INLINE vec3v choose3(lane_mask mask, vec3v if_set, vec3v if_clear) {
    return (vec3v){choose(mask, if_set.x, if_clear.x), choose(mask, if_set.y, if_clear.y),
                   choose(mask, if_set.z, if_clear.z)};
}

LANES_INLINE f32v dot3(vec3v a, vec3v b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANES_INLINE vec3v cross3(vec3v a, vec3v b) {
    return (vec3v){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* A zero vector stays zero. */
LANES_INLINE vec3v normalize3(vec3v vector) {
    return scale3(vector, 1.0F / square_root(dot3(vector, vector) + 1e-20F));
}

/* Extends each lane's bounds by `points`, in the lanes of `mask`. The others become NaN, which is ignored. */
LANES_INLINE void include_points(vec3v *min, vec3v *max, vec3v points, lane_mask mask) {
    const vec3v masked = {(f32v)((i32v)points.x | ~mask), (f32v)((i32v)points.y | ~mask),
                          (f32v)((i32v)points.z | ~mask)};
    *min = (vec3v){minimum(masked.x, min->x), minimum(masked.y, min->y), minimum(masked.z, min->z)};
    *max = (vec3v){maximum(masked.x, max->x), maximum(masked.y, max->y), maximum(masked.z, max->z)};
}
