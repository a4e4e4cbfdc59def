/* Weather: blended presets, snow accumulation and lightning. The state is plain data, and can be saved by copying it.
 */
#pragma once

#include "core/base/rule_macros.h"
#include "core/math/kahan_sum.h"
#include "core/math/vec3.h"

#include <stdint.h>

constexpr int WEATHER_MAX_PRESETS = 32;
constexpr double WEATHER_MAX_DRY_RATE = 1000;

/* name, default, min, max, help. The scenario's `weather` section takes these fields from here. */
#define WEATHER_RULES(X, ...) \
    X(__VA_ARGS__, intensity, 1, 0, 10, "A factor on precipitation, which also increases the fog density.") \
    X(__VA_ARGS__, blend_rate, 2.2, 0.001, 1000, "The rate of the transition between presets, per second.") \
    X(__VA_ARGS__, settle_rate, 1.8, 0, 1000, "The rate at which snow cover accumulates, per second.") \
    X(__VA_ARGS__, melt_rate, 1.6, 0, 1000, "The rate at which snow cover melts, per second.") \
    X(__VA_ARGS__, lightning_over, 0.7, 0, 1, "The blended `lightning` value above which lightning strikes.") \
    X(__VA_ARGS__, lightning_from, 2, 0, 250000, "The earliest time of a lightning strike, in seconds.") \
    X(__VA_ARGS__, lightning_gap, 2.5, 0.05, 10000, "The minimum interval between strikes, in seconds.") \
    X(__VA_ARGS__, lightning_spread, 3, 0, 10000, "The maximum random addition to `lightning_gap`, in seconds.") \
    X(__VA_ARGS__, lightning_fade, 6, 0.1, 1000, "The decay of a strike's intensity per second.") \
    X(__VA_ARGS__, lightning_ambient, 2.2, 0, 100, "The ambient intensity that a flash adds.")

typedef struct {
    WEATHER_RULES(RULE_MEMBER, )
    double dry_rate; /* Wetness per second. With INFINITY, wetness and puddles follow the rain without memory. */
} weather_rules;

typedef struct {
    double sun, ambient;          /* Light intensities. */
    double fog_density;           /* Fog of the horizon's color covers 1 - exp(-(density * depth)^2). */
    double rain, snow, lightning; /* In [0, 1]. */
    vec3s sky, horizon;           /* Linear RGB. */
    ground_point wind;            /* m/s */
} weather_preset;

/* The input of a step. Every member may change between steps, but `preset_count` must not decrease. */
typedef struct {
    weather_rules rules;
    const weather_preset *presets;
    int preset_count;       /* Up to WEATHER_MAX_PRESETS. */
    int scheduled_preset;   /* The index of the preset to blend toward. */
    uint64_t seed;          /* Seeds the intervals between strikes. */
    const int *blend_order; /* The indices of the presets, in the order in which they are summed; null for 0, 1, ... */
} weather_input;

typedef struct {
    double weights[WEATHER_MAX_PRESETS]; /* They sum to 1. */
    /* The weighted mean of the presets. Its fog, rain and snow include the intensity, and its ambient light a flash. */
    weather_preset current;
    double wetness, snow_cover, puddle_level; /* In [0, 1]. */
    kahan_sum drift_x, drift_z;               /* The integral of the wind, in meters. */
    double flash_intensity;                   /* Decays from 1 after a strike. */
    double next_strike_time;                  /* Seconds. */
    int strike_count;
    bool has_struck; /* A strike occurred in the latest step. */
    bool is_flashing;
} weather_state;

/* The water and the snow on one piece of ground. Each member is in [0, 1]. */
typedef struct {
    double wetness, snow_cover, puddle_level;
} ground_state;

static inline ground_state weather_get_open_ground(const weather_state *weather) {
    return (ground_state){weather->wetness, weather->snow_cover, weather->puddle_level};
}

/* Returns a state with all weight on the scheduled preset, and no snow cover. */
weather_state weather_start(const weather_input *input);
/* `seconds` is the time at the end of the step. */
void weather_step(weather_state *weather, const weather_input *input, double seconds, double dt);
/* Returns `ground`, which has been covered or uncovered, after the step of `dt` seconds that led to `weather`.
 * `previous_snow_cover` is that of the open ground before the step. */
ground_state weather_step_local_ground(ground_state ground, const weather_state *weather, const weather_input *input,
                                       double previous_snow_cover, bool is_covered, double dt);
/* Returns a hash that is equal for equal states on every platform. */
uint64_t weather_compute_hash(const weather_state *weather);
