/* Load stage: gives each breakable smaller pieces around the points of its hits, and reserves ids for the pieces that
 * those hits may add. */
#include "core/scenario/load/stages.h"
#include "core/shatter/hit_foci.h"

static constexpr int MAX_HIT_NEIGHBORS = 1000; /* The objects that a hit without a target refines. */

static void add_hit(hit_foci *foci, const shatter_object *object, const hit_spec *hit) {
    hit_foci_add(foci, object, hit->point, hit->has.radius ? hit->radius : (double)INFINITY, hit->at);
}

static void collect_hits(const scenario_hit_list *hits, const scenario_object_list *objects,
                         const scenario_breakable_list *breakables, hit_foci *results) {
    box_index index = {};
    index_list neighbors = {};
    for (int i = 0; i < hits->count; i++) {
        const scenario_hit *hit = &hits->items[i];
        if (!hit->spec->has.point) continue;
        if (hit->target >= 0) {
            add_hit(&results[hit->target], &breakables->items[hit->target].shatter_params, hit->spec);
            continue;
        }
        if (!index.boxes) {
            aabb3d *boxes = MEM_NEW(aabb3d, breakables->count);
            for (int box = 0; box < breakables->count; box++)
                boxes[box] = aabb3d_from_aabb(objects->items[breakables->items[box].object].model.bounds);
            index = box_index_create(boxes, breakables->count);
            mem_free(boxes);
        }
        const aabb3d hit_bounds = aabb3d_make_from_sphere(hit->spec->point, hit->spec->radius);
        box_index_find_limited_overlaps(&index, hit_bounds, MAX_HIT_NEIGHBORS, &neighbors);
        for (int neighbor = 0; neighbor < neighbors.count; neighbor++) {
            const int breakable = neighbors.items[neighbor];
            add_hit(&results[breakable], &breakables->items[breakable].shatter_params, hit->spec);
        }
    }
    box_index_free(&index);
    mem_free(neighbors.items);
}

void load_hit_points(const load_context *context, const scenario_hit_list *hits, const scenario_object_list *objects,
                     scenario_breakable_list *breakables) {
    if (breakables->count == 0) return;
    hit_foci *results = MEM_NEW(hit_foci, breakables->count);
    collect_hits(hits, objects, breakables, results);
    int spare_site_count = HITS_MAX_TOTAL_FOCUS_SITES;
    for (int i = 0; i < breakables->count; i++) {
        scenario_breakable *breakable = &breakables->items[i];
        breakable->max_piece_count += hit_foci_finish(&results[i], &breakable->shatter_params,
                                                      breakable->max_piece_count, &spare_site_count, context->arena);
    }
    mem_free(results);
}

void load_reserve_fragments(const scenario_hit_list *hits, scenario_breakable_list *breakables) {
    int targeted_count = 0;
    bool has_untargeted_hit = false;
    for (int i = 0; i < hits->count; i++) {
        const scenario_hit *hit = &hits->items[i];
        if (!hit->spec->has.point) continue;
        has_untargeted_hit |= hit->target < 0;
        if (hit->target < 0 || targeted_count * SHATTER_MAX_ADDED_PIECES >= HITS_MAX_TOTAL_ADDED_PIECES) continue;
        shatter_object *target = &breakables->items[hit->target].shatter_params;
        targeted_count += target->max_added_piece_count == 0;
        target->max_added_piece_count = SHATTER_MAX_ADDED_PIECES;
    }
    int total_count = 0;
    for (int i = 0; i < breakables->count; i++) {
        scenario_breakable *breakable = &breakables->items[i];
        shatter_object *object = &breakable->shatter_params;
        if (has_untargeted_hit && object->max_added_piece_count == 0)
            object->max_added_piece_count = hits_compute_added_piece_limit(breakables->count);
        breakable->max_piece_count = voronoi_fracture_get_max_piece_count(object->solid, breakable->max_piece_count) +
                                     object->max_added_piece_count;
        breakable->first_fragment = total_count;
        total_count += breakable->max_piece_count;
    }
}
