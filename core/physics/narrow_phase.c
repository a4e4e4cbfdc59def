/* The pass over the pairs of the awake bodies. It runs in rounds, each for the bodies that the last one woke; wakes
 * take effect between rounds, which makes the result independent of the order of the pairs. Most of its time would be
 * cache misses, so it is a series of short loops that prefetch. */
#include "core/base/hash.h"
#include "core/physics/collision.h"
#include "core/physics/prefetch.h"

/* Bodies that are this close, in meters, or will be after the step, wake each other. */
static constexpr float TOUCH_DISTANCE = 0.002F;
/* An impact wakes this many layers of sleeping bodies for each m/s, so that they can take its momentum. */
static constexpr float WAKE_LAYERS_PER_SPEED = 4;
static constexpr float MAX_WAKE_LAYERS = 1000;

/* Bodies faster than this, in m/s, collide rather than press on each other. */
static constexpr float MAX_PRESSING_SPEED = 1.5F;

static void summarize_contact(rigid_body *body, const rigid_body *other, float force, float separation) {
    if (!body->is_awake) return;
    contact_summary *summary = &body->contacts;
    summary->neighbor_speed = MAX(other->speed, summary->neighbor_speed);
    summary->neighbor_mass = MAX(other->mass, summary->neighbor_mass);
    if (other->type == PHYSICS_STATIC) summary->static_depth = MAX(-separation, summary->static_depth);
    const float slow_force = MAX(body->speed, other->speed) < MAX_PRESSING_SPEED ? force : 0;
    summary->forces[1] = MAX(MIN(slow_force, summary->forces[0]), summary->forces[1]);
    summary->forces[0] = MAX(slow_force, summary->forces[0]);
}

/* Lists the manifolds of `pair` for the solver, and returns whether its bodies touch. */
static bool list_contacts(physics_world *world, const body_pair *pair) {
    rigid_body *a = &world->bodies.items[pair->bodies[0]], *b = &world->bodies.items[pair->bodies[1]];
    const vec3s displacement = glms_vec3_sub(b->expected_displacement, a->expected_displacement);
    /* The terrain's keys may equal those of the caller's bodies. */
    uint64_t priority = hash_add(a->key + (a->shape != nullptr), b->key);
    bool is_touching = false;
    float force = 0, min_separation = 0;
    for (int index = pair->manifold; index; index = world->manifolds.items[index].next) {
        const contact_manifold *manifold = &world->manifolds.items[index];
        const float separation = manifold_get_min_separation(manifold);
        const float approach = a->spin_travel + b->spin_travel - glms_vec3_dot(displacement, manifold->normal);
        is_touching |= separation < TOUCH_DISTANCE + MAX(approach, 0.0F);
        for (int i = 0; i < MANIFOLD_MAX_POINTS; i++) force += manifold->normal_forces[i];
        min_separation = MIN(separation, min_separation);
        VEC_PUSH(world->contacts, (active_contact){.priority = priority++,
                                                   .manifold = index,
                                                   .body_a = pair->bodies[0],
                                                   .body_b = pair->bodies[1],
                                                   .point_count = (uint8_t)manifold->point_count});
    }
    summarize_contact(a, b, force, min_separation);
    summarize_contact(b, a, force, min_separation);
    return is_touching;
}

static void request_wake(physics_world *world, const rigid_body *cause, int sleeping_id) {
    if (cause->is_resting && cause->wake_depth == 0) return;
    const int depth = (int)MIN(WAKE_LAYERS_PER_SPEED * cause->speed, MAX_WAKE_LAYERS);
    VEC_PUSH(world->wake_requests, (wake_request){sleeping_id, MAX(depth, cause->wake_depth - 1)});
}

/* Fills `order` with the pairs of the awake bodies from index `first` on. A pair belongs to its body that woke first.
 */
static void list_pairs(physics_world *world, int first) {
    const rigid_body *bodies = world->bodies.items;
    const int *awake_ids = world->awake_bodies.items, awake_count = world->awake_bodies.count;
    world->order.count = 0;
    for (int i = first; i < awake_count; i++) {
        const rigid_body *body = &bodies[awake_ids[i]];
        prefetch_bytes(bodies[awake_ids[MIN(i + PREFETCH_DISTANCE, awake_count - 1)]].links.items, 2 * CACHE_LINE_SIZE);
        VEC_RESERVE(world->order, world->order.count + body->links.count);
        int count = world->order.count;
        for (int j = 0; j < body->links.count; j++) {
            const rigid_body *other = &bodies[body->links.items[j].other];
            world->order.items[count] = body->links.items[j].pair;
            count += !other->is_awake | (other->awake_index > i);
        }
        world->order.count = count;
    }
}

static bool is_stale(const body_pair *pair, const rigid_body *a, const rigid_body *b) {
    return a->travel + b->travel + (a->expected_travel + b->expected_travel) >= pair->travel_limit;
}

/* Keeps in `order` the pairs that have or may gain contacts, and lists in `candidates` those that have separated. */
static void filter_pairs(physics_world *world) {
    const rigid_body *bodies = world->bodies.items;
    int *indices = world->order.items, kept_count = 0, separated_count = 0;
    const int count = world->order.count;
    VEC_RESERVE(world->candidates, count);
    for (int i = 0; i < count; i++) {
        prefetch_bytes(&world->pairs.items[indices[MIN(i + 4 * PREFETCH_DISTANCE, count - 1)]], sizeof(body_pair));
        const int index = indices[i];
        const body_pair *pair = &world->pairs.items[index];
        const rigid_body *a = &bodies[pair->bodies[0]], *b = &bodies[pair->bodies[1]];
        const bool is_near = aabb_intersects(&a->bounds, &b->bounds), needs_update = is_stale(pair, a, b);
        const bool is_kept = (pair->manifold != 0) | (needs_update & is_near);
        indices[kept_count] = index;
        kept_count += is_kept;
        world->candidates.items[separated_count] = index;
        separated_count += !is_kept & !aabb_intersects(&a->fat_bounds, &b->fat_bounds);
    }
    world->order.count = kept_count;
    world->candidates.count = separated_count;
}

static void update_pair(physics_world *world, body_pair *pair, float dt) {
    const rigid_body *a = &world->bodies.items[pair->bodies[0]], *b = &world->bodies.items[pair->bodies[1]];
    if (is_stale(pair, a, b)) collision_update_pair(world, pair, dt);
    const bool was_touching = pair->is_touching;
    pair->is_touching = pair->manifold && list_contacts(world, pair);
    if (a->is_awake == b->is_awake || !(was_touching || pair->is_touching)) return;
    if (a->is_awake)
        request_wake(world, a, pair->bodies[1]);
    else if (a->type == PHYSICS_DYNAMIC)
        request_wake(world, b, pair->bodies[0]);
}

static void update_pairs(physics_world *world, float dt) {
    constexpr size_t TYPICAL_HULL_SIZE = 10 * CACHE_LINE_SIZE;
    const int *indices = world->order.items, count = world->order.count;
    const rigid_body *bodies = world->bodies.items;
    for (int i = 0; i < count; i++) {
        prefetch_bytes(&world->pairs.items[indices[MIN(i + 2 * PREFETCH_DISTANCE, count - 1)]], sizeof(body_pair));
        const body_pair *later = &world->pairs.items[indices[MIN(i + PREFETCH_DISTANCE, count - 1)]];
        prefetch_bytes(&world->manifolds.items[later->manifold], sizeof(contact_manifold));
        for (int side = 0; side < 2; side++)
            prefetch_bytes(&bodies[later->bodies[side]], offsetof(rigid_body, rotation));
        const body_pair *next = &world->pairs.items[indices[MIN(i + 1, count - 1)]];
        const rigid_body *a = &bodies[next->bodies[0]], *b = &bodies[next->bodies[1]];
        if (a->shape && is_stale(next, a, b)) {
            prefetch_bytes(&a->shape->kind, TYPICAL_HULL_SIZE);
            prefetch_bytes(&b->shape->kind, TYPICAL_HULL_SIZE);
        }
        update_pair(world, &world->pairs.items[indices[i]], dt);
    }
}

void narrow_phase_update_contacts(physics_world *world, float dt) {
    world->contacts.count = 0;
    for (int first = 0; first < world->awake_bodies.count;) {
        list_pairs(world, first);
        first = world->awake_bodies.count;
        filter_pairs(world);
        for (int i = 0; i < world->candidates.count; i++) pair_destroy(world, world->candidates.items[i]);
        world->wake_requests.count = 0;
        update_pairs(world, dt);
        for (int i = 0; i < world->wake_requests.count; i++)
            sleep_wake_body(world, world->wake_requests.items[i].body, world->wake_requests.items[i].depth);
    }
}
