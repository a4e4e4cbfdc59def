/* Sub-stepped soft contacts with relaxation (Catto, "Solver2D"). Each substep solves the normal constraints as damped
 * springs, integrates, and then solves them again rigidly, so that pushing bodies apart gives them no
 * lasting velocity. Restitution follows the last substep. */
#pragma once

#include "core/physics/kernel/contact_batch.h"

/* The natural frequencies of the springs, in hertz. A stack oscillates if the first exceeds a quarter of the substep
 * rate. */
static constexpr float CONTACT_FREQUENCY = 85;
static constexpr float STATIC_CONTACT_FREQUENCY = 120;
/* With less damping, a thin piece rattles under a heavy one. */
static constexpr float DAMPING_RATIO = 25;
/* The fastest that overlapping bodies separate, in m/s. */
static constexpr float MAX_PUSH_SPEED = 1;
/* The line search can only shorten a step, and the corners of a slab together have about half of its mass. */
static constexpr float JACOBI_OVERSHOOT = 2;
static constexpr int RESTITUTION_ITERATIONS = 2;

typedef struct {
    float substep_rate, bias_rate, mass_scale;
    float compliance; /* As a fraction of a point's inverse mass. */
} contact_softness;

static contact_softness make_softness(float frequency, float substep_time) {
    const float angular_frequency = (float)TAU * frequency;
    const float damping = 2 * DAMPING_RATIO + substep_time * angular_frequency;
    const float stiffness = substep_time * angular_frequency * damping;
    return (contact_softness){1 / substep_time, angular_frequency / damping, stiffness / (1 + stiffness),
                              1 / stiffness};
}

LANES_INLINE void apply_angular_impulse(pair_motion *velocity, const constraint_row *row, f32v impulse) {
    velocity->a.angular = subtract3(velocity->a.angular, scale3(row->a, impulse));
    velocity->b.angular = add_scaled3(velocity->b.angular, row->b, impulse);
}

LANES_INLINE void apply_linear_impulse(pair_motion *velocity, const contact_batch *batch, vec3v impulse) {
    velocity->a.linear = subtract3(velocity->a.linear, scale3(impulse, batch->inverse_mass_a));
    velocity->b.linear = add_scaled3(velocity->b.linear, impulse, batch->inverse_mass_b);
}

LANES_INLINE void warm_start_batch(const contact_batch *batch, solver_motion *velocities) {
    pair_motion velocity = load_pair_motion(batch, velocities);
    f32v normal_impulse = {};
    for (int i = 0; i < batch->point_count; i++) {
        apply_angular_impulse(&velocity, &batch->points[i].row, batch->points[i].row.impulse);
        normal_impulse += batch->points[i].row.impulse;
    }
    for (int i = 0; i < 2; i++) {
        apply_angular_impulse(&velocity, &batch->sliding[i], batch->sliding[i].impulse);
        apply_angular_impulse(&velocity, &batch->rolling[i], batch->rolling[i].impulse);
    }
    apply_angular_impulse(&velocity, &batch->twist, batch->twist.impulse);
    apply_linear_impulse(&velocity, batch,
                         add_scaled3(sum_tangent_impulses(batch, batch->sliding), batch->normal, normal_impulse));
    store_pair_motion(batch, velocities, &velocity);
}

/* The normal constraint of a point: speed + `bias` + `compliance` * impulse >= 0. */
typedef struct {
    f32v bias, compliance;
    f32v mass; /* Including the compliance; 0 leaves the impulse as it is. */
    f32v max_impulse;
} point_target;

/* Returns the target of point `index`. Inlining resolves it. */
typedef point_target target_function(const contact_batch *batch, int index, const void *context);

/* `context` is a contact_softness. A point with a positive separation is speculative: it lets the bodies close that gap
 * in one substep. */
static inline point_target make_soft_target(const contact_batch *batch, int index, const void *context) {
    const contact_softness *softness = context;
    const point_constraint *point = &batch->points[index];
    const lane_mask is_touching = point->separation <= 0;
    const f32v push_bias = at_least(point->separation * softness->bias_rate, -MAX_PUSH_SPEED);
    return (point_target){.bias = choose(is_touching, push_bias, point->separation * softness->substep_rate),
                          .compliance = zero_unless(is_touching, point->inverse_mass * softness->compliance),
                          .mass = choose(is_touching, point->mass * softness->mass_scale, point->mass),
                          .max_impulse = batch->max_impulse};
}

/* `context` is a contact_softness. A point that has not arrived keeps its speed, which restitution will need. */
static inline point_target make_rigid_target(const contact_batch *batch, int index, const void *context) {
    const contact_softness *softness = context;
    const point_constraint *point = &batch->points[index];
    return (point_target){.bias = at_least(point->separation, 0) * softness->substep_rate,
                          .mass = zero_unless((point->separation <= 0) | (point->row.impulse > 0), point->mass),
                          .max_impulse = batch->max_impulse};
}

/* `context` is an array of targets. */
static inline point_target get_stored_target(const contact_batch *, int index, const void *context) {
    return ((const point_target *)context)[index];
}

/* A projected Jacobi step over the points, with an exact line search. Unlike Gauss-Seidel it has no order, so a box
 * that lands flat does not spin. */
LANES_INLINE void solve_points(contact_batch *batch, pair_motion *velocity, target_function *make_target,
                               const void *context) {
    const int point_count = batch->point_count;
    const f32v linear_speed = compute_linear_rate(batch->normal, velocity);
    f32v changes[MANIFOLD_MAX_POINTS] = {}, slope = {}, curvature = {};
    constraint_row sum = {};
    for (int i = 0; i < point_count; i++) {
        const constraint_row *row = &batch->points[i].row;
        const point_target target = make_target(batch, i, context);
        const f32v error =
            (linear_speed + compute_angular_rate(row, velocity)) + (target.bias + target.compliance * row->impulse);
        changes[i] = minimum(at_least(row->impulse - JACOBI_OVERSHOOT * target.mass * error, 0), target.max_impulse) -
                     row->impulse;
        slope -= changes[i] * error;
        curvature += changes[i] * changes[i] * target.compliance;
        sum = (constraint_row){add_scaled3(sum.a, row->a, changes[i]), add_scaled3(sum.b, row->b, changes[i]),
                               sum.impulse + changes[i]};
    }
    curvature +=
        sum.impulse * sum.impulse * (batch->inverse_mass_a + batch->inverse_mass_b) + compute_coupling(&sum, &sum);
    /* An impulse above its limit can have a negative slope, and must still come down. */
    const f32v step = choose((slope > 0) & (slope < curvature), slope / curvature, splat(1));
    for (int i = 0; i < point_count; i++) batch->points[i].row.impulse += changes[i] * step;
    apply_angular_impulse(velocity, &sum, step);
    apply_linear_impulse(velocity, batch, scale3(batch->normal, sum.impulse * step));
}

/* Solves two rows whose impulses lie in a disc of radius `limit`. `changes` has the linear speeds on entry, and the
 * changes of the impulses on return. */
LANES_INLINE void solve_disc(constraint_row rows[2], pair_motion *velocity, f32v mass, f32v limit, f32v changes[2]) {
    const f32v x = rows[0].impulse - mass * (changes[0] + compute_angular_rate(&rows[0], velocity)),
               y = rows[1].impulse - mass * (changes[1] + compute_angular_rate(&rows[1], velocity));
    const f32v length = square_root(x * x + y * y);
    const f32v scale = choose(length > limit, limit / length, splat(1));
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        const f32v impulse = (i == 0 ? x : y) * scale;
        changes[i] = impulse - rows[i].impulse;
        rows[i].impulse = impulse;
        apply_angular_impulse(velocity, &rows[i], changes[i]);
    }
}

LANES_INLINE f32v sum_normal_impulses(const contact_batch *batch) {
    f32v sum = {};
    for (int i = 0; i < batch->point_count; i++) sum += batch->points[i].row.impulse;
    return sum;
}

LANES_INLINE void solve_sliding(contact_batch *batch, pair_motion *velocity, f32v normal_impulse) {
    f32v changes[2] = {compute_linear_rate(batch->tangents[0], velocity),
                       compute_linear_rate(batch->tangents[1], velocity)};
    solve_disc(batch->sliding, velocity, batch->sliding_mass, batch->friction * normal_impulse, changes);
    apply_linear_impulse(velocity, batch,
                         add_scaled3(scale3(batch->tangents[0], changes[0]), batch->tangents[1], changes[1]));
}

/* Solves twisting, rolling and sliding. The normal impulses of the substep are then final, and are totalled. */
LANES_INLINE void solve_friction(contact_batch *batch, pair_motion *velocity) {
    f32v moment = {};
    for (int i = 0; i < batch->point_count; i++) {
        point_constraint *point = &batch->points[i];
        moment += point->row.impulse * point->lever;
        point->total_impulse += point->row.impulse;
    }
    const f32v normal_impulse = sum_normal_impulses(batch);
    const f32v rolling_limit = batch->rolling_radius * normal_impulse;
    const f32v twist_limit = batch->friction * moment + rolling_limit;
    const f32v unclamped = batch->twist.impulse - batch->twist_mass * compute_angular_rate(&batch->twist, velocity);
    const f32v twist = minimum(maximum(unclamped, -twist_limit), twist_limit);
    apply_angular_impulse(velocity, &batch->twist, twist - batch->twist.impulse);
    batch->twist.impulse = twist;

    solve_disc(batch->rolling, velocity, batch->rolling_mass, rolling_limit, (f32v[2]){});
    solve_sliding(batch, velocity, normal_impulse);
}

LANES_INLINE void update_separations(contact_batch *batch, const solver_motion *displacements) {
    const pair_motion displacement = load_pair_motion(batch, displacements);
    const f32v linear_change = compute_linear_rate(batch->normal, &displacement);
    for (int i = 0; i < batch->point_count; i++) {
        point_constraint *point = &batch->points[i];
        point->separation =
            point->initial_separation + (linear_change + compute_angular_rate(&point->row, &displacement));
    }
}

/* Newton's law gives each point's rebound speed, and Poisson's law limits its impulse, so that a point that took little
 * of the impact returns little. */
LANES_INLINE void apply_restitution(contact_batch *batch, const solver_input *input) {
    lane_mask does_rebound[MANIFOLD_MAX_POINTS], does_any_rebound = {};
    for (int i = 0; i < batch->point_count; i++) {
        const point_constraint *point = &batch->points[i];
        does_rebound[i] = (point->approach_speed > input->restitution_threshold) & (point->total_impulse > 0);
        does_any_rebound |= does_rebound[i];
    }
    if (!has_any(does_any_rebound)) return;
    const vec4v material = load_records(&input->manifolds->restitution, batch->manifold_offsets);
    const f32v restitution = material.xyz.x, gravity = material.w;
    point_target targets[MANIFOLD_MAX_POINTS] = {};
    f32v support_impulses[MANIFOLD_MAX_POINTS];
    for (int i = 0; i < batch->point_count; i++) {
        point_constraint *point = &batch->points[i];
        const f32v squared_speed =
            point->approach_speed * point->approach_speed + 2 * gravity * at_least(point->initial_separation, 0);
        targets[i] = (point_target){.bias = -restitution * square_root(at_least(squared_speed, 0)),
                                    .mass = zero_unless(does_rebound[i], point->mass),
                                    .max_impulse = restitution * point->total_impulse};
        support_impulses[i] = point->row.impulse;
        point->row.impulse = (f32v){};
    }
    pair_motion velocity = load_pair_motion(batch, input->velocities);
    for (int i = 0; i < RESTITUTION_ITERATIONS; i++) solve_points(batch, &velocity, get_stored_target, targets);
    store_pair_motion(batch, input->velocities, &velocity);
    for (int i = 0; i < batch->point_count; i++) batch->points[i].row.impulse = support_impulses[i];
}

/* Returns the number of batches. */
static int prepare_batches(const solver_input *input) {
    contact_batch *batches = input->batches;
    int batch_count = 0;
    for (int i = 0; i < input->color_count; i++) {
        const contact_color *color = &input->colors[i];
        for (int first = 0; first < color->count; first += LANE_COUNT) {
            contact_batch *batch = &batches[batch_count++];
            batch->is_static = color->is_static;
            prepare_batch(batch, input, input->contacts + color->first + first, MIN(LANE_COUNT, color->count - first));
        }
    }
    return batch_count;
}

static ptrdiff_t count_motion_floats(int body_count) {
    return body_count * (ptrdiff_t)(sizeof(solver_motion) / sizeof(float));
}

/* Applies gravity and the accumulated impulses. Their sum is the change of velocity over the previous substep, so only
 * the first substep needs a pass over the contacts. */
static void warm_start_substep(const solver_input *input, int batch_count, bool is_first) {
    float *velocities = (float *)input->velocities, *initial_velocities = (float *)input->initial_velocities;
    const ptrdiff_t float_count = count_motion_floats(1 + input->dynamic_body_count);
    if (is_first) {
        memcpy(initial_velocities, velocities, (size_t)float_count * sizeof(float));
        for (int i = 1; i <= input->dynamic_body_count; i++)
            input->velocities[i].linear = vec3_add_scaled(input->velocities[i].linear, input->gravity,
                                                          input->substep_time * input->inertias[i].gravity_scale);
        const contact_batch *batches = input->batches;
        for (int i = 0; i < batch_count; i++) warm_start_batch(&batches[i], input->velocities);
        return;
    }
    for (ptrdiff_t i = 0; i < float_count; i += LANE_COUNT) {
        const f32v velocity = load_lanes(velocities + i);
        store_lanes(velocities + i, velocity + (velocity - load_lanes(initial_velocities + i)));
        store_lanes(initial_velocities + i, velocity);
    }
}

static void integrate_displacements(const solver_input *input) {
    float *displacements = (float *)input->displacements;
    const float *velocities = (const float *)input->velocities;
    for (ptrdiff_t i = 0; i < count_motion_floats(input->body_count); i += LANE_COUNT)
        store_lanes(displacements + i,
                    load_lanes(displacements + i) + load_lanes(velocities + i) * input->substep_time);
}

static void solve_contacts(const solver_input *input) {
    contact_batch *batches = input->batches;
    const int batch_count = prepare_batches(input);
    const contact_softness softnesses[2] = {make_softness(CONTACT_FREQUENCY, input->substep_time),
                                            make_softness(STATIC_CONTACT_FREQUENCY, input->substep_time)};
    for (int substep = 0; substep < input->substep_count; substep++) {
        warm_start_substep(input, batch_count, substep == 0);
        for (contact_batch *batch = batches; batch < batches + batch_count; batch++) {
            pair_motion velocity = load_pair_motion(batch, input->velocities);
            solve_points(batch, &velocity, make_soft_target, &softnesses[batch->is_static]);
            solve_sliding(batch, &velocity, sum_normal_impulses(batch));
            store_pair_motion(batch, input->velocities, &velocity);
        }
        integrate_displacements(input);
        for (contact_batch *batch = batches; batch < batches + batch_count; batch++) {
            update_separations(batch, input->displacements);
            pair_motion velocity = load_pair_motion(batch, input->velocities);
            solve_points(batch, &velocity, make_rigid_target, &softnesses[0]);
            solve_friction(batch, &velocity);
            store_pair_motion(batch, input->velocities, &velocity);
        }
    }
    for (contact_batch *batch = batches; batch < batches + batch_count; batch++) {
        apply_restitution(batch, input);
        store_results(batch, input);
    }
}
