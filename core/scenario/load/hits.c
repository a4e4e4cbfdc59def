/* Load stages: the validation of scripted hits, and the lookup of their targets. */
#include "core/scenario/load/stages.h"

static bool check_hit(const load_context *context, const hit_spec *spec, bool has_hero) {
    if (spec->swing && spec->has.point)
        return LOAD_FAIL(context, spec->node_ids.point, "a swing lands where the blade passes, and takes no \"point\"");
    if (spec->has.radius && !spec->has.point)
        return LOAD_FAIL(context, spec->node_ids.radius, "a \"radius\" needs a \"point\"");
    if (spec->has.point && !spec->has.target && !spec->has.radius)
        return LOAD_FAIL(context, spec->node_ids.point, "a \"point\" needs a \"target\" or a \"radius\"");
    if (!spec->has.point && spec->swing == spec->has.target)
        return LOAD_FAIL(context, spec->node_id, "a hit needs either a \"target\" or \"swing\": true");
    if (spec->swing && !has_hero) return LOAD_FAIL(context, spec->node_ids.swing, "a swing needs a \"hero\" section");
    if (spec->swing && spec->has.from)
        return LOAD_FAIL(context, spec->node_ids.from,
                         "a swing comes from the hero; only a hit on a \"target\" takes this");
    return true;
}

void load_hits(const load_context *context, const scenario_spec *spec, const entity_index *entities,
               const scenario_object_list *objects, scenario_hit_list *hits) {
    for (int i = 0; i < spec->hits.count && load_should_continue(context); i++) {
        scenario_hit hit = {&spec->hits.items[i], -1};
        if (!check_hit(context, hit.spec, spec->hero.is_present)) continue;
        if (!hit.spec->has.target ||
            entity_index_find_breakable(context, entities, objects, hit.spec->node_ids.target, &hit.target))
            VEC_PUSH(*hits, hit);
    }
}

void load_check_hit_points(const load_context *context, const loaded_scenario *scenario) {
    if (scenario->has_swings || scenario->props.list.count == 0) return;
    /* After its first hit, an object's pieces may be anywhere. The last element is for the hits without a target. */
    const int any_target = scenario->breakables.count;
    double *first_times = MEM_NEW(double, any_target + 1);
    for (int i = 0; i <= any_target; i++) first_times[i] = INFINITY;
    for (int i = 0; i < scenario->hits.count; i++) {
        const scenario_hit *hit = &scenario->hits.items[i];
        double *first_time = &first_times[hit->target < 0 ? any_target : hit->target];
        *first_time = MIN(*first_time, hit->spec->at);
    }
    for (int i = 0; i < scenario->hits.count && load_should_continue(context); i++) {
        const scenario_hit *hit = &scenario->hits.items[i];
        if (hit->target < 0 || !hit->spec->has.radius ||
            hit->spec->at > MIN(first_times[hit->target], first_times[any_target]))
            continue;
        const int object = scenario->breakables.items[hit->target].object;
        const shatter_prop *prop = &scenario->props.list.items[object];
        const double distance = sqrt(aabb3d_compute_squared_distance(&prop->bounds, hit->spec->point));
        if (prop->mobility == PROP_FIXED && prop->strength == 0 && distance > hit->spec->radius)
            LOAD_FAIL(context, hit->spec->node_ids.point,
                      "this point is %.3g m from \"%.60s\", beyond the \"radius\" of %g; give it in world coordinates",
                      distance, scenario->objects.items[object].id, hit->spec->radius);
    }
    mem_free(first_times);
}
