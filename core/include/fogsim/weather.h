/* Weather: exponential blending between presets, snow cover, wetness, puddles and lightning. */
#ifndef FOGSIM_WEATHER_H
#define FOGSIM_WEATHER_H

#include "geometry.h"

#define FOGSIM_WEATHER_MAX_PRESETS 32

typedef struct fogsim_weather fogsim_weather;

/* The indices of the presets that a new weather has. */
typedef enum fogsim_weather_kind {
    FOGSIM_WEATHER_CLEAR = 0,
    FOGSIM_WEATHER_RAIN = 1,
    FOGSIM_WEATHER_SNOW = 2,
    FOGSIM_WEATHER_FOG = 3,
    FOGSIM_WEATHER_BUILTIN_COUNT = 4
} fogsim_weather_kind;

/* All but `seed` have the names, defaults and ranges of the keys in a scenario's `weather` section. */
typedef struct fogsim_weather_params {
    double intensity;         /* A factor on precipitation, which also thickens the fog. */
    double blend_rate;        /* The rate of the blend toward the scheduled preset, per second. */
    double settle_rate;       /* The rate at which snow settles, per second. */
    double melt_rate;         /* The rate at which snow melts, per second. */
    double lightning_over;    /* Lightning strikes while the blended `lightning` exceeds this value. */
    double lightning_from;    /* The earliest time of a strike, in seconds. */
    double lightning_gap;     /* The minimum interval between strikes, in seconds. */
    double lightning_spread;  /* The maximum random addition to that interval, in seconds. */
    double lightning_fade;    /* The decay of a flash, per second. */
    double lightning_ambient; /* The ambient intensity that a flash adds. */
    /* The wetness that the ground loses per second. With the default, INFINITY, wetness follows the rain without
     * delay, and melting snow adds none. */
    double dry_rate;
    uint64_t seed; /* Seeds the intervals between strikes. */
} fogsim_weather_params;

typedef struct fogsim_weather_preset {
    double sun, ambient;          /* Light intensities, from 0. */
    double fog_density;           /* From 0. The fog's opacity is 1 - exp(-(`fog_density` * depth)^2). */
    double rain, snow, lightning; /* From 0 to 1. */
    fogsim_vec3 sky, horizon;     /* Linear RGB, from 0. The fog has the color of `horizon`. */
    fogsim_point wind;            /* In m/s. */
} fogsim_weather_preset;

/* A compensated (Kahan) sum, whose value is `total`. */
typedef struct fogsim_sum {
    double total, compensation;
} fogsim_sum;

/* All that a step changes. It contains no pointers, so a copy can be stored in a saved game. */
typedef struct fogsim_weather_state {
    double weights[FOGSIM_WEATHER_MAX_PRESETS]; /* The weight of each preset. They sum to 1. */
    fogsim_weather_preset current;              /* The weighted mean, with `intensity` and any flash applied. */
    double wetness, snow_cover;                 /* From 0 to 1. */
    double puddle_level;                        /* From 0 to 1. With a `dry_rate` it fills and dries after `wetness`. */
    fogsim_sum time;                            /* Seconds since creation. */
    fogsim_sum drift_x, drift_z;                /* The integral of the wind, in meters. */
    double flash_intensity;                     /* Decays from 1 after a strike. */
    double next_strike_time;                    /* In seconds. */
    int strike_count;
    int scheduled_preset;
    bool has_struck;  /* True if lightning struck in the last step. */
    bool is_flashing; /* True while `current.ambient` includes a flash. */
} fogsim_weather_state;

FOGSIM_API fogsim_weather_params fogsim_weather_get_default_params(void);

/* Creates a weather with the built-in presets, entirely in `initial_preset` and without snow cover. */
FOGSIM_API fogsim_weather *fogsim_weather_create(const fogsim_weather_params *params, int initial_preset,
                                                 fogsim_error *error);
FOGSIM_API void fogsim_weather_destroy(fogsim_weather *weather);

/* New parameters apply from the next step. */
FOGSIM_API fogsim_result fogsim_weather_set_params(fogsim_weather *weather, const fogsim_weather_params *params,
                                                   fogsim_error *error);
FOGSIM_API fogsim_result fogsim_weather_get_preset(const fogsim_weather *weather, int index,
                                                   fogsim_weather_preset *preset, fogsim_error *error);
/* Replaces the preset at `index`, or appends one if `index` equals the number of presets. */
FOGSIM_API fogsim_result fogsim_weather_set_preset(fogsim_weather *weather, int index,
                                                   const fogsim_weather_preset *preset, fogsim_error *error);
/* Makes the following steps blend toward the preset at `index`. */
FOGSIM_API fogsim_result fogsim_weather_schedule_preset(fogsim_weather *weather, int index, fogsim_error *error);
/* Switches to the preset at `index` without a blend, and resets the time, the drift and the snow cover. */
FOGSIM_API fogsim_result fogsim_weather_reset(fogsim_weather *weather, int index, fogsim_error *error);
/* Advances by `dt` seconds. */
FOGSIM_API fogsim_result fogsim_weather_step(fogsim_weather *weather, double dt, fogsim_error *error);

FOGSIM_API fogsim_weather_state fogsim_weather_get_state(const fogsim_weather *weather);
/* Restores a result of fogsim_weather_get_state. With equal parameters and presets, the following steps are equal. */
FOGSIM_API fogsim_result fogsim_weather_set_state(fogsim_weather *weather, const fogsim_weather_state *state,
                                                  fogsim_error *error);
/* Returns a hash that is equal for equal states on any machine. */
FOGSIM_API uint64_t fogsim_weather_compute_hash(const fogsim_weather *weather);

#endif
