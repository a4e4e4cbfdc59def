/* The portable elementary functions, Euler rotations and compensated summation. */
#include "tests/support/testing.h"

TEST(elementary_functions_agree_with_libm) {
    rng_state rng = {1, 0};
    for (int i = 0; i < 20000; i++) {
        const double x = 200 * rng_next_unit(&rng) - 100, y = 200 * rng_next_unit(&rng) - 100,
                     channel = rng_next_unit(&rng);
        assert_near(scalar_sin(x), sin(x), 1e-13);
        assert_near(scalar_cos(x), cos(x), 1e-13);
        assert_near(scalar_atan2(y, x), atan2(y, x), 1e-14);
        assert_near(scalar_exp(x) / exp(x), 1, 1e-13);
        assert_near(scalar_srgb_to_linear(channel),
                    channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4), 1e-14);
    }
}

TEST(rotations_by_90_degrees_are_exact) {
    const affine_transform rotated = transform_make_from_euler(glms_vec3_zero(), 90, 0, 0);
    assert_true(glms_vec3_eqv(rotated.x, vec3_make(0, 0, -1)));
    assert_true(glms_vec3_eqv(transform_make_from_euler(glms_vec3_zero(), 0, 90, 0).x, vec3_make(0, 1, 0)));
    assert_true(glms_vec3_eqv(transform_make_from_euler(glms_vec3_zero(), 0, 0, 90).y, vec3_make(0, 0, 1)));
}

TEST(a_million_steps_add_up_without_drift) {
    kahan_sum seconds = {};
    for (int i = 0; i < 999960; i++) kahan_sum_add(&seconds, 1.0 / 60);
    assert_near(seconds.total, 16666, 1e-11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_agree_with_libm),
        cmocka_unit_test(rotations_by_90_degrees_are_exact),
        cmocka_unit_test(a_million_steps_add_up_without_drift),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
