/* Implements fogsim/shatter_params.h: the defaults, the validation and the conversion of the parameters. */
#include "core/api/conversion.h"
#include "core/api/shatter_handles.h"

static_assert(offsetof(fogsim_shatter_params, lifetime) == sizeof(shatter_rules));
static_assert(API_IS_SAME_VALUE(FOGSIM_PHYSICS_RIGID, SHATTER_PHYSICS_RIGID) &&
              API_IS_SAME_VALUE(FOGSIM_PHYSICS_SIMPLE, SHATTER_PHYSICS_SIMPLE));

fogsim_shatter_params fogsim_shatter_get_default_params(void) {
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    return (fogsim_shatter_params){.lifetime = settings.lifetime,
                                   .pieces = settings.piece_count,
                                   .physics = FOGSIM_PHYSICS_RIGID,
                                   .has_manual_hit_stop = settings.has_manual_hit_stop,
                                   SHATTER_RULES(RULE_DEFAULT, )};
}

static bool check_order(const char *lower_name, double lower, const char *upper_name, double upper,
                        fogsim_error *error) {
    return lower <= upper || api_reject_argument(error, "params.%s is %g; expected at most params.%s, which is %g",
                                                 lower_name, lower, upper_name, upper);
}

bool api_check_shatter_params(const fogsim_shatter_params *params, fogsim_error *error) {
#define CHECK_ORDER(lower, upper) check_order(#lower, params->lower, #upper, params->upper, error) &&
    return API_CHECK_POINTER(params, error) &&
           api_check_range("params.lifetime", params->lifetime, 0, INFINITY, error) &&
           api_check_range("params.pieces", params->pieces, SHATTER_MIN_PIECES, SHATTER_MAX_PIECES, error) &&
           api_check_range("params.physics", (int)params->physics, 0, FOGSIM_PHYSICS_SIMPLE, error) &&
           SHATTER_RULES(API_CHECK_RULE, params) SHATTER_ORDERED_RULES(CHECK_ORDER) true;
#undef CHECK_ORDER
}

void api_apply_shatter_params(shatter_settings *settings, const fogsim_shatter_params *params) {
    settings->rules = (shatter_rules){SHATTER_RULES(RULE_COPY_MEMBER, *params)};
    settings->piece_count = params->pieces;
    settings->lifetime = params->lifetime;
    settings->physics = (shatter_physics)params->physics;
    settings->has_manual_hit_stop = params->has_manual_hit_stop;
}
