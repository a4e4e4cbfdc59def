#include "render/shading/streak_lights.h"

/* A streak fades out while its light is between these distances from the viewer, in meters. */
static constexpr float FADE_START = 50;
static constexpr float FADE_END = 70;

static void destroy_map(cube_shadow_map *map) {
    cube_shadow_map_free(map);
    mem_free(map);
}

void streak_lights_clear(streak_light_set *set) {
    for (int i = 0; i < set->maps.count; i++) destroy_map(set->maps.items[i]);
    mem_free(set->maps.items);
    mem_free(set->lights.items);
    *set = (streak_light_set){};
}

/* Moves the map that was last drawn from `position`, or a new one, to `index`. Those before that are in use. */
static cube_shadow_map *acquire_map(streak_light_set *set, int index, vec3s position) {
    int found = index;
    while (found < set->maps.count && !glms_vec3_eqv(set->maps.items[found]->faces[0].view.position, position)) found++;
    if (found == set->maps.count) VEC_PUSH(set->maps, MEM_NEW(cube_shadow_map, 1));
    cube_shadow_map *map = set->maps.items[found];
    set->maps.items[found] = set->maps.items[index];
    set->maps.items[index] = map;
    return map;
}

/* Returns false if `light` draws no streak in `view`. */
static bool make_streak(const view_frustum *view, const scene_light *light, streak_light *streak) {
    constexpr float MIN_LENGTH = 1e-4F;
    const vec3s offset = glms_vec3_sub(view->position, light->position);
    const float strength = 1 - glm_smoothstep(FADE_START, FADE_END, glms_vec3_norm(offset));
    const float length = sqrtf(offset.x * offset.x + offset.z * offset.z);
    *streak = (streak_light){light_culling_convert(light),
                             length > MIN_LENGTH ? (vec2s){{offset.x / length, offset.z / length}} : (vec2s){{1, 0}},
                             length, .elongation = length * length / (glms_vec3_norm2(offset) + 1)};
    streak->light.color = glms_vec3_scale(streak->light.color, strength);
    streak->light.inverse_range_squared = 0;
    return glms_vec3_max(streak->light.color) > 0;
}

void streak_lights_begin(streak_light_set *set, const view_frustum *view, geometry_pass shadow_pass,
                         const shadow_caster_list *casters, cube_shadow_map *torch_map) {
    const frame_data *frame = shadow_pass.frame;
    set->lights.count = 0;
    set->viewer_height = view->position.y;
    streak_light streak;
    for (int i = 0; i < frame->point_light_count; i++) {
        if (!make_streak(view, &frame->point_lights[i].light, &streak)) continue;
        const vec3s position = streak.light.position;
        const float streak_extent = streak.length + 2 * MAX(position.y, view->position.y);
        streak.shadows = acquire_map(set, set->lights.count, position);
        cube_shadow_map_begin_lamp(streak.shadows, shadow_pass, casters, position, streak_extent);
        VEC_PUSH(set->lights, streak);
    }
    for (; set->maps.count > set->lights.count; set->maps.count--) destroy_map(set->maps.items[set->maps.count - 1]);
    if (!torch_map || !make_streak(view, &frame->hero.torch.light, &streak)) return;
    streak.is_torch = true;
    streak.shadows = torch_map;
    VEC_PUSH(set->lights, streak);
}
