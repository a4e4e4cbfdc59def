/* Meshes, compounds, the grid and kinematic bodies. */
#include "tests/core/physics/physics_fixture.h"
#include "tests/support/assertions.h"

static constexpr int GRID_SIZE = 16;

typedef double height_function(double x, double z);

/* Returns a mesh of `side` x `side` squares over x and z from -`half_size` to `half_size`. */
static physics_shape *create_height_field(height_function *get_height, double half_size, int side) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    const int vertex_count = 6 * side * side;
    vec3s *vertices = MEM_NEW(vec3s, vertex_count);
    for (int i = 0; i < vertex_count; i++) {
        const int column = i / 6 % side + corners[i % 6][0], row = i / 6 / side + corners[i % 6][1];
        const double x = half_size * (2.0 * column / side - 1), z = half_size * (2.0 * row / side - 1);
        vertices[i] = vec3_make(x, get_height(x, z), z);
    }
    physics_shape *shape = physics_shape_create_mesh(vertices, vertex_count / 3);
    mem_free(vertices);
    return shape;
}

static double get_flat_height(double, double) {
    return 0;
}

static double get_bowl_height(double x, double z) {
    return 0.5 * (x * x + z * z);
}

/* Returns the 12 triangles of a cube from -`half_size` to `half_size`. */
static physics_shape *create_cube_mesh(double half_size) {
    static const int indices[] = {0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5,
                                  2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7};
    const aabb3d cube = aabb3d_make_from_sphere((vec3d){}, half_size);
    vec3s vertices[COUNT_OF(indices)];
    for (int i = 0; i < COUNT_OF(indices); i++) vertices[i] = vec3d_to_vec3s(aabb3d_get_vertex(&cube, indices[i]));
    return physics_shape_create_mesh(vertices, COUNT_OF(indices) / 3);
}

/* The top is from y = 0.7 to 0.8, and spans x and z from -1 to 1. */
static physics_shape *create_table(void) {
    physics_shape *parts[5] = {physics_shape_create_box((aabb3d){{-1, 0.7, -1}, {1, 0.8, 1}})};
    for (int i = 0; i < 4; i++) {
        const double x = i & 1 ? 0.9 : -1, z = i & 2 ? 0.9 : -1;
        parts[1 + i] = physics_shape_create_box((aabb3d){{x, 0, z}, {x + 0.1, 0.7, z + 0.1}});
    }
    physics_shape *table = physics_shape_create_compound(parts, COUNT_OF(parts));
    for (int i = 0; i < COUNT_OF(parts); i++) physics_shape_release(parts[i]);
    return table;
}

static void set_grid(physics_world *world, const uint8_t *walls, double height) {
    physics_world_set_grid(world, &(physics_grid){{0, 0, GRID_SIZE, GRID_SIZE}, walls, height});
}

/* Checks that a block slides along +x as friction alone predicts, without a jolt. */
static void assert_smooth_slide(physics_world *world, vec3d start) {
    constexpr double SPEED = 8;
    const physics_body_id block = add_body(world, define_body(PHYSICS_DYNAMIC, create_box(0.5, 0.2, 0.5), start));
    set_linear_velocity(world, block, (vec3d){SPEED, 0, 0});
    for (int step = 0; step < 120; step++) {
        physics_world_step(world, TIME_STEP);
        assert_near(get_position(world, block).y, start.y, 0.001);
    }
    assert_near(get_position(world, block).x - start.x, SPEED * SPEED / (2 * STONE.friction * GRAVITY), 0.05);
    assert_near(get_position(world, block).z, start.z, 0.01);
    physics_world_free(world);
}

TEST(block_slides_over_the_internal_edges_of_a_mesh) {
    for (int side = 3; side <= 81; side *= 3) {
        physics_world *world = create_world();
        add_body(world, define_body(PHYSICS_STATIC, create_height_field(get_flat_height, 4, side), (vec3d){0, 1, 0}));
        assert_smooth_slide(world, (vec3d){-3, 1.1, 0.1});
    }
}

TEST(block_slides_over_and_along_the_cells_of_a_wall) {
    uint8_t walls[GRID_SIZE * GRID_SIZE] = {};
    memset(walls, 1, 2 * (size_t)GRID_SIZE);
    for (int i = 0; i < 2; i++) {
        physics_world *world = create_world();
        set_grid(world, walls, 2);
        assert_smooth_slide(world, i == 0 ? (vec3d){1, 2.1, 0.6} : (vec3d){1, 0.1, 1.7499});
    }
}

TEST(rocks_settle_inside_a_concave_open_mesh) {
    physics_world *world = create_world();
    add_body(world, define_body(PHYSICS_STATIC, create_height_field(get_bowl_height, 2, 24), (vec3d){0, 1, 0}));
    physics_body_id rocks[36];
    add_debris(world, 5, (vec3d){-0.36, 1.5, -0.36}, 3, COUNT_OF(rocks), rocks);
    advance_world(world, 6);
    for (int i = 0; i < COUNT_OF(rocks); i++) {
        const vec3d position = get_position(world, rocks[i]);
        assert_near(position.y - get_bowl_height(position.x, position.z), 1.35, 0.35);
    }
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

TEST(dynamic_table_carries_one_cube_and_shelters_another) {
    physics_world *world = create_world();
    const physics_body_id table = add_body(world, define_body(PHYSICS_DYNAMIC, create_table(), (vec3d){0, 0.3, 0})),
                          above = add_cube(world, 0.3, (vec3d){0.4, 2, 0}),
                          below = add_cube(world, 0.3, (vec3d){0, 0.15, 0});
    advance_world(world, 3);
    assert_near(get_position(world, table).y, 0, 0.002);
    assert_near(get_position(world, above).y, 0.95, 0.002);
    assert_near(vec3d_length(vec3d_sub(get_position(world, below), (vec3d){0, 0.15, 0})), 0, 0.001);
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

TEST(tables_stack) {
    physics_world *world = create_world();
    add_body(world, define_body(PHYSICS_DYNAMIC, create_table(), (vec3d){}));
    const physics_body_id upper = add_body(world, define_body(PHYSICS_DYNAMIC, create_table(), (vec3d){0, 0.82, 0}));
    advance_world(world, 2);
    assert_near(get_position(world, upper).y, 0.8, 0.002);
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

/* Fires pieces of many sizes at up to 1,000 m/s from the middle of `room`, and checks that they stay in it. */
static void assert_containment(physics_world *world, aabb3d room) {
    rng_state rng = {.seed = 7};
    physics_body_id pieces[64];
    physics_shape_properties properties[COUNT_OF(pieces)];
    for (int i = 0; i < COUNT_OF(pieces); i++) {
        const double size = i % 3 ? 0.2 : 0.01;
        const vec3d radii = {size, i % 4 ? size : size / 100, i % 5 ? size : size / 20};
        const vec3d position = vec3d_add(vec3d_lerp(room.min, room.max, 0.5), make_random_vector(&rng, 1));
        physics_body_definition piece = define_body(PHYSICS_DYNAMIC, create_rock(&rng, radii), position);
        piece.velocity.linear = make_random_vector(&rng, i % 2 ? 570 : 40);
        piece.velocity.angular = make_random_vector(&rng, 50);
        properties[i] = *physics_shape_get_properties(piece.shape);
        pieces[i] = add_body(world, piece);
    }
    for (int step = 0; step < 600; step++) {
        physics_world_step(world, TIME_STEP);
        for (int i = 0; i < COUNT_OF(pieces); i++) {
            const physics_pose pose = physics_body_get_pose(world, pieces[i]);
            const vec3d center = vec3d_add(pose.position, quat_rotate_vector(pose.rotation, properties[i].centroid));
            assert_near(aabb3d_compute_squared_distance(&room, center), 0, 0);
        }
    }
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

TEST(nothing_tunnels_through_a_mesh) {
    physics_world *world = create_world();
    add_body(world, define_body(PHYSICS_STATIC, create_cube_mesh(2), (vec3d){0, 5, 0}));
    assert_containment(world, (aabb3d){{-2, 3, -2}, {2, 7, 2}});
}

TEST(nothing_tunnels_through_thin_boxes) {
    physics_world *world = create_world();
    for (int i = 0; i < 6; i++) {
        const vec3d axis = {i % 3 == 0, i % 3 == 1, i % 3 == 2}, size = vec3d_add_scaled((vec3d){5, 5, 5}, axis, -4.99);
        add_body(world, define_body(PHYSICS_STATIC, create_box(size.x, size.y, size.z),
                                    vec3d_add_scaled((vec3d){0, 5, 0}, axis, i < 3 ? -2.005 : 2.005)));
    }
    assert_containment(world, (aabb3d){{-2, 3, -2}, {2, 7, 2}});
}

TEST(nothing_tunnels_through_the_ground_or_the_grid) {
    uint8_t walls[GRID_SIZE * GRID_SIZE] = {};
    for (int z = 0; z <= 5; z++)
        for (int x = 0; x <= 5; x++) walls[z * GRID_SIZE + x] = x % 5 == 0 || z % 5 == 0;
    physics_world *world = create_world();
    set_grid(world, walls, 5);
    add_body(world, define_body(PHYSICS_STATIC, create_box(6, 1, 6), (vec3d){2.5, 4.5, 2.5}));
    assert_containment(world, (aabb3d){{0.5, 0, 0.5}, {4.5, 4, 4.5}});
}

TEST(fast_piece_hits_a_sleeping_body) {
    physics_world *world = create_world();
    physics_body_definition plank = define_body(PHYSICS_DYNAMIC, create_box(0.05, 2, 2), (vec3d){7, 1, 0});
    const physics_body_id target = add_sleeping_body(world, plank), piece = add_cube(world, 0.1, (vec3d){0, 1, 0});
    set_linear_velocity(world, piece, (vec3d){300, 0, 0});
    advance_world(world, 0.1);
    assert_true(get_position(world, piece).x < get_position(world, target).x);
    assert_true(get_position(world, target).x > 7.05);
    physics_world_free(world);
}

TEST(closing_door_pushes_debris_out_gently) {
    uint8_t walls[GRID_SIZE * GRID_SIZE] = {};
    for (int x = 0; x < GRID_SIZE; x++) walls[4 * GRID_SIZE + x] = x != 4;
    physics_world *world = create_world();
    set_grid(world, walls, 2.5);
    const physics_body_id near = add_cube(world, 0.2, (vec3d){4.39, 0.1, 3.95}),
                          far = add_cube(world, 0.2, (vec3d){3.8, 0.1, 4.2});
    advance_world(world, 1);
    walls[4 * GRID_SIZE + 4] = 1;
    physics_world_wake_bounds(world, (aabb3d){{3.5, 0, 3.5}, {4.5, 2.5, 4.5}});
    for (int step = 0; step < 180; step++) {
        physics_world_step(world, TIME_STEP);
        assert_near(get_speed(world, near), 0, 1);
    }
    assert_near(get_position(world, near).z, 3.37, 0.035);
    assert_near(get_position(world, far).z, 4.63, 0.035);
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

TEST(overlapping_bodies_separate_gently) {
    physics_world *world = create_world();
    rng_state rng = {.seed = 2};
    physics_body_id cubes[12];
    for (int i = 0; i < COUNT_OF(cubes); i++)
        cubes[i] = add_cube(world, 0.4, vec3d_add((vec3d){0, 0.3, 0}, make_random_vector(&rng, 0.1)));
    for (int step = 0; step < 360; step++) {
        physics_world_step(world, TIME_STEP);
        for (int i = 0; i < COUNT_OF(cubes); i++) assert_near(get_speed(world, cubes[i]), 0, 5);
    }
    for (int i = 0; i < COUNT_OF(cubes); i++) {
        assert_near(vec3d_length(get_position(world, cubes[i])), 0, 2);
        const aabb3d local_bounds = aabb3d_make_from_sphere((vec3d){}, 0.2);
        for (int other = 0; other < COUNT_OF(cubes); other++) {
            const vec3d center =
                pose_transform_to_local(physics_body_get_pose(world, cubes[i]), get_position(world, cubes[other]));
            assert_true(other == i || aabb3d_compute_squared_distance(&local_bounds, center) > 0.19 * 0.19);
        }
    }
    assert_int_equal(count_awake_bodies(world), 0);
    physics_world_free(world);
}

TEST(kinematic_body_pushes_without_launching_or_crushing) {
    constexpr double SPEED = 3;
    uint8_t walls[GRID_SIZE * GRID_SIZE] = {};
    for (int z = 0; z < GRID_SIZE; z++) walls[z * GRID_SIZE + 6] = 1;
    physics_world *world = create_world();
    set_grid(world, walls, 2.5);
    const physics_body_id cube = add_cube(world, 0.2, (vec3d){2, 0.1, 3});
    const physics_body_id pusher =
        add_body(world, define_body(PHYSICS_KINEMATIC, create_box(0.6, 1.8, 0.6), (vec3d){0, 0.9, 3}));
    advance_world(world, 1);
    set_linear_velocity(world, pusher, (vec3d){SPEED, 0, 0});
    for (int step = 0; step < 150; step++) {
        physics_world_step(world, TIME_STEP);
        assert_near(get_speed(world, cube), 0, 1.1 * SPEED);
        assert_true(physics_body_compute_bounds(world, cube).max.x < 5.505);
        if (step == 80) assert_near(get_position(world, cube).x, get_position(world, pusher).x + 0.4, 0.02);
    }
    assert_near(get_position(world, pusher).x, 2.5 * SPEED, 1e-5);
    assert_near(get_position(world, cube).y, 0.1, 0.002);
    physics_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_slides_over_the_internal_edges_of_a_mesh),
        cmocka_unit_test(block_slides_over_and_along_the_cells_of_a_wall),
        cmocka_unit_test(rocks_settle_inside_a_concave_open_mesh),
        cmocka_unit_test(dynamic_table_carries_one_cube_and_shelters_another),
        cmocka_unit_test(tables_stack),
        cmocka_unit_test(nothing_tunnels_through_a_mesh),
        cmocka_unit_test(nothing_tunnels_through_thin_boxes),
        cmocka_unit_test(nothing_tunnels_through_the_ground_or_the_grid),
        cmocka_unit_test(fast_piece_hits_a_sleeping_body),
        cmocka_unit_test(closing_door_pushes_debris_out_gently),
        cmocka_unit_test(overlapping_bodies_separate_gently),
        cmocka_unit_test(kinematic_body_pushes_without_launching_or_crushing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
