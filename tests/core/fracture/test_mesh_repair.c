/* Repair of open, duplicated and overlapping meshes. */
#include "tests/core/fracture/mesh_fixtures.h"
#include "tests/core/fracture/piece_assertions.h"

static const aabb3d UNIT_CUBE = {{0, 0, 0}, {1, 1, 1}};
static constexpr unsigned ALL_SIDES = 0x3f;
static constexpr unsigned BOTTOM = 1 << 2;
static constexpr unsigned TOP = 1 << 3;
static constexpr unsigned BACK = 1 << 4;
static constexpr int SITE_COUNT = 7;

static test_mesh make_cube_sides(unsigned side_mask) {
    test_mesh mesh = {};
    for (int side = 0; side < 6; side++)
        if (side_mask >> side & 1) add_side(&mesh, UNIT_CUBE, side);
    return mesh;
}

/* Frees `mesh`. */
static shatter_solid repair_mesh(test_mesh mesh, double thickness) {
    const scene_mesh source = {mesh.vertices.items, mesh.indices.items, mesh.vertices.count,
                               .triangle_count = mesh.indices.count / 3};
    shatter_solid solid;
    assert_int_equal(solid_build_from_mesh(&solid, editable_mesh_create(&source), thickness, &TRANSFORM_IDENTITY),
                     SOLID_CONCAVE);
    test_mesh_free(&mesh);
    return solid;
}

static piece_list fracture_solid(const shatter_solid *solid) {
    vec3d sites[SITE_COUNT];
    sample_sites(solid, sites, SITE_COUNT, 1);
    return fracture_at_sites(solid, sites, SITE_COUNT);
}

/* Asserts that the pieces of `solid` are closed and fill it, and frees it. Returns its volume. */
static double check_pieces(shatter_solid solid) {
    piece_list pieces = fracture_solid(&solid);
    const double volume = solid.volume;
    double total = 0;
    for (int i = 0; i < pieces.count; i++) {
        assert_closed(&pieces.items[i], false);
        total += pieces.items[i].volume;
    }
    assert_near(total / volume, 1, 1e-5);
    piece_list_release(&pieces);
    solid_free(&solid);
    return volume;
}

/* Returns the area of the triangles of `solid` whose source is in [`first`, `end`). */
static double sum_source_areas(const shatter_solid *solid, int first, int end) {
    double area = 0;
    for (int i = 0; i < solid->surface.triangle_count; i++) {
        const int source = solid->surface.triangles[i].source_triangle;
        if (first <= source && source < end)
            area += compute_distance(closed_mesh_compute_normal(&solid->surface, i), (vec3d){}) / 2;
    }
    return area;
}

/* Asserts the volume, the area of the original faces and the area of the caps of the repaired `mesh`. */
static void check_repair(test_mesh mesh, double volume, double original_area, double cap_area) {
    const shatter_solid solid = repair_mesh(mesh, 0);
    assert_false(solid.surface.may_overlap);
    assert_near(sum_source_areas(&solid, 0, INT32_MAX), original_area, 1e-4);
    assert_near(sum_source_areas(&solid, FACE_CUT, 0), cap_area, 1e-4);
    assert_near(check_pieces(solid), volume, 1e-5);
}

TEST(seams_of_micrometers_are_welded) {
    test_mesh mesh = make_cube_sides(ALL_SIDES);
    rng_state rng = {.seed = 1};
    for (int i = 0; i < mesh.vertices.count; i++)
        mesh.vertices.items[i].position =
            glms_vec3_add(mesh.vertices.items[i].position, vec3d_to_vec3s(sample_offset(&rng, 4e-6)));
    check_repair(mesh, 1, 6, 0);
}

TEST(t_junctions_are_resolved_on_any_sides_of_a_triangle) {
    test_mesh mesh = make_cube_sides(ALL_SIDES & ~TOP & ~BACK);
    for (int i = 0; i < 3; i++) {
        add_side(&mesh, (aabb3d){{i / 3.0, 0, 0}, {(i + 1) / 3.0, 1, 1}}, 3);
        add_side(&mesh, (aabb3d){{0, i / 3.0, 0}, {1, (i + 1) / 3.0, 1}}, 4);
    }
    check_repair(mesh, 1, 6, 0);
}

TEST(duplicate_and_two_sided_faces_count_once) {
    test_mesh duplicate = make_cube_sides(ALL_SIDES);
    add_side(&duplicate, UNIT_CUBE, 3);
    check_repair(duplicate, 1, 6, 0);
    test_mesh two_sided = make_cube_sides(ALL_SIDES);
    add_box(&two_sided, UNIT_CUBE, true);
    check_repair(two_sided, 1, 6, 0);
}

TEST(planar_and_bent_holes_are_capped) {
    check_repair(make_cube_sides(ALL_SIDES & ~BOTTOM), 1, 5, 1);
    check_repair(make_cube_sides(ALL_SIDES & ~BOTTOM & ~TOP), 1, 4, 2);
    check_repair(make_cube_sides(ALL_SIDES & ~BOTTOM & ~BACK), 1, 4, 2);
    test_mesh inverted = make_cube_sides(ALL_SIDES & ~BOTTOM);
    flip_triangles(&inverted, 0, 1);
    check_repair(inverted, 1, 5, 1);
}

TEST(a_long_wavy_boundary_is_capped) {
    constexpr int SIDE_COUNT = 300;
    test_mesh mesh = {};
    for (int i = 0; i < SIDE_COUNT; i++) {
        vec3d rim[2];
        for (int end = 0; end < 2; end++) {
            const double angle = TAU * ((i + end) % SIDE_COUNT) / SIDE_COUNT;
            rim[end] = vec3d_add(vec3d_from_yaw(angle), (vec3d){0, 0.01 * sin(7 * angle), 0});
        }
        add_triangle(&mesh, rim[0], rim[1], (vec3d){0, 3, 0});
    }
    assert_near(check_pieces(repair_mesh(mesh, 0)), TAU / 2, 0.04); /* A cone of radius 1 and height 3. */
}

TEST(a_sheet_is_thickened_behind_its_front) {
    for (int trial = 0; trial < 4; trial++) {
        const double thickness = trial % 2 ? 0.25 : 0, expected_thickness = trial % 2 ? 0.25 : 0.01 * sqrt(2);
        test_mesh mesh = make_cube_sides(TOP);
        if (trial >= 2) add_side(&mesh, (aabb3d){{0, 1, 0}, {1, 2, 1}}, 2); /* Its back, with the other diagonal. */
        const shatter_solid solid = repair_mesh(mesh, thickness);
        assert_near(solid.bounds.max.y, 1, 1e-9);
        assert_near(check_pieces(solid), expected_thickness, 1e-9);
    }
}

TEST(an_explicit_thickness_makes_an_open_box_a_vessel) {
    assert_near(check_pieces(repair_mesh(make_cube_sides(ALL_SIDES & ~TOP), 0.1)), 1 - 0.8 * 0.8 * 0.9, 1e-9);
}

TEST(a_cap_never_hides_the_original_surface) {
    /* The top is open, and a smaller box is visible inside. */
    test_mesh mesh = make_cube_sides(ALL_SIDES & ~TOP);
    add_box(&mesh, (aabb3d){{0.1, 0.1, 0.1}, {0.9, 0.5, 0.9}}, false);
    const shatter_solid solid = repair_mesh(mesh, 0);
    assert_false(solid_contains_point(&solid, (vec3d){0.5, 0.75, 0.5}));
    assert_near(sum_source_areas(&solid, 10, 22), 2 * 0.64 + 4 * 0.32, 1e-5);
    check_pieces(solid);
}

TEST(a_decal_has_no_volume_and_stays_on_its_pieces) {
    test_mesh mesh = make_cube_sides(ALL_SIDES);
    add_side(&mesh, (aabb3d){{0.25, 0, 0.25}, {0.75, 1.001, 0.75}}, 3);
    const shatter_solid solid = repair_mesh(mesh, 0);
    assert_near(sum_source_areas(&solid, 12, 14), 2 * 0.25, 1e-6);
    piece_list pieces = fracture_solid(&solid);
    assert_int_equal(pieces.count, SITE_COUNT);
    piece_list_release(&pieces);
    assert_near(check_pieces(solid), 1, 1e-9);
}

TEST(a_fin_on_an_edge_of_a_solid_is_kept) {
    for (int side_count = 1; side_count <= 2; side_count++) {
        test_mesh mesh = make_cube_sides(ALL_SIDES);
        for (int i = 0; i < side_count; i++) add_side(&mesh, (aabb3d){{1, 1, 0}, {2, 1, 1}}, 3 - i);
        const shatter_solid solid = repair_mesh(mesh, 0);
        assert_true(sum_source_areas(&solid, 12, 16) >= 2 - 1e-6);
        assert_near(check_pieces(solid), 1.015, 0.0151);
    }
}

TEST(a_mesh_without_area_is_degenerate) {
    shatter_solid solid;
    test_mesh mesh = {};
    assert_int_equal(build_mesh_solid(&solid, &mesh, TRANSFORM_IDENTITY), SOLID_DEGENERATE);
    add_triangle(&mesh, (vec3d){0, 0, 0}, (vec3d){1, 0, 0}, (vec3d){3, 0, 0});
    assert_int_equal(build_mesh_solid(&solid, &mesh, TRANSFORM_IDENTITY), SOLID_DEGENERATE);
    add_box(&mesh, UNIT_CUBE, false);
    assert_int_equal(build_mesh_solid(&solid, &mesh, make_scale_transform(1, 0, 1)), SOLID_DEGENERATE);
    test_mesh_free(&mesh);
}

static constexpr int GRID_SIZE = 6;
typedef bool voxel_grid[GRID_SIZE + 2][GRID_SIZE + 2][GRID_SIZE + 2]; /* With an empty border. */

static void add_random_box(test_mesh *mesh, voxel_grid grid, rng_state *rng) {
    int min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = 1 + rng_next_below(rng, GRID_SIZE - 1);
        max[axis] = min[axis] + 1 + rng_next_below(rng, GRID_SIZE + 1 - min[axis]);
    }
    add_box(mesh, (aabb3d){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}}, false);
    for (int x = min[0]; x < max[0]; x++)
        for (int y = min[1]; y < max[1]; y++)
            for (int z = min[2]; z < max[2]; z++) grid[x][y][z] = true;
}

/* Boxes on a grid have many coplanar faces, and a rotation adds rounding error to them. Voxels give the expected
 * volume and area. */
TEST(overlapping_boxes_merge_into_their_union) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng_state rng = {.seed = seed};
        test_mesh mesh = {};
        voxel_grid grid = {};
        for (int i = 0; i < 2 + (int)seed % 7; i++) add_random_box(&mesh, grid, &rng);
        const double angle = seed % 2 ? (double)seed : 0;
        const affine_transform rotation = transform_make_from_euler(glms_vec3_zero(), angle, 2 * angle, 3 * angle);
        for (int i = 0; i < mesh.vertices.count; i++)
            mesh.vertices.items[i].position = transform_apply_to_point(&rotation, mesh.vertices.items[i].position);
        int volume = 0, area = 0;
        for (int x = 0; x <= GRID_SIZE; x++) {
            for (int y = 0; y <= GRID_SIZE; y++) {
                for (int z = 0; z <= GRID_SIZE; z++) {
                    const bool is_solid = grid[x][y][z];
                    volume += is_solid;
                    area += (is_solid != grid[x + 1][y][z]) + (is_solid != grid[x][y + 1][z]) +
                            (is_solid != grid[x][y][z + 1]);
                }
            }
        }
        const shatter_solid solid = repair_mesh(mesh, 0);
        assert_near(sum_source_areas(&solid, FACE_CUT, INT32_MAX), area, 1e-3);
        assert_near(check_pieces(solid), volume, 1e-3);
    }
}

static test_mesh make_damaged_mesh(uint64_t seed) {
    rng_state rng = {.seed = seed};
    test_mesh intact = make_voxel_mesh(hash_add(seed, 0) & hash_add(seed, 1), seed % 2), mesh = {};
    add_torus(&intact, 0.4, 8, 5);
    for (int first = 0; first < intact.indices.count; first += 3) {
        vec3d points[3];
        const double jitter = rng_next_below(&rng, 20) == 0 ? pow(10, -rng_next_below(&rng, 8)) : 0;
        for (int k = 0; k < 3; k++)
            points[k] =
                vec3d_add(vec3d_from_vec3s(intact.vertices.items[first + k].position), sample_offset(&rng, jitter));
        const int damage = rng_next_below(&rng, 20); /* 0 deletes it, 1 reverses it, and 2 makes it two-sided. */
        if (damage >= 2) add_triangle(&mesh, points[0], points[1], points[2]);
        if (damage == 1 || damage == 2) add_triangle(&mesh, points[0], points[2], points[1]);
    }
    test_mesh_free(&intact);
    return mesh;
}

TEST(randomly_damaged_meshes_break_into_closed_pieces_that_fill_them) {
    for (uint64_t seed = 0; seed < 16; seed++) check_pieces(repair_mesh(make_damaged_mesh(seed), seed % 4 ? 0 : 0.05));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seams_of_micrometers_are_welded),
        cmocka_unit_test(t_junctions_are_resolved_on_any_sides_of_a_triangle),
        cmocka_unit_test(duplicate_and_two_sided_faces_count_once),
        cmocka_unit_test(planar_and_bent_holes_are_capped),
        cmocka_unit_test(a_long_wavy_boundary_is_capped),
        cmocka_unit_test(a_sheet_is_thickened_behind_its_front),
        cmocka_unit_test(an_explicit_thickness_makes_an_open_box_a_vessel),
        cmocka_unit_test(a_cap_never_hides_the_original_surface),
        cmocka_unit_test(a_decal_has_no_volume_and_stays_on_its_pieces),
        cmocka_unit_test(a_fin_on_an_edge_of_a_solid_is_kept),
        cmocka_unit_test(a_mesh_without_area_is_degenerate),
        cmocka_unit_test(overlapping_boxes_merge_into_their_union),
        cmocka_unit_test(randomly_damaged_meshes_break_into_closed_pieces_that_fill_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
