/* The digest alone, without images, detects one-value changes to the examples and ignores harmless edits. */
#include "cli/output/atomic_file.h"
#include "core/base/string_buffer.h"
#include "core/json/document.h"
#include "tests/support/sandbox.h"

#define STATE_ONLY " --golden state --set golden=state --set expect=[]"

typedef struct {
    const char *example, *override, *expected_message;
} regression_case;

static void assert_detected(const regression_case *cases, int count) {
    for (int i = 0; i < count; i++) {
        const regression_case *item = &cases[i];
        if (!path_exists(path_format("state/%s", item->example).text))
            run_checked("fogsim approve scenarios/%s.json" STATE_ONLY, item->example);
        const string_buffer command = string_buffer_format("fogsim test scenarios/%s.json" STATE_ONLY " --set '%s'",
                                                           item->example, item->override);
        assert_output_contains(command.text, 1, item->expected_message);
    }
}

TEST(changes_of_state_name_their_frame_and_system) {
    static const regression_case cases[] = {
        {"dungeon", "events.1={\"at\": 42, \"set\": {\"fog.enabled\": false}}", "2520 (42 s), in the state of fog"},
        {"dungeon",
         "events=[{\"at\": 41, \"do\": \"clear_map\"}, {\"at\": 41.5, \"set\": {\"fog.radius\": 60}},"
         " {\"at\": 41.7, \"set\": {\"fog.radius\": 6.5}}]",
         "2490 (41.5 s), in the state of fog"},
        {"dungeon", "events.0.at=41.02", "2460 (41 s), in the state of fog"},
        {"dungeon", "map.rows.12=#......#..........b#########", "in the state of map"},
        {"shatter", "shatter.sink_speed=0", "255 (4.25 s), in the state of shatter"},
        {"shatter", "events.0.at=5.6", "330 (5.5 s), in the state of shatter"},
        {"village", "weather.lightning_ambient=0", "272 (4.53333 s), in the state of weather"},
        {"storm", "weather.schedule.1.at=7.6", "450 (7.5 s), in the state of weather"},
        {"vault", "hero.speed=2", "in the state of hero, fog; frame count"},
        {"stress", "events.1.at=5.3", "312 (5.2 s), in the state of shatter"},
    };
    assert_detected(cases, COUNT_OF(cases));
}

TEST(changes_of_frame_data_name_their_system) {
    static const regression_case cases[] = {
        {"dungeon", "map.rows.15=#......#...........#...c...#", "in the frame data of objects"},
        {"dungeon", "fog.memory_gain=1.035", "in the frame data of fog"},
        {"dungeon", "fog.rays=false", "in the frame data of fog"},
        {"dungeon", "hero.color=#2f7f60", "in the frame data of hero"},
        {"dungeon", "hero.torch.flicker=0.9", "in the frame data of hero"},
        {"dungeon", "hud.title=A", "in the frame data of hud"},
        {"dungeon", "map.ground=cobble", "in the frame data of terrain"},
        {"dungeon", "seed=488", "in the frame data of seed"},
        {"shatter", "camera.fov=38.01", "in the frame data of camera"},
        {"shatter", "objects.pot.inner_color=#b45f34", "in the frame data of shatter"},
        {"shatter", "objects.3.yaw=-89", "in the frame data of objects, lights"},
        {"village", "weather.ring_rate=1.31", "in the frame data of weather"},
    };
    assert_detected(cases, COUNT_OF(cases));
}

static void reverse_keys(cJSON *node) {
    for (cJSON *child = node->child; child; child = child->next) reverse_keys(child);
    if (!cJSON_IsObject(node)) return;
    for (int i = cJSON_GetArraySize(node) - 2; i >= 0; i--)
        cJSON_AddItemToArray(node, cJSON_DetachItemFromArray(node, i));
}

/* Reverses the keys of every object in the scenario at `path`, and replaces its description. */
static void write_reordered(const char *path, const char *destination) {
    json_document document = read_json(path);
    cJSON_DeleteItemFromObject(document.root, "description");
    cJSON_AddStringToObject(document.root, "description", "Another description.");
    reverse_keys(document.root);
    assert_true(atomic_file_write_json(destination, document.root, &(error_info){}));
    json_free(&document);
}

TEST(key_order_descriptions_explicit_defaults_and_moved_files_pass) {
    run_checked("fogsim approve" STATE_ONLY " && cp -R scenarios reordered && rm reordered/*.json && mkdir resolved");
    path_list files = {};
    mem_arena arena = {};
    assert_true(path_list_files_recursive("scenarios", &arena, &files, &(error_info){}));
    for (int i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        if (!path_has_extension(name, ".json")) continue;
        write_reordered(path_join("scenarios", name).text, path_join("reordered", name).text);
        run_checked("fogsim inspect scenarios/%s --resolved >resolved/%s", name, name);
    }
    run_checked("mv reordered/assets reordered/moved && sed -i 's|assets/|moved/|g' reordered/*.json");
    run_checked("fogsim test reordered" STATE_ONLY " && fogsim test resolved" STATE_ONLY);
    free(files.items);
    arena_free(&arena);
}

TEST(the_order_of_weather_presets_does_not_fail_a_golden_frame) {
    write_json("a.json", "{'duration': 1, 'size': [16, 16], 'weather': {'presets': {'p': {'sun': 1}, 'q': {'sun': 2}},"
                         " 'schedule': [{'at': 0, 'preset': 'p'}, {'at': 0.3, 'preset': 'q'}]}}");
    write_reordered("a.json", "reordered/a.json");
    run_checked("fogsim approve a.json && fogsim test reordered/a.json");
    assert_output_contains("fogsim test a.json --set weather.presets.p.sky=#000001", 1,
                           "the simulation changed: weather: hash ");
}

TEST(the_contents_of_models_textures_and_fonts_are_checked) {
    write_json("a.json", "{'duration': 0.1, 'golden': 'state', 'hud': {'font': 'font.ttf'}, 'objects': ["
                         "{'model': 'scenarios/assets/urn.obj'}, {'shape': 'box', 'texture': 'texture.png'}]}");
    uint8_t pixel[4] = {1, 2, 3};
    write_png("texture.png", &(image_buffer){1, 1, 3, pixel});
    run_checked("cp '" FOGSIM_FONT "' font.ttf && chmod u+w font.ttf && fogsim approve a.json");
    assert_output_contains("printf x >>font.ttf && fogsim test a.json", 1, "in the frame data of hud");
    run_checked("fogsim approve a.json && sed -i '0,/^v .*/s//v 0.01 0.01 0.01/' scenarios/assets/urn.obj");
    assert_output_contains("fogsim test a.json", 1, "in the frame data of objects");
    run_checked("fogsim approve a.json");
    pixel[0]++;
    write_png("texture.png", &(image_buffer){1, 1, 3, pixel});
    assert_output_contains("fogsim test a.json", 1, "in the frame data of objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(changes_of_state_name_their_frame_and_system),
        sandboxed_test(changes_of_frame_data_name_their_system),
        sandboxed_test(key_order_descriptions_explicit_defaults_and_moved_files_pass),
        sandboxed_test(the_order_of_weather_presets_does_not_fail_a_golden_frame),
        sandboxed_test(the_contents_of_models_textures_and_fonts_are_checked),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
