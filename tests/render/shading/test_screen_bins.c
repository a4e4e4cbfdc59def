/* Tests of the binning of rectangles, against a search through all of them. */
#include "render/shading/screen_bins.h"
#include "tests/support/assertions.h"
#include "tests/support/rng.h"

static pixel_rect make_random_rect(rng_state *rng, int max_size) {
    const int x = rng_next_below(rng, 400), y = rng_next_below(rng, 300), width = 1 + rng_next_below(rng, max_size);
    return (pixel_rect){x, y, width, 1 + rng_next_below(rng, max_size)};
}

TEST(a_selection_has_every_overlapping_rectangle_in_order) {
    rng_state rng = {.seed = 5};
    screen_bins bins = {};
    for (int frame = 0; frame < 5; frame++) {
        screen_bins_reset(&bins);
        for (int i = 0; i < 10 * frame; i++) VEC_PUSH(bins.rects, make_random_rect(&rng, 150));
        for (int i = 0; i < 200; i++) {
            const pixel_rect query = make_random_rect(&rng, i % 2 ? 8 : 300);
            const bool has_any = screen_bins_select(&bins, query);
            int count = 0;
            for (int index = 0; index < bins.rects.count; index++) {
                const pixel_rect rect = bins.rects.items[index];
                if (MAX(rect.x, query.x) >= MIN(rect.x + rect.width, query.x + query.width)) continue;
                if (MAX(rect.y, query.y) >= MIN(rect.y + rect.height, query.y + query.height)) continue;
                assert_true(count < bins.selection.count && bins.selection.items[count] == index);
                count++;
            }
            assert_int_equal(bins.selection.count, count);
            assert_int_equal(has_any, count > 0);
        }
    }
    screen_bins_free(&bins);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_selection_has_every_overlapping_rectangle_in_order)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
