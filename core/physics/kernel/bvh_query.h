/* Box queries on a wide_bvh. */
#pragma once

#include "core/physics/kernel.h"
#include "core/physics/kernel/transpose.h"

static void query_bvh(const wide_bvh *tree, const aabb *box, index_list *ids) {
    const vec3v min = splat3(box->min), max = splat3(box->max);
    int stack[WIDE_BVH_MAX_DEPTH * WIDE_BVH_ARITY];
    stack[0] = 0;
    for (int depth = 1; depth > 0;) {
        const wide_bvh_node *node = &tree->items[stack[--depth]];
        unsigned hits = 0;
        for (int i = 0; i < WIDE_BVH_ARITY; i += LANE_COUNT) {
            const lane_mask is_below_max = (load_lanes(&node->min[0][i]) <= max.x) &
                                           (load_lanes(&node->min[1][i]) <= max.y) &
                                           (load_lanes(&node->min[2][i]) <= max.z);
            const lane_mask is_above_min = (load_lanes(&node->max[0][i]) >= min.x) &
                                           (load_lanes(&node->max[1][i]) >= min.y) &
                                           (load_lanes(&node->max[2][i]) >= min.z);
            hits |= get_mask_bits(is_below_max & is_above_min) << i;
        }
        VEC_RESERVE(*ids, ids->count + WIDE_BVH_ARITY);
        int *output = node->is_leaf ? ids->items + ids->count : stack + depth;
        int count = 0;
        for (; hits; hits &= hits - 1) output[count++] = node->children[__builtin_ctz(hits)];
        ids->count += node->is_leaf ? count : 0;
        depth += node->is_leaf ? 0 : count;
    }
}
