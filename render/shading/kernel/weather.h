/* The weather's part of the material stage: wetness, snow, footprints and puddles. */
#pragma once

#include "render/shading/kernel/carried_weather.h"
#include "render/shading/kernel/footprints.h"
#include "render/shading/kernel/surface_sample.h"

/* What apply_weather finds for the packets of a material_batch. */
typedef struct {
    weather_packet states[TILE_PACKET_COUNT];
    bool has_snow;
    /* The remaining members are set only with `has_snow`. */
    f32v snow[TILE_PACKET_COUNT];         /* The coverage by snow. */
    packet_set detailed_packets;          /* Those in which snow is near enough to show its relief. */
    vec3v snow_slopes[TILE_PACKET_COUNT]; /* For `detailed_packets`. Their y is 0. */
} weather_batch;

/* Returns a height from -1 to 1. Dark parts of a pattern, such as its joints, are low, and fill first. */
LANES_INLINE f32v compute_pattern_relief(const pattern_packet *pattern) {
    constexpr float RELIEF_PER_TONE = 1.5F;
    return clamp(RELIEF_PER_TONE * (pattern->tone - 1.0F), -1, 1);
}

LANES_INLINE vec3v tint_wet_color(const shading_material *material, vec3v color, f32v wetness) {
    return add_scaled3(color, multiply3(color, splat3(glms_vec3_subs(material->wet_tint, 1))), wetness);
}

/* Returns 1 for a surface on which snow can lie, falling to 0 for a vertical one. `up` is the y of its normal. */
LANES_INLINE f32v compute_snow_slope_factor(f32v up) {
    return saturate(6.0F * (up - MIN_SNOW_NORMAL_Y));
}

/* Returns how far snow can cover a surface. One that retains little is covered only where it is nearly level. */
LANES_INLINE f32v compute_snow_adhesion(float retention, f32v up, f32v noise) {
    return saturate(5.0F * (up + (retention - 0.88F)) + 0.7F * noise) * compute_snow_slope_factor(up);
}

/* `bare_roughness` is that of the surface without snow. */
LANES_INLINE void apply_wet_gloss(const shading_material *material, f32v wetness, f32v bare_roughness,
                                  surface_sample *sample, pattern_packet *pattern) {
    constexpr float WET_TILT = 0.07F;
    sample->roughness = mix(sample->roughness, at_most(bare_roughness, material->wet_roughness), wetness);
    sample->wetness = wetness;
    sample->puddle = (f32v){};
    pattern->u_tilt += WET_TILT * wetness * pattern->noise;
    pattern->v_tilt += WET_TILT * wetness * pattern->noise;
}

/* Applies `wetness` to a surface without snow. */
LANES_INLINE void apply_rain(const shading_material *material, f32v wetness, surface_sample *sample,
                             pattern_packet *pattern) {
    sample->color = tint_wet_color(material, sample->color, wetness);
    apply_wet_gloss(material, wetness, sample->roughness, sample, pattern);
}

constexpr float MAX_DETAIL_PIXEL_SIZE = 0.013F; /* Meters. */

/* Returns 1 where pixels are small enough to show the relief of snow, falling to 0 with distance. */
LANES_INLINE f32v compute_snow_detail(const view_frustum *view, const surface_packet *surface) {
    return saturate(3.0F - compute_ground_pixel_size(view, surface) * (3 / MAX_DETAIL_PIXEL_SIZE));
}

typedef struct {
    patch_packet patches;
    f32v tone; /* A factor on the color of snow. */
} snow_packet;

/* Sets the `results` and the `snow_slopes` of the `detailed_packets` of `weather`. Their snow has ragged and rounded
 * edges, drifts and grain, each in proportion to `details`. */
STAGE void evaluate_detailed_snow(const tile_surfaces *tile, const fractal_field *field, const pixel_set *pixels,
                                  const pattern_packet patterns[], const f32v details[],
                                  weather_batch *restrict weather, snow_packet results[restrict]) {
    /* The amplitudes are in meters. */
    constexpr noise_octave DRIFTS = {0.035F, 2.1F, 0.7986F, 0.6018F};
    constexpr noise_octave LUMPS = {0.004F, 9, 0.3420F, 0.9397F};
    constexpr noise_octave GRAIN = {0.0007F, 47, 0.9205F, 0.3907F};
    constexpr float THICKNESS = 0.022F;
    constexpr float EDGE_GRAIN = 0.45F;
    constexpr float GRAIN_TONE = 0.025F;
    const shading_context *context = tile->context;
    const packet_set packets = weather->detailed_packets;
    noise_coordinates points[TILE_PACKET_COUNT];
    vec3v *bumps = weather->snow_slopes;
    f32v grains[TILE_PACKET_COUNT]; /* From -1 to 1. */
    FOR_EACH_PACKET(i, packets) {
        points[i] = make_noise_coordinates(context->view, &tile->surfaces[i], 1, context->constants.seed);
        bumps[i] =
            has_any(compute_octave_amplitude(&points[i], GRAIN) > 0) ? sample_octave(&points[i], GRAIN) : (vec3v){};
        grains[i] = bumps[i].y * (1 / GRAIN.amplitude) * details[i];
    }
    FOR_EACH_PACKET(i, packets) bumps[i] = add3(bumps[i], sample_octave(&points[i], LUMPS));
    FOR_EACH_PACKET(i, packets) bumps[i] = add3(bumps[i], sample_octave(&points[i], DRIFTS));
    FOR_EACH_PACKET(i, packets) {
        const f32v relief = clamp(compute_pattern_relief(&patterns[i]) + EDGE_GRAIN * grains[i], -1, 1);
        const sloped_patches snow = evaluate_snow(context, field, i, &tile->surfaces[i], weather->states[i].snow_cover,
                                                  relief, pixels->masks[i]);
        const f32v coverage = snow.patches.coverage, edge_height = (6 * THICKNESS) * coverage * (1.0F - coverage);
        results[i] = (snow_packet){snow.patches, 1.0F + GRAIN_TONE * grains[i]};
        bumps[i] = scale3((vec3v){bumps[i].x + edge_height * snow.x_slope, {}, bumps[i].z + edge_height * snow.z_slope},
                          details[i]);
    }
}

/* Sets the `results` of `pixels`, and the `detailed_packets` of `weather` to those that are near. */
STAGE void find_snow_patches(const tile_surfaces *tile, const pixel_set *pixels, const pattern_packet patterns[],
                             weather_batch *restrict weather, snow_packet results[restrict]) {
    const shading_context *context = tile->context;
    const view_frustum *view = context->view;
    const float max_detail_depth = view->is_orthographic ? INFINITY : MAX_DETAIL_PIXEL_SIZE * view->focal_length;
    weather->detailed_packets = 0;
    if (pixels->packets == 0) return;
    fractal_field field;
    make_snow_field(context, tile->flat, &field);
    f32v details[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pixels->packets) {
        const lane_mask is_near = pixels->masks[i] & (tile->surfaces[i].depth < max_detail_depth);
        if (!has_any(is_near)) continue;
        details[i] = zero_unless(is_near, compute_snow_detail(view, &tile->surfaces[i]));
        weather->detailed_packets |= mark_packet(i, details[i] > 0);
    }
    if (weather->detailed_packets != 0)
        evaluate_detailed_snow(tile, &field, pixels, patterns, details, weather, results);
    FOR_EACH_PACKET(i, pixels->packets & ~weather->detailed_packets) {
        const sloped_patches snow = evaluate_snow(context, &field, i, &tile->surfaces[i], weather->states[i].snow_cover,
                                                  compute_pattern_relief(&patterns[i]), pixels->masks[i]);
        results[i] = (snow_packet){snow.patches, splat(1)};
    }
}

/* Returns the opacity of a layer of snow at `depth`. It fills the joints first. It is quadratic elsewhere, because a
 * little white makes a dark surface look much brighter. */
LANES_INLINE f32v compute_layer_opacity(f32v depth, f32v relief) {
    return depth * mix(depth, splat(1), saturate(-relief));
}

/* Sets the `results` of those of `pixels` that have snow in `weather->states`, and returns their packets. */
STAGE packet_set find_snow(const tile_surfaces *tile, const material_batch *batch, const pixel_set *pixels,
                           weather_batch *restrict weather, snow_packet results[restrict]) {
    const shading_material *restrict material = batch->material;
    const float noise_scale = material->pattern.noise_amplitude > 0; /* Other materials have noise only when wet. */
    f32v adhesions[TILE_PACKET_COUNT];
    pixel_set snowy;
    packet_set packets = 0;
    FOR_EACH_PACKET(i, pixels->packets) {
        f32v adhesion = compute_snow_adhesion(material->snow_retention, tile->surfaces[i].normal.y,
                                              noise_scale * batch->patterns[i].noise);
        if (tile->context->shelters)
            adhesion *=
                compute_layer_opacity(weather->states[i].snow_depth, compute_pattern_relief(&batch->patterns[i]));
        snowy.masks[i] = pixels->masks[i] & (adhesion * weather->states[i].snow_cover > 0);
        adhesions[i] = zero_unless(snowy.masks[i], adhesion);
        packets |= mark_packet(i, snowy.masks[i]);
    }
    snowy.packets = packets;
    find_snow_patches(tile, &snowy, batch->patterns, weather, results);
    FOR_EACH_PACKET(i, packets) {
        results[i].patches.coverage *= adhesions[i];
        results[i].patches.margin *= adhesions[i];
    }
    return packets;
}

/* Adds `carried` to the `snows` of `packets` and to the slopes of `weather`. Returns the packets that then have snow.
 */
STAGE packet_set add_carried_snow(const tile_surfaces *tile, const material_batch *batch, const carried_snow *carried,
                                  packet_set packets, weather_batch *restrict weather, snow_packet snows[restrict]) {
    weather_batch former;
    FOR_EACH_PACKET(i, carried->pixels.packets) former.states[i] = carried->states[i];
    snow_packet former_snows[TILE_PACKET_COUNT];
    const packet_set former_packets = find_snow(&(tile_surfaces){tile->context, tile->rect, carried->surfaces, nullptr},
                                                batch, &carried->pixels, &former, former_snows);
    FOR_EACH_PACKET(i, former_packets) {
        const snow_packet present = packets >> i & 1 ? snows[i] : (snow_packet){.tone = splat(1)};
        const patch_packet patches = former_snows[i].patches;
        const lane_mask is_former = patches.coverage > present.patches.coverage;
        snows[i] = (snow_packet){
            {maximum(patches.coverage, present.patches.coverage), maximum(patches.margin, present.patches.margin)},
            choose(is_former, former_snows[i].tone, present.tone)};
        weather->snow_slopes[i] =
            choose3(is_former, former.detailed_packets >> i & 1 ? former.snow_slopes[i] : (vec3v){},
                    weather->detailed_packets >> i & 1 ? weather->snow_slopes[i] : (vec3v){});
    }
    weather->detailed_packets |= former.detailed_packets;
    return packets | former_packets;
}

/* Applies the wetness and the snow. Once the snowfall ends, the ground around each patch is dark with meltwater. */
STAGE void apply_snow(const material_inputs *inputs, const carried_snow *carried, material_batch *restrict batch,
                      weather_batch *restrict weather) {
    static const vec3s SNOW_COLOR = {{0.905F, 0.939F, 1}}; /* #f4f8ff */
    constexpr float SNOW_ROUGHNESS = 0.9F;
    constexpr float MIN_SNOW_OPACITY = 0.8F;
    /* The fractions of a pattern's tone and tilt that show through snow. */
    constexpr float BURIED_TONE = 0.04F;
    constexpr float BURIED_TILT = 0.06F;
    const shading_constants *constants = &inputs->tile.context->constants;
    const shading_material *restrict material = batch->material;
    const float opacity = MAX(material->snow_retention, MIN_SNOW_OPACITY), thaw = 1 - constants->snowfall;
    snow_packet snows[TILE_PACKET_COUNT];
    packet_set packets = find_snow(&inputs->tile, batch, &batch->pixels, weather, snows);
    if (carried->pixels.packets != 0)
        packets = add_carried_snow(&inputs->tile, batch, carried, packets, weather, snows);
    const packet_set bare_packets = batch->pixels.packets & ~packets;
    FOR_EACH_PACKET(i, bare_packets) {
        weather->snow[i] = (f32v){};
        apply_rain(material, weather->states[i].wetness, &batch->samples[i], &batch->patterns[i]);
    }
    FOR_EACH_PACKET(i, packets) {
        surface_sample *sample = &batch->samples[i];
        pattern_packet *pattern = &batch->patterns[i];
        const f32v wetness = weather->states[i].wetness, roughness = sample->roughness;
        const f32v coverage = snows[i].patches.coverage, snow = opacity * coverage;
        const f32v tone = snows[i].tone + BURIED_TONE * (pattern->tone - 1.0F);
        const vec3v soaked = tint_wet_color(material, sample->color, maximum(wetness, thaw * snows[i].patches.margin));
        sample->color = mix3(soaked, scale3(splat3(SNOW_COLOR), constants->snow_gain * tone), snow);
        sample->roughness = mix(roughness, splat(SNOW_ROUGHNESS), snow);
        sample->metalness *= 1.0F - snow;
        pattern->u_tilt *= 1.0F - (1 - BURIED_TILT) * coverage;
        pattern->v_tilt *= 1.0F - (1 - BURIED_TILT) * coverage;
        weather->snow[i] = coverage;
        apply_wet_gloss(material, wetness * (1.0F - coverage), roughness, sample, pattern);
    }
}

/* The part that precedes compute_normals. */
STAGE void apply_weather(const material_inputs *inputs, material_batch *restrict batch,
                         weather_batch *restrict weather) {
    const shading_context *context = inputs->tile.context;
    const shading_material *restrict material = batch->material;
    carried_snow carried;
    compute_surface_weather(context, inputs->tile.surfaces, &batch->pixels, inputs->exposures, weather->states,
                            &carried);
    weather->has_snow = context->constants.snow_cover > MIN_PATCH_SNOW_COVER && material->snow_retention > 0;
    if (weather->has_snow) {
        apply_snow(inputs, &carried, batch, weather);
        return;
    }
    FOR_EACH_PACKET(i, batch->pixels.packets)
        apply_rain(material, weather->states[i].wetness, &batch->samples[i], &batch->patterns[i]);
}

/* Returns the unit `normal` of a nearly level surface after `slope` is added to it. */
LANES_INLINE vec3v tilt_normal(vec3v normal, vec3v slope) {
    return choose3(dot3(slope, slope) > 0, normalize3(subtract3(normal, slope)), normal);
}

STAGE void apply_snow_slopes(const weather_batch *weather, material_batch *restrict batch) {
    FOR_EACH_PACKET(i, weather->detailed_packets)
        batch->samples[i].normal =
            tilt_normal(batch->samples[i].normal, scale3(weather->snow_slopes[i], weather->snow[i]));
}

/* Packed snow is darker and bluer, and the walls of a footprint hide some of the sky from it. */
STAGE void apply_footprints(const material_inputs *inputs, const weather_batch *weather,
                            material_batch *restrict batch) {
    static const vec3s PACKED_TINT = {{0.52F, 0.59F, 0.71F}};
    constexpr float NEW_DEPTH = 0.03F; /* Meters. */
    constexpr float WALL_OCCLUSION = 0.5F;
    footprint_packet footprints[TILE_PACKET_COUNT];
    const packet_set packets =
        evaluate_footprints(inputs->tile.context, inputs->tile.surfaces, &batch->pixels, footprints);
    FOR_EACH_PACKET(i, packets) {
        surface_sample *sample = &batch->samples[i];
        const f32v depth = footprints[i].depths[0] * weather->snow[i];
        const f32v height = compute_footprint_height(&footprints[i], 0);
        const f32v slope_scale = (NEW_DEPTH / RELIEF_STEP) * weather->snow[i];
        const vec3v slope = {(compute_footprint_height(&footprints[i], 1) - height) * slope_scale,
                             {},
                             (compute_footprint_height(&footprints[i], 2) - height) * slope_scale};
        const f32v steepness = dot3(slope, slope);
        sample->normal = tilt_normal(sample->normal, slope);
        sample->color = add_scaled3(sample->color, multiply3(sample->color, splat3(glms_vec3_subs(PACKED_TINT, 1))),
                                    depth * (0.5F + 0.5F * footprints[i].depths[0]));
        sample->occlusion *= 1.0F - WALL_OCCLUSION * depth * at_most(steepness, 0.3F);
    }
}

/* Darkens the beds and the margins of the puddles, and levels their surfaces. */
STAGE void apply_puddles(const material_inputs *inputs, const weather_batch *weather, material_batch *restrict batch) {
    constexpr float MARGIN_DARKENING = 0.3F;
    constexpr float LEVELING_RATE = 5;
    constexpr float BED_DARKENING = 0.35F;
    const shading_context *context = inputs->tile.context;
    const shading_material *restrict material = batch->material;
    fractal_field field;
    if (!make_puddle_field(context, inputs->tile.flat, &field)) return;
    patch_packet patches[TILE_PACKET_COUNT];
    packet_set packets = 0;
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const f32v bare = weather->has_snow ? 1.0F - weather->snow[i] : splat(1);
        if (!has_any(bare > 0)) continue;
        const patch_packet puddles =
            evaluate_puddles(context, &field, i, &inputs->tile.surfaces[i], weather->states[i].puddle_level,
                             compute_pattern_relief(&batch->patterns[i]));
        patches[i] = (patch_packet){puddles.coverage * bare, puddles.margin * bare};
        packets |= mark_packet(i, patches[i].margin > 0);
    }
    FOR_EACH_PACKET(i, packets) {
        surface_sample *sample = &batch->samples[i];
        pattern_packet *pattern = &batch->patterns[i];
        const f32v water = patches[i].coverage, margin = patches[i].margin;
        const f32v added_wetness = at_least(margin - sample->wetness, 0);
        const vec3v soaked = tint_wet_color(material, sample->color, added_wetness);
        sample->color = scale3(soaked, (1.0F - MARGIN_DARKENING * margin) * (1.0F - BED_DARKENING * water));
        const f32v roughness =
            mix(sample->roughness, at_most(sample->roughness, material->wet_roughness), added_wetness);
        sample->roughness = mix(roughness, splat(MIN_ROUGHNESS), water);
        sample->wetness += added_wetness;
        if (!has_any(water > 0)) continue;
        sample->puddle = water;
        /* Even shallow water is level, or a bevel under it would scatter its reflection. */
        const vec3v leveled = mix3(sample->normal, splat3(vec3_make(0, 1, 0)), at_most(LEVELING_RATE * water, 1));
        sample->normal = choose3(water > 0, normalize3(leveled), sample->normal);
        pattern->noise = mix(pattern->noise, splat(1), water);
        pattern->tone = mix(pattern->tone, splat(1), water);
        pattern->u_tilt *= 1.0F - water;
        pattern->v_tilt *= 1.0F - water;
    }
}

/* The part that follows compute_normals. */
LANES_INLINE void apply_weather_relief(const material_inputs *inputs, const weather_batch *weather,
                                       material_batch *restrict batch) {
    const shading_context *context = inputs->tile.context;
    if (weather->has_snow && weather->detailed_packets != 0) apply_snow_slopes(weather, batch);
    if (weather->has_snow && context->frame->weather.footprint_count > 0) apply_footprints(inputs, weather, batch);
    if (context->constants.has_puddles) apply_puddles(inputs, weather, batch);
}
