/* The constraints of one contact in each lane, and their conversion from and to manifolds. */
#pragma once

#include "core/physics/kernel.h"
#include "core/physics/kernel/transpose.h"

/* Friction acts at the mean of the points. A point this far above the deepest one, in meters, has no weight in it. */
static constexpr float FRICTION_CENTER_RANGE = 0.002F;
/* In seconds. The impulse of a shorter substep is mostly that of impacts, and would make too large a force. */
static constexpr float MIN_FORCE_INTERVAL = 1e-3F;
/* In m/s. An impulse that does less is dropped, or it would decay through the slow subnormal numbers. */
static constexpr float MIN_SPEED_CHANGE = 1e-7F;
/* In m/s. The force of a faster impact would warm start the next step, and add energy. */
static constexpr float MAX_SUPPORT_SPEED = 0.5F;

/* The angular part of a constraint's Jacobian for each body, scaled as in solver_motion. */
typedef struct {
    vec3v a, b;
    f32v impulse;
} constraint_row;

typedef struct {
    constraint_row row;
    f32v mass, inverse_mass, separation, initial_separation;
    f32v lever; /* The distance from the center of friction. */
    f32v total_impulse, approach_speed;
} point_constraint;

typedef struct {
    /* In floats, into the arrays of solver_motion and of manifolds. */
    uint32_t offsets_a[LANE_COUNT], offsets_b[LANE_COUNT], manifold_offsets[LANE_COUNT];
    int point_count; /* The greatest among the lanes. */
    bool is_static;
    vec3v normal, tangents[2];
    f32v inverse_mass_a, inverse_mass_b, max_impulse;
    f32v friction, rolling_radius, sliding_mass, rolling_mass, twist_mass;
    constraint_row sliding[2], rolling[2], twist;
    point_constraint points[MANIFOLD_MAX_POINTS];
} contact_batch;

typedef struct {
    vec3v linear, angular;
} lane_motion;

typedef struct {
    lane_motion a, b;
} pair_motion;

typedef struct {
    vec3v columns[3];
} lane_matrix;

/* The inputs from which the rows of a batch are computed. */
typedef struct {
    lane_matrix scale_a, scale_b;
    vec3v offset;
} batch_geometry;

LANES_INLINE lane_motion load_motion(const solver_motion *motions, const uint32_t *offsets) {
    return (lane_motion){load_records(&motions->linear, offsets).xyz, load_records(&motions->angular, offsets).xyz};
}

LANES_INLINE pair_motion load_pair_motion(const contact_batch *batch, const solver_motion *motions) {
    return (pair_motion){load_motion(motions, batch->offsets_a), load_motion(motions, batch->offsets_b)};
}

LANES_INLINE void store_motion(solver_motion *motions, const uint32_t *offsets, lane_motion motion) {
    store_records(&motions->linear, offsets, (vec4v){.xyz = motion.linear});
    store_records(&motions->angular, offsets, (vec4v){.xyz = motion.angular});
}

LANES_INLINE void store_pair_motion(const contact_batch *batch, solver_motion *motions, const pair_motion *motion) {
    if (!batch->is_static) store_motion(motions, batch->offsets_a, motion->a);
    store_motion(motions, batch->offsets_b, motion->b);
}

LANES_INLINE f32v compute_angular_rate(const constraint_row *row, const pair_motion *motion) {
    return dot3(row->b, motion->b.angular) - dot3(row->a, motion->a.angular);
}

LANES_INLINE f32v compute_linear_rate(vec3v direction, const pair_motion *motion) {
    return dot3(direction, subtract3(motion->b.linear, motion->a.linear));
}

LANES_INLINE vec3v multiply_matrix(const lane_matrix *matrix, vec3v vector) {
    const vec3v sum = add_scaled3(scale3(matrix->columns[0], vector.x), matrix->columns[1], vector.y);
    return add_scaled3(sum, matrix->columns[2], vector.z);
}

/* Returns the row for a force along `direction` at `anchor`. */
LANES_INLINE constraint_row make_force_row(const batch_geometry *geometry, vec3v anchor, vec3v direction,
                                           f32v impulse) {
    return (constraint_row){multiply_matrix(&geometry->scale_a, cross3(add3(anchor, geometry->offset), direction)),
                            multiply_matrix(&geometry->scale_b, cross3(anchor, direction)), impulse};
}

LANES_INLINE constraint_row make_torque_row(const batch_geometry *geometry, vec3v axis, vec3v angular_impulse) {
    return (constraint_row){multiply_matrix(&geometry->scale_a, axis), multiply_matrix(&geometry->scale_b, axis),
                            dot3(axis, angular_impulse)};
}

LANES_INLINE f32v compute_coupling(const constraint_row *first, const constraint_row *second) {
    return dot3(first->a, second->a) + dot3(first->b, second->b);
}

LANES_INLINE f32v invert_positive(f32v value) {
    return zero_unless(value > 0, 1.0F / value);
}

/* Returns the inverse of the largest eigenvalue of two rows' inverse mass matrix. With one mass for both, the clamped
 * impulse opposes the motion exactly. */
LANES_INLINE f32v compute_isotropic_mass(const constraint_row rows[2], f32v inverse_mass) {
    const f32v first = compute_coupling(&rows[0], &rows[0]), second = compute_coupling(&rows[1], &rows[1]),
               mixed = compute_coupling(&rows[0], &rows[1]);
    const f32v half_difference = 0.5F * (first - second);
    const f32v scale = invert_positive(first + second); /* The squares would overflow for a small body. */
    const f32v x = half_difference * scale, y = mixed * scale;
    return invert_positive(inverse_mass + (first + second) * (0.5F + square_root(x * x + y * y)));
}

/* Returns the inverse masses. */
LANES_INLINE f32v load_inertia(lane_matrix *scale, const solver_inertia *inertias, const uint32_t *offsets) {
    const vec4v first = load_records(&inertias->x, offsets);
    *scale =
        (lane_matrix){{first.xyz, load_records(&inertias->y, offsets).xyz, load_records(&inertias->z, offsets).xyz}};
    return first.w;
}

/* Reads `count` contacts, and pads the other lanes. */
LANES_INLINE batch_geometry load_contacts(contact_batch *batch, const solver_input *input,
                                          const solver_contact *contacts, int count) {
    constexpr uint32_t MOTION_SIZE = sizeof(solver_motion) / sizeof(float);
    constexpr uint32_t INERTIA_SIZE = sizeof(solver_inertia) / sizeof(float);
    constexpr uint32_t MANIFOLD_SIZE = sizeof(contact_manifold) / sizeof(float);
    constexpr uint32_t CONTACT_SIZE = sizeof(solver_contact) / sizeof(float);
    uint32_t inertia_offsets[2][LANE_COUNT], contact_offsets[LANE_COUNT];
    batch->point_count = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const solver_contact contact = lane < count ? contacts[lane] : (solver_contact){};
        batch->offsets_a[lane] = MOTION_SIZE * (uint32_t)contact.body_a;
        batch->offsets_b[lane] = MOTION_SIZE * (uint32_t)contact.body_b;
        batch->manifold_offsets[lane] = MANIFOLD_SIZE * (uint32_t)contact.manifold;
        inertia_offsets[0][lane] = INERTIA_SIZE * (uint32_t)contact.body_a;
        inertia_offsets[1][lane] = INERTIA_SIZE * (uint32_t)contact.body_b;
        contact_offsets[lane] = CONTACT_SIZE * (uint32_t)MIN(lane, count - 1);
        batch->point_count = MAX(input->manifolds[contact.manifold].point_count, batch->point_count);
    }
    batch_geometry geometry;
    geometry.offset = load_records(&contacts->offset, contact_offsets).xyz;
    batch->inverse_mass_a = load_inertia(&geometry.scale_a, input->inertias, inertia_offsets[0]);
    batch->inverse_mass_b = load_inertia(&geometry.scale_b, input->inertias, inertia_offsets[1]);
    return geometry;
}

/* Loads an array of manifolds that has a value for each point. */
LANES_INLINE void load_point_values(f32v values[MANIFOLD_MAX_POINTS], const float *field, const uint32_t *offsets) {
    const vec4v loaded = load_records(field, offsets);
    values[0] = loaded.xyz.x;
    values[1] = loaded.xyz.y;
    values[2] = loaded.xyz.z;
    values[3] = loaded.w;
}

/* Returns the center of friction. */
LANES_INLINE vec3v prepare_points(contact_batch *batch, const solver_input *input, const batch_geometry *geometry) {
    const contact_manifold *manifolds = input->manifolds;
    f32v anchors[3][MANIFOLD_MAX_POINTS], separations[MANIFOLD_MAX_POINTS], forces[MANIFOLD_MAX_POINTS];
    for (int axis = 0; axis < 3; axis++)
        load_point_values(anchors[axis], manifolds->anchors[axis], batch->manifold_offsets);
    load_point_values(separations, manifolds->separations, batch->manifold_offsets);
    load_point_values(forces, manifolds->normal_forces, batch->manifold_offsets);
    const f32v min_separation =
        minimum(minimum(separations[0], separations[1]), minimum(separations[2], separations[3]));
    const pair_motion velocity = load_pair_motion(batch, input->velocities);
    const f32v linear_speed = compute_linear_rate(batch->normal, &velocity);
    vec3v center = {};
    f32v weight_sum = {};
    for (int i = 0; i < batch->point_count; i++) {
        point_constraint *point = &batch->points[i];
        const vec3v anchor = {anchors[0][i], anchors[1][i], anchors[2][i]};
        point->row = make_force_row(geometry, anchor, batch->normal, forces[i] * input->substep_time);
        point->inverse_mass =
            batch->inverse_mass_a + batch->inverse_mass_b + compute_coupling(&point->row, &point->row);
        point->mass = invert_positive(point->inverse_mass);
        point->separation = separations[i];
        point->initial_separation = separations[i];
        point->total_impulse = (f32v){};
        point->approach_speed = -(linear_speed + compute_angular_rate(&point->row, &velocity));
        const f32v weight = at_least(FRICTION_CENTER_RANGE - (separations[i] - min_separation), 0);
        center = add_scaled3(center, anchor, weight);
        weight_sum += weight;
    }
    center = scale3(center, invert_positive(weight_sum));
    for (int i = 0; i < batch->point_count; i++) {
        const vec3v arm = subtract3((vec3v){anchors[0][i], anchors[1][i], anchors[2][i]}, center);
        batch->points[i].lever = square_root(dot3(arm, arm));
    }
    return center;
}

LANES_INLINE void prepare_batch(contact_batch *batch, const solver_input *input, const solver_contact *contacts,
                                int count) {
    const batch_geometry geometry = load_contacts(batch, input, contacts, count);
    const contact_manifold *manifolds = input->manifolds;
    const vec4v normal = load_records(&manifolds->normal, batch->manifold_offsets),
                material = load_records(&manifolds->restitution, batch->manifold_offsets);
    batch->normal = normal.xyz;
    batch->friction = normal.w;
    batch->rolling_radius = material.xyz.y;
    batch->max_impulse = material.xyz.z * input->substep_time;
    const vec3v center = prepare_points(batch, input, &geometry);

    const vec3v n = normal.xyz;
    batch->tangents[0] =
        normalize3(choose3(absolute(n.x) > 0.5F, (vec3v){.x = n.y, .y = -n.x}, (vec3v){.y = n.z, .z = -n.y}));
    batch->tangents[1] = cross3(n, batch->tangents[0]);
    const f32v substep_time = splat(input->substep_time);
    const vec3v impulse = scale3(load_records(&manifolds->friction_force, batch->manifold_offsets).xyz, substep_time),
                angular_impulse =
                    scale3(load_records(&manifolds->friction_torque, batch->manifold_offsets).xyz, substep_time);
    for (int i = 0; i < 2; i++) {
        batch->sliding[i] = make_force_row(&geometry, center, batch->tangents[i], dot3(impulse, batch->tangents[i]));
        batch->rolling[i] = make_torque_row(&geometry, batch->tangents[i], angular_impulse);
    }
    batch->twist = make_torque_row(&geometry, n, angular_impulse);
    batch->sliding_mass = compute_isotropic_mass(batch->sliding, batch->inverse_mass_a + batch->inverse_mass_b);
    batch->rolling_mass = compute_isotropic_mass(batch->rolling, (f32v){});
    batch->twist_mass = invert_positive(compute_coupling(&batch->twist, &batch->twist));
}

/* Returns the vector whose components along the tangents are the impulses of `rows`. */
LANES_INLINE vec3v sum_tangent_impulses(const contact_batch *batch, const constraint_row rows[2]) {
    return add_scaled3(scale3(batch->tangents[0], rows[0].impulse), batch->tangents[1], rows[1].impulse);
}

LANES_INLINE void store_results(const contact_batch *batch, const solver_input *input) {
    const f32v rate = splat(1 / MAX(input->substep_time, MIN_FORCE_INTERVAL));
    f32v separations[MANIFOLD_MAX_POINTS], forces[MANIFOLD_MAX_POINTS] = {}, approach_speed = {};
    for (int i = 0; i < MANIFOLD_MAX_POINTS; i++) separations[i] = splat(MANIFOLD_UNUSED_SEPARATION);
    for (int i = 0; i < batch->point_count; i++) {
        const point_constraint *point = &batch->points[i];
        separations[i] =
            choose(point->initial_separation < MANIFOLD_UNUSED_SEPARATION, point->separation, separations[i]);
        const lane_mask is_support =
            (point->row.impulse > MIN_SPEED_CHANGE * point->mass) & (point->approach_speed < MAX_SUPPORT_SPEED);
        forces[i] = zero_unless(is_support, point->row.impulse * rate);
        approach_speed = maximum(zero_unless(point->total_impulse > 0, point->approach_speed), approach_speed);
    }
    const vec3v force = scale3(sum_tangent_impulses(batch, batch->sliding), rate),
                torque = scale3(
                    add_scaled3(sum_tangent_impulses(batch, batch->rolling), batch->normal, batch->twist.impulse),
                    rate);
    contact_manifold *manifolds = input->manifolds;
    const uint32_t *offsets = batch->manifold_offsets;
    store_records(manifolds->separations, offsets,
                  (vec4v){{separations[0], separations[1], separations[2]}, separations[3]});
    store_records(manifolds->normal_forces, offsets, (vec4v){{forces[0], forces[1], forces[2]}, forces[3]});
    store_records(&manifolds->friction_force, offsets, (vec4v){force, approach_speed});
    store_records(&manifolds->friction_torque, offsets, (vec4v){.xyz = torque});
}
