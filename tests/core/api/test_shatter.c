/* Tests the public solid and shatter API. */
#include "tests/core/api/shatter_fixture.h"

/* A tetrahedron with a volume of 1/6. */
static const fogsim_vec3 POSITIONS[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const int INDICES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static fogsim_solid_params make_solid_params(fogsim_solid_kind kind) {
    static const fogsim_profile_point profile[] = {{1, 0}, {1, 1}, {0.5, 1}, {0.5, 2}};
    fogsim_solid_params params = fogsim_solid_get_default_params();
    params.kind = kind;
    params.side_count = 4;
    params.profile = profile;
    params.profile_count = 4;
    params.mesh = (fogsim_mesh){POSITIONS, INDICES, 4, 4};
    return params;
}

static fogsim_shatter_object create_object(fogsim_solid_kind kind) {
    const fogsim_solid_params params = make_solid_params(kind);
    fogsim_shatter_object object = fogsim_shatter_get_default_object();
    object.solid = fogsim_solid_create(&params, nullptr);
    assert_non_null(object.solid);
    return object;
}

static fogsim_shatter *create_default_world(fogsim_shatter_object object,
                                            const fogsim_shatter_environment *environment) {
    return create_world(&object, 1, environment, fogsim_shatter_get_default_params());
}

/* Applies the divergence theorem to a triangle fan of each face. */
static double compute_mesh_volume(const fogsim_piece *piece) {
    double volume = 0;
    for (const fogsim_face *face = piece->faces; face < piece->faces + piece->face_count; face++) {
        const int *indices = &piece->indices[face->first];
        for (int i = 2; i < face->count; i++) {
            const fogsim_vec3 apex = piece->vertices[indices[0]];
            const fogsim_vec3 left = piece->vertices[indices[i - 1]];
            const fogsim_vec3 right = piece->vertices[indices[i]];
            volume += apex.x * (left.y * right.z - left.z * right.y) + apex.y * (left.z * right.x - left.x * right.z) +
                      apex.z * (left.x * right.y - left.y * right.x);
        }
    }
    return volume / 6;
}

TEST(the_piece_meshes_of_each_solid_sum_to_its_volume) {
    /* With 4 sides, a cross-section of radius r is a square of area 2 r^2, and a sphere is an octahedron. */
    const double expected_volumes[] = {1, 0.5, 0.5, 1.0 / 6, 1.0 / 6, 2.5, 1.0 / 6};
    for (int kind = FOGSIM_SOLID_BOX; kind <= FOGSIM_SOLID_MESH; kind++) {
        const fogsim_shatter_object object = create_object((fogsim_solid_kind)kind);
        assert_near(fogsim_solid_get_volume(object.solid), expected_volumes[kind], 1e-6);
        fogsim_shatter *shatter = create_default_world(object, nullptr);
        const int piece_count = get_status(shatter, 0).piece_count;
        assert_in_range(piece_count, 12, kind == FOGSIM_SOLID_LATHE ? 48 : 12); /* Only the lathe is concave. */
        double volume = 0;
        for (int i = 0; i < piece_count; i++) {
            fogsim_piece piece;
            assert_ok(fogsim_shatter_get_piece(shatter, 0, i, &piece, &error));
            volume += compute_mesh_volume(&piece);
        }
        assert_near(volume, expected_volumes[kind], 1e-5);
        fogsim_shatter_destroy(shatter);
    }
}

TEST(explicit_sites_cut_at_their_bisector) {
    fogsim_shatter_object object = create_object(FOGSIM_SOLID_BOX);
    object.transform = fogsim_make_transform((fogsim_vec3){5, 0, 7}, 90, 0, 0);
    object.sites = (fogsim_vec3d[]){{-0.4, 0.5, 0}, {0, 0.5, 0}};
    object.piece_count = 2;
    fogsim_shatter *shatter = create_default_world(object, nullptr);
    fogsim_piece piece;
    fogsim_fragment fragment;
    assert_ok(fogsim_shatter_get_piece(shatter, 0, 0, &piece, &error));
    assert_ok(fogsim_shatter_get_fragment(shatter, 0, 0, &fragment, &error));
    assert_near(piece.volume, 0.3, 1e-9);
    assert_near(piece.centroid.x, -0.35, 1e-9);
    assert_near(fragment.position.z, 7.35, 1e-6);
    assert_near(fragment.rotation[1] * fragment.rotation[3], 0.5, 1e-6); /* sin(45 degrees) * cos(45 degrees) */
    assert_near(fragment.transform.x.z, -0.965, 1e-6);
    fogsim_shatter_destroy(shatter);
}

TEST(a_hit_on_stone_raises_dust_and_no_sparks) {
    fogsim_shatter *shatter = create_default_world(create_object(FOGSIM_SOLID_BOX), nullptr);
    assert_ok(fogsim_shatter_hit_object(shatter, 0, (fogsim_point){-1, 0}, FOGSIM_DEFAULT_POWER, &error));
    for (int frame = 0; frame < 10; frame++) assert_ok(fogsim_shatter_step(shatter, nullptr, DT, &error));
    assert_int_equal(get_status(shatter, 0).spark_count, 0);
    assert_int_equal(get_status(shatter, 0).dust_puff_count, 18);
    fogsim_dust_puff puff;
    assert_ok(fogsim_shatter_get_dust_puff(shatter, 0, 16, &puff, &error));
    assert_true(puff.radius > 0 && puff.opacity > 0);
    assert_rejects("index is 18", fogsim_shatter_get_dust_puff(shatter, 0, 18, &puff, &error));
    fogsim_shatter_destroy(shatter);
}

TEST(a_hit_object_is_removed_after_its_lifetime_and_can_be_restored) {
    fogsim_shatter_object object = create_object(FOGSIM_SOLID_BOX);
    object.material = FOGSIM_MATERIAL_METAL;
    fogsim_shatter *shatter = create_default_world(object, nullptr);
    const uint64_t initial_hash = fogsim_shatter_compute_hash(shatter);
    assert_ok(fogsim_shatter_hit_object(shatter, 0, (fogsim_point){-1, 0}, FOGSIM_DEFAULT_POWER, &error));
    assert_ok(fogsim_shatter_step(shatter, nullptr, (float)DT, &error));
    assert_int_not_equal(fogsim_shatter_compute_hash(shatter), initial_hash);
    assert_int_equal(fogsim_shatter_get_latest_hits(shatter).count, 1);
    const fogsim_shatter_status status = get_status(shatter, 0);
    assert_true(status.state == FOGSIM_SHATTER_BROKEN && status.moving_count == 12 && status.spark_count == 22);
    fogsim_spark spark;
    assert_ok(fogsim_shatter_get_spark(shatter, 0, 21, &spark, &error));
    assert_true(spark.brightness > 0);
    for (int frame = 0; frame < 5 * 60; frame++) assert_ok(fogsim_shatter_step(shatter, nullptr, DT, &error));
    assert_int_equal(get_status(shatter, 0).state, FOGSIM_SHATTER_REMOVED);
    assert_ok(fogsim_shatter_restore_object(shatter, 0, &error));
    assert_int_equal(get_status(shatter, 0).state, FOGSIM_SHATTER_INTACT);
    fogsim_shatter_destroy(shatter);
}

TEST(a_swing_breaks_an_object_only_after_the_wall_between_opens) {
    fogsim_shatter_object object = create_object(FOGSIM_SOLID_BOX);
    object.transform.origin.x = 2;
    const fogsim_shatter_environment environment = {{{0, 0, 3, 1}, (const uint8_t[]){0, 1, 0}}, 1, FOGSIM_GROUND_PLANE};
    fogsim_shatter *shatter = create_default_world(object, &environment);
    const fogsim_attacker attacker = {{0.25, 0}, 0, 1};
    for (int swing = 0; swing < 2; swing++) {
        assert_ok(fogsim_shatter_start_swing(shatter, 1, &error));
        for (int frame = 1; frame <= 60; frame++) {
            assert_ok(fogsim_shatter_step(shatter, &attacker, DT, &error));
            if (frame == 27) assert_near(fogsim_shatter_get_swing(shatter).yaw, 2.05, 1e-9); /* `windup_time` */
        }
        assert_int_equal(get_status(shatter, 0).state, swing == 0 ? FOGSIM_SHATTER_INTACT : FOGSIM_SHATTER_BROKEN);
        assert_ok(fogsim_shatter_set_wall(shatter, (fogsim_cell){1, 0}, false, &error));
    }
    fogsim_shatter_destroy(shatter);
}

TEST(baking_applies_a_new_piece_count) {
    fogsim_shatter *shatter = create_default_world(create_object(FOGSIM_SOLID_BOX), nullptr);
    fogsim_shatter_params params = fogsim_shatter_get_default_params();
    params.pieces = 500;
    assert_ok(fogsim_shatter_set_params(shatter, &params, &error));
    assert_true(fogsim_shatter_bake(shatter));
    assert_in_range(fogsim_shatter_count_pending_pieces(shatter), 1, 500);
    for (int step = 0; step < 1000; step++) fogsim_shatter_bake(shatter);
    assert_true(get_status(shatter, 0).piece_count == 500 && get_status(shatter, 0).version == 1);
    fogsim_shatter_destroy(shatter);
}

TEST(invalid_solids_are_rejected) {
    fogsim_solid_params params = make_solid_params(FOGSIM_SOLID_MESH);
    params.mesh = (fogsim_mesh){POSITIONS, (const int[]){0, 0, 0}, 4, 1};
    assert_fails(FOGSIM_ERROR_INVALID_DATA, "no volume", fogsim_solid_create(&params, &error));
    params.mesh = (fogsim_mesh){POSITIONS, INDICES, 3, 4};
    assert_rejects("params.mesh.indices[5] is 3", fogsim_solid_create(&params, &error));
    params.kind = FOGSIM_SOLID_LATHE;
    params.profile = (fogsim_profile_point[4]){};
    assert_fails(FOGSIM_ERROR_INVALID_DATA, "no volume", fogsim_solid_create(&params, &error));
    params.profile = (fogsim_profile_point[4]){[2] = {-1, 0}};
    assert_rejects("params.profile[2].radius is -1", fogsim_solid_create(&params, &error));
    params.side_count = 2;
    assert_rejects("params.side_count is 2", fogsim_solid_create(&params, &error));
    params.transform.origin.y = NAN;
    assert_rejects("params.transform.origin.y is nan", fogsim_solid_create(&params, &error));
    assert_fails(FOGSIM_ERROR_INVALID_DATA, "no volume", fogsim_solid_create(&(fogsim_solid_params){}, &error));
}

TEST(invalid_objects_are_rejected) {
    fogsim_shatter_params params = fogsim_shatter_get_default_params();
    fogsim_shatter_object object = fogsim_shatter_get_default_object();
    assert_rejects("objects[0].solid is NULL", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object = create_object(FOGSIM_SOLID_BOX);
    object.sites = (fogsim_vec3d[]){{0, 0.5, 0}, {0, 2, 0}};
    assert_rejects("objects[0].piece_count is 0", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.piece_count = 2;
    assert_rejects("objects[0].sites[1] is outside", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.sites = (fogsim_vec3d[]){{0, 0.5, 0}, {0, 0.5, 0}};
    assert_rejects("coincides with site 0", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    object.transform.z.z = -1;
    assert_rejects("objects[0].transform has a scale", fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    params.up_min = 4;
    assert_rejects("params.up_min is 4; expected at most params.up_max",
                   fogsim_shatter_create(&object, 1, nullptr, &params, &error));
    fogsim_solid_destroy(object.solid);
}

TEST(invalid_calls_on_a_world_are_rejected) {
    fogsim_shatter *shatter = create_default_world(create_object(FOGSIM_SOLID_BOX), nullptr);
    assert_rejects("object is 1", fogsim_shatter_hit_object(shatter, 1, (fogsim_point){}, 1, &error));
    assert_rejects("power is 101", fogsim_shatter_start_swing(shatter, 101, &error));
    assert_rejects("object is -1", fogsim_shatter_restore_object(shatter, -1, &error));
    assert_rejects("dt is 0.02", fogsim_shatter_step(shatter, nullptr, 0.02, &error));
    assert_rejects("attacker.scale is -1", fogsim_shatter_step(shatter, &(fogsim_attacker){.scale = -1}, DT, &error));
    assert_rejects("index is 12", fogsim_shatter_get_piece(shatter, 0, 12, &(fogsim_piece){}, &error));
    assert_rejects("fragment is NULL", fogsim_shatter_get_fragment(shatter, 0, 0, nullptr, &error));
    assert_rejects("index is 0", fogsim_shatter_get_spark(shatter, 0, 0, &(fogsim_spark){}, &error));
    assert_fails(FOGSIM_ERROR_INVALID_STATE, "without a map",
                 fogsim_shatter_set_wall(shatter, (fogsim_cell){}, true, &error));
    fogsim_shatter_destroy(shatter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_piece_meshes_of_each_solid_sum_to_its_volume),
        cmocka_unit_test(explicit_sites_cut_at_their_bisector),
        cmocka_unit_test(a_hit_on_stone_raises_dust_and_no_sparks),
        cmocka_unit_test(a_hit_object_is_removed_after_its_lifetime_and_can_be_restored),
        cmocka_unit_test(a_swing_breaks_an_object_only_after_the_wall_between_opens),
        cmocka_unit_test(baking_applies_a_new_piece_count),
        cmocka_unit_test(invalid_solids_are_rejected),
        cmocka_unit_test(invalid_objects_are_rejected),
        cmocka_unit_test(invalid_calls_on_a_world_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
