/* What the stages need to know of a tile at high quality, and their access to traced light. A pixel reads the results
 * of a pixel of the geometry buffer that has the same surface. One that finds none traces rays of its own. */
#pragma once

#include "render/shading/kernel/visibility.h"

/* The terms of a material that stand in for its surroundings, and the factor on those once they are traced. */
typedef struct {
    vec3v reflectance, emission, diffuse;
} environment_packet;

/* How the surfaces of reflection hits are seen. */
typedef struct {
    ray_packet pixels; /* Only `x` and `y` are set, to the position in the view of the surface. */
    vec3v to_viewer;
    f32v footprint; /* The meters of surface across one pixel of the image. */
} hit_packet;

struct traced_tile {
    const hit_packet *hits; /* Null for a tile of the image. */
    pixel_rect rect;
    bool is_opaque;
    i32v sample_x[TILE_PACKET_COUNT], sample_y[TILE_PACKET_COUNT]; /* In the geometry buffer. */
    lane_mask has_sample[TILE_PACKET_COUNT];
    f32v ambient_occlusions[TILE_PACKET_COUNT];
    environment_packet environments[TILE_PACKET_COUNT];
};

/* Returns null unless `context` is shading reflection hits. */
LANES_INLINE const hit_packet *get_hit_packets(const shading_context *context) {
    return context->traced && context->traced->tile ? context->traced->tile->hits : nullptr;
}

LANES_INLINE void set_lane3(vec3v *vectors, int lane, vec3s value) {
    vectors->x[lane] = value.x;
    vectors->y[lane] = value.y;
    vectors->z[lane] = value.z;
}

LANES_INLINE light_receiver make_receiver(const view_frustum *view, const surface_packet *surface, int lane,
                                          int first_sample) {
    return (light_receiver){get_lane3(surface->position, lane), get_lane3(surface->face_normal, lane),
                            glms_vec3_normalize(get_lane3(surface->normal, lane)),
                            traced_frame_get_pixel_size(view, surface->depth[lane]), first_sample};
}

/* The passes share one pattern. A reflection has sharp shadows, from the center of each light. */
LANES_INLINE sample_range choose_sample_range(const traced_tile *tile) {
    if (tile && tile->hits) return (sample_range){1, 1};
    const int count = tile && tile->is_opaque ? 2 : 1;
    return (sample_range){TRACED_PASS_COUNT * count, count};
}

STAGE void trace_occlusions(const shading_context *context, int light_index, const surface_packet surfaces[],
                            const pixel_set *pixels, f32v occlusions[]) {
    const traced_pass *pass = context->traced;
    const sample_range samples = choose_sample_range(pass->tile);
    const int first_sample = samples.pattern_size > 1 ? pass->index * samples.count : 0;
    light_receiver receivers[TILE_PIXEL_COUNT];
    float visibilities[TILE_PIXEL_COUNT];
    int count = 0;
    FOR_EACH_PACKET(i, pixels->packets)
        for (unsigned bits = get_mask_bits(pixels->masks[i]); bits != 0; bits &= bits - 1)
            receivers[count++] = make_receiver(context->view, &surfaces[i], __builtin_ctz(bits), first_sample);
    light_tracer_compute_visibilities(&pass->frame->tracer, light_index, samples, receivers, count, visibilities);
    count = 0;
    FOR_EACH_PACKET(i, pixels->packets)
        for (unsigned bits = get_mask_bits(pixels->masks[i]); bits != 0; bits &= bits - 1)
            occlusions[i][__builtin_ctz(bits)] = 1 - visibilities[count++];
}

/* Returns the bytes of `array` at `indices`. It reads the aligned words that contain them. */
LANES_INLINE i32v gather_bytes(const uint8_t *array, i32v indices) {
    return (i32v)((u32v)gather(array, indices >> 2) >> (u32v)((indices & 3) << 3)) & UINT8_MAX;
}

LANES_INLINE lane_mask faces_away(const traced_light *light, const surface_packet *surface) {
    const vec3v to_light =
        light->source ? subtract3(splat3(light->position), surface->position) : splat3(light->position);
    const f32v projection = dot3(surface->normal, to_light);
    return (projection < 0) &
           (projection * projection > MIN_LIGHT_COSINE * MIN_LIGHT_COSINE * dot3(to_light, to_light));
}

/* Sets the `occlusions` of `pixels` for one of the tracer's lights. Other lanes of their packets are unchanged. */
STAGE void sample_traced_occlusions(const shading_context *context, int light_index, const surface_packet surfaces[],
                                    const pixel_set *pixels, f32v occlusions[]) {
    const traced_frame *frame = context->traced->frame;
    const traced_tile *tile = context->traced->tile;
    const visibility_map map = tile && tile->hits ? (visibility_map){} : frame->visibility_maps.items[light_index];
    const traced_light *light = &frame->tracer.lights.items[light_index];
    pixel_set remaining = {};
    if (tile && map.values)
        prefetch_tile(map.values, 1, (tile->rect.y - map.rect.y) * map.rect.width + tile->rect.x - map.rect.x,
                      2 * TILE_WIDTH, map.rect.width);
    FOR_EACH_PACKET(i, pixels->packets) {
        const lane_mask is_averted = light_index == TRACED_AMBIENT ? (lane_mask){} : faces_away(light, &surfaces[i]);
        const lane_mask mask = pixels->masks[i] & ~is_averted,
                        has_sample = tile ? mask & tile->has_sample[i] : (lane_mask){};
        occlusions[i] = choose(pixels->masks[i], zero_unless(is_averted, splat(1)), occlusions[i]);
        remaining.masks[i] = mask & ~has_sample;
        remaining.packets |= mark_packet(i, remaining.masks[i]);
        if (!has_any(has_sample) || !map.values) continue;
        const i32v x = tile->sample_x[i] - map.rect.x, y = tile->sample_y[i] - map.rect.y;
        const lane_mask is_inside = has_sample & (x >= 0) & (x < map.rect.width) & (y >= 0) & (y < map.rect.height);
        const i32v bytes = gather_bytes(map.values, (y * map.rect.width + x) & is_inside);
        occlusions[i] = choose(is_inside, 1.0F - to_float(bytes) * (1.0F / UINT8_MAX), occlusions[i]);
    }
    if (remaining.packets != 0 && light->casts_shadows)
        trace_occlusions(context, light_index, surfaces, &remaining, occlusions);
}

LANES_INLINE void scale_derivatives(surface_packet *surface, f32v factor) {
    surface->du_dx *= factor;
    surface->du_dy *= factor;
    surface->dv_dx *= factor;
    surface->dv_dy *= factor;
}
