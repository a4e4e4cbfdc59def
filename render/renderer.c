/* Owns the renderer's buffers and caches, and runs its stages in order. */
#include "render/renderer.h"

#include "render/effects/blend_pass.h"
#include "render/effects/mirror_pass.h"
#include "render/effects/sky_pass.h"
#include "render/geometry/visibility_pass.h"
#include "render/hud/hud.h"
#include "render/image/antialias.h"
#include "render/image/rgb_packing.h"
#include "render/quality_renderer.h"

const char *const render_layer_names[LAYER_COUNT] = {"color", "fog", "wet", "ids"};

typedef struct {
    pixel_rect tiled_rect; /* The image, rounded up to whole tiles. */
    uint32_t *ids;         /* Over `tiled_rect`. */
    frame_target target;
    image_buffer output;
    bloom_filter *bloom; /* Null until something glows. */
} image_buffers;

struct frame_renderer {
    gl_driver_info driver_info;
    const shading_kernel *kernel;
    zone_profiler *profiler;
    hud_font *font;
    image_buffers buffers;
    int thread_count;
    quality_renderer *quality; /* Null until a frame of high quality is drawn. */

    /* Kept from frame to frame. */
    mesh_cache meshes;
    mipmap_cache own_mipmaps, *mipmaps; /* A helper uses those of its owner. */
    virtual_shadow_map sun_map, rain_map;
    shelter_maps shelters;
    streak_light_set streaks;
    contact_set contacts;

    /* Rebuilt for each frame; only their memory is kept. */
    triangle_culler culler;
    skin_cache skins;
    draw_list draws;
    blend_layer_list blend_layers;
    shadow_caster_list casters;
    cube_shadow_map torch_map;
    surface_table surfaces;
    light_culler lights;
    cell_cache cells;
    emission_buffer emissions;
    sky_buffer sky;
    mirror_set mirrors;
    mirror_buffers mirror_buffers;
};

/* A frame reads more memory than a TLB maps with small pages. If the allocator retains freed memory, as the program's
 * does, this makes it serve the buffers of the renderer and of OpenGL from huge pages. */
static void reserve_huge_pages(void) {
    constexpr size_t BLOCK_SIZE = 26 << 20; /* glibc does not retain a block of 32 MiB. */
    void *blocks[2];
    for (int i = 0; i < COUNT_OF(blocks); i++) blocks[i] = mem_alloc_huge_pages(BLOCK_SIZE);
    for (int i = 0; i < COUNT_OF(blocks); i++) mem_free(blocks[i]);
}

frame_renderer *renderer_create(gl_backend backend, int thread_count, error_info *error) {
    frame_renderer *renderer = MEM_NEW(frame_renderer, 1);
    renderer->kernel = kernel_select(error);
    if (renderer->kernel)
        renderer->culler.rasterizer = rasterizer_create(backend, thread_count, &renderer->driver_info, error);
    if (!renderer->culler.rasterizer) {
        mem_free(renderer);
        return nullptr;
    }
    reserve_huge_pages();
    renderer->font = font_create();
    renderer->mipmaps = &renderer->own_mipmaps;
    renderer->thread_count = thread_count;
    return renderer;
}

frame_renderer *renderer_create_helper(frame_renderer *owner, error_info *error) {
    frame_renderer *helper = renderer_create(owner->driver_info.backend, owner->thread_count, error);
    if (helper) helper->mipmaps = owner->mipmaps;
    return helper;
}

static void free_buffers(image_buffers *buffers) {
    mem_free(buffers->ids);
    mem_free(buffers->target.pixels);
    mem_free(buffers->target.depths);
    bloom_destroy(buffers->bloom);
    image_free(&buffers->output);
}

void renderer_destroy(frame_renderer *renderer) {
    if (!renderer) return;
    renderer_invalidate_caches(renderer);
    mipmap_cache_free(&renderer->own_mipmaps);
    quality_renderer_destroy(renderer->quality);
    free_buffers(&renderer->buffers);
    font_destroy(renderer->font);
    mesh_cache_free(&renderer->meshes);
    rasterizer_destroy(renderer->culler.rasterizer);
    triangle_culler_free(&renderer->culler);
    skin_cache_free(&renderer->skins);
    draw_list_free(&renderer->draws);
    mem_free(renderer->blend_layers.items);
    mem_free(renderer->casters.items);
    cube_shadow_map_free(&renderer->torch_map);
    surface_table_free(&renderer->surfaces);
    light_culler_free(&renderer->lights);
    emission_buffer_free(&renderer->emissions);
    mem_free(renderer->sky.items);
    mirror_set_free(&renderer->mirrors);
    mirror_buffers_free(&renderer->mirror_buffers);
    mem_free(renderer);
}

const gl_driver_info *renderer_get_driver_info(const frame_renderer *renderer) {
    return &renderer->driver_info;
}

void renderer_set_profiler(frame_renderer *renderer, zone_profiler *profiler) {
    renderer->profiler = profiler;
}

void renderer_invalidate_caches(frame_renderer *renderer) {
    quality_renderer_invalidate_caches(renderer->quality);
    rasterizer_clear_masks(renderer->culler.rasterizer);
    mipmap_cache_invalidate(&renderer->own_mipmaps);
    mesh_cache_reset(&renderer->meshes, 0);
    virtual_shadow_map_clear(&renderer->sun_map);
    virtual_shadow_map_clear(&renderer->rain_map);
    shelter_maps_clear(&renderer->shelters);
    streak_lights_clear(&renderer->streaks);
    contact_set_clear(&renderer->contacts);
}

static void resize_buffers(image_buffers *buffers, int width, int height) {
    if (width == buffers->target.width && height == buffers->target.height) return;
    free_buffers(buffers);
    const pixel_rect tiled_rect = kernel_expand_to_tiles((pixel_rect){0, 0, width, height});
    const int padded_count = tiled_rect.width * tiled_rect.height + MAX(KERNEL_MAX_LANES, MICRO_SPAN_WIDTH);
    *buffers = (image_buffers){tiled_rect,
                               MEM_NEW(uint32_t, padded_count),
                               {width, height, MEM_NEW(uint32_t, padded_count), MEM_NEW(float, padded_count)},
                               image_create(width, height, 3),
                               nullptr};
}

static geometry_pass make_geometry_pass(frame_renderer *renderer, const frame_data *frame, geometry_pass_kind kind) {
    return (geometry_pass){kind,
                           frame,
                           &renderer->culler,
                           &renderer->meshes,
                           renderer->mipmaps,
                           &renderer->skins,
                           .draws = kind == PASS_VISIBILITY ? &renderer->draws : nullptr};
}

/* Starts the shadow maps that `context` needs, and points it at them. */
static void begin_shadow_maps(frame_renderer *renderer, shading_context *context) {
    const frame_data *frame = context->frame;
    const int width = context->view->width, height = context->view->height;
    const bool is_lit = context->layer == LAYER_COLOR;
    const geometry_pass shadow_pass = make_geometry_pass(renderer, frame, PASS_SHADOW);
    shadow_casters_collect(frame, &renderer->casters);
    if (is_lit && !context->traced) {
        context->contacts = &renderer->contacts;
        contact_set_begin(context->contacts, context->view, shadow_pass, &renderer->casters);
    }
    if (is_lit && frame->lighting.sun_casts_shadows) {
        context->sun_map = &renderer->sun_map;
        virtual_shadow_map_begin(context->sun_map, shadow_pass, &renderer->casters,
                                 glms_vec3_negate(frame->lighting.sun_direction), width * height);
        context->sun_map->profiler = renderer->profiler;
    }
    if (is_lit && frame->hero.has_torch) {
        context->torch_map = &renderer->torch_map;
        cube_shadow_map_begin_torch(context->torch_map, shadow_pass, &renderer->casters, MIN(width, height));
        context->torch_map->profiler = renderer->profiler;
    }
    if ((is_lit || context->layer == LAYER_WET) && context->constants.has_weather) {
        context->rain_map = &renderer->rain_map;
        virtual_shadow_map_begin(context->rain_map, make_geometry_pass(renderer, frame, PASS_RAIN_OCCLUSION),
                                 &renderer->casters, vec3_make(0, -1, 0), width * height);
        context->rain_map->profiler = renderer->profiler;
        if (frame->weather.shelter_count > 0) {
            context->shelters = &renderer->shelters;
            shelter_maps_begin(context->shelters, context->rain_map->pass, &renderer->casters, width * height);
        }
    }
    if (is_lit && context->constants.has_weather && !context->view->is_orthographic) {
        streak_lights_begin(&renderer->streaks, context->view, shadow_pass, &renderer->casters, context->torch_map);
        if (renderer->streaks.lights.count > 0) context->streaks = &renderer->streaks;
    }
    profiler_end_zone(renderer->profiler, PROFILE_ZONE_SHADOWS);
}

static shading_context begin_shading(frame_renderer *renderer, const frame_data *frame, const view_frustum *view,
                                     render_layer layer, wall_coverage walls, traced_pass *traced) {
    shading_context context = {frame,
                               view,
                               layer,
                               shading_constants_compute(frame, view),
                               walls.rasterized_cells,
                               walls.raycast_cells,
                               &renderer->draws,
                               &renderer->surfaces,
                               &renderer->cells,
                               .lights = &renderer->lights,
                               .traced = traced};
    surface_table_reset(context.surfaces,
                        (surface_inputs){frame, view, &renderer->draws, &renderer->meshes, renderer->mipmaps});
    light_culler_begin(context.lights, frame, view);
    emission_buffer_begin(&renderer->emissions, renderer->buffers.tiled_rect);
    if (layer == LAYER_COLOR) context.emissions = &renderer->emissions;
    if (layer == LAYER_COLOR && !view->is_orthographic && !traced) {
        context.mirrors = &renderer->mirrors;
        mirror_set_begin(context.mirrors, view);
    }
    profiler_end_zone(renderer->profiler, PROFILE_ZONE_SETUP);
    cell_cache_reset(context.cells, frame);
    if (frame->fog.enabled) profiler_end_zone(renderer->profiler, PROFILE_ZONE_FOG_FIELD);
    begin_shadow_maps(renderer, &context);
    return context;
}

/* Shades the visibility buffer into `renderer->buffers.target`. */
static void shade_image(frame_renderer *renderer, const shading_context *context, const geometry_pass *geometry) {
    const image_buffers *buffers = &renderer->buffers;
    const visibility_region region = {buffers->tiled_rect, buffers->ids, buffers->tiled_rect.width,
                                      .mode = COMPOSITE_OPAQUE};
    const overlay_pass overlays = {renderer->kernel, context, &buffers->target};
    if (context->mirrors) {
        mirror_pass_draw_ground(&renderer->mirror_buffers, &overlays, geometry);
        if (context->mirrors->ground.pixels) profiler_end_zone(renderer->profiler, PROFILE_ZONE_REFLECTIONS);
    }
    pixel_rect sky = renderer->kernel->shade_region(context, &region, &buffers->target);
    profiler_end_zone(renderer->profiler, PROFILE_ZONE_SHADING);
    if (context->mirrors) {
        sky = pixel_rect_unite(
            sky, mirror_pass_draw(&renderer->mirror_buffers, &overlays, geometry, &renderer->blend_layers, &region));
        if (context->mirrors->mirrors.count > 0) profiler_end_zone(renderer->profiler, PROFILE_ZONE_REFLECTIONS);
    }
    sky_pass_draw(&renderer->sky, &overlays, sky);
    if (context->frame->lighting.has_sky) profiler_end_zone(renderer->profiler, PROFILE_ZONE_SKY);

    blend_pass_reveal_hero(&overlays, geometry);
    blend_pass_draw_layers(&overlays, geometry, &renderer->blend_layers);
    if (context->layer == LAYER_COLOR && !(context->traced && context->traced->index == TRACED_GEOMETRY_PASS)) {
        rain_splashes_draw(&overlays);
        renderer->kernel->draw_glow(&renderer->buffers.bloom, context->emissions, &buffers->target);
        sight_overlay_draw(&overlays);
        dust_puffs_draw(&overlays);
        sword_trail_draw(&overlays);
        billboards_draw(&overlays);
        precipitation_draw(&overlays);
    }
    profiler_end_zone(renderer->profiler, PROFILE_ZONE_OVERLAYS);
}

static void begin_frame(frame_renderer *renderer, const frame_data *frame) {
    if (renderer->meshes.count != frame->solid_count) mesh_cache_reset(&renderer->meshes, frame->solid_count);
    skin_cache_begin_frame(&renderer->skins);
}

shading_context renderer_begin_hit_shading(frame_renderer *renderer, const frame_data *frame, traced_pass *traced) {
    begin_frame(renderer, frame);
    return begin_shading(renderer, frame, &traced->frame->view, LAYER_COLOR, (wall_coverage){}, traced);
}

bool renderer_draw_pass(frame_renderer *renderer, const frame_data *frame, const view_frustum *view, render_layer layer,
                        traced_pass *traced, pass_image *image, error_info *error) {
    resize_buffers(&renderer->buffers, view->width, view->height);
    begin_frame(renderer, frame);
    const geometry_pass geometry = make_geometry_pass(renderer, frame, PASS_VISIBILITY);
    const image_buffers *buffers = &renderer->buffers;
    const wall_coverage walls =
        visibility_pass_rasterize(&geometry, view, RASTER_IMAGE, buffers->tiled_rect,
                                  &(micro_target){buffers->ids, buffers->target.depths, buffers->tiled_rect.width},
                                  &renderer->blend_layers, renderer->profiler);
    if (!rasterizer_check(renderer->culler.rasterizer, error)) return false;

    const shading_context context = begin_shading(renderer, frame, view, layer, walls, traced);
    shade_image(renderer, &context, &geometry);
    *image = (pass_image){buffers->target, buffers->ids, &renderer->draws};
    return rasterizer_check(renderer->culler.rasterizer, error);
}

static bool draw_high_quality(frame_renderer *renderer, const frame_data *frame, error_info *error) {
    const quality_renderer_owner owner = {renderer, renderer->kernel, renderer->mipmaps, renderer->thread_count};
    if (!renderer->quality) renderer->quality = quality_renderer_create(owner, error);
    return renderer->quality &&
           quality_renderer_draw(renderer->quality, frame, &renderer->buffers.output, renderer->profiler, error);
}

static bool draw_default_quality(frame_renderer *renderer, const frame_data *frame, render_layer layer,
                                 error_info *error) {
    const image_buffer *output = &renderer->buffers.output;
    const view_frustum view = frustum_make_from_camera(&frame->camera, output->width, output->height);
    pass_image image;
    if (!renderer_draw_pass(renderer, frame, &view, layer, nullptr, &image, error)) return false;
    const image_buffer framebuffer = frame_target_get_image(&image.target);
    if (layer != LAYER_COLOR) {
        image_drop_alpha(&framebuffer, output);
        return true;
    }
    antialias_edges(&framebuffer, output);
    profiler_end_zone(renderer->profiler, PROFILE_ZONE_ANTIALIAS);
    return true;
}

const image_buffer *renderer_draw_frame(frame_renderer *renderer, const frame_data *frame, render_layer layer,
                                        int width, int height, error_info *error) {
    const image_buffer *output = &renderer->buffers.output;
    resize_buffers(&renderer->buffers, width, height);
    const bool is_traced = layer == LAYER_COLOR && frame->quality == QUALITY_HIGH;
    if (!(is_traced ? draw_high_quality(renderer, frame, error) : draw_default_quality(renderer, frame, layer, error)))
        return nullptr;
    if (layer != LAYER_COLOR) return output;
    if (frame->hud.enabled) hud_draw(output, renderer->font, frame);
    profiler_end_zone(renderer->profiler, PROFILE_ZONE_HUD);
    return output;
}
