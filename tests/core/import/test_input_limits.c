/* Input over a limit is rejected before it is processed. */
#include "core/import/image/image_decode.h"
#include "core/import/level/tile_array.h"
#include "core/json/field_reader.h"
#include "tests/support/testing.h"

#include <stdio.h>

/* Returns `prefix`, `count` copies of `item` joined by `separator`, and `suffix`. The caller frees it. */
static char *repeat_text(const char *prefix, const char *item, const char *separator, int count, const char *suffix) {
    char *text =
        MEM_NEW(char, strlen(prefix) + (strlen(item) + strlen(separator)) * (size_t)count + strlen(suffix) + 1);
    char *cursor = stpcpy(text, prefix);
    for (int i = 0; i < count; i++) cursor = stpcpy(stpcpy(cursor, i ? separator : ""), item);
    stpcpy(cursor, suffix);
    return text;
}

static error_info get_load_error(const char *json) {
    error_info error = {};
    scenario_free(try_load_scenario(json, nullptr, &error));
    return error;
}

TEST(a_list_loads_at_its_limit_and_is_rejected_above_it) {
    const struct {
        const char *prefix, *item, *separator, *suffix;
        int limit;
        const char *message;
    } lists[] = {
        {"{'observers': [", "{'path': [[0, 0]]}", ",", "]}", 10'000, "10001 observers are over the limit of 10000"},
        {"{'map': {'rows': ['.'], 'rooms': [", "[0, 0, 1, 1]", ",", "]}}", 10000, "10001 rooms are over the limit"},
        {"{'map': {'rows': [", "'.'", ",", "]}}", 4096, "a map of 1 x 4097 is over the limit"},
        {"{'objects': [", "{'shape': 'crate', 'pieces': 5000}", ",", "]}", 40,
         "objects.40: this takes the pieces over"},
        {"{'weather': {'schedule': [", "{'preset': 'fog'}", ",", "]}}", 100000, "100001 entries are over the limit"},
        {"{'duration': 1.", "0", "", "}", 61, "1:14: this number is over the limit of 63 characters"},
    };
    for (int i = 0; i < COUNT_OF(lists); i++) {
        for (int excess = 0; excess <= 1; excess++) {
            char *json = repeat_text(lists[i].prefix, lists[i].item, lists[i].separator, lists[i].limit + excess,
                                     lists[i].suffix);
            const error_info error = get_load_error(json);
            assert_int_equal(error.kind, excess ? ERROR_INPUT : ERROR_NONE);
            if (excess) assert_contains(error.message, lists[i].message);
            free(json);
        }
    }
}

TEST(a_duration_may_not_have_more_frames_than_the_limit) {
    assert_int_equal(get_load_error("{'dt': 0.25, 'duration': 249999.75}").kind, ERROR_NONE);
    const error_info error = get_load_error("{'dt': 0.25, 'duration': 250000}");
    assert_contains(error.message, "duration: 250000 s at a dt of 0.25 is over the limit of 999,999 frames");
}

TEST(the_lists_of_a_scenario_share_a_limit) {
    json_document document;
    error_info error = {};
    mem_arena arena = {};
    scenario_spec spec;
    json_parse(&document, "a", "{\"objects\": [{}], \"prefabs\": {\"p\": {\"parts\": [{}]}}}", &error);
    field_reader reader = {.document = &document, .arena = &arena, .error = &error, .list_object_count = 499998};
    field_reader_read_document(&reader, &scenario_spec_type, &spec);
    assert_contains(error.message, "prefabs.p.parts: this takes the entries of all lists over the limit of 500,000");
    field_reader_free(&reader);
    arena_free(&arena);
    json_free(&document);
}

TEST(textures_share_a_limit_on_their_pixels) {
    file_contents file;
    image_buffer first, last;
    error_info error = {};
    assert_true(file_read("scenarios/assets/glaze.png", &file, &error));
    assert_true(image_decode("a", file.bytes, file.size, 0, &first, &error));
    const long max_previous_pixels = 4L * 8192 * 8192 - (long)first.width * first.height;
    assert_true(image_decode("a", file.bytes, file.size, max_previous_pixels, &last, &error));
    assert_false(image_decode("a", file.bytes, file.size, max_previous_pixels + 1, &(image_buffer){}, &error));
    assert_contains(error.message, "over the limit of 4 times 8192 x 8192");
    image_free(&first);
    image_free(&last);
    mem_free(file.bytes);
}

TEST(only_integer_tile_arrays_are_stripped_and_offsets_are_preserved) {
    const char *const cases[][2] = {
        {"{\"data\" : [ 1,\r\n4294967295 ], \"px\": [1]}", "{\"data\" : [   \r\n           ], \"px\": [1]}"},
        {"{\"name\": \"\\\"data\\\": [1]\"}", nullptr},
        {"{\"data\": [4294967296], \"intGridCsv\": [1.0]}", nullptr},
        {"{\"data\": [1,], \"data\": [1 2], \"data\": [1", nullptr},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *stripped = tile_array_strip_all(cases[i][0]);
        assert_string_equal(stripped, cases[i][cases[i][1] != nullptr]);
        mem_free(stripped);
    }
    uint32_t values[2];
    assert_int_equal(tile_array_read_values(cases[0][0] + 1, values, 2), 2);
    assert_true(values[0] == 1 && values[1] == UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_loads_at_its_limit_and_is_rejected_above_it),
        cmocka_unit_test(a_duration_may_not_have_more_frames_than_the_limit),
        cmocka_unit_test(the_lists_of_a_scenario_share_a_limit),
        cmocka_unit_test(textures_share_a_limit_on_their_pixels),
        cmocka_unit_test(only_integer_tile_arrays_are_stripped_and_offsets_are_preserved),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
