/* Hulls, their mass properties, and the separating-axis test. */
#include "core/physics/kernel.h"
#include "core/physics/shape.h"
#include "tests/core/physics/physics_fixture.h"
#include "tests/support/assertions.h"

TEST(box_has_six_faces_and_the_textbook_inertia) {
    physics_shape *box = physics_shape_create_box((aabb3d){{1, 2, 3}, {2, 4, 6}});
    const physics_shape_properties *properties = physics_shape_get_properties(box);
    assert_int_equal(box->hull.face_count, 6);
    assert_int_equal(box->hull.edge_count, 12);
    assert_near(properties->volume, 6, 1e-12);
    assert_near(vec3d_length(vec3d_sub(properties->centroid, (vec3d){1.5, 3, 4.5})), 0, 1e-12);
    assert_near(properties->inertia[0].x, 6.0 * (4 + 9) / 12, 1e-12);
    assert_near(properties->inertia[2].z, 6.0 * (1 + 4) / 12, 1e-12);
    assert_near(properties->inertia[0].y, 0, 1e-12);
    physics_shape_release(box);
}

TEST(compound_of_two_halves_has_the_properties_of_the_whole) {
    physics_shape *halves[] = {physics_shape_create_box((aabb3d){{0, 0, 0}, {1, 2, 3}}),
                               physics_shape_create_box((aabb3d){{1, 0, 0}, {4, 2, 3}})};
    physics_shape *compound = physics_shape_create_compound(halves, 2);
    for (int i = 0; i < COUNT_OF(halves); i++) physics_shape_release(halves[i]);
    const physics_shape_properties *properties = physics_shape_get_properties(compound);
    assert_near(properties->volume, 24, 1e-12);
    assert_near(properties->centroid.x, 2, 1e-12);
    assert_near(properties->inertia[1].y, 24.0 * (16 + 9) / 12, 1e-10);
    physics_shape_release(compound);
}

/* Returns the greatest distance of `points` outside their hull, after checking that the hull is solid. */
static double measure_hull_error(const vec3s *points, int count) {
    physics_shape *shape = physics_shape_create_hull(points, count);
    assert_true(shape->properties.volume > 0 && shape->inner_radius > 0);
    assert_true(isfinite(glms_vec3_norm(shape->inverse_inertia.root.x)));
    double error = 0;
    for (int i = 0; i < count; i++) {
        const vec3s point = vec3d_to_vec3s(vec3d_sub(vec3d_from_vec3s(points[i]), shape->properties.centroid));
        for (int face = 0; face < shape->hull.face_count; face++)
            error = fmax(error, hull_compute_plane_distance(&shape->hull, face, point));
    }
    physics_shape_release(shape);
    return error;
}

TEST(hull_contains_degenerate_point_sets) {
    static const double scales[] = {0, 1e-7, 3e-4, 0.01, 1, 1};
    rng_state rng = {.seed = 1};
    for (int round = 0; round < 3000; round++) {
        double size[3];
        for (int axis = 0; axis < 3; axis++) size[axis] = scales[rng_next_below(&rng, COUNT_OF(scales))];
        const quat rotation = round % 3 ? make_random_rotation(&rng) : NO_ROTATION;
        vec3s points[30];
        const int count = 1 + rng_next_below(&rng, COUNT_OF(points));
        for (int i = 0; i < count; i++) {
            vec3d point = make_random_vector(&rng, 1);
            /* A coarse lattice has many coplanar, collinear and coincident points. */
            if (round % 2) point = (vec3d){rint(point.x), rint(point.y), rint(point.z)};
            point = (vec3d){point.x * size[0], point.y * size[1], point.z * size[2]};
            points[i] = vec3d_to_vec3s(quat_rotate_vector(rotation, point));
        }
        assert_near(measure_hull_error(points, count), 0, 0.002);
    }
}

TEST(hull_of_a_dense_sphere_keeps_its_shape) {
    static vec3s points[5000];
    rng_state rng = {.seed = 2};
    for (int i = 0; i < COUNT_OF(points); i++) points[i] = vec3d_to_vec3s(vec3d_normalize(make_random_vector(&rng, 1)));
    assert_near(measure_hull_error(points, COUNT_OF(points)), 0, 0.07);
}

static double compute_gap(const hull_pair *hulls, vec3d axis) {
    double max_a = -INFINITY, min_b = INFINITY;
    for (int i = 0; i < hulls->a->vertex_count; i++)
        max_a = fmax(max_a, vec3d_dot(axis, vec3d_from_vec3s(hull_get_vertex(hulls->a, i))));
    for (int i = 0; i < hulls->b->vertex_count; i++)
        min_b = fmin(min_b, vec3d_dot(axis, vec3d_from_vec3s(transform_apply_to_point(&hulls->b_to_a,
                                                                                      hull_get_vertex(hulls->b, i)))));
    return min_b - max_a;
}

static vec3s get_edge_vector(const convex_hull *hull, int edge) {
    return glms_vec3_sub(hull_get_vertex(hull, hull->edges[edge].vertices[1]),
                         hull_get_vertex(hull, hull->edges[edge].vertices[0]));
}

/* Tries every face normal, and the cross product of every pair of edges. */
static double compute_reference_separation(const hull_pair *hulls) {
    double best = -INFINITY;
    for (int i = 0; i < hulls->a->face_count; i++)
        best = fmax(best, compute_gap(hulls, vec3d_from_vec3s(hull_get_normal(hulls->a, i))));
    for (int i = 0; i < hulls->b->face_count; i++) {
        const vec3s normal = transform_apply_to_vector(&hulls->b_to_a, hull_get_normal(hulls->b, i));
        best = fmax(best, compute_gap(hulls, vec3d_from_vec3s(glms_vec3_negate(normal))));
    }
    for (int i = 0; i < hulls->a->edge_count; i++) {
        for (int j = 0; j < hulls->b->edge_count; j++) {
            const vec3s edge_b = transform_apply_to_vector(&hulls->b_to_a, get_edge_vector(hulls->b, j));
            const vec3d axis = vec3d_normalize(vec3d_from_vec3s(glms_vec3_cross(get_edge_vector(hulls->a, i), edge_b)));
            best = fmax(best, fmax(compute_gap(hulls, axis), compute_gap(hulls, vec3d_scale(axis, -1))));
        }
    }
    return best;
}

TEST(penetration_depth_matches_an_exhaustive_search) {
    rng_state rng = {.seed = 3};
    int overlap_count = 0;
    for (int round = 0; round < 400; round++) {
        physics_shape *a = round % 4 ? create_rock(&rng, (vec3d){1, 0.7, 0.4}) : create_box(1, 1.5, 0.5);
        physics_shape *b = create_rock(&rng, (vec3d){0.8, 0.8, round % 3 ? 0.8 : 0.02});
        hull_pair hulls = {&a->hull, &b->hull, quat_make_matrix(make_random_rotation(&rng))};
        hulls.b_to_a.origin = vec3d_to_vec3s(make_random_vector(&rng, 1));
        const double expected = compute_reference_separation(&hulls);
        const closest_features features = physics_kernel_baseline.find_closest_features(&hulls, 0);
        assert_near(fmin(features.axis.separation, 0), fmin(expected, 0), 5e-4);
        overlap_count += expected < 0;
        physics_shape_release(a);
        physics_shape_release(b);
    }
    assert_in_range(overlap_count, 100, 350);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(box_has_six_faces_and_the_textbook_inertia),
        cmocka_unit_test(compound_of_two_halves_has_the_properties_of_the_whole),
        cmocka_unit_test(hull_contains_degenerate_point_sets),
        cmocka_unit_test(hull_of_a_dense_sphere_keeps_its_shape),
        cmocka_unit_test(penetration_depth_matches_an_exhaustive_search),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
