/* Bottom-up fitting of an implicit bounding volume hierarchy. */
#include "core/math/bvh.h"

#include "core/base/memory.h"

static constexpr int MAX_LEAF_ITEMS = 20;

int bvh_compute_node_count(int item_count) {
    int leaves = 1;
    while (leaves * MAX_LEAF_ITEMS < item_count) leaves *= 2;
    return 2 * leaves - 1;
}

bvh_tree bvh_create(int item_count) {
    const int node_count = bvh_compute_node_count(item_count);
    return (bvh_tree){MEM_NEW(bvh_node, node_count), node_count, item_count};
}

void bvh_fit_node(bvh_tree *tree, int index, bvh_bounds_callback *include_item, const void *items) {
    bvh_node *node = &tree->nodes[index];
    if (!bvh_is_leaf(tree, index)) {
        const bvh_node *second = &tree->nodes[2 * index + 2];
        *node = second[-1];
        node->count += second->count;
        node->bounds = aabb3d_union(node->bounds, second->bounds);
        return;
    }
    *node = (bvh_node){AABB3D_EMPTY, 0, tree->item_count};
    /* The bits of index + 1 after the leading one encode the path from the root. */
    for (int bit = (tree->node_count + 1) / 4; bit > 0; bit /= 2) {
        const int lower_count = node->count / 2;
        node->first += (index + 1) & bit ? lower_count : 0;
        node->count = (index + 1) & bit ? node->count - lower_count : lower_count;
    }
    for (int i = 0; i < node->count; i++) include_item(items, node->first + i, &node->bounds);
}

bvh_tree bvh_build(int item_count, bvh_bounds_callback *include_item, const void *items) {
    bvh_tree tree = bvh_create(item_count);
    for (int index = tree.node_count - 1; index >= 0; index--) bvh_fit_node(&tree, index, include_item, items);
    return tree;
}
