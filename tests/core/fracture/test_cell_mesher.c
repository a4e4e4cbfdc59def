/* Fracture of closed meshes: concave, hollow, overlapping and degenerate ones. */
#include "tests/core/fracture/mesh_fixtures.h"
#include "tests/core/fracture/piece_assertions.h"

/* Fraction of the diameter: vertices are floats, and nearly coplanar ones snap to planes. */
static constexpr double EPSILON = 1e-6;

static vec3d sites[SHATTER_MAX_PIECES];

/* A mesh and its expected properties. */
typedef struct {
    test_mesh mesh;
    double volume;
    bool is_manifold; /* No edge has more than two triangles. */
    /* Planes are within rounding error of its faces, so a cut face may replace an outer one. */
    bool is_nearly_coplanar;
    bool has_buried_faces; /* The repair removes them. */
} mesh_case;

static vec3d get_vertex(const test_mesh *mesh, int triangle, int vertex) {
    return vec3d_from_vec3s(mesh->vertices.items[mesh->indices.items[3 * triangle + vertex]].position);
}

static vec3d compute_area_vector(vec3d first, vec3d second, vec3d third) {
    return vec3d_scale(vec3d_cross(vec3d_sub(second, first), vec3d_sub(third, first)), 0.5);
}

/* By the sum of solid angles, for a mesh that is wound outward. */
static bool mesh_contains_point(const test_mesh *mesh, vec3d point) {
    double angle = 0;
    for (int i = 0; i < mesh->indices.count / 3; i++) {
        vec3d directions[3];
        for (int k = 0; k < 3; k++) directions[k] = vec3d_normalize(vec3d_sub(get_vertex(mesh, i, k), point));
        angle += 2 * atan2(vec3d_dot(directions[0], vec3d_cross(directions[1], directions[2])),
                           1 + vec3d_dot(directions[0], directions[1]) + vec3d_dot(directions[1], directions[2]) +
                               vec3d_dot(directions[2], directions[0]));
    }
    return angle > TAU;
}

/* Asserts that the faces point outward, enclose the piece's volume and lie on their source triangles. Adds the area
 * of each outer face to its triangle's element of `areas`. */
static void check_faces(const test_mesh *mesh, double size, const shatter_piece *piece, double *areas) {
    double volume = 0;
    for (int face_index = 0; face_index < piece->face_count; face_index++) {
        const scene_face face = piece->faces[face_index];
        const vec3d first = vec3d_from_vec3s(piece->vertices[piece->indices[face.first]]),
                    normal = vec3d_from_vec3s(face.normal);
        for (int i = face.first + 2; i < face.first + face.count; i++) {
            const vec3d area = compute_area_vector(first, vec3d_from_vec3s(piece->vertices[piece->indices[i - 1]]),
                                                   vec3d_from_vec3s(piece->vertices[piece->indices[i]]));
            assert_near(compute_distance(area, vec3d_scale(normal, compute_distance(area, (vec3d){}))), 0,
                        EPSILON * size * size);
            volume += vec3d_dot(area, first) / 3;
            if (face.source_face != FACE_CUT) areas[face.source_face] += vec3d_dot(area, normal);
        }
        for (int i = 0; i < 3 && face.source_face != FACE_CUT; i++)
            assert_near(
                vec3d_dot(vec3d_sub(get_vertex(mesh, face.source_face, i), vec3d_add(piece->centroid, first)), normal),
                0, EPSILON * size);
    }
    assert_near(volume, piece->volume, EPSILON * size * size * size);
}

static piece_list fracture_and_check(const mesh_case *test_case, const shatter_solid *solid, int count) {
    assert_int_equal(sites_validate(solid, sites, MIN(count, 300)).status, SITES_VALID);
    const piece_list pieces = fracture_at_sites(solid, sites, count);
    const test_mesh *mesh = &test_case->mesh;
    double total = 0, *areas = MEM_NEW(double, mesh->indices.count / 3);
    for (int i = 0; i < pieces.count; i++) {
        const shatter_piece *piece = &pieces.items[i];
        assert_true(piece->volume > 0);
        assert_closed(piece, test_case->is_manifold);
        check_faces(mesh, solid->diameter, piece, areas);
        if (i % (1 + count / 10) == 0) assert_in_voronoi_cell(piece, sites, count, EPSILON * solid->diameter);
        total += piece->volume;
    }
    assert_near(total / test_case->volume, 1, 1e-5);
    for (int i = 0; i < mesh->indices.count / 3 && !test_case->is_nearly_coplanar && !test_case->has_buried_faces; i++)
        assert_near(
            areas[i],
            compute_distance(
                compute_area_vector(get_vertex(mesh, i, 0), get_vertex(mesh, i, 1), get_vertex(mesh, i, 2)), (vec3d){}),
            EPSILON * solid->diameter * solid->diameter);
    mem_free(areas);
    return pieces;
}

static void check_random_fractures(mesh_case test_case, int max_piece_count, uint64_t seed) {
    shatter_solid solid;
    assert_int_equal(build_mesh_solid(&solid, &test_case.mesh, TRANSFORM_IDENTITY), SOLID_CONCAVE);
    assert_near(solid.volume / test_case.volume, 1, 1e-5);
    for (int count = max_piece_count; count >= 2; count = (count + 2) / 4) {
        sample_sites(&solid, sites, count, seed++);
        piece_list pieces = fracture_and_check(&test_case, &solid, count);
        piece_list_release(&pieces);
    }
    solid_free(&solid);
    test_mesh_free(&test_case.mesh);
}

/* Pappus's theorem, for polygons in place of circles. */
static double compute_torus_volume(double minor_radius, int ring_count, int side_count) {
    return side_count * minor_radius * minor_radius * sin(TAU / side_count) / 2 * ring_count * sin(TAU / ring_count);
}

TEST(thick_thin_and_hollow_tori_fracture_into_closed_pieces) {
    check_random_fractures(
        (mesh_case){make_torus_mesh(0.4, 40, 20), compute_torus_volume(0.4, 40, 20), .is_manifold = true}, 1500, 1);
    check_random_fractures(
        (mesh_case){make_torus_mesh(0.01, 30, 3), compute_torus_volume(0.01, 30, 3), .is_manifold = true}, 100, 2);
    test_mesh hollow = make_torus_mesh(0.4, 20, 12);
    add_torus(&hollow, 0.39, 20, 12);
    flip_triangles(&hollow, 480, 1);
    check_random_fractures((mesh_case){hollow, compute_torus_volume(0.4, 20, 12) - compute_torus_volume(0.39, 20, 12),
                                       .is_manifold = true},
                           100, 3);
}

TEST(non_manifold_voxel_meshes_fracture_into_closed_pieces) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        const uint64_t bits = hash_add(seed, 0) | (seed % 3 ? 0 : hash_add(seed, 1));
        check_random_fractures(
            (mesh_case){make_voxel_mesh(bits, seed % 2), __builtin_popcountll(bits), .has_buried_faces = seed % 2}, 30,
            seed);
    }
}

/* The sites are the cubes' centers, so most planes contain faces, and the others contain edges or vertices. */
TEST(planes_through_faces_and_vertices_leave_closed_pieces) {
    rng_state rng = {.seed = 1};
    for (int trial = 0; trial < 28; trial++) {
        const uint64_t bits = hash_add(7, (uint64_t)trial), chosen = trial % 2 ? hash_add(bits, 0) : UINT64_MAX;
        mesh_case test_case = {make_voxel_mesh(bits, false), __builtin_popcountll(bits), .is_manifold = false};
        shatter_solid solid = make_mesh_solid(make_voxel_mesh(bits, false), TRANSFORM_IDENTITY);
        const double jitter = trial < 4 ? 0 : pow(10, -4 - (trial - 4) / 4.0);
        test_case.is_nearly_coplanar = jitter > 1e-7 && jitter < 1e-5;
        int count = 0;
        for (int i = 0; i < 64; i++)
            if ((bits & chosen) >> i & 1)
                sites[count++] =
                    vec3d_add((vec3d){(i & 3) + 0.5, (i >> 2 & 3) + 0.5, (i >> 4) + 0.5}, sample_offset(&rng, jitter));
        piece_list pieces = fracture_and_check(&test_case, &solid, count);
        for (int i = 0; i < count && jitter == 0 && trial % 2 == 0; i++) {
            assert_near(pieces.items[i].volume, 1, 1e-9);
            assert_near(pieces.items[i].radius, sqrt(0.75), 1e-9);
        }
        piece_list_release(&pieces);
        solid_free(&solid);
        test_mesh_free(&test_case.mesh);
    }
}

static test_mesh make_nested_cubes(const bool *inward, int count) {
    test_mesh mesh = {};
    for (int i = 0; i < count; i++) add_box(&mesh, make_cube_bounds((vec3d){0.1 * i, 2, 0}, 4 - i), inward[i]);
    return mesh;
}

TEST(a_nested_shell_of_opposite_winding_is_a_cavity) {
    check_random_fractures((mesh_case){make_nested_cubes((bool[]){0, 1}, 2), 64 - 27, .is_manifold = true}, 100, 1);
    check_random_fractures((mesh_case){make_nested_cubes((bool[]){1, 0}, 2), 64 - 27, .is_manifold = true}, 6, 2);
    check_random_fractures(
        (mesh_case){make_nested_cubes((bool[]){0, 1, 0, 1}, 4), 64 - 27 + 8 - 1, .is_manifold = true}, 100, 3);
    check_random_fractures(
        (mesh_case){make_nested_cubes((bool[]){0, 0, 1}, 3), 64, .is_manifold = true, .has_buried_faces = true}, 30, 4);
}

TEST(flipped_and_degenerate_triangles_are_tolerated) {
    for (int stride = 1; stride <= 3; stride++) {
        test_mesh mesh = make_torus_mesh(0.3, 12, 6);
        flip_triangles(&mesh, 0, stride);
        add_triangle(&mesh, get_vertex(&mesh, 0, 0), get_vertex(&mesh, 0, 0), (vec3d){9, 9, 9});
        check_random_fractures((mesh_case){mesh, compute_torus_volume(0.3, 12, 6), .is_manifold = true}, 12, 1);
    }
    /* A tetrahedron with one face split in two, and a zero-area triangle that closes the T-junction. */
    const vec3d origin = {0, 0, 0}, x = {2, 0, 0}, y = {0, 3, 0}, z = {0, 0, 1}, half = {1, -0.0, 0};
    const vec3d faces[][3] = {{origin, y, half}, {half, y, x},   {origin, half, x},
                              {origin, x, z},    {origin, z, y}, {x, y, z}};
    test_mesh mesh = {};
    for (int i = 0; i < COUNT_OF(faces); i++) add_triangle(&mesh, faces[i][0], faces[i][1], faces[i][2]);
    shatter_solid solid = make_mesh_solid(mesh, make_scale_transform(-1, 1, 1));
    sample_sites(&solid, sites, 20, 1);
    piece_list pieces = fracture_at_sites(&solid, sites, 20);
    double total = 0;
    for (int i = 0; i < pieces.count; i++) {
        assert_closed(&pieces.items[i], false);
        total += pieces.items[i].volume;
    }
    assert_near(total, 1, 1e-6);
    piece_list_release(&pieces);
    solid_free(&solid);
}

TEST(sites_lie_inside_a_thin_mesh_and_cluster_on_the_impact_side) {
    for (int trial = 0; trial < 4; trial++) {
        const double minor_radius = 0.4 / pow(12, trial);
        test_mesh mesh = make_torus_mesh(minor_radius, 16, 5);
        shatter_solid solid = make_mesh_solid(make_torus_mesh(minor_radius, 16, 5), TRANSFORM_IDENTITY);
        sample_sites(&solid, sites, 200, 1);
        int impact_side_count = 0;
        for (int i = 0; i < 200; i++) {
            assert_true(mesh_contains_point(&mesh, sites[i]));
            impact_side_count += sites[i].x < 0;
        }
        assert_in_range(impact_side_count, 125, 155); /* 80 and half of the rest. */
        solid_free(&solid);
        test_mesh_free(&mesh);
    }
}

TEST(an_explicit_site_must_be_inside_or_on_the_solid) {
    test_mesh mesh = make_voxel_mesh(hash_add(1, 2), false);
    shatter_solid solid = make_mesh_solid(make_voxel_mesh(hash_add(1, 2), false), TRANSFORM_IDENTITY);
    for (int i = 0; i < 9 * 9 * 9; i++) {
        const int x = i % 9, y = i / 9 % 9, z = i / 81;
        const vec3d site = {x / 2.0, y / 2.0, z / 2.0};
        const aabb3d neighborhood = make_cube_bounds(site, 0.1);
        bool touches = false;
        for (int vertex = 0; vertex < 8 && !touches; vertex++)
            touches = mesh_contains_point(&mesh, aabb3d_get_vertex(&neighborhood, vertex));
        assert_int_equal(sites_validate(&solid, &site, 1).status, touches ? SITES_VALID : SITES_OUTSIDE);
    }
    solid_free(&solid);
    test_mesh_free(&mesh);
}

TEST(incremental_fracture_matches_batch_fracture_and_can_be_cancelled) {
    shatter_solid solid = make_mesh_solid(make_torus_mesh(0.4, 60, 30), TRANSFORM_IDENTITY);
    const site_distribution distribution = make_chunk_distribution(&solid, 4, (vec3d){1, 0, 0}, 3);
    piece_list expected = voronoi_fracture_finish(voronoi_fracture_create_from_distribution(&distribution, 3));
    for (int slices = 5; slices < 100; slices += 3) {
        voronoi_fracture *fracture = voronoi_fracture_create_from_distribution(&distribution, 3);
        for (int i = 0; i < slices; i++) assert_true(voronoi_fracture_advance(fracture, 1) > -100000);
        if (slices % 10) {
            voronoi_fracture_destroy(fracture);
            continue;
        }
        piece_list actual = voronoi_fracture_finish(fracture);
        assert_same_pieces(expected, actual);
        piece_list_release(&actual);
    }
    piece_list_release(&expected);
    solid_free(&solid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thick_thin_and_hollow_tori_fracture_into_closed_pieces),
        cmocka_unit_test(non_manifold_voxel_meshes_fracture_into_closed_pieces),
        cmocka_unit_test(planes_through_faces_and_vertices_leave_closed_pieces),
        cmocka_unit_test(a_nested_shell_of_opposite_winding_is_a_cavity),
        cmocka_unit_test(flipped_and_degenerate_triangles_are_tolerated),
        cmocka_unit_test(sites_lie_inside_a_thin_mesh_and_cluster_on_the_impact_side),
        cmocka_unit_test(an_explicit_site_must_be_inside_or_on_the_solid),
        cmocka_unit_test(incremental_fracture_matches_batch_fracture_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
