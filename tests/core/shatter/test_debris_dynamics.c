/* Launch, bounce, wall collision and rest of debris. */
#include "tests/core/shatter/world_fixture.h"

static constexpr double FLOAT_EPSILON = 2e-6;

/* The room on the left has a pillar, and meets the one on the right only where two walls touch at a corner. */
static const uint8_t walls[] = {
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, //
    1, 0, 0, 0, 0, 0, 1, 0, 0, 1, //
    1, 0, 0, 0, 0, 0, 1, 0, 0, 1, //
    1, 0, 0, 1, 0, 0, 1, 0, 0, 1, //
    1, 0, 0, 0, 0, 0, 1, 0, 0, 1, //
    1, 0, 0, 0, 0, 0, 1, 0, 0, 1, //
    1, 1, 1, 1, 1, 1, 0, 0, 0, 1, //
};
static const map_grid map = {{0, 0, 10, 7}, walls};

static shatter_settings make_walled_settings(void) {
    shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    settings.environment = (debris_environment){&map, 1.25};
    settings.lifetime = INFINITY;
    return settings;
}

static bool is_in_left_room(vec3d point, double epsilon) {
    return fabs(point.x - 3) <= 2.5 + epsilon && fabs(point.z - 3) <= 2.5 + epsilon &&
           fmax(fabs(point.x - 3), fabs(point.z - 3)) >= 0.5 - epsilon;
}

static vec3d get_world_vertex(const affine_transform *transform, const shatter_piece *piece, int vertex) {
    return vec3d_from_vec3s(transform_apply_to_point(transform, piece->vertices[vertex]));
}

static void assert_all_in_left_room(const shatter_world *world, const shatter_rules *rules) {
    const piece_list pieces = get_status(world, 0).pieces;
    for (int i = 0; i < pieces.count; i++) {
        const affine_transform transform = shatter_get_fragment_transform(world, rules, 0, i);
        for (int vertex = 0; vertex < pieces.items[i].vertex_count; vertex++) {
            const vec3d point = get_world_vertex(&transform, &pieces.items[i], vertex);
            if (point.y < -FLOAT_EPSILON || !is_in_left_room(point, FLOAT_EPSILON))
                fail_msg("a vertex is at %g %g %g", point.x, point.y, point.z);
        }
    }
}

/* Returns the height at which one face of the piece is horizontal and lowest, or NaN if none is. */
static double get_rest_height(const shatter_world *world, const shatter_rules *rules, int index) {
    const shatter_piece *piece = &get_status(world, 0).pieces.items[index];
    const affine_transform transform = shatter_get_fragment_transform(world, rules, 0, index);
    const double min_height = shatter_get_fragment_min_height(world, rules, 0, index);
    for (int face_index = 0; face_index < piece->face_count; face_index++) {
        int touching = 0;
        for (int i = 0; i < piece->faces[face_index].count; i++)
            touching += fabs(get_world_vertex(&transform, piece, piece->indices[piece->faces[face_index].first + i]).y -
                             min_height) < FLOAT_EPSILON;
        if (touching == piece->faces[face_index].count) return min_height;
    }
    return NAN;
}

TEST(at_any_dt_and_power_debris_stays_in_the_room_and_ends_on_a_face) {
    const double dts[] = {STEP, 0.01, 0.001}, powers[] = {0, 0.3, 1, 5, 30, 100};
    shatter_solid solids[] = {make_crate_solid(), make_pot_solid(), make_pillar_solid()};
    const shatter_settings settings = make_walled_settings();
    for (int trial = 0; trial < COUNT_OF(dts) * COUNT_OF(powers); trial++) {
        const double dt = dts[trial % 3], power = powers[trial / 3];
        const shatter_object object = make_object(&solids[(trial + trial / 3) % 3], 4.9, 4.9, (uint64_t)trial);
        shatter_world *world = create_world(&object, 1, &settings);
        assert_true(hit_object(world, &settings, 0, trial % 2 ? (ground_point){4, 4} : (ground_point){6, 6}, power));
        for (int step = 0; get_status(world, 0).moving_count > 0; step++) {
            assert_true(step * dt < 4 + 1.5 * power);
            shatter_step(world, &settings, nullptr, dt);
            if (dt > 0.005 || step % 16 == 0) assert_all_in_left_room(world, &settings.rules);
        }
        for (int i = 0; i < settings.piece_count; i++)
            assert_near(get_rest_height(world, &settings.rules, i), 0, 1e-12);
        shatter_destroy(world);
    }
    for (int i = 0; i < COUNT_OF(solids); i++) solid_free(&solids[i]);
}

TEST(an_object_that_penetrates_a_wall_breaks_on_the_side_of_its_base) {
    shatter_solid beam = make_convex_solid((scene_solid){.kind = SOLID_BOX}, make_scale_transform(6, 0.3, 0.3));
    shatter_settings settings = make_walled_settings();
    settings.piece_count = 60;
    const shatter_object object = make_object(&beam, 5, 1.5, 1);
    shatter_world *world = create_world(&object, 1, &settings);
    hit_object(world, &settings, 0, (ground_point){0, 1.5}, 1);
    run_steps(world, &settings, 400);
    assert_int_equal(get_status(world, 0).moving_count, 0);
    assert_all_in_left_room(world, &settings.rules);
    shatter_destroy(world);
    solid_free(&beam);
}

TEST(debris_on_top_of_a_wall_rests_there_or_falls_off) {
    shatter_solid crate = make_crate_solid();
    shatter_settings settings = make_walled_settings();
    settings.piece_count = 60;
    shatter_object object = make_object(&crate, 3, 3, 1);
    object.transform.origin.y = 1.25F;
    shatter_world *world = create_world(&object, 1, &settings);
    hit_object(world, &settings, 0, (ground_point){0, 3}, 0.3);
    run_steps(world, &settings, 400);
    int fallen = 0;
    for (int i = 0; i < settings.piece_count; i++) {
        const bool has_fallen = is_in_left_room(shatter_get_fragment(world, 0, i).position, 0);
        assert_near(get_rest_height(world, &settings.rules, i), has_fallen ? 0 : 1.25, 1e-12);
        fallen += has_fallen;
    }
    assert_in_range(fallen, 1, 59);
    shatter_destroy(world);
    solid_free(&crate);
}

TEST(pieces_start_within_the_speeds_that_the_rules_give) {
    const debris_impact impact = {
        .seed = 1, .center = {0, 1, 0}, .impact_direction = {1, 0, 0}, .swing_direction = {0, 0, 1}, .power = 2};
    aabb3d velocity_bounds = AABB3D_EMPTY;
    for (int i = 0; i < 2000; i++) {
        fragment_body body = {.position = {0.1, 1.2, -0.3}};
        debris_launch_fragment(&SHATTER_DEFAULT_RULES, (debris_environment){}, &impact, &body, &(shatter_piece){}, i);
        aabb3d_include_point(&velocity_bounds, body.velocity);
        assert_near(vec3d_length(body.angular_velocity), 19, 9);
    }
    assert_near(compute_distance(velocity_bounds.min, (vec3d){2 * (0.9 + 0.24), 2 * 1.2 + 0.3, 2 * (0.7 - 0.72)}), 0,
                0.02);
    assert_near(compute_distance(velocity_bounds.max, (vec3d){2 * (1.8 + 0.24), 2 * 3.2 + 0.3, 2 * (1.7 - 0.72)}), 0,
                0.02);
}

/* Returns the body of half the unit box, at a `piece_scale` of 1, after one step. */
static fragment_body step_half_box(vec3d position, vec3d velocity, double tilt) {
    shatter_solid box = make_unit_box();
    piece_list halves =
        voronoi_fracture_finish(voronoi_fracture_create_from_sites(&box, (vec3d[]){{0, 0.25, 0}, {0, 0.75, 0}}, 2));
    shatter_settings settings = make_walled_settings();
    settings.rules.piece_scale = 1;
    const debris_step_context context = debris_make_step_context(&settings.rules, settings.environment, STEP);
    fragment_body body = {.position = position,
                          .rotation = {{sin(tilt / 2), 0, 0}, cos(tilt / 2)},
                          .velocity = velocity,
                          .phase = tilt > 0 ? FRAGMENT_TOPPLING : FRAGMENT_TUMBLING};
    debris_step_fragment(&context, &body, &halves.items[0]);
    piece_list_release(&halves);
    solid_free(&box);
    return body;
}

TEST(a_landing_piece_rebounds_slows_and_starts_to_roll) {
    const fragment_body hard = step_half_box((vec3d){1.5, 0.26, 1.5}, (vec3d){1.2, -3, 0}, 0);
    assert_near(hard.position.y, 0.25, 1e-12);
    assert_near(compute_distance(hard.velocity, (vec3d){1.1, 0.32 * (3 + 9.8 / 60), 0}), 0, 1e-12);
    assert_near(compute_distance(hard.angular_velocity, (vec3d){0, 0, -1.1 / (0.6 * 0.75) / 4 * (1 - 2.5 / 60)}), 0,
                1e-12);
    assert_near(step_half_box((vec3d){1.5, 0.25, 1.5}, (vec3d){1, -0.6, 0}, 0).velocity.y, 0, 0);
}

TEST(a_piece_bounces_off_a_wall) {
    const fragment_body body = step_half_box((vec3d){4.99, 1, 1.5}, (vec3d){2, 0, 1}, 0);
    assert_near(body.position.x, 5, 1e-12);
    assert_near(compute_distance(body.velocity, (vec3d){-0.64, -9.8 / 60, 1}), 0, 1e-12);
}

TEST(a_slow_piece_topples_at_six_radians_a_second) {
    const fragment_body body = step_half_box((vec3d){1.5, 0.5, 1.5}, (vec3d){}, 0.5);
    assert_near(2 * asin(body.rotation.xyz.x), 0.4, 1e-12);
    assert_int_equal(step_half_box((vec3d){1.5, 0.5, 1.5}, (vec3d){}, 0.09).phase, FRAGMENT_ASLEEP);
}

/* Returns true if the centroid is above the support polygon of the vertices that touch the floor. */
static bool is_statically_stable(const shatter_world *world, const shatter_rules *rules, int index) {
    const shatter_piece *piece = &get_status(world, 0).pieces.items[index];
    const affine_transform transform = shatter_get_fragment_transform(world, rules, 0, index);
    for (int degrees = 0; degrees < 360; degrees += 5) {
        double max_projection = -INFINITY;
        for (int i = 0; i < piece->vertex_count; i++) {
            const vec3d point = get_world_vertex(&transform, piece, i);
            if (point.y < FLOAT_EPSILON)
                max_projection = fmax(max_projection, vec3d_dot(vec3d_sub(point, vec3d_from_vec3s(transform.origin)),
                                                                vec3d_from_yaw(degrees / DEGREES_PER_RADIAN)));
        }
        if (max_projection < -FLOAT_EPSILON) return false;
    }
    return true;
}

TEST(concave_debris_stays_in_the_room_and_rests_stably_on_its_hull) {
    shatter_solid solids[] = {
        make_mesh_solid(make_torus_mesh(0.3, 24, 10), make_scale_transform(0.4, 0.6, 0.4)),
        make_mesh_solid(make_voxel_mesh(hash_add(3, 3), false), make_scale_transform(0.1, 0.1, 0.1))};
    shatter_settings settings = make_walled_settings();
    for (int trial = 0; trial < 8; trial++) {
        settings.piece_count = trial < 4 ? 3 : 20;
        const shatter_object object = make_object(&solids[trial % 2], 4.9, 4.9, (uint64_t)trial);
        shatter_world *world = create_world(&object, 1, &settings);
        hit_object(world, &settings, 0, (ground_point){4, 4}, trial & 2 ? 5 : 0.5);
        for (int step = 0; get_status(world, 0).moving_count > 0; step++) {
            assert_true(step < 600);
            shatter_step(world, &settings, nullptr, STEP);
            assert_all_in_left_room(world, &settings.rules);
        }
        for (int i = 0; i < settings.piece_count; i++) assert_true(is_statically_stable(world, &settings.rules, i));
        shatter_destroy(world);
    }
    for (int i = 0; i < COUNT_OF(solids); i++) solid_free(&solids[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_any_dt_and_power_debris_stays_in_the_room_and_ends_on_a_face),
        cmocka_unit_test(an_object_that_penetrates_a_wall_breaks_on_the_side_of_its_base),
        cmocka_unit_test(debris_on_top_of_a_wall_rests_there_or_falls_off),
        cmocka_unit_test(pieces_start_within_the_speeds_that_the_rules_give),
        cmocka_unit_test(a_landing_piece_rebounds_slows_and_starts_to_roll),
        cmocka_unit_test(a_piece_bounces_off_a_wall),
        cmocka_unit_test(a_slow_piece_topples_at_six_radians_a_second),
        cmocka_unit_test(concave_debris_stays_in_the_room_and_rests_stably_on_its_hull),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
