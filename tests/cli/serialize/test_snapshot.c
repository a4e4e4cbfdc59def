/* Filtered snapshots and the snapshot schema, each against the complete snapshot. */
#include "cli/serialize/snapshot_schema.h"
#include "core/base/string_buffer.h"
#include "core/snapshot/json_builder.h"
#include "core/snapshot/json_path.h"
#include "core/snapshot/snapshot.h"
#include "tests/support/testing.h"

#define SHARED_MEMBERS \
    "'map': {'rows': ['#######', '#..#..#', '#.....#', '#..#..#', '#######'], 'rooms': [[1, 1, 2, 3], [4, 1, 2, 3]]," \
    " 'doors': [{'id': 'gate', 'cell': [3, 2], 'opens_within': 1.5}]}, 'hero': {'path': [[1, 2], [5, 2]]}," \
    " 'weather': {'presets': {'gale': {'like': 'rain'}}}, 'objects': [{'id': 'pot', 'shape': 'pot', 'position': [1, " \
    "1]}," \
    " {'shape': 'crate', 'position': [5, 1]}, {'id': 'pot.lid', 'shape': 'pot', 'position': [1, 3]}]," \
    " 'hits': [{'at': 0.1, 'target': 'pot.lid'}], 'events': [{'at': 0.2, 'do': 'restore', 'target': 'pot.lid'}," \
    " {'at': 0.2, 'set': {'weather.enabled': false, 'camera.offset': [1, 2, 3]}}]"

static const char *const scenarios[] = {"{" SHARED_MEMBERS
                                        ", 'fog': {}, 'observers': [{'id': 'scout', 'path': [[4, 1], [5, 3]]}]}",
                                        "{" SHARED_MEMBERS ", 'fog': {'mode': 'rooms'}}"};

static void assert_path_readable(const sim_state *sim, const cJSON *schema, const char *path, const cJSON *expected) {
    const snapshot_filter filter = snapshot_make_filter(sim->scenario, path);
    cJSON *actual = snapshot_read_value(sim, &filter);
    if (!cJSON_Compare(expected, actual, true)) fail_msg("%s differs from the complete snapshot", path);
    cJSON_Delete(actual);
    const expect_spec expect = {.value = path, .has = {.value = true, .min = cJSON_IsNumber(expected)}};
    error_info error = {};
    if (!snapshot_schema_check_path(schema, &expect, &error)) fail_msg("%s: %s", path, error.message);
}

static void assert_descendants_readable(const sim_state *sim, const cJSON *schema, const char *path,
                                        const cJSON *node) {
    int index = 0;
    for (const cJSON *child = node->child; child; child = child->next, index++) {
        const string_buffer key =
            child->string ? string_buffer_format("%s", child->string) : string_buffer_format("%d", index);
        string_buffer child_path = string_buffer_format("%s", path);
        string_buffer_append(&child_path, ".", "%s", key.text);
        assert_path_readable(sim, schema, child_path.text, child);
        assert_descendants_readable(sim, schema, child_path.text, child);
    }
}

TEST(every_path_of_every_frame_is_readable_alone_and_is_in_the_schema) {
    constexpr int FRAME_COUNT = 90;
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        sim_state *sim = run_simulation(scenarios[i], 0);
        cJSON *schema = snapshot_schema_create(sim->scenario, &(scenario_invalid_parts){});
        while (sim->frame < FRAME_COUNT) {
            advance_simulation(sim, 1);
            cJSON *snapshot = snapshot_create(sim, false);
            cJSON *printed = json_builder_copy_round_trip(snapshot);
            assert_descendants_readable(sim, schema, "", printed);
            cJSON_Delete(printed);
            cJSON_Delete(snapshot);
        }
        cJSON_Delete(schema);
        free_simulation(sim);
    }
}

static void assert_same_keys(const cJSON *expected, const cJSON *actual) {
    assert_int_equal(cJSON_GetArraySize(actual), cJSON_GetArraySize(expected));
    const cJSON *member = actual->child;
    for (const cJSON *other = expected->child; other; other = other->next, member = member->next) {
        assert_string_equal(member->string, other->string);
        if (cJSON_IsObject(other)) assert_same_keys(other, member);
    }
}

TEST(the_schema_has_no_key_that_a_snapshot_lacks) {
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        sim_state *sim = run_simulation(scenarios[i], 1);
        cJSON *schema = snapshot_schema_create(sim->scenario, &(scenario_invalid_parts){});
        cJSON *snapshot = snapshot_create(sim, false);
        assert_same_keys(snapshot, schema);
        cJSON_Delete(snapshot);
        cJSON_Delete(schema);
        free_simulation(sim);
    }
}

static int allocation_count;

static void *count_allocation(size_t size) {
    allocation_count++;
    return malloc(size);
}

static int count_json_allocations(int object_count, const char *path) {
    const string_buffer json =
        string_buffer_format("{'hero': {}, 'fog': {}, 'objects': [{'id': 'crate', 'shape': 'crate', 'pieces': 2,"
                             " 'scatter': {'count': %d, 'area': [20, 20]}}]}",
                             object_count);
    sim_state *sim = run_simulation(json.text, 1);
    const snapshot_filter filter = snapshot_make_filter(sim->scenario, path);
    allocation_count = 0;
    cJSON_InitHooks(&(cJSON_Hooks){count_allocation, free});
    cJSON *value = snapshot_read_value(sim, &filter);
    cJSON_InitHooks(nullptr);
    assert_non_null(value);
    cJSON_Delete(value);
    free_simulation(sim);
    return allocation_count;
}

TEST(reading_a_value_builds_no_json_for_other_objects) {
    const char *const paths[] = {"fog.radius", "hash.shatter", "baking", "objects.crate#1.state", "events"};
    for (int i = 0; i < COUNT_OF(paths); i++)
        assert_int_equal(count_json_allocations(200, paths[i]), count_json_allocations(2, paths[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_of_every_frame_is_readable_alone_and_is_in_the_schema),
        cmocka_unit_test(the_schema_has_no_key_that_a_snapshot_lacks),
        cmocka_unit_test(reading_a_value_builds_no_json_for_other_objects),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
