/* Voronoi fracture of convex solids, including degenerate site configurations. */
#include "tests/core/fracture/piece_assertions.h"

static constexpr double FLOAT_EPSILON = 3e-7; /* Fraction of the diameter: vertices and normals are floats. */

static vec3d sites[SHATTER_MAX_PIECES];

/* Asserts that every face is planar with no vertex in front of it, and that an outer face lies on its source face. */
static void assert_convex(const shatter_solid *solid, const shatter_piece *piece) {
    const double epsilon = FLOAT_EPSILON * solid->diameter;
    for (int face_index = 0; face_index < piece->face_count; face_index++) {
        const scene_face face = piece->faces[face_index];
        const vec3d normal = vec3d_from_vec3s(face.normal);
        double front = -INFINITY;
        for (int i = 0; i < piece->vertex_count; i++)
            front = fmax(front, vec3d_dot(normal, vec3d_from_vec3s(piece->vertices[i])));
        for (int i = 0; i < face.count; i++)
            assert_near(vec3d_dot(normal, vec3d_from_vec3s(piece->vertices[piece->indices[face.first + i]])), front,
                        epsilon);
        if (face.source_face == FACE_CUT) continue;
        assert_near(compute_distance(normal, solid->faces[face.source_face].normal), 0, FLOAT_EPSILON);
        assert_near(front + vec3d_dot(normal, piece->centroid), solid->faces[face.source_face].offset, epsilon);
    }
}

static piece_list fracture_and_check(const shatter_solid *solid, int count) {
    assert_int_equal(sites_validate(solid, sites, MIN(count, 1000)).status, SITES_VALID);
    const piece_list pieces = fracture_at_sites(solid, sites, count);
    assert_int_equal(pieces.count, count);
    double total = 0;
    for (int i = 0; i < count; i++) {
        const shatter_piece *piece = &pieces.items[i];
        assert_near(compute_distance(piece->site, sites[i]), 0, 0);
        assert_true(piece->volume > 0);
        assert_closed(piece, true);
        assert_int_equal(piece->vertex_count - piece->index_count / 2 + piece->face_count, 2); /* Euler's formula. */
        assert_convex(solid, piece);
        if (i % (1 + count / 30) == 0) assert_in_voronoi_cell(piece, sites, count, FLOAT_EPSILON * solid->diameter);
        total += piece->volume;
    }
    assert_near(total / solid->volume, 1, 1e-9);
    return pieces;
}

static void check_fracture(const shatter_solid *solid, int count) {
    piece_list pieces = fracture_and_check(solid, count);
    piece_list_release(&pieces);
}

/* Fills `sites` with the cell centers of a grid over the unit box, and returns their count. */
static int make_lattice(int x_count, int y_count, int z_count, double jitter) {
    rng_state rng = {.seed = 5};
    int count = 0;
    for (int x = 0; x < x_count; x++)
        for (int y = 0; y < y_count; y++)
            for (int z = 0; z < z_count; z++)
                sites[count++] =
                    vec3d_add((vec3d){(x + 0.5) / x_count - 0.5, (y + 0.5) / y_count, (z + 0.5) / z_count - 0.5},
                              sample_offset(&rng, jitter));
    return count;
}

TEST(random_sites_cut_every_shape_into_closed_convex_cells) {
    const affine_transform skewed =
        transform_scale(transform_make_from_euler(vec3_make(1, 2, 3), 20, 30, 40), vec3_make(-2, 0.5, 30));
    shatter_solid solids[] = {
        make_pot_solid(),
        make_pillar_solid(),
        make_convex_solid((scene_solid){.kind = SOLID_BOX}, skewed),
        make_convex_solid((scene_solid){.kind = SOLID_WEDGE}, make_scale_transform(0.01, 0.02, 0.01)),
        make_convex_solid((scene_solid){.kind = SOLID_CONE}, skewed),
        make_convex_solid((scene_solid){.kind = SOLID_SPHERE, .side_count = 7}, TRANSFORM_IDENTITY),
        make_convex_solid((scene_solid){.kind = SOLID_SPHERE}, make_scale_transform(900, 500, 700))};
    const int counts[] = {2, 3, 12, 13, 30, 300};
    for (int case_index = 0; case_index < COUNT_OF(solids); case_index++) {
        for (int count_index = 0; count_index < COUNT_OF(counts); count_index++) {
            sample_sites(&solids[case_index], sites, counts[count_index], (uint64_t)count_index);
            check_fracture(&solids[case_index], counts[count_index]);
        }
    }
    sample_sites(&solids[0], sites, SHATTER_MAX_PIECES, 9);
    check_fracture(&solids[0], SHATTER_MAX_PIECES);
    for (int case_index = 0; case_index < COUNT_OF(solids); case_index++) solid_free(&solids[case_index]);
}

TEST(a_lattice_gives_equal_boxes) {
    shatter_solid box = make_unit_box();
    const int shapes[][3] = {{2, 1, 1}, {3, 3, 3}, {1, 200, 1}, {30, 1, 30}, {10, 20, 25}};
    for (int case_index = 0; case_index < COUNT_OF(shapes); case_index++) {
        piece_list pieces = fracture_and_check(
            &box, make_lattice(shapes[case_index][0], shapes[case_index][1], shapes[case_index][2], 0));
        for (int i = 0; i < pieces.count; i++) {
            assert_near(pieces.items[i].volume * pieces.count, 1, 1e-9);
            assert_near(compute_distance(pieces.items[i].centroid, sites[i]), 0, 1e-12);
            assert_int_equal(pieces.items[i].face_count, 6);
        }
        piece_list_release(&pieces);
    }
    solid_free(&box);
}

TEST(a_lattice_with_any_jitter_gives_valid_pieces) {
    shatter_solid box = make_unit_box();
    for (int digits = 5; digits <= 16; digits++) check_fracture(&box, make_lattice(6, 6, 6, pow(10, -digits)));
    solid_free(&box);
}

TEST(coplanar_cocircular_and_cospherical_sites_give_valid_pieces) {
    shatter_solid box = make_unit_box();
    rng_state rng = {.seed = 1};
    for (int i = 0; i < 1000; i++) {
        const vec3d offset = sample_offset(&rng, 0.9);
        sites[i] = (vec3d){offset.x, 0.5 + 0.3 * offset.x - 0.2 * offset.z, offset.z};
    }
    check_fracture(&box, 1000);
    for (int i = 0; i < 140; i++) sites[i] = vec3d_add_scaled(box.center, vec3d_from_yaw(TAU * i / 140), 0.15);
    check_fracture(&box, 140);
    shatter_solid pot = make_pot_solid();
    check_fracture(&pot, 140);
    for (int i = 0; i < 200; i++) sites[i] = vec3d_add_scaled(box.center, vec3d_normalize(sample_offset(&rng, 1)), 0.4);
    sites[200] = box.center;
    check_fracture(&box, 200);
    check_fracture(&box, 201);
    solid_free(&box);
    solid_free(&pot);
}

TEST(pieces_that_nearly_share_an_edge_stay_manifold) {
    shatter_solid box = make_unit_box();
    rng_state rng = {.seed = 6};
    for (int digits = 10; digits <= 16; digits++) {
        for (int i = 0; i < 84; i++) {
            const vec3d on_ring =
                vec3d_add_scaled((vec3d){0, 0.3 + 0.05 * (i % 3), 0}, vec3d_from_yaw(TAU * i / 28), 0.1);
            sites[i] = vec3d_add(on_ring, sample_offset(&rng, pow(10, -digits)));
        }
        check_fracture(&box, 84);
    }
    solid_free(&box);
}

TEST(sites_that_nearly_coincide_each_get_a_piece) {
    shatter_solid box = make_unit_box();
    rng_state rng = {.seed = 2};
    for (int digits = 3; digits <= 9; digits++) {
        const double gap = pow(10, -digits);
        for (int i = 0; i < 150; i++)
            sites[i] = i % 3
                           ? vec3d_add_scaled(sites[i - i % 3], vec3d_normalize(sample_offset(&rng, 1)), gap * (i % 3))
                           : vec3d_add(box.center, sample_offset(&rng, 0.9));
        check_fracture(&box, 150);
        for (int i = 0; i < 40; i++) sites[i] = (vec3d){gap * i, 0.5 + gap * i, 0};
        check_fracture(&box, 40);
        for (int i = 0; i < 100; i++) sites[i] = vec3d_add(box.center, sample_offset(&rng, 10 * gap));
        check_fracture(&box, 100);
    }
    solid_free(&box);
}

TEST(sites_may_lie_on_faces_edges_and_vertices) {
    shatter_solid solids[] = {make_crate_solid(), make_pot_solid(),
                              make_convex_solid((scene_solid){.kind = SOLID_CONE}, TRANSFORM_IDENTITY)};
    for (int i = 0; i < 8; i++) sites[i] = (vec3d){i & 1 ? 0.41 : -0.41, i & 2 ? 0.82 : 0, i & 4 ? 0.41 : -0.41};
    piece_list octants = fracture_and_check(&solids[0], 8);
    for (int i = 0; i < 8; i++) assert_near(octants.items[i].volume, 0.41 * 0.41 * 0.41, 1e-8);
    piece_list_release(&octants);
    rng_state rng = {.seed = 3};
    for (int case_index = 0; case_index < COUNT_OF(solids); case_index++) {
        for (int i = 0; i < 400; i++) sites[i] = solid_clamp_point(&solids[case_index], sample_offset(&rng, 100));
        check_fracture(&solids[case_index], 400);
        solid_free(&solids[case_index]);
    }
}

TEST(the_impact_side_has_smaller_pieces) {
    shatter_solid solids[] = {make_crate_solid(), make_pot_solid(), make_pillar_solid()};
    for (int case_index = 0; case_index < COUNT_OF(solids); case_index++) {
        double volumes[2] = {}, counts[2] = {};
        for (uint64_t seed = 0; seed < 20; seed++) {
            const vec3d impact_direction = vec3d_from_yaw((double)seed);
            const site_distribution distribution =
                make_chunk_distribution(&solids[case_index], seed, impact_direction, 12);
            piece_list pieces = voronoi_fracture_finish(voronoi_fracture_create_from_distribution(&distribution, 12));
            for (int i = 0; i < pieces.count; i++) {
                const bool is_impact_side = vec3d_dot(pieces.items[i].centroid, impact_direction) > 0;
                volumes[is_impact_side] += pieces.items[i].volume;
                counts[is_impact_side]++;
            }
            piece_list_release(&pieces);
        }
        assert_true(volumes[1] / counts[1] < 0.7 * volumes[0] / counts[0]);
        solid_free(&solids[case_index]);
    }
}

TEST(incremental_fracture_matches_batch_fracture) {
    shatter_solid pot = make_pot_solid();
    const site_distribution distribution = make_chunk_distribution(&pot, 4, (vec3d){1, 0, 0}, 500);
    piece_list expected = voronoi_fracture_finish(voronoi_fracture_create_from_distribution(&distribution, 500));
    voronoi_fracture *fracture = voronoi_fracture_create_from_distribution(&distribution, 500);
    for (int remaining = 500; remaining > 0; remaining = voronoi_fracture_count_remaining(fracture)) {
        assert_true(voronoi_fracture_advance(fracture, 1) <= 0);
        assert_in_range(remaining - voronoi_fracture_count_remaining(fracture), 0, 1);
    }
    piece_list actual = voronoi_fracture_finish(fracture);
    assert_same_pieces(expected, actual);
    piece_list_release(&expected);
    piece_list_release(&actual);
    solid_free(&pot);
}

TEST(a_clone_of_a_fracture_with_explicit_sites_gives_the_same_pieces) {
    shatter_solid pot = make_pot_solid();
    sample_sites(&pot, sites, 100, 1);
    voronoi_fracture *source = voronoi_fracture_create_from_sites(&pot, sites, 100);
    while (voronoi_fracture_count_remaining(source) > 50) voronoi_fracture_advance(source, 1);
    voronoi_fracture *clone = voronoi_fracture_clone(source);
    assert_int_equal(voronoi_fracture_count_remaining(clone), 50);
    piece_list expected = voronoi_fracture_finish(source), actual = voronoi_fracture_finish(clone);
    assert_same_pieces(expected, actual);
    piece_list_release(&expected);
    piece_list_release(&actual);
    solid_free(&pot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sites_cut_every_shape_into_closed_convex_cells),
        cmocka_unit_test(a_lattice_gives_equal_boxes),
        cmocka_unit_test(a_lattice_with_any_jitter_gives_valid_pieces),
        cmocka_unit_test(coplanar_cocircular_and_cospherical_sites_give_valid_pieces),
        cmocka_unit_test(pieces_that_nearly_share_an_edge_stay_manifold),
        cmocka_unit_test(sites_that_nearly_coincide_each_get_a_piece),
        cmocka_unit_test(sites_may_lie_on_faces_edges_and_vertices),
        cmocka_unit_test(the_impact_side_has_smaller_pieces),
        cmocka_unit_test(incremental_fracture_matches_batch_fracture),
        cmocka_unit_test(a_clone_of_a_fracture_with_explicit_sites_gives_the_same_pieces),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
