/* Construction and classification of solids, and sampling and validation of sites. */
#include "tests/core/fracture/solid_fixtures.h"

static double compute_volume(scene_solid shape, affine_transform to_object) {
    shatter_solid solid = make_convex_solid(shape, to_object);
    const double volume = solid.volume;
    solid_free(&solid);
    return volume;
}

static solid_classification classify_lathe(const profile_point *profile, int count) {
    const scene_solid shape = {.kind = SOLID_LATHE, .side_count = 8, .profile = profile, .profile_count = count};
    shatter_solid solid;
    const solid_classification classification = solid_build(&solid, &shape, &TRANSFORM_IDENTITY);
    solid_free(&solid);
    return classification;
}
#define CLASSIFY_PROFILE(...) classify_lathe((profile_point[]){__VA_ARGS__}, COUNT_OF(((profile_point[]){__VA_ARGS__})))

TEST(volumes_match_the_analytic_formulas) {
    const affine_transform size = make_scale_transform(2, 3, 4);
    const double hexagon = 3 * sqrt(3) / 2 * 0.25;
    assert_near(compute_volume((scene_solid){.kind = SOLID_BOX}, size), 24, 1e-12);
    assert_near(compute_volume((scene_solid){.kind = SOLID_WEDGE}, make_scale_transform(-2, 3, 4)), 12, 1e-12);
    assert_near(compute_volume((scene_solid){.kind = SOLID_CYLINDER, .side_count = 6}, size), 24 * hexagon, 1e-12);
    assert_near(compute_volume((scene_solid){.kind = SOLID_CONE, .side_count = 6}, size), 8 * hexagon, 1e-12);
    assert_near(compute_volume((scene_solid){.kind = SOLID_SPHERE, .side_count = 4}, TRANSFORM_IDENTITY), 1.0 / 6,
                1e-12);
    assert_near(compute_volume((scene_solid){.kind = SOLID_SPHERE}, TRANSFORM_IDENTITY), TAU / 12, 0.01);
}

TEST(a_lathe_is_convex_only_without_concavities_or_holes) {
    assert_int_equal(CLASSIFY_PROFILE({0.2, 0}, {0.4, 0.5}, {0.2, 1}), SOLID_CONVEX);
    assert_int_equal(CLASSIFY_PROFILE({0.2, 1}, {0.4, 0.5}, {0.2, 0}), SOLID_CONVEX);
    assert_int_equal(CLASSIFY_PROFILE({0.1, 0}, {0.2, 0.1}, {0.2, 0.1}, {0.3, 0.2}, {0.7, 0.6}), SOLID_CONVEX);
    assert_int_equal(CLASSIFY_PROFILE({0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}), SOLID_CONVEX);
    assert_int_equal(CLASSIFY_PROFILE({0.4, 0}, {0.399, 0.5}, {0.4, 1}), SOLID_CONCAVE);
    assert_int_equal(CLASSIFY_PROFILE({0.4, 0}, {0.4, 1}, {0.3, 1}, {0.3, 0.9}), SOLID_CONCAVE);
    assert_int_equal(CLASSIFY_PROFILE({1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 0}), SOLID_CONCAVE);
}

TEST(a_solid_without_volume_is_degenerate) {
    assert_int_equal(CLASSIFY_PROFILE({0.1, 1}, {0.5, 1}), SOLID_DEGENERATE);
    assert_int_equal(CLASSIFY_PROFILE({0, 0}, {0, 1}), SOLID_DEGENERATE);
    assert_int_equal(classify_lathe(nullptr, 0), SOLID_DEGENERATE);
    shatter_solid solid;
    const affine_transform flattened = make_scale_transform(1, 0, 1);
    assert_int_equal(solid_build(&solid, &(scene_solid){.kind = SOLID_BOX}, &flattened), SOLID_DEGENERATE);
}

TEST(solids_have_the_orientation_of_the_rendered_shapes) {
    shatter_solid wedge = make_convex_solid((scene_solid){.kind = SOLID_WEDGE}, TRANSFORM_IDENTITY);
    assert_true(solid_contains_point(&wedge, (vec3d){0, 1, 0.5}));
    assert_false(solid_contains_point(&wedge, (vec3d){0.26, 0.5, 0}));
    shatter_solid prism = make_convex_solid((scene_solid){.kind = SOLID_CYLINDER, .side_count = 3}, TRANSFORM_IDENTITY);
    assert_true(solid_contains_point(&prism, (vec3d){0.5, 0.5, 0}));
    assert_false(solid_contains_point(&prism, (vec3d){-0.26, 0.5, 0}));
    assert_int_equal(prism.faces[1].side, 0);
    assert_near(compute_distance(prism.faces[1].normal, (vec3d){0.5, 0, -sqrt(0.75)}), 0, 1e-12);
    solid_free(&wedge);
    solid_free(&prism);
}

TEST(validation_reports_the_invalid_site) {
    shatter_solid crate = make_crate_solid(), pillar = make_pillar_solid();
    const vec3d sites[] = {{0, 0.5, 0}, {0.41, 0.82, -0.41}, {0, 0.1, 0}, {1e-9, 0.5, 0}, {0, 0.1, 0}};
    assert_int_equal(sites_validate(&crate, sites, 4).status, SITES_VALID);
    const sites_validation duplicate = sites_validate(&crate, sites, 5),
                           outside = sites_validate(&pillar, &sites[3], 2);
    assert_int_equal(duplicate.status, SITES_COINCIDENT);
    assert_int_equal(duplicate.site, 4);
    assert_int_equal(duplicate.coincident_site, 2);
    assert_int_equal(outside.status, SITES_OUTSIDE);
    assert_int_equal(outside.site, 1);
    solid_free(&crate);
    solid_free(&pillar);
}

TEST(sites_lie_inside_even_a_thin_slanted_solid) {
    const affine_transform slanted =
        transform_scale(transform_make_from_euler(vec3_make(0, 1, 0), 30, 40, 50), vec3_make(3, 0.002, 2));
    shatter_solid solids[] = {make_pot_solid(), make_pillar_solid(),
                              make_convex_solid((scene_solid){.kind = SOLID_CONE}, TRANSFORM_IDENTITY),
                              make_convex_solid((scene_solid){.kind = SOLID_WEDGE}, slanted)};
    for (int solid_index = 0; solid_index < COUNT_OF(solids); solid_index++) {
        vec3d sites[500];
        const site_distribution distribution =
            make_chunk_distribution(&solids[solid_index], 3, (vec3d){1, 0, 1}, COUNT_OF(sites));
        for (int i = 0; i < COUNT_OF(sites); i++) sites[i] = sites_sample_position(&distribution, i, &(int){});
        assert_int_equal(sites_validate(&solids[solid_index], sites, COUNT_OF(sites)).status, SITES_VALID);
        solid_free(&solids[solid_index]);
    }
}

TEST(two_fifths_of_the_sites_cluster_at_the_impact) {
    shatter_solid pillar = make_pillar_solid();
    const site_distribution distribution = make_chunk_distribution(&pillar, 1, (vec3d){0, 0, 5}, 30);
    assert_int_equal(distribution.cluster_count, 12);
    assert_near(compute_distance(distribution.cluster_center, (vec3d){0, 0.95, 0.7 * 0.29}), 0, 1e-6);
    solid_free(&pillar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volumes_match_the_analytic_formulas),
        cmocka_unit_test(a_lathe_is_convex_only_without_concavities_or_holes),
        cmocka_unit_test(a_solid_without_volume_is_degenerate),
        cmocka_unit_test(solids_have_the_orientation_of_the_rendered_shapes),
        cmocka_unit_test(validation_reports_the_invalid_site),
        cmocka_unit_test(sites_lie_inside_even_a_thin_slanted_solid),
        cmocka_unit_test(two_fifths_of_the_sites_cluster_at_the_impact),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
