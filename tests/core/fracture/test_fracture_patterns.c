/* Splinters, shards and the walls of a hollow box. */
#include "tests/core/fracture/piece_assertions.h"

static const vec3d X_AXIS = {1, 0, 0}, Y_AXIS = {0, 1, 0}, Z_AXIS = {0, 0, 1};

static voronoi_fracture *start_fracture(const shatter_solid *solid, fracture_pattern pattern, uint64_t seed,
                                        int count) {
    const site_distribution distribution =
        sites_make_distribution(solid, &SITE_DEFAULT_RULES, &pattern, seed, Z_AXIS, count);
    return voronoi_fracture_create_from_distribution(&distribution, count);
}

static piece_list cut_solid(const shatter_solid *solid, fracture_pattern pattern, uint64_t seed, int count) {
    return voronoi_fracture_finish(start_fracture(solid, pattern, seed, count));
}

static shatter_solid make_box(double x, double y, double z) {
    return make_convex_solid((scene_solid){.kind = SOLID_BOX}, make_scale_transform(x, y, z));
}

static shatter_solid make_hollow_box(affine_transform to_object, mem_arena *arena) {
    shatter_solid box = make_convex_solid((scene_solid){.kind = SOLID_BOX}, to_object);
    hollow_box_attach(&box, &to_object, arena);
    assert_non_null(box.hollow);
    return box;
}

/* An open cup, whose wall is 0.04 thick. */
static shatter_solid make_cup(affine_transform to_object) {
    static const profile_point profile[] = {{0.4, 0}, {0.4, 1}, {0.36, 1}, {0.36, 0.04}};
    const scene_solid shape = {.kind = SOLID_LATHE, .side_count = 9, .profile = profile, .profile_count = 4};
    shatter_solid cup;
    assert_int_equal(solid_build(&cup, &shape, &to_object), SOLID_CONCAVE);
    return cup;
}

static double compute_width(const shatter_piece *piece, vec3d direction) {
    double min = INFINITY, max = -INFINITY;
    for (int i = 0; i < piece->vertex_count; i++) {
        const double distance = vec3d_dot(vec3d_from_vec3s(piece->vertices[i]), direction);
        min = MIN(min, distance);
        max = MAX(max, distance);
    }
    return max - min;
}

/* Returns the total width of the pieces along `first`, divided by that along `second`. */
static double compute_aspect_ratio(piece_list pieces, vec3d first, vec3d second) {
    double sums[2] = {};
    for (int i = 0; i < pieces.count; i++) {
        sums[0] += compute_width(&pieces.items[i], first);
        sums[1] += compute_width(&pieces.items[i], second);
    }
    return sums[0] / sums[1];
}

/* Asserts that the pieces are closed and fill `solid`, and that the vertices of each face lie in its plane. */
static void assert_partition(piece_list pieces, const shatter_solid *solid) {
    double volume = 0;
    for (int i = 0; i < pieces.count; i++) {
        const shatter_piece *piece = &pieces.items[i];
        assert_true(piece->volume > 0);
        assert_closed(piece, false);
        volume += piece->volume;
        for (const scene_face *face = piece->faces; face < piece->faces + piece->face_count; face++) {
            const int *indices = &piece->indices[face->first];
            assert_near(glms_vec3_norm(face->normal), 1, 1e-5);
            for (int k = 1; k < face->count; k++) {
                const vec3s edge = glms_vec3_sub(piece->vertices[indices[k]], piece->vertices[indices[0]]);
                assert_near(glms_vec3_dot(edge, face->normal), 0, 1e-5 * solid->diameter);
            }
        }
    }
    assert_near(volume / solid->volume, 1, 1e-4);
}

TEST(every_pattern_partitions_random_solids) {
    enum { SOLID_TYPE_COUNT = 5, PATTERN_COUNT = 3 };
    rng_state rng = {.seed = 15};
    for (int trial = 0; trial < 20 * SOLID_TYPE_COUNT * PATTERN_COUNT; trial++) {
        const vec3d size = vec3d_add(sample_offset(&rng, 2), (vec3d){1.02, 1.02, 1.02});
        const vec3d angles = sample_offset(&rng, trial % 2 * 360);
        const affine_transform to_object = transform_scale(
            transform_make_from_euler(glms_vec3_zero(), angles.x, angles.y, angles.z), vec3d_to_vec3s(size));
        const int type = trial % SOLID_TYPE_COUNT;
        const solid_kind kinds[] = {SOLID_BOX, SOLID_WEDGE, SOLID_CONE};
        mem_arena arena = {};
        shatter_solid solid = type < COUNT_OF(kinds) ? make_convex_solid((scene_solid){.kind = kinds[type]}, to_object)
                              : type == COUNT_OF(kinds) ? make_cup(to_object)
                                                        : make_hollow_box(to_object, &arena);
        fracture_pattern pattern = {.kind = (fracture_kind)(trial % PATTERN_COUNT), .grain = sample_offset(&rng, 1)};
        pattern.has_impact_point = rng_next_below(&rng, 2);
        pattern.impact_point = sample_offset(&rng, 4);
        const int count = 2 + rng_next_below(&rng, trial % 4 == 0 ? 6 : 60);
        piece_list pieces = cut_solid(&solid, pattern, (uint64_t)trial, count);
        assert_in_range(pieces.count, count, voronoi_fracture_get_max_piece_count(&solid, count));
        assert_partition(pieces, &solid);
        piece_list_release(&pieces);
        solid_free(&solid);
        arena_free(&arena);
    }
}

TEST(splinters_are_long_along_the_grain_and_chunks_are_not) {
    shatter_solid cube = make_unit_box();
    const vec3d diagonal = {M_SQRT1_2, M_SQRT1_2, 0};
    piece_list chunks = cut_solid(&cube, (fracture_pattern){.grain = diagonal}, 1, 400);
    piece_list splinters = cut_solid(&cube, (fracture_pattern){FRACTURE_SPLINTERS, .grain = {7, 7, 0}}, 1, 400);
    assert_near(compute_aspect_ratio(chunks, diagonal, Z_AXIS), 1, 0.2);
    assert_true(compute_aspect_ratio(splinters, diagonal, Z_AXIS) > 3);
    piece_list_release(&chunks);
    piece_list_release(&splinters);
    solid_free(&cube);
}

TEST(the_default_grain_is_the_longest_axis) {
    shatter_solid beam = make_box(1, 1, 1.5);
    piece_list pieces = cut_solid(&beam, (fracture_pattern){.kind = FRACTURE_SPLINTERS}, 2, 100);
    assert_true(compute_aspect_ratio(pieces, Z_AXIS, X_AXIS) > 3 && compute_aspect_ratio(pieces, Z_AXIS, Y_AXIS) > 3);
    piece_list_release(&pieces);
    solid_free(&beam);
}

/* Returns the fraction of the cut faces whose normal is within 20 degrees of radial or of tangential, in the xy plane.
 * For random normals it is 4/9. */
static double compute_polar_fraction(piece_list pieces, vec3d center) {
    double face_count = 0, polar_count = 0;
    for (int i = 0; i < pieces.count; i++) {
        const shatter_piece *piece = &pieces.items[i];
        for (const scene_face *face = piece->faces; face < piece->faces + piece->face_count; face++) {
            if (face->source_face != FACE_CUT) continue;
            vec3d offset = vec3d_scale(center, -1);
            for (int k = 0; k < face->count; k++)
                offset = vec3d_add_scaled(offset, piece_get_face_vertex(piece, face, k), 1.0 / face->count);
            const double cosine =
                fabs(vec3d_dot(vec3d_normalize((vec3d){offset.x, offset.y, 0}), vec3d_from_vec3s(face->normal)));
            face_count++;
            polar_count += cosine > cos(TAU / 18) || cosine < sin(TAU / 18);
        }
    }
    return polar_count / face_count;
}

TEST(shards_are_radial_and_concentric_about_the_impact_and_span_the_thickness) {
    shatter_solid pane = make_box(3, 2, 0.02);
    const vec3d impact = {0.6, 1.3, 0.01};
    const fracture_pattern pattern = {FRACTURE_SHARDS, .has_impact_point = true, .impact_point = impact};
    piece_list pieces = cut_solid(&pane, pattern, 3, 80);
    assert_int_equal(pieces.count, 80);
    assert_true(compute_polar_fraction(pieces, impact) > 0.75);
    const shatter_piece *smallest = pieces.items;
    for (int i = 0; i < pieces.count; i++) {
        assert_near(compute_width(&pieces.items[i], Z_AXIS), 0.02, 1e-6);
        assert_near(pieces.items[i].centroid.z, 0, 1e-9);
        if (pieces.items[i].volume < smallest->volume) smallest = &pieces.items[i];
    }
    assert_near(compute_distance(smallest->centroid, impact), 0, 0.2);
    piece_list_release(&pieces);
    solid_free(&pane);
}

TEST(chunks_are_smallest_at_the_impact_point) {
    shatter_solid wall = make_box(6, 3, 0.5);
    const fracture_pattern pattern = {.has_impact_point = true, .impact_point = {1.5, 2, 0.25}};
    piece_list pieces = cut_solid(&wall, pattern, 4, 200);
    int near_count = 0, mirrored_count = 0;
    for (int i = 0; i < pieces.count; i++) {
        near_count += compute_distance(pieces.items[i].centroid, (vec3d){1.5, 2, 0}) < 1;
        mirrored_count += compute_distance(pieces.items[i].centroid, (vec3d){-1.5, 2, 0}) < 1;
    }
    assert_true(near_count > 2 * mirrored_count);
    piece_list_release(&pieces);
    solid_free(&wall);
}

TEST(a_hollow_box_breaks_into_convex_boards_of_one_wall_each) {
    mem_arena arena = {};
    shatter_solid box = make_hollow_box(make_scale_transform(2, 1, 3), &arena);
    assert_near(box.volume, 2 * 1 * 3 - 1.9 * 0.9 * 2.9, 1e-5);
    piece_list pieces = cut_solid(&box, (fracture_pattern){.kind = FRACTURE_SPLINTERS}, 5, 30);
    assert_int_equal(pieces.count, 30);
    for (int i = 0; i < pieces.count; i++) {
        const shatter_piece *piece = &pieces.items[i];
        assert_null(piece->bvh.nodes);
        const double thickness =
            MIN(compute_width(piece, X_AXIS), MIN(compute_width(piece, Y_AXIS), compute_width(piece, Z_AXIS)));
        assert_near(thickness, 0.05, 1e-6);
    }
    piece_list_release(&pieces);
    solid_free(&box);
    arena_free(&arena);
}

TEST(the_outer_faces_of_a_hollow_box_name_the_box_face_with_their_normal) {
    mem_arena arena = {};
    shatter_solid box = make_hollow_box(TRANSFORM_IDENTITY, &arena);
    for (int count = 2; count < 10; count++) {
        piece_list pieces = cut_solid(&box, (fracture_pattern){}, 6, count);
        for (const shatter_piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
            for (const scene_face *face = piece->faces; face < piece->faces + piece->face_count; face++) {
                if (face->source_face == FACE_CUT) continue;
                assert_in_range(face->source_face, 0, 5);
                assert_near(vec3d_dot(vec3d_from_vec3s(face->normal), box.faces[face->source_face].normal), 1, 1e-6);
            }
        }
        piece_list_release(&pieces);
    }
    solid_free(&box);
    arena_free(&arena);
}

TEST(new_sites_avoid_lumps_and_a_clone_replays_the_retries) {
    shatter_solid cup = make_cup(TRANSFORM_IDENTITY);
    int retried_count = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        piece_list plain = cut_solid(&cup, (fracture_pattern){}, seed, 8);
        retried_count += plain.count > 8;
        voronoi_fracture *fracture = start_fracture(&cup, (fracture_pattern){.avoids_lumps = true}, seed, 8);
        while (voronoi_fracture_count_remaining(fracture) > 1) voronoi_fracture_advance(fracture, 1);
        piece_list cloned = voronoi_fracture_finish(voronoi_fracture_clone(fracture));
        piece_list pieces = voronoi_fracture_finish(fracture);
        assert_int_equal(pieces.count, 8);
        assert_same_pieces(pieces, cloned);
        piece_list_release(&plain);
        piece_list_release(&cloned);
        piece_list_release(&pieces);
    }
    assert_true(retried_count > 0);
    solid_free(&cup);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_partitions_random_solids),
        cmocka_unit_test(splinters_are_long_along_the_grain_and_chunks_are_not),
        cmocka_unit_test(the_default_grain_is_the_longest_axis),
        cmocka_unit_test(shards_are_radial_and_concentric_about_the_impact_and_span_the_thickness),
        cmocka_unit_test(chunks_are_smallest_at_the_impact_point),
        cmocka_unit_test(a_hollow_box_breaks_into_convex_boards_of_one_wall_each),
        cmocka_unit_test(the_outer_faces_of_a_hollow_box_name_the_box_face_with_their_normal),
        cmocka_unit_test(new_sites_avoid_lumps_and_a_clone_replays_the_retries),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
