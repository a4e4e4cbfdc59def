/* The stages that high quality adds for a tile of the image: it fills the geometry buffer, or else finds its pixels
 * there and applies their ambient occlusion and reflections. */
#pragma once

#include "render/shading/kernel/region.h"

static void trace_reflections(const shading_context *context, const reflector_point *points, int count,
                              int pattern_size, reflection_sample *samples);

/* Meters by which a puddle may lie above its ground, and share its light. */
constexpr float MAX_PUDDLE_HEIGHT = 0.08F;

LANES_INLINE i32v pack_normal(vec3v normal) {
    const i32v x = to_int(clamp(normal.x, -1, 1) * NORMAL_STEPS + (NORMAL_STEPS + 0.5F));
    const i32v y = to_int(clamp(normal.y, -1, 1) * NORMAL_STEPS + (NORMAL_STEPS + 0.5F));
    const i32v z = to_int(clamp(normal.z, -1, 1) * NORMAL_STEPS + (NORMAL_STEPS + 0.5F));
    return x | y << NORMAL_BITS | z << 2 * NORMAL_BITS;
}

LANES_INLINE vec3v unpack_normal(i32v bits) {
    const vec3v steps = {to_float(bits & NORMAL_MASK), to_float(bits >> NORMAL_BITS & NORMAL_MASK),
                         to_float(bits >> 2 * NORMAL_BITS & NORMAL_MASK)};
    return add_scaled3(splat3(glms_vec3_broadcast(-1)), steps, splat(1 / NORMAL_STEPS));
}

/* Copies between the array `rows` of the geometry buffer and the packets of the tile at `rect`. */
LANES_INLINE void copy_geometry(const geometry_buffer *geometry, void *rows, pixel_rect rect, void *packets,
                                copy_direction direction) {
    copy_tile(packets, (uint32_t *)rows + rect.y * geometry->width + rect.x, geometry->width, TILE_WIDTH, TILE_HEIGHT,
              direction);
}

/* Returns the lanes in which `surface` is the one at (`x`, `y`) in the geometry buffer, of `depth` and `normal_bits`.
 */
LANES_INLINE lane_mask match_sample(const traced_frame *frame, const surface_packet *surface, f32v tolerance, i32v x,
                                    i32v y, f32v depth, i32v normal_bits) {
    constexpr float MIN_COSINE = 0.8F;
    const ray_packet rays = make_rays(&frame->view, to_float(x) + 0.5F, to_float(y) + 0.5F);
    const vec3v offset = subtract3(add_scaled3(rays.origin, rays.direction, depth), surface->position);
    return (depth > 0) & (dot3(unpack_normal(normal_bits), surface->normal) > MIN_COSINE) &
           (absolute(dot3(offset, surface->face_normal)) < tolerance);
}

/* Tries the neighboring pixels for the lanes of `packet` that have no sample. */
LANES_INLINE void search_neighbors(const traced_frame *frame, const surface_packet *surface, lane_mask mask,
                                   f32v tolerance, int packet, traced_tile *traced) {
    static const int OFFSETS[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    const geometry_buffer *geometry = &frame->geometry;
    const i32v own_x = traced->sample_x[packet], own_y = traced->sample_y[packet];
    lane_mask pending = mask & ~traced->has_sample[packet];
    for (int i = 0; i < COUNT_OF(OFFSETS) && has_any(pending); i++) {
        const i32v x = own_x + OFFSETS[i][0], y = own_y + OFFSETS[i][1];
        const lane_mask is_inside = pending & (x >= 0) & (x < geometry->width) & (y >= 0) & (y < geometry->height);
        const i32v index = (y * geometry->width + x) & is_inside;
        const lane_mask is_found =
            is_inside & match_sample(frame, surface, tolerance, x, y, (f32v)gather(geometry->depths, index),
                                     gather(geometry->normals, index));
        traced->sample_x[packet] = choose_int(is_found, x, traced->sample_x[packet]);
        traced->sample_y[packet] = choose_int(is_found, y, traced->sample_y[packet]);
        traced->has_sample[packet] |= is_found;
        pending &= ~is_found;
    }
}

STAGE void locate_samples(const traced_pass *pass, const tile_buffer *tile, traced_tile *restrict traced) {
    constexpr float TOLERANCE_PIXELS = 0.7F;
    const traced_frame *frame = pass->frame;
    f32v depths[TILE_PACKET_COUNT];
    i32v normals[TILE_PACKET_COUNT];
    const int stride = frame->geometry.width, first = tile->rect.y * stride + tile->rect.x;
    prefetch_tile(frame->geometry.depths, sizeof(float), first, TILE_WIDTH, stride);
    prefetch_tile(frame->geometry.normals, sizeof(uint32_t), first, TILE_WIDTH, stride);
    copy_geometry(&frame->geometry, frame->geometry.depths, tile->rect, depths, COPY_TO_TILE);
    copy_geometry(&frame->geometry, frame->geometry.normals, tile->rect, normals, COPY_TO_TILE);
    FOR_EACH_PACKET(i, tile->active.packets) {
        const surface_packet *surface = &tile->surfaces[i];
        f32v x, y;
        get_packet_offsets(i, &x, &y);
        f32v tolerance = TOLERANCE_PIXELS * compute_pixel_size(&frame->view, surface->depth);
        if (!traced->is_opaque) tolerance += MAX_PUDDLE_HEIGHT * saturate(surface->face_normal.y);
        traced->sample_x[i] = to_int(x) + tile->rect.x;
        traced->sample_y[i] = to_int(y) + tile->rect.y;
        traced->has_sample[i] = tile->active.masks[i] & match_sample(frame, surface, tolerance, traced->sample_x[i],
                                                                     traced->sample_y[i], depths[i], normals[i]);
        if (pass->index != TRACED_GEOMETRY_PASS)
            search_neighbors(frame, surface, tile->active.masks[i], tolerance, i, traced);
    }
}

STAGE void store_geometry(const geometry_buffer *geometry, const tile_buffer *tile, traced_tile *restrict traced) {
    f32v depths[TILE_PACKET_COUNT] = {};
    i32v face_normals[TILE_PACKET_COUNT] = {}, normals[TILE_PACKET_COUNT] = {};
    FOR_EACH_PACKET(i, tile->active.packets) {
        traced->has_sample[i] = tile->active.masks[i];
        depths[i] = zero_unless(tile->active.masks[i], tile->surfaces[i].depth);
        face_normals[i] = pack_normal(tile->surfaces[i].face_normal);
        normals[i] = pack_normal(normalize3(tile->surfaces[i].normal));
    }
    copy_geometry(geometry, geometry->depths, tile->rect, depths, COPY_FROM_TILE);
    copy_geometry(geometry, geometry->face_normals, tile->rect, face_normals, COPY_FROM_TILE);
    copy_geometry(geometry, geometry->normals, tile->rect, normals, COPY_FROM_TILE);
}

/* Returns the factor on the traced reflection that evaluate_materials has found: the film of water and the rest of
 * add_specular are linear in the light, so they give it under a light of 1 from all around. */
LANES_INLINE vec3v compute_reflectance(const shading_constants *uniform_light, const material_batch *batch, int packet,
                                       vec3v to_viewer) {
    constexpr float MAX_FRESNEL_ROUGHNESS = 0.45F;
    const surface_sample *sample = &batch->samples[packet];
    material_packet terms = {};
    add_specular(uniform_light, batch, packet, to_viewer, &terms);
    const f32v grazing = 1.0F - saturate(dot3(sample->normal, to_viewer)), squared = grazing * grazing;
    const f32v fresnel = squared * squared * grazing * saturate(1.0F - sample->roughness * (1 / MAX_FRESNEL_ROUGHNESS));
    return mix3(terms.emission, splat3(glms_vec3_one()), fresnel * sample->occlusion);
}

static void apply_traced_light(const shading_context *context, material_batch *batch, const material_buffer *output) {
    /* Light that has bounced is not traced, so this fraction of the direct light is occluded as the ambient light is.
     */
    constexpr float DIRECT_OCCLUSION = 0.4F;
    const shading_material *material = batch->material;
    traced_tile *traced = context->traced->tile;
    if (traced->hits) return;
    shading_constants uniform_light = context->constants;
    uniform_light.ambient = uniform_light.horizon_color = glms_vec3_one();
    uniform_light.ambient_gradient = uniform_light.mirrored_sky = glms_vec3_zero();
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        surface_sample *sample = &batch->samples[i];
        environment_packet *environment = &traced->environments[i];
        const lane_mask mask = batch->pixels.masks[i];
        if (material->has_specular)
            environment->reflectance = choose3(
                mask, compute_reflectance(&uniform_light, batch, i, output->to_viewer[i]), environment->reflectance);
        sample->occlusion *= 1.0F - traced->ambient_occlusions[i];
        if (material->glow == 0)
            sample->color = scale3(sample->color, 1.0F - DIRECT_OCCLUSION * traced->ambient_occlusions[i]);
        if (!material->has_specular) continue;
        material_packet terms = {};
        add_specular(&context->constants, batch, i, output->to_viewer[i], &terms);
        environment->emission = choose3(mask, terms.emission, environment->emission);
        environment->diffuse = choose3(mask, terms.diffuse, environment->diffuse);
    }
}

/* How a packet takes its reflection. */
typedef struct {
    f32v mirror;   /* The reflectance of standing water. */
    f32v strength; /* How far the reflection replaces the material's own terms. A faint, blurred one is not traced. */
    f32v roughness;
    vec3v normal;
} reflector_packet;

/* The shore of a puddle reflects along `surface_normal`. `material_normal` still has the bumps of the ground there,
 * which would mirror bright surroundings as specks that are smaller than a pixel, and flicker. */
LANES_INLINE vec3v compute_reflector_normal(vec3v material_normal, vec3v surface_normal, f32v mirror) {
    constexpr float FADE_SLOPE = 20;
    const f32v weight = saturate(FADE_SLOPE * minimum(mirror, MIN_WATER_REFLECTANCE - mirror));
    if (!has_any(weight > 0)) return material_normal;
    return choose3(weight > 0, normalize3(mix3(material_normal, surface_normal, weight)), material_normal);
}

LANES_INLINE reflector_packet make_reflector_packet(const tile_buffer *tile, const traced_tile *traced, int packet) {
    const material_buffer *materials = &tile->materials;
    /* The shore of a puddle is as rough as its ground, up to this reflectance. */
    constexpr float SHORE_REFLECTANCE = 0.24F;
    constexpr float MIN_CLARITY = 0.018F;
    const f32v mirror = materials->mirror_packets >> packet & 1 ? materials->mirror_weights[packet] : (f32v){};
    const f32v roughness = materials->packets[packet].roughness, smoothness = 1.0F - roughness;
    const f32v clarity = get_max_channel(traced->environments[packet].reflectance) * smoothness * smoothness;
    const vec3v normal =
        compute_reflector_normal(materials->packets[packet].normal, tile->surfaces[packet].normal, mirror);
    return (reflector_packet){
        mirror, saturate(clarity * (1 / MIN_CLARITY) - 1.0F),
        roughness * saturate(1.0F - mirror * mirror * (1 / (SHORE_REFLECTANCE * SHORE_REFLECTANCE))), normal};
}

STAGE void store_reflectors(const geometry_buffer *geometry, const tile_buffer *tile, const traced_tile *traced) {
    constexpr int32_t LOW_HALF = 0xffff;
    f32v depths[TILE_PACKET_COUNT] = {};
    i32v xy[TILE_PACKET_COUNT] = {}, z[TILE_PACKET_COUNT] = {};
    if (!traced->is_opaque) {
        copy_geometry(geometry, geometry->reflector_depths, tile->rect, depths, COPY_TO_TILE);
        copy_geometry(geometry, geometry->reflector_xy, tile->rect, xy, COPY_TO_TILE);
        copy_geometry(geometry, geometry->reflector_z, tile->rect, z, COPY_TO_TILE);
    }
    FOR_EACH_PACKET(i, tile->active.packets) {
        const reflector_packet reflector = make_reflector_packet(tile, traced, i);
        const lane_mask mask =
            traced->is_opaque ? tile->active.masks[i] : traced->has_sample[i] & (reflector.mirror > 0);
        const f32v reflectance =
            reflector.mirror + reflector.strength * get_max_channel(traced->environments[i].reflectance);
        const vec3v normal = scale3(reflector.normal, splat(REFLECTOR_NORMAL_STEPS));
        const i32v x_steps = to_int(clamp(normal.x, -REFLECTOR_NORMAL_STEPS, REFLECTOR_NORMAL_STEPS)),
                   y_steps = to_int(clamp(normal.y, -REFLECTOR_NORMAL_STEPS, REFLECTOR_NORMAL_STEPS)),
                   z_steps = to_int(clamp(normal.z, -REFLECTOR_NORMAL_STEPS, REFLECTOR_NORMAL_STEPS));
        const u32v bytes = (u32v)quantize(reflector.roughness) << ROUGHNESS_SHIFT |
                           (u32v)quantize(zero_unless(reflectance > 0, at_least(reflectance, 1.0F / UINT8_MAX)))
                               << REFLECTANCE_SHIFT;
        depths[i] = choose(mask, tile->surfaces[i].depth, depths[i]);
        xy[i] = choose_int(mask, (x_steps & LOW_HALF) | (i32v)((u32v)y_steps << 16), xy[i]);
        z[i] = choose_int(mask, (z_steps & LOW_HALF) | (i32v)bytes, z[i]);
    }
    copy_geometry(geometry, geometry->reflector_depths, tile->rect, depths, COPY_FROM_TILE);
    copy_geometry(geometry, geometry->reflector_xy, tile->rect, xy, COPY_FROM_TILE);
    copy_geometry(geometry, geometry->reflector_z, tile->rect, z, COPY_FROM_TILE);
}

/* Sets `colors` to the stored reflections of `packet`, and returns the lanes of `mask` that need to trace their own.
 * Ground under a puddle takes the puddle's. */
LANES_INLINE lane_mask load_reflections(const traced_frame *frame, const traced_tile *traced, int packet,
                                        lane_mask mask, f32v roughness, texel_packet *colors) {
    const lane_mask has_sample = mask & traced->has_sample[packet];
    const i32v index = (traced->sample_y[packet] * frame->geometry.width + traced->sample_x[packet]) & has_sample;
    const i32v statuses = gather_bytes((const uint8_t *)frame->reflection_statuses, index) & has_sample;
    const lane_mask is_stored = statuses != (int32_t)REFLECTION_ABSENT;
    i32v red_green[2], blue_coverage[2];
    gather_pairs(frame->reflections, 4 * index, red_green);
    gather_pairs(frame->reflections, 4 * index + 2, blue_coverage);
    *colors = (texel_packet){
        {(f32v)(red_green[0] & is_stored), (f32v)(red_green[1] & is_stored), (f32v)(blue_coverage[0] & is_stored)},
        (f32v)(blue_coverage[1] & is_stored)};
    lane_mask is_aliased = statuses == (int32_t)REFLECTION_ALIASED;
    if (has_any(is_aliased & (roughness > MAX_MIRROR_ROUGHNESS))) {
        const i32v stored_roughness = gather(frame->geometry.reflector_z, index) >> ROUGHNESS_SHIFT & UINT8_MAX;
        is_aliased &=
            (roughness <= MAX_MIRROR_ROUGHNESS) | (to_float(stored_roughness) > MAX_MIRROR_ROUGHNESS * UINT8_MAX);
    }
    return mask & (~is_stored | is_aliased);
}

STAGE void trace_own_reflections(const shading_context *context, const tile_buffer *tile, const pixel_set *pixels,
                                 const reflector_packet reflectors[], texel_packet colors[]) {
    reflector_point points[TILE_PIXEL_COUNT];
    reflection_sample samples[TILE_PIXEL_COUNT];
    int count = 0;
    FOR_EACH_PACKET(i, pixels->packets) {
        for (unsigned bits = get_mask_bits(pixels->masks[i]); bits != 0; bits &= bits - 1, count++) {
            const int lane = __builtin_ctz(bits);
            points[count] =
                (reflector_point){make_receiver(context->view, &tile->surfaces[i], lane, context->traced->index),
                                  get_lane3(tile->materials.to_viewer[i], lane), tile->surfaces[i].depth[lane],
                                  reflectors[i].roughness[lane]};
            points[count].receiver.normal = get_lane3(reflectors[i].normal, lane);
        }
    }
    trace_reflections(context, points, count, TRACED_PASS_COUNT, samples);
    count = 0;
    FOR_EACH_PACKET(i, pixels->packets) {
        for (unsigned bits = get_mask_bits(pixels->masks[i]); bits != 0; bits &= bits - 1, count++) {
            const reflection_color color = samples[count].color;
            set_lane3(&colors[i].rgb, __builtin_ctz(bits), (vec3s){{color[0], color[1], color[2]}});
            colors[i].alpha[__builtin_ctz(bits)] = color[3];
        }
    }
}

/* Where a ray finds nothing, as above a dungeon, the material keeps its own terms, and water reflects the haze. */
LANES_INLINE void add_reflection(const shading_constants *constants, const reflector_packet *reflector,
                                 const environment_packet *environment, texel_packet color, material_packet *material) {
    const f32v weight = reflector->strength * (1.0F - reflector->mirror);
    const vec3v solid =
        add_scaled3(multiply3(environment->reflectance, color.rgb), environment->emission, -color.alpha);
    const vec3v water = add_scaled3(color.rgb, splat3(constants->horizon_color), 1.0F - color.alpha);
    material->emission = add_scaled3(add_scaled3(material->emission, solid, weight), water, reflector->mirror);
    material->diffuse = add_scaled3(material->diffuse, environment->diffuse, -weight * color.alpha);
}

static bool add_traced_reflections(const shading_context *context, tile_buffer *tile) {
    const traced_pass *pass = context->traced;
    const traced_tile *traced = pass->tile;
    material_buffer *materials = &tile->materials;
    if (traced->hits) return true;
    if (pass->index == TRACED_GEOMETRY_PASS) {
        store_reflectors(&pass->frame->geometry, tile, traced);
        return false;
    }
    reflector_packet reflectors[TILE_PACKET_COUNT];
    texel_packet colors[TILE_PACKET_COUNT];
    pixel_set untraced = {};
    packet_set packets = 0;
    FOR_EACH_PACKET(i, materials->specular_packets) {
        reflectors[i] = make_reflector_packet(tile, traced, i);
        const lane_mask mask = tile->active.masks[i] & (reflectors[i].mirror + reflectors[i].strength > 0);
        if (!has_any(mask)) continue;
        packets |= UINT64_C(1) << i;
        untraced.masks[i] = load_reflections(pass->frame, traced, i, mask, reflectors[i].roughness, &colors[i]);
        untraced.packets |= mark_packet(i, untraced.masks[i]);
    }
    if (packets != 0) {
        const int stride = pass->frame->geometry.width, first = tile->rect.y * stride + tile->rect.x;
        prefetch_tile(pass->frame->reflections, sizeof(reflection_color), first, TILE_WIDTH, stride);
        prefetch_tile(pass->frame->reflection_statuses, sizeof(reflection_status), first, 2 * TILE_WIDTH, stride);
    }
    if (untraced.packets != 0) trace_own_reflections(context, tile, &untraced, reflectors, colors);
    FOR_EACH_PACKET(i, packets)
        add_reflection(&context->constants, &reflectors[i], &traced->environments[i], colors[i],
                       &materials->packets[i]);
    materials->mirror_packets = 0;
    return true;
}

/* Each pass samples a fraction of a pixel, so textures and patterns are filtered over less than a whole one. */
STAGE void sharpen_textures(tile_buffer *tile) {
    constexpr float FOOTPRINT = 0.6F;
    FOR_EACH_PACKET(i, tile->active.packets) scale_derivatives(&tile->surfaces[i], splat(FOOTPRINT));
}

static bool compute_traced_colors(const shading_context *context, composite_mode mode, tile_buffer *tile) {
    traced_pass *pass = context->traced;
    static_assert(TILE_HEIGHT == TRACE_BLOCK_SIZE);
    if (pass->index == TRACED_GEOMETRY_PASS && !traced_frame_claim_row(pass->frame, tile->rect.y, pass)) return false;
    traced_tile traced = {.rect = tile->rect, .is_opaque = mode == COMPOSITE_OPAQUE};
    pass->tile = &traced;
    if (pass->index == TRACED_GEOMETRY_PASS && traced.is_opaque) {
        store_geometry(&pass->frame->geometry, tile, &traced);
    } else {
        locate_samples(pass, tile, &traced);
    }
    if (pass->index != TRACED_GEOMETRY_PASS) {
        sharpen_textures(tile);
        sample_traced_occlusions(context, TRACED_AMBIENT, tile->surfaces, &tile->active, traced.ambient_occlusions);
    }
    const bool is_shaded = compute_colors(context, mode, tile);
    pass->tile = nullptr;
    return is_shaded;
}
