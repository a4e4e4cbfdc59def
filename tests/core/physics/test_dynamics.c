/* The engine against the formulas of mechanics. */
#include "tests/core/physics/physics_fixture.h"
#include "tests/support/assertions.h"

typedef struct {
    physics_body_id id;
    double mass;
    physics_shape_properties properties;
} measured_body;

typedef struct {
    vec3d momentum, angular_momentum;
    double kinetic_energy, potential_energy;
} invariants;

static measured_body add_measured_body(physics_world *world, physics_body_definition definition) {
    const physics_shape_properties properties = *physics_shape_get_properties(definition.shape);
    return (measured_body){add_body(world, definition), definition.mass, properties};
}

static invariants measure_invariants(const physics_world *world, const measured_body *bodies, int count) {
    invariants sum = {};
    for (const measured_body *body = bodies; body < bodies + count; body++) {
        const physics_pose pose = physics_body_get_pose(world, body->id);
        const physics_velocity velocity = physics_body_get_velocity(world, body->id);
        const vec3d center = vec3d_add(pose.position, quat_rotate_vector(pose.rotation, body->properties.centroid));
        const vec3d local_spin =
            vec3d_to_basis(body->properties.inertia, quat_inverse_rotate_vector(pose.rotation, velocity.angular));
        const vec3d spin =
            vec3d_scale(quat_rotate_vector(pose.rotation, local_spin), body->mass / body->properties.volume);
        const vec3d momentum = vec3d_scale(velocity.linear, body->mass);
        sum.momentum = vec3d_add(sum.momentum, momentum);
        sum.angular_momentum = vec3d_add(sum.angular_momentum, vec3d_add(spin, vec3d_cross(center, momentum)));
        sum.kinetic_energy += (vec3d_dot(momentum, velocity.linear) + vec3d_dot(spin, velocity.angular)) / 2;
        sum.potential_energy += body->mass * GRAVITY * center.y;
    }
    return sum;
}

static physics_world *create_empty_space(void) {
    return physics_world_create(&(physics_settings){.restitution_threshold = 0.8});
}

TEST(free_fall_follows_the_parabola_at_any_time_steps) {
    physics_world *world = create_world();
    const physics_body_id cube = add_cube(world, 0.5, (vec3d){0, 100, 0});
    set_linear_velocity(world, cube, (vec3d){3, 4, 0});
    rng_state rng = {.seed = 1};
    double time = 0;
    while (time < 3) {
        const double dt = TIME_STEP * (1 - rng_next_unit(&rng));
        physics_world_step(world, dt);
        time += dt;
    }
    assert_near(get_position(world, cube).x, 3 * time, 1e-4);
    assert_near(get_position(world, cube).y, 100 + 4 * time - GRAVITY * time * time / 2, 1e-4);
    physics_world_free(world);
}

TEST(rebound_height_is_the_square_of_the_restitution) {
    for (int i = 0; i < 12; i++) {
        const double restitution = 0.3 + 0.2 * (i % 4), height = 1 + 0.37 * i;
        physics_world *world = create_world();
        physics_body_definition definition =
            define_body(PHYSICS_DYNAMIC, create_box(0.4, 0.4, 0.4), (vec3d){0, height + 0.2, 0});
        definition.material.restitution = restitution;
        const physics_body_id cube = add_body(world, definition);
        while (physics_body_get_velocity(world, cube).linear.y <= 0) physics_world_step(world, TIME_STEP);
        while (physics_body_get_velocity(world, cube).linear.y > 0) physics_world_step(world, TIME_STEP);
        const double expected = restitution * restitution * height;
        assert_near(get_position(world, cube).y - 0.2, expected, 0.02 * expected + 0.002);
        physics_world_free(world);
    }
}

TEST(slow_contact_does_not_rebound) {
    physics_world *world = create_world();
    const physics_body_id cube = add_cube(world, 0.4, (vec3d){0, 0.22, 0}); /* It lands at 0.63 m/s. */
    advance_world(world, 0.1);
    for (int step = 0; step < 30; step++) {
        physics_world_step(world, TIME_STEP);
        assert_near(get_position(world, cube).y, 0.2, 5e-4);
    }
    physics_world_free(world);
}

TEST(slab_without_restitution_lands_dead) {
    for (int i = 0; i < 8; i++) {
        physics_world *world = create_world();
        physics_body_definition slab =
            define_body(PHYSICS_DYNAMIC, create_box(1, 0.05, 2), (vec3d){0, 2 + 0.013 * i, 0});
        slab.material.restitution = 0;
        const physics_body_id id = add_body(world, slab);
        while (physics_world_get_impacts(world).count == 0) physics_world_step(world, TIME_STEP);
        for (int step = 0; step < 10; step++) {
            physics_world_step(world, TIME_STEP);
            assert_near(get_position(world, id).y, 0.025, 0.001);
        }
        physics_world_free(world);
    }
}

/* Returns how far a block slides in 2 s down a slope of `angle` radians that descends toward `yaw`. */
static double measure_slide(double angle, double yaw) {
    physics_world *world = create_world();
    const vec3d axis = vec3d_cross((vec3d){0, 1, 0}, vec3d_from_yaw(yaw));
    const quat tilt = {vec3d_scale(axis, sin(angle / 2)), cos(angle / 2)};
    physics_body_definition slope = define_body(PHYSICS_STATIC, create_box(20, 1, 20), (vec3d){0, 20, 0});
    const vec3d start = vec3d_add(slope.pose.position, quat_rotate_vector(tilt, (vec3d){0, 0.6, 0}));
    physics_body_definition block = define_body(PHYSICS_DYNAMIC, create_box(0.6, 0.2, 0.6), start);
    slope.pose.rotation = tilt;
    block.pose.rotation = tilt;
    add_body(world, slope);
    const physics_body_id id = add_body(world, block);
    advance_world(world, 2);
    const double distance = vec3d_length(vec3d_sub(get_position(world, id), start));
    physics_world_free(world);
    return distance;
}

TEST(block_slides_only_above_the_friction_angle) {
    const double friction_angle = atan(STONE.friction), degree = TAU / 360;
    for (int i = 0; i < 4; i++) {
        assert_near(measure_slide(friction_angle - degree, 0.5 * i), 0, 0.002);
        for (int excess = 1; excess <= 10; excess += 9) {
            const double angle = friction_angle + excess * degree;
            const double expected = GRAVITY * (sin(angle) - STONE.friction * cos(angle)) * 2 * 2 / 2;
            assert_near(measure_slide(angle, 0.5 * i), expected, 0.03 * expected);
        }
    }
}

TEST(head_on_collision_gives_the_textbook_speeds) {
    physics_world *world = create_empty_space();
    physics_body_definition light = define_body(PHYSICS_DYNAMIC, create_box(1, 1, 1), (vec3d){-2, 0, 0}),
                            heavy = define_body(PHYSICS_DYNAMIC, create_box(1, 1, 1), (vec3d){});
    light.mass = 1;
    light.velocity.linear.x = 4;
    heavy.mass = 3;
    const physics_body_id first = add_body(world, light), second = add_sleeping_body(world, heavy);
    advance_world(world, 1);
    assert_near(physics_body_get_velocity(world, first).linear.x, 1 - 3 * STONE.restitution, 0.02);
    assert_near(physics_body_get_velocity(world, second).linear.x, 1 + STONE.restitution, 0.02);
    physics_world_free(world);
}

TEST(collisions_conserve_momentum) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        physics_world *world = create_empty_space();
        rng_state rng = {.seed = seed};
        measured_body bodies[8];
        for (int i = 0; i < COUNT_OF(bodies); i++) {
            const vec3d position = aabb3d_get_vertex(&(aabb3d){{-1, -1, -1}, {1, 1, 1}}, i);
            physics_body_definition rock =
                define_body(PHYSICS_DYNAMIC, create_rock(&rng, (vec3d){0.6, 0.4, 0.5}), position);
            rock.velocity.linear = vec3d_add_scaled(make_random_vector(&rng, 0.5), position, -2);
            rock.velocity.angular = make_random_vector(&rng, 3);
            bodies[i] = add_measured_body(world, rock);
        }
        const invariants before = measure_invariants(world, bodies, COUNT_OF(bodies));
        advance_world(world, 1.5);
        const invariants after = measure_invariants(world, bodies, COUNT_OF(bodies));
        const double scale = before.kinetic_energy; /* About the sum of the momenta's magnitudes. */
        assert_true(after.kinetic_energy < 0.7 * before.kinetic_energy);
        assert_near(vec3d_length(vec3d_sub(after.momentum, before.momentum)), 0, 1e-6 * scale);
        assert_near(vec3d_length(vec3d_sub(after.angular_momentum, before.angular_momentum)), 0, 0.01 * scale);
        physics_world_free(world);
    }
}

TEST(tumbling_conserves_energy_and_angular_momentum) {
    physics_world *world = create_empty_space();
    physics_body_definition definition = define_body(PHYSICS_DYNAMIC, create_box(0.1, 0.4, 0.8), (vec3d){});
    definition.velocity.angular = (vec3d){1, 6, 1};
    const measured_body body = add_measured_body(world, definition);
    const invariants before = measure_invariants(world, &body, 1);
    advance_world(world, 5);
    const invariants after = measure_invariants(world, &body, 1);
    assert_near(after.kinetic_energy / before.kinetic_energy, 1, 1e-3);
    assert_near(vec3d_length(vec3d_sub(after.angular_momentum, before.angular_momentum)), 0,
                0.01 * vec3d_length(before.angular_momentum));
    physics_world_free(world);
}

TEST(energy_of_falling_rocks_never_grows) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        physics_world *world = create_world();
        rng_state rng = {.seed = seed};
        measured_body bodies[20];
        for (int i = 0; i < COUNT_OF(bodies); i++) {
            physics_body_definition rock = define_body(PHYSICS_DYNAMIC, create_rock(&rng, (vec3d){0.25, 0.15, 0.2}),
                                                       (vec3d){0.02 * i, 0.5 + 0.5 * i, 0});
            rock.velocity.angular = make_random_vector(&rng, 8);
            bodies[i] = add_measured_body(world, rock);
        }
        const invariants initial = measure_invariants(world, bodies, COUNT_OF(bodies));
        double previous = initial.kinetic_energy + initial.potential_energy;
        for (int step = 0; step < 360; step++) {
            physics_world_step(world, TIME_STEP);
            const invariants now = measure_invariants(world, bodies, COUNT_OF(bodies));
            const double energy = now.kinetic_energy + now.potential_energy;
            /* Lifting a rock out of an overlap adds a trace: here, at most what raises one by half a millimeter. */
            assert_near(MAX(energy - previous, 0), 0, bodies[0].mass * GRAVITY * 5e-4);
            previous = energy;
        }
        assert_int_equal(count_awake_bodies(world), 0);
        physics_world_free(world);
    }
}

TEST(stack_of_ten_crates_stands_for_a_minute) {
    for (int variant = 0; variant < 4; variant++) {
        const bool is_kept_awake = variant > 0;
        physics_world *world = create_world();
        rng_state rng = {.seed = (uint64_t)variant};
        physics_body_id crates[10];
        vec3d starts[COUNT_OF(crates)];
        for (int i = 0; i < COUNT_OF(crates); i++) {
            starts[i] = make_random_vector(&rng, 0.04);
            starts[i].y = 0.4 + 0.8 * i;
            crates[i] = add_cube(world, 0.8, starts[i]);
        }
        for (int step = 0; step < 3600; step++) {
            for (int i = 0; is_kept_awake && i < COUNT_OF(crates); i++) physics_body_wake(world, crates[i]);
            physics_world_step(world, TIME_STEP);
        }
        for (int i = 0; i < COUNT_OF(crates); i++)
            assert_near(vec3d_length(vec3d_sub(get_position(world, crates[i]), starts[i])), 0, 0.01);
        assert_int_equal(count_awake_bodies(world), is_kept_awake ? COUNT_OF(crates) : 0);
        physics_world_free(world);
    }
}

TEST(round_body_rolls_to_a_stop) {
    physics_world *world = create_world();
    vec3s points[48];
    for (int i = 0; i < COUNT_OF(points); i++)
        points[i] = vec3_make(0.3 * cos(TAU * i / 24), 0.3 * sin(TAU * i / 24), i < 24 ? -0.4 : 0.4);
    physics_body_definition barrel =
        define_body(PHYSICS_DYNAMIC, physics_shape_create_hull(points, COUNT_OF(points)), (vec3d){0, 0.3, 0});
    barrel.velocity = (physics_velocity){{2, 0, 0}, {0, 0, -2 / 0.3}};
    const physics_body_id id = add_body(world, barrel);
    advance_world(world, 8);
    assert_true(get_position(world, id).x > 1);
    assert_false(physics_body_is_awake(world, id));
    physics_world_free(world);
}

TEST(heavy_block_neither_ejects_nor_buries_slivers) {
    physics_world *world = create_world();
    rng_state rng = {.seed = 3};
    physics_body_id slivers[16];
    for (int i = 0; i < COUNT_OF(slivers); i++) {
        const vec3d radii = {0.06, i % 2 ? 1e-5 : 0.02, i % 4 < 2 ? 0.04 : 0.002};
        physics_body_definition sliver =
            define_body(PHYSICS_DYNAMIC, create_rock(&rng, radii), (vec3d){0.05 * i - 0.4, 0.05, 0.13 * (i % 5) - 0.3});
        sliver.mass = i % 3 ? 0.1 : 1e-6;
        slivers[i] = add_body(world, sliver);
    }
    const physics_body_id block = add_cube(world, 1, (vec3d){0, 1.5, 0}); /* 1,000 kg. */
    advance_world(world, 10);
    assert_near(get_position(world, block).y, 0.52, 0.025);
    for (int i = 0; i < COUNT_OF(slivers); i++) {
        assert_near(vec3d_length(get_position(world, slivers[i])), 0, 4);
        const aabb3d bounds = physics_body_compute_bounds(world, slivers[i]);
        assert_true(bounds.min.y > -0.03 && bounds.max.y > 0);
    }
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_follows_the_parabola_at_any_time_steps),
        cmocka_unit_test(rebound_height_is_the_square_of_the_restitution),
        cmocka_unit_test(slow_contact_does_not_rebound),
        cmocka_unit_test(slab_without_restitution_lands_dead),
        cmocka_unit_test(block_slides_only_above_the_friction_angle),
        cmocka_unit_test(head_on_collision_gives_the_textbook_speeds),
        cmocka_unit_test(collisions_conserve_momentum),
        cmocka_unit_test(tumbling_conserves_energy_and_angular_momentum),
        cmocka_unit_test(energy_of_falling_rocks_never_grows),
        cmocka_unit_test(stack_of_ten_crates_stands_for_a_minute),
        cmocka_unit_test(round_body_rolls_to_a_stop),
        cmocka_unit_test(heavy_block_neither_ejects_nor_buries_slivers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
