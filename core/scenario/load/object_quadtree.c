/* Point-region quadtree insertion by box center, and depth-first search pruned by subtree bounds. */
#include "core/scenario/load/object_quadtree.h"

/* Half the side of the root's square, in meters. Objects outside it are still found, but less quickly. */
static constexpr double ROOT_HALF_SIZE = 1 << 18;
/* Below this depth a square is about a millimeter wide, and coincident objects are split by their index. */
static constexpr int MAX_SPATIAL_DEPTH = 29;
/* Bounds the rounding error of an exact test that computes in float, relative to the coordinates involved. */
static constexpr double RELATIVE_EPSILON = 1e-6;

typedef struct {
    ground_point center;
    double half_size;
} square;

static constexpr square ROOT_SQUARE = {{0, 0}, ROOT_HALF_SIZE};

static int get_quadrant(square parent, ground_point position) {
    return (position.x >= parent.center.x ? 1 : 0) | (position.z >= parent.center.z ? 2 : 0);
}

static square get_child_square(square parent, int quadrant) {
    const double half_size = parent.half_size / 2;
    const ground_point offset = {quadrant & 1 ? half_size : -half_size, quadrant & 2 ? half_size : -half_size};
    return (square){{parent.center.x + offset.x, parent.center.z + offset.z}, half_size};
}

static aabb pad_bounds(const aabb *box) {
    const double magnitude = fabsf(box->min.x) + fabsf(box->max.x) + fabsf(box->min.z) + fabsf(box->max.z);
    const vec3s padding = vec3_make(RELATIVE_EPSILON * magnitude, 0, RELATIVE_EPSILON * magnitude);
    return (aabb){glms_vec3_sub(box->min, padding), glms_vec3_add(box->max, padding)};
}

static void insert_object(object_quadtree *quadtree, int object, const aabb *bounds) {
    const aabb padded = pad_bounds(bounds);
    const ground_point position = vec3_to_ground_point(aabb_get_center(bounds));
    const int new_node = VEC_PUSH(quadtree->nodes, (object_quadtree_node){.subtree_bounds = padded, .object = object});
    square area = ROOT_SQUARE;
    int tie_breaker = object;
    for (int depth = 0, current = 0; current != new_node; depth++) {
        object_quadtree_node *node = &quadtree->nodes.items[current];
        aabb_include_box(&node->subtree_bounds, &padded);
        int quadrant = get_quadrant(area, position);
        if (depth >= MAX_SPATIAL_DEPTH) {
            quadrant = tie_breaker % OBJECT_QUADTREE_CHILD_COUNT;
            tie_breaker /= OBJECT_QUADTREE_CHILD_COUNT;
        }
        area = get_child_square(area, quadrant);
        if (node->children[quadrant] == 0) node->children[quadrant] = new_node;
        current = node->children[quadrant];
    }
}

void object_quadtree_update(object_quadtree *quadtree, const scenario_object_list *objects) {
    for (int i = quadtree->object_count; i < objects->count; i++) {
        const aabb *bounds = &objects->items[i].model.bounds;
        const bool is_empty = aabb_is_empty(bounds);
        if (!is_empty) insert_object(quadtree, i, bounds);
    }
    quadtree->object_count = objects->count;
}

static bool is_candidate(const aabb *box, const object_query *query) {
    const ground_point position = query->position;
    const double dx = position.x - CLAMP(position.x, box->min.x, box->max.x);
    const double dz = position.z - CLAMP(position.z, box->min.z, box->max.z);
    return box->max.y > query->min_height && dx * dx + dz * dz <= query->radius * query->radius;
}

/* Visits the quadrant that contains the query position first, where a match is most likely. */
static const aabb *search_subtree(const object_quadtree *quadtree, const scenario_object_list *objects,
                                  const object_query *query, const object_quadtree_node *node, square area) {
    const int nearest = get_quadrant(area, query->position);
    for (int i = 0; i < OBJECT_QUADTREE_CHILD_COUNT; i++) {
        const int quadrant = nearest ^ i;
        if (node->children[quadrant] == 0) continue;
        const object_quadtree_node *child = &quadtree->nodes.items[node->children[quadrant]];
        if (!is_candidate(&child->subtree_bounds, query)) continue;
        const aabb *match = search_subtree(quadtree, objects, query, child, get_child_square(area, quadrant));
        if (match) return match;
    }
    const aabb *bounds = &objects->items[node->object].model.bounds;
    return query->matches(bounds, query->context) ? bounds : nullptr;
}

const aabb *object_quadtree_find_match(const object_quadtree *quadtree, const scenario_object_list *objects,
                                       const object_query *query) {
    if (quadtree->nodes.count == 0) return nullptr;
    object_query padded = *query;
    padded.radius += RELATIVE_EPSILON * (fabs(query->position.x) + fabs(query->position.z) + query->radius);
    const object_quadtree_node *root = &quadtree->nodes.items[0];
    return is_candidate(&root->subtree_bounds, &padded) ? search_subtree(quadtree, objects, &padded, root, ROOT_SQUARE)
                                                        : nullptr;
}

void object_quadtree_free(object_quadtree *quadtree) {
    mem_free(quadtree->nodes.items);
}
