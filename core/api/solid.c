/* Implements the reference-counted fogsim_solid of fogsim/solid.h. */
#include "core/api/conversion.h"
#include "core/api/handle.h"
#include "core/api/shatter_handles.h"
#include "core/api/validation.h"
#include "core/scene/lathe_profile.h"

static_assert(API_IS_SAME_VALUE(FOGSIM_SOLID_BOX, SOLID_BOX) && API_IS_SAME_VALUE(FOGSIM_SOLID_WEDGE, SOLID_WEDGE) &&
              API_IS_SAME_VALUE(FOGSIM_SOLID_CYLINDER, SOLID_CYLINDER) &&
              API_IS_SAME_VALUE(FOGSIM_SOLID_CONE, SOLID_CONE) &&
              API_IS_SAME_VALUE(FOGSIM_SOLID_SPHERE, SOLID_SPHERE) &&
              API_IS_SAME_VALUE(FOGSIM_SOLID_LATHE, SOLID_LATHE) && API_IS_SAME_VALUE(FOGSIM_SOLID_MESH, SOLID_MESH));

/* These limits keep the index arithmetic of the fracture within the range of int. */
static constexpr int MAX_SIDE_COUNT = 256;
static constexpr int MAX_PROFILE_COUNT = 4096;
static constexpr int MAX_TRIANGLE_COUNT = 4'000'000;

fogsim_solid_params fogsim_solid_get_default_params(void) {
    return (fogsim_solid_params){.kind = FOGSIM_SOLID_BOX, .transform = transform_to_api(TRANSFORM_IDENTITY)};
}

static bool check_profile(const fogsim_profile_point *profile, int count, fogsim_error *error) {
    if (!api_check_range("params.profile_count", count, 2, MAX_PROFILE_COUNT, error) ||
        !api_check_pointer("params.profile", profile, error))
        return false;
    for (int i = 0; i < count; i++)
        if (!api_check_range(".radius", profile[i].radius, 0, FOGSIM_MAX_COORDINATE, error) ||
            !api_check_range(".height", profile[i].height, -FOGSIM_MAX_COORDINATE, FOGSIM_MAX_COORDINATE, error))
            return api_prefix_array_index(error, "params.profile", i);
    return true;
}

static bool check_mesh(const fogsim_mesh *mesh, fogsim_error *error) {
    if (!api_check_range("params.mesh.vertex_count", mesh->vertex_count, 1, 3 * MAX_TRIANGLE_COUNT, error) ||
        !api_check_range("params.mesh.triangle_count", mesh->triangle_count, 1, MAX_TRIANGLE_COUNT, error) ||
        !api_check_pointer("params.mesh.positions", mesh->positions, error) ||
        !api_check_pointer("params.mesh.indices", mesh->indices, error))
        return false;
    for (int i = 0; i < mesh->vertex_count; i++)
        if (!api_check_vec3("", mesh->positions[i], error))
            return api_prefix_array_index(error, "params.mesh.positions", i);
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        if (!api_check_index("", mesh->indices[i], mesh->vertex_count, error))
            return api_prefix_array_index(error, "params.mesh.indices", i);
    return true;
}

static bool check_params(const fogsim_solid_params *params, fogsim_error *error) {
    if (!API_CHECK_POINTER(params, error) ||
        !api_check_range("params.kind", (int)params->kind, FOGSIM_SOLID_BOX, FOGSIM_SOLID_MESH, error) ||
        !api_check_transform("params.transform", &params->transform, error))
        return false;
    if (params->side_count != 0 && !api_check_range("params.side_count", params->side_count, 3, MAX_SIDE_COUNT, error))
        return false;
    if (params->kind == FOGSIM_SOLID_LATHE) return check_profile(params->profile, params->profile_count, error);
    return params->kind != FOGSIM_SOLID_MESH || check_mesh(&params->mesh, error);
}

static scene_solid copy_mesh(const fogsim_mesh *source, mem_arena *arena) {
    const int index_count = 3 * source->triangle_count;
    scene_vertex *vertices = ARENA_NEW(arena, scene_vertex, source->vertex_count);
    for (int i = 0; i < source->vertex_count; i++) vertices[i].position = vec3_from_api(source->positions[i]);
    scene_mesh *mesh = ARENA_NEW(arena, scene_mesh, 1);
    *mesh = (scene_mesh){.vertices = vertices,
                         .indices = arena_copy(arena, source->indices, (size_t)index_count, sizeof *source->indices),
                         .vertex_count = source->vertex_count,
                         .triangle_count = source->triangle_count,
                         .bounds = AABB_EMPTY};
    for (int i = 0; i < index_count; i++) aabb_include_point(&mesh->bounds, vertices[source->indices[i]].position);
    return (scene_solid){.kind = SOLID_MESH, .bounds = mesh->bounds, .mesh = mesh};
}

static scene_solid copy_shape(const fogsim_solid_params *params, mem_arena *arena) {
    if (params->kind == FOGSIM_SOLID_MESH) return copy_mesh(&params->mesh, arena);
    const int count = params->kind == FOGSIM_SOLID_LATHE ? params->profile_count : 0;
    profile_point *profile = count > 0 ? ARENA_NEW(arena, profile_point, count) : nullptr;
    for (int i = 0; i < count; i++) profile[i] = (profile_point){params->profile[i].radius, params->profile[i].height};
    return (scene_solid){(solid_kind)params->kind, params->side_count, profile, count,
                         .bounds = lathe_profile_compute_bounds(profile, count)};
}

fogsim_solid *fogsim_solid_create(const fogsim_solid_params *params, fogsim_error *error) {
    if (!check_params(params, error)) return nullptr;
    fogsim_solid *solid = api_allocate_handle(sizeof *solid);
    solid->reference_count = 1;
    solid->shape = copy_shape(params, &solid->arena);
    solid->transform = transform_from_api(params->transform);
    if (params->kind == FOGSIM_SOLID_MESH && params->is_collider_only) return solid;
    solid->can_break = solid_build(&solid->solid, &solid->shape, &solid->transform) != SOLID_DEGENERATE;
    if (solid->can_break) return solid;
    fogsim_solid_destroy(solid);
    api_set_error(error, FOGSIM_ERROR_INVALID_DATA, "the shape in params has no volume");
    return nullptr;
}

void fogsim_solid_destroy(fogsim_solid *solid) {
    if (!solid) return;
    const int remaining_count = --solid->reference_count;
    if (remaining_count > 0) return;
    if (solid->can_break) solid_free(&solid->solid);
    arena_free(&solid->arena);
    api_free_handle(solid);
}

double fogsim_solid_get_volume(const fogsim_solid *solid) {
    return solid ? solid->solid.volume : 0;
}
