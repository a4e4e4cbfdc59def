/* Implements fogsim/weather.h: a handle that owns the presets, the clock and the weather's state. */
#include "core/api/conversion.h"
#include "core/api/handle.h"
#include "core/api/validation.h"
#include "core/weather/presets.h"

#include <float.h>
#include <fogsim/weather.h>
#include <limits.h>
#include <string.h>

static_assert(FOGSIM_WEATHER_MAX_PRESETS == WEATHER_MAX_PRESETS);
static_assert(sizeof(fogsim_weather_params) == sizeof(weather_rules) + sizeof(uint64_t));
static_assert(API_IS_SAME_VALUE(FOGSIM_WEATHER_CLEAR, WEATHER_CLEAR) &&
              API_IS_SAME_VALUE(FOGSIM_WEATHER_RAIN, WEATHER_RAIN) &&
              API_IS_SAME_VALUE(FOGSIM_WEATHER_SNOW, WEATHER_SNOW) &&
              API_IS_SAME_VALUE(FOGSIM_WEATHER_FOG, WEATHER_FOG) &&
              API_IS_SAME_VALUE(FOGSIM_WEATHER_BUILTIN_COUNT, WEATHER_BUILTIN_COUNT));

struct fogsim_weather {
    weather_preset presets[WEATHER_MAX_PRESETS];
    weather_input input;
    weather_state state;
    kahan_sum time;
};

fogsim_weather_params fogsim_weather_get_default_params(void) {
    return (fogsim_weather_params){WEATHER_RULES(RULE_DEFAULT, ).dry_rate = INFINITY};
}

static bool check_params(const fogsim_weather_params *params, fogsim_error *error) {
    return API_CHECK_POINTER(params, error) &&
           WEATHER_RULES(API_CHECK_RULE, params)(params->dry_rate == (double)INFINITY ||
                                                 API_CHECK_RANGE(params->dry_rate, 0, WEATHER_MAX_DRY_RATE, error));
}

static bool check_color(const char *name, fogsim_vec3 color, fogsim_error *error) {
    return api_check_vec3(name, color, error) &&
           ((color.x >= 0 && color.y >= 0 && color.z >= 0) ||
            api_reject_argument(error, "%s is (%g, %g, %g); expected non-negative components", name, color.x, color.y,
                                color.z));
}

static bool check_preset(fogsim_weather_preset preset, fogsim_error *error) {
    return API_CHECK_RANGE(preset.sun, 0, FLT_MAX, error) && API_CHECK_RANGE(preset.ambient, 0, FLT_MAX, error) &&
           API_CHECK_RANGE(preset.fog_density, 0, FLT_MAX, error) && API_CHECK_RANGE(preset.rain, 0, 1, error) &&
           API_CHECK_RANGE(preset.snow, 0, 1, error) && API_CHECK_RANGE(preset.lightning, 0, 1, error) &&
           check_color("preset.sky", preset.sky, error) && check_color("preset.horizon", preset.horizon, error) &&
           api_check_point("preset.wind", preset.wind, error);
}

static bool check_sum(const char *name, fogsim_sum sum, fogsim_error *error) {
    return (isfinite(sum.total) && isfinite(sum.compensation)) ||
           api_reject_argument(error, "%s is {%g, %g}; expected finite values", name, sum.total, sum.compensation);
}

/* Checks the members that the next step reads. It recomputes the others. */
static bool check_state(fogsim_weather_state state, int preset_count, fogsim_error *error) {
    constexpr double MAX_BLENDED_VALUE = 1 + 1e-9; /* The sum of the weights has a rounding error. */
    for (int i = 0; i < WEATHER_MAX_PRESETS; i++)
        if (!api_check_range("", state.weights[i], 0, i < preset_count ? 1 : 0, error))
            return api_prefix_array_index(error, "state.weights", i);
    return api_check_index("state.scheduled_preset", state.scheduled_preset, preset_count, error) &&
           API_CHECK_RANGE(state.wetness, 0, MAX_BLENDED_VALUE, error) &&
           API_CHECK_RANGE(state.puddle_level, 0, MAX_BLENDED_VALUE, error) &&
           API_CHECK_RANGE(state.snow_cover, 0, 1, error) && API_CHECK_RANGE(state.flash_intensity, 0, 1, error) &&
           API_CHECK_RANGE(state.next_strike_time, 0, DBL_MAX, error) &&
           API_CHECK_RANGE(state.strike_count, 0, INT_MAX >> 1, error) && check_sum("state.time", state.time, error) &&
           check_sum("state.drift_x", state.drift_x, error) && check_sum("state.drift_z", state.drift_z, error);
}

static bool check_preset_index(const fogsim_weather *weather, int index, fogsim_error *error) {
    return API_CHECK_POINTER(weather, error) && api_check_index("index", index, weather->input.preset_count, error);
}

/* The scalar members that the public and the internal structs share, as X-macro tables for RULE_COPY_MEMBER. */
#define PRESET_SCALARS(X, source) \
    X(source, sun) X(source, ambient) X(source, fog_density) X(source, rain) X(source, snow) X(source, lightning)
#define STATE_SCALARS(X, source) \
    X(source, wetness) \
    X(source, snow_cover) \
    X(source, puddle_level) \
    X(source, flash_intensity) \
    X(source, next_strike_time) X(source, strike_count) X(source, has_struck) X(source, is_flashing)

static weather_preset preset_from_api(const fogsim_weather_preset *preset) {
    return (weather_preset){.sky = vec3_from_api(preset->sky),
                            .horizon = vec3_from_api(preset->horizon),
                            .wind = point_from_api(preset->wind),
                            PRESET_SCALARS(RULE_COPY_MEMBER, *preset)};
}

static fogsim_weather_preset preset_to_api(const weather_preset *preset) {
    return (fogsim_weather_preset){.sky = vec3_to_api(preset->sky),
                                   .horizon = vec3_to_api(preset->horizon),
                                   .wind = point_to_api(preset->wind),
                                   PRESET_SCALARS(RULE_COPY_MEMBER, *preset)};
}

static void apply_params(fogsim_weather *weather, const fogsim_weather_params *params) {
    weather->input.rules = (weather_rules){WEATHER_RULES(RULE_COPY_MEMBER, *params).dry_rate = params->dry_rate};
    weather->input.seed = params->seed;
}

static void reset_state(fogsim_weather *weather, int preset_index) {
    weather->input.scheduled_preset = preset_index;
    weather->state = weather_start(&weather->input);
    weather->time = (kahan_sum){};
}

fogsim_weather *fogsim_weather_create(const fogsim_weather_params *params, int initial_preset, fogsim_error *error) {
    if (!check_params(params, error) ||
        !api_check_index("initial_preset", initial_preset, WEATHER_BUILTIN_COUNT, error))
        return nullptr;
    fogsim_weather *weather = api_allocate_handle(sizeof *weather);
    weather_get_builtin_presets(weather->presets);
    weather->input = (weather_input){.presets = weather->presets, .preset_count = WEATHER_BUILTIN_COUNT};
    apply_params(weather, params);
    reset_state(weather, initial_preset);
    return weather;
}

void fogsim_weather_destroy(fogsim_weather *weather) {
    if (weather) api_free_handle(weather);
}

fogsim_result fogsim_weather_set_params(fogsim_weather *weather, const fogsim_weather_params *params,
                                        fogsim_error *error) {
    if (!API_CHECK_POINTER(weather, error) || !check_params(params, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    apply_params(weather, params);
    return FOGSIM_OK;
}

fogsim_result fogsim_weather_get_preset(const fogsim_weather *weather, int index, fogsim_weather_preset *preset,
                                        fogsim_error *error) {
    if (!check_preset_index(weather, index, error) || !API_CHECK_POINTER(preset, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    *preset = preset_to_api(&weather->presets[index]);
    return FOGSIM_OK;
}

fogsim_result fogsim_weather_set_preset(fogsim_weather *weather, int index, const fogsim_weather_preset *preset,
                                        fogsim_error *error) {
    if (!API_CHECK_POINTER(weather, error) ||
        !api_check_index("index", index, MIN(weather->input.preset_count + 1, WEATHER_MAX_PRESETS), error) ||
        !API_CHECK_POINTER(preset, error) || !check_preset(*preset, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    weather->presets[index] = preset_from_api(preset);
    weather->input.preset_count = MAX(weather->input.preset_count, index + 1);
    return FOGSIM_OK;
}

fogsim_result fogsim_weather_schedule_preset(fogsim_weather *weather, int index, fogsim_error *error) {
    if (!check_preset_index(weather, index, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    weather->input.scheduled_preset = index;
    return FOGSIM_OK;
}

fogsim_result fogsim_weather_reset(fogsim_weather *weather, int index, fogsim_error *error) {
    if (!check_preset_index(weather, index, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    reset_state(weather, index);
    return FOGSIM_OK;
}

fogsim_result fogsim_weather_step(fogsim_weather *weather, double dt, fogsim_error *error) {
    if (!API_CHECK_POINTER(weather, error) || !API_CHECK_RANGE(dt, 0, FOGSIM_MAX_DT, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    kahan_sum_add(&weather->time, dt);
    weather_step(&weather->state, &weather->input, weather->time.total, dt);
    return FOGSIM_OK;
}

fogsim_weather_state fogsim_weather_get_state(const fogsim_weather *weather) {
    if (!weather) return (fogsim_weather_state){};
    const weather_state *source = &weather->state;
    fogsim_weather_state state = {.current = preset_to_api(&source->current),
                                  .time = {weather->time.total, weather->time.compensation},
                                  .drift_x = {source->drift_x.total, source->drift_x.compensation},
                                  .drift_z = {source->drift_z.total, source->drift_z.compensation},
                                  .scheduled_preset = weather->input.scheduled_preset,
                                  STATE_SCALARS(RULE_COPY_MEMBER, *source)};
    memcpy(state.weights, source->weights, sizeof state.weights);
    return state;
}

fogsim_result fogsim_weather_set_state(fogsim_weather *weather, const fogsim_weather_state *state,
                                       fogsim_error *error) {
    if (!API_CHECK_POINTER(weather, error) || !API_CHECK_POINTER(state, error) ||
        !check_state(*state, weather->input.preset_count, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    weather->state = (weather_state){.current = preset_from_api(&state->current),
                                     .drift_x = {state->drift_x.total, state->drift_x.compensation},
                                     .drift_z = {state->drift_z.total, state->drift_z.compensation},
                                     STATE_SCALARS(RULE_COPY_MEMBER, *state)};
    memcpy(weather->state.weights, state->weights, sizeof state->weights);
    weather->time = (kahan_sum){state->time.total, state->time.compensation};
    weather->input.scheduled_preset = state->scheduled_preset;
    return FOGSIM_OK;
}

uint64_t fogsim_weather_compute_hash(const fogsim_weather *weather) {
    return weather ? weather_compute_hash(&weather->state) : 0;
}
