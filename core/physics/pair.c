/* The graph of body pairs whose fat bounds intersect. */
#include "core/physics/world.h"

static void create_pair(physics_world *world, int first, int second) {
    rigid_body *bodies = world->bodies.items;
    const bool is_ordered = bodies[first].type == bodies[second].type ? bodies[first].key < bodies[second].key
                                                                      : bodies[second].type == PHYSICS_DYNAMIC;
    const int index = world->free_pairs.count > 0 ? world->free_pairs.items[--world->free_pairs.count]
                                                  : VEC_PUSH(world->pairs, (body_pair){});
    body_pair *pair = &world->pairs.items[index];
    *pair = (body_pair){.bodies = {is_ordered ? first : second, is_ordered ? second : first}};
    for (int side = 0; side < 2; side++)
        pair->link_indices[side] =
            VEC_PUSH(bodies[pair->bodies[side]].links, (pair_link){pair->bodies[1 - side], index});
}

static void find_pairs_of_body(physics_world *world, int id) {
    rigid_body *bodies = world->bodies.items, *body = &bodies[id];
    index_list *candidates = &world->candidates;
    candidates->count = 0;
    broad_phase_query(&world->moving_index, world->kernel, &body->fat_bounds, candidates);
    if (body->type == PHYSICS_DYNAMIC)
        broad_phase_query(&world->static_index, world->kernel, &body->fat_bounds, candidates);
    int *marks = world->marks.items;
    const int link_count = body->links.count;
    marks[id] = true;
    for (int i = 0; i < link_count; i++) marks[body->links.items[i].other] = true;
    int new_count = 0;
    for (int i = 0; i < candidates->count; i++) {
        const int other = candidates->items[i];
        candidates->items[new_count] = other;
        new_count += !marks[other];
    }
    marks[id] = false;
    for (int i = 0; i < link_count; i++) marks[body->links.items[i].other] = false;
    for (int i = 0; i < new_count; i++)
        if (body_can_collide(body, &bodies[candidates->items[i]])) create_pair(world, id, candidates->items[i]);
}

void pair_find_new_pairs(physics_world *world) {
    while (world->marks.count < world->bodies.count) VEC_PUSH(world->marks, false);
    for (int i = 0; i < world->unpaired_bodies.count; i++) {
        const int id = world->unpaired_bodies.items[i];
        rigid_body *body = &world->bodies.items[id];
        body->needs_pairs = false;
        if (body->shape || id < TERRAIN_BODY_COUNT) find_pairs_of_body(world, id);
    }
    world->unpaired_bodies.count = 0;
}

void pair_release_manifolds(physics_world *world, body_pair *pair) {
    for (; pair->manifold; pair->manifold = world->manifolds.items[pair->manifold].next)
        VEC_PUSH(world->free_manifolds, pair->manifold);
}

void pair_destroy(physics_world *world, int index) {
    body_pair *pair = &world->pairs.items[index];
    for (int side = 0; side < 2; side++) {
        rigid_body *body = &world->bodies.items[pair->bodies[side]];
        const pair_link last = body->links.items[--body->links.count];
        body_pair *moved = &world->pairs.items[last.pair];
        body->links.items[pair->link_indices[side]] = last;
        moved->link_indices[moved->bodies[1] == pair->bodies[side]] = pair->link_indices[side];
    }
    pair_release_manifolds(world, pair);
    VEC_PUSH(world->free_pairs, index);
}
