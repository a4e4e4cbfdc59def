/* Convex solids for the fracture and shatter tests. */
#pragma once

#include "core/fracture/voronoi_fracture.h"
#include "tests/core/fracture/site_fixture.h"
#include "tests/support/testing.h"

static inline affine_transform make_scale_transform(double x, double y, double z) {
    return transform_scale(TRANSFORM_IDENTITY, vec3_make(x, y, z));
}

static inline shatter_solid make_convex_solid(scene_solid shape, affine_transform to_object) {
    shatter_solid solid;
    assert_int_equal(solid_build(&solid, &shape, &to_object), SOLID_CONVEX);
    return solid;
}

static inline shatter_solid make_unit_box(void) {
    return make_convex_solid((scene_solid){.kind = SOLID_BOX}, TRANSFORM_IDENTITY);
}

static inline shatter_solid make_crate_solid(void) {
    return make_convex_solid((scene_solid){.kind = SOLID_BOX}, make_scale_transform(0.82, 0.82, 0.82));
}

static inline shatter_solid make_pot_solid(void) {
    static const profile_point profile[] = {{0.2, 0},    {0.36, 0.18}, {0.42, 0.42},
                                            {0.37, 0.7}, {0.26, 0.86}, {0.2, 0.92}};
    return make_convex_solid(
        (scene_solid){.kind = SOLID_LATHE, .side_count = 14, .profile = profile, .profile_count = 6},
        TRANSFORM_IDENTITY);
}

static inline shatter_solid make_pillar_solid(void) {
    affine_transform shaft = make_scale_transform(0.58, 1.67, 0.58);
    shaft.origin.y = 0.18F;
    return make_convex_solid((scene_solid){.kind = SOLID_CYLINDER, .side_count = 10}, shaft);
}

static inline double compute_distance(vec3d first, vec3d second) {
    return vec3d_length(vec3d_sub(first, second));
}

static inline piece_list fracture_at_sites(const shatter_solid *solid, const vec3d *sites, int count) {
    return voronoi_fracture_finish(voronoi_fracture_create_from_sites(solid, sites, count));
}
