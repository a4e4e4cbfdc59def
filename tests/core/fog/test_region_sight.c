/* The search for the positions that see a region, against the fog's own field of view. */
#include "core/fog/region/region_sight.h"
#include "tests/core/fog/visibility_query.h"
#include "tests/support/testing.h"

static constexpr int MAX_SIDE = 48;

typedef struct {
    uint8_t walls[MAX_SIDE * MAX_SIDE], viewer_mask[MAX_SIDE * MAX_SIDE], region_mask[MAX_SIDE * MAX_SIDE];
    uint8_t found_mask[MAX_SIDE * MAX_SIDE];
    map_grid map;
    region_sight_query query;
    visibility_scratch *scratch;
    int trial, off_center_count, unseen_count, inexact_count;
} test_world;

static bool is_cell_seen(const test_world *world, const visibility_mask *mask, ground_point position, grid_cell cell) {
    return visibility_mask_contains_cell(mask, cell) &&
           point_compute_distance(position, cell_get_center(cell)) < world->query.range;
}

static bool is_region_seen(const test_world *world, ground_point position) {
    const visibility_mask mask = visibility_compute_mask(world->scratch, &world->map, position, world->query.range);
    const cell_rect region = world->query.region;
    for (int i = 0; i < rect_get_area(region); i++)
        if (world->region_mask[i] && is_cell_seen(world, &mask, position, rect_get_cell(region, i))) return true;
    return false;
}

/* A sighting is correct if the fog sees its cell from its position, as that is printed. */
static bool check_sighting(void *context, const region_sighting *sighting) {
    test_world *world = context;
    const ground_point found = region_sighting_find_position(sighting);
    const ground_point position = {round(found.x * 1e6) / 1e6, round(found.z * 1e6) / 1e6};
    const int index = rect_get_cell_index(world->map.bounds, sighting->positions.cell);
    assert_int_equal(rect_get_cell_index(world->map.bounds, point_to_cell(position)), index);
    assert_true(world->viewer_mask[index] && !world->found_mask[index]);
    assert_true(world->region_mask[rect_get_cell_index(world->query.region, sighting->range.center)]);
    world->found_mask[index] = 1;
    /* Two lines may cross at a point that has no decimal form. */
    if (point_compute_distance(found, position) > 1e-12) {
        world->inexact_count++;
        return true;
    }
    const visibility_mask mask = visibility_compute_mask(world->scratch, &world->map, position, world->query.range);
    if (!is_cell_seen(world, &mask, position, sighting->range.center))
        fail_msg("trial %d: [%.9f, %.9f] does not see [%d, %d]", world->trial, found.x, found.z,
                 sighting->range.center.x, sighting->range.center.z);
    world->off_center_count += !is_region_seen(world, cell_get_center(sighting->positions.cell));
    return true;
}

/* Some viewers stand in walls, as the hero can in an object that blocks sight. */
static void generate_world(test_world *world, rng_state *rng, int side, int max_region_side) {
    const cell_rect bounds = {rng_next_below(rng, 20) - 10, rng_next_below(rng, 20) - 10, side,
                              side - rng_next_below(rng, 4)};
    const int width = 1 + rng_next_below(rng, max_region_side), height = 1 + rng_next_below(rng, max_region_side);
    const cell_rect region = {bounds.x + rng_next_below(rng, bounds.width - width + 1),
                              bounds.z + rng_next_below(rng, bounds.height - height + 1), width, height};
    const double density = 0.03 + 0.4 * rng_next_unit(rng);
    const bool has_only_walls = rng_next_below(rng, 3) == 0;
    world->map = (map_grid){bounds, world->walls};
    for (int i = 0; i < rect_get_area(bounds); i++) {
        world->walls[i] = rng_next_unit(rng) < density;
        world->viewer_mask[i] = rng_next_unit(rng) < (world->walls[i] ? 0.15 : 0.6);
        world->found_mask[i] = 0;
    }
    for (int i = 0; i < rect_get_area(region); i++)
        world->region_mask[i] =
            has_only_walls ? map_is_wall(&world->map, rect_get_cell(region, i)) : rng_next_unit(rng) < 0.8;
    const double range = rng_next_below(rng, 2) ? side * rng_next_unit(rng) : 0.5 * rng_next_below(rng, 2 * side);
    world->query = (region_sight_query){&world->map, world->viewer_mask, region, world->region_mask, range};
}

/* The grid has `subdivision` squared positions in each cell, and includes its sides and its vertex. */
static void check_unseen_cells(test_world *world, int subdivision) {
    for (int index = 0; index < rect_get_area(world->map.bounds); index++) {
        if (!world->viewer_mask[index] || world->found_mask[index]) continue;
        const grid_cell cell = rect_get_cell(world->map.bounds, index);
        const cell_rect samples = {0, 0, subdivision, subdivision};
        world->unseen_count++;
        for (int i = 0; i < rect_get_area(samples); i++) {
            const grid_cell sample = rect_get_cell(samples, i);
            const ground_point position = {cell.x - 0.5 + (double)sample.x / subdivision,
                                           cell.z - 0.5 + (double)sample.z / subdivision};
            if (is_region_seen(world, position))
                fail_msg("trial %d: [%g, %g] sees the region", world->trial, position.x, position.z);
        }
    }
}

static void run_trials(uint64_t seed, int trial_count, int side, int max_region_side, int subdivision) {
    static test_world world;
    rng_state rng = {seed, 0};
    world = (test_world){.scratch = visibility_create_scratch()};
    for (; world.trial < trial_count; world.trial++) {
        generate_world(&world, &rng, side, max_region_side);
        region_sight_search(&world.query, check_sighting, &world);
        check_unseen_cells(&world, subdivision);
    }
    assert_true(world.off_center_count > trial_count && world.unseen_count > trial_count);
    assert_true(world.inexact_count <= world.off_center_count / 1000);
    visibility_destroy_scratch(world.scratch);
}

TEST(small_regions_agree_with_brute_force_on_a_fine_grid) {
    run_trials(1, 150, 10, 3, 8);
}

/* These have enough sources for the filter to run. */
TEST(large_regions_agree_with_brute_force) {
    run_trials(2, 12, MAX_SIDE, 30, 4);
}

static bool record_sighting(void *context, const region_sighting *sighting) {
    test_world *world = context;
    world->found_mask[rect_get_cell_index(world->map.bounds, sighting->positions.cell)] = 1;
    return true;
}

/* A region of one cell has too few sources for the filter to run. Few viewers leave it the most to discard. */
TEST(a_large_region_is_seen_from_the_union_of_where_its_cells_are) {
    static test_world world, reference;
    rng_state rng = {3, 0};
    int found_count = 0;
    for (int trial = 0; trial < 25; trial++) {
        generate_world(&world, &rng, MAX_SIDE, MAX_SIDE - 4);
        const cell_rect bounds = world.map.bounds, region = world.query.region;
        for (int i = 0; i < rect_get_area(bounds); i++) {
            world.walls[i] &= rng_next_unit(&rng) < 0.6;
            world.viewer_mask[i] &= !rect_contains_cell(rect_expand(region, 2), rect_get_cell(bounds, i));
        }
        reference = world;
        region_sight_search(&world.query, record_sighting, &world);
        for (int i = 0; i < rect_get_area(region); i++) {
            const grid_cell cell = rect_get_cell(region, i);
            const region_sight_query query = {
                &world.map, reference.viewer_mask, {cell.x, cell.z, 1, 1}, nullptr, world.query.range};
            if (world.region_mask[i]) region_sight_search(&query, record_sighting, &reference);
        }
        assert_memory_equal(world.found_mask, reference.found_mask, (size_t)rect_get_area(bounds));
        for (int i = 0; i < rect_get_area(bounds); i++) found_count += world.found_mask[i];
    }
    assert_true(found_count > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_regions_agree_with_brute_force_on_a_fine_grid),
        cmocka_unit_test(large_regions_agree_with_brute_force),
        cmocka_unit_test(a_large_region_is_seen_from_the_union_of_where_its_cells_are),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
