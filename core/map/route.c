/* Dijkstra's algorithm on a 4- or 8-connected grid, with one FIFO queue per edge length. */
#include "core/map/route.h"

#include "core/base/binary_search.h"
#include "core/map/raycast.h"

#include <string.h>

static constexpr int MIN_COMPACTION_COUNT = 4096; /* Dequeued elements that a frontier may accumulate. */

typedef struct {
    int index;
    uint8_t direction; /* The index into map_neighbor_offsets of the incoming edge. */
    double cost;
} frontier_cell;

/* A FIFO queue whose dequeued prefix is discarded periodically. */
typedef struct {
    VEC(frontier_cell) cells;
    int head;
} frontier_queue;

/* Reused for all legs, so that each costs the cells that it visits and not the map's area. */
typedef struct {
    const map_grid *map;
    int direction_count;
    uint8_t *incoming_directions; /* For each cell, 1 + the direction of its incoming edge; 0 if it is unvisited. */
    VEC(int) settled;
    /* Edges have two lengths, so one queue for each stays sorted and no heap is needed. */
    frontier_queue straight, diagonal;
} route_search;

static const frontier_cell *peek_frontier(const frontier_queue *queue) {
    return queue->head < queue->cells.count ? &queue->cells.items[queue->head] : nullptr;
}

static bool pop_min_cost(route_search *search, frontier_cell *out) {
    const frontier_cell *straight = peek_frontier(&search->straight), *diagonal = peek_frontier(&search->diagonal);
    frontier_queue *queue =
        diagonal && (!straight || diagonal->cost < straight->cost) ? &search->diagonal : &search->straight;
    if (!peek_frontier(queue)) return false;
    *out = queue->cells.items[queue->head];
    queue->head++;
    if (queue->head > MIN_COMPACTION_COUNT && 2 * queue->head > queue->cells.count) {
        queue->cells.count -= queue->head;
        memmove(queue->cells.items, queue->cells.items + queue->head, (size_t)queue->cells.count * sizeof *out);
        queue->head = 0;
    }
    return true;
}

static void enqueue_neighbors(route_search *search, frontier_cell from) {
    const grid_cell cell = rect_get_cell(search->map->bounds, from.index);
    for (int direction = 0; direction < search->direction_count; direction++) {
        const grid_cell to = cell_add(cell, map_neighbor_offsets[direction]);
        const bool is_diagonal = direction >= 4;
        if (map_is_wall(search->map, to) || search->incoming_directions[rect_get_cell_index(search->map->bounds, to)])
            continue;
        if (is_diagonal && (map_is_wall(search->map, (grid_cell){to.x, cell.z}) ||
                            map_is_wall(search->map, (grid_cell){cell.x, to.z})))
            continue;
        frontier_queue *queue = is_diagonal ? &search->diagonal : &search->straight;
        const double cost = from.cost + (is_diagonal ? sqrt(2) : 1);
        VEC_PUSH(queue->cells, (frontier_cell){rect_get_cell_index(search->map->bounds, to), (uint8_t)direction, cost});
    }
}

static bool find_path(route_search *search, grid_cell start, grid_cell goal) {
    for (int i = 0; i < search->settled.count; i++) search->incoming_directions[search->settled.items[i]] = 0;
    search->settled.count = 0;
    search->straight.cells.count = search->straight.head = 0;
    search->diagonal.cells.count = search->diagonal.head = 0;
    frontier_cell next = {.index = rect_get_cell_index(search->map->bounds, start)};
    do {
        if (search->incoming_directions[next.index]) continue;
        search->incoming_directions[next.index] = (uint8_t)(next.direction + 1);
        VEC_PUSH(search->settled, next.index);
        if (next.index == rect_get_cell_index(search->map->bounds, goal)) return true;
        enqueue_neighbors(search, next);
    } while (pop_min_cost(search, &next));
    return false;
}

void route_append_point(route_path *route, ground_point to) {
    const route_vertex last = route->count ? route->items[route->count - 1] : (route_vertex){to, 0};
    const double length = point_compute_distance(last.position, to);
    if (length > 0 || route->count == 0)
        VEC_PUSH(*route, (route_vertex){to, scalar_round_decimal(last.distance + length)});
}

static bool append_grid_path(route_search *search, ground_point from, ground_point to, route_path *out) {
    const grid_cell start = point_to_cell(from), goal = point_to_cell(to);
    if (!find_path(search, start, goal)) return false;
    VEC(grid_cell) vertices = {};
    int last_direction = -1;
    for (grid_cell cell = goal; cell.x != start.x || cell.z != start.z;) {
        const int direction = search->incoming_directions[rect_get_cell_index(search->map->bounds, cell)] - 1;
        if (direction != last_direction) VEC_PUSH(vertices, cell);
        last_direction = direction;
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): every cell of the path has an incoming direction. */
        cell = (grid_cell){cell.x - map_neighbor_offsets[direction].x, cell.z - map_neighbor_offsets[direction].z};
    }
    route_append_point(out, cell_get_center(start));
    for (int i = vertices.count - 1; i >= 0; i--) route_append_point(out, cell_get_center(vertices.items[i]));
    mem_free(vertices.items);
    return true;
}

int route_plan_path(const map_grid *map, route_kind kind, const ground_point *waypoints, int count, route_path *out) {
    route_search search = {.map = map, .direction_count = kind == ROUTE_GRID ? 4 : 8};
    if (kind != ROUTE_STRAIGHT) search.incoming_directions = MEM_NEW(uint8_t, rect_get_area(map->bounds));
    route_append_point(out, waypoints[0]);
    int joined_count = 1;
    for (; joined_count < count; joined_count++) {
        const ground_point from = waypoints[joined_count - 1], to = waypoints[joined_count];
        if (point_compute_distance(from, to) == 0) continue;
        if (kind == ROUTE_STRAIGHT) {
            if (map && raycast_compute_hit_fraction(map, from, to) < 1) break;
        } else if (!append_grid_path(&search, from, to, out)) {
            break;
        }
        route_append_point(out, to);
    }
    mem_free(search.incoming_directions);
    mem_free(search.settled.items);
    mem_free(search.straight.cells.items);
    mem_free(search.diagonal.cells.items);
    return joined_count;
}

route_sample route_get_sample(const route_path *route, double distance) {
    int first;
    FIND_PARTITION_POINT(first, i, route->count - 2, route->items[i + 1].distance <= distance);
    const route_vertex from = route->items[first], to = route->items[MIN(first + 1, route->count - 1)];
    const double length = to.distance - from.distance;
    return (route_sample){point_lerp(from.position, to.position, length > 0 ? (distance - from.distance) / length : 1),
                          route_compute_yaw(from.position, to.position)};
}
