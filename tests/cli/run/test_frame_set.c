/* The JSON form of a set of frames. */
#include "cli/run/frame_set.h"
#include "tests/support/testing.h"

TEST(a_frame_set_round_trips_through_compact_json) {
    const int frames[] = {1, 2, 3, 10, 20, 30, 31};
    frame_set expected = {}, actual = {};
    for (int i = 0; i < COUNT_OF(frames); i++) frame_set_add(&expected, frames[i], LAYER_COLOR);
    frame_set_add(&expected, MAX_FRAMES, LAYER_IDS);
    cJSON *json = frame_set_to_json(&expected);
    char *text = cJSON_PrintUnformatted(json);
    assert_string_equal(text, "{\"color\":[[1,3,1],[10,30,10],[31,31,1]],\"ids\":[[999999,999999,1]]}");
    cJSON *malformed = cJSON_Parse("{\"fog\": [[1, 5, 0], [0, 5, 1], [1, 1e9, 1], [4], \"x\"], \"wet\": 3}");
    frame_set_add_json(&actual, json);
    frame_set_add_json(&actual, malformed);
    assert_int_equal(actual.count, expected.count);
    assert_memory_equal(actual.items, expected.items, (size_t)expected.count);
    cJSON_Delete(malformed);
    cJSON_Delete(json);
    free(text);
    free(expected.items);
    free(actual.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_set_round_trips_through_compact_json),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
