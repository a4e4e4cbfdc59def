/* An implicit bounding volume hierarchy over a spatially sorted array. Each node splits its range in half; the first
 * half is the smaller. */
#pragma once

#include "core/math/aabb3d.h"

constexpr int BVH_MAX_DEPTH = 32;

typedef struct {
    aabb3d bounds;
    int first, count;
} bvh_node;

/* Release it with mem_free(tree.nodes). */
typedef struct {
    bvh_node *nodes; /* The children of node i are 2 i + 1 and 2 i + 2. */
    int node_count, item_count;
} bvh_tree;

/* Expands `box` to contain `item`. */
typedef void bvh_bounds_callback(const void *items, int item, aabb3d *box);

int bvh_compute_node_count(int item_count);
bvh_tree bvh_create(int item_count);
/* Computes one node. Call it for every `index` in descending order. */
void bvh_fit_node(bvh_tree *tree, int index, bvh_bounds_callback *include_item, const void *items);
/* Creates a tree and computes all its nodes. */
bvh_tree bvh_build(int item_count, bvh_bounds_callback *include_item, const void *items);

static inline bool bvh_is_leaf(const bvh_tree *tree, int index) {
    return index >= tree->node_count / 2;
}

/* Returns the next node of a stackless preorder traversal, or 0 at the end. It skips the children of `index` unless
 * `should_descend` is true. */
static inline int bvh_get_next_node(const bvh_tree *tree, int index, bool should_descend) {
    if (should_descend && !bvh_is_leaf(tree, index)) return 2 * index + 1;
    while (index > 0 && index % 2 == 0) index = index / 2 - 1;
    return index > 0 ? index + 1 : 0;
}

typedef struct {
    int item;
    double cost;
} bvh_candidate;

static inline bool bvh_candidate_is_better(bvh_candidate first, bvh_candidate second) {
    return first.cost < second.cost || (first.cost == second.cost && first.item < second.item);
}

/* Branch and bound: returns the first item of minimum `cost`, or item -1 if none costs less than `max_cost`.
 * `lower_bound` bounds the cost of the items in a box. Inlining resolves both callbacks. */
[[gnu::always_inline]] static inline bvh_candidate
bvh_find_min_cost(const bvh_tree *tree, double (*lower_bound)(const void *, const aabb3d *),
                  double (*cost)(const void *, int), const void *query, double max_cost) {
    bvh_candidate best = {-1, max_cost}, stack[BVH_MAX_DEPTH];
    stack[0] = (bvh_candidate){0, -INFINITY};
    for (int depth = 1; depth > 0;) {
        const bvh_candidate current = stack[--depth];
        const bvh_node *node = &tree->nodes[current.item];
        if (!bvh_candidate_is_better((bvh_candidate){node->first, current.cost}, best)) continue;
        if (!bvh_is_leaf(tree, current.item)) {
            const int child = 2 * current.item + 1;
            const bvh_candidate first = {child, lower_bound(query, &tree->nodes[child].bounds)},
                                second = {child + 1, lower_bound(query, &tree->nodes[child + 1].bounds)};
            stack[depth++] = bvh_candidate_is_better(first, second) ? second : first;
            stack[depth++] = bvh_candidate_is_better(first, second) ? first : second;
            continue;
        }
        for (int item = node->first; item < node->first + node->count; item++) {
            const bvh_candidate candidate = {item, cost(query, item)};
            if (bvh_candidate_is_better(candidate, best)) best = candidate;
        }
    }
    return best;
}
