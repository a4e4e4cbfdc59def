#include "render/quality/accumulation_buffer.h"

#include "render/image/simd.h"
#include "render/trace/pixel_storage.h"

#include <math.h>
#include <pthread.h>

static constexpr int CHANNEL_COUNT = 4;

void accumulation_buffer_begin(accumulation_buffer *buffer, int pixel_count) {
    PIXEL_VEC_RESERVE(buffer->sums, CHANNEL_COUNT * pixel_count);
    buffer->sums.count = CHANNEL_COUNT * pixel_count;
    buffer->pass_count = 0;
}

SIMD_TARGET_CLONES void accumulation_buffer_add(accumulation_buffer *buffer, const uint32_t *pixels) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const uint8_t *bytes = (const uint8_t *)pixels;
    uint32_t *restrict sums = buffer->sums.items;
    const int count = buffer->sums.count;
    pthread_mutex_lock(&mutex);
    if (buffer->pass_count == 0) {
        for (int i = 0; i < count; i++) sums[i] = (uint32_t)bytes[i] * bytes[i];
    } else {
        for (int i = 0; i < count; i++) sums[i] += (uint32_t)bytes[i] * bytes[i];
    }
    buffer->pass_count++;
    pthread_mutex_unlock(&mutex);
}

SIMD_TARGET_CLONES void accumulation_buffer_resolve(const accumulation_buffer *buffer,
                                                    const image_buffer *rgba_output) {
    const float scale = 1 / (float)buffer->pass_count;
    const uint32_t *sums = buffer->sums.items;
    uint8_t *restrict bytes = rgba_output->pixels;
    const int count = buffer->sums.count;
    for (int i = 0; i < count; i++) bytes[i] = (uint8_t)(sqrtf((float)(int)sums[i] * scale) + 0.5F);
}

void accumulation_buffer_free(accumulation_buffer *buffer) {
    mem_free(buffer->sums.items);
}
