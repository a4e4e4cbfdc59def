/* Removal clears a slot, and insertion rebuilds the smallest trees. */
#include "core/physics/broad_phase.h"

static constexpr int PENDING_TREE = -1;

broad_phase broad_phase_clone(const broad_phase *index) {
    broad_phase clone = *index;
    for (int i = 0; i < BROAD_PHASE_MAX_TREES; i++)
        clone.trees[i] = i < index->tree_count ? VEC_CLONE(clone.trees[i]) : (wide_bvh){};
    clone.pending = VEC_CLONE(clone.pending);
    clone.locations = VEC_CLONE(clone.locations);
    return clone;
}

void broad_phase_free(broad_phase *index) {
    for (int i = 0; i < BROAD_PHASE_MAX_TREES; i++) mem_free(index->trees[i].items);
    mem_free(index->pending.items);
    mem_free(index->locations.items);
}

void broad_phase_remove(broad_phase *index, int id) {
    const broad_phase_location location = index->locations.items[id];
    if (location.tree == PENDING_TREE) {
        const wide_bvh_item last = index->pending.items[--index->pending.count];
        index->pending.items[location.slot] = last;
        index->locations.items[last.id].slot = location.slot;
    } else if (location.tree > 0) {
        wide_bvh_clear_slot(&index->trees[location.tree - 1].items[location.slot / WIDE_BVH_ARITY],
                            location.slot % WIDE_BVH_ARITY);
        index->item_counts[location.tree - 1]--;
    }
    index->locations.items[id] = (broad_phase_location){};
}

void broad_phase_set_bounds(broad_phase *index, int id, aabb bounds) {
    while (index->locations.count <= id) VEC_PUSH(index->locations, (broad_phase_location){});
    broad_phase_remove(index, id);
    const int slot = VEC_PUSH(index->pending, (wide_bvh_item){bounds, id});
    index->locations.items[id] = (broad_phase_location){PENDING_TREE, slot};
}

static void move_tree_to_pending(broad_phase *index, const wide_bvh *tree) {
    for (const wide_bvh_node *node = tree->items; node < tree->items + tree->count; node++)
        for (int slot = 0; node->is_leaf && slot < node->child_count; slot++)
            if (!wide_bvh_is_slot_empty(node, slot))
                VEC_PUSH(index->pending, (wide_bvh_item){wide_bvh_get_bounds(node, slot), node->children[slot]});
}

static void index_pending_items(broad_phase *index) {
    while (index->tree_count > 0 && index->item_counts[index->tree_count - 1] <= 2 * index->pending.count)
        move_tree_to_pending(index, &index->trees[--index->tree_count]);
    wide_bvh *tree = &index->trees[index->tree_count];
    wide_bvh_build(tree, index->pending.items, index->pending.count);
    index->item_counts[index->tree_count++] = index->pending.count;
    index->pending.count = 0;
    for (int i = 0; i < tree->count; i++) {
        const wide_bvh_node *node = &tree->items[i];
        for (int slot = 0; node->is_leaf && slot < node->child_count; slot++)
            index->locations.items[node->children[slot]] =
                (broad_phase_location){index->tree_count, i * WIDE_BVH_ARITY + slot};
    }
}

void broad_phase_query(broad_phase *index, const physics_kernel *kernel, const aabb *box, index_list *ids) {
    if (index->pending.count > 0) index_pending_items(index);
    for (int i = 0; i < index->tree_count; i++) kernel->query_bvh(&index->trees[i], box, ids);
}
