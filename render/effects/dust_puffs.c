/* Dust as soft particles: lit discs that face the camera, fade out near surfaces, and are blended back to front. */
#include "render/effects/overlay_pass.h"

static constexpr float MIN_OPACITY = 1.0F / 128;
static constexpr int OUTLINE_VERTEX_COUNT = 6;
/* Fractions of a puff's radius. */
static constexpr float VIEWER_OFFSET = 0.5F;
static constexpr float FADE_DEPTH = 0.9F;

/* A hexagon around the unit disc. */
static const vec2s OUTLINE[OUTLINE_VERTEX_COUNT] = {{{1.155F, 0}},  {{0.578F, 1}},   {{-0.578F, 1}},
                                                    {{-1.155F, 0}}, {{-0.578F, -1}}, {{0.578F, -1}}};

typedef struct {
    float depth;
    int index;
} sorted_puff;

static int compare_back_to_front(const void *first_item, const void *second_item) {
    const sorted_puff *first = first_item, *second = second_item;
    if (first->depth != second->depth) return THREE_WAY_COMPARE(second->depth, first->depth);
    return THREE_WAY_COMPARE(first->index, second->index);
}

static void draw_puff(const overlay_pass *pass, const frame_dust_puff *puff, float depth) {
    const view_frustum *view = pass->context->view;
    /* A puff fades out before the camera enters it. */
    const float near_fade = view->is_orthographic ? 1 : CLAMP(depth / puff->radius - 1, 0.0F, 1.0F);
    overlay_style style = {OVERLAY_DUST, .opacity = puff->opacity * near_fade, .parameter = puff->variant,
                           .fade_depth = FADE_DEPTH * puff->radius};
    if (style.opacity < MIN_OPACITY) return;
    pass->kernel->light_dust(pass->context, puff, &style);
    const vec3s offset =
        glms_vec3_scale_as(frustum_compute_view_vector(view, puff->position), VIEWER_OFFSET * puff->radius);
    const vec3s center = glms_vec3_add(puff->position, offset);
    overlay_vertex vertices[OUTLINE_VERTEX_COUNT];
    for (int i = 0; i < OUTLINE_VERTEX_COUNT; i++) {
        const vec3s direction =
            glms_vec3_add(glms_vec3_scale(view->right, OUTLINE[i].x), glms_vec3_scale(view->up, OUTLINE[i].y));
        vertices[i] = (overlay_vertex){glms_vec3_add(center, glms_vec3_scale(direction, puff->radius)), OUTLINE[i]};
    }
    overlay_pass_draw_polygon(pass, &style, vertices, OUTLINE_VERTEX_COUNT);
}

void dust_puffs_draw(const overlay_pass *pass) {
    const frame_shatter *shatter = &pass->context->frame->shatter;
    const view_frustum *view = pass->context->view;
    VEC(sorted_puff) puffs = {};
    for (int i = 0; i < shatter->dust_puff_count; i++) {
        const frame_dust_puff *puff = &shatter->dust_puffs[i];
        if (frustum_may_sample_sphere(view, puff->position, (1 + VIEWER_OFFSET) * puff->radius))
            VEC_PUSH(puffs, (sorted_puff){frustum_compute_depth(view, puff->position), i});
    }
    VEC_SORT(puffs, compare_back_to_front);
    for (int i = 0; i < puffs.count; i++)
        draw_puff(pass, &shatter->dust_puffs[puffs.items[i].index], puffs.items[i].depth);
    mem_free(puffs.items);
}
