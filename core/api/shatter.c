/* Implements the functions of fogsim/shatter.h that change a world. */
#include "core/api/conversion.h"
#include "core/api/shatter_handles.h"
#include "core/api/validation.h"
#include "core/base/time_step.h"

/* An explicit power has the range of the rule of that name. */
static bool check_power(const char *name, double power, fogsim_error *error) {
#define RULE_MAX(unused, name, default_value, min, max, help) .name = (max),
    static const shatter_rules max_rules = {SHATTER_RULES(RULE_MAX, )};
#undef RULE_MAX
    return power == FOGSIM_DEFAULT_POWER || api_check_range(name, power, 0, max_rules.power, error);
}

static bool check_attacker(const fogsim_attacker *attacker, fogsim_error *error) {
    return !attacker || (api_check_point("attacker.position", attacker->position, error) &&
                         api_check_angle("attacker.facing", attacker->facing, error) &&
                         api_check_range("attacker.scale", attacker->scale, 0, FOGSIM_MAX_COORDINATE, error));
}

static bool check_breakable(const fogsim_shatter *shatter, const char *name, int object, fogsim_error *error) {
    return api_check_index(name, object, shatter->object_count, error) &&
           (shatter->props[object].breakable >= 0 ||
            api_reject_argument(error, "%s is %d, which is not breakable", name, object));
}

static bool check_hit(const fogsim_shatter *shatter, const fogsim_hit *hit, fogsim_error *error) {
    if (!API_CHECK_POINTER(hit, error) || !api_check_vec3d("hit.point", hit->point, error) ||
        !api_check_hit_radius("hit.radius", hit->radius, error) || !check_power("hit.power", hit->power, error) ||
        (hit->has_source && !api_check_point("hit.source", hit->source, error)))
        return false;
    if (hit->object != FOGSIM_ALL_OBJECTS) return check_breakable(shatter, "hit.object", hit->object, error);
    return isfinite(hit->radius) ||
           api_reject_argument(error, "hit.radius is inf; expected a finite value with FOGSIM_ALL_OBJECTS");
}

static double resolve_power(const fogsim_shatter *shatter, double power) {
    return power == FOGSIM_DEFAULT_POWER ? shatter->settings.rules.power : power;
}

/* Converts the last `max_count` of the world's latest hits to object indices. */
static void convert_latest_hits(fogsim_shatter *shatter, int max_count) {
    const shatter_hits hits = shatter_get_latest_hits(shatter->world);
    for (int i = MAX(0, hits.count - max_count); i < hits.count; i++)
        shatter->hit_objects[i] = shatter->breakable_objects[hits.objects[i]];
}

static void hit_breakable(fogsim_shatter *shatter, int breakable, const shatter_hit *hit) {
    if (shatter_apply_hit(shatter->world, &shatter->settings, breakable, hit)) convert_latest_hits(shatter, 1);
}

fogsim_hit fogsim_shatter_get_default_hit(void) {
    return (fogsim_hit){.object = FOGSIM_ALL_OBJECTS, .radius = INFINITY, .power = FOGSIM_DEFAULT_POWER};
}

fogsim_result fogsim_shatter_set_params(fogsim_shatter *shatter, const fogsim_shatter_params *params,
                                        fogsim_error *error) {
    if (!API_CHECK_POINTER(shatter, error) || !api_check_shatter_params(params, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (!API_IS_SAME_VALUE(params->physics, shatter->settings.physics))
        return api_set_error(error, FOGSIM_ERROR_INVALID_STATE, "params.physics is %d; shatter was created with %d",
                             (int)params->physics, (int)shatter->settings.physics);
    if (params->pieces + shatter->max_focus_site_count > SHATTER_MAX_PIECES)
        return api_set_error(error, FOGSIM_ERROR_INVALID_ARGUMENT,
                             "params.pieces is %d; expected at most %d, since expected_hits add %d to an object",
                             params->pieces, SHATTER_MAX_PIECES - shatter->max_focus_site_count,
                             shatter->max_focus_site_count);
    api_apply_shatter_params(&shatter->settings, params);
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_set_wall(fogsim_shatter *shatter, fogsim_cell cell, bool is_wall, fogsim_error *error) {
    if (!API_CHECK_POINTER(shatter, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (!shatter->walls) return api_set_error(error, FOGSIM_ERROR_INVALID_STATE, "shatter was created without a map");
    const cell_rect bounds = shatter->terrain.map.bounds;
    if (!api_check_cell_in_map(cell, rect_to_api(bounds), error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    uint8_t *wall = &shatter->walls[rect_get_cell_index(bounds, cell_from_api(cell))];
    if ((*wall != 0) != is_wall) shatter_wake_cell(shatter->world, &shatter->settings, cell_from_api(cell));
    *wall = is_wall;
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_set_collider_enabled(fogsim_shatter *shatter, int object, bool is_enabled,
                                                  fogsim_error *error) {
    if (!api_check_shatter_object(shatter, object, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (!shatter->are_fixed_colliders[object])
        return api_set_error(error, FOGSIM_ERROR_INVALID_ARGUMENT,
                             "object is %d; expected an unbreakable object with FOGSIM_MOBILITY_FIXED", object);
    shatter_set_prop_enabled(shatter->world, object, is_enabled);
    return FOGSIM_OK;
}

bool fogsim_shatter_bake(fogsim_shatter *shatter) {
    return shatter && shatter_bake(shatter->world, &shatter->settings);
}

fogsim_result fogsim_shatter_hit_object(fogsim_shatter *shatter, int object, fogsim_point source, double power,
                                        fogsim_error *error) {
    if (!API_CHECK_POINTER(shatter, error) || !check_breakable(shatter, "object", object, error) ||
        !api_check_point("source", source, error) || !check_power("power", power, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const shatter_hit hit = {.source = point_from_api(source), .power = resolve_power(shatter, power)};
    hit_breakable(shatter, shatter->props[object].breakable, &hit);
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_apply_hit(fogsim_shatter *shatter, const fogsim_hit *hit, fogsim_error *error) {
    if (!API_CHECK_POINTER(shatter, error) || !check_hit(shatter, hit, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    const shatter_hit converted = {.source = point_from_api(hit->source),
                                   .power = resolve_power(shatter, hit->power),
                                   .has_point = true,
                                   .point = vec3d_from_api(hit->point),
                                   .radius = hit->radius,
                                   .has_source = hit->has_source};
    if (hit->object == FOGSIM_ALL_OBJECTS) {
        for (int i = 0; i < shatter->breakable_count; i++) hit_breakable(shatter, i, &converted);
    } else {
        hit_breakable(shatter, shatter->props[hit->object].breakable, &converted);
    }
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_start_swing(fogsim_shatter *shatter, double power, fogsim_error *error) {
    if (!API_CHECK_POINTER(shatter, error) || !check_power("power", power, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    shatter_start_swing(shatter->world, resolve_power(shatter, power));
    return FOGSIM_OK;
}

void fogsim_shatter_start_hit_stop(fogsim_shatter *shatter) {
    if (shatter) shatter_start_hit_stop(shatter->world, &shatter->settings.rules);
}

fogsim_result fogsim_shatter_restore_object(fogsim_shatter *shatter, int object, fogsim_error *error) {
    if (!api_check_shatter_object(shatter, object, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    shatter_restore_prop(shatter->world, object);
    return FOGSIM_OK;
}

void fogsim_shatter_restore_all(fogsim_shatter *shatter) {
    if (shatter) shatter_restore_all(shatter->world);
}

fogsim_result fogsim_shatter_step(fogsim_shatter *shatter, const fogsim_attacker *attacker, double dt,
                                  fogsim_error *error) {
    /* The tolerance admits every result of fogsim_split_time_step, and 1/60 rounded to a float. */
    if (!API_CHECK_POINTER(shatter, error) || !check_attacker(attacker, error) ||
        !API_CHECK_RANGE(dt, 0, FOGSIM_MAX_SUBSTEP + 2 * TIME_STEP_EPSILON, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    swing_attacker converted;
    if (attacker) converted = (swing_attacker){point_from_api(attacker->position), attacker->facing, attacker->scale};
    shatter_step(shatter->world, &shatter->settings, attacker ? &converted : nullptr, dt);
    convert_latest_hits(shatter, shatter->breakable_count);
    return FOGSIM_OK;
}
