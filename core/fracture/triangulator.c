/* Monotone decomposition and ear clipping in one sweep. Geometric predicates only choose between operations that all
 * preserve the boundary, so a rounding error can misplace a triangle but never leaves a gap. */
#include "core/fracture/triangulator.h"

#include "core/base/binary_heap.h"

static constexpr double COLLINEAR_SINE = 1e-9; /* Edges whose angle has a smaller sine are collinear. */
static constexpr int FULL_REVOLUTION = 4;      /* In quadrants. */

/* Arbitrary unit vectors for the sweep direction, so that a model is unlikely to have many vertices on one sweep
 * line. The second replaces the first where that is nearly parallel to the normal. */
static constexpr vec3d SKEW_AXIS = {0.5377, 0.3188, 0.7805};
static constexpr vec3d FALLBACK_SKEW_AXIS = {0.8622, -0.4336, 0.0571};
static constexpr double MIN_SQUARED_SKEW_SINE = 0.1;

static constexpr int NO_INDEX = -1;
static constexpr int NODE_WORK = 25;
static constexpr int HEAP_WORK = 12;
static constexpr int REGION_WORK = 25;
static constexpr int EAR_WORK = 40;

void triangulator_start(sweep_triangulator *triangulator, const triangulator_polygon *polygon) {

    const vec3d skewed = vec3d_cross(polygon->normal, SKEW_AXIS);
    triangulator->x_axis = vec3d_normalize(vec3d_length_squared(skewed) > MIN_SQUARED_SKEW_SINE
                                               ? skewed
                                               : vec3d_cross(polygon->normal, FALLBACK_SKEW_AXIS));
    triangulator->y_axis = vec3d_cross(polygon->normal, triangulator->x_axis);
    triangulator->vertices = polygon->vertices;
    triangulator->edge_vertices = polygon->edge_vertices;
    triangulator->edge_count = polygon->edge_count;
    triangulator->epsilon = polygon->epsilon;
    triangulator->phase = TRIANGULATOR_PROJECT;
    triangulator->cursor = triangulator->nodes.count = 0;
    VEC_RESERVE(triangulator->outgoing_heads, polygon->vertex_count);
}

void triangulator_free(sweep_triangulator *triangulator) {
    mem_free(triangulator->triangles.items);
    mem_free(triangulator->nodes.items);
    mem_free(triangulator->outgoing_heads.items);
    mem_free(triangulator->queue.items);
    mem_free(triangulator->regions.items);
}

static bool is_swept_before(const sweep_triangulator *triangulator, int first, int second) {
    const triangulator_node *nodes = triangulator->nodes.items;
    return nodes[first].x != nodes[second].x ? nodes[first].x < nodes[second].x : first < second;
}

static bool is_queue_item_less(const void *triangulator, const void *first, const void *second) {
    return is_swept_before(triangulator, *(const int *)first, *(const int *)second);
}

static void push_node(sweep_triangulator *triangulator, int node) {
    const int index = VEC_PUSH(triangulator->queue, node);
    heap_insert_item(triangulator->queue.items, index, &node,
                     (heap_order){sizeof(int), is_queue_item_less, triangulator});
}

static int pop_min_node(sweep_triangulator *triangulator) {
    const int min_node = triangulator->queue.items[0];
    const heap_order order = {sizeof(int), is_queue_item_less, triangulator};
    const int level_count = heap_remove_min(triangulator->queue.items, &triangulator->queue.count, order);
    triangulator->work += HEAP_WORK * level_count;
    return min_node;
}

static void project_edge(sweep_triangulator *triangulator, int edge) {
    const int vertex = triangulator->edge_vertices[2 * edge];
    const vec3d position = triangulator->vertices[vertex];
    VEC_PUSH(triangulator->nodes, (triangulator_node){vec3d_dot(position, triangulator->x_axis),
                                                      vec3d_dot(position, triangulator->y_axis), .vertex = vertex});
    triangulator->outgoing_heads.items[vertex] = NO_INDEX;
    push_node(triangulator, edge);
}

/* Adds `edge` to the outgoing list of its start vertex. Until the node is linked, `previous` is the list link. */
static void list_outgoing_edge(sweep_triangulator *triangulator, int edge) {
    triangulator_node *node = &triangulator->nodes.items[edge];
    node->previous = triangulator->outgoing_heads.items[node->vertex];
    triangulator->outgoing_heads.items[node->vertex] = edge;
}

/* The angle between two consecutive edges. */
typedef struct {
    double cross, dot; /* Products of the outgoing and the reversed incoming edge; `cross` > 0 at a convex vertex. */
    double max_length;
} vertex_angle;

static vertex_angle compute_angle(const sweep_triangulator *triangulator, int from, int vertex, int to) {
    const vec3d outgoing = vec3d_sub(triangulator->vertices[to], triangulator->vertices[vertex]),
                reversed_incoming = vec3d_sub(triangulator->vertices[from], triangulator->vertices[vertex]);
    return (vertex_angle){
        vec3d_dot(outgoing, triangulator->x_axis) * vec3d_dot(reversed_incoming, triangulator->y_axis) -
            vec3d_dot(outgoing, triangulator->y_axis) * vec3d_dot(reversed_incoming, triangulator->x_axis),
        vec3d_dot(outgoing, reversed_incoming),
        sqrt(MAX(vec3d_length_squared(outgoing), vec3d_length_squared(reversed_incoming)))};
}

/* Returns a monotonic function of the interior angle, in quadrants. Coincident edges count as a full turn: they
 * separate two parts, and do not enclose a part of zero width. */
static double compute_pseudo_angle(const sweep_triangulator *triangulator, vertex_angle angle) {
    if (angle.dot >= 0 && fabs(angle.cross) <= triangulator->epsilon * angle.max_length) return FULL_REVOLUTION;
    const double quadrants = 1 - angle.dot / (fabs(angle.dot) + fabs(angle.cross));
    return angle.cross >= 0 ? quadrants : FULL_REVOLUTION - quadrants;
}

static void link_nodes(sweep_triangulator *triangulator, int from, int to) {
    triangulator->nodes.items[from].next = to;
    triangulator->nodes.items[to].previous = from;
}

/* Links `edge` to its successor. Among several outgoing edges, the smallest interior angle keeps the parts that
 * touch at the vertex separate. */
static void link_edge(sweep_triangulator *triangulator, int edge) {
    triangulator_node *nodes = triangulator->nodes.items;
    const int from = triangulator->edge_vertices[2 * edge], vertex = triangulator->edge_vertices[2 * edge + 1];
    int *best = &triangulator->outgoing_heads.items[vertex];
    double min_angle = INFINITY;
    const bool has_choice = nodes[*best].previous != NO_INDEX;
    for (int *link = best; has_choice && *link != NO_INDEX; link = &nodes[*link].previous) {
        const double angle = compute_pseudo_angle(
            triangulator, compute_angle(triangulator, from, vertex, triangulator->edge_vertices[2 * *link + 1]));
        triangulator->work += EAR_WORK;
        if (angle >= min_angle) continue;
        min_angle = angle;
        best = link;
    }
    const int next = *best;
    *best = nodes[next].previous;
    link_nodes(triangulator, edge, next);
}

/* Clips the ear at `tip` if it is convex, or if `beyond` was swept after it, since `newest` is then on the opposite
 * chain. Returns true if it was clipped. */
static bool clip_ear(sweep_triangulator *triangulator, int newest, int tip, int beyond) {
    const triangulator_node *nodes = triangulator->nodes.items, *ear = &nodes[tip];
    if (!ear->sweep_order || !nodes[beyond].sweep_order || beyond == newest) return false;
    const int vertices[3] = {nodes[ear->previous].vertex, ear->vertex, nodes[ear->next].vertex};
    triangulator->work += EAR_WORK;
    if (nodes[beyond].sweep_order < ear->sweep_order) {
        const vertex_angle angle = compute_angle(triangulator, vertices[0], vertices[1], vertices[2]);
        if (angle.cross <= COLLINEAR_SINE * angle.max_length * angle.max_length) return false;
    }
    if (vertices[0] != vertices[1] && vertices[1] != vertices[2] && vertices[2] != vertices[0])
        for (int i = 0; i < 3; i++) VEC_PUSH(triangulator->triangles, vertices[i]);
    link_nodes(triangulator, ear->previous, ear->next);
    return true;
}

static void clip_ears(sweep_triangulator *triangulator, int newest) {
    const triangulator_node *nodes = triangulator->nodes.items, *node = &nodes[newest];
    while (clip_ear(triangulator, newest, node->previous, nodes[node->previous].previous)) continue;
    while (clip_ear(triangulator, newest, node->next, nodes[node->next].next)) continue;
}

static void set_region(sweep_triangulator *triangulator, int index, triangulator_region region) {
    triangulator->regions.items[index] = region;
    triangulator->nodes.items[region.head].region = triangulator->nodes.items[region.tail].region = index;
}

static void add_region(sweep_triangulator *triangulator, triangulator_region region) {
    const int index = VEC_PUSH(triangulator->regions, region);
    set_region(triangulator, index, region);
}

static void remove_region(sweep_triangulator *triangulator, int index) {
    triangulator->regions.count--;
    if (index < triangulator->regions.count)
        set_region(triangulator, index, triangulator->regions.items[triangulator->regions.count]);
}

static double interpolate_y(const triangulator_node *swept, const triangulator_node *unswept, double x) {
    return unswept->x > swept->x ? swept->y + (unswept->y - swept->y) * (x - swept->x) / (unswept->x - swept->x)
                                 : swept->y;
}

/* For a node with two unswept neighbors, returns the region that it splits, or NO_INDEX if it starts a region. */
static int find_enclosing_region(sweep_triangulator *triangulator, const triangulator_node *node) {
    const triangulator_node *nodes = triangulator->nodes.items;
    const vertex_angle angle =
        compute_angle(triangulator, nodes[node->previous].vertex, node->vertex, nodes[node->next].vertex);
    if (angle.cross > triangulator->epsilon * angle.max_length) return NO_INDEX;
    /* An angle too small to classify is a crack if it is well inside a region, and otherwise a sliver. */
    double max_depth =
        angle.cross < -triangulator->epsilon * angle.max_length ? -triangulator->epsilon : triangulator->epsilon;
    int found = NO_INDEX;
    for (int i = 0; i < triangulator->regions.count; i++) {
        const triangulator_node *head = &nodes[triangulator->regions.items[i].head],
                                *tail = &nodes[triangulator->regions.items[i].tail];
        const double top = interpolate_y(head, &nodes[head->previous], node->x);
        const double bottom = interpolate_y(tail, &nodes[tail->next], node->x),
                     depth = MIN(top - node->y, node->y - bottom);
        if (depth <= max_depth) continue;
        max_depth = depth;
        found = i;
    }
    triangulator->work += REGION_WORK * triangulator->regions.count;
    return found;
}

static int copy_node(sweep_triangulator *triangulator, int node) {
    const triangulator_node copy = triangulator->nodes.items[node];
    return VEC_PUSH(triangulator->nodes, copy);
}

/* Splits region `index` along the diagonal from `node` to the region's latest node, which is always visible. */
static void split_region(sweep_triangulator *triangulator, int index, int node) {
    const triangulator_region region = triangulator->regions.items[index];
    const int lower = copy_node(triangulator, node), anchor = copy_node(triangulator, region.latest);
    link_nodes(triangulator, triangulator->nodes.items[node].previous, lower);
    link_nodes(triangulator, lower, anchor);
    link_nodes(triangulator, anchor, triangulator->nodes.items[region.latest].next);
    link_nodes(triangulator, region.latest, node);
    set_region(triangulator, index, (triangulator_region){region.head, node, node});
    add_region(triangulator, (triangulator_region){lower, lower, region.tail == region.latest ? anchor : region.tail});
    clip_ears(triangulator, lower);
}

static void sweep_node(sweep_triangulator *triangulator, int rank) {
    const int index = pop_min_node(triangulator);
    triangulator_node *node = &triangulator->nodes.items[index];
    const triangulator_node *previous = &triangulator->nodes.items[node->previous],
                            *next = &triangulator->nodes.items[node->next];
    const int before = previous->sweep_order ? previous->region : NO_INDEX,
              after = next->sweep_order ? next->region : NO_INDEX;
    node->sweep_order = rank + 1;
    if (before == NO_INDEX && after == NO_INDEX) {
        const int enclosing = find_enclosing_region(triangulator, node);
        if (enclosing == NO_INDEX) {
            add_region(triangulator, (triangulator_region){index, index, index});
        } else {
            split_region(triangulator, enclosing, index);
        }
    } else {
        const triangulator_region extended = {before == NO_INDEX ? index : triangulator->regions.items[before].head,
                                              index,
                                              after == NO_INDEX ? index : triangulator->regions.items[after].tail};
        set_region(triangulator, before == NO_INDEX ? after : before, extended);
        if (before != NO_INDEX && after != NO_INDEX) remove_region(triangulator, after);
    }
    clip_ears(triangulator, index);
}

void triangulator_advance(sweep_triangulator *triangulator) {
    switch (triangulator->phase) {
    case TRIANGULATOR_PROJECT: project_edge(triangulator, triangulator->cursor); break;
    case TRIANGULATOR_LIST: list_outgoing_edge(triangulator, triangulator->cursor); break;
    case TRIANGULATOR_LINK: link_edge(triangulator, triangulator->cursor); break;
    case TRIANGULATOR_SWEEP: sweep_node(triangulator, triangulator->cursor); break;
    case TRIANGULATOR_DONE: return;
    }
    triangulator->work += NODE_WORK;
    triangulator->cursor++;
    if (triangulator->cursor < triangulator->edge_count) return;
    triangulator->cursor = 0;
    triangulator->phase++;
}
