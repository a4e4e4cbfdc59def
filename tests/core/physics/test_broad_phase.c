/* The dynamic set of boxes. */
#include "tests/core/physics/physics_fixture.h"
#include "tests/support/assertions.h"

static aabb make_random_box(rng_state *rng, float half_size) {
    return aabb_make_from_sphere(vec3d_to_vec3s(make_random_vector(rng, 4)), half_size);
}

TEST(queries_match_a_linear_search_as_boxes_are_inserted_moved_and_removed) {
    constexpr int ID_COUNT = 300;
    aabb boxes[ID_COUNT] = {};
    bool is_present[ID_COUNT] = {};
    broad_phase index = {};
    index_list found = {};
    rng_state rng = {.seed = 4};
    int total_count = 0;
    for (int round = 0; round < 10 * ID_COUNT; round++) {
        const int id = rng_next_below(&rng, ID_COUNT);
        is_present[id] = !is_present[id] || rng_next_unit(&rng) < 0.7;
        boxes[id] = make_random_box(&rng, 0.25F);
        if (is_present[id]) {
            broad_phase_set_bounds(&index, id, boxes[id]);
        } else {
            broad_phase_remove(&index, id);
        }
        if (rng_next_unit(&rng) < 0.7) continue;
        const aabb query = make_random_box(&rng, 1);
        found.count = 0;
        broad_phase_query(&index, &physics_kernel_baseline, &query, &found);
        int hit_counts[ID_COUNT] = {};
        for (int i = 0; i < found.count; i++) hit_counts[found.items[i]]++;
        for (int i = 0; i < ID_COUNT; i++)
            assert_int_equal(hit_counts[i], is_present[i] && aabb_intersects(&boxes[i], &query));
        total_count += found.count;
    }
    assert_true(total_count > ID_COUNT);
    mem_free(found.items);
    broad_phase_free(&index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_match_a_linear_search_as_boxes_are_inserted_moved_and_removed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
