/* Creates and destroys a fogsim_shatter: validates the types of fogsim/shatter_scene.h, and converts them to props. */
#include "core/api/conversion.h"
#include "core/api/handle.h"
#include "core/api/shatter_handles.h"
#include "core/shatter/hit_foci.h"
#include "core/shatter/support_graph.h"

#include <limits.h>
#include <string.h>

API_ASSERT_SAME_MEMBER(fogsim_vec3d, vec3d, z);
static_assert(API_IS_SAME_VALUE(FOGSIM_FRACTURE_CHUNKS, FRACTURE_CHUNKS) &&
              API_IS_SAME_VALUE(FOGSIM_FRACTURE_SPLINTERS, FRACTURE_SPLINTERS) &&
              API_IS_SAME_VALUE(FOGSIM_FRACTURE_SHARDS, FRACTURE_SHARDS));
static_assert(API_IS_SAME_VALUE(FOGSIM_MATERIAL_STONE, MATERIAL_STONE) &&
              API_IS_SAME_VALUE(FOGSIM_MATERIAL_WOOD, MATERIAL_WOOD) &&
              API_IS_SAME_VALUE(FOGSIM_MATERIAL_GLASS, MATERIAL_GLASS) &&
              API_IS_SAME_VALUE(FOGSIM_MATERIAL_METAL, MATERIAL_METAL) &&
              API_IS_SAME_VALUE(FOGSIM_MATERIAL_OTHER, MATERIAL_OTHER));

static constexpr double MAX_STRENGTH = 10'000; /* In m/s, as in a scenario. */

fogsim_shatter_object fogsim_shatter_get_default_object(void) {
    return (fogsim_shatter_object){.transform = transform_to_api(TRANSFORM_IDENTITY), .is_breakable = true};
}

static bool is_rigid_transform(affine_transform transform) {
    constexpr float TOLERANCE = 1e-3F;
    return fabsf(glms_vec3_norm(transform.x) - 1) <= TOLERANCE && fabsf(glms_vec3_norm(transform.y) - 1) <= TOLERANCE &&
           fabsf(glms_vec3_dot(transform.x, transform.y)) <= TOLERANCE &&
           glms_vec3_distance(glms_vec3_cross(transform.x, transform.y), transform.z) <= TOLERANCE;
}

static bool check_sites(const fogsim_shatter_object *object, fogsim_error *error) {
    for (int i = 0; i < object->piece_count; i++)
        if (!api_check_vec3d("", object->sites[i], error)) return api_prefix_array_index(error, ".sites", i);
    const sites_validation validation =
        sites_validate(&object->solid->solid, (const vec3d *)object->sites, object->piece_count);
    if (validation.status == SITES_OUTSIDE)
        return api_reject_argument(error, ".sites[%d] is outside the solid", validation.site);
    return validation.status == SITES_VALID ||
           api_reject_argument(error, ".sites[%d] coincides with site %d", validation.site, validation.coincident_site);
}

static bool check_expected_hits(const fogsim_shatter_object *object, fogsim_error *error) {
    if (!api_check_array(".expected_hits", object->expected_hits, object->expected_hit_count, INT_MAX, error))
        return false;
    for (int i = 0; i < object->expected_hit_count; i++)
        if (!api_check_vec3d(".point", object->expected_hits[i].point, error) ||
            !api_check_hit_radius(".radius", object->expected_hits[i].radius, error))
            return api_prefix_array_index(error, ".expected_hits", i);
    return true;
}

static bool check_breakable(const fogsim_shatter_object *object, fogsim_error *error) {
    if (!object->solid->can_break)
        return api_reject_argument(error, ".is_breakable is true, but the solid has is_collider_only");
    if (!api_check_range(".strength", object->strength, 0, MAX_STRENGTH, error) ||
        !api_check_range(".hit_radius", object->hit_radius, 0, FOGSIM_MAX_COORDINATE, error) ||
        !api_check_vec3d(".impact_direction", object->impact_direction, error) ||
        !api_check_range(".fracture", object->fracture, 0, FOGSIM_FRACTURE_SHARDS, error) ||
        !api_check_vec3d(".grain", object->grain, error) ||
        !api_check_range(".material", object->material, 0, FOGSIM_MATERIAL_OTHER, error) ||
        !check_expected_hits(object, error))
        return false;
    if (object->piece_count == 0 && !object->sites) return true;
    return api_check_range(".piece_count", object->piece_count, SHATTER_MIN_PIECES, SHATTER_MAX_PIECES, error) &&
           (!object->sites || check_sites(object, error));
}

static bool check_object(const fogsim_shatter_object *object, fogsim_error *error) {
    if (!api_check_pointer(".solid", object->solid, error) ||
        !api_check_transform(".transform", &object->transform, error) ||
        !api_check_range(".mobility", (int)object->mobility, 0, FOGSIM_MOBILITY_DYNAMIC, error))
        return false;
    if (!is_rigid_transform(transform_from_api(object->transform)))
        return api_reject_argument(error, ".transform has a scale, shear or reflection; apply that to the solid");
    if (object->is_breakable) return check_breakable(object, error);
    return object->strength == 0 ||
           api_reject_argument(error, ".strength is %g; expected 0, since is_breakable is false", object->strength);
}

static bool check_objects(const fogsim_shatter_object *objects, int count, fogsim_error *error) {
    if (!api_check_array("objects", objects, count, INT_MAX / SHATTER_MAX_PIECES, error)) return false;
    for (int i = 0; i < count; i++)
        if (!check_object(&objects[i], error)) return api_prefix_array_index(error, "objects", i);
    return true;
}

static bool has_map(const fogsim_shatter_environment *environment) {
    const fogsim_map *map = &environment->map;
    return map->walls || map->bounds.width != 0 || map->bounds.height != 0;
}

static bool check_environment(const fogsim_shatter_environment *environment, fogsim_error *error) {
    return (!has_map(environment) || api_check_map(&environment->map, error)) &&
           api_check_range("environment.wall_height", environment->wall_height, 0, FOGSIM_MAX_COORDINATE, error) &&
           api_check_range("environment.ground", (int)environment->ground, 0, FOGSIM_GROUND_NONE, error);
}

static void copy_environment(fogsim_shatter *shatter, const fogsim_shatter_environment *environment) {
    scene_terrain *terrain = &shatter->terrain;
    terrain->ground = environment->ground == FOGSIM_GROUND_NONE ? GROUND_NONE : GROUND_FLAGSTONE;
    terrain->has_map = has_map(environment);
    if (!terrain->has_map) return;
    const cell_rect bounds = rect_from_api(environment->map.bounds);
    const size_t cell_count = (size_t)rect_get_area(bounds);
    shatter->walls = arena_copy(&shatter->arena, environment->map.walls, cell_count, sizeof *shatter->walls);
    terrain->map = (map_grid){bounds, shatter->walls};
    terrain->cell_grounds = memset(ARENA_NEW(&shatter->arena, uint8_t, cell_count), (int)terrain->ground, cell_count);
    terrain->wall_height = (float)environment->wall_height;
    shatter->settings.environment = (debris_environment){&terrain->map, terrain->wall_height};
}

/* Retains the solids of `objects`, and returns a scene with a prop of one part for each. */
static shatter_scene make_scene(fogsim_shatter *shatter, const fogsim_shatter_object *objects, int count) {
    static const prop_mobility mobilities[] = {[FOGSIM_MOBILITY_AUTOMATIC] = PROP_SUPPORTED,
                                               [FOGSIM_MOBILITY_FIXED] = PROP_FIXED,
                                               [FOGSIM_MOBILITY_DYNAMIC] = PROP_FREE};
    mem_arena *arena = &shatter->arena;
    scene_solid *shapes = ARENA_NEW(arena, scene_solid, count);
    scene_part *parts = ARENA_NEW(arena, scene_part, count);
    scene_model *models = ARENA_NEW(arena, scene_model, count);
    shatter->object_count = count;
    shatter->solids = ARENA_NEW(arena, fogsim_solid *, count);
    shatter->props = ARENA_NEW(arena, shatter_prop, count);
    shatter->are_fixed_colliders = ARENA_NEW(arena, bool, count);
    shatter->breakable_objects = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        const fogsim_shatter_object *object = &objects[i];
        const affine_transform transform = transform_from_api(object->transform);
        shatter->solids[i] = object->solid;
        shatter->solids[i]->reference_count++;
        shapes[i] = object->solid->shape;
        parts[i] = (scene_part){.solid = i, .transform = transform_compose(&transform, &object->solid->transform)};
        models[i] = (scene_model){
            .parts = &parts[i], .part_count = 1, .bounds = aabb_transform(&shapes[i].bounds, &parts[i].transform)};
        shatter->props[i] = (shatter_prop){.key = (uint32_t)i,
                                           .model = &models[i],
                                           .pose = pose_from_transform(&transform),
                                           .breakable = object->is_breakable ? shatter->breakable_count : -1,
                                           .strength = object->strength,
                                           .mobility = mobilities[object->mobility]};
        shatter->props[i].bounds = prop_compute_bounds(&shatter->props[i], shapes);
        shatter->are_fixed_colliders[i] = !object->is_breakable && object->mobility == FOGSIM_MOBILITY_FIXED;
        if (object->is_breakable) shatter->breakable_objects[shatter->breakable_count++] = i;
    }
    return (shatter_scene){.props = shatter->props,
                           .prop_count = count,
                           .solids = shapes,
                           .terrain = &shatter->terrain,
                           .has_ground_plane = shatter->terrain.ground != GROUND_NONE};
}

static shatter_object convert_object(const fogsim_shatter_object *object) {
    const shatter_solid *solid = &object->solid->solid;
    const vec3d size = vec3d_sub(solid->bounds.max, solid->bounds.min);
    return (shatter_object){
        .solid = solid,
        .transform = transform_from_api(object->transform),
        .seed = object->seed,
        .hit_radius = object->hit_radius > 0 ? object->hit_radius : MAX(size.x, size.z) / 2,
        .impact_direction = vec3d_from_api(object->impact_direction),
        .piece_count = object->piece_count,
        .sites = (const vec3d *)object->sites,
        .pattern = {.kind = (fracture_kind)object->fracture, .grain = vec3d_from_api(object->grain)},
        .material = (shatter_material)object->material};
}

/* Returns the breakable ones of `objects`. The caller frees the array. */
static shatter_object *convert_breakables(fogsim_shatter *shatter, const fogsim_shatter_object *objects) {
    shatter_object *breakables = MEM_NEW(shatter_object, shatter->breakable_count);
    int spare_site_count = HITS_MAX_TOTAL_FOCUS_SITES;
    for (int i = 0; i < shatter->breakable_count; i++) {
        const fogsim_shatter_object *object = &objects[shatter->breakable_objects[i]];
        breakables[i] = convert_object(object);
        breakables[i].max_added_piece_count = hits_compute_added_piece_limit(shatter->breakable_count);
        hit_foci foci = {};
        for (int order = 0; order < object->expected_hit_count; order++) {
            const fogsim_expected_hit *hit = &object->expected_hits[order];
            hit_foci_add(&foci, &breakables[i], vec3d_from_api(hit->point), hit->radius, order);
        }
        const int site_count =
            hit_foci_finish(&foci, &breakables[i], shatter->settings.piece_count, &spare_site_count, &shatter->arena);
        shatter->max_focus_site_count = MAX(shatter->max_focus_site_count, site_count);
    }
    return breakables;
}

fogsim_shatter *fogsim_shatter_create(const fogsim_shatter_object *objects, int object_count,
                                      const fogsim_shatter_environment *environment,
                                      const fogsim_shatter_params *params, fogsim_error *error) {
    static const fogsim_shatter_environment open_ground = {};
    if (!environment) environment = &open_ground;
    if (!api_check_shatter_params(params, error) || !check_environment(environment, error) ||
        !check_objects(objects, object_count, error))
        return nullptr;
    fogsim_shatter *shatter = api_allocate_handle(sizeof *shatter);
    api_apply_shatter_params(&shatter->settings, params);
    copy_environment(shatter, environment);
    const shatter_scene scene = make_scene(shatter, objects, object_count);
    const bool has_all_supports = object_count == 0 || support_graph_build(shatter->props, object_count, scene.solids,
                                                                           scene.terrain, &shatter->arena);
    if (!has_all_supports && params->physics == FOGSIM_PHYSICS_RIGID) {
        fogsim_shatter_destroy(shatter);
        api_set_error(error, FOGSIM_ERROR_INVALID_DATA,
                      "too many triangles of breakable or falling objects touch other objects to find their supports; "
                      "separate the objects, or set params.physics to FOGSIM_PHYSICS_SIMPLE");
        return nullptr;
    }
    shatter_object *breakables = convert_breakables(shatter, objects);
    shatter->hit_objects = ARENA_NEW(&shatter->arena, int, shatter->breakable_count);
    shatter->world = shatter_create(breakables, shatter->breakable_count, &scene, &shatter->settings);
    mem_free(breakables);
    return shatter;
}

void fogsim_shatter_destroy(fogsim_shatter *shatter) {
    if (!shatter) return;
    shatter_destroy(shatter->world);
    for (int i = 0; i < shatter->object_count; i++) fogsim_solid_destroy(shatter->solids[i]);
    arena_free(&shatter->arena);
    api_free_handle(shatter);
}
