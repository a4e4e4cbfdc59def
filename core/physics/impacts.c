/* The impact events of a step. */
#include "core/physics/world.h"

typedef struct {
    uint64_t keys[2];
    physics_impact impact;
} keyed_impact;

static int compare_impacts(const void *first, const void *second) {
    const keyed_impact *a = first, *b = second;
    if (a->keys[0] != b->keys[0]) return THREE_WAY_COMPARE(a->keys[0], b->keys[0]);
    if (a->keys[1] != b->keys[1]) return THREE_WAY_COMPARE(a->keys[1], b->keys[1]);
    return THREE_WAY_COMPARE(a->impact.first, b->impact.first);
}

static keyed_impact make_impact(const physics_world *world, const active_contact *contact, float approach_speed) {
    const rigid_body *a = &world->bodies.items[contact->body_a], *b = &world->bodies.items[contact->body_b];
    return (keyed_impact){{a->key, b->key},
                          {a->shape ? contact->body_a : PHYSICS_TERRAIN, contact->body_b, approach_speed}};
}

/* A pair's contacts are consecutive, and the fastest one gives the speed. */
void impacts_list_pairs(physics_world *world) {
    VEC(keyed_impact) impacts = {};
    for (int i = 0; i < world->contacts.count;) {
        const active_contact *contact = &world->contacts.items[i];
        float max_speed = 0;
        for (int index = contact->manifold; index; index = world->manifolds.items[index].next, i++)
            max_speed = MAX(world->manifolds.items[index].approach_speed, max_speed);
        if (max_speed > world->settings.impact_threshold) VEC_PUSH(impacts, make_impact(world, contact, max_speed));
    }
    VEC_SORT(impacts, compare_impacts);
    VEC_RESIZE(world->impacts, impacts.count);
    for (int i = 0; i < impacts.count; i++) world->impacts.items[i] = impacts.items[i].impact;
    mem_free(impacts.items);
}
