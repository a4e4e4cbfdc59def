/* A bounding volume hierarchy with 8 children per node, which the kernel tests together. */
#pragma once

#include "core/base/memory.h"
#include "core/math/aabb.h"

#include <stdint.h>

constexpr int WIDE_BVH_ARITY = 8;
constexpr int WIDE_BVH_MAX_DEPTH = 11;

typedef struct {
    float min[3][WIDE_BVH_ARITY], max[3][WIDE_BVH_ARITY]; /* NaN in an empty slot. */
    int children[WIDE_BVH_ARITY];                         /* Item ids in a leaf, and otherwise node indices. */
    int child_count;
    bool is_leaf;
} wide_bvh_node;

/* Node 0 is the root. */
typedef VEC(wide_bvh_node) wide_bvh;

typedef struct {
    aabb bounds;
    int id;
} wide_bvh_item;

/* Replaces the contents of `tree`, and reuses its storage. */
void wide_bvh_build(wide_bvh *tree, const wide_bvh_item *items, int item_count);

static inline aabb wide_bvh_get_bounds(const wide_bvh_node *node, int slot) {
    return (aabb){{{node->min[0][slot], node->min[1][slot], node->min[2][slot]}},
                  {{node->max[0][slot], node->max[1][slot], node->max[2][slot]}}};
}

static inline bool wide_bvh_is_slot_empty(const wide_bvh_node *node, int slot) {
    return isnan(node->min[0][slot]);
}

/* No query finds the slot's child afterward. */
static inline void wide_bvh_clear_slot(wide_bvh_node *node, int slot) {
    node->min[0][slot] = NAN;
}
