/* A balanced k-d tree of Voronoi sites. Unlike a uniform grid's, its cost does not depend on their distribution. */
#pragma once

#include "core/math/bvh.h"

typedef struct {
    vec3d position;
    int index; /* The index in the caller's original order. */
} kd_tree_site;

typedef struct {
    int site; /* An index into the tree's `sites`. */
    double squared_distance;
} kd_tree_neighbor;

typedef struct {
    kd_tree_site *sites; /* Filled by the caller, and reordered by the build. */
    bvh_node *nodes;     /* In the implicit layout of bvh_tree. */
    int count, node_count, built_node_count;
    kd_tree_neighbor *neighbors, *unsorted_neighbors;
    int work; /* Accumulated work units, for time slicing. */
} kd_tree;

kd_tree kd_tree_create(int count);
void kd_tree_free(kd_tree *tree);
/* Builds the next node. Call it until `built_node_count` equals `node_count`. */
void kd_tree_build_node(kd_tree *tree);

static inline int kd_tree_get_first_leaf(const kd_tree *tree) {
    return tree->node_count / 2;
}

/* Returns false to skip the sites inside `box`, which is relative to the center of the query. */
typedef bool kd_tree_box_filter(void *context, const aabb3d *box);

/* Stores in `tree->neighbors`, in approximate order of distance, the sites whose squared distance from `center` is in
 * (`min_squared_distance`, `max_squared_distance`], and returns their count. `filter` may be null. */
int kd_tree_find_neighbors(kd_tree *tree, vec3d center, double min_squared_distance, double max_squared_distance,
                           kd_tree_box_filter *filter, void *context);
