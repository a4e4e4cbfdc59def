/* Times the search for the positions that see a region, on maps of 512 x 512. `make bench` runs it. */
#include "core/fog/region/region_sight.h"
#include "core/base/memory.h"
#include "tests/bench/cpu_time.h"
#include "tests/support/rng.h"

#include <stdio.h>

static constexpr int SIDE = 512;
static constexpr int BORDER_X = SIDE / 2; /* The viewers are west of this column, and the region is east of it. */

typedef enum { BORDER_RIVER, BORDER_WINDOWS, BORDER_BAFFLE } border_kind;

/* A river is open to sight, and windows are gaps in a wall. A baffle is two walls whose gaps no line passes. */
static bool is_border_wall(border_kind kind, int column, int z) {
    if (kind == BORDER_RIVER) return false;
    if (kind == BORDER_WINDOWS) return column == 0 && z % 32 != 0;
    return (column == 0 && z % 32 != 0) || (column == 2 && z % 32 != 16);
}

typedef struct {
    int count;
    bool needs_all;
    uint8_t *unseen_mask; /* Each cell that is found is cleared in it. */
} sighting_counter;

static bool count_sighting(void *context, const region_sighting *sighting) {
    sighting_counter *counter = context;
    counter->count++;
    counter->unseen_mask[sighting->positions.cell.z * SIDE + sighting->positions.cell.x] = 0;
    return counter->needs_all;
}

static void time_search(const region_sight_query *query, bool needs_all, uint8_t *unseen_mask) {
    sighting_counter counter = {0, needs_all, unseen_mask};
    const double start_time = get_cpu_seconds();
    region_sight_search(query, count_sighting, &counter);
    printf(" %8.1f ms (%6d cells)", (get_cpu_seconds() - start_time) * 1e3, counter.count);
}

static void bench_map(border_kind kind, double pillar_density) {
    static const char *const kind_names[] = {"river", "windows", "baffle"};
    static const int radii[] = {12, 64, 256};
    static uint8_t walls[SIDE * SIDE], viewer_mask[SIDE * SIDE];
    const map_grid map = {{0, 0, SIDE, SIDE}, walls};
    rng_state rng = {1, 0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int column = i % SIDE - BORDER_X;
        walls[i] =
            column >= 0 && column < 3 ? is_border_wall(kind, column, i / SIDE) : rng_next_unit(&rng) < pillar_density;
        viewer_mask[i] = column < 0 && !walls[i];
    }
    for (int i = 0; i < COUNT_OF(radii); i++) {
        region_sight_query query = {
            &map, viewer_mask, {BORDER_X + 3, 0, SIDE - BORDER_X - 3, SIDE}, nullptr, radii[i] + 0.5};
        printf("%-8s %4.1f%% pillars, radius %3d:", kind_names[kind], 100 * pillar_density, radii[i]);
        uint8_t *unseen_mask = MEM_COPY(viewer_mask, SIDE * SIDE);
        time_search(&query, false, unseen_mask);
        time_search(&query, true, unseen_mask);
        query.viewer_mask = unseen_mask;
        time_search(&query, false, unseen_mask);
        mem_free(unseen_mask);
        putchar('\n');
    }
}

int main(void) {
    static const double pillar_densities[] = {0, 0.005, 0.03, 0.25};
    puts("A region of 253 x 512: the check; all the cells that see it; and the check from only the others, which "
         "narrowly passes");
    for (border_kind kind = BORDER_RIVER; kind <= BORDER_BAFFLE; kind++)
        for (int i = 0; i < COUNT_OF(pillar_densities); i++) bench_map(kind, pillar_densities[i]);
    return 0;
}
