/* Top-down construction by median splits along the longest axis. */
#include "core/physics/wide_bvh.h"

#include <string.h>

typedef struct {
    wide_bvh *tree;
    const wide_bvh_item *items;
    vec3s *centers;
} bvh_builder;

/* The low half of a sort key is an index into `items`. The high half orders the items along one axis. */
static uint32_t get_item_index(uint64_t key) {
    return (uint32_t)key;
}

static void compute_sort_keys(const bvh_builder *builder, uint64_t *keys, int count) {
    constexpr int SAMPLE_COUNT = 16;
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < count; i += 1 + count / SAMPLE_COUNT)
        aabb_include_point(&bounds, builder->centers[get_item_index(keys[i])]);
    const vec3s size = glms_vec3_sub(bounds.max, bounds.min);
    const int axis = size.x >= MAX(size.y, size.z) ? 0 : 1 + (size.z > size.y);
    for (int i = 0; i < count; i++) {
        const uint32_t index = get_item_index(keys[i]);
        uint32_t bits;
        memcpy(&bits, &builder->centers[index].raw[axis], sizeof bits);
        const uint32_t ordered_bits = bits ^ (-(bits >> 31) | UINT32_C(1) << 31);
        keys[i] = (uint64_t)ordered_bits << 32 | index;
    }
}

/* Moves the `lower_count` smallest keys to the front: quickselect with a branchless Lomuto partition. */
static void select_keys(uint64_t *keys, int count, int lower_count) {
    while (lower_count > 0 && lower_count < count) {
        const int quarter = (count - 1) / 4;
        const uint64_t first = keys[quarter], second = keys[count / 2], third = keys[count - 1 - quarter];
        const uint64_t median = MAX(MIN(first, second), MIN(MAX(first, second), third));
        const uint64_t pivot = count == 2 ? MAX(keys[0], keys[1]) : median;
        int split = 0;
        for (int i = 0; i < count; i++) {
            const uint64_t key = keys[i];
            keys[i] = keys[split];
            keys[split] = key;
            split += key < pivot;
        }
        if (lower_count <= split) {
            count = split;
        } else {
            keys += split;
            count -= split;
            lower_count -= split;
        }
    }
}

static void add_child(wide_bvh_node *node, int child, aabb bounds) {
    const int slot = node->child_count++;
    node->children[slot] = child;
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis][slot] = bounds.min.raw[axis];
        node->max[axis][slot] = bounds.max.raw[axis];
    }
}

static aabb build_node(const bvh_builder *builder, uint64_t *keys, int count);

/* Divides `keys` among `child_count` new children of `parent`, and returns their bounds. */
static aabb build_children(const bvh_builder *builder, int parent, uint64_t *keys, int count, int child_count) {
    if (child_count == 1) {
        const int child = builder->tree->count;
        const aabb bounds = build_node(builder, keys, count);
        add_child(&builder->tree->items[parent], child, bounds);
        return bounds;
    }
    const int lower_child_count = child_count / 2;
    const int proportional_count = (int)(((int64_t)count * lower_child_count + child_count - 1) / child_count);
    const int lower_count = (proportional_count + WIDE_BVH_ARITY - 1) / WIDE_BVH_ARITY * WIDE_BVH_ARITY;
    compute_sort_keys(builder, keys, count);
    select_keys(keys, count, lower_count);
    const aabb lower_bounds = build_children(builder, parent, keys, lower_count, lower_child_count);
    return aabb_union(lower_bounds, build_children(builder, parent, keys + lower_count, count - lower_count,
                                                   child_count - lower_child_count));
}

static aabb build_node(const bvh_builder *builder, uint64_t *keys, int count) {
    const int index = VEC_PUSH(*builder->tree, (wide_bvh_node){.is_leaf = count <= WIDE_BVH_ARITY});
    wide_bvh_node *node = &builder->tree->items[index];
    for (int slot = 0; slot < WIDE_BVH_ARITY; slot++) wide_bvh_clear_slot(node, slot);
    if (!node->is_leaf) {
        int64_t child_capacity = WIDE_BVH_ARITY;
        while (child_capacity * WIDE_BVH_ARITY < count) child_capacity *= WIDE_BVH_ARITY;
        return build_children(builder, index, keys, count, (int)((count + child_capacity - 1) / child_capacity));
    }
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < count; i++) {
        const wide_bvh_item *item = &builder->items[get_item_index(keys[i])];
        add_child(node, item->id, item->bounds);
        bounds = aabb_union(bounds, item->bounds);
    }
    return bounds;
}

void wide_bvh_build(wide_bvh *tree, const wide_bvh_item *items, int item_count) {
    const bvh_builder builder = {tree, items, MEM_NEW(vec3s, item_count)};
    uint64_t *keys = MEM_NEW(uint64_t, item_count);
    for (int i = 0; i < item_count; i++) {
        builder.centers[i] = aabb_get_center(&items[i].bounds);
        keys[i] = (uint64_t)i;
    }
    tree->count = 0;
    build_node(&builder, keys, item_count);
    mem_free(keys);
    mem_free(builder.centers);
}
