#include "render/geometry/triangle_culler.h"

#include "render/image/simd.h"

#include <string.h>

/* Triangles are clipped to this many pixels around the image. A narrow band keeps GL's depth planes accurate. */
static constexpr float GUARD_BAND = 2048;
static constexpr int CLIP_PLANE_COUNT = 6;
/* A mirrored view clips triangles this many meters under its mirror, so that no gap opens where they meet it. */
static constexpr float MIRROR_CLIP_DEPTH = 0.05F;

typedef struct {
    vec3s screen;     /* (x * w, y * w, depth) */
    vec3s attributes; /* (u, v, alpha) */
} clip_vertex;

/* Each plane adds at most one vertex, and so does a mirror. */
typedef struct {
    clip_vertex vertices[3 + CLIP_PLANE_COUNT + 1];
    int count;
} clip_polygon;

void triangle_culler_free(triangle_culler *culler) {
    mem_free(culler->vertices.items);
    raster_bands_free(&culler->bands);
    mem_free(culler->translucent_triangles.items);
}

static bool is_discarding(const raster_discard *discard) {
    return discard->alpha_cutoff > 0 || discard->coverage < RASTER_FULL_COVERAGE;
}

void triangle_culler_begin(triangle_culler *culler, const view_frustum *view) {
    culler->view = view;
    const pixel_rect bounds = rasterizer_get_bounds(culler->rasterizer);
    raster_bands_begin(&culler->bands, bounds.width, bounds.height);
    culler->discard = (raster_discard){.coverage = RASTER_FULL_COVERAGE};
    culler->is_translucent = false;
}

void triangle_culler_flush(triangle_culler *culler) {
    if (culler->batch_count == 0) return;
    rasterizer_draw(culler->rasterizer, culler->batch, culler->batch_attributes, culler->batch_count,
                    is_discarding(&culler->discard) ? &culler->discard : nullptr);
    culler->batch_count = 0;
}

void triangle_culler_set_discard(triangle_culler *culler, raster_discard discard) {
    const raster_discard *current = &culler->discard;
    const bool is_same_sampler = discard.sampler.wrap_u == current->sampler.wrap_u &&
                                 discard.sampler.wrap_v == current->sampler.wrap_v &&
                                 discard.sampler.is_nearest == current->sampler.is_nearest;
    if (discard.mask != current->mask || discard.coverage != current->coverage ||
        discard.alpha_cutoff != current->alpha_cutoff || !is_same_sampler)
        triangle_culler_flush(culler);
    culler->discard = discard;
    culler->is_translucent = false;
}

static inline vec3s get_position(const vertex_stream *stream, int index) {
    return *(const vec3s *)((const char *)stream->positions + (size_t)index * stream->stride);
}

/* Both kinds of projection, in a form without branches: w = max(`w_scale` * depth, `min_w`), and z in normalized
 * device coordinates = `z_offset` + `z_per_depth` * depth + `z_per_inverse_w` / w. */
typedef struct {
    float w_scale, min_w, z_offset, z_per_depth, z_per_inverse_w;
    float near, far, max_x, max_y;
} projection;

static inline projection make_projection(const view_frustum *view) {
    const float near = view->near, far = view->far;
    const float max_x = (float)view->width + GUARD_BAND, max_y = (float)view->height + GUARD_BAND;
    if (view->is_orthographic)
        return (projection){0, 1, -(far + near) / (far - near), 2 / (far - near), 0, near, far, max_x, max_y};
    return (projection){1, near / 2, 1, 0, -2 * near, near, far, max_x, max_y};
}

static inline projected_vertex project_vertex(const projection *view, float scaled_x, float scaled_y, float depth) {
    const float inverse_w = 1 / MAX(view->w_scale * depth, view->min_w);
    const float x = scaled_x * inverse_w, y = scaled_y * inverse_w;
    const float max_x = view->max_x, max_y = view->max_y;
    const float clamped_x = CLAMP(x, -GUARD_BAND, max_x), clamped_y = CLAMP(y, -GUARD_BAND, max_y);
    const bool is_inside = (depth >= view->near) & (depth <= view->far) & (x == clamped_x) & (y == clamped_y);
    /* The offset makes truncation round to the nearest subpixel. */
    constexpr float OFFSET = GUARD_BAND * RASTER_SUBPIXELS + 0.5F;
    constexpr int32_t BIAS = (int32_t)GUARD_BAND * RASTER_SUBPIXELS + RASTER_SUBPIXELS / 2;
    return (projected_vertex){{(int32_t)(clamped_x * RASTER_SUBPIXELS + OFFSET) - BIAS,
                               (int32_t)(clamped_y * RASTER_SUBPIXELS + OFFSET) - BIAS,
                               view->z_offset + view->z_per_depth * depth + view->z_per_inverse_w * inverse_w},
                              !is_inside};
}

/* Returns the height over the mirror of `screen`, a result of the screen transform of the mirrored `view`. */
static float compute_mirror_clearance(const view_frustum *view, vec3s screen) {
    const float upward = (view->center.y * screen.z - screen.y) / view->focal_length;
    return view->position.y + view->forward.y * screen.z + view->up.y * upward - view->mirror_height;
}

static void mark_submerged_vertices(triangle_culler *culler, const affine_transform *transform) {
    for (int i = 0; i < culler->stream.count; i++) {
        const float height = transform_apply_to_point(transform, get_position(&culler->stream, i)).y;
        culler->vertices.items[i].needs_clipping |= height <= culler->view->mirror_height;
    }
}

SIMD_TARGET_CLONES void triangle_culler_set_mesh(triangle_culler *culler, vertex_stream stream,
                                                 const affine_transform *transform) {
    constexpr int GROUP_SIZE = 8;
    const projection view = make_projection(culler->view);
    const affine_transform to_screen = frustum_make_screen_transform(culler->view, transform);
    culler->stream = stream;
    culler->extras = nullptr;
    culler->to_screen = to_screen;
    VEC_RESERVE(culler->vertices, stream.count + GROUP_SIZE);
    /* Whole groups vectorize without a scalar remainder, which would be most of a fragment's vertices. */
    for (int first = 0; first < stream.count; first += GROUP_SIZE) {
        float xs[GROUP_SIZE], ys[GROUP_SIZE], zs[GROUP_SIZE];
#pragma GCC unroll 8
        for (int i = 0; i < GROUP_SIZE; i++) {
            const vec3s position = get_position(&stream, MIN(first + i, stream.count - 1));
            xs[i] = position.x;
            ys[i] = position.y;
            zs[i] = position.z;
        }
        projected_vertex *restrict vertices = &culler->vertices.items[first];
#pragma GCC unroll 1
        for (int i = 0; i < GROUP_SIZE; i++) {
            const vec3s screen = transform_apply_to_point(&to_screen, (vec3s){{xs[i], ys[i], zs[i]}});
            vertices[i] = project_vertex(&view, screen.x, screen.y, screen.z);
        }
    }
    if (culler->view->is_mirrored) mark_submerged_vertices(culler, transform);
}

/* `is_negative` is the sign of the area. */
static inline bool is_facing_kept(bool is_negative, cull_mode mode) {
    return (mode == CULL_NONE) | (is_negative == (mode == CULL_BACK));
}

/* Returns a distance that is negative on the side of clip plane `index` that is removed. A mirror's plane follows the
 * others. The side planes are `margin` pixels outside the image. */
static inline float compute_clip_distance(const view_frustum *view, vec3s screen, int index, float margin) {
    if (index == CLIP_PLANE_COUNT) return compute_mirror_clearance(view, screen) + MIRROR_CLIP_DEPTH;
    const float w = view->is_orthographic ? 1 : screen.z;
    const float distances[CLIP_PLANE_COUNT] = {screen.z - view->near, view->far - screen.z,
                                               screen.x + margin * w, ((float)view->width + margin) * w - screen.x,
                                               screen.y + margin * w, ((float)view->height + margin) * w - screen.y};
    return distances[index];
}

[[gnu::noinline]] static bool test_unclipped_triangle(const triangle_culler *culler, const int indices[3],
                                                      cull_mode mode) {
    vec3s screen[3];
    for (int i = 0; i < 3; i++) {
        screen[i] = transform_apply_to_point(&culler->to_screen, get_position(&culler->stream, indices[i]));
    }
    const view_frustum *view = culler->view;
    if (view->is_mirrored && compute_mirror_clearance(view, screen[0]) <= 0 &&
        compute_mirror_clearance(view, screen[1]) <= 0 && compute_mirror_clearance(view, screen[2]) <= 0)
        return false;
    /* Most triangles that a face of the torch's cube would clip lie wholly outside one plane. */
#pragma GCC unroll 6
    for (int plane = 0; plane < CLIP_PLANE_COUNT; plane++)
        if (compute_clip_distance(culler->view, screen[0], plane, 1) < 0 &&
            compute_clip_distance(culler->view, screen[1], plane, 1) < 0 &&
            compute_clip_distance(culler->view, screen[2], plane, 1) < 0)
            return false;
    for (int i = 0; culler->view->is_orthographic && i < 3; i++) screen[i].z = 1;
    const vec3s normal = vec3_compute_area_normal(screen[0], screen[1], screen[2]);
    return is_facing_kept(glms_vec3_dot(normal, screen[0]) < 0, mode);
}

static inline bool test_triangle(const triangle_culler *culler, const int indices[3], cull_mode mode) {
    const projected_vertex *vertices = culler->vertices.items;
    const projected_vertex *a = &vertices[indices[0]], *b = &vertices[indices[1]], *c = &vertices[indices[2]];
    if (a->needs_clipping | b->needs_clipping | c->needs_clipping)
        return test_unclipped_triangle(culler, indices, mode);
    const int64_t area = snapped_triangle_compute_doubled_area(&a->position, &b->position, &c->position);
    const pixel_rect box = snapped_triangle_compute_box(&a->position, &b->position, &c->position);
    return (area != 0) & is_facing_kept(area < 0, mode) &
           (MAX(box.x, 0) < MIN(box.x + box.width, culler->view->width)) &
           (MAX(box.y, 0) < MIN(box.y + box.height, culler->view->height));
}

bool triangle_culler_test(const triangle_culler *culler, const int indices[3], cull_mode mode) {
    return test_triangle(culler, indices, mode);
}

SIMD_TARGET_CLONES int triangle_culler_select(const triangle_culler *culler, const int *indices, int triangle_count,
                                              cull_mode mode, int *survivors) {
    int count = 0;
    for (int triangle = 0; triangle < triangle_count; triangle++) {
        survivors[count] = triangle;
        count += test_triangle(culler, &indices[3 * triangle], mode);
    }
    return count;
}

static inline void append_vertex(triangle_culler *culler, snapped_vertex vertex, uint32_t id) {
    constexpr int32_t OFFSET = RASTER_SUBPIXELS / 2 - RASTER_CENTER * RASTER_SUBPIXELS;
    constexpr float SCALE = 1.0F / (RASTER_HALF_RANGE * RASTER_SUBPIXELS);
    culler->batch[culler->batch_count] =
        (raster_vertex){(float)(vertex.x + OFFSET) * SCALE, (float)(vertex.y + OFFSET) * SCALE, vertex.z, id};
    culler->batch_count++;
}

/* Returns the index in the batch of the triangle's first vertex. */
static inline int append_triangle(triangle_culler *culler, const snapped_vertex vertices[3], uint32_t id) {
    if (culler->batch_count == CULLER_BATCH_VERTICES) triangle_culler_flush(culler);
    raster_bands_add_gl_box(&culler->bands, snapped_triangle_compute_box(&vertices[0], &vertices[1], &vertices[2]));
    for (int i = 0; i < 3; i++) append_vertex(culler, vertices[i], id);
    return culler->batch_count - 3;
}

/* Sends a triangle that needs no discard test to the rasterizer that suits its size. */
static inline void dispatch_triangle(triangle_culler *culler, const snapped_vertex *a, const snapped_vertex *b,
                                     const snapped_vertex *c, uint32_t id) {
    const pixel_rect box = snapped_triangle_compute_box(a, b, c);
    const pixel_rect pixels = pixel_rect_intersect(box, (pixel_rect){0, 0, culler->view->width, culler->view->height});
    const int64_t area = snapped_triangle_compute_doubled_area(a, b, c);
    if ((pixels.width == 0) | (area == 0)) return;
    if (micro_rasterizer_accepts(box, pixels)) {
        raster_bands_add_micro_triangle(&culler->bands, a, area < 0 ? c : b, area < 0 ? b : c, id, pixels);
    } else {
        append_triangle(culler, (snapped_vertex[]){*a, *b, *c}, id);
    }
}

/* One step of Sutherland-Hodgman. Each edge is cut from its inner end, so that neighbors get the same vertex. */
static clip_polygon clip_to_plane(const view_frustum *view, const clip_polygon *polygon, int plane) {
    clip_polygon result = {};
    for (int i = 0; i < polygon->count && result.count < COUNT_OF(result.vertices) - 1; i++) {
        const clip_vertex *ends[] = {&polygon->vertices[i], &polygon->vertices[(i + 1) % polygon->count]};
        const float distances[] = {compute_clip_distance(view, ends[0]->screen, plane, GUARD_BAND),
                                   compute_clip_distance(view, ends[1]->screen, plane, GUARD_BAND)};
        if (distances[0] >= 0) result.vertices[result.count++] = *ends[0];
        if ((distances[0] >= 0) == (distances[1] >= 0)) continue;
        const int inner = distances[0] < 0;
        const clip_vertex *from = ends[inner], *to = ends[1 - inner];
        const float fraction = distances[inner] / (distances[inner] - distances[1 - inner]);
        result.vertices[result.count++] = (clip_vertex){glms_vec3_lerp(from->screen, to->screen, fraction),
                                                        glms_vec3_lerp(from->attributes, to->attributes, fraction)};
    }
    return result;
}

/* The general path, for triangles that need clipping, texture coordinates or sorting. */
[[gnu::noinline]] static void clip_and_draw(triangle_culler *culler, const int indices[3], uint32_t id) {
    const view_frustum *view = culler->view;
    const vertex_stream *stream = &culler->stream;
    clip_polygon polygon = {.count = 3};
    bool needs_clipping = false;
    for (int i = 0; i < 3; i++) {
        polygon.vertices[i].screen = transform_apply_to_point(&culler->to_screen, get_position(stream, indices[i]));
        vec2s uv = {};
        if (stream->uvs) uv = *(const vec2s *)((const char *)stream->uvs + (size_t)indices[i] * stream->stride);
        polygon.vertices[i].attributes = (vec3s){{uv.x, uv.y, culler->extras ? culler->extras[indices[i]].alpha : 1}};
        needs_clipping |= culler->vertices.items[indices[i]].needs_clipping;
    }
    for (int plane = 0; needs_clipping && plane < CLIP_PLANE_COUNT + view->is_mirrored; plane++)
        polygon = clip_to_plane(view, &polygon, plane);
    const projection to_pixels = make_projection(view);
    for (int last = 2; last < polygon.count; last++) {
        const int fan[] = {0, last - 1, last};
        translucent_triangle triangle = {.id = id};
        raster_attributes attributes[3];
        for (int i = 0; i < 3; i++) {
            const vec3s screen = polygon.vertices[fan[i]].screen, values = polygon.vertices[fan[i]].attributes;
            triangle.vertices[i] = project_vertex(&to_pixels, screen.x, screen.y, screen.z).position;
            triangle.vertices[i].z = CLAMP(triangle.vertices[i].z, -1.0F, 1.0F);
            const float inverse_w = view->is_orthographic ? 1 : 1 / screen.z;
            attributes[i] =
                (raster_attributes){values.x * inverse_w, (1 - values.y) * inverse_w, inverse_w, values.z * inverse_w};
        }
        if (culler->is_translucent) {
            VEC_PUSH(culler->translucent_triangles, triangle);
        } else if (!is_discarding(&culler->discard)) {
            dispatch_triangle(culler, &triangle.vertices[0], &triangle.vertices[1], &triangle.vertices[2], id);
        } else {
            const int first = append_triangle(culler, triangle.vertices, id);
            memcpy(&culler->batch_attributes[first], attributes, sizeof attributes);
        }
    }
}

SIMD_TARGET_CLONES void triangle_culler_draw(triangle_culler *culler, const int indices[3], uint32_t id) {
    const projected_vertex *vertices = culler->vertices.items;
    const projected_vertex *a = &vertices[indices[0]], *b = &vertices[indices[1]], *c = &vertices[indices[2]];
    if (a->needs_clipping | b->needs_clipping | c->needs_clipping | is_discarding(&culler->discard) |
        culler->is_translucent) {
        clip_and_draw(culler, indices, id);
        return;
    }
    dispatch_triangle(culler, &a->position, &b->position, &c->position, id);
}

void triangle_culler_end(triangle_culler *culler, const micro_target *target) {
    triangle_culler_flush(culler);
    raster_bands_resolve(&culler->bands, culler->rasterizer, target);
}
