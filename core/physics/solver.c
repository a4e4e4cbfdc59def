/* Prepares the kernel's input. Contacts are colored greedily in the order of their priorities, so a contact's color
 * depends only on the contacts that are connected to it. Those with static bodies come last, and so prevail. */
#include "core/physics/world.h"

#include <string.h>

/* The minimum number of substeps per second. */
static constexpr float SUBSTEP_RATE = 360;
/* The solver converges slowly for a body that a much heavier one pins against a third, so it would sink and rattle. It
 * is solved with at least this fraction of the mass that it carries, but with its own weight. */
static constexpr float PINNED_MASS_FRACTION = 0.4F;
/* Converts a force to the mass that it carries, in m/s². */
static constexpr float STANDARD_GRAVITY = 9.8F;
/* Of color_usage's bit set. */
static constexpr int MASK_COLOR_COUNT = 64;

/* Replaces each count with the sum of those before it. */
static void accumulate_counts(index_list *counts) {
    for (int i = 0, sum = 0; i < counts->count; i++) {
        const int count = counts->items[i];
        counts->items[i] = sum;
        sum += count;
    }
}

static void reset_counts(index_list *counts, int count) {
    VEC_RESIZE(*counts, count);
    memset(counts->items, 0, sizeof(int) * (size_t)count);
}

/* Fills `order` by a bucket sort, which takes linear time because the priorities are hashes. */
static void sort_contacts(physics_world *world) {
    const active_contact *contacts = world->contacts.items;
    const int count = world->contacts.count, shift = 32 + __builtin_clz((unsigned)count);
    reset_counts(&world->counts, 1 << (64 - shift));
    int *starts = world->counts.items;
    for (int i = 0; i < count; i++) starts[contacts[i].priority >> shift]++;
    accumulate_counts(&world->counts);
    VEC_RESIZE(world->order, count);
    int *order = world->order.items;
    for (int i = 0; i < count; i++) order[starts[contacts[i].priority >> shift]++] = i;
    for (int i = 1; i < count; i++) {
        const int contact = order[i];
        int j = i;
        for (; j > 0 && contacts[contact].priority < contacts[order[j - 1]].priority; j--) order[j] = order[j - 1];
        order[j] = contact;
    }
}

/* Returns the index of the new solver body. */
static int add_solver_body(physics_world *world, solver_motion velocity, solver_inertia inertia) {
    VEC_PUSH(world->inertias, inertia);
    return VEC_PUSH(world->velocities, velocity);
}

/* Returns the matrix of solver_inertia, for a body with the shape of `body` and `inverse_mass`. */
static affine_transform compute_angular_scale(const rigid_body *body, float inverse_mass) {
    const affine_transform *root = &body->shape->inverse_inertia.root, *basis = &body->basis;
    const float scale = sqrtf(inverse_mass);
    vec3s columns[3];
    for (int i = 0; i < 3; i++)
        columns[i] = glms_vec3_scale(
            transform_apply_to_vector(root, (vec3s){{basis->x.raw[i], basis->y.raw[i], basis->z.raw[i]}}), scale);
    return (affine_transform){.x = columns[0], .y = columns[1], .z = columns[2]};
}

static void add_dynamic_body(physics_world *world, rigid_body *body) {
    const float carried_mass = MIN(body->contacts.forces[1] / STANDARD_GRAVITY, body->contacts.neighbor_mass);
    const float gravity_scale = 1 / MAX(PINNED_MASS_FRACTION * carried_mass * body->inverse_mass, 1.0F);
    const float inverse_mass = body->inverse_mass * gravity_scale;
    const affine_transform scale = compute_angular_scale(body, inverse_mass);
    const vec3s local_velocity = transform_apply_transpose(&body->basis, body->angular_velocity);
    const vec3s scaled_velocity = glms_vec3_scale(
        transform_apply_transpose(&body->shape->inverse_inertia.inverse_root, local_velocity), 1 / sqrtf(inverse_mass));
    const solver_motion velocity = {.linear = body->linear_velocity, .angular = scaled_velocity};
    solver_inertia inertia = {scale.x, inverse_mass, scale.y, gravity_scale, scale.z, 0};
    inertia.initial_energy = energy_compute_kinetic(&velocity, &inertia);
    body->solver_index = add_solver_body(world, velocity, inertia);
}

static void add_dynamic_bodies(physics_world *world) {
    rigid_body *bodies = world->bodies.items;
    for (int i = 0; i < world->contacts.count; i++) {
        rigid_body *a = &bodies[world->contacts.items[i].body_a], *b = &bodies[world->contacts.items[i].body_b];
        a->solver_index = a->is_awake & (a->type == PHYSICS_DYNAMIC);
        b->solver_index = b->is_awake;
    }
    world->velocities.count = 0;
    world->inertias.count = 0;
    add_solver_body(world, (solver_motion){}, (solver_inertia){});
    for (int i = 0; i < world->awake_bodies.count; i++) {
        rigid_body *body = &bodies[world->awake_bodies.items[i]];
        if (body->solver_index) add_dynamic_body(world, body);
    }
}

/* Returns the first color that neither body uses. */
static int take_dynamic_color(color_usage *a, color_usage *b) {
    const uint64_t free_colors = ~(a->colors | b->colors);
    if (free_colors) {
        a->colors |= free_colors & -free_colors;
        b->colors |= free_colors & -free_colors;
        return __builtin_ctzll(free_colors);
    }
    const int overflow_color = MAX(a->overflow_count, b->overflow_count);
    a->overflow_count = overflow_color + 1;
    b->overflow_count = overflow_color + 1;
    return MASK_COLOR_COUNT + overflow_color;
}

static void list_solver_body(physics_world *world, int index) {
    index_list *list = &world->ordered_solver_bodies;
    list->items[list->count] = index;
    list->count += !world->color_usages.items[index].is_listed;
    world->color_usages.items[index].is_listed = true;
}

/* Sets each contact's `color`, and stores the numbers of dynamic and of static colors. */
static void color_contacts(physics_world *world, int color_counts[2]) {
    const rigid_body *bodies = world->bodies.items;
    VEC_RESERVE(world->ordered_solver_bodies, world->velocities.count);
    world->ordered_solver_bodies.count = 0;
    VEC_RESIZE(world->color_usages, world->velocities.count);
    color_usage *usages = memset(world->color_usages.items, 0, sizeof *usages * (size_t)world->velocities.count);
    for (int i = 0; i < world->contacts.count; i++) {
        active_contact *contact = &world->contacts.items[world->order.items[i]];
        const rigid_body *a = &bodies[contact->body_a], *b = &bodies[contact->body_b];
        usages[0] = (color_usage){.is_listed = true};
        list_solver_body(world, a->solver_index);
        list_solver_body(world, b->solver_index);
        contact->is_static = a->type == PHYSICS_STATIC;
        contact->color = contact->is_static ? usages[b->solver_index].static_color_count++
                                            : take_dynamic_color(&usages[a->solver_index], &usages[b->solver_index]);
        color_counts[contact->is_static] = MAX(contact->color + 1, color_counts[contact->is_static]);
    }
}

static solver_contact make_solver_contact(physics_world *world, const active_contact *contact) {
    const rigid_body *a = &world->bodies.items[contact->body_a], *b = &world->bodies.items[contact->body_b];
    solver_contact result = {vec3d_to_vec3s(vec3d_sub(b->position, a->position)), contact->manifold, a->solver_index,
                             b->solver_index};
    if (a->type == PHYSICS_KINEMATIC) {
        const vec3s arm =
            glms_vec3_add(result.offset, manifold_get_anchor(&world->manifolds.items[contact->manifold], 0));
        const vec3s velocity = glms_vec3_add(a->linear_velocity, glms_vec3_cross(a->angular_velocity, arm));
        result.body_a = add_solver_body(world, (solver_motion){.linear = velocity}, (solver_inertia){});
    }
    return result;
}

static int get_bucket(const active_contact *contact, int dynamic_color_count) {
    const int color = contact->color + (contact->is_static ? dynamic_color_count : 0);
    return color * MANIFOLD_MAX_POINTS + contact->point_count - 1;
}

/* Sorts the contacts by color, and then by point count so that a batch has few unused points. Returns the number of
 * batches. */
static int group_contacts(physics_world *world, const int color_counts[2]) {
    const int color_count = color_counts[0] + color_counts[1];
    const active_contact *contacts = world->contacts.items;
    reset_counts(&world->counts, color_count * MANIFOLD_MAX_POINTS + 1);
    int *starts = world->counts.items, batch_count = 0;
    for (int i = 0; i < world->contacts.count; i++) starts[get_bucket(&contacts[i], color_counts[0])]++;
    accumulate_counts(&world->counts);
    VEC_RESIZE(world->colors, color_count);
    for (int i = 0; i < color_count; i++) {
        const int bucket = i * MANIFOLD_MAX_POINTS, count = starts[bucket + MANIFOLD_MAX_POINTS] - starts[bucket];
        world->colors.items[i] = (contact_color){starts[bucket], count, i >= color_counts[0]};
        batch_count += (count + world->kernel->lane_count - 1) / world->kernel->lane_count;
    }
    VEC_RESIZE(world->solver_contacts, world->contacts.count);
    for (int i = 0; i < world->contacts.count; i++)
        world->solver_contacts.items[starts[get_bucket(&contacts[i], color_counts[0])]++] =
            make_solver_contact(world, &contacts[i]);
    return batch_count;
}

static void *reserve_batches(physics_world *world, int batch_count) {
    constexpr size_t ALIGNMENT = sizeof(float[PHYSICS_MAX_LANES]);
    const size_t size = (size_t)batch_count * world->kernel->batch_size + ALIGNMENT;
    VEC_RESERVE(world->batches, (int)(size / sizeof *world->batches.items + 1));
    char *storage = (char *)world->batches.items;
    return storage + -(uintptr_t)storage % ALIGNMENT;
}

void solver_solve_contacts(physics_world *world, float dt) {
    constexpr float ROUNDING_TOLERANCE = 1e-3F;
    if (world->contacts.count == 0) return;
    add_dynamic_bodies(world);
    const int dynamic_body_count = world->velocities.count - 1;
    sort_contacts(world);
    int color_counts[2] = {};
    color_contacts(world, color_counts);
    const int batch_count = group_contacts(world, color_counts), body_count = world->velocities.count;
    VEC_RESIZE(world->initial_velocities, body_count);
    VEC_RESIZE(world->displacements, body_count);
    memset(world->displacements.items, 0, sizeof(solver_motion) * (size_t)body_count);
    const int substep_count = 1 + (int)(dt * SUBSTEP_RATE - ROUNDING_TOLERANCE);
    world->kernel->solve_contacts(&(solver_input){.velocities = world->velocities.items,
                                                  .displacements = world->displacements.items,
                                                  .initial_velocities = world->initial_velocities.items,
                                                  .inertias = world->inertias.items,
                                                  .body_count = body_count,
                                                  .dynamic_body_count = dynamic_body_count,
                                                  .manifolds = world->manifolds.items,
                                                  .contacts = world->solver_contacts.items,
                                                  .colors = world->colors.items,
                                                  .color_count = world->colors.count,
                                                  .batches = reserve_batches(world, batch_count),
                                                  .gravity = vec3d_to_vec3s(world->settings.gravity),
                                                  .substep_time = dt / (float)substep_count,
                                                  .restitution_threshold = (float)world->settings.restitution_threshold,
                                                  .substep_count = substep_count});
    energy_limit_islands(world, dynamic_body_count);
}
