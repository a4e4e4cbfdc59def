#include "render/trace/sample_pattern.h"

#include "core/math/scalar.h"

#include <pthread.h>

/* The patterns of every sample count, in ascending order. */
static disc_sample patterns[MAX_PATTERN_SAMPLES * (MAX_PATTERN_SAMPLES + 1) / 2];

static disc_sample *get_pattern(int count) {
    return &patterns[count * (count - 1) / 2];
}

static void fill_patterns(void) {
    constexpr double GOLDEN_ANGLE = 2.399963229728653;
    constexpr double INVERSE_PLASTIC_NUMBER = 0.754877666246693;
    for (int count = 1; count <= MAX_PATTERN_SAMPLES; count++) {
        for (int i = 0; i < count; i++) {
            const double area = count > 1 ? (i + 0.5) / count : 0, radius = sqrt(area), angle = i * GOLDEN_ANGLE;
            get_pattern(count)[i] =
                (disc_sample){(float)(radius * scalar_cos(angle)), (float)(radius * scalar_sin(angle)),
                              (float)sqrt(1 - area), (float)fmod(0.5 + i * INVERSE_PLASTIC_NUMBER, 1)};
        }
    }
}

const disc_sample *sample_pattern_get_disc(int count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_patterns);
    return get_pattern(count);
}
