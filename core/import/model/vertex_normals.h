/* Computes the normals that a model's file omits. Private to core/import/model. */
#pragma once

#include "core/import/model/mesh_builder.h"
#include "core/math/vec3d.h"

/* Returns the offset in a triangle list of the index that follows the one at `offset` in its triangle. */
static inline int triangle_list_get_next(int offset) {
    return offset % 3 == 2 ? offset - 2 : offset + 1;
}

static inline vec3d mesh_builder_get_position(const mesh_builder *builder, int offset) {
    return vec3d_from_vec3s(builder->vertices.items[builder->indices.items[offset]].vertex.position);
}

/* Returns the normal of `triangle`, with a length of twice its area. */
static inline vec3d mesh_builder_compute_area_normal(const mesh_builder *builder, int triangle) {
    const vec3d first = mesh_builder_get_position(builder, 3 * triangle);
    return vec3d_cross(vec3d_sub(mesh_builder_get_position(builder, 3 * triangle + 1), first),
                       vec3d_sub(mesh_builder_get_position(builder, 3 * triangle + 2), first));
}

/* Replaces each use of a vertex that has no normal by an appended copy that has one. `position_ids` gives, for each
 * vertex, the first vertex at the same position. Returns the original of each copy; the caller frees it. */
[[nodiscard]] int *vertex_normals_generate(mesh_builder *builder, const int *position_ids);
