/* Continuous collision detection for the motion that speculative contacts did not foresee. A body translates, at its
 * final rotation, until it hits something; it keeps its velocity, and the next step resolves the contact. */
#include "core/physics/primitive.h"

/* An overlap less than both of these is left to the solver. The first is a fraction of the hull's inner radius. */
static constexpr float ALLOWED_DEPTH_FRACTION = 0.25F;
static constexpr float MIN_ALLOWED_DEPTH = 0.002F;
/* The center of a hull stays this fraction of its inner radius away from static surfaces. */
static constexpr float CORE_FRACTION = 0.25F;
static constexpr int MAX_ITERATIONS = 24;

typedef struct {
    const physics_kernel *kernel;
    vec3s displacement;   /* In the frame of the obstacle. */
    float fraction;       /* Of `displacement`, up to the first hit. */
    bool is_static;       /* Whether the obstacle is. */
    vec3s blocked_normal; /* Of a surface that the core already rests on, in the obstacle's frame; or zero. */
} sweep_query;

/* Conservative advancement (Mirtich): no hit comes before the hulls meet along any one axis. */
static void cast_hull(sweep_query *query, hull_pair hulls) {
    const float allowed_depth = MAX(ALLOWED_DEPTH_FRACTION * hulls.b->inner_radius, MIN_ALLOWED_DEPTH);
    const vec3s start = hulls.b_to_a.origin;
    separating_axis axis = query->kernel->find_closest_features(&hulls, 0).axis;
    const float initial_separation = axis.separation, target = MIN(initial_separation, 0.0F) - allowed_depth;
    float fraction = 0, approach = 0;
    for (int i = 0; i < MAX_ITERATIONS && axis.separation > target + allowed_depth / 4; i++) {
        approach = -glms_vec3_dot(query->displacement, axis.normal);
        if (axis.separation - target >= approach * (1 - fraction)) return;
        fraction += (axis.separation - target) / approach;
        hulls.b_to_a.origin = vec3_add_scaled(start, query->displacement, fraction);
        axis = query->kernel->find_closest_features(&hulls, 0).axis;
    }
    /* Back off to where the surfaces meet, but always advance, in case no contact is found there. */
    const float overshoot = CLAMP(initial_separation, 0.0F, allowed_depth) / approach;
    query->fraction = MIN(MAX(fraction - overshoot, 0.0F), query->fraction);
}

/* Stops the center of hull B outside hull A, however deeply they overlap. A center that starts inside moves freely. */
static void cast_core(sweep_query *query, const hull_pair *hulls) {
    const float radius = CORE_FRACTION * hulls->b->inner_radius;
    float entry = -1, exit = query->fraction;
    int entry_face = -1;
    for (int face = 0; face < hulls->a->face_count; face++) {
        const float distance = hull_compute_plane_distance(hulls->a, face, hulls->b_to_a.origin);
        const float approach = -glms_vec3_dot(query->displacement, hull_get_normal(hulls->a, face));
        if (approach <= 0 && distance > radius) return;
        if (approach < 0) exit = MIN((distance - radius) / approach, exit);
        if (approach <= 0 || distance <= 0) continue;
        const float fraction = MAX(distance - radius, 0.0F) / approach;
        entry_face = fraction > entry ? face : entry_face;
        entry = MAX(fraction, entry);
    }
    if (entry_face < 0 || entry >= exit) return;
    query->fraction = entry;
    if (entry == 0) query->blocked_normal = hull_get_normal(hulls->a, entry_face);
}

static void cast_primitives(void *context, const primitive_pair *pair) {
    sweep_query *query = context;
    cast_hull(query, pair->hulls);
    if (query->is_static) cast_core(query, &pair->hulls);
}

static void move_body(physics_world *world, const body_sweep *sweep) {
    rigid_body *body = &world->bodies.items[sweep->body];
    const aabb local_bounds = shape_compute_bounds(world->kernel, body->shape, &body->basis);
    const aabb bounds =
        aabb_from_aabb3d(aabb3d_make_translated(aabb_sweep(local_bounds, sweep->displacement, 0), body->position));
    world->candidates.count = 0;
    broad_phase_query(&world->static_index, world->kernel, &bounds, &world->candidates);
    if (body->is_fast) broad_phase_query(&world->moving_index, world->kernel, &bounds, &world->candidates);
    float fraction = 1;
    const rigid_body *blocker = nullptr;
    vec3s blocked_normal = {};
    for (int i = 0; i < world->candidates.count; i++) {
        const int id = world->candidates.items[i];
        const rigid_body *obstacle = &world->bodies.items[id];
        if (obstacle->is_fast || obstacle->type == PHYSICS_KINEMATIC || !body_can_collide(obstacle, body)) continue;
        sweep_query query = {world->kernel,
                             transform_apply_transpose(&obstacle->basis, sweep->displacement),
                             1,
                             obstacle->type == PHYSICS_STATIC,
                             {}};
        primitive_visit_pairs(world, id, body, sweep->displacement, 0, cast_primitives, &query);
        fraction = MIN(query.fraction, fraction);
        if (glms_vec3_norm2(query.blocked_normal) == 0 || (blocker && blocker->key < obstacle->key)) continue;
        blocker = obstacle;
        blocked_normal = transform_apply_to_vector(&obstacle->basis, query.blocked_normal);
    }
    body->position = vec3d_add_scaled(body->position, vec3d_from_vec3s(sweep->displacement), fraction);
    if (fraction < 1) body->travel += body->margin; /* The manifolds assume the whole displacement. */
    const float blocked_speed = glms_vec3_dot(body->linear_velocity, blocked_normal);
    if (blocked_speed < 0)
        body->linear_velocity = vec3_add_scaled(body->linear_velocity, blocked_normal, -blocked_speed);
}

/* Fast bodies also stop at the final poses of slow dynamic ones, which therefore move first. */
void sweep_move_bodies(physics_world *world) {
    const body_sweep *sweeps = world->sweeps.items;
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < world->sweeps.count; i++)
            if (world->bodies.items[sweeps[i].body].is_fast == (pass == 1)) move_body(world, &sweeps[i]);
    for (int i = 0; i < world->sweeps.count; i++) world->bodies.items[sweeps[i].body].is_fast = false;
}
