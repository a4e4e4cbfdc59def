/* A smooth fractal noise over the ground plane, with its gradient. */
#pragma once

#include "render/shading/kernel/flat_tile.h"
#include "render/shading/kernel/pattern.h"

/* Returns an upper estimate of the length in meters that a pixel covers on level ground. */
LANES_INLINE f32v compute_ground_pixel_size(const view_frustum *view, const surface_packet *surface) {
    constexpr float MAX_STRETCH = 50;
    const f32v size = compute_pixel_size(view, surface->depth);
    if (view->is_orthographic) return size;
    const f32v height = absolute(view->position.y - surface->position.y) + 1e-6F;
    return size * clamp(surface->depth / height, 1, MAX_STRETCH);
}

/* Returns value noise from -1 to 1 in `y`, and its derivatives by the two coordinates in `x` and `z`. Unlike those
 * of sample_noise they are continuous, so its contours have no corners. */
LANES_INLINE vec3v sample_noise_gradient(f32v x, f32v y, uint32_t seed) {
    const noise_cell cell = find_noise_cell(x, y, seed);
    const f32v u = cell.u, v = cell.v, x_weight = u * u * (3.0F - 2.0F * u), y_weight = v * v * (3.0F - 2.0F * v);
    const f32v upper = mix(cell.values[0], cell.values[1], x_weight),
               lower = mix(cell.values[2], cell.values[3], x_weight);
    const f32v x_difference = mix(cell.values[1] - cell.values[0], cell.values[3] - cell.values[2], y_weight);
    return scale3((vec3v){x_difference * 6.0F * u * (1.0F - u), mix(upper, lower, y_weight),
                          (lower - upper) * 6.0F * v * (1.0F - v)},
                  splat(HASH_TO_SIGNED_UNIT));
}

LANES_INLINE f32v sample_smooth_noise(f32v x, f32v y, uint32_t seed) {
    return sample_noise_gradient(x, y, seed).y;
}

/* Points in the space of a fractal noise, whose first octave has cells of size 1. */
typedef struct {
    f32v x, y, pixel_size;
    uint32_t seed;
} noise_coordinates;

LANES_INLINE noise_coordinates make_noise_coordinates(const view_frustum *view, const surface_packet *surface,
                                                      float frequency, uint32_t seed) {
    constexpr float MAX_COORDINATE = 1 << 22;
    return (noise_coordinates){clamp(surface->position.x * frequency, -MAX_COORDINATE, MAX_COORDINATE),
                               clamp(surface->position.z * frequency, -MAX_COORDINATE, MAX_COORDINATE),
                               compute_ground_pixel_size(view, surface) * frequency, seed};
}

/* Each octave is rotated, which hides the lattice. It fades out before it would alias. */
typedef struct {
    float amplitude, frequency, cosine, sine;
} noise_octave;

LANES_INLINE f32v compute_octave_amplitude(const noise_coordinates *point, noise_octave octave) {
    return octave.amplitude * saturate(2.0F - (5 * octave.frequency) * point->pixel_size);
}

/* Returns the height of `octave` in `y`, and its slopes in `x` and `z`. */
LANES_INLINE vec3v sample_octave(const noise_coordinates *point, noise_octave octave) {
    const float cosine = octave.frequency * octave.cosine, sine = octave.frequency * octave.sine;
    const f32v amplitude = compute_octave_amplitude(point, octave);
    const vec3v noise =
        sample_noise_gradient(cosine * point->x - sine * point->y, sine * point->x + cosine * point->y, point->seed);
    return scale3((vec3v){cosine * noise.x + sine * noise.z, noise.y, cosine * noise.z - sine * noise.x}, amplitude);
}

/* A smoothstep over this width approximates the cumulative distribution of the sum of the octaves. */
constexpr float DISTRIBUTION_WIDTH = 1.24F;
constexpr int OCTAVE_COUNT = 4;
constexpr int COARSE_OCTAVE_COUNT = 2;
static const noise_octave FRACTAL_OCTAVES[OCTAVE_COUNT] = {{0.56F / DISTRIBUTION_WIDTH, 1, 0.8829F, 0.4695F},
                                                           {0.29F / DISTRIBUTION_WIDTH, 2.3F, 0.4540F, 0.8910F},
                                                           {0.11F / DISTRIBUTION_WIDTH, 5.9F, 0.9781F, 0.2079F},
                                                           {0.04F / DISTRIBUTION_WIDTH, 17, 0.6691F, 0.7431F}};

/* A fractal noise over a tile. Its first `interpolated_count` octaves are summed at the nodes of a flat tile. */
typedef struct {
    float frequency; /* Per meter. */
    uint32_t seed;
    int interpolated_count;
    /* These are set only if that count is not 0. */
    node_vectors sums;
    float min_sum, max_pixel_size;
} fractal_field;

/* `flat` may be null. */
STAGE void make_fractal_field(const view_frustum *view, const flat_tile *flat, float frequency, uint32_t seed,
                              fractal_field *restrict field) {
    constexpr float MIN_NODES_PER_CELL = 6;
    int count = 0;
    while (flat && count < OCTAVE_COUNT &&
           MIN_NODES_PER_CELL * flat->node_spacing * frequency * FRACTAL_OCTAVES[count].frequency <= 1)
        count++;
    field->frequency = frequency;
    field->seed = seed;
    field->interpolated_count = count < COARSE_OCTAVE_COUNT ? 0 : count;
    if (field->interpolated_count == 0) return;
    f32v min_sum = splat(INFINITY), max_pixel_size = {};
    for (int i = 0; i < NODE_PACKET_COUNT; i++) {
        const noise_coordinates point = make_noise_coordinates(view, &flat->nodes[i], frequency, seed);
        vec3v sum = {.y = splat(0.5F)};
        for (int k = 0; k < count; k++) sum = add3(sum, sample_octave(&point, FRACTAL_OCTAVES[k]));
        set_node_vectors(&field->sums, i, sum);
        min_sum = minimum(sum.y, min_sum);
        max_pixel_size = maximum(point.pixel_size, max_pixel_size);
    }
    field->min_sum = reduce_minimum(min_sum);
    field->max_pixel_size = reduce_maximum(max_pixel_size);
}

/* Returns how far the octaves of `field` that are neither coarse nor interpolated can change a percentile. */
LANES_INLINE float get_max_fine_change(const fractal_field *field) {
    constexpr float MAX_SMOOTHSTEP_SLOPE = 1.5F;
    return MAX_SMOOTHSTEP_SLOPE * ((field->interpolated_count <= 2 ? FRACTAL_OCTAVES[2].amplitude : 0) +
                                   (field->interpolated_count <= 3 ? FRACTAL_OCTAVES[3].amplitude : 0));
}

/* Returns the noise of `packet`, which is at `point`, as sample_octave does. The smoothstep of its height is its
 * percentile, which is about uniform from 0 to 1. A result whose percentile is outside the range from `min` to `max`
 * may lack the fine octaves, but is on the correct side of that range. */
LANES_INLINE vec3v sample_fractal(const fractal_field *field, int packet, const noise_coordinates *point, f32v min,
                                  f32v max) {
    const int count = field->interpolated_count;
    const vec3v coarse = count > 0 ? interpolate_nodes3(&field->sums, packet)
                                   : add3(add3((vec3v){.y = splat(0.5F)}, sample_octave(point, FRACTAL_OCTAVES[0])),
                                          sample_octave(point, FRACTAL_OCTAVES[1]));
    if (count == OCTAVE_COUNT) return coarse;
    const float max_change = get_max_fine_change(field);
    const f32v percentile = smooth(coarse.y);
    const lane_mask needs_detail = (percentile > min - max_change) & (percentile < max + max_change);
    if (!has_any(needs_detail)) return coarse;
    vec3v sum = coarse;
    if (count <= 2) sum = add3(sum, sample_octave(point, FRACTAL_OCTAVES[2]));
    if (has_any(compute_octave_amplitude(point, FRACTAL_OCTAVES[3]) > 0))
        sum = add3(sum, sample_octave(point, FRACTAL_OCTAVES[3]));
    return choose3(needs_detail, sum, coarse);
}
