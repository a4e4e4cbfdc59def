/* Wavefront reconstruction of Paeth-filtered rows. Each row trails the one above it by one pixel, so the pixels of one
 * step are independent and share SIMD vectors. None, Sub and Up are Paeth with some of its inputs masked to zero. */
#include "core/import/image/png_unfilter_wavefront.h"

#include "core/import/image/paeth_predictor.h"

#include <stddef.h>
#include <string.h>

#if defined(__x86_64__) && !defined(__clang__)
#define AVX2_CLONE [[gnu::target_clones("avx2", "default")]]
#else
#define AVX2_CLONE
#endif

typedef uint32_t pixel_vector __attribute__((vector_size(sizeof(byte_vector))));

static constexpr int PIXEL_SIZE = sizeof(uint32_t);
static constexpr int LANE_COUNT = sizeof(pixel_vector) / PIXEL_SIZE;
static constexpr int VECTOR_COUNT = PNG_WAVEFRONT_ROW_COUNT / LANE_COUNT;
static constexpr uint32_t OPAQUE_ALPHA = 0xff000000;

/* Lane `i` of vector `v` belongs to row LANE_COUNT * `v` + `i`. */
typedef struct {
    const uint8_t *residuals, *previous_row;
    uint8_t *output;
    ptrdiff_t channel_count, width;
    pixel_vector alpha;
    pixel_vector left_masks[VECTOR_COUNT], up_masks[VECTOR_COUNT];
    pixel_vector left[VECTOR_COUNT], up_left[VECTOR_COUNT];
} wavefront_state;

bool png_wavefront_is_applicable(const uint8_t *rows, int channel_count, int width) {
    bool has_paeth = false;
    for (int row = 0; row < PNG_WAVEFRONT_ROW_COUNT; row++) {
        const uint8_t filter = rows[row * (1 + channel_count * width)];
        if (filter == FILTER_AVERAGE || filter > FILTER_PAETH) return false;
        has_paeth |= filter == FILTER_PAETH;
    }
    return has_paeth;
}

[[gnu::always_inline]] static inline uint32_t load_pixel(const uint8_t *bytes) {
    uint32_t pixel;
    memcpy(&pixel, bytes, sizeof pixel);
    return pixel;
}

/* Returns 0 for a pixel outside the row. */
[[gnu::always_inline]] static inline uint32_t load_residual(const wavefront_state *state, ptrdiff_t row, ptrdiff_t step,
                                                            bool check_bounds) {
    const ptrdiff_t x = step - row, stride = 1 + state->channel_count * state->width;
    if (check_bounds && (x < 0 || x >= state->width)) return 0;
    return load_pixel(state->residuals + row * stride + x * state->channel_count);
}

[[gnu::always_inline]] static inline void store_pixel(const wavefront_state *state, ptrdiff_t row, ptrdiff_t step,
                                                      bool check_bounds, uint32_t pixel) {
    const ptrdiff_t x = step - row;
    if (check_bounds && (x < 0 || x >= state->width)) return;
    memcpy(state->output + (row * state->width + x) * PIXEL_SIZE, &pixel, sizeof pixel);
}

/* Reconstructs pixel `step` - row of every row. */
[[gnu::always_inline]] static inline void advance_wavefront(wavefront_state *state, ptrdiff_t step, bool check_bounds) {
    const bool has_up = !check_bounds || step < state->width;
    pixel_vector preceding = {0, 0, 0, has_up ? load_pixel(state->previous_row + step * PIXEL_SIZE) : 0};
#pragma GCC unroll 2
    for (int v = 0; v < VECTOR_COUNT; v++) {
        const pixel_vector left = state->left[v];
        const pixel_vector up = __builtin_shufflevector(preceding, left, 3, 4, 5, 6) & state->up_masks[v];
        const int row = LANE_COUNT * v;
        const pixel_vector residuals = {
            load_residual(state, row, step, check_bounds), load_residual(state, row + 1, step, check_bounds),
            load_residual(state, row + 2, step, check_bounds), load_residual(state, row + 3, step, check_bounds)};
        const byte_vector prediction = paeth_predict_lanes((byte_vector)(left & state->left_masks[v]), (byte_vector)up,
                                                           (byte_vector)state->up_left[v]);
        state->left[v] = (pixel_vector)((byte_vector)residuals + prediction);
        state->up_left[v] = up & state->left_masks[v];
        const pixel_vector pixels = state->left[v] | state->alpha;
#pragma GCC unroll 4
        for (int i = 0; i < LANE_COUNT; i++) store_pixel(state, row + i, step, check_bounds, pixels[i]);
        preceding = left;
    }
}

AVX2_CLONE static void unfilter_rows(const uint8_t *rows, int channel_count, int width, const uint8_t *previous_row,
                                     uint8_t *output) {
    wavefront_state state = {.residuals = rows + 1,
                             .previous_row = previous_row,
                             .output = output,
                             .channel_count = channel_count,
                             .width = width,
                             .alpha = (pixel_vector){} + (channel_count == 3 ? OPAQUE_ALPHA : 0)};
#pragma GCC unroll 8
    for (int row = 0; row < PNG_WAVEFRONT_ROW_COUNT; row++) {
        const uint8_t filter = rows[row * (1 + channel_count * width)];
        const int v = row / LANE_COUNT, i = row % LANE_COUNT;
        state.left_masks[v][i] = filter == FILTER_PAETH || filter == FILTER_SUB ? UINT32_MAX : 0;
        state.up_masks[v][i] = filter == FILTER_PAETH || filter == FILTER_UP ? UINT32_MAX : 0;
    }
    constexpr int MAX_LAG = PNG_WAVEFRONT_ROW_COUNT - 1;
    ptrdiff_t step = 0;
    for (; step < MAX_LAG; step++) advance_wavefront(&state, step, true);
    for (; step < width; step++) advance_wavefront(&state, step, false);
    for (; step < width + MAX_LAG; step++) advance_wavefront(&state, step, true);
}

void png_wavefront_unfilter_rows(const uint8_t *rows, int channel_count, int width, const uint8_t *previous_row,
                                 uint8_t *output) {
    unfilter_rows(rows, channel_count, width, previous_row, output);
}
