/* The bloom filter, against the properties of a convolution. */
#include "render/image/bloom.h"
#include "tests/support/testing.h"

typedef struct {
    int width, height;
    float *red;
    int visited_count;
} halo_image;

static void store_span(const bloom_span *span, void *context) {
    halo_image *image = context;
    assert_true(span->x >= 0 && span->x + span->count <= image->width && span->y >= 0 && span->y < image->height);
    for (int i = 0; i < span->count; i++) {
        image->red[span->y * image->width + span->x + i] += span->red[i];
        assert_near(span->green[i], span->red[i] / 2, 1e-5);
        assert_near(span->blue[i], 0, 0);
    }
    image->visited_count += span->count;
}

/* The caller frees `red` of the result. */
static halo_image resolve_halo(bloom_filter *bloom, int width, int height) {
    halo_image image = {width, height, MEM_NEW(float, width *height), 0};
    bloom_resolve(bloom, 0, store_span, &image);
    return image;
}

TEST(a_halo_keeps_the_energy_and_the_center_of_its_source_and_scales_with_the_image) {
    static const int sides[] = {720, 1080, 2160};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        const int side = sides[i], center = side / 16 * 8 + 4;
        bloom_filter *bloom = bloom_create(side, side);
        for (int y = center - 4; y < center + 4; y++)
            for (int x = center - 4; x < center + 4; x++) bloom_add_source(bloom, x, y, vec3_make(1, 0.5, 0));
        const halo_image image = resolve_halo(bloom, side, side);
        double energy = 0, mean_x = 0, mean_y = 0, variance = 0;
        for (int y = center - side / 8; y < center + side / 8; y++) {
            for (int x = center - side / 8; x < center + side / 8; x++) {
                const double weight = image.red[y * side + x] / 64.0;
                energy += weight;
                mean_x += weight * (x + 0.5);
                mean_y += weight * (y + 0.5);
                variance += weight * (x + 0.5 - center) * (x + 0.5 - center);
            }
        }
        assert_near(energy, 1, 1e-4);
        assert_near(mean_x, center, 0.01);
        assert_near(mean_y, center, 0.01);
        assert_near(sqrt(variance) / side, 0.0145, 0.0015);
        assert_true(image.visited_count < side * side / 50);
        mem_free(image.red);
        bloom_destroy(bloom);
    }
}

TEST(random_sources_superpose_at_any_size_and_leave_nothing_behind) {
    rng_state rng = {.seed = 9};
    for (int trial = 0; trial < 40; trial++) {
        const int width = 1 + rng_next_below(&rng, 150), height = 1 + rng_next_below(&rng, 90);
        bloom_filter *bloom = bloom_create(width, height);
        const int xs[] = {width - 1, rng_next_below(&rng, width)}, ys[] = {0, rng_next_below(&rng, height)};
        halo_image singles[2];
        for (int i = 0; i < 2; i++) {
            bloom_add_source(bloom, xs[i], ys[i], vec3_make(8, 4, 0));
            singles[i] = resolve_halo(bloom, width, height);
            assert_true(singles[i].red[ys[i] * width + xs[i]] > 0);
        }
        for (int i = 0; i < 2; i++) bloom_add_source(bloom, xs[i], ys[i], vec3_make(8, 4, 0));
        const halo_image both = resolve_halo(bloom, width, height);
        for (int i = 0; i < width * height; i++) assert_near(both.red[i], singles[0].red[i] + singles[1].red[i], 1e-6);
        mem_free(both.red);
        mem_free(singles[0].red);
        mem_free(singles[1].red);
        bloom_destroy(bloom);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_halo_keeps_the_energy_and_the_center_of_its_source_and_scales_with_the_image),
        cmocka_unit_test(random_sources_superpose_at_any_size_and_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
