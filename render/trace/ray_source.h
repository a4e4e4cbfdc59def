/* The geometry of a frame as rays see it: a flat list of triangle meshes, on screen or not. */
#pragma once

#include "render/geometry/instance_geometry.h"

/* The bits of `ray_source.ray_mask`. */
typedef enum : unsigned {
    RAY_REFLECTION = 1,
    RAY_SKY = 2, /* For ambient occlusion and the sun. */
    RAY_LAMP = 4,
    RAY_TORCH = 8,
    RAY_ANY = 15,
} ray_kind;

/* A primitive, a submesh of a model, a fragment, or walls. */
typedef struct {
    draw_source draw; /* Zero for walls. */
    vertex_stream vertices;
    const vertex_extras *extras; /* May be null. */
    const int *indices;
    int triangle_count;
    /* For each triangle. If it is null, the triangles are numbered from `first_triangle`. */
    const draw_primitive *primitives;
    int first_triangle;
    affine_transform transform;
    aabb bounds;
    bool is_rigid; /* `vertices` and `indices` stay unchanged until the scenario is freed. */

    unsigned ray_mask;      /* The kinds of ray that can hit it. */
    bool is_one_sided;      /* Rays that reach its back pass through. */
    bool is_housing;        /* It is the housing of some point light. */
    raster_discard discard; /* As in a shadow map. */
} ray_source;

/* Zero-initialize it. */
typedef struct {
    VEC(ray_source) sources;
    mem_arena arena; /* The geometry that is generated for one frame. */
    mesh_cache meshes;
    skin_cache skins;
} ray_source_list;

/* Replaces the contents of `list`. Curved primitives get the level of detail that they have in `view`. */
void ray_source_list_collect(ray_source_list *list, const frame_data *frame, const view_frustum *view,
                             mipmap_cache *mipmaps);
/* Frees everything, including the meshes that are kept between frames. The list can be used again. */
void ray_source_list_clear(ray_source_list *list);

/* Returns true if `source` holds or encloses the light at `position`, and therefore casts no shadow from it. */
bool ray_source_is_housing(const ray_source *source, vec3s position);
/* Returns false if the alpha mask of `source` removes the point of `triangle` with the barycentric weights `u`, `v`. */
bool ray_source_test_alpha(const ray_source *source, int triangle, float u, float v);

static inline vec3s ray_source_get_position(const ray_source *source, int vertex) {
    return *(const vec3s *)((const char *)source->vertices.positions + (size_t)vertex * source->vertices.stride);
}
