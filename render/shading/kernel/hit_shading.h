/* Shades what reflection rays hit. The hits of a call fill a tile, which passes through the same stages as a tile of
 * the image, the fog of war included. */
#pragma once

#include "render/shading/kernel/traced_shading.h"

/* Interpolates the surfaces of `hits`, and fills `packets` with how they are seen. */
STAGE void resolve_hits(const shading_context *context, const reflector_point *points, const reflection_hit *hits,
                        int count, hit_packet packets[restrict], tile_buffer *restrict tile) {
    constexpr float MIN_COSINE = 0.2F;
    for (int first = 0, i = 0; first < count; first += LANE_COUNT, i++) {
        hit_packet *packet = &packets[i];
        surface_packet *surface = &tile->surfaces[i];
        *packet = (hit_packet){};
        vec3v position = {};
        f32v depth = splat(1);
        i32v ids = {};
        for (int lane = 0; lane < MIN(LANE_COUNT, count - first); lane++) {
            const reflection_hit *hit = &hits[first + lane];
            ids[lane] = (int32_t)hit->id;
            packet->pixels.x[lane] = hit->pixel.x;
            packet->pixels.y[lane] = hit->pixel.y;
            set_lane3(&packet->to_viewer, lane, glms_vec3_negate(hit->direction));
            set_lane3(&position, lane, hit->position);
            depth[lane] = points[first + lane].depth + hit->distance;
        }
        resolve_ids(context, &context->traced->hits->views[0], &packet->pixels, ids, surface);
        surface->position = position;
        surface->depth = depth;
        packet->footprint = compute_pixel_size(context->view, depth) /
                            square_root(at_least(dot3(surface->face_normal, packet->to_viewer), MIN_COSINE));
        scale_derivatives(surface, packet->footprint);
        tile->fogs[i] = make_clear_fog();
        tile->exposures[i] = splat(1);
        tile->active.masks[i] = surface->mask;
        tile->active.packets |= mark_packet(i, surface->mask);
    }
}

static void trace_reflections(const shading_context *image_context, const reflector_point *points, int count,
                              int pattern_size, reflection_sample *samples) {
    /* A few rays that hit something much brighter would show as separate spots. */
    constexpr float MAX_RADIANCE = 4;
    hit_table *table = image_context->traced->hits;
    reflection_hit hits[TILE_PIXEL_COUNT];
    hit_table_trace_reflections(table, points, count, pattern_size, hits);

    hit_packet packets[TILE_PACKET_COUNT];
    traced_tile traced = {.hits = packets};
    traced_pass pass = {image_context->traced->frame, 0, table, &traced};
    shading_context context = *image_context;
    context.draws = &table->draws;
    context.surfaces = &table->surfaces;
    context.lights = &table->lights;
    context.streaks = nullptr;
    context.constants.camera_exposure = 1; /* The reflector applies it. */
    context.traced = &pass;

    tile_buffer tile = {.rect = HIT_LIGHT_RECT};
    resolve_hits(&context, points, hits, count, packets, &tile);
    if (context.frame->fog.enabled || context.frame->terrain->has_map)
        sample_tile_fog(&context, COMPOSITE_OPAQUE, &tile);
    if (tile.active.packets != 0) compute_colors(&context, COMPOSITE_OPAQUE, &tile);

    const bool has_sky = context.frame->lighting.has_sky;
    for (int first = 0, i = 0; first < count; first += LANE_COUNT, i++) {
        const lane_mask is_hit = tile.surfaces[i].mask;
        vec3v color = {};
        if (has_sky && !has_all(is_hit))
            color = choose3(is_hit, color, compute_sky_radiance(&context, scale3(packets[i].to_viewer, splat(-1))));
        if (tile.active.packets >> i & 1) color = choose3(tile.active.masks[i], tile.colors[i], color);
        color =
            (vec3v){clamp(color.x, 0, MAX_RADIANCE), clamp(color.y, 0, MAX_RADIANCE), clamp(color.z, 0, MAX_RADIANCE)};
        for (int lane = 0; lane < MIN(LANE_COUNT, count - first); lane++)
            samples[first + lane] = (reflection_sample){
                {color.x[lane], color.y[lane], color.z[lane], has_sky || is_hit[lane] ? 1.0F : 0.0F},
                hits[first + lane].distance};
    }
}
