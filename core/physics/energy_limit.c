/* The solver is iterative, so a crash of several bodies can end with more energy than it began with. Each island of
 * bodies that gained some has its motion about its center of mass scaled down, which keeps its momentum. */
#include "core/base/union_find.h"
#include "core/physics/world.h"

typedef struct {
    double mass, kinetic_energy, energy_gain;
    vec3d momentum;
    bool is_driven; /* Whether a kinematic body does work on it. */
} island_totals;

float energy_compute_kinetic(const solver_motion *velocity, const solver_inertia *inertia) {
    const float linear = glms_vec3_norm2(velocity->linear) / inertia->inverse_mass;
    return inertia->gravity_scale * (linear + glms_vec3_norm2(velocity->angular)) / 2;
}

static void add_body(const physics_world *world, island_totals *island, int index) {
    const solver_motion *velocity = &world->velocities.items[index];
    const solver_inertia *inertia = &world->inertias.items[index];
    const double mass = inertia->gravity_scale / inertia->inverse_mass;
    const double energy = energy_compute_kinetic(velocity, inertia);
    const double work =
        mass * vec3d_dot(world->settings.gravity, vec3d_from_vec3s(world->displacements.items[index].linear));
    island->mass += mass;
    island->momentum = vec3d_add_scaled(island->momentum, vec3d_from_vec3s(velocity->linear), mass);
    island->kinetic_energy += energy;
    island->energy_gain += energy - inertia->initial_energy - work;
}

static void remove_gain(solver_motion *velocity, const island_totals *island) {
    const vec3d mean_velocity = vec3d_scale(island->momentum, 1 / island->mass);
    const double internal_energy = island->kinetic_energy - vec3d_dot(island->momentum, mean_velocity) / 2;
    const double scale = internal_energy > island->energy_gain ? sqrt(1 - island->energy_gain / internal_energy) : 0;
    velocity->linear = vec3d_to_vec3s(vec3d_lerp(mean_velocity, vec3d_from_vec3s(velocity->linear), scale));
    velocity->angular = glms_vec3_scale(velocity->angular, (float)scale);
}

void energy_limit_islands(physics_world *world, int dynamic_body_count) {
    int *parents = MEM_NEW(int, dynamic_body_count + 1);
    island_totals *islands = MEM_NEW(island_totals, dynamic_body_count + 1);
    const solver_contact *contacts = world->solver_contacts.items;
    for (const solver_contact *contact = contacts; contact < contacts + world->solver_contacts.count; contact++)
        if (contact->body_a > 0 && contact->body_a <= dynamic_body_count && contact->body_b > 0)
            union_find_merge_sets(parents, contact->body_a, contact->body_b);
    for (const solver_contact *contact = contacts; contact < contacts + world->solver_contacts.count; contact++)
        if (contact->body_a > dynamic_body_count)
            islands[union_find_get_root(parents, contact->body_b)].is_driven = true;
    for (int i = 0; i < world->ordered_solver_bodies.count; i++) {
        const int index = world->ordered_solver_bodies.items[i];
        add_body(world, &islands[union_find_get_root(parents, index)], index);
    }
    for (int index = 1; index <= dynamic_body_count; index++) {
        const island_totals *island = &islands[union_find_get_root(parents, index)];
        if (island->energy_gain > 0 && !island->is_driven) remove_gain(&world->velocities.items[index], island);
    }
    mem_free(islands);
    mem_free(parents);
}
