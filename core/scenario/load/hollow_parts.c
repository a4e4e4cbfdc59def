/* A vessel's profile goes up the outside of a lathe, across its rim and down the inside. */
#include "core/scenario/load/hollow_parts.h"

#include "core/fracture/hollow_box.h"
#include "core/scene/lathe_profile.h"

#include <string.h>

/* Returns true if the profile of `lathe` rises throughout, and clears the axis by more than `thickness`. */
static bool can_be_vessel(const scene_solid *lathe, double thickness) {
    for (int i = 0; i < lathe->profile_count; i++) {
        const bool is_rising = i == 0 || lathe->profile[i].height > lathe->profile[i - 1].height;
        if (!is_rising || lathe->profile[i].radius <= thickness) return false;
    }
    return true;
}

static lathe_profile create_vessel_profile(const scene_solid *lathe, double thickness) {
    const profile_point *outer = lathe->profile;
    const double floor_height = outer[0].height + thickness;
    lathe_profile profile = {};
    for (int i = 0; i < lathe->profile_count; i++) VEC_PUSH(profile, outer[i]);
    int index = lathe->profile_count - 1;
    for (; outer[index].height > floor_height; index--)
        VEC_PUSH(profile, (profile_point){outer[index].radius - thickness, outer[index].height});
    const profile_point below = outer[index], above = outer[index + 1];
    const double fraction = (floor_height - below.height) / (above.height - below.height);
    const double floor_radius = below.radius + fraction * (above.radius - below.radius) - thickness;
    VEC_PUSH(profile, (profile_point){floor_radius, floor_height});
    return profile;
}

/* Returns the index of the vessel made from the solid `lathe_index`. Instances of one lathe share it. */
static int intern_vessel(prefab_flattener *flattener, int lathe_index, double thickness) {
    scene_solid_list *solids = flattener->solids;
    scene_solid vessel = solids->items[lathe_index];
    const lathe_profile profile = create_vessel_profile(&vessel, thickness);
    int index = lathe_index + 1;
    for (; index < solids->count; index++) {
        const scene_solid *other = &solids->items[index];
        if (other->side_count == vessel.side_count && other->profile_count == profile.count &&
            memcmp(other->profile, profile.items, (size_t)profile.count * sizeof *profile.items) == 0)
            break;
    }
    if (index == solids->count) {
        vessel.profile = ARENA_COPY_VEC(flattener->context->arena, profile);
        vessel.profile_count = profile.count;
        VEC_PUSH(*solids, vessel);
    }
    mem_free(profile.items);
    return index;
}

bool hollow_parts_apply(prefab_flattener *flattener, const object_spec *spec, const char *id,
                        scenario_breakable *breakable) {
    const load_context *context = flattener->context;
    if (!spec->hollow) return true;
    /* Sites are in the filled solid. Built-in prefabs have no nodes, so theirs is only a default. */
    if (spec->has.sites)
        return !load_get_node(context, spec->node_ids.hollow) ||
               LOAD_FAIL(context, spec->node_ids.sites, "a hollow object cannot have \"sites\"; give \"pieces\"");
    breakable->shatter_params.pattern.avoids_lumps = true;
    const scene_solid *solid = &flattener->solids->items[breakable->source_part.solid];
    breakable->is_hollow_box = solid->kind == SOLID_BOX;
    if (breakable->is_hollow_box) return true;
    const vec3s size = glms_vec3_sub(solid->bounds.max, solid->bounds.min);
    const double thickness = HOLLOW_WALL_THICKNESS * MIN(size.x, size.y);
    if (solid->kind != SOLID_LATHE || !can_be_vessel(solid, thickness))
        return LOAD_FAIL(
            context, spec->node_ids.hollow,
            "\"%.60s\" cannot be hollow; expected a box, or a lathe whose profile rises and stays clear of "
            "its axis",
            id);
    breakable->source_part.solid = intern_vessel(flattener, breakable->source_part.solid, thickness);
    return true;
}
