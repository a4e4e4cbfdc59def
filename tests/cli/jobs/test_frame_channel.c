/* The grids and fragment geometry that a frame_channel replicates, and the size of its messages. */
#include "cli/jobs/frame_channel.h"
#include "core/base/string_buffer.h"
#include "tests/support/testing.h"

typedef struct {
    frame_channel sender, receiver;
    ipc_message message;
    frame_builder builder;
    frame_data sent, received;
} channel_fixture;

/* Returns the size of the message in bytes. */
static size_t transfer_frame(channel_fixture *fixture, frame_data frame, const sim_state *sim) {
    ipc_message *message = &fixture->message;
    const frame_trackers trackers = frame_builder_get_trackers(sim);
    fixture->sent = frame;
    ipc_message_reset(message);
    frame_channel_transfer_frame(&fixture->sender, message, &fixture->sent, &trackers);
    const size_t size = message->offset;
    message->offset = 0;
    message->is_reading = true;
    frame_channel_transfer_frame(&fixture->receiver, message, &fixture->received, &(frame_trackers){});
    assert_int_equal(message->offset, size);
    return size;
}

static size_t transfer_current_frame(channel_fixture *fixture, const sim_state *sim) {
    return transfer_frame(fixture, frame_builder_build(sim, &fixture->builder), sim);
}

static void free_fixture(channel_fixture *fixture) {
    frame_channel_free(&fixture->sender);
    frame_channel_free(&fixture->receiver);
    frame_builder_free(&fixture->builder);
    mem_free(fixture->message.bytes);
}

static void assert_is_copy(const void *received, const void *sent, size_t size) {
    assert_ptr_not_equal(received, sent);
    assert_memory_equal(received, sent, size);
}

static void assert_grids_equal(const frame_data *received, const frame_data *sent) {
    const size_t cell_count = (size_t)rect_get_area(sent->terrain->map.bounds);
    assert_memory_equal(received->collision_map->walls, sent->collision_map->walls, cell_count);
    if (!sent->fog.enabled) return;
    assert_memory_equal(received->fog.walls->walls, sent->fog.walls->walls, cell_count);
    assert_is_copy(received->fog.texture.texels, sent->fog.texture.texels, cell_count * sizeof(fog_texel));
    if (sent->fog.rooms.texels)
        assert_is_copy(received->fog.rooms.texels, sent->fog.rooms.texels, cell_count * sizeof(room_texel));
}

/* Doors move out of sight while the fog is disabled, enabled and then cleared. */
static sim_state *create_changing_map(const char *mode) {
    const string_buffer json = string_buffer_format(
        "{'map': {'rows': ['#####################', '.....................', '#####################'],"
        " 'rooms': [[0, 1, 5, 1]], 'doors': [{'cell': [8, 1], 'opens_within': 1}, {'id': 'far', 'cell': [19, 1]}]},"
        " 'hero': {'path': [[0, 1], [14, 1]], 'speed': 8}, 'fog': {'mode': '%s'},"
        " 'events': [{'at': 0.2, 'do': 'open', 'target': 'far'}, {'at': 0.5, 'set': {'fog.enabled': false}},"
        " {'at': 0.7, 'do': 'close', 'target': 'far'}, {'at': 1, 'set': {'fog.enabled': true}},"
        " {'at': 1.2, 'do': 'open', 'target': 'far'}, {'at': 1.5, 'do': 'clear_map'}]}",
        mode);
    return run_simulation(json.text, 0);
}

static sim_state *create_maze(const char *mode, int size) {
    const string_buffer json = string_buffer_format(
        "{'map': {'generate': {'rooms': 8, 'size': [%d, %d]}}, 'hero': {'path': 'tour', 'speed': 20},"
        " 'fog': {'mode': '%s'}, 'events': [{'at': 1.5, 'do': 'clear_map'}]}",
        size, size, mode);
    return run_simulation(json.text, 0);
}

static const char *const fog_modes[] = {"grid", "rooms"};

static void check_grids_at_random_frames(sim_state *sim, uint64_t seed) {
    rng_state rng = {.seed = seed};
    channel_fixture fixture = {};
    while (sim->frame < 120) {
        advance_simulation(sim, 1 + rng_next_below(&rng, 15));
        transfer_current_frame(&fixture, sim);
        assert_grids_equal(&fixture.received, &fixture.sent);
    }
    free_fixture(&fixture);
    free_simulation(sim);
}

TEST(replicas_equal_the_grids_whichever_frames_are_skipped) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        for (int i = 0; i < COUNT_OF(fog_modes); i++) {
            check_grids_at_random_frames(create_changing_map(fog_modes[i]), seed);
            check_grids_at_random_frames(create_maze(fog_modes[i], 101), seed);
        }
    }
}

TEST(a_message_has_only_the_rows_near_the_viewers) {
    constexpr size_t MAX_CHANGED_ROW_COUNT = 2 * 20;
    /* The two viewers make the known region as large as the map, whose texels take 2 MB. */
    sim_state *sim = run_simulation("{'hero': {'path': [[0, 0], [1000, 1000]]}, 'fog': {'radius': 5},"
                                    " 'observers': [{'path': [[1000, 1000]]}]}",
                                    1);
    channel_fixture fixture = {};
    for (int i = 0; i < 20; i++) {
        advance_simulation(sim, 10);
        assert_in_range(transfer_current_frame(&fixture, sim), 1,
                        MAX_CHANGED_ROW_COUNT * 2 * CHANGE_TRACKER_BLOCK_LENGTH * sizeof(fog_texel));
    }
    assert_true(rect_get_area(fixture.sent.fog.texture.known_bounds) > 1000 * 1000);
    assert_grids_equal(&fixture.received, &fixture.sent);
    free_fixture(&fixture);
    free_simulation(sim);
}

static void assert_geometry_equal(const frame_fragment *received, const frame_fragment *sent) {
    assert_is_copy(received->vertices, sent->vertices, (size_t)sent->vertex_count * sizeof *sent->vertices);
    assert_is_copy(received->faces, sent->faces, (size_t)sent->face_count * sizeof *sent->faces);
    for (const scene_face *face = sent->faces; face < sent->faces + sent->face_count; face++)
        assert_is_copy(received->indices + face->first, sent->indices + face->first, (size_t)face->count * sizeof(int));
}

TEST(fragment_geometry_is_sent_once_and_again_if_its_index_is_reused) {
    sim_state *sim = run_simulation("{'objects': [{'id': 'crate', 'shape': 'crate'}], 'shatter': {'pieces': 20}, "
                                    "'hits': [{'at': 0.1, 'target': 'crate'}]}",
                                    30);
    channel_fixture fixture = {};
    const size_t first_size = transfer_current_frame(&fixture, sim);
    const size_t second_size = transfer_current_frame(&fixture, sim);
    const int count = fixture.builder.fragments.count;
    assert_true(count >= 20);
    assert_true(first_size - second_size >= (size_t)count * 4 * sizeof(vec3s));

    frame_fragment *fragments = fixture.builder.fragments.items;
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < count; i++) assert_geometry_equal(&fixture.received.shatter.fragments[i], &fragments[i]);
        for (int i = 0; i < count; i++) fragments[i].index /= 2;
        transfer_frame(&fixture, fixture.sent, sim);
    }
    free_fixture(&fixture);
    free_simulation(sim);
}

TEST(the_receiver_has_its_own_copy_of_each_pose) {
    sim_state *sim = run_simulation(
        "{'hero': {'model': 'scenarios/assets/robot.gltf'}, 'objects': [{'shape': 'statue'}], 'prefabs': {'statue':"
        " {'parts': [{'shape': 'box'}, {'model': 'scenarios/assets/robot.gltf', 'animation': 'idle'}]}}}",
        100);
    channel_fixture fixture = {};
    transfer_current_frame(&fixture, sim);
    int pose_count = 0;
    for (int i = 0; i < fixture.sent.instance_count; i++) {
        const model_instance *sent = &fixture.sent.instances[i];
        const scene_part *part = &sent->model->parts[sent->model->part_count - 1];
        if (!part->animation) continue;
        const mesh_pose *expected = &model_instance_get_pose(sent, part)->pose;
        const mesh_pose *actual = &model_instance_get_pose(&fixture.received.instances[i], part)->pose;
        assert_is_copy(actual->joints, expected->joints,
                       (size_t)part->animation->mesh->joint_count * sizeof(affine_transform));
        assert_is_copy(actual->weights, expected->weights, sizeof(float));
        pose_count++;
    }
    assert_int_equal(pose_count, 2);
    free_fixture(&fixture);
    free_simulation(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_equal_the_grids_whichever_frames_are_skipped),
        cmocka_unit_test(a_message_has_only_the_rows_near_the_viewers),
        cmocka_unit_test(fragment_geometry_is_sent_once_and_again_if_its_index_is_reused),
        cmocka_unit_test(the_receiver_has_its_own_copy_of_each_pose),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
