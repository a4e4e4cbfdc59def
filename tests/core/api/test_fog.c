/* Tests the public fog API, and the format of saved explored values. */
#include "tests/core/api/api_assertions.h"

#include <limits.h>
#include <zlib.h>

/* A corridor from x = -2 to 3, with a wall at x = 1. */
static const uint8_t WALLS[] = {0, 0, 0, 1, 0, 0};
static const fogsim_map MAP = {{-2, 5, 6, 1}, WALLS};
static const fogsim_viewer VIEWER = {.position = {-2, 5}, .radius = 10};

static fogsim_fog *create_grid_fog(void) {
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    uint8_t target_mask[] = {0, 1, 1, 0, 1, 1};
    fogsim_fog *fog = fogsim_fog_create(&MAP, target_mask, &params, nullptr);
    memset(target_mask, 0, sizeof target_mask);
    assert_non_null(fog);
    return fog;
}

static fogsim_fog *create_room_fog(bool has_memory) {
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    fogsim_room_fog_params room_params = fogsim_room_fog_get_default_params();
    room_params.memory = has_memory;
    const fogsim_room_layout layout = {(fogsim_rect[]){{-2, 5, 3, 1}, {2, 5, 2, 1}}, 2, &VIEWER};
    fogsim_fog *fog = fogsim_room_fog_create(&MAP, nullptr, &layout, &params, &room_params, nullptr);
    assert_non_null(fog);
    return fog;
}

static fogsim_fog_cell get_cell(const fogsim_fog *fog, int x) {
    return fogsim_fog_get_cell(fog, (fogsim_cell){x, 5});
}

TEST(grid_fog_fades_in_up_to_the_wall_until_it_opens) {
    fogsim_fog *fog = create_grid_fog();
    for (int step = 0; step < 4; step++) assert_ok(fogsim_fog_step(fog, &VIEWER, 1, 0.0625, &error));
    const fogsim_fog_cell cell = get_cell(fog, 0);
    assert_near(cell.visible, 1 - pow(1 - 9 * 0.0625, 4), 1e-6);
    assert_near(cell.explored, 3 * 0.25, 0);
    assert_true(cell.is_in_sight && cell.was_seen && !get_cell(fog, 2).was_seen);
    const fogsim_fog_counts counts = fogsim_fog_get_counts(fog);
    assert_true(counts.visible == 4 && counts.explored == 4 && counts.explored_targets == 2);
    const fogsim_fog_texture texture = fogsim_fog_get_texture(fog);
    assert_true(texture.texels[2].visible == 246 && texture.texels[2].explored == 191);
    assert_true(texture.known_bounds.x == -2 && texture.known_bounds.width == 4);

    assert_ok(fogsim_fog_set_wall(fog, (fogsim_cell){1, 5}, false, &error));
    assert_int_equal(fogsim_fog_get_walls(fog).walls[3], 0);
    assert_ok(fogsim_fog_step(fog, &VIEWER, 1, 1, &error));
    assert_int_equal(fogsim_fog_get_counts(fog).visible, 6);
    assert_ok(fogsim_fog_step(fog, nullptr, 0, 0.01, &error));
    assert_true(get_cell(fog, 0).visible > 0.5 && !get_cell(fog, 0).is_in_sight);
    fogsim_fog_clear(fog);
    assert_int_equal(fogsim_fog_get_counts(fog).explored, 0);
    fogsim_fog_destroy(fog);
}

TEST(the_default_radius_follows_the_params) {
    fogsim_fog *fog = create_grid_fog();
    fogsim_fog_params params = fogsim_fog_get_default_params();
    params.radius = 1;
    params.edge_width = 1;
    assert_ok(fogsim_fog_set_params(fog, &params, &error));
    assert_ok(fogsim_fog_step(fog, &(fogsim_viewer){{-2, 5}, .radius = FOGSIM_DEFAULT_RADIUS}, 1, 10, &error));
    assert_near(get_cell(fog, -1).visible, 0.5, 1e-6); /* (radius + 0.5 - distance) / edge_width */
    assert_near(get_cell(fog, 0).visible, 0, 0);
    fogsim_fog_destroy(fog);
}

TEST(room_fog_blends_between_rooms) {
    fogsim_fog *fog = create_room_fog(false);
    assert_int_equal(fogsim_fog_get_counts(fog).visible, 4); /* The room and its wall. */
    fogsim_room_fog_params params = fogsim_room_fog_get_default_params();
    params.enter_seconds = 2;
    assert_ok(fogsim_room_fog_set_params(fog, &params, &error));
    assert_ok(fogsim_fog_step(fog, &(fogsim_viewer){.position = {3, 5}}, 1, 0.5, &error));
    fogsim_room_status status;
    assert_ok(fogsim_room_fog_get_status(fog, &status, &error));
    assert_true(status.phase == FOGSIM_ROOM_ENTERING && status.room == 1 && status.blend == 0.25);
    assert_near(get_cell(fog, -2).visible, 0, 0);
    fogsim_fog_destroy(fog);
}

TEST(creation_rejects_invalid_maps_and_layouts) {
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    const fogsim_room_fog_params room_params = fogsim_room_fog_get_default_params();
    assert_rejects("params is NULL", fogsim_fog_create(&MAP, nullptr, nullptr, &error));
    assert_rejects("params.edge_width is 0", fogsim_fog_create(&MAP, nullptr, &(fogsim_fog_params){}, &error));
    assert_rejects("map.walls is NULL",
                   fogsim_fog_create(&(fogsim_map){MAP.bounds, nullptr}, nullptr, &params, &error));
    assert_rejects("map.bounds.width is 4097",
                   fogsim_fog_create(&(fogsim_map){{0, 0, 4097, 1}, WALLS}, nullptr, &params, &error));
    assert_rejects("map.bounds.x is 2147483647",
                   fogsim_fog_create(&(fogsim_map){{INT_MAX, 0, 6, 1}, WALLS}, nullptr, &params, &error));
    const fogsim_room_layout layout = {(fogsim_rect[]){{0, 0, 1, 1}, {0, 0, 1, -1}}, 2, nullptr};
    assert_rejects("layout.rooms[1].height is -1",
                   fogsim_room_fog_create(&MAP, nullptr, &layout, &params, &room_params, &error));
}

TEST(a_viewer_with_a_half_angle_sees_only_ahead) {
    fogsim_fog *fog = create_grid_fog();
    fogsim_viewer viewer = {.position = {-1, 5}, .radius = 10, .facing = 180, .half_angle = 30};
    assert_ok(fogsim_fog_step(fog, &viewer, 1, 1, &error));
    assert_true(get_cell(fog, -2).is_in_sight && get_cell(fog, -1).is_in_sight && !get_cell(fog, 0).was_seen);
    viewer.half_angle = 181;
    assert_rejects("viewers[0].half_angle is 181", fogsim_fog_step(fog, &viewer, 1, 1, &error));
    fogsim_fog_destroy(fog);
}

TEST(a_rejected_call_changes_nothing) {
    fogsim_fog *fog = create_grid_fog();
    const uint64_t hash = fogsim_fog_compute_hash(fog);
    const fogsim_viewer viewers[] = {VIEWER, {.position = {NAN, 0}}, {.radius = 257}};
    assert_rejects("viewers[1].position.x is nan", fogsim_fog_step(fog, viewers, 2, 1, &error));
    assert_rejects("viewers[0].radius is 257", fogsim_fog_step(fog, &viewers[2], 1, 1, &error));
    assert_rejects("viewers is NULL", fogsim_fog_step(fog, nullptr, 1, 1, &error));
    assert_rejects("the count is -1", fogsim_fog_step(fog, viewers, -1, 1, &error));
    assert_rejects("dt is -1", fogsim_fog_step(fog, viewers, 1, -1, &error));
    assert_rejects("fog is NULL", fogsim_fog_step(nullptr, viewers, 1, 1, &error));
    assert_rejects("cell.x is 4", fogsim_fog_set_wall(fog, (fogsim_cell){4, 5}, true, &error));
    assert_fails(FOGSIM_ERROR_INVALID_STATE, "grid fog",
                 fogsim_room_fog_get_status(fog, &(fogsim_room_status){}, &error));
    assert_int_equal(fogsim_fog_compute_hash(fog), hash);
    assert_false(get_cell(fog, INT_MAX).was_seen || get_cell(nullptr, 0).was_seen);
    fogsim_fog_destroy(fog);

    fog = create_room_fog(false);
    assert_rejects("the count is 2", fogsim_fog_step(fog, (fogsim_viewer[]){VIEWER, VIEWER}, 2, 1, &error));
    assert_rejects("facing is inf", fogsim_fog_step(fog, &(fogsim_viewer){.facing = INFINITY}, 1, 1, &error));
    fogsim_fog_destroy(fog);
}

typedef struct {
    uint8_t bytes[44];
} saved_fog;

/* Returns `saved` with the checksum that zlib computes. */
static saved_fog add_checksum(saved_fog saved) {
    const uLong crc = crc32(0, saved.bytes, 40);
    for (int i = 0; i < 4; i++) saved.bytes[40 + i] = (uint8_t)(crc >> 8 * i);
    return saved;
}

/* Version 1; bounds {-2, 5, 6, 1}; 4 cells of 0.75; 2 cells of 0. */
static saved_fog make_saved_fog(void) {
    return add_checksum((saved_fog){"FOGX\1\0\0\0"
                                    "\xfe\xff\xff\xff\5\0\0\0\6\0\0\0\1\0\0\0"
                                    "\4\0\0\0\0\0\x40\x3f\2\0\0\0\0\0\0\0"});
}

TEST(saving_writes_the_documented_format) {
    fogsim_fog *fog = create_grid_fog();
    assert_ok(fogsim_fog_step(fog, &VIEWER, 1, 0.25, &error));
    saved_fog saved;
    size_t size;
    assert_ok(fogsim_fog_save_explored(fog, nullptr, 0, &size, &error));
    assert_int_equal(size, sizeof saved);
    assert_fails(FOGSIM_ERROR_BUFFER_TOO_SMALL, "44 bytes", fogsim_fog_save_explored(fog, &saved, 43, &size, &error));
    assert_ok(fogsim_fog_save_explored(fog, &saved, sizeof saved, &size, &error));
    const saved_fog expected = make_saved_fog();
    assert_memory_equal(&saved, &expected, sizeof saved);
    fogsim_fog_destroy(fog);
}

TEST(restoring_replaces_the_explored_values_of_either_kind_of_fog) {
    const saved_fog saved = make_saved_fog();
    fogsim_fog *const fogs[] = {create_grid_fog(), create_room_fog(true)};
    for (int i = 0; i < 2; i++) {
        assert_ok(fogsim_fog_step(fogs[i], &(fogsim_viewer){{3, 5}, .radius = 10}, 1, 1, &error));
        assert_ok(fogsim_fog_restore_explored(fogs[i], &saved, sizeof saved, &error));
        assert_int_equal(fogsim_fog_get_counts(fogs[i]).explored, 4);
        assert_int_equal(fogsim_fog_get_texture(fogs[i]).texels[0].explored, 191);
        assert_ok(fogsim_fog_step(fogs[i], nullptr, 0, 1, &error));
        for (int x = -2; x <= 3; x++) assert_near(get_cell(fogs[i], x).explored, x <= 1 ? 0.75 : 0, 0);
        fogsim_fog_destroy(fogs[i]);
    }
    fogsim_fog *fog = create_room_fog(false);
    assert_fails(FOGSIM_ERROR_INVALID_STATE, "memory", fogsim_fog_restore_explored(fog, &saved, sizeof saved, &error));
    fogsim_fog_destroy(fog);
}

TEST(a_fog_restored_on_a_large_map_has_the_same_hash) {
    static const uint8_t walls[300 * 200];
    static uint8_t buffer[1 << 16];
    const fogsim_map map = {{-100, -50, 300, 200}, walls};
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    fogsim_fog *original = fogsim_fog_create(&map, nullptr, &params, nullptr);
    fogsim_fog *restored = fogsim_fog_create(&map, nullptr, &params, nullptr);
    for (int frame = 0; frame < 100; frame++)
        assert_ok(
            fogsim_fog_step(original, &(fogsim_viewer){{frame * 0.7, frame * 0.3}, .radius = 6}, 1, 0.02, &error));
    assert_ok(fogsim_fog_step(original, nullptr, 0, 10, &error));
    size_t size;
    assert_ok(fogsim_fog_save_explored(original, buffer, sizeof buffer, &size, &error));
    assert_int_not_equal(fogsim_fog_compute_hash(restored), fogsim_fog_compute_hash(original));
    assert_ok(fogsim_fog_restore_explored(restored, buffer, size, &error));
    assert_int_equal(fogsim_fog_compute_hash(restored), fogsim_fog_compute_hash(original));
    fogsim_fog_destroy(original);
    fogsim_fog_destroy(restored);
}

TEST(restoring_rejects_truncated_corrupt_and_inconsistent_buffers) {
    fogsim_fog *fog = create_grid_fog();
    assert_ok(fogsim_fog_step(fog, &VIEWER, 1, 1, &error));
    const uint64_t hash = fogsim_fog_compute_hash(fog);
    for (size_t i = 0; i < sizeof(saved_fog); i++) {
        saved_fog saved = make_saved_fog();
        assert_fails(FOGSIM_ERROR_INVALID_DATA, "", fogsim_fog_restore_explored(fog, &saved, i, &error));
        saved.bytes[i] ^= 1;
        assert_int_not_equal(fogsim_fog_restore_explored(fog, &saved, sizeof saved, nullptr), FOGSIM_OK);
    }
    const struct {
        int offset;
        uint8_t value;
        fogsim_result expected_code;
        const char *expected_text;
    } cases[] = {{4, 2, FOGSIM_ERROR_UNSUPPORTED_VERSION, "format version 2"},
                 {16, 7, FOGSIM_ERROR_INVALID_DATA, "bounds {-2, 5, 7, 1}"},
                 {24, 3, FOGSIM_ERROR_INVALID_DATA, "cover 5 cells"},
                 {27, 0xff, FOGSIM_ERROR_INVALID_DATA, "cover 4278190084 cells"},
                 {31, 0x40, FOGSIM_ERROR_INVALID_DATA, "has the value 3"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        saved_fog saved = make_saved_fog();
        saved.bytes[cases[i].offset] = cases[i].value;
        saved = add_checksum(saved);
        assert_fails(cases[i].expected_code, cases[i].expected_text,
                     fogsim_fog_restore_explored(fog, &saved, sizeof saved, &error));
    }
    assert_int_equal(fogsim_fog_compute_hash(fog), hash);
    fogsim_fog_destroy(fog);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_fog_fades_in_up_to_the_wall_until_it_opens),
        cmocka_unit_test(the_default_radius_follows_the_params),
        cmocka_unit_test(room_fog_blends_between_rooms),
        cmocka_unit_test(creation_rejects_invalid_maps_and_layouts),
        cmocka_unit_test(a_viewer_with_a_half_angle_sees_only_ahead),
        cmocka_unit_test(a_rejected_call_changes_nothing),
        cmocka_unit_test(saving_writes_the_documented_format),
        cmocka_unit_test(restoring_replaces_the_explored_values_of_either_kind_of_fog),
        cmocka_unit_test(a_fog_restored_on_a_large_map_has_the_same_hash),
        cmocka_unit_test(restoring_rejects_truncated_corrupt_and_inconsistent_buffers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
