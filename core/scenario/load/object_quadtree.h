/* An incremental quadtree over the bounding boxes of a scenario's objects. Each node stores one object and the bounds
 * of its subtree. */
#pragma once

#include "core/scenario/scenario.h"

constexpr int OBJECT_QUADTREE_CHILD_COUNT = 4;

typedef struct {
    aabb subtree_bounds;
    int object;
    int children[OBJECT_QUADTREE_CHILD_COUNT]; /* Node indices; 0 for none. */
} object_quadtree_node;

/* A zeroed quadtree is empty. */
typedef struct {
    VEC(object_quadtree_node) nodes;
    int object_count; /* Length of the prefix of the scenario's objects that is indexed. */
} object_quadtree;

typedef struct {
    ground_point position;
    double radius;    /* Maximum horizontal distance from `position` to a candidate's box, in meters. */
    float min_height; /* A candidate's top is above this. */
    /* The exact test. It is called for a superset of the candidates. */
    bool (*matches)(const aabb *bounds, const void *context);
    const void *context;
} object_query;

/* Inserts the objects that were appended to `objects` since the last call. */
void object_quadtree_update(object_quadtree *quadtree, const scenario_object_list *objects);
/* Returns the bounds of any one object that `query->matches` accepts, or null if there is none. */
const aabb *object_quadtree_find_match(const object_quadtree *quadtree, const scenario_object_list *objects,
                                       const object_query *query);
void object_quadtree_free(object_quadtree *quadtree);
