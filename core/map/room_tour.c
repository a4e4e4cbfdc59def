/* A preorder traversal of the rooms' minimum spanning tree under floor distance: at most twice the optimal length. */
#include "core/map/room_tour.h"

#include "core/base/memory.h"
#include "core/base/union_find.h"

#include <limits.h>

typedef struct {
    grid_cell cell;
    int first_edge; /* 1 + an index of `edges`, or 0. */
    int parent;     /* -1 for a root. */
    bool is_rooted;
    int depth; /* Cells from its parent to its farthest descendant. */
    int descendant_count;
    int tour_index; /* Its index in the tour. */
} tour_node;

typedef struct {
    int to, length;
    int next; /* Encoded as `first_edge`. */
} tour_edge;

typedef struct {
    const map_grid *map;
    tour_node *nodes;
    int node_count;
    tour_edge *edges; /* Each edge is stored once per direction. */
    int edge_count;
    int *components;
    uint16_t *nearest_nodes; /* For each cell, 1 + the node whose search visited it, or 0. */
} tour_tree;

typedef VEC(grid_cell) cell_list;

static grid_cell find_central_floor_cell(const map_grid *map, cell_rect room) {
    const cell_rect area = rect_intersect(room, map->bounds);
    const grid_cell center = {area.x + area.width / 2, area.z + area.height / 2};
    grid_cell best = center;
    int min_squared_distance = INT_MAX;
    for (int radius = 1; radius <= 2 * MAP_MAX_DIMENSION; radius *= 2) {
        const cell_rect window = rect_intersect(area, rect_make_around_point(cell_get_center(center), radius));
        for (int i = 0; i < rect_get_area(window); i++) {
            const grid_cell cell = rect_get_cell(window, i);
            const int squared_distance =
                (cell.x - center.x) * (cell.x - center.x) + (cell.z - center.z) * (cell.z - center.z);
            if (squared_distance >= min_squared_distance || map_is_wall(map, cell)) continue;
            min_squared_distance = squared_distance;
            best = cell;
        }
        if (min_squared_distance <= radius * radius) break;
    }
    return best;
}

static void add_edge(tour_tree *tree, int from, int to, int length) {
    tree->edges[tree->edge_count++] = (tour_edge){to, length, tree->nodes[from].first_edge};
    tree->nodes[from].first_edge = tree->edge_count;
}

/* Assigns `cell` to `node`, or adds an edge if the search of another component has visited it. */
static void visit_cell(tour_tree *tree, int node, grid_cell cell, int distance, cell_list *frontier) {
    if (map_is_wall(tree->map, cell)) return;
    uint16_t *nearest = &tree->nearest_nodes[rect_get_cell_index(tree->map->bounds, cell)];
    if (!*nearest) {
        *nearest = (uint16_t)(node + 1);
        VEC_PUSH(*frontier, cell);
    } else if (*nearest != node + 1 && union_find_merge_sets(tree->components, node, *nearest - 1)) {
        add_edge(tree, node, *nearest - 1, 2 * distance);
        add_edge(tree, *nearest - 1, node, 2 * distance);
    }
}

/* A multi-source breadth-first search finds edges in order of length, to within a cell, as Kruskal's algorithm
 * requires. */
static void build_spanning_tree(tour_tree *tree) {
    cell_list frontier = {}, next = {};
    for (int i = 0; i < tree->node_count; i++) visit_cell(tree, i, tree->nodes[i].cell, 0, &frontier);
    for (int distance = 1; frontier.count > 0 && tree->edge_count < 2 * (tree->node_count - 1); distance++) {
        for (int i = 0; i < frontier.count; i++) {
            const int node = tree->nearest_nodes[rect_get_cell_index(tree->map->bounds, frontier.items[i])] - 1;
            for (int direction = 0; direction < 4; direction++)
                visit_cell(tree, node, cell_add(frontier.items[i], map_neighbor_offsets[direction]), distance, &next);
        }
        const cell_list recycled = {frontier.items, 0, frontier.capacity};
        frontier = next;
        next = recycled;
    }
    mem_free(frontier.items);
    mem_free(next.items);
}

/* Writes the nodes to `order` with each parent before its children, and sets each `depth` to the length of the edge
 * from the parent. */
static void root_tree(const tour_tree *tree, int *order) {
    for (int root = 0, tail = 0, head = 0; root < tree->node_count; root++) {
        if (tree->nodes[root].is_rooted) continue;
        tree->nodes[root].is_rooted = true;
        order[tail++] = root;
        for (; head < tail; head++) {
            for (int link = tree->nodes[order[head]].first_edge; link; link = tree->edges[link - 1].next) {
                const tour_edge edge = tree->edges[link - 1];
                tour_node *child = &tree->nodes[edge.to];
                if (child->is_rooted) continue;
                child->is_rooted = true;
                child->parent = order[head];
                child->depth = edge.length;
                order[tail++] = edge.to;
            }
        }
    }
}

static int compare_depths(const void *first_item, const void *second_item) {
    const tour_node *first = *(tour_node *const *)first_item, *second = *(tour_node *const *)second_item;
    return first->depth != second->depth ? THREE_WAY_COMPARE(first->depth, second->depth)
                                         : THREE_WAY_COMPARE(first, second);
}

/* Sets each child's `tour_index` relative to its parent's. The deepest subtree is last, since the path may end in it.
 */
static void order_children(const tour_tree *tree, int index) {
    tour_node *node = &tree->nodes[index];
    VEC(tour_node *) children = {};
    for (int link = node->first_edge; link; link = tree->edges[link - 1].next) {
        const int to = tree->edges[link - 1].to;
        if (to != node->parent) VEC_PUSH(children, &tree->nodes[to]);
    }
    VEC_SORT(children, compare_depths);
    for (int i = 0; i < children.count; i++) {
        children.items[i]->tour_index = 1 + node->descendant_count;
        node->descendant_count += 1 + children.items[i]->descendant_count;
    }
    if (children.count > 0) node->depth += children.items[children.count - 1]->depth;
    mem_free(children.items);
}

void room_tour_plan_waypoints(const map_grid *map, const cell_rect *rooms, int room_count, ground_point *waypoints) {
    tour_tree tree = {.map = map,
                      .nodes = MEM_NEW(tour_node, room_count),
                      .node_count = room_count,
                      .edges = MEM_NEW(tour_edge, 2 * room_count),
                      .components = MEM_NEW(int, room_count),
                      .nearest_nodes = MEM_NEW(uint16_t, rect_get_area(map->bounds))};
    for (int i = 0; i < room_count; i++)
        tree.nodes[i] = (tour_node){.cell = find_central_floor_cell(map, rooms[i]), .parent = -1};
    build_spanning_tree(&tree);
    int *order = MEM_NEW(int, room_count);
    root_tree(&tree, order);
    for (int i = room_count - 1; i >= 0; i--) order_children(&tree, order[i]);
    for (int i = 0; i < room_count; i++) {
        tour_node *node = &tree.nodes[order[i]];
        node->tour_index = node->parent < 0 ? i : node->tour_index + tree.nodes[node->parent].tour_index;
        waypoints[node->tour_index] = cell_get_center(node->cell);
    }
    mem_free(order);
    mem_free(tree.nodes);
    mem_free(tree.edges);
    mem_free(tree.components);
    mem_free(tree.nearest_nodes);
}
