/* Lumps, the adjacency of pieces, and the fracture of a piece. */
#include "core/base/union_find.h"
#include "core/fracture/piece_adjacency.h"
#include "tests/core/fracture/mesh_fixtures.h"
#include "tests/core/fracture/piece_assertions.h"

static piece_list fracture_randomly(const shatter_solid *solid, int count, uint64_t seed) {
    vec3d sites[64];
    sample_sites(solid, sites, count, seed);
    return fracture_at_sites(solid, sites, count);
}

/* Returns the area of the faces of `piece` that come from `source_face`. */
static double sum_face_areas(const shatter_piece *piece, int source_face) {
    double area = 0;
    for (int i = 0; i < piece->face_count; i++) {
        const scene_face *face = &piece->faces[i];
        const vec3d origin = piece_get_face_vertex(piece, face, 0);
        for (int k = 2; k < face->count && face->source_face == source_face; k++)
            area += compute_distance(vec3d_cross(vec3d_sub(piece_get_face_vertex(piece, face, k - 1), origin),
                                                 vec3d_sub(piece_get_face_vertex(piece, face, k), origin)),
                                     (vec3d){}) /
                    2;
    }
    return area;
}

TEST(the_two_arms_of_a_u_shape_become_separate_pieces_linked_to_its_base) {
    /* A row of three voxels, with two more on the first and one more on the last. */
    shatter_solid solid = make_mesh_solid(make_voxel_mesh(0x157, false), TRANSFORM_IDENTITY);
    piece_list pieces = fracture_at_sites(&solid, (vec3d[]){{0.5, 0.5, 0.5}, {0.5, 2.5, 0.5}}, 2);
    const double expected_volumes[] = {4, 1.5, 0.5};
    assert_int_equal(pieces.count, 3);
    assert_int_equal(pieces.site_count, 2);
    for (int i = 0; i < pieces.count; i++) {
        assert_near(pieces.items[i].volume, expected_volumes[i], 1e-9);
        assert_int_equal(pieces.items[i].site_index, i > 0);
        assert_closed(&pieces.items[i], true);
    }
    const piece_link_list links = piece_adjacency_find_links(pieces);
    assert_int_equal(links.count, 2);
    for (int i = 0; i < links.count; i++) {
        assert_int_equal(links.items[i].first, 0);
        assert_int_equal(links.items[i].second, i + 1);
        assert_near(links.items[i].area, 1, 1e-6);
    }
    mem_free(links.items);
    piece_list_release(&pieces);
    solid_free(&solid);
}

TEST(a_small_detail_stays_with_the_piece_that_it_lies_on) {
    test_mesh mesh = make_voxel_mesh(0x157, false);
    add_box(&mesh, (aabb3d){{3.001, 1.7, 0.4}, {3.101, 1.8, 0.5}}, false);
    shatter_solid solid = make_mesh_solid(mesh, TRANSFORM_IDENTITY);
    piece_list pieces = fracture_at_sites(&solid, (vec3d[]){{0.5, 0.5, 0.5}, {0.5, 2.5, 0.5}}, 2);
    assert_int_equal(pieces.count, 3);
    assert_near(pieces.items[2].volume, 0.501, 1e-6);
    piece_list_release(&pieces);
    solid_free(&solid);
}

TEST(the_piece_count_stays_within_its_bound) {
    test_mesh mesh = {};
    for (int i = 0; i < 50; i++) add_box(&mesh, make_cube_bounds((vec3d){2 * i, 0, 0}, 1), false);
    shatter_solid solid = make_mesh_solid(mesh, TRANSFORM_IDENTITY);
    piece_list pieces = fracture_randomly(&solid, 3, 1);
    assert_in_range(pieces.count, 4, voronoi_fracture_get_max_piece_count(&solid, 3));
    double volume = 0;
    for (int i = 0; i < pieces.count; i++) volume += pieces.items[i].volume;
    assert_near(volume, 50, 1e-6);
    piece_list_release(&pieces);
    solid_free(&solid);
}

TEST(parts_that_nearly_touch_are_linked_and_a_distant_part_is_linked_to_the_nearest) {
    test_mesh mesh = {};
    const vec3d sites[] = {{0, 0, 0}, {1.002, 0, 0}, {2.004, 0, 0}, {5, 0, 0}};
    for (int i = 0; i < COUNT_OF(sites); i++) add_box(&mesh, make_cube_bounds(sites[i], 1), false);
    shatter_solid solid = make_mesh_solid(mesh, TRANSFORM_IDENTITY);
    piece_list pieces = fracture_at_sites(&solid, sites, COUNT_OF(sites));
    const piece_link_list links = piece_adjacency_find_links(pieces);
    assert_int_equal(links.count, 3);
    for (int i = 0; i < links.count; i++)
        assert_true(links.items[i].first == i && links.items[i].second == i + 1 && links.items[i].area == 0);
    mem_free(links.items);
    piece_list_release(&pieces);
    solid_free(&solid);
}

TEST(the_links_of_a_piece_cover_its_cut_faces) {
    shatter_solid solids[] = {make_pot_solid(), make_mesh_solid(make_torus_mesh(0.3, 12, 6), TRANSFORM_IDENTITY),
                              make_mesh_solid(make_voxel_mesh(hash_add(3, 0), false), TRANSFORM_IDENTITY)};
    for (int trial = 0; trial < 4 * COUNT_OF(solids); trial++) {
        piece_list pieces = fracture_randomly(&solids[trial / 4], 3 + 10 * (trial % 4), (uint64_t)trial);
        const piece_link_list links = piece_adjacency_find_links(pieces);
        double *areas = MEM_NEW(double, pieces.count);
        int *sets = MEM_NEW(int, pieces.count), merge_count = 0;
        for (int i = 0; i < links.count; i++) {
            areas[links.items[i].first] += links.items[i].area;
            areas[links.items[i].second] += links.items[i].area;
            merge_count += union_find_merge_sets(sets, links.items[i].first, links.items[i].second);
        }
        assert_int_equal(merge_count, pieces.count - 1);
        for (int i = 0; i < pieces.count; i++) assert_near(areas[i], sum_face_areas(&pieces.items[i], FACE_CUT), 1e-4);
        mem_free(areas);
        mem_free(sets);
        mem_free(links.items);
        piece_list_release(&pieces);
    }
    for (int i = 0; i < COUNT_OF(solids); i++) solid_free(&solids[i]);
}

static void check_refracture(const shatter_piece *piece, int source_face_count, uint64_t seed) {
    shatter_solid solid;
    assert_int_equal(solid_build_from_piece(&solid, piece), piece_is_convex(piece) ? SOLID_CONVEX : SOLID_CONCAVE);
    piece_list pieces = fracture_randomly(&solid, 5, seed);
    solid_free(&solid);
    double volume = 0;
    vec3d centroid = {};
    for (int i = 0; i < pieces.count; i++) {
        assert_closed(&pieces.items[i], false);
        volume += pieces.items[i].volume;
        centroid = vec3d_add_scaled(centroid, pieces.items[i].centroid, pieces.items[i].volume / piece->volume);
    }
    assert_near(volume / piece->volume, 1, 1e-5);
    assert_near(compute_distance(centroid, piece->centroid), 0, 1e-4);
    for (int source_face = 0; source_face < source_face_count; source_face++) {
        double area = 0;
        for (int i = 0; i < pieces.count; i++) area += sum_face_areas(&pieces.items[i], source_face);
        assert_near(area, sum_face_areas(piece, source_face), 1e-5);
    }
    piece_list_release(&pieces);
}

TEST(the_pieces_of_a_piece_fill_it_and_keep_its_source_faces) {
    shatter_solid solids[] = {make_crate_solid(), make_pot_solid(),
                              make_mesh_solid(make_torus_mesh(0.3, 12, 6), TRANSFORM_IDENTITY)};
    for (int i = 0; i < COUNT_OF(solids); i++) {
        piece_list pieces = fracture_randomly(&solids[i], 12, 5);
        for (int k = 0; k < pieces.count; k++)
            check_refracture(&pieces.items[k], solids[i].face_count + solids[i].surface.triangle_count, (uint64_t)k);
        piece_list_release(&pieces);
        solid_free(&solids[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_arms_of_a_u_shape_become_separate_pieces_linked_to_its_base),
        cmocka_unit_test(a_small_detail_stays_with_the_piece_that_it_lies_on),
        cmocka_unit_test(the_piece_count_stays_within_its_bound),
        cmocka_unit_test(parts_that_nearly_touch_are_linked_and_a_distant_part_is_linked_to_the_nearest),
        cmocka_unit_test(the_links_of_a_piece_cover_its_cut_faces),
        cmocka_unit_test(the_pieces_of_a_piece_fill_it_and_keep_its_source_faces),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
