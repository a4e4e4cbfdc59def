#include "render/effects/blend_pass.h"

static constexpr int WINDOW_SIZE = 256;
static constexpr float MAX_HERO_OPACITY = 0.85F;
/* The fractions of the hero's upper body that are hidden when it starts to show through, and when it fully does. */
static constexpr float MIN_HIDDEN_FRACTION = 0.3F;
static constexpr float MAX_HIDDEN_FRACTION = 0.7F;

typedef struct {
    uint32_t ids[WINDOW_SIZE * WINDOW_SIZE + MICRO_SPAN_WIDTH];
    float depths[WINDOW_SIZE * WINDOW_SIZE + MICRO_SPAN_WIDTH];
} window_buffers;

/* Rasterizes `layer_count` `layers` together, and composites them as `style` says. */
static void draw_layer_group(const overlay_pass *pass, const geometry_pass *geometry, const blend_layer *layers,
                             int layer_count, const aabb *bounds, visibility_region style, window_buffers *buffers) {
    const view_frustum *view = pass->context->view;
    const pixel_rect pixels = frustum_project_aabb(view, bounds);
    const int right = pixels.x + pixels.width, bottom = pixels.y + pixels.height;
    for (int y = pixels.y & -TILE_HEIGHT; y < bottom; y += WINDOW_SIZE) {
        for (int x = pixels.x & -TILE_WIDTH; x < right; x += WINDOW_SIZE) {
            style.rect = (pixel_rect){x, y, MIN(WINDOW_SIZE, right - x), MIN(WINDOW_SIZE, bottom - y)};
            const view_frustum window = frustum_crop(view, style.rect);
            rasterizer_begin(geometry->culler->rasterizer, RASTER_BLEND_WINDOW, WINDOW_SIZE, WINDOW_SIZE);
            triangle_culler_begin(geometry->culler, &window);
            for (int i = 0; i < layer_count; i++) instance_geometry_submit_layer(geometry, &layers[i]);
            triangle_culler_end(geometry->culler, &(micro_target){buffers->ids, buffers->depths, WINDOW_SIZE});
            style.ids = buffers->ids;
            style.id_stride = WINDOW_SIZE;
            pass->kernel->shade_region(pass->context, &style, pass->target);
        }
    }
}

/* Farthest first. Ties keep the order in which the layers were deferred, whatever qsort does. */
static int compare_layers(const void *first, const void *second) {
    const blend_layer *a = first, *b = second;
    return a->depth != b->depth ? THREE_WAY_COMPARE(b->depth, a->depth) : THREE_WAY_COMPARE(a->order, b->order);
}

static void draw_deferred_layers(const overlay_pass *pass, const geometry_pass *geometry, blend_layer_list *layers) {
    const render_layer output = pass->context->layer;
    if (layers->count == 0) return;
    VEC_SORT(*layers, compare_layers);
    window_buffers *buffers = mem_realloc(nullptr, 1, sizeof *buffers);
    for (int i = 0; i < layers->count; i++) {
        const blend_layer *layer = &layers->items[i];
        const bool is_puddle = blend_layer_is_puddle(layer);
        if (is_puddle && output != LAYER_COLOR && output != LAYER_WET) continue;
        const visibility_region style = {.mode = COMPOSITE_IN_FRONT,
                                         .opacity = output == LAYER_IDS ? 1 : layer->instance->opacity,
                                         .keeps_surface_ids = is_puddle};
        draw_layer_group(pass, geometry, layer, 1, &layer->bounds, style, buffers);
    }
    mem_free(buffers);
}

static void composite_layer(pixel_rect rect, const uint32_t *ids, const void *context) {
    const overlay_pass *pass = context;
    const visibility_region region = {rect, ids, A_BUFFER_SIZE, COMPOSITE_IN_FRONT, .opacity = 1};
    pass->kernel->shade_region(pass->context, &region, pass->target);
}

void blend_pass_draw_layers(const overlay_pass *pass, const geometry_pass *geometry, blend_layer_list *layers) {
    draw_deferred_layers(pass, geometry, layers);
    a_buffer_resolve_layers(&geometry->culler->translucent_triangles, pass->target->width, pass->target->height,
                            composite_layer, pass);
}

/* Returns the fraction of a grid of points over the hero's upper body that something nearer than the hero covers. */
static float compute_hidden_fraction(const overlay_pass *pass, const aabb *body) {
    constexpr int GRID_SIZE = 12;
    const view_frustum *view = pass->context->view;
    const vec3s center = aabb_get_center(body);
    const float height = body->max.y - body->min.y, radius = height / 4;
    int hidden_count = 0;
    for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) {
        const int column = i % GRID_SIZE, row = i / GRID_SIZE;
        const float across = (float)column / (GRID_SIZE - 1) - 0.5F, upward = ((float)row + across) / GRID_SIZE;
        const vec3s point = glms_vec3_add(vec3_make(center.x, body->max.y * (0.35F + 0.55F * upward), center.z),
                                          glms_vec3_scale(view->right, across * radius));
        const vec3s projected = frustum_project_point(view, point);
        const int pixel_index = frustum_find_pixel_index(view, projected);
        hidden_count += pixel_index >= 0 && pass->target->depths[pixel_index] < projected.z - 1.5F * radius;
    }
    return (float)hidden_count / (GRID_SIZE * GRID_SIZE);
}

void blend_pass_reveal_hero(const overlay_pass *pass, const geometry_pass *geometry) {
    const frame_data *frame = pass->context->frame;
    if (!frame->camera.follows_hero || !frame->hero.is_present) return;
    blend_layer_list limbs = {};
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < frame->instance_count && frame->instances[i].is_hero; i++) {
        const aabb limb_bounds = instance_geometry_compute_bounds(&frame->instances[i]);
        aabb_include_box(&bounds, &limb_bounds);
        VEC_PUSH(limbs, (blend_layer){.instance = &frame->instances[i]});
    }
    const vec3s position = vec3_make(frame->hero.position.x, 0, frame->hero.position.z);
    const aabb body = {position, {{position.x, bounds.max.y, position.z}}};
    const float strength =
        glm_smoothstep(MIN_HIDDEN_FRACTION, MAX_HIDDEN_FRACTION, compute_hidden_fraction(pass, &body));
    if (strength > 0) {
        window_buffers *buffers = mem_realloc(nullptr, 1, sizeof *buffers);
        const visibility_region style = {
            .mode = COMPOSITE_BEHIND, .opacity = pass->context->layer == LAYER_COLOR ? MAX_HERO_OPACITY * strength : 1};
        draw_layer_group(pass, geometry, limbs.items, limbs.count, &bounds, style, buffers);
        mem_free(buffers);
    }
    mem_free(limbs.items);
}
