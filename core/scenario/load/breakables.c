/* Load stages: the piece counts, closed solids and explicit Voronoi sites of breakable objects. */
#include "core/fracture/part_mesher.h"
#include "core/fracture/site_sampler.h"
#include "core/scenario/load/stages.h"

static constexpr int MAX_TOTAL_PIECES = 200'000;
static constexpr int MAX_TOTAL_TRIANGLES = 4'000'000;

void load_count_pieces(const load_context *context, const scenario_spec *spec, const scenario_event_list *events,
                       const scenario_object_list *objects, scenario_breakable_list *breakables) {
    int max_default_count = spec->shatter.pieces, total_count = 0;
    for (int i = 0; i < events->count; i++) {
        const int default_count = load_apply_event(spec, &events->items[i]).shatter.pieces;
        max_default_count = MAX(max_default_count, default_count);
    }
    for (int i = 0; i < breakables->count && total_count <= MAX_TOTAL_PIECES; i++) {
        scenario_breakable *breakable = &breakables->items[i];
        const object_spec *object = objects->items[breakable->object].spec;
        int piece_count = max_default_count;
        if (breakable->shatter_params.piece_count > 0) piece_count = breakable->shatter_params.piece_count;
        if (object->sites.count > 0) piece_count = MIN(object->sites.count, SHATTER_MAX_PIECES);
        breakable->max_piece_count = piece_count;
        total_count += piece_count;
        if (total_count > MAX_TOTAL_PIECES)
            LOAD_FAIL(context, object->node_id, "this takes the pieces over the limit of 200,000 in all");
    }
}

static bool load_sites(const load_context *context, const object_spec *spec, shatter_object *params) {
    if (spec->has.pieces) return LOAD_FAIL(context, spec->node_ids.sites, "give either \"sites\" or \"pieces\"");
    if (spec->sites.count < SHATTER_MIN_PIECES || spec->sites.count > SHATTER_MAX_PIECES)
        return LOAD_FAIL(context, spec->node_ids.sites, "expected from %d to %d sites", SHATTER_MIN_PIECES,
                         SHATTER_MAX_PIECES);
    params->sites = spec->sites.items;
    params->piece_count = spec->sites.count;
    const sites_validation result = sites_validate(params->solid, params->sites, params->piece_count);
    if (result.status == SITES_VALID) return true;
    const cJSON *site = load_get_item(context, spec->node_ids.sites, result.site);
    if (result.status == SITES_OUTSIDE)
        return LOAD_FAIL_AT_NODE(context, site,
                                 "this site is outside the solid; sites are in meters from the center of its base");
    return LOAD_FAIL_AT_NODE(context, site, "this site coincides with site %d", result.coincident_site);
}

static bool have_same_shape(const scene_part *first, const scene_part *second) {
    const affine_transform *left = &first->transform, *right = &second->transform;
    return first->solid == second->solid && glms_vec3_eqv(left->x, right->x) && glms_vec3_eqv(left->y, right->y) &&
           glms_vec3_eqv(left->z, right->z) && glms_vec3_eqv(left->origin, right->origin);
}

static bool have_same_geometry(const scene_solid *solids, const scenario_breakable *first,
                               const scenario_breakable *second) {
    const scene_part_list left = scene_part_list_components(solids, &first->source_part),
                          right = scene_part_list_components(solids, &second->source_part);
    bool is_same = left.count == right.count && first->thickness == second->thickness &&
                   first->is_hollow_box == second->is_hollow_box;
    for (int i = 0; i < left.count && is_same; i++) is_same = have_same_shape(&left.items[i], &right.items[i]);
    return is_same;
}

/* The repair of a model with the default thickness, which does not depend on an object's size. */
typedef struct {
    const scene_mesh *source;
    repaired_mesh repaired;
} cached_repair;

typedef VEC(cached_repair) repair_cache;

static const repaired_mesh *fetch_repaired_mesh(repair_cache *cache, const scene_mesh *mesh) {
    for (int i = cache->count - 1; i >= 0; i--)
        if (cache->items[i].source == mesh) return &cache->items[i].repaired;
    const int index = VEC_PUSH(*cache, (cached_repair){mesh, mesh_repair_run(editable_mesh_create(mesh), 0)});
    return &cache->items[index].repaired;
}

static bool report_triangle_limit(const load_context *context, const object_spec *spec) {
    return LOAD_FAIL(context, spec->node_id, "this takes the triangles that break over the limit of 4,000,000 in all");
}

static void report_degenerate_solid(const load_context *context, const scenario_object *object,
                                    const scene_solid *shape) {
    const json_node_id node = object_spec_get_breakable_node(object->spec);
    if (!shape->mesh) {
        LOAD_FAIL(context, node, "\"%.60s\" is too flat to break; give it a larger \"size\" on its thinnest axis",
                  object->id);
        return;
    }
    const scene_mesh *mesh = shape->mesh;
    const vec3s position = mesh->vertices[mesh->indices[0]].position;
    LOAD_FAIL(context, node,
              "\"%.60s\" cannot break, because its triangles enclose no volume even as a sheet; the first is at "
              "[%g, %g, %g] from the center of the model's base. Give them an area in the model, or set a larger "
              "\"thickness\" or \"size\"",
              object->id, (double)position.x, (double)position.y, (double)position.z);
}

/* Returns null on an error. */
static const shatter_solid *build_solid(const load_context *context, repair_cache *cache, const scene_solid *solids,
                                        const scenario_object *object, const scenario_breakable *breakable) {
    const scene_part *part = &breakable->source_part;
    const scene_solid *shape = &solids[part->solid];
    shatter_solid *solid = ARENA_NEW(context->arena, shatter_solid, 1);
    solid_classification classification;
    if (shape->kind == SOLID_COMPOUND || (shape->mesh && breakable->thickness > 0)) {
        editable_mesh mesh = part_mesher_create_mesh(solids, part, MAX_TOTAL_TRIANGLES);
        if (mesh.triangles.count > MAX_TOTAL_TRIANGLES) {
            editable_mesh_free(&mesh);
            report_triangle_limit(context, object->spec);
            return nullptr;
        }
        classification = solid_build_from_mesh(solid, mesh, breakable->thickness, &TRANSFORM_IDENTITY);
    } else if (shape->mesh) {
        classification =
            solid_build_from_repaired_mesh(solid, fetch_repaired_mesh(cache, shape->mesh), &part->transform);
    } else {
        classification = solid_build(solid, shape, &part->transform);
    }
    if (classification == SOLID_DEGENERATE) {
        report_degenerate_solid(context, object, shape);
        return nullptr;
    }
    solid_move_to_arena(solid, context->arena);
    if (breakable->is_hollow_box) hollow_box_attach(solid, &part->transform, context->arena);
    return solid;
}

/* Sets the parameters that depend on `params->solid`, and adds its triangles to `*triangle_count`. */
static bool complete_params(const load_context *context, uint64_t seed, const object_spec *spec, shatter_object *params,
                            int *triangle_count) {
    const shatter_solid *solid = params->solid;
    /* Hollow vessels share their pieces, so the limit does not apply to them. */
    const bool is_vessel = params->pattern.avoids_lumps && !solid_is_convex(solid);
    if (is_vessel) params->variant_seed = seed;
    if (!is_vessel) *triangle_count += solid->surface.triangle_count;
    if (*triangle_count > MAX_TOTAL_TRIANGLES) return report_triangle_limit(context, spec);
    /* The seed depends on the position and not on the index, so that other objects do not affect the pieces. */
    const vec3s base = params->transform.origin;
    params->seed = hash_add_numbers(seed, (double[]){base.x, base.y, base.z}, 3);
    if (params->hit_radius == 0)
        params->hit_radius =
            MAX(solid->bounds.max.x - solid->bounds.min.x, solid->bounds.max.z - solid->bounds.min.z) / 2;
    return !spec->has.sites || load_sites(context, spec, params);
}

void load_breakable_solids(const load_context *context, uint64_t seed, const scene_solid *solids,
                           const scenario_object_list *objects, scenario_breakable_list *breakables) {
    const object_spec *invalid_spec = nullptr; /* Its other instances would repeat the error. */
    int triangle_count = 0;
    repair_cache cache = {};
    for (int i = 0; i < breakables->count && triangle_count <= MAX_TOTAL_TRIANGLES && load_should_continue(context);
         i++) {
        scenario_breakable *breakable = &breakables->items[i];
        const scenario_object *object = &objects->items[breakable->object];
        if (object->spec == invalid_spec) continue;
        shatter_object *params = &breakable->shatter_params;
        /* The instances of a scatter or a legend entry are consecutive, and share one solid. */
        if (i > 0 && have_same_geometry(solids, &breakables->items[i - 1], breakable))
            params->solid = breakables->items[i - 1].shatter_params.solid;
        if (!params->solid) params->solid = build_solid(context, &cache, solids, object, breakable);
        if (!params->solid || !complete_params(context, seed, object->spec, params, &triangle_count))
            invalid_spec = object->spec;
    }
    for (int i = 0; i < cache.count; i++) editable_mesh_free(&cache.items[i].repaired.mesh);
    mem_free(cache.items);
}
