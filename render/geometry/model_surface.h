/* Vertex attributes on the surface of a model, intact or broken, with box mapping where it has no texture coordinates.
 */
#pragma once

#include "render/geometry/primitive_mesh.h"

typedef struct {
    const scene_solid *solid;
    scene_part part;    /* With the material of one submesh. */
    bool uses_mesh_uvs; /* Otherwise its pattern or image is projected along the dominant axis. */
} model_surface;

/* `submesh` is null for a primitive. */
model_surface model_surface_make(const scene_solid *solid, const scene_part *part, const scene_submesh *submesh);

constexpr int MODEL_DIRECTION_COUNT = 6;

/* Returns the normal of the triangle `indices` of `vertices`. Its length is twice the area. */
static inline vec3s model_surface_compute_area_normal(const scene_vertex *vertices, const int indices[3]) {
    const vec3s first = vertices[indices[0]].position;
    return vec3_compute_area_normal(first, vertices[indices[1]].position, vertices[indices[2]].position);
}

/* Returns the index of the signed axis that is closest to `normal`. */
int model_surface_get_dominant_direction(vec3s normal);

/* Sets `vertex` to vertex `index` of the mesh, for a face whose dominant direction is `direction_index`. */
void model_surface_get_vertex(const model_surface *surface, int index, int direction_index, mesh_vertex *vertex);
/* Returns the point at `position` on `triangle`, for a face with `outward_normal`, however the file winds it. */
mesh_vertex model_surface_interpolate_vertex(const model_surface *surface, int triangle, vec3s position,
                                             vec3s outward_normal);
/* Likewise for the extras, which the mesh must have. */
vertex_extras model_surface_interpolate_extras(const model_surface *surface, int triangle, vec3s position);
