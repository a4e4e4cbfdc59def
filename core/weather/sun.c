/* Blends the sun as an offset from the scheduled preset's, so that a sun which all presets share keeps its bits. */
#include "core/weather/sun.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/math/color.h"

/* The direction (7, 12, 5). */
static constexpr double DEFAULT_ELEVATION = 54.36475838495079;
static constexpr double DEFAULT_AZIMUTH = -35.53767779197438;
static constexpr double DEFAULT_SQUARED_LENGTH = 7 * 7 + 12 * 12 + 5 * 5;
static constexpr uint32_t DEFAULT_COLOR = 0xfff2dc;

sun_params sun_get_default(void) {
    return (sun_params){DEFAULT_ELEVATION, DEFAULT_AZIMUTH, color_from_srgb(DEFAULT_COLOR)};
}

bool sun_is_default(const sun_params *sun) {
    return sun->sun_elevation == DEFAULT_ELEVATION && sun->sun_azimuth == DEFAULT_AZIMUTH &&
           glms_vec3_eqv(sun->sun_color, color_from_srgb(DEFAULT_COLOR));
}

/* At this length the default angles round to integer coordinates. */
vec3s sun_compute_direction(const sun_params *sun) {
    const double elevation = sun->sun_elevation / DEGREES_PER_RADIAN, azimuth = sun->sun_azimuth / DEGREES_PER_RADIAN;
    const double length = sqrt(DEFAULT_SQUARED_LENGTH), horizontal = length * scalar_cos(elevation);
    return glms_vec3_normalize(
        vec3_make(horizontal * scalar_cos(azimuth), length * scalar_sin(elevation), -horizontal * scalar_sin(azimuth)));
}

/* An exponential blend never ends, and each change of direction discards the shadow maps. Rounding the remaining angle
 * brings the sun to rest once it moves too slowly to see. */
static double round_remaining_angle(double degrees) {
    constexpr double STEPS_PER_DEGREE = 1024;
    return round(degrees * STEPS_PER_DEGREE) / STEPS_PER_DEGREE;
}

void sun_step(sun_state *state, const sun_input *input) {
    constexpr double MIN_OFFSET = 1e-9;
    const sun_params *target = &input->presets[input->scheduled_preset];
    double elevation = 0, azimuth = 0;
    vec3s color = target->sun_color;
    for (int i = 0; i < input->preset_count; i++) {
        const sun_params *preset = &input->presets[input->blend_order[i]];
        const double weight = input->weights[input->blend_order[i]];
        elevation += weight * (preset->sun_elevation - target->sun_elevation);
        azimuth += weight * (preset->sun_azimuth - target->sun_azimuth);
        color =
            glms_vec3_add(color, glms_vec3_scale(glms_vec3_sub(preset->sun_color, target->sun_color), (float)weight));
    }
    /* The remaining angle before the step's decay, which is reduced to at most half a revolution. */
    const double remaining = state->azimuth_offset + azimuth / input->weight_decay;
    const double offset = (state->azimuth_offset - 360 * round(remaining / 360)) * input->weight_decay;
    state->azimuth_offset = fabs(offset) < MIN_OFFSET ? 0 : offset;
    state->current = (sun_params){
        target->sun_elevation + round_remaining_angle(elevation),
        scalar_wrap_degrees(target->sun_azimuth + round_remaining_angle(azimuth + state->azimuth_offset)), color};
}

uint64_t sun_add_to_hash(uint64_t hash, const sun_state *state) {
    const sun_params *sun = &state->current;
    if (sun_is_default(sun) && state->azimuth_offset == 0) return hash;
    const double fields[] = {sun->sun_elevation, sun->sun_azimuth, sun->sun_color.x,
                             sun->sun_color.y,   sun->sun_color.z, state->azimuth_offset};
    return hash_add_numbers(hash, fields, COUNT_OF(fields));
}
