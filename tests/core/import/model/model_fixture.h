/* Helpers that the tests of the model readers share. */
#pragma once

#include "cli/output/atomic_file.h"
#include "tests/support/sandbox.h"

static inline void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

static inline void write_solid_png(const char *path, uint32_t srgb) {
    uint8_t pixel[] = {(uint8_t)(srgb >> 16), (uint8_t)(srgb >> 8), (uint8_t)srgb};
    assert_true(atomic_file_write_png(path, &(image_buffer){1, 1, 3, pixel}, &(error_info){}));
}

static inline void assert_vector(vec3s actual, double x, double y, double z) {
    assert_near(glms_vec3_distance(actual, vec3_make(x, y, z)), 0, 1e-5);
}
