#include "render/quality/variable_blur.h"

#include "render/image/simd.h"
#include "render/shading/kernel/color.h"
#include "render/trace/pixel_storage.h"

static constexpr int PLANE_COUNT = 5;

typedef struct {
    const variable_blur *blur;
    const frame_target *image;
    blur_tap_source *append_taps;
    const void *context;
} blur_job;

typedef struct {
    vec3v radiance;
    f32v weight;
} weighted_sum;

void variable_blur_begin(variable_blur *blur, blur_shape shape, const frame_target *image, int max_radius) {
    const int margin = max_radius + BLUR_TILE_SIZE, stride = image->width + 2 * margin;
    const int plane_size = stride * (image->height + 2 * margin);
    PIXEL_VEC_RESERVE(blur->storage, PLANE_COUNT * plane_size);
    float *planes = blur->storage.items;
    *blur = (variable_blur){shape,  image->width, image->height,       margin,
                            stride, planes,       &planes[plane_size], .storage = blur->storage};
    for (int i = 0; i < 3; i++) blur->channels[i] = &planes[(2 + i) * plane_size];
}

/* Decodes the pixels of a row, and repeats its ends over the margin. */
SIMD_TARGET_CLONES static void load_row(void *context, int y, int) {
    const blur_job *job = context;
    const variable_blur *blur = job->blur;
    const int first = variable_blur_get_index(blur, 0, y), width = blur->width;
    const uint32_t *pixels = &job->image->pixels[y * width];
    float *restrict reds = &blur->channels[0][first], *restrict greens = &blur->channels[1][first],
                    *restrict blues = &blur->channels[2][first];
    for (int x = 0; x < width; x++) {
        const float red = (float)(pixels[x] & UINT8_MAX) / UINT8_MAX,
                    green = (float)(pixels[x] >> 8 & UINT8_MAX) / UINT8_MAX,
                    blue = (float)(pixels[x] >> 16 & UINT8_MAX) / UINT8_MAX;
        const float peak = MAX(red, MAX(green, blue)), gain = 1 / (BLUR_HIGHLIGHT_LIMIT - peak * peak);
        reds[x] = red * red * gain;
        greens[x] = green * green * gain;
        blues[x] = blue * blue * gain;
    }
    float *const planes[PLANE_COUNT] = {&blur->radii[first], &blur->ranks[first], reds, greens, blues};
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        for (int i = 1; i <= blur->margin; i++) {
            planes[plane][-i] = planes[plane][0];
            planes[plane][width - 1 + i] = planes[plane][width - 1];
        }
    }
}

static void fill_margin_rows(const variable_blur *blur) {
    float *const planes[PLANE_COUNT] = {blur->radii, blur->ranks, blur->channels[0], blur->channels[1],
                                        blur->channels[2]};
    const size_t row_size = (size_t)blur->stride * sizeof(float);
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        float *top = &planes[plane][blur->margin * blur->stride], *bottom = &top[(blur->height - 1) * blur->stride];
        for (int i = 1; i <= blur->margin; i++) {
            memcpy(&top[-i * blur->stride], top, row_size);
            memcpy(&bottom[i * blur->stride], bottom, row_size);
        }
    }
}

LANES_INLINE vec3v read_radiance(const variable_blur *blur, int index) {
    return (vec3v){load_lanes(&blur->channels[0][index]), load_lanes(&blur->channels[1][index]),
                   load_lanes(&blur->channels[2][index])};
}

LANES_INLINE weighted_sum add_weighted(weighted_sum sum, vec3v radiance, f32v weight) {
    return (weighted_sum){add_scaled3(sum.radiance, radiance, weight), sum.weight + weight};
}

/* Returns the pixels from `first` on. A tap in front covers a pixel as far as its own blur reaches. The others are
 * averaged over the pixel's own blur, where they also stand in for what the pixel hides. */
LANES_INLINE i32v gather_taps(const variable_blur *blur, int first, const blur_tap_list *taps) {
    const float linear = blur->shape == BLUR_LINE ? 2 : 0, quadratic = blur->shape == BLUR_DISC ? GLM_PIf : 0;
    const f32v own_radius = load_lanes(&blur->radii[first]), own_rank = load_lanes(&blur->ranks[first]);
    weighted_sum front = {}, rest = {read_radiance(blur, first), splat(1)};
    for (const blur_tap *tap = taps->items; tap < &taps->items[taps->count]; tap++) {
        const int index = first + tap->y * blur->stride + tap->x;
        const float slope = 1 / tap->width, offset = 0.5F - tap->distance * slope;
        const f32v radius = load_lanes(&blur->radii[index]),
                   nearness = saturate(own_rank - load_lanes(&blur->ranks[index]));
        const f32v front_weight = nearness * saturate(radius * slope + offset);
        const f32v rest_weight = (1.0F - nearness) * saturate(own_radius * slope + offset);
        if (!has_any(front_weight + rest_weight > 0)) continue;
        const vec3v radiance = read_radiance(blur, index);
        front = add_weighted(front, radiance, front_weight * tap->measure / ((linear + quadratic * radius) * radius));
        rest = add_weighted(rest, radiance, rest_weight * tap->measure);
    }
    const f32v coverage = at_most(front.weight, 1);
    const vec3v radiance = add_scaled3(scale3(front.radiance, 1.0F / at_least(front.weight, 1)), rest.radiance,
                                       (1.0F - coverage) / rest.weight);
    return pack_color(
        compute_square_root3(scale3(radiance, BLUR_HIGHLIGHT_LIMIT / (1.0F + get_max_channel(radiance)))));
}

static void blur_tile_row(void *context, int row, int) {
    const blur_job *job = context;
    const variable_blur *blur = job->blur;
    blur_tap_list taps;
    for (int left = 0; left < blur->width; left += BLUR_TILE_SIZE) {
        const int right = MIN(left + BLUR_TILE_SIZE, blur->width);
        taps.count = 0;
        job->append_taps(job->context, left / BLUR_TILE_SIZE, row, &taps);
        for (int y = row * BLUR_TILE_SIZE; taps.count > 0 && y < MIN((row + 1) * BLUR_TILE_SIZE, blur->height); y++) {
            for (int x = left; x < right; x += LANE_COUNT) {
                const i32v pixels = gather_taps(blur, variable_blur_get_index(blur, x, y), &taps);
                memcpy(&job->image->pixels[y * blur->width + x], &pixels,
                       sizeof(int32_t) * (size_t)MIN(LANE_COUNT, right - x));
            }
        }
    }
}

void variable_blur_apply(variable_blur *blur, const frame_target *image, blur_tap_source *append_taps,
                         const void *context, thread_pool *threads) {
    blur_job job = {blur, image, append_taps, context};
    thread_pool_run_jobs(threads, blur->height, load_row, &job);
    fill_margin_rows(blur);
    thread_pool_run_jobs(threads, variable_blur_count_tiles(blur->height), blur_tile_row, &job);
}
