#include "render/trace/ray_scene.h"

/* Up to this many triangles, a scene is one BVH in world space, which is faster to traverse. In a larger one, each
 * rigid mesh with at least the second number of triangles is an instance of a BVH of its own. */
static constexpr int64_t MAX_FLAT_TRIANGLES = 500000;
static constexpr int MIN_INSTANCED_TRIANGLES = 16;
/* Embree's arithmetic overflows beyond this. */
static constexpr float MAX_COORDINATE = 1e15F;

/* Embree passes the address of the first member to a filter. */
typedef struct {
    struct RTCIntersectContext base;
    const ray_scene *scene;
    const ray_query *query;
} query_context;

static bool needs_filter(const ray_source *source) {
    return (source->ray_mask != RAY_ANY && source->ray_mask != RAY_REFLECTION) || source->is_one_sided ||
           source->is_housing || source->discard.alpha_cutoff > 0 || source->discard.coverage < RASTER_FULL_COVERAGE;
}

/* Returns `member` of one ray or hit in an array of `count`, which Embree lays out as a structure of arrays. */
#define GET_LANE(type, packet, member, count, lane) \
    (((const typeof((type){}.member) *)(packet))[offsetof(type, member) / sizeof(float) * (count) + (lane)])

static bool is_hit_accepted(const struct RTCFilterFunctionNArguments *args, unsigned lane) {
#define HIT(member) GET_LANE(struct RTCHit, args->hit, member, args->N, lane)
#define RAY(member) GET_LANE(struct RTCRay, args->ray, member, args->N, lane)
    const query_context *context = (const query_context *)args->context;
    const ray_query *query = context->query;
    const unsigned index = HIT(instID[0]) == RTC_INVALID_GEOMETRY_ID ? HIT(geomID) : HIT(instID[0]);
    const ray_source *source = &context->scene->list.sources.items[index];
    if (!(source->ray_mask & query->kind)) return false;
    if (source->is_housing && query->kind == RAY_LAMP && ray_source_is_housing(source, query->light_position))
        return false;
    if (source->is_one_sided && HIT(Ng_x) * RAY(dir_x) + HIT(Ng_y) * RAY(dir_y) + HIT(Ng_z) * RAY(dir_z) > 0)
        return false;
    if ((int)(RAY(id) % RASTER_FULL_COVERAGE) >= source->discard.coverage) return false;
    return source->discard.alpha_cutoff == 0 || ray_source_test_alpha(source, (int)HIT(primID), HIT(u), HIT(v));
#undef RAY
#undef HIT
}

static void filter_hits(const struct RTCFilterFunctionNArguments *args) {
    for (unsigned lane = 0; lane < args->N; lane++)
        if (args->valid[lane] && !is_hit_accepted(args, lane)) args->valid[lane] = 0;
}

static void attach_geometry(const embree_api *embree, RTCScene scene, RTCGeometry geometry, int id) {
    embree->CommitGeometry(geometry);
    embree->AttachGeometryByID(scene, geometry, (unsigned)id);
    embree->ReleaseGeometry(geometry);
}

/* Copies the triangles of `source`, under `transform`. A submesh uses only a range of the vertices of its model. */
static RTCGeometry create_triangles(const embree_api *embree, const ray_source *source,
                                    const affine_transform *transform) {
    const int index_count = 3 * source->triangle_count;
    int first = INT32_MAX, last = 0;
    for (int i = 0; i < index_count; i++) {
        first = MIN(first, source->indices[i]);
        last = MAX(last, source->indices[i]);
    }
    RTCGeometry geometry = embree->NewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    vec3s *positions = embree->SetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                    sizeof *positions, (size_t)(last - first) + 1);
    int *indices = embree->SetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof *indices, (size_t)source->triangle_count);
    if (!positions || !indices) mem_fail();
    for (int i = first; i <= last; i++)
        positions[i - first] = transform_apply_to_point(transform, ray_source_get_position(source, i));
    for (int i = 0; i < index_count; i++) indices[i] = source->indices[i] - first;
    if (needs_filter(source)) {
        embree->SetGeometryIntersectFilterFunction(geometry, filter_hits);
        embree->SetGeometryOccludedFilterFunction(geometry, filter_hits);
    }
    return geometry;
}

/* The addresses only decide whether a BVH is reused. */
static uint64_t hash_mesh(const ray_source *source) {
    uint64_t hash = hash_add((uint64_t)source->triangle_count, 2 * source->ray_mask + needs_filter(source));
    if (source->is_rigid)
        return hash_add(hash_add(hash, (uintptr_t)source->vertices.positions), (uintptr_t)source->indices);
    for (int i = 0; i < 3 * source->triangle_count; i++) {
        const vec3s position = ray_source_get_position(source, source->indices[i]);
        hash = hash_add_bytes(hash, &position, sizeof position);
    }
    return hash;
}

static RTCScene get_mesh_bvh(ray_scene *scene, const ray_source *source) {
    const uint64_t key = hash_mesh(source);
    const int index = index_map_find(&scene->mesh_indices, key);
    if (index >= 0) return scene->mesh_bvhs.items[index];
    const embree_api *embree = &scene->embree;
    RTCScene result = embree->NewScene(embree->device);
    attach_geometry(embree, result, create_triangles(embree, source, &TRANSFORM_IDENTITY), 0);
    embree->CommitScene(result);
    index_map_insert(&scene->mesh_indices, key, VEC_PUSH(scene->mesh_bvhs, result));
    return result;
}

static RTCGeometry create_instance(ray_scene *scene, const ray_source *source) {
    const embree_api *embree = &scene->embree;
    RTCGeometry geometry = embree->NewGeometry(embree->device, RTC_GEOMETRY_TYPE_INSTANCE);
    embree->SetGeometryInstancedScene(geometry, get_mesh_bvh(scene, source));
    static_assert(sizeof source->transform == 12 * sizeof(float));
    embree->SetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &source->transform);
    return geometry;
}

static bool is_invertible(const affine_transform *transform) {
    constexpr float MIN_DETERMINANT = 1e-12F;
    return fabsf(transform_compute_determinant(transform)) > MIN_DETERMINANT;
}

static void release_roots(ray_scene *scene) {
    if (!scene->occluders) return;
    scene->embree.ReleaseScene(scene->occluders);
    scene->embree.ReleaseScene(scene->reflected);
}

static void build_roots(ray_scene *scene) {
    const embree_api *embree = &scene->embree;
    const ray_source *sources = scene->list.sources.items;
    int64_t triangle_count = 0;
    for (int i = 0; i < scene->list.sources.count; i++)
        if (sources[i].ray_mask != RAY_REFLECTION) triangle_count += sources[i].triangle_count;
    release_roots(scene);
    scene->occluders = embree->NewScene(embree->device);
    scene->reflected = embree->NewScene(embree->device);
    for (int i = 0; i < scene->list.sources.count; i++) {
        const ray_source *source = &sources[i];
        const bool is_occluder = source->ray_mask != RAY_REFLECTION;
        const bool is_instanced = (!is_occluder || triangle_count > MAX_FLAT_TRIANGLES) && source->is_rigid &&
                                  source->triangle_count >= MIN_INSTANCED_TRIANGLES &&
                                  is_invertible(&source->transform);
        attach_geometry(
            embree, is_occluder ? scene->occluders : scene->reflected,
            is_instanced ? create_instance(scene, source) : create_triangles(embree, source, &source->transform), i);
    }
    embree->CommitScene(scene->occluders);
    embree->CommitScene(scene->reflected);
}

bool ray_scene_build(ray_scene *scene, const frame_data *frame, const view_frustum *view, mipmap_cache *mipmaps,
                     error_info *error) {
    if (!scene->embree.device && !embree_load(&scene->embree, error)) return false;
    ray_source_list_collect(&scene->list, frame, view, mipmaps);
    uint64_t hash = 0;
    for (int i = 0; i < scene->list.sources.count; i++) {
        const ray_source *source = &scene->list.sources.items[i];
        hash = hash_add_bytes(hash_add(hash, hash_mesh(source)), &source->transform, sizeof source->transform);
    }
    if (!scene->occluders || hash != scene->hash) build_roots(scene);
    scene->hash = hash;
    return embree_check(&scene->embree, error);
}

void ray_scene_invalidate(ray_scene *scene) {
    release_roots(scene);
    for (int i = 0; i < scene->mesh_bvhs.count; i++) scene->embree.ReleaseScene(scene->mesh_bvhs.items[i]);
    mem_free(scene->mesh_bvhs.items);
    index_map_free(&scene->mesh_indices);
    ray_source_list_clear(&scene->list);
    *scene = (ray_scene){.embree = scene->embree};
}

void ray_scene_free(ray_scene *scene) {
    ray_scene_invalidate(scene);
    embree_release(&scene->embree);
}

static query_context make_context(const ray_scene *scene, const ray_query *query) {
    query_context context = {.scene = scene, .query = query};
    rtcInitIntersectContext(&context.base);
    if (query->is_coherent) context.base.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    return context;
}

/* Embree requires finite rays. Returns false if none is active. */
static bool find_active_rays(const traced_rays *rays, int is_active[RAY_PACKET_SIZE]) {
    int any = 0;
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const float magnitude = fabsf(rays->org_x[lane]) + fabsf(rays->org_y[lane]) + fabsf(rays->org_z[lane]) +
                                fabsf(rays->dir_x[lane]) + fabsf(rays->dir_y[lane]) + fabsf(rays->dir_z[lane]);
        is_active[lane] = -((rays->tfar[lane] >= 0) & (magnitude < MAX_COORDINATE));
        any |= is_active[lane];
    }
    return any != 0;
}

void ray_scene_test_occlusion(const ray_scene *scene, const ray_query *query, traced_rays *rays) {
    alignas(traced_rays) int is_active[RAY_PACKET_SIZE];
    if (!find_active_rays(rays, is_active)) return;
    query_context context = make_context(scene, query);
    scene->embree.Occluded8(is_active, scene->occluders, &context.base, rays);
}

void ray_scene_find_hits(const ray_scene *scene, const ray_query *query, const traced_rays *rays,
                         ray_hit hits[RAY_PACKET_SIZE]) {
    alignas(traced_rays) int is_active[RAY_PACKET_SIZE];
    struct RTCRayHit8 packet = {.ray = *rays};
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++)
        packet.hit.geomID[lane] = packet.hit.instID[0][lane] = RTC_INVALID_GEOMETRY_ID;
    query_context context = make_context(scene, query);
    if (find_active_rays(rays, is_active)) {
        scene->embree.Intersect8(is_active, scene->occluders, &context.base, &packet);
        if (query->kind == RAY_REFLECTION)
            scene->embree.Intersect8(is_active, scene->reflected, &context.base, &packet);
    }
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const unsigned instance = packet.hit.instID[0][lane];
        hits[lane] = (ray_hit){(int)(instance == RTC_INVALID_GEOMETRY_ID ? packet.hit.geomID[lane] : instance),
                               (int)packet.hit.primID[lane], packet.ray.tfar[lane]};
    }
}
