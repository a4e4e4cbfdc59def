/* The rule that an override from the page names no file. */
#include "cli/preview/override_guard.h"
#include "core/json/field_reader.h"
#include "core/scenario/spec.h"
#include "tests/support/testing.h"

static void assert_verdict(const char *override, bool is_expected_allowed) {
    char *text = requote_json(override);
    error_info error = {};
    if (override_guard_check(text, &error) != is_expected_allowed)
        fail_msg("%s is %s", text, is_expected_allowed ? "rejected" : "allowed");
    assert_int_equal(error.kind, is_expected_allowed ? ERROR_NONE : ERROR_INPUT);
    free(text);
}

TEST(a_file_is_rejected_at_its_key_and_inside_any_parent) {
    static const char *const overrides[] = {"extends=a",
                                            "map.file=a",
                                            "hud.font=a",
                                            "hero.model=a",
                                            "hero.track=a",
                                            "hero.track.file=a",
                                            "hero.track={'file': 'a'}",
                                            "observers.0.track=a",
                                            "observers.guard.model=a",
                                            "observers=[{}, {'model': 'a'}]",
                                            "textures.brick=a",
                                            "textures={'brick': 'a'}",
                                            "objects.0.texture=a.png",
                                            "objects.pot.inner_texture='a\\u002epng'",
                                            "objects.0={'\\u006dodel': 'a'}",
                                            "map.legend.#.faces.0.model=a",
                                            "map={'legend': {'.': {'corners': [{'texture': 'a.png'}]}}}",
                                            "map.entities.chest.model=a",
                                            "prefabs.a.parts=[{'model': 'a'}]",
                                            "prefabs={'description': {'parts': [{'model': 'a'}]}}",
                                            "hero={'speed': 1, 'model': 'a'}"};
    for (int i = 0; i < COUNT_OF(overrides); i++) assert_verdict(overrides[i], false);
}

TEST(what_the_tables_do_not_describe_is_rejected) {
    static const char *const overrides[] = {"variants={'hero.model': ['a']}",
                                            "variants.x.0=a",
                                            "events.0.set={'fog.radius': 1}",
                                            "events.0.set.hero.model=a",
                                            "hero.Model=a",
                                            "hero={'modle': 'a'}",
                                            "hero=[{'model': 'a'}]",
                                            "fog.radius.model=a",
                                            "fog.radius",
                                            "={}",
                                            ""};
    for (int i = 0; i < COUNT_OF(overrides); i++) assert_verdict(overrides[i], false);
}

TEST(other_values_are_allowed_even_if_they_look_like_paths) {
    static const char *const overrides[] = {"fog.radius=9",
                                            "fog=false",
                                            "hud.title=../a.png",
                                            "objects.pot.texture=brick",
                                            "camera.offset.1=12",
                                            "hero.track.scale=2",
                                            "weather.schedule=[{'at': 0, 'preset': 'rain'}]",
                                            "events.3={'at': 1, 'do': 'restore'}",
                                            "hits.0={'at': 1, 'target': 'a.b', 'description': 'a.png'}",
                                            "map.legend.b.light.color=#ff0000"};
    for (int i = 0; i < COUNT_OF(overrides); i++) assert_verdict(overrides[i], true);
}

/* Returns the number of fields at and below `type` whose description names a file format. */
static int check_described_fields(const field_type *type, const char *path) {
    static const char *const phrases[] = {"OBJ file", "JPEG file",     "AI file",
                                          "CSV file", "OpenType file", "scenario file"};
    if (type->item_type) return check_described_fields(type->item_type, string_buffer_format("%s0.", path).text);
    if (type->object_type) return check_described_fields(type->object_type, path);
    int count = 0;
    for (const field_descriptor *field = type->fields; field && field->key; field++) {
        if (field_find_descriptor(type, field_get_key(field)) != field) continue;
        const string_buffer field_path = string_buffer_format("%s%s", path, field_get_key(field));
        for (int i = 0; i < COUNT_OF(phrases); i++) {
            if (!strstr(field->help, phrases[i])) continue;
            assert_verdict(string_buffer_format("%s%s=a.b", field_path.text, field->type->item_type ? ".0" : "").text,
                           false);
            count++;
        }
        count += check_described_fields(field->type, string_buffer_format("%s.", field_path.text).text);
    }
    return count;
}

TEST(every_field_that_is_documented_as_a_file_is_rejected) {
    assert_true(check_described_fields(&scenario_spec_type, "") >= 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_rejected_at_its_key_and_inside_any_parent),
        cmocka_unit_test(what_the_tables_do_not_describe_is_rejected),
        cmocka_unit_test(other_values_are_allowed_even_if_they_look_like_paths),
        cmocka_unit_test(every_field_that_is_documented_as_a_file_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
