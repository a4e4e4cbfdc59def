/* Runs the stages of shading over each tile of a visibility region, and composites the result. */
#pragma once

#include "render/geometry/surface_id.h"
#include "render/shading/kernel/display.h"
#include "render/shading/kernel/emission.h"
#include "render/shading/kernel/fog.h"
#include "render/shading/kernel/reflection.h"
#include "render/shading/kernel/streaks.h"
#include "render/shading/kernel/surface.h"
#include "render/shading/kernel/visibility.h"

constexpr uint32_t BACKGROUND_COLOR = 0x0e090b; /* Behind a dungeon without fog; red is the low byte. */

typedef struct {
    pixel_rect rect;
    i32v ids[TILE_PACKET_COUNT], pixels[TILE_PACKET_COUNT];
    f32v depths[TILE_PACKET_COUNT];
    surface_packet surfaces[TILE_PACKET_COUNT];
    pixel_set active;      /* Where there is a surface that the fog lets show. */
    aabb bounds;           /* Of `active`. */
    const flat_tile *flat; /* Null, or `flat_storage`. */
    flat_tile flat_storage;
    fog_packet fogs[TILE_PACKET_COUNT];
    f32v exposures[TILE_PACKET_COUNT];
    contact_buffer contacts;
    material_buffer materials;
    vec3v colors[TILE_PACKET_COUNT];
} tile_buffer;

/* Returns the pixels of the lanes that have no surface. Under fog, what is below the horizon has not been seen. */
LANES_INLINE i32v compute_background(const shading_context *context, const ray_packet *rays) {
    const frame_data *frame = context->frame;
    if (context->layer != LAYER_COLOR) return (i32v){};
    if (!frame->lighting.has_sky) return splat_int(frame->fog.enabled ? 0 : (int32_t)BACKGROUND_COLOR);
    const i32v sky = with_surface_id((i32v){}, splat_int(SURFACE_ID_SKY));
    return frame->fog.enabled ? sky & (rays->direction.y > 0) : sky;
}

/* Sets the positions and `active`; and the depths and the background if `mode` is opaque. Returns true if there is sky.
 */
STAGE bool place_surfaces(const shading_context *context, composite_mode mode, tile_buffer *restrict tile) {
    constexpr float COPLANAR_TOLERANCE = 1e-5F;
    const view_frustum view = *context->view;
    i32v background = {};
    packet_set active = 0;
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        surface_packet *surface = &tile->surfaces[i];
        const ray_packet rays = make_packet_rays(&view, tile->rect, i);
        lane_mask mask = surface->mask;
        surface->position = add_scaled3(rays.origin, rays.direction, surface->depth);
        if (mode == COMPOSITE_OPAQUE) {
            tile->depths[i] = choose(mask, surface->depth, splat(INFINITY));
            tile->pixels[i] = compute_background(context, &rays) & ~mask;
            background |= tile->pixels[i];
        } else {
            const lane_mask is_in_front =
                surface->depth * (1 - (view.is_orthographic ? 0 : COPLANAR_TOLERANCE)) <= tile->depths[i];
            mask &= mode == COMPOSITE_IN_FRONT ? is_in_front : ~is_in_front;
        }
        tile->active.masks[i] = mask;
        active |= mark_packet(i, mask);
    }
    tile->active.packets = active;
    return has_any(get_surface_id(background) != 0);
}

/* As place_surfaces, for an opaque tile without any. */
STAGE bool fill_background(const shading_context *restrict context, tile_buffer *restrict tile) {
    i32v background = {};
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        const ray_packet rays = make_packet_rays(context->view, tile->rect, i);
        tile->depths[i] = splat(INFINITY);
        tile->pixels[i] = compute_background(context, &rays);
        background |= tile->pixels[i];
    }
    return has_any(get_surface_id(background) != 0);
}

/* In an opaque region it also deactivates the pixels that the fog leaves black. */
STAGE void sample_tile_fog(const shading_context *context, composite_mode mode, tile_buffer *restrict tile) {
    const cell_entry *cursor = make_cell_cursor();
    packet_set active = 0;
    FOR_EACH_PACKET(i, tile->active.packets) {
        const fog_packet fog = sample_surface_fog(context, &tile->surfaces[i], &cursor);
        tile->fogs[i] = fog;
        if (mode == COMPOSITE_OPAQUE) tile->active.masks[i] &= maximum(fog.visible, fog.explored) > 0;
        active |= mark_packet(i, tile->active.masks[i]);
    }
    tile->active.packets = active;
}

static void apply_atmosphere(const shading_context *context, const tile_buffer *tile, packet_set packets,
                             vec3v radiances[]) {
    if (context->constants.haze_density > 0) apply_haze(context, tile->surfaces, tile->flat, packets, radiances);
    if (context->frame->fog.enabled) apply_fog_of_war(&context->frame->fog, tile->fogs, packets, radiances);
    apply_camera_exposure(&context->constants, packets, radiances);
}

/* Adds the radiance of the pixels behind, which already include the haze and the fog in front of the surface. */
STAGE void add_transmitted_light(const shading_context *context, tile_buffer *restrict tile) {
    const packet_set packets = tile->materials.transmissive_packets;
    vec3v veils[TILE_PACKET_COUNT] = {};
    apply_atmosphere(context, tile, packets, veils);
    FOR_EACH_PACKET(i, packets) {
        const vec3v behind = decode_radiance(unpack_color(tile->pixels[i]));
        tile->colors[i] =
            add3(tile->colors[i], multiply3(tile->materials.transmittances[i], subtract3(behind, veils[i])));
    }
}

/* traced_shading.h defines these. Both return false in the pass that only fills the geometry buffer. */
static bool add_traced_reflections(const shading_context *context, tile_buffer *tile);
static bool compute_traced_colors(const shading_context *context, composite_mode mode, tile_buffer *tile);

/* Returns false if the tile is deferred until its mirrors are drawn. Reflection hits keep their radiances. */
static bool compute_colors(const shading_context *context, composite_mode mode, tile_buffer *tile) {
    const packet_set packets = tile->active.packets;
    const reflection_inputs water = {tile->rect, tile->surfaces, &tile->active, &tile->materials};
    const bool may_defer = context->mirrors && context->mirrors->is_collecting;
    /* The puddles that weather forms are found only in the material stage, and a tile is deferred once. */
    if (may_defer && !context->constants.has_puddles && request_pond_mirrors(context->mirrors, &water)) return false;
    const bool is_flat = (context->sun_map || context->rain_map) && !get_hit_packets(context) &&
                         find_flat_tile(context->view, tile->rect, tile->surfaces, &tile->active, &tile->flat_storage);
    tile->flat = is_flat ? &tile->flat_storage : nullptr;
    if (context->rain_map) compute_exposures(context, tile->surfaces, tile->flat, &tile->active, tile->exposures);
    if (context->layer != LAYER_COLOR) {
        FOR_EACH_PACKET(i, packets) {
            tile->colors[i] = compute_data_layer(context, &tile->surfaces[i], tile->active.masks[i], &tile->fogs[i],
                                                 tile->exposures[i]);
            tile->materials.packets[i].alpha = splat(1);
        }
        return true;
    }
    tile->bounds = is_flat ? get_flat_tile_bounds(tile->flat) : compute_bounds(tile->surfaces, &tile->active);
    if (context->contacts)
        sample_contacts(context->contacts, tile->rect, tile->surfaces, packets, &tile->bounds, &tile->contacts);
    evaluate_materials(
        context,
        &(material_inputs){
            {context, tile->rect, tile->surfaces, tile->flat}, tile->fogs, tile->exposures, &tile->contacts},
        &tile->active, &tile->materials);
    if (context->traced && !add_traced_reflections(context, tile)) return false;
    if (tile->materials.mirror_packets != 0) {
        if (may_defer && request_mirrors(context->mirrors, &water, find_water(&water))) return false;
        add_reflections(context, &water);
    }
    const lighting_inputs lighting = {tile->surfaces, tile->fogs,    &tile->materials,
                                      &tile->active,  &tile->bounds, tile->flat};
    compute_radiances(context, tile->rect, &lighting, tile->colors);
    if (context->streaks && tile->materials.film_packets != 0) add_streaks(context->streaks, &lighting, tile->colors);
    apply_atmosphere(context, tile, packets, tile->colors);
    if (tile->materials.transmissive_packets != 0 && mode != COMPOSITE_OPAQUE) add_transmitted_light(context, tile);
    if (!get_hit_packets(context)) apply_tone_mapping(packets, tile->colors);
    return true;
}

STAGE void composite_colors(const visibility_region *restrict region, tile_buffer *restrict tile) {
    FOR_EACH_PACKET(i, tile->active.packets) {
        const i32v previous = tile->pixels[i];
        vec3v color = tile->colors[i];
        i32v surface_ids = tile->surfaces[i].tags & (int32_t)TAG_SURFACE_ID_MASK;
        if (region->mode != COMPOSITE_OPAQUE) {
            color = mix3(unpack_color(previous), color, saturate(region->opacity * tile->materials.packets[i].alpha));
            /* The edges of both this layer and those behind it are to be antialiased. */
            const i32v combined = (surface_ids + get_surface_id(previous)) & (int32_t)TAG_SURFACE_ID_MASK;
            surface_ids = region->keeps_surface_ids ? get_surface_id(previous) : combined;
        }
        tile->pixels[i] = choose_int(tile->active.masks[i], with_surface_id(pack_color(color), surface_ids), previous);
    }
}

/* Returns false if the tile has no surface, and leaves `tile->surfaces` unset. */
static bool resolve_tile(const shading_context *context, composite_mode mode, packet_set drawn, tile_buffer *tile) {
    const bool has_kit = context->frame->terrain->kit.tile_count > 0; /* Its floors replace the ground. */
    scene_ground ground = GROUND_NONE;
    const bool has_no_terrain = !context->frame->terrain->has_map && context->frame->terrain->ground == GROUND_NONE;
    const bool has_single_ground =
        (drawn == 0 || has_kit || has_no_terrain) && find_single_ground(context, tile->rect, &ground);
    if (drawn == 0 && has_single_ground) {
        if (ground == GROUND_NONE) return false;
        resolve_single_surface(context, tile->rect, DRAW_ID_FIRST_GROUND + (uint32_t)ground, tile->surfaces);
        return true;
    }
    const int32_t first_id = tile->ids[0][0];
    i32v differences = {};
    for (int i = 0; i < TILE_PACKET_COUNT; i++) differences |= tile->ids[i] ^ first_id;
    if (first_id != 0 && has_all(differences == 0)) {
        resolve_single_surface(context, tile->rect, (uint32_t)first_id, tile->surfaces);
    } else {
        for (int i = 0; i < TILE_PACKET_COUNT; i++) tile->surfaces[i].mask = (lane_mask){};
        resolve_surfaces(context, tile->rect, tile->ids, drawn, tile->surfaces);
    }
    if (mode != COMPOSITE_OPAQUE || (has_single_ground && ground == GROUND_NONE)) return true;
    const packet_set terrain = find_terrain_ids(context, tile->rect, tile->surfaces, tile->ids);
    resolve_surfaces(context, tile->rect, tile->ids, terrain, tile->surfaces);
    return true;
}

/* `drawn` has the packets with any id. Returns true if there is sky in the tile. */
static bool shade_tile(const shading_context *context, const visibility_region *region, packet_set drawn,
                       tile_buffer *tile) {
    if (!resolve_tile(context, region->mode, drawn, tile)) return fill_background(context, tile);
    const bool has_sky = place_surfaces(context, region->mode, tile);
    if (context->frame->fog.enabled || context->frame->terrain->has_map) sample_tile_fog(context, region->mode, tile);
    if (tile->active.packets == 0) return has_sky;
    if (!(context->traced ? compute_traced_colors : compute_colors)(context, region->mode, tile)) return has_sky;
    composite_colors(region, tile);
    if (affects_emission(context, region->mode, tile->rect, &tile->materials))
        record_emission(
            context, region, tile->rect,
            &(lighting_inputs){tile->surfaces, tile->fogs, &tile->materials, &tile->active, .bounds = &tile->bounds});
    return has_sky;
}

static packet_set find_drawn_packets(const tile_buffer *tile) {
    packet_set packets = 0;
    for (int i = 0; i < TILE_PACKET_COUNT; i++) packets |= mark_packet(i, tile->ids[i] != 0);
    return packets;
}

static pixel_rect shade_region(const shading_context *context, const visibility_region *region,
                               const frame_target *target) {
    constexpr int PREFETCH_DISTANCE = 2 * TILE_WIDTH;
    const pixel_rect rect = region->rect;
    const bool is_opaque = region->mode == COMPOSITE_OPAQUE;
    tile_buffer tile = {};
    for (int i = 0; i < TILE_PACKET_COUNT; i++) {
        tile.fogs[i] = make_clear_fog();
        tile.exposures[i] = splat(1);
    }
    pixel_rect sky = {};
    for (int y = rect.y; y < MIN(rect.y + rect.height, target->height); y += TILE_HEIGHT) {
        if (is_opaque)
            set_up_tile_row(context->surfaces, &region->ids[(y - rect.y) * region->id_stride], region->id_stride,
                            rect.width);
        for (int x = rect.x; x < MIN(rect.x + rect.width, target->width); x += TILE_WIDTH) {
            const int offset = y * target->width + x, width = target->width - x, height = target->height - y;
            uint32_t *ids = (uint32_t *)&region->ids[(y - rect.y) * region->id_stride + (x - rect.x)];
            tile.rect = (pixel_rect){x, y, TILE_WIDTH, TILE_HEIGHT};
            copy_tile(tile.ids, ids, region->id_stride, TILE_WIDTH, TILE_HEIGHT, COPY_TO_TILE);
            const packet_set drawn = find_drawn_packets(&tile);
            if (!is_opaque && drawn == 0) continue;
            prefetch_tile(ids, sizeof *ids, 0, PREFETCH_DISTANCE, region->id_stride);
            prefetch_tile(target->pixels, sizeof *target->pixels, offset, PREFETCH_DISTANCE, target->width);
            prefetch_tile(target->depths, sizeof *target->depths, offset, PREFETCH_DISTANCE, target->width);
            if (!is_opaque) {
                memset(tile.depths, 0, sizeof tile.depths);
                copy_tile(tile.pixels, &target->pixels[offset], target->width, width, height, COPY_TO_TILE);
                copy_tile(tile.depths, &target->depths[offset], target->width, width, height, COPY_TO_TILE);
            }
            if (shade_tile(context, region, drawn, &tile)) sky = pixel_rect_unite(sky, tile.rect);
            copy_tile(tile.pixels, &target->pixels[offset], target->width, width, height, COPY_FROM_TILE);
            if (is_opaque)
                copy_tile(tile.depths, &target->depths[offset], target->width, width, height, COPY_FROM_TILE);
        }
    }
    return sky;
}
