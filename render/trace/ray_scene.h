/* The BVH of a frame, and queries of it in packets. Any number of threads may query at once. */
#pragma once

#include "core/base/index_map.h"
#include "render/trace/embree.h"
#include "render/trace/ray_source.h"

constexpr int RAY_PACKET_SIZE = 8;

/* What the rays of a packet have in common. */
typedef struct {
    ray_kind kind;
    vec3s light_position; /* For RAY_LAMP. Its housing lets the rays pass. */
    bool is_coherent;     /* A hint: their directions are similar. */
} ray_query;

/* The rays are `origin` + t * `direction` for t from 0 to `tfar`. A ray with a negative `tfar` is inactive. A
 * translucent surface stops those whose `id`, modulo RASTER_FULL_COVERAGE, is less than its coverage. */
typedef struct RTCRay8 traced_rays;

typedef struct {
    int source; /* An index in `ray_scene.list`, or -1 for a miss. */
    int triangle;
    float distance; /* t */
} ray_hit;

/* Zero-initialize it. */
typedef struct {
    embree_api embree;
    ray_source_list list;
    RTCScene occluders, reflected; /* The second has what only reflection rays hit, such as the floors of a kit. */
    uint64_t hash;
    VEC(RTCScene) mesh_bvhs; /* Of instanced meshes. */
    index_map mesh_indices;
} ray_scene;

/* Loads Embree on first use. The scene refers to `frame`, and depends on it and on `view` alone. */
bool ray_scene_build(ray_scene *scene, const frame_data *frame, const view_frustum *view, mipmap_cache *mipmaps,
                     error_info *error);
/* Frees what is cached by the address of a scenario's geometry. */
void ray_scene_invalidate(ray_scene *scene);
void ray_scene_free(ray_scene *scene);

/* Sets the `tfar` of each ray that hits anything to a negative value. */
void ray_scene_test_occlusion(const ray_scene *scene, const ray_query *query, traced_rays *rays);
void ray_scene_find_hits(const ray_scene *scene, const ray_query *query, const traced_rays *rays,
                         ray_hit hits[RAY_PACKET_SIZE]);

static inline void traced_rays_set(traced_rays *rays, int lane, vec3s origin, vec3s direction, float length, int id) {
    rays->org_x[lane] = origin.x;
    rays->org_y[lane] = origin.y;
    rays->org_z[lane] = origin.z;
    rays->dir_x[lane] = direction.x;
    rays->dir_y[lane] = direction.y;
    rays->dir_z[lane] = direction.z;
    rays->tfar[lane] = length;
    rays->id[lane] = (unsigned)id;
}

/* Returns a packet of inactive rays. */
static inline traced_rays traced_rays_make(void) {
    traced_rays rays = {};
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        rays.tfar[lane] = -1;
        rays.mask[lane] = UINT32_MAX;
    }
    return rays;
}
