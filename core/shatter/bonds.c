/* Connectivity of the attached pieces of an object, by union-find over the bonds between adjacent pieces. */
#include "core/base/union_find.h"
#include "core/shatter/prop_contact.h"
#include "core/shatter/shatter_world.h"

/* A connected component of attached pieces, stored at the index of its root. */
typedef struct {
    double volume;
    bool is_anchored;
} piece_component;

static bool touches_persistent_part(const shatter_world *world, const breakable_state *breakable, int piece) {
    const shatter_prop *prop = &world->scene.props[breakable->prop];
    if (!prop->persistent_model || prop->persistent_model->part_count == 0) return false;
    breakable_state initial = *breakable;
    initial.pose = prop->pose;
    const aabb3d bounds = aabb3d_expand(breakable_compute_piece_bounds(&initial, piece), CONTACT_TOLERANCE);
    for (int i = 0; i < prop->persistent_model->part_count; i++) {
        const scene_part *part = &prop->persistent_model->parts[i];
        const aabb3d part_bounds =
            aabb3d_from_aabb(aabb_transform(&world->scene.solids[part->solid].bounds, &part->transform));
        if (aabb3d_overlaps_box(&bounds, &part_bounds)) return true;
    }
    return false;
}

/* Returns true if `piece`, at its pose in the intact object, touches a support. */
static bool is_anchor(const shatter_world *world, const breakable_state *breakable, int piece) {
    if (touches_persistent_part(world, breakable, piece)) return true;
    if (world->props[breakable->prop].is_released) return false;
    const shatter_prop *prop = &world->scene.props[breakable->prop];
    const aabb3d bounds = breakable_compute_piece_bounds(breakable, piece);
    if (world->scene.has_ground_plane && bounds.min.y <= CONTACT_TOLERANCE) return true;
    for (int i = 0; i < prop->support_count; i++)
        if (aabb3d_overlaps_box(&bounds, &prop->supports[i].bounds) &&
            prop_is_support_present(world, &prop->supports[i]))
            return true;
    return false;
}

/* Returns the union-find forest of the pieces. The caller frees it. */
static int *find_components(breakable_state *breakable) {
    piece_set *set = &breakable->current;
    if (set->links.count == 0) set->links = piece_adjacency_find_links(set->pieces);
    int *parents = MEM_NEW(int, set->pieces.count);
    for (int i = 0; i < set->links.count; i++) {
        const piece_link link = set->links.items[i];
        if (breakable_is_piece_attached(breakable, link.first) && breakable_is_piece_attached(breakable, link.second))
            union_find_merge_sets(parents, link.first, link.second);
    }
    return parents;
}

void bonds_find_unsupported_pieces(shatter_world *world, int object, index_list *unsupported) {
    breakable_state *breakable = &world->objects[object];
    const piece_list pieces = breakable->current.pieces;
    int *parents = find_components(breakable);
    piece_component *components = MEM_NEW(piece_component, pieces.count);
    bool has_support = false;
    int largest = 0;
    for (int i = 0; i < pieces.count; i++) {
        const bool is_anchored = is_anchor(world, breakable, i);
        has_support |= is_anchored;
        if (!breakable_is_piece_attached(breakable, i)) continue;
        const int root = union_find_get_root(parents, i);
        components[root].is_anchored |= is_anchored;
        components[root].volume += pieces.items[i].volume;
        if (components[root].volume > components[largest].volume) largest = root;
    }
    if (!has_support) components[largest].is_anchored = true;
    for (int i = 0; i < pieces.count; i++)
        if (breakable_is_piece_attached(breakable, i) && !components[union_find_get_root(parents, i)].is_anchored)
            VEC_PUSH(*unsupported, i);
    mem_free(components);
    mem_free(parents);
}
