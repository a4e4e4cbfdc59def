/* Loads and stores between records in memory and vectors of their fields. */
#pragma once

#include "core/math/lanes.h"

LANES_INLINE void store_lanes(float *values, f32v vector) {
    memcpy(values, &vector, sizeof vector);
}

/* Loads from three rows that are `stride` floats apart. */
LANES_INLINE vec3v load_rows(const float *rows, ptrdiff_t stride) {
    return (vec3v){load_lanes(rows), load_lanes(rows + stride), load_lanes(rows + 2 * stride)};
}

LANES_INLINE void store_rows(float *rows, ptrdiff_t stride, vec3v vector) {
    store_lanes(rows, vector.x);
    store_lanes(rows + stride, vector.y);
    store_lanes(rows + 2 * stride, vector.z);
}

/* The inverse of load_groups. */
LANES_INLINE void store_groups(float *array, const uint32_t *offsets, f32v vector) {
#if LANE_COUNT == 8
    _mm256_storeu2_m128(array + offsets[4], array + offsets[0], vector);
#else
    store_lanes(array + offsets[0], vector);
#endif
}

LANES_INLINE void store_records(void *field, const uint32_t *offsets, vec4v values) {
    const vec4v rows = transpose_groups(values.xyz.x, values.xyz.y, values.xyz.z, values.w);
    store_groups(field, offsets, rows.xyz.x);
    store_groups(field, offsets + 1, rows.xyz.y);
    store_groups(field, offsets + 2, rows.xyz.z);
    store_groups(field, offsets + 3, rows.w);
}
