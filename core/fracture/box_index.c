/* A BVH over boxes that are sorted by a k-d tree of their centers. */
#include "core/fracture/box_index.h"

#include "core/math/kd_tree.h"

static void include_box(const void *boxes, int item, aabb3d *bounds) {
    *bounds = aabb3d_union(*bounds, ((const aabb3d *)boxes)[item]);
}

box_index box_index_create(const aabb3d *boxes, int count) {
    kd_tree centers = kd_tree_create(count);
    for (int i = 0; i < count; i++) centers.sites[i] = (kd_tree_site){vec3d_add(boxes[i].min, boxes[i].max), i};
    for (; centers.built_node_count < kd_tree_get_first_leaf(&centers); centers.work = 0) kd_tree_build_node(&centers);
    box_index index = {.boxes = MEM_NEW(aabb3d, count), .items = MEM_NEW(int, count)};
    for (int i = 0; i < count; i++) {
        index.items[i] = centers.sites[i].index;
        index.boxes[i] = boxes[index.items[i]];
    }
    kd_tree_free(&centers);
    index.bvh = bvh_build(count, include_box, index.boxes);
    return index;
}

box_index box_index_clone(const box_index *index) {
    box_index clone = {index->bvh, MEM_COPY(index->boxes, index->bvh.item_count),
                       MEM_COPY(index->items, index->bvh.item_count)};
    clone.bvh.nodes = MEM_COPY(index->bvh.nodes, index->bvh.node_count);
    return clone;
}

void box_index_free(box_index *index) {
    mem_free(index->bvh.nodes);
    mem_free(index->boxes);
    mem_free(index->items);
}

bool box_index_find_limited_overlaps(const box_index *index, aabb3d box, int max_count, index_list *found) {
    found->count = 0;
    int cursor = 0;
    do {
        const bvh_node *node = &index->bvh.nodes[cursor];
        const bool is_hit = aabb3d_overlaps_box(&node->bounds, &box);
        const int count = is_hit && bvh_is_leaf(&index->bvh, cursor) ? node->count : 0;
        for (int i = node->first; i < node->first + count; i++)
            if (aabb3d_overlaps_box(&index->boxes[i], &box)) VEC_PUSH(*found, index->items[i]);
        cursor = bvh_get_next_node(&index->bvh, cursor, is_hit);
    } while (cursor > 0 && found->count <= max_count);
    return found->count <= max_count;
}

void box_index_find_overlaps(const box_index *index, aabb3d box, index_list *found) {
    box_index_find_limited_overlaps(index, box, index->bvh.item_count, found);
}
