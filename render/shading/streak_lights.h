/* The lights that draw streaks on wet ground. A streak is a light's glossy reflection, so it lies along the line from
 * under the light to under the viewer, however far that is beyond the light's range. */
#pragma once

#include "render/shading/cube_shadow_map.h"
#include "render/shading/light_culling.h"

/* The greatest slopes of the facets of a film of water: across a streak, and along it. */
constexpr float STREAK_SLOPE_ACROSS = 0.2F;
constexpr float STREAK_SLOPE_ALONG = 0.55F;
/* The greatest slope that the normal of the surface adds to those. */
constexpr float STREAK_MAX_SURFACE_SLOPE = 0.08F;

typedef struct {
    shading_light light;
    vec2s axis;       /* A unit vector in x and z, from the light toward the viewer. */
    float length;     /* From the light to the viewer, along `axis`. */
    float elongation; /* 0 for a viewer straight above the light, and nearly 1 for one who sees it from the side. */
    bool is_torch;
    cube_shadow_map *shadows;
} streak_light;

/* Zero-initialize it. */
typedef struct {
    VEC(streak_light) lights;
    VEC(cube_shadow_map *) maps; /* One for each lamp, kept from frame to frame. */
    float viewer_height;
} streak_light_set;

/* Collects the lamps of `shadow_pass.frame`, and the hero's torch if `torch_map` is not null. */
void streak_lights_begin(streak_light_set *set, const view_frustum *view, geometry_pass shadow_pass,
                         const shadow_caster_list *casters, cube_shadow_map *torch_map);
void streak_lights_clear(streak_light_set *set);

/* Returns false if no point within `bounds` is in the streak of `streak`. */
static inline bool streak_light_may_reach(const streak_light_set *set, const streak_light *streak, const aabb *bounds) {
    const vec3s position = streak->light.position;
    if (position.y <= bounds->min.y) return false;
    const float height = MAX(position.y, set->viewer_height) - bounds->min.y;
    const vec3s center = glms_vec3_sub(aabb_get_center(bounds), position),
                half_size = glms_vec3_scale(glms_vec3_sub(bounds->max, bounds->min), 0.5F);
    const vec2s axis = streak->axis;
    const float across =
        fabsf(center.x * axis.y - center.z * axis.x) - (half_size.x * fabsf(axis.y) + half_size.z * fabsf(axis.x));
    if (across > height * (STREAK_SLOPE_ACROSS + STREAK_MAX_SURFACE_SLOPE)) return false;
    const float center_distance = fabsf(center.x * axis.x + center.z * axis.y - streak->length / 2) -
                                  (half_size.x * fabsf(axis.x) + half_size.z * fabsf(axis.y));
    return center_distance < streak->length / 2 + height * (STREAK_SLOPE_ALONG + STREAK_MAX_SURFACE_SLOPE);
}
