/* The sun, or the moon, of a weather preset, and its blend. */
#pragma once

#include "core/math/vec3.h"

#include <stdint.h>

typedef struct {
    double sun_elevation; /* Degrees above the horizon. */
    double sun_azimuth;   /* Degrees from +x toward -z. */
    vec3s sun_color;      /* Linear RGB. */
} sun_params;

/* A zeroed state is ready for its first step. */
typedef struct {
    sun_params current; /* Its azimuth is in (-180, 180]. */
    /* Degrees that are added to the weighted mean of the azimuths. It is chosen so that the sun takes the shorter arc,
     * and decays as the weights do. */
    double azimuth_offset;
} sun_state;

typedef struct {
    const sun_params *presets;
    const double *weights; /* After the step. */
    int preset_count, scheduled_preset;
    double weight_decay;    /* The factor by which the step scaled the weights of the other presets. */
    const int *blend_order; /* As in weather_input, but never null. */
} sun_input;

/* Returns the sun of the built-in clear preset. */
sun_params sun_get_default(void);
bool sun_is_default(const sun_params *sun);
/* Returns the unit vector toward `sun`. */
vec3s sun_compute_direction(const sun_params *sun);

void sun_step(sun_state *state, const sun_input *input);
/* Returns `hash` extended by `state`, or unchanged if that is the default sun at rest. */
uint64_t sun_add_to_hash(uint64_t hash, const sun_state *state);
