#include "render/quality/lens_sprites.h"

#include "render/image/simd.h"
#include "render/quality/disc_filter.h"

#include <limits.h>

static constexpr int MAX_VERTEX_COUNT = 6;
static constexpr int CHANNEL_COUNT = 3;
/* Rows of pixels in a job. */
static constexpr int BAND_HEIGHT = 192;

/* One triangle, or the two of a quad. */
typedef struct {
    overlay_style style;
    overlay_vertex vertices[MAX_VERTEX_COUNT];
    int vertex_count;
} sprite;

typedef struct {
    frame_target target; /* It is first, because collect_triangle receives only its address. */
    VEC(sprite) sprites;
    const overlay_pass *pass;
    const thin_lens *lens;
} sprite_list;

typedef struct {
    VEC(uint32_t) pixels;
    VEC(float) depths;
    float_plane input, visibilities;
    /* Of the sprite's value over the lens: its coverage, or for each channel the light that it adds. */
    float_plane means[CHANNEL_COUNT], mean_squares[CHANNEL_COUNT];
} sprite_buffers;

const frame_data *lens_sprites_remove(spriteless_frame *storage, const frame_data *frame) {
    storage->lights.count = 0;
    for (int i = 0; i < frame->point_light_count; i++)
        VEC_PUSH(storage->lights, (frame_light){.light = frame->point_lights[i].light});
    frame_data *copy = &storage->frame;
    *copy = *frame;
    copy->point_lights = storage->lights.items;
    copy->hero.torch.flame_visibility = 0;
    copy->shatter.spark_count = 0;
    copy->weather.render_params.rain_count = copy->weather.render_params.snow_count = 0;
    return copy;
}

/* It replaces the kernel's draw_overlay. The second triangle of a quad starts with the diagonal that ends the first. */
static void collect_triangle(const view_frustum *, const overlay_style *style, const overlay_vertex vertices[3],
                             const frame_target *target) {
    sprite_list *list = (sprite_list *)target;
    const sprite *previous = list->sprites.count > 0 ? &list->sprites.items[list->sprites.count - 1] : nullptr;
    const bool completes_quad = previous && previous->vertex_count < MAX_VERTEX_COUNT &&
                                glms_vec3_eqv(previous->vertices[0].position, vertices[0].position) &&
                                glms_vec3_eqv(previous->vertices[2].position, vertices[1].position);
    if (!completes_quad) VEC_PUSH(list->sprites, (sprite){.style = *style});
    sprite *last = &list->sprites.items[list->sprites.count - 1];
    for (int i = 0; i < 3; i++) last->vertices[last->vertex_count++] = vertices[i];
}

static bool is_additive(const overlay_style *style) {
    return style->shape != OVERLAY_FLAKE && style->shape != OVERLAY_STREAK;
}

/* Returns the pixels of `limits` that `item` may cover, and sets `depth` to its mean depth. */
static pixel_rect project_sprite(const view_frustum *view, const sprite *item, pixel_rect limits, float *depth) {
    vec2s min = {{INFINITY, INFINITY}}, max = {{-INFINITY, -INFINITY}};
    *depth = 0;
    for (int i = 0; i < item->vertex_count; i++) {
        const vec3s projected = frustum_project_point(view, item->vertices[i].position);
        if (!(projected.z >= view->near)) return (pixel_rect){};
        const vec2s pixel = {{projected.x, projected.y}};
        min = glms_vec2_minv(min, pixel);
        max = glms_vec2_maxv(max, pixel);
        *depth += projected.z / (float)item->vertex_count;
    }
    const float left = MAX(floorf(min.x), (float)limits.x), right = MIN(ceilf(max.x), (float)(limits.x + limits.width));
    const float top = MAX(floorf(min.y), (float)limits.y),
                bottom = MIN(ceilf(max.y), (float)(limits.y + limits.height));
    if (!(left < right && top < bottom)) return (pixel_rect){};
    return (pixel_rect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

/* Returns the mean blur radius along the edges of what hides a sprite at `depth` in `rect`, or 0 if there are none. */
SIMD_TARGET_CLONES static float measure_occluder_radius(const sprite_list *list, pixel_rect rect, float depth) {
    const frame_target *target = list->pass->target;
    float sum = 0;
    int edge_count = 0;
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        const float *row = &target->depths[y * target->width + rect.x], *above = y > rect.y ? row - target->width : row;
        const bool is_first_hidden = row[0] < depth;
        int difference_count = 0;
        for (int x = 0; x < rect.width; x++)
            difference_count += ((row[x] < depth) != is_first_hidden) | ((above[x] < depth) != is_first_hidden);
        for (int x = 0; x < rect.width && difference_count > 0; x++) {
            const float left = row[MAX(x - 1, 0)], nearest = MIN(row[x], MIN(left, above[x]));
            if (nearest >= depth || MAX(row[x], MAX(left, above[x])) < depth) continue;
            sum += thin_lens_clamp_radius(list->lens, thin_lens_compute_signed_radius(list->lens, nearest));
            edge_count++;
        }
    }
    return edge_count > 0 ? sum / (float)edge_count : 0;
}

/* Sets `visibilities` over `rect` to the depth test of `depth`, blurred by `radius`. A `radius` of 0 passes it. */
static void compute_visibilities(const frame_target *target, pixel_rect rect, float depth, float radius,
                                 sprite_buffers *buffers) {
    constexpr float ANTIALIASING_RADIUS = 0.9F;
    if (radius == 0) {
        float *visibilities = float_plane_resize(&buffers->visibilities, rect);
        for (int i = 0; i < pixel_rect_get_area(rect); i++) visibilities[i] = 1;
        return;
    }
    const float filter_radius = MAX(radius, ANTIALIASING_RADIUS);
    const pixel_rect source = disc_filter_expand_rect(rect, filter_radius);
    float *values = float_plane_resize(&buffers->input, source);
    for (int y = source.y; y < source.y + source.height; y++) {
        const float *row = &target->depths[CLAMP(y, 0, target->height - 1) * target->width];
        for (int x = source.x; x < source.x + source.width; x++)
            *values++ = row[CLAMP(x, 0, target->width - 1)] < depth ? 0 : 1;
    }
    disc_filter_apply(&buffers->input, filter_radius, rect, &buffers->visibilities);
}

/* Draws `item` on black into `buffers->pixels`, which covers `rect`. One that is not additive is drawn in white. */
static void rasterize_sprite(const overlay_pass *pass, const sprite *item, pixel_rect rect, sprite_buffers *buffers) {
    const int padded_count = pixel_rect_get_area(rect) + KERNEL_MAX_LANES;
    memset(VEC_RESERVE(buffers->pixels, padded_count), 0, (size_t)padded_count * sizeof(uint32_t));
    VEC_RESERVE(buffers->depths, padded_count);
    for (int i = 0; i < padded_count; i++) buffers->depths.items[i] = INFINITY;
    const view_frustum window = frustum_crop(pass->context->view, rect);
    const frame_target target = {rect.width, rect.height, buffers->pixels.items, buffers->depths.items};
    overlay_style style = item->style;
    if (!is_additive(&style)) style.color = glms_vec3_one();
    for (int i = 0; i < item->vertex_count; i += 3)
        pass->kernel->draw_overlay(&window, &style, &item->vertices[i], &target);
}

/* Sets the moments of `channel` over `rect`, from the pixels of `source`. */
static void blur_channel(sprite_buffers *buffers, int channel, pixel_rect source, float radius, pixel_rect rect) {
    float *values = float_plane_resize(&buffers->input, source);
    const int count = pixel_rect_get_area(source);
    for (int i = 0; i < count; i++)
        values[i] = (float)(buffers->pixels.items[i] >> CHAR_BIT * channel & UINT8_MAX) * (1.0F / UINT8_MAX);
    disc_filter_apply(&buffers->input, radius, rect, &buffers->means[channel]);
    for (int i = 0; i < count; i++) values[i] *= values[i];
    disc_filter_apply(&buffers->input, radius, rect, &buffers->mean_squares[channel]);
}

/* A sharp sprite turns a pixel into `background` + `gain` * value. The mean of its square, which is nearly linear
 * light, follows from the mean and the mean square of the value. */
SIMD_TARGET_CLONES static void composite_channel(const frame_target *target, const overlay_style *style,
                                                 const sprite_buffers *buffers, int channel) {
    const pixel_rect rect = buffers->visibilities.rect;
    const int plane = is_additive(style) ? channel : 0, shift = CHAR_BIT * channel;
    const float color = is_additive(style) ? 1 : style->color.raw[channel], opacity = is_additive(style) ? 0 : 1;
    const float min_gain = style->shape == OVERLAY_FLAKE ? 0 : -1;
    for (int y = 0; y < rect.height; y++) {
        uint32_t *restrict pixels = &target->pixels[(rect.y + y) * target->width + rect.x];
        const float *means = &buffers->means[plane].values.items[y * rect.width];
        const float *mean_squares = &buffers->mean_squares[plane].values.items[y * rect.width];
        const float *visibilities = &buffers->visibilities.values.items[y * rect.width];
        for (int x = 0; x < rect.width; x++) {
            const float background = (float)(int)(pixels[x] >> shift & UINT8_MAX) * (1.0F / UINT8_MAX);
            const float difference = color - opacity * background;
            /* The greater of the two, without the branch that would prevent vectorization. */
            const float gain = 0.5F * (difference + min_gain + fabsf(difference - min_gain));
            const float change = gain * (2 * background * means[x] + gain * mean_squares[x]);
            const int level =
                (int)(sqrtf(fabsf(background * background + visibilities[x] * change)) * UINT8_MAX + 0.5F);
            pixels[x] = (pixels[x] & ~((uint32_t)UINT8_MAX << shift)) | (uint32_t)MIN(level, UINT8_MAX) << shift;
        }
    }
}

static void draw_sprite(const sprite_list *list, const sprite *item, pixel_rect band, sprite_buffers *buffers) {
    const frame_target *target = list->pass->target;
    const pixel_rect image = {0, 0, target->width, target->height};
    float depth;
    const pixel_rect bounds =
        project_sprite(list->pass->context->view, item, disc_filter_expand_rect(image, list->lens->max_radius), &depth);
    if (bounds.width == 0) return;
    const float radius = thin_lens_clamp_radius(list->lens, thin_lens_compute_signed_radius(list->lens, depth));
    const pixel_rect blurred = disc_filter_expand_rect(bounds, radius);
    if (!pixel_rect_overlaps(blurred, band)) return;
    const pixel_rect rect = pixel_rect_intersect(blurred, band);
    const float occluder_radius = measure_occluder_radius(list, pixel_rect_intersect(blurred, image), depth);
    if (occluder_radius == 0 && target->depths[rect.y * target->width + rect.x] < depth) return;
    compute_visibilities(target, rect, depth, occluder_radius, buffers);
    const pixel_rect source = pixel_rect_intersect(bounds, disc_filter_expand_rect(rect, radius));
    rasterize_sprite(list->pass, item, source, buffers);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (channel == 0 || is_additive(&item->style)) blur_channel(buffers, channel, source, radius, rect);
        composite_channel(target, &item->style, buffers, channel);
    }
}

static void draw_band(void *context, int band_index, int) {
    const sprite_list *list = context;
    const frame_target *target = list->pass->target;
    const int top = band_index * BAND_HEIGHT;
    const pixel_rect band = {0, top, target->width, MIN(BAND_HEIGHT, target->height - top)};
    sprite_buffers buffers = {};
    for (int i = 0; i < list->sprites.count; i++) draw_sprite(list, &list->sprites.items[i], band, &buffers);
    mem_free(buffers.pixels.items);
    mem_free(buffers.depths.items);
    mem_free(buffers.input.values.items);
    mem_free(buffers.visibilities.values.items);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        mem_free(buffers.means[channel].values.items);
        mem_free(buffers.mean_squares[channel].values.items);
    }
}

void lens_sprites_draw(const overlay_pass *pass, const thin_lens *lens, thread_pool *threads) {
    sprite_list list = {.pass = pass, .lens = lens};
    shading_kernel kernel = *pass->kernel;
    kernel.draw_overlay = collect_triangle;
    /* The sun, the moon and the stars are at the depth of the sky, so the passes have drawn them. */
    frame_data frame = *pass->context->frame;
    frame.lighting.has_sky = false;
    shading_context context = *pass->context;
    context.frame = &frame;
    billboards_draw(&(overlay_pass){&kernel, &context, &list.target});
    precipitation_draw(&(overlay_pass){&kernel, pass->context, &list.target});
    thread_pool_run_jobs(threads, (pass->target->height + BAND_HEIGHT - 1) / BAND_HEIGHT, draw_band, &list);
    mem_free(list.sprites.items);
}
