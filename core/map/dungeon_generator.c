/* A jittered grid of plots joined by a random spanning tree. Lanes separate the plots, and each plot contains a room or
 * a one-cell junction. A corridor runs to the lane between two plots, along it and into the next plot, so it crosses no
 * other. */
#include "core/map/dungeon_generator.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/union_find.h"

static constexpr int MIN_ROOM_SIZE = 3;
static constexpr int LANE_CLEARANCE = 2; /* Cells from a lane to a room, which leaves a wall between them. */
static constexpr int MIN_PITCH = MIN_ROOM_SIZE + 2 * LANE_CLEARANCE - 1;
static constexpr int SPACIOUS_PITCH = 12; /* The minimum plot size that allows corridors of width 2. */
static constexpr int MIN_PILLAR_ROOM_SIZE = 9;
static constexpr int MIN_HALL_SIZE = 10;
static constexpr int MAX_HALL_SIZE = 16;
static constexpr int MAX_ROOM_WIDTH = 10;
static constexpr int MAX_ROOM_HEIGHT = 8;
static constexpr double HALL_PROBABILITY = 0.2;
static constexpr double PILLAR_PROBABILITY = 0.75;
static constexpr double WIDE_CORRIDOR_PROBABILITY = 0.35;
static constexpr double LOOP_PROBABILITY = 0.3; /* For each link outside the spanning tree. */

typedef enum {
    LANES_X = 1,
    LANES_Z,
    OCCUPANCY,
    SHAPES,
    LINK_ORDER,
    CORRIDORS
} random_stream; /* Goldens rely on these. */
typedef enum { AXIS_X, AXIS_Z } grid_axis;

typedef struct {
    int first, size;
} cell_range;

typedef struct {
    cell_range ranges[2];
    bool is_room;
    bool is_linked[2]; /* Whether a corridor leads to the next plot along each axis. */
} dungeon_plot;

typedef struct {
    uint64_t seed;
    cell_rect bounds;
    uint8_t *walls;
    cell_rect grid; /* The grid of plots. */
    int *lanes[2];  /* One before each column or row of plots, and one after the last. */
    bool is_spacious;
    dungeon_plot *plots;
} dungeon_generator;

typedef struct {
    int plot;
    grid_axis axis;
    double weight;
} plot_link;

static uint64_t make_random_key(const dungeon_generator *generator, random_stream stream, int index) {
    return hash_add(hash_add(generator->seed, stream), (uint64_t)index);
}

/* Returns a random integer in [`low`, `high`]. */
static int get_random_int(uint64_t key, uint64_t index, int low, int high) {
    return low + (int)(hash_get_random_unit(key, index) * (high - low + 1));
}

static int get_max_plot_count(int side) {
    return (side + 1) / MIN_PITCH;
}

int dungeon_get_max_room_count(int width, int height) {
    return get_max_plot_count(width) * get_max_plot_count(height);
}

/* Chooses nearly square plots. If space allows, a quarter of them contain no room, which lengthens the corridors. */
static cell_rect choose_grid(int room_count, int width, int height) {
    const int spacious_count = (width / SPACIOUS_PITCH) * (height / SPACIOUS_PITCH);
    const int plot_count = CLAMP(spacious_count, room_count, room_count + room_count / 3);
    const int columns = CLAMP((int)(sqrt((double)plot_count * width / height) + 0.5), 1, get_max_plot_count(width));
    const int rows = MIN((plot_count + columns - 1) / columns, get_max_plot_count(height));
    return (cell_rect){0, 0, (plot_count + rows - 1) / rows, rows};
}

/* The two outer lanes lie just outside the map, so that rooms may extend to its border. */
static int *create_lanes(uint64_t key, int side, int count) {
    const int pitch = (side + 1) / count, max_jitter = MAX(0, pitch - SPACIOUS_PITCH) / 3;
    int *lanes = MEM_NEW(int, count + 1);
    for (int i = 0; i <= count; i++)
        lanes[i] = i * (side + 1) / count - 1 +
                   (i > 0 && i < count ? get_random_int(key, (uint64_t)i, -max_jitter, max_jitter) : 0);
    return lanes;
}

static int get_lane(const dungeon_generator *generator, int index, grid_axis axis, int offset) {
    const grid_cell position = rect_get_cell(generator->grid, index);
    return generator->lanes[axis][(axis == AXIS_X ? position.x : position.z) + offset];
}

static int get_next_plot(const dungeon_generator *generator, int index, grid_axis axis) {
    return index + (axis == AXIS_X ? 1 : generator->grid.width);
}

static void fill_cells(const dungeon_generator *generator, cell_range x, cell_range z, bool is_wall) {
    for (int row = z.first; row < z.first + z.size; row++)
        memset(&generator->walls[rect_get_cell_index(generator->bounds, (grid_cell){x.first, row})], is_wall,
               (size_t)x.size);
}

/* Adds four pillars, clear of the walls and of the center. */
static void add_pillars(const dungeon_generator *generator, cell_range x, cell_range z) {
    const int inset_x = x.size / 4, inset_z = z.size / 4;
    for (int pillar = 0; pillar < 4; pillar++) {
        fill_cells(generator, (cell_range){x.first + (pillar % 2 ? inset_x : x.size - 1 - inset_x), 1},
                   (cell_range){z.first + (pillar / 2 ? inset_z : z.size - 1 - inset_z), 1}, true);
    }
}

static void generate_plot(const dungeon_generator *generator, int index) {
    dungeon_plot *plot = &generator->plots[index];
    const uint64_t key = make_random_key(generator, SHAPES, index);
    const bool is_hall = hash_get_random_unit(key, 0) < HALL_PROBABILITY;
    for (grid_axis axis = AXIS_X; axis <= AXIS_Z; axis++) {
        const int first = get_lane(generator, index, axis, 0) + LANE_CLEARANCE + generator->is_spacious;
        const int space = get_lane(generator, index, axis, 1) - LANE_CLEARANCE - first + 1;
        const int max_room_size = axis == AXIS_X ? MAX_ROOM_WIDTH : MAX_ROOM_HEIGHT;
        const int max_size = MIN(space, is_hall ? MAX_HALL_SIZE : max_room_size);
        const int min_size = is_hall ? MIN(max_size, MIN_HALL_SIZE) : CLAMP(max_size - 2, MIN_ROOM_SIZE, 4);
        const int size = plot->is_room ? get_random_int(key, 1 + axis, min_size, max_size) : 1;
        plot->ranges[axis] = (cell_range){first + get_random_int(key, 3 + axis, 0, space - size), size};
    }
    if (!plot->is_room) return;
    const cell_range x = plot->ranges[AXIS_X], z = plot->ranges[AXIS_Z];
    fill_cells(generator, x, z, false);
    if (MIN(x.size, z.size) >= MIN_PILLAR_ROOM_SIZE && hash_get_random_unit(key, 5) < PILLAR_PROBABILITY)
        add_pillars(generator, x, z);
}

/* Selection sampling (Knuth's Algorithm S) chooses exactly `room_count` plots. */
static void generate_rooms(const dungeon_generator *generator, int room_count, cell_rect *rooms) {
    const int plot_count = rect_get_area(generator->grid);
    for (int i = 0, generated_count = 0; i < plot_count; i++) {
        dungeon_plot *plot = &generator->plots[i];
        plot->is_room = get_random_int(make_random_key(generator, OCCUPANCY, i), 0, 0, plot_count - i - 1) <
                        room_count - generated_count;
        generate_plot(generator, i);
        const cell_range x = plot->ranges[AXIS_X], z = plot->ranges[AXIS_Z];
        if (plot->is_room) rooms[generated_count++] = (cell_rect){x.first, z.first, x.size, z.size};
    }
}

static int compare_link_weights(const void *first_item, const void *second_item) {
    const plot_link *first = first_item, *second = second_item;
    if (first->weight != second->weight) return THREE_WAY_COMPARE(first->weight, second->weight);
    return first->plot != second->plot ? THREE_WAY_COMPARE(first->plot, second->plot)
                                       : THREE_WAY_COMPARE(first->axis, second->axis);
}

/* Links the plots by Kruskal's algorithm with random weights, and adds some cycles. */
static void link_plots(const dungeon_generator *generator) {
    VEC(plot_link) links = {};
    for (int i = 0; i < rect_get_area(generator->grid); i++) {
        const grid_cell position = rect_get_cell(generator->grid, i);
        const uint64_t key = make_random_key(generator, LINK_ORDER, i);
        if (position.x + 1 < generator->grid.width)
            VEC_PUSH(links, (plot_link){i, AXIS_X, hash_get_random_unit(key, AXIS_X)});
        if (position.z + 1 < generator->grid.height)
            VEC_PUSH(links, (plot_link){i, AXIS_Z, hash_get_random_unit(key, AXIS_Z)});
    }
    VEC_SORT(links, compare_link_weights);
    int *components = MEM_NEW(int, rect_get_area(generator->grid));
    for (int i = 0; i < links.count; i++) {
        const plot_link link = links.items[i];
        const bool is_tree_edge =
            union_find_merge_sets(components, link.plot, get_next_plot(generator, link.plot, link.axis));
        generator->plots[link.plot].is_linked[link.axis] =
            is_tree_edge ||
            hash_get_random_unit(make_random_key(generator, LINK_ORDER, link.plot), 2 + link.axis) < LOOP_PROBABILITY;
    }
    mem_free(components);
    mem_free(links.items);
}

/* Removes the chain of links that ends at the junction `index` and leads to no room. */
static void prune_dead_end(const dungeon_generator *generator, int index) {
    while (!generator->plots[index].is_room) {
        int count = 0, neighbor = index;
        bool *last_link = nullptr;
        for (int direction = 0; direction < 4; direction++) {
            const grid_cell position = cell_add(rect_get_cell(generator->grid, index), map_neighbor_offsets[direction]);
            if (!rect_contains_cell(generator->grid, position)) continue;
            const int other = rect_get_cell_index(generator->grid, position);
            bool *link =
                &generator->plots[MIN(index, other)].is_linked[map_neighbor_offsets[direction].x ? AXIS_X : AXIS_Z];
            if (!*link) continue;
            count++;
            last_link = link;
            neighbor = other;
        }
        if (count != 1) return;
        *last_link = false;
        index = neighbor;
    }
}

static void carve_rect(const dungeon_generator *generator, grid_axis axis, cell_range along, cell_range across) {
    fill_cells(generator, axis == AXIS_X ? along : across, axis == AXIS_X ? across : along, false);
}

/* The doorway avoids the ends of `wall`, if that is long enough. */
static cell_range choose_doorway(uint64_t key, uint64_t index, cell_range wall, int width) {
    const int inset = wall.size >= width + 2;
    return (cell_range){wall.first + get_random_int(key, index, inset, wall.size - width - inset), width};
}

static void carve_corridor(const dungeon_generator *generator, int index, grid_axis axis) {
    const dungeon_plot *from = &generator->plots[index], *to = &generator->plots[get_next_plot(generator, index, axis)];
    const uint64_t key = hash_add(make_random_key(generator, CORRIDORS, index), axis);
    const int width = generator->is_spacious && from->is_room && to->is_room &&
                              hash_get_random_unit(key, 0) < WIDE_CORRIDOR_PROBABILITY
                          ? 2
                          : 1;
    const cell_range exit_range = choose_doorway(key, 1, from->ranges[!axis], width);
    cell_range entry_range = choose_doorway(key, 2, to->ranges[!axis], width);
    /* An offset of up to 2 cells looks accidental, so the corridor is straight if it still meets the next plot. */
    const cell_range side = to->ranges[!axis];
    if (abs(entry_range.first - exit_range.first) <= 2 && exit_range.first >= side.first &&
        exit_range.first + width <= side.first + side.size)
        entry_range = exit_range;
    const int start = from->ranges[axis].first + from->ranges[axis].size - 1,
              lane = get_lane(generator, index, axis, 1);
    carve_rect(generator, axis, (cell_range){start, lane - start}, exit_range);
    carve_rect(
        generator, axis, (cell_range){lane, width},
        (cell_range){MIN(exit_range.first, entry_range.first), abs(exit_range.first - entry_range.first) + width});
    carve_rect(generator, axis, (cell_range){lane, to->ranges[axis].first - lane + 1}, entry_range);
}

bool dungeon_generate_map(uint64_t seed, int room_count, int width, int height, uint8_t *walls, cell_rect *rooms) {
    if (room_count > dungeon_get_max_room_count(width, height)) return false;
    dungeon_generator generator = {.seed = seed, .bounds = {0, 0, width, height}, .walls = walls};
    memset(walls, 1, (size_t)rect_get_area(generator.bounds));
    if (room_count < 1) return true;
    generator.grid = choose_grid(room_count, width, height);
    generator.is_spacious = MIN(width / generator.grid.width, height / generator.grid.height) >= SPACIOUS_PITCH;
    generator.lanes[AXIS_X] = create_lanes(make_random_key(&generator, LANES_X, 0), width, generator.grid.width);
    generator.lanes[AXIS_Z] = create_lanes(make_random_key(&generator, LANES_Z, 0), height, generator.grid.height);
    generator.plots = MEM_NEW(dungeon_plot, rect_get_area(generator.grid));
    generate_rooms(&generator, room_count, rooms);
    link_plots(&generator);
    for (int i = 0; i < rect_get_area(generator.grid); i++) prune_dead_end(&generator, i);
    for (int i = 0; i < rect_get_area(generator.grid); i++) {
        for (grid_axis axis = AXIS_X; axis <= AXIS_Z; axis++) {
            if (generator.plots[i].is_linked[axis]) carve_corridor(&generator, i, axis);
        }
    }
    mem_free(generator.lanes[AXIS_X]);
    mem_free(generator.lanes[AXIS_Z]);
    mem_free(generator.plots);
    return true;
}
