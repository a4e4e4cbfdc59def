#include "render/effects/mirror_pass.h"

#include "render/effects/blend_pass.h"
#include "render/geometry/visibility_pass.h"
#include "render/image/antialias.h"
#include "render/image/simd.h"

#include <string.h>

/* All the mirrors of a frame have at most this many times the pixels of its image. */
static constexpr int MAX_AREA_RATIO = 3;
/* Ripples read this fraction of the image's height around a mirror. */
static constexpr float MARGIN_FRACTION = 0.01F;
/* An emptier puddle is too faint to show what it reflects. */
static constexpr float MIN_MIRRORING_PUDDLE_LEVEL = 0.06F;
/* The water itself, and whatever is level with it within this many meters, is not drawn in its mirror. */
static constexpr float SURFACE_TOLERANCE = 0.002F;

void mirror_buffers_free(mirror_buffers *buffers) {
    draw_list_free(&buffers->draws);
    mem_free(buffers->blend_layers.items);
    mem_free(buffers->translucent_triangles.items);
    surface_table_free(&buffers->surfaces);
    light_culler_free(&buffers->lights);
    mem_free(buffers->ids.items);
    mem_free(buffers->ground_pixels.items);
    mem_free(buffers->pixels.items);
    mem_free(buffers->depths.items);
    mem_free(buffers->antialiased.items);
    mem_free(buffers->sky.items);
}

/* Returns the pixels that a puddle can cover. Its water is within a circle of diameter 1 in the space of its part. */
static pixel_rect project_puddle(const view_frustum *view, const frame_data *frame, const blend_layer *layer) {
    constexpr int SIDE_COUNT = 12;
    const placed_part placed = instance_geometry_place_part(frame, layer->instance, layer->part);
    const float radius = 0.5F / cosf(GLM_PIf / SIDE_COUNT);
    vec3s prism[2 * SIDE_COUNT];
    for (int i = 0; i < COUNT_OF(prism); i++) {
        const float angle = (float)i * (float)(TAU / SIDE_COUNT);
        const float height = i < SIDE_COUNT ? placed.solid->bounds.min.y : placed.solid->bounds.max.y;
        prism[i] =
            transform_apply_to_point(&placed.transform, (vec3s){{radius * cosf(angle), height, radius * sinf(angle)}});
    }
    return pixel_rect_intersect(frustum_project_aabb(view, &layer->bounds),
                                frustum_project_points(view, prism, COUNT_OF(prism)));
}

static void request_puddles(mirror_set *mirrors, const frame_data *frame, const blend_layer_list *layers) {
    for (int i = 0; i < layers->count; i++) {
        const blend_layer *layer = &layers->items[i];
        if (!blend_layer_is_puddle(layer)) continue;
        const pixel_rect pixels = project_puddle(mirrors->view, frame, layer);
        if (pixels.width > 0) mirror_set_request(mirrors, kernel_expand_to_tiles(pixels), layer->bounds.max.y);
    }
}

static view_frustum make_mirror_view(const view_frustum *view, const planar_mirror *mirror, bool is_halved) {
    const int margin = (int)(MARGIN_FRACTION * (float)view->height) + 1;
    const pixel_rect rect = mirror->rect;
    const int flipped_top = view->height - (rect.y + rect.height);
    view_frustum mirrored = frustum_mirror(view, (mirror->min_height + mirror->max_height) / 2);
    mirrored.mirror_height = mirror->max_height + SURFACE_TOLERANCE;
    mirrored = frustum_crop(&mirrored, (pixel_rect){rect.x - margin, flipped_top - margin, rect.width + 2 * margin,
                                                    rect.height + 2 * margin});
    if (is_halved) mirrored = frustum_halve(&mirrored);
    return frustum_crop(&mirrored, kernel_expand_to_tiles((pixel_rect){0, 0, mirrored.width, mirrored.height}));
}

static void antialias_in_place(mirror_buffers *buffers, const image_buffer *framebuffer) {
    const int pixel_count = framebuffer->width * framebuffer->height;
    VEC_RESERVE(buffers->antialiased, 3 * pixel_count + 1);
    const image_buffer rgb = {framebuffer->width, framebuffer->height, 3, buffers->antialiased.items};
    antialias_edges(framebuffer, &rgb);
    for (int i = 0; i < pixel_count; i++) memcpy(&framebuffer->pixels[4 * i], &rgb.pixels[3 * i], 4);
}

static void swap_translucent_triangles(mirror_buffers *buffers, triangle_culler *culler) {
    const translucent_triangle_list previous = culler->translucent_triangles;
    culler->translucent_triangles = buffers->translucent_triangles;
    buffers->translucent_triangles = previous;
}

static void draw_mirror(mirror_buffers *buffers, const overlay_pass *image_pass, geometry_pass geometry,
                        const view_frustum *view, uint32_t *pixels) {
    const int padded_count = view->width * view->height + KERNEL_MAX_LANES;
    VEC_RESERVE(buffers->ids, padded_count);
    VEC_RESERVE(buffers->depths, padded_count);
    geometry.draws = &buffers->draws;
    swap_translucent_triangles(buffers, geometry.culler);
    const visibility_region region = {
        {0, 0, view->width, view->height}, buffers->ids.items, view->width, .mode = COMPOSITE_OPAQUE};
    const wall_coverage walls = visibility_pass_rasterize(
        &geometry, view, RASTER_MIRROR, region.rect,
        &(micro_target){buffers->ids.items, buffers->depths.items, view->width}, &buffers->blend_layers, nullptr);

    shading_context context = *image_pass->context;
    context.view = view;
    context.rasterized_cells = walls.rasterized_cells;
    context.raycast_cells = walls.raycast_cells;
    context.draws = &buffers->draws;
    context.surfaces = &buffers->surfaces;
    context.lights = &buffers->lights;
    context.mirrors = nullptr;
    context.streaks = nullptr;
    context.contacts = nullptr;
    context.constants.sun_pixels_per_texel *= 2;
    context.emissions = nullptr;
    surface_table_reset(context.surfaces,
                        (surface_inputs){context.frame, view, context.draws, geometry.meshes, geometry.mipmaps});
    light_culler_begin(context.lights, context.frame, view);

    const frame_target target = {view->width, view->height, pixels, buffers->depths.items};
    const image_buffer framebuffer = frame_target_get_image(&target);
    const overlay_pass pass = {image_pass->kernel, &context, &target};
    sky_pass_draw(&buffers->sky, &pass, pass.kernel->shade_region(&context, &region, &target));
    blend_pass_draw_layers(&pass, &geometry, &buffers->blend_layers);
    billboards_draw(&pass);
    antialias_in_place(buffers, &framebuffer);
    swap_translucent_triangles(buffers, geometry.culler);
}

static void draw_mirrors(mirror_buffers *buffers, const overlay_pass *pass, const geometry_pass *geometry) {
    const mirror_set *set = pass->context->mirrors;
    const int max_pixel_count = MAX_AREA_RATIO * set->view->width * set->view->height;
    int count = 0, pixel_count = 0;
    for (; count < set->mirrors.count && pixel_count < max_pixel_count; count++) {
        planar_mirror *mirror = &set->mirrors.items[count];
        mirror->view = make_mirror_view(set->view, mirror, false);
        pixel_count += mirror->view.width * mirror->view.height;
    }
    VEC_RESERVE(buffers->pixels, pixel_count + KERNEL_MAX_LANES);
    uint32_t *pixels = buffers->pixels.items;
    for (int i = 0; i < count; i++) {
        planar_mirror *mirror = &set->mirrors.items[i];
        draw_mirror(buffers, pass, *geometry, &mirror->view, pixels);
        mirror->pixels = pixels;
        pixels += mirror->view.width * mirror->view.height;
    }
}

/* Averages each 2 x 2 pixels into its first, which hides the steps that a magnified image would show. */
SIMD_TARGET_CLONES static void blur_mirror(view_frustum *view, uint32_t *pixels) {
    uint8_t *bytes = (uint8_t *)pixels;
    const ptrdiff_t stride = 4 * view->width, count = stride * (view->height - 1) - 4;
    for (ptrdiff_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)((bytes[i] + bytes[i + 4] + bytes[i + stride] + bytes[i + stride + 4] + 2) / 4);
    view->center = glms_vec2_subs(view->center, 0.5F);
}

void mirror_pass_draw_ground(mirror_buffers *buffers, const overlay_pass *pass, const geometry_pass *geometry) {
    constexpr int BLUR_PASS_COUNT = 2; /* Two boxes make a tent filter. */
    constexpr float MAX_SNOW_COVER = 0.98F;
    const shading_context *context = pass->context;
    const scene_terrain *terrain = context->frame->terrain;
    const view_frustum *view = context->view;
    const bool has_ground = terrain->ground != GROUND_NONE && terrain->kit.tile_count == 0 && view->position.y > 0;
    if (!has_ground || !context->constants.has_puddles || context->constants.snow_cover > MAX_SNOW_COVER) return;
    const float horizon = view->center.y + view->focal_length * view->forward.y / MAX(view->up.y, FLT_EPSILON);
    const int top = (int)CLAMP(horizon, 0.0F, (float)view->height);
    if (top == view->height) return;
    planar_mirror *mirror = &context->mirrors->ground;
    mirror->rect = kernel_expand_to_tiles((pixel_rect){0, top, view->width, view->height - top});
    mirror->view = make_mirror_view(view, mirror, true);
    VEC_RESERVE(buffers->ground_pixels, mirror->view.width * mirror->view.height + KERNEL_MAX_LANES);
    draw_mirror(buffers, pass, *geometry, &mirror->view, buffers->ground_pixels.items);
    for (int i = 0; i < BLUR_PASS_COUNT; i++) blur_mirror(&mirror->view, buffers->ground_pixels.items);
    mirror->pixels = buffers->ground_pixels.items;
}

pixel_rect mirror_pass_draw(mirror_buffers *buffers, const overlay_pass *pass, const geometry_pass *geometry,
                            const blend_layer_list *layers, const visibility_region *opaque_region) {
    mirror_set *mirrors = pass->context->mirrors;
    const shading_constants *constants = &pass->context->constants;
    if (constants->puddle_level * (1 - constants->snow_cover) > MIN_MIRRORING_PUDDLE_LEVEL)
        request_puddles(mirrors, pass->context->frame, layers);
    mirror_set_end_requests(mirrors);
    if (mirrors->mirrors.count > 0) draw_mirrors(buffers, pass, geometry);
    pixel_rect sky = {};
    for (int i = 0; i < mirrors->deferred_tiles.count; i++) {
        visibility_region region = *opaque_region;
        region.rect = mirrors->deferred_tiles.items[i];
        region.ids += region.rect.y * region.id_stride + region.rect.x;
        sky = pixel_rect_unite(sky, pass->kernel->shade_region(pass->context, &region, pass->target));
    }
    return sky;
}
