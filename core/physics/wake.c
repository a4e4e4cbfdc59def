/* Waking of the bodies that touch a body or a box. */
#include "core/physics/primitive.h"

typedef struct {
    const physics_kernel *kernel;
    float distance;
    bool is_found;
} proximity_query;

static void test_primitives(void *context, const primitive_pair *pair) {
    proximity_query *query = context;
    if (query->is_found) return;
    query->is_found =
        query->kernel->find_closest_features(&pair->hulls, query->distance).axis.separation <= query->distance;
}

/* Returns true if `b`, which is not a mesh, is within `query.distance` of body `a`. */
static bool is_near(physics_world *world, int a, const rigid_body *b, proximity_query query) {
    primitive_visit_pairs(world, a, b, (vec3s){}, query.distance, test_primitives, &query);
    return query.is_found;
}

/* Lists in `candidates` the moving bodies that may be within `margin` of `box`. Returns `box` with that margin. */
static aabb find_candidates(physics_world *world, aabb3d box, float margin) {
    const aabb bounds = aabb_sweep(aabb_from_aabb3d(box), (vec3s){}, margin);
    world->candidates.count = 0;
    broad_phase_query(&world->moving_index, world->kernel, &bounds, &world->candidates);
    return bounds;
}

void wake_touching_bodies(physics_world *world, int id) {
    const rigid_body *body = &world->bodies.items[id];
    const proximity_query query = {.kernel = world->kernel, .distance = body->margin};
    find_candidates(world, physics_body_compute_bounds(world, id), body->margin);
    for (int i = 0; i < world->candidates.count; i++) {
        const int other_id = world->candidates.items[i];
        const rigid_body *other = &world->bodies.items[other_id];
        if (other_id == id || other->type != PHYSICS_DYNAMIC || !body_can_collide(body, other)) continue;
        const bool is_disturbed = other->is_awake && other->rest_anchors[1].time == 0 && other->wake_depth > 0;
        if (!is_disturbed && is_near(world, id, other, query)) sleep_disturb_body(world, other_id);
    }
}

void physics_world_wake_bounds(physics_world *world, aabb3d bounds) {
    constexpr float TOUCH_MARGIN = 0.01F;
    const aabb box = find_candidates(world, bounds, TOUCH_MARGIN);
    for (int i = 0; i < world->candidates.count; i++) {
        const int id = world->candidates.items[i];
        const aabb body_bounds = aabb_from_aabb3d(physics_body_compute_bounds(world, id));
        if (aabb_intersects(&box, &body_bounds)) physics_body_wake(world, id);
    }
}
