/* Writers for the geometric types that frames and scenes share. A change to what is hashed, such as a new
 * member that ASSERT_MEMBERS detects, needs a new DIGEST_VERSION. */
#pragma once

#include "cli/base/assert_members.h"
#include "cli/digest/hash_stream.h"
#include "core/base/memory.h"
#include "core/scene/scene.h"

static inline void hash_write_vec3(hash_stream *stream, vec3s vector) {
    hash_write_floats(stream, vector.raw, COUNT_OF(vector.raw));
}

static inline void hash_write_point(hash_stream *stream, ground_point position) {
    hash_write_double(stream, position.x);
    hash_write_double(stream, position.z);
}

static inline void hash_write_transform(hash_stream *stream, const affine_transform *transform) {
    float components[12];
    static_assert(sizeof components == sizeof *transform, "a transform is four vec3s without padding");
    memcpy(components, transform, sizeof components);
    hash_write_floats(stream, components, COUNT_OF(components));
}

static inline void hash_write_aabb(hash_stream *stream, const aabb *box) {
    hash_write_vec3(stream, box->min);
    hash_write_vec3(stream, box->max);
}

static inline void hash_write_rect(hash_stream *stream, cell_rect rect) {
    hash_write_int(stream, rect.x);
    hash_write_int(stream, rect.z);
    hash_write_int(stream, rect.width);
    hash_write_int(stream, rect.height);
}

/* Writes the part of `cells`, a row-major array over `bounds`, that lies in `region`. `cells` may be null. */
static inline void hash_write_cells(hash_stream *stream, const void *cells, size_t cell_size, cell_rect bounds,
                                    cell_rect region) {
    const cell_rect clipped = rect_intersect(bounds, region);
    hash_write_int(stream, cells != nullptr);
    if (!cells || clipped.width <= 0) return;
    for (int z = clipped.z; z < clipped.z + clipped.height; z++) {
        const size_t offset = (size_t)rect_get_cell_index(bounds, (grid_cell){clipped.x, z}) * cell_size;
        hash_write_bytes(stream, (const char *)cells + offset, (size_t)clipped.width * cell_size);
    }
}
