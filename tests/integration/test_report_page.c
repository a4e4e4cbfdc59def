/* The report page in headless Chromium: its filter, its images and its treatment of text. */
#include "tests/support/browser.h"
#include "tests/support/room_fixture.h"

#define MARKUP_NAME "<img src=x onerror=throw+1>"

/* `room` passes, the drawing of MARKUP_NAME has changed, and so has the simulation of `zone`. */
static int setup_page(void **state) {
    if (room_setup(state) != 0) return -1;
    run_checked("cd scenarios && cp room.json zone.json && cp room.json '" MARKUP_NAME
                ".json' && cd .. && fogsim approve");
    write_json("scenarios/" MARKUP_NAME ".json", ROOM_SCENARIO(", 'seed': 5"));
    write_json("scenarios/zone.json", ROOM_SCENARIO(", 'events': [{'at': 0.1, 'set': {'fog.radius': 1}}]"));
    assert_output_contains("fogsim test --report report", 1, "2 of 3 scenarios failed");
    browser_start(path_canonicalize("profile").text);
    browser_open_page(path_format("file://%s", path_canonicalize("report/index.html").text).text);
    return 0;
}

static int teardown_page(void **state) {
    browser_stop();
    return sandbox_teardown(state);
}

/* Asserts that both the index and the sections show `expected_names`, which are separated by commas. */
static void assert_shown(const char *expected_names) {
    const char *const selectors[] = {"nav b", "section h2"};
    for (int i = 0; i < COUNT_OF(selectors); i++)
        assert_string_equal(
            browser_evaluate_script("[...document.querySelectorAll('%s')].filter(node => "
                                    "node.checkVisibility()).map(node => node.firstChild.data.trim()).join()",
                                    selectors[i]),
            expected_names);
}

static void set_filter_text(const char *text) {
    browser_evaluate_script("select('nav input').value = '%s'; select('nav input').dispatchEvent(new Event('input'))",
                            text);
}

static void toggle_tag(const char *reason) {
    browser_evaluate_script("select('nav button.%s').click()", reason);
}

TEST(a_name_with_markup_is_shown_as_text) {
    assert_shown("zone," MARKUP_NAME ",room");
    assert_string_equal(browser_evaluate_script("String(select('img[onerror]'))"), "null");
}

TEST(the_filter_needs_every_word_in_a_name_or_a_message) {
    set_filter_text("ROOM");
    assert_shown("room");
    set_filter_text(" radius  zo ");
    assert_shown("zone");
    set_filter_text("radius room");
    assert_shown("");
    assert_string_equal(browser_evaluate_script("select('nav output').value"), "0 of 3 shown");
    set_filter_text("");
}

TEST(the_filter_needs_any_selected_tag) {
    toggle_tag("simulation");
    assert_shown("zone");
    toggle_tag("none");
    assert_shown("zone,room");
    toggle_tag("simulation");
    assert_shown("room");
    toggle_tag("none");
}

TEST(a_phone_shows_the_slider_without_horizontal_scrolling) {
    browser_resize_viewport(390, 844);
    browser_evaluate_script("select('.slider').scrollIntoView(); select('.slider img').decode()");
    assert_string_equal(browser_evaluate_script("String(select('.slider img').naturalWidth)"), "160");
    assert_string_equal(browser_evaluate_script("String(document.documentElement.scrollWidth <= 390)"), "true");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_with_markup_is_shown_as_text),
        cmocka_unit_test(the_filter_needs_every_word_in_a_name_or_a_message),
        cmocka_unit_test(the_filter_needs_any_selected_tag),
        cmocka_unit_test(a_phone_shows_the_slider_without_horizontal_scrolling),
    };
    return cmocka_run_group_tests(tests, setup_page, teardown_page);
}
