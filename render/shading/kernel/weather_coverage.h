/* Where snow and puddles lie. Each thresholds a fractal noise over the ground plane, so its patches grow from the
 * minima of the noise and shrink back to them. */
#pragma once

#include "render/shading/kernel/fractal_noise.h"

/* Patches and the band around them. Both are from 0 to 1, and `margin` is 1 inside a patch. */
typedef struct {
    f32v coverage, margin;
} patch_packet;

/* The widths are in percentiles. */
typedef struct {
    float edge_width, margin_width;
} patch_profile;

/* Returns the percentile at which patches end, if their coverage rises to 1 over `edge_width` below it and has a mean
 * of `fraction`. */
LANES_INLINE f32v compute_patch_threshold(f32v fraction, f32v edge_width) {
    const f32v minority = minimum(fraction, 1.0F - fraction), in_edge = minimum(minority, 0.5F * edge_width);
    const f32v threshold = minority - in_edge + square_root(2.0F * edge_width * in_edge);
    return choose(fraction < 0.5F, threshold, 1.0F + edge_width - threshold);
}

constexpr float MAX_PATCH_RELIEF = 0.04F; /* In percentiles. */

/* `pixel_size` is in the units of the noise. */
LANES_INLINE f32v compute_edge_width(patch_profile profile, f32v pixel_size) {
    constexpr float MEAN_SLOPE = 1.2F;
    return at_most(profile.edge_width + MEAN_SLOPE * pixel_size, 1);
}

/* Returns true if it is certain that no pixel of the tile is in a patch or a margin, for any fraction up to
 * `max_fraction`. */
LANES_INLINE bool is_outside_patches(const fractal_field *field, patch_profile profile, float max_fraction) {
    if (field->interpolated_count == 0) return false;
    const f32v max_threshold = max_fraction + compute_edge_width(profile, splat(field->max_pixel_size));
    return has_all(smooth(splat(field->min_sum)) - get_max_fine_change(field) >=
                   max_threshold + (profile.margin_width + MAX_PATCH_RELIEF));
}

/* Patches, and the slopes of their coverage along x and z, per meter. */
typedef struct {
    patch_packet patches;
    f32v x_slope, z_slope;
} sloped_patches;

/* Returns patches that cover `fraction` of the plane, for `packet`, which is `surface`. `relief`, from -1 to 1, raises
 * the surface at their edges. */
LANES_INLINE sloped_patches evaluate_patches(const view_frustum *view, const fractal_field *field, int packet,
                                             const surface_packet *surface, f32v fraction, patch_profile profile,
                                             f32v relief) {
    constexpr float MARGIN_GROWTH = 12; /* The margin is complete at the inverse of this fraction. */
    constexpr float SLOPE_STEP = 0.01F; /* Meters. */
    const noise_coordinates point = make_noise_coordinates(view, surface, field->frequency, field->seed);
    const f32v edge_width = compute_edge_width(profile, point.pixel_size), inverse_width = 1.0F / edge_width;
    const f32v threshold = compute_patch_threshold(fraction, edge_width);
    const vec3v noise = sample_fractal(field, packet, &point, threshold - edge_width - MAX_PATCH_RELIEF,
                                       threshold + (profile.margin_width + MAX_PATCH_RELIEF));
    const f32v raise = MAX_PATCH_RELIEF * at_most(MARGIN_GROWTH * minimum(fraction, 1.0F - fraction), 1) * relief;
    const float step = SLOPE_STEP * field->frequency;
    const f32v depth = threshold - saturate(smooth(noise.y) + raise),
               x_depth = threshold - saturate(smooth(noise.y + step * noise.x) + raise),
               z_depth = threshold - saturate(smooth(noise.y + step * noise.z) + raise);
    const f32v coverage = saturate(depth * inverse_width);
    return (sloped_patches){
        {coverage, smooth(1.0F + depth * (1 / profile.margin_width)) * at_most(MARGIN_GROWTH * fraction, 1)},
        (saturate(x_depth * inverse_width) - coverage) * (1 / SLOPE_STEP),
        (saturate(z_depth * inverse_width) - coverage) * (1 / SLOPE_STEP)};
}

constexpr patch_profile PUDDLE_PROFILE = {0.025F, 0.2F};

LANES_INLINE lane_mask can_hold_puddles(const surface_packet *surface) {
    return (surface->tags & (int32_t)(TAG_GROUND | TAG_HOLDS_PUDDLES)) != 0;
}

/* Returns false if the tile has no puddle. `flat` may be null. */
LANES_INLINE bool make_puddle_field(const shading_context *context, const flat_tile *flat, fractal_field *field) {
    constexpr float FREQUENCY = 0.55F;
    if (flat && !(has_all(can_hold_puddles(&flat->corners)) && flat->corners.face_normal.y[0] > 0)) return false;
    make_fractal_field(context->view, flat, FREQUENCY, context->constants.seed, field);
    return !is_outside_patches(field, PUDDLE_PROFILE, context->constants.puddle_area);
}

/* Returns the puddles that `weather.puddles` forms at `level` on `packet`, which is `surface`. */
LANES_INLINE patch_packet evaluate_puddles(const shading_context *context, const fractal_field *field, int packet,
                                           const surface_packet *surface, f32v level, f32v relief) {
    /* The cosines of 8 and 4 degrees, between which a slope begins to hold water. */
    constexpr float STEEP_COSINE = 0.990F;
    constexpr float LEVEL_COSINE = 0.9975F;
    f32v fraction = context->constants.puddle_area * level;
    const lane_mask is_object = (surface->tags & (int32_t)TAG_GROUND) == 0;
    if (has_any(is_object)) {
        if (!has_any(can_hold_puddles(surface) & (surface->normal.y > 0))) return (patch_packet){};
        const f32v up = surface->normal.y / square_root(dot3(surface->normal, surface->normal) + 1e-20F);
        const f32v retained = zero_unless(can_hold_puddles(surface), smoothstep(STEEP_COSINE, LEVEL_COSINE, up));
        fraction = choose(is_object, fraction * retained, fraction);
    }
    if (!has_any(fraction > 0)) return (patch_packet){};
    return evaluate_patches(context->view, field, packet, surface, fraction, PUDDLE_PROFILE, relief).patches;
}

/* Returns the fraction of the plane that patches cover at `snow_cover`. */
LANES_INLINE f32v compute_snow_fraction(f32v snow_cover) {
    return saturate((snow_cover - MIN_PATCH_SNOW_COVER) * (1 / (1 - 2 * MIN_PATCH_SNOW_COVER)));
}

/* `flat` may be null. */
LANES_INLINE void make_snow_field(const shading_context *context, const flat_tile *flat, fractal_field *field) {
    constexpr float FREQUENCY = 0.9F;
    constexpr uint32_t SEED_OFFSET = 0x51ed270bU;
    const bool is_complete = has_all(compute_snow_fraction(splat(context->constants.snow_cover)) == 1);
    make_fractal_field(context->view, is_complete ? nullptr : flat, FREQUENCY, context->constants.seed + SEED_OFFSET,
                       field);
}

/* Returns the patches of snow at `snow_cover` in the lanes `mask` of `packet`, which is `surface`. */
LANES_INLINE sloped_patches evaluate_snow(const shading_context *context, const fractal_field *field, int packet,
                                          const surface_packet *surface, f32v snow_cover, f32v relief, lane_mask mask) {
    /* A patch has a diffuse edge while snow settles, and a sharp one while it melts. */
    constexpr float SETTLING_EDGE_WIDTH = 0.2F;
    constexpr float MELTING_EDGE_WIDTH = 0.07F;
    constexpr float MARGIN_WIDTH = 0.16F;
    constexpr float DUSTING = 0.55F; /* The coverage between the patches in full snowfall, per unit of snow cover. */
    const f32v fraction = compute_snow_fraction(snow_cover);
    const lane_mask is_partial = mask & (fraction > 0) & (fraction < 1);
    if (!has_any(is_partial)) return (sloped_patches){.patches = {fraction, fraction}};
    const float snowfall = context->constants.snowfall;
    const patch_profile profile = {glm_lerp(MELTING_EDGE_WIDTH, SETTLING_EDGE_WIDTH, snowfall), MARGIN_WIDTH};
    const sloped_patches snow = evaluate_patches(context->view, field, packet, surface, fraction, profile, relief);
    const f32v dusting = (DUSTING * snowfall) * fraction, slope_scale = zero_unless(is_partial, 1.0F - dusting);
    return (sloped_patches){{choose(is_partial, mix(snow.patches.coverage, splat(1), dusting), fraction),
                             choose(is_partial, snow.patches.margin, fraction)},
                            slope_scale * snow.x_slope,
                            slope_scale * snow.z_slope};
}
