/* Tests rigid bodies, colliders, falling objects and local hits through the public API. */
#include "core/base/memory.h"
#include "tests/core/api/shatter_fixture.h"

static constexpr fogsim_vec3 CUBE_SIZE = {0.5F, 0.5F, 0.5F};
static constexpr fogsim_vec3 WALL_SIZE = {8, 3, 0.4F};
static constexpr double REST_TOLERANCE = 0.01; /* Meters. */
static const fogsim_shatter_environment NO_GROUND = {.ground = FOGSIM_GROUND_NONE};

static fogsim_shatter_object create_dynamic_cube(fogsim_vec3 position) {
    return create_unbreakable_box(CUBE_SIZE, position, FOGSIM_MOBILITY_DYNAMIC);
}

static double sum_volumes(const fogsim_shatter *shatter, int object, fogsim_fragment_state state) {
    double volume = 0;
    for (int i = 0; i < get_status(shatter, object).piece_count; i++) {
        fogsim_piece piece;
        assert_ok(fogsim_shatter_get_piece(shatter, object, i, &piece, &error));
        if (get_fragment(shatter, object, i).state == state) volume += piece.volume;
    }
    return volume;
}

TEST(a_dynamic_object_falls_freely_without_ground_and_changes_the_hash) {
    const fogsim_shatter_object cube = create_dynamic_cube((fogsim_vec3){0, 1, 0});
    const fogsim_shatter_params params = make_params();
    fogsim_shatter *shatter = create_world(&cube, 1, &NO_GROUND, params);
    advance_world(shatter, 30);
    const uint64_t earlier_hash = fogsim_shatter_compute_hash(shatter);
    advance_world(shatter, 30);
    const fogsim_object_pose pose = get_pose(shatter, 0);
    /* y = y0 - g t^2 / 2 at t = 1, within the error of a first-order integrator. */
    assert_near(pose.position.y, 1 - params.gravity / 2, params.gravity * DT / 2);
    assert_near(pose.transform.origin.y, pose.position.y, 1e-5);
    assert_true(pose.is_released && pose.is_moving);
    assert_int_not_equal(fogsim_shatter_compute_hash(shatter), earlier_hash);
    assert_int_equal(get_status(shatter, 0).piece_count, 0);
    assert_near(get_status(shatter, 0).volume, 0.125, 1e-6);
    fogsim_shatter_destroy(shatter);
}

TEST(no_object_moves_under_simple_physics) {
    const fogsim_shatter_object cube = create_dynamic_cube((fogsim_vec3){0, 1, 0});
    fogsim_shatter_params params = make_params();
    params.physics = FOGSIM_PHYSICS_SIMPLE;
    fogsim_shatter *shatter = create_world(&cube, 1, nullptr, params);
    advance_world(shatter, 30);
    assert_near(get_pose(shatter, 0).position.y, 1, 0);
    params.physics = FOGSIM_PHYSICS_RIGID;
    assert_fails(FOGSIM_ERROR_INVALID_STATE, "params.physics is 0",
                 fogsim_shatter_set_params(shatter, &params, &error));
    fogsim_shatter_destroy(shatter);
}

TEST(a_block_slides_on_a_mesh_collider_only_above_the_friction_angle) {
    static const fogsim_vec3 positions[] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}};
    static const int indices[] = {0, 1, 2, 0, 2, 3};
    const fogsim_shatter_params params = make_params();
    for (int offset_degrees = -4; offset_degrees <= 4; offset_degrees += 8) {
        const double slope = atan(params.friction_coefficient) + offset_degrees * M_PI / 180;
        fogsim_solid_params sheet = fogsim_solid_get_default_params();
        sheet.kind = FOGSIM_SOLID_MESH;
        sheet.mesh = (fogsim_mesh){positions, indices, 4, 2};
        sheet.is_collider_only = true;
        const fogsim_transform transform = fogsim_make_transform((fogsim_vec3){}, 0, slope * 180 / M_PI, 0);
        fogsim_shatter_object objects[] = {
            {.solid = fogsim_solid_create(&sheet, nullptr), .transform = transform, .is_breakable = true},
            create_unbreakable_box((fogsim_vec3){1, 0.2F, 1}, (fogsim_vec3){}, FOGSIM_MOBILITY_DYNAMIC)};
        assert_rejects("is_collider_only", fogsim_shatter_create(objects, 1, nullptr, &params, &error));
        objects[0].is_breakable = false;
        objects[0].mobility = FOGSIM_MOBILITY_FIXED;
        objects[1].transform = transform;
        fogsim_shatter *shatter = create_world(objects, 2, &NO_GROUND, params);
        advance_world(shatter, 60);
        const double acceleration = params.gravity * (sin(slope) - params.friction_coefficient * cos(slope));
        assert_near(-get_pose(shatter, 1).position.x / cos(slope), fmax(0, acceleration / 2), 0.03);
        fogsim_shatter_destroy(shatter);
    }
}

TEST(an_object_falls_with_its_support_unless_it_is_fixed_and_a_restore_returns_it) {
    for (int is_fixed = 0; is_fixed < 2; is_fixed++) {
        const fogsim_mobility mobility = is_fixed ? FOGSIM_MOBILITY_FIXED : FOGSIM_MOBILITY_AUTOMATIC;
        const fogsim_shatter_object objects[] = {create_unbreakable_box(CUBE_SIZE, (fogsim_vec3){0, 2, 0}, mobility),
                                                 create_box((fogsim_vec3){0.5F, 2, 0.5F}, (fogsim_vec3){})};
        fogsim_shatter_params params = make_params();
        params.lifetime = 0;
        fogsim_shatter *shatter = create_world(objects, 2, nullptr, params);
        advance_world(shatter, 5);
        assert_false(get_pose(shatter, 0).is_released);
        assert_ok(fogsim_shatter_hit_object(shatter, 1, (fogsim_point){-1, 0}, FOGSIM_DEFAULT_POWER, &error));
        advance_world(shatter, 1);
        const fogsim_shatter_hits hits = fogsim_shatter_get_latest_hits(shatter);
        assert_true(hits.count == 1 && hits.objects[0] == 1);
        advance_world(shatter, 120);
        assert_int_equal(get_pose(shatter, 0).position.y < 1, !is_fixed);
        fogsim_shatter_restore_all(shatter);
        advance_world(shatter, 5);
        assert_near(get_pose(shatter, 0).position.y, 2, 0);
        assert_int_equal(get_status(shatter, 1).state, FOGSIM_SHATTER_INTACT);
        fogsim_shatter_destroy(shatter);
    }
}

TEST(a_fall_breaks_an_object_only_if_its_speed_exceeds_the_strength) {
    const fogsim_shatter_params params = make_params();
    const double landing_speed = sqrt(2 * params.gravity * 2);
    fogsim_shatter_object objects[] = {create_box(CUBE_SIZE, (fogsim_vec3){-20, 2, 0}),
                                       create_box(CUBE_SIZE, (fogsim_vec3){20, 2, 0})};
    objects[0].mobility = objects[1].mobility = FOGSIM_MOBILITY_DYNAMIC;
    objects[0].strength = 1.1 * landing_speed;
    objects[1].strength = 0.9 * landing_speed;
    fogsim_shatter *shatter = create_world(objects, 2, nullptr, params);
    advance_world(shatter, 60);
    assert_int_equal(get_status(shatter, 0).state, FOGSIM_SHATTER_INTACT);
    assert_int_equal(get_status(shatter, 1).state, FOGSIM_SHATTER_BROKEN);
    fogsim_shatter_destroy(shatter);
}

TEST(a_local_hit_loosens_the_pieces_within_its_radius_until_they_sink) {
    constexpr fogsim_expected_hit hit = {{1, 1.5, 0.2}, 0.9};
    fogsim_shatter_object wall = create_box(WALL_SIZE, (fogsim_vec3){});
    wall.expected_hits = &hit;
    wall.expected_hit_count = 1;
    fogsim_shatter_params params = make_params();
    params.lifetime = params.sink_seconds = 0.1;
    fogsim_shatter *shatter = create_world(&wall, 1, nullptr, params);
    apply_hit(shatter, FOGSIM_ALL_OBJECTS, hit.point, hit.radius);
    assert_int_equal(get_status(shatter, 0).state, FOGSIM_SHATTER_DAMAGED);
    for (int i = 0; i < get_status(shatter, 0).piece_count; i++) {
        const fogsim_fragment fragment = get_fragment(shatter, 0, i);
        const double distance = hypot(hypot(fragment.position.x - hit.point.x, fragment.position.y - hit.point.y),
                                      fragment.position.z - hit.point.z);
        assert_int_equal(fragment.state, distance <= hit.radius ? FOGSIM_FRAGMENT_LOOSE : FOGSIM_FRAGMENT_ATTACHED);
    }
    /* The part of a sphere of radius r up to a depth d has the volume pi (r^2 d - d^3 / 3). */
    const double expected_volume = M_PI * (0.9 * 0.9 * 0.4 - 0.4 * 0.4 * 0.4 / 3);
    const double loose_volume = sum_volumes(shatter, 0, FOGSIM_FRAGMENT_LOOSE);
    assert_near(loose_volume, expected_volume, 0.25 * expected_volume);
    advance_world(shatter, 30);
    assert_near(sum_volumes(shatter, 0, FOGSIM_FRAGMENT_REMOVED), loose_volume, 0);
    params.pieces = 5000;
    assert_rejects("expected_hits add", fogsim_shatter_set_params(shatter, &params, &error));
    fogsim_shatter_destroy(shatter);
}

TEST(a_hit_on_a_loose_piece_replaces_it_and_conserves_the_volume) {
    const fogsim_shatter_object box = create_box((fogsim_vec3){1, 1, 1}, (fogsim_vec3){});
    fogsim_shatter *shatter = create_world(&box, 1, nullptr, make_params());
    assert_ok(fogsim_shatter_hit_object(shatter, 0, (fogsim_point){-1, 0}, 0, &error));
    const fogsim_shatter_status before = get_status(shatter, 0);
    apply_hit(shatter, 0, get_fragment(shatter, 0, 3).position, 0.01);
    assert_int_equal(get_fragment(shatter, 0, 3).state, FOGSIM_FRAGMENT_REPLACED);
    assert_true(get_status(shatter, 0).piece_count > before.piece_count);
    assert_int_not_equal(get_status(shatter, 0).version, before.version);
    assert_near(sum_volumes(shatter, 0, FOGSIM_FRAGMENT_LOOSE), 1, 1e-5);
    fogsim_shatter_destroy(shatter);
}

TEST(the_attacker_pushes_aside_a_body_within_its_scaled_radius) {
    for (int scale = 0; scale < 2; scale++) {
        const fogsim_shatter_object cube = create_dynamic_cube((fogsim_vec3){1, 0, 0.4F});
        fogsim_shatter *shatter = create_world(&cube, 1, nullptr, make_params());
        for (int step = 0; step < 120; step++)
            assert_ok(fogsim_shatter_step(shatter, &(fogsim_attacker){{step * DT, 0}, 0, scale}, DT, &error));
        /* Clear of the path, the cube's center is at least the attacker's radius plus half its own width from it. */
        const double expected_distance = scale == 1 ? 0.3 + 0.25 : 0.4;
        assert_true(get_pose(shatter, 0).position.z > expected_distance - REST_TOLERANCE);
        if (scale == 0) assert_near(get_pose(shatter, 0).position.x, 1, REST_TOLERANCE);
        fogsim_shatter_destroy(shatter);
    }
}

static void assert_rests_at(fogsim_shatter *shatter, int object, double expected_height) {
    advance_world(shatter, 180);
    assert_false(get_pose(shatter, object).is_moving);
    assert_near(get_pose(shatter, object).position.y, expected_height, REST_TOLERANCE);
}

TEST(a_changed_wall_wakes_the_body_on_it_or_in_it) {
    const fogsim_shatter_environment environment = {{{0, 0, 3, 1}, (const uint8_t[]){0, 1, 0}}, 1, FOGSIM_GROUND_PLANE};
    const fogsim_shatter_object cube = create_dynamic_cube((fogsim_vec3){1.1F, 1, 0});
    fogsim_shatter *shatter = create_world(&cube, 1, &environment, make_params());
    assert_rests_at(shatter, 0, 1);
    assert_ok(fogsim_shatter_set_wall(shatter, (fogsim_cell){1, 0}, false, &error));
    assert_rests_at(shatter, 0, 0);
    const uint64_t sleeping_hash = fogsim_shatter_compute_hash(shatter);
    assert_ok(fogsim_shatter_set_wall(shatter, (fogsim_cell){1, 0}, false, &error));
    assert_int_equal(fogsim_shatter_compute_hash(shatter), sleeping_hash);
    assert_ok(fogsim_shatter_set_wall(shatter, (fogsim_cell){1, 0}, true, &error));
    advance_world(shatter, 2);
    assert_true(get_pose(shatter, 0).is_moving);
    fogsim_shatter_destroy(shatter);
}

TEST(a_disabled_collider_drops_the_body_on_it) {
    const fogsim_shatter_object objects[] = {
        create_unbreakable_box((fogsim_vec3){2, 1, 2}, (fogsim_vec3){}, FOGSIM_MOBILITY_FIXED),
        create_dynamic_cube((fogsim_vec3){0, 1, 0})};
    fogsim_shatter *shatter = create_world(objects, 2, nullptr, make_params());
    assert_rests_at(shatter, 1, 1);
    assert_ok(fogsim_shatter_set_collider_enabled(shatter, 0, false, &error));
    assert_rests_at(shatter, 1, 0);
    assert_ok(fogsim_shatter_set_collider_enabled(shatter, 0, true, &error));
    assert_ok(fogsim_shatter_restore_object(shatter, 1, &error));
    assert_rests_at(shatter, 1, 1);
    assert_rejects("object is 1; expected an unbreakable",
                   fogsim_shatter_set_collider_enabled(shatter, 1, false, &error));
    fogsim_shatter_destroy(shatter);
}

TEST(every_kind_of_solid_rests_on_the_ground) {
    static const fogsim_profile_point profile[] = {{1, 0}, {1, 0.5}, {0.5, 0.5}, {0.5, 1}};
    static const fogsim_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const int indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    for (int kind = FOGSIM_SOLID_BOX; kind <= FOGSIM_SOLID_MESH; kind++) {
        fogsim_solid_params params = fogsim_solid_get_default_params();
        params = (fogsim_solid_params){(fogsim_solid_kind)kind, params.transform,           6,    profile,
                                       COUNT_OF(profile),       {positions, indices, 4, 4}, false};
        const fogsim_shatter_object object = {.solid = fogsim_solid_create(&params, nullptr),
                                              .transform = fogsim_make_transform((fogsim_vec3){0, 0.1F, 0}, 30, 0, 0),
                                              .mobility = FOGSIM_MOBILITY_DYNAMIC};
        fogsim_shatter *shatter = create_world(&object, 1, nullptr, make_params());
        advance_world(shatter, 30);
        assert_near(get_pose(shatter, 0).position.y, 0, 2 * REST_TOLERANCE);
        fogsim_shatter_destroy(shatter);
    }
}

/* NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): the invalid enumerators are the input under test. */
TEST(invalid_scenes_are_rejected) {
    fogsim_shatter_params params = make_params();
    fogsim_shatter_object object = create_box(CUBE_SIZE, (fogsim_vec3){});
    fogsim_shatter_environment environment = {.map.bounds = {0, 0, 2, 2}};
    assert_rejects("map.walls is NULL", fogsim_shatter_create(&object, 1, &environment, &params, &error));
    environment = (fogsim_shatter_environment){.ground = (fogsim_ground)2};
    assert_rejects("environment.ground is 2", fogsim_shatter_create(&object, 1, &environment, &params, &error));
    object.expected_hit_count = 1;
    assert_rejects("objects[0].expected_hits is NULL", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.expected_hits = &(fogsim_expected_hit){};
    assert_rejects("objects[0].expected_hits[0].radius is 0",
                   fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.strength = -1;
    assert_rejects("objects[0].strength is -1", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.strength = 1;
    object.is_breakable = false;
    assert_rejects("is_breakable is false", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.mobility = (fogsim_mobility)3;
    assert_rejects("objects[0].mobility is 3", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    params.physics = (fogsim_physics)2;
    assert_rejects("params.physics is 2", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    fogsim_solid_destroy(object.solid);
}
/* NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange) */

TEST(invalid_hits_are_rejected) {
    const fogsim_shatter_object cube = create_dynamic_cube((fogsim_vec3){});
    fogsim_shatter *shatter = create_world(&cube, 1, nullptr, make_params());
    assert_rejects("object is 0, which is not breakable",
                   fogsim_shatter_hit_object(shatter, 0, (fogsim_point){}, 1, &error));
    assert_rejects("hit is NULL", fogsim_shatter_apply_hit(shatter, nullptr, &error));
    fogsim_hit hit = fogsim_shatter_get_default_hit();
    assert_rejects("hit.radius is inf", fogsim_shatter_apply_hit(shatter, &hit, &error));
    hit.object = 0;
    assert_rejects("hit.object is 0, which is not breakable", fogsim_shatter_apply_hit(shatter, &hit, &error));
    hit.object = -2;
    assert_rejects("hit.object is -2", fogsim_shatter_apply_hit(shatter, &hit, &error));
    hit.has_source = true;
    hit.source.x = NAN;
    assert_rejects("hit.source.x is nan", fogsim_shatter_apply_hit(shatter, &hit, &error));
    hit.power = -2;
    assert_rejects("hit.power is -2", fogsim_shatter_apply_hit(shatter, &hit, &error));
    hit.radius = NAN;
    assert_rejects("hit.radius is nan", fogsim_shatter_apply_hit(shatter, &hit, &error));
    assert_rejects("index is 0", fogsim_shatter_get_fragment(shatter, 0, 0, &(fogsim_fragment){}, &error));
    assert_rejects("pose is NULL", fogsim_shatter_get_object_pose(shatter, 0, nullptr, &error));
    fogsim_shatter_destroy(shatter);
}

static void *allocate_block(size_t size, void *allocation_count) {
    ++*(int *)allocation_count;
    return malloc(size);
}

static void *reallocate_block(void *block, size_t size, void *allocation_count) {
    ++*(int *)allocation_count;
    return realloc(block, size);
}

static void free_block(void *block, [[maybe_unused]] void *allocation_count) {
    free(block);
}

TEST(unlocalized_hits_steps_and_restores_do_not_allocate_under_simple_physics) {
    int allocation_count = 0;
    const fogsim_allocator allocator = {allocate_block, reallocate_block, free_block, &allocation_count};
    assert_ok(fogsim_set_allocator(&allocator, &error));
    const fogsim_shatter_object objects[] = {create_box(CUBE_SIZE, (fogsim_vec3){}),
                                             create_box(CUBE_SIZE, (fogsim_vec3){0, 0.5F, 0})};
    fogsim_shatter_params params = make_params();
    params.physics = FOGSIM_PHYSICS_SIMPLE;
    fogsim_shatter *shatter = create_world(objects, 2, nullptr, params);
    allocation_count = 0;
    for (int i = 0; i < COUNT_OF(objects); i++) {
        assert_ok(fogsim_shatter_hit_object(shatter, i, (fogsim_point){-1, 0}, 1, &error));
        advance_world(shatter, 30);
    }
    assert_ok(fogsim_shatter_restore_object(shatter, 1, &error));
    fogsim_shatter_restore_all(shatter);
    assert_int_equal(allocation_count, 0);
    assert_ok(fogsim_shatter_hit_object(shatter, 0, (fogsim_point){-1, 0}, 1, &error));
    assert_ok(fogsim_shatter_restore_object(shatter, 0, &error));
    assert_int_equal(allocation_count, 0);
    fogsim_shatter_destroy(shatter);
    assert_ok(fogsim_set_allocator(nullptr, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dynamic_object_falls_freely_without_ground_and_changes_the_hash),
        cmocka_unit_test(no_object_moves_under_simple_physics),
        cmocka_unit_test(a_block_slides_on_a_mesh_collider_only_above_the_friction_angle),
        cmocka_unit_test(an_object_falls_with_its_support_unless_it_is_fixed_and_a_restore_returns_it),
        cmocka_unit_test(a_fall_breaks_an_object_only_if_its_speed_exceeds_the_strength),
        cmocka_unit_test(a_local_hit_loosens_the_pieces_within_its_radius_until_they_sink),
        cmocka_unit_test(a_hit_on_a_loose_piece_replaces_it_and_conserves_the_volume),
        cmocka_unit_test(the_attacker_pushes_aside_a_body_within_its_scaled_radius),
        cmocka_unit_test(a_changed_wall_wakes_the_body_on_it_or_in_it),
        cmocka_unit_test(a_disabled_collider_drops_the_body_on_it),
        cmocka_unit_test(every_kind_of_solid_rests_on_the_ground),
        cmocka_unit_test(invalid_scenes_are_rejected),
        cmocka_unit_test(invalid_hits_are_rejected),
        cmocka_unit_test(unlocalized_hits_steps_and_restores_do_not_allocate_under_simple_physics),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
