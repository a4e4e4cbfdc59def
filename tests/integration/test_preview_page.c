/* The page of `fogsim preview` in headless Chromium. The tests share one browser, one server and one page, in order. */
#include "cli/platform/path.h"
#include "tests/support/browser.h"
#include "tests/support/preview_client.h"
#include "tests/support/sandbox.h"

#define SCENARIO_NAME "<i>it's.json"
#define SCENARIO_ARGUMENT "\"" SCENARIO_NAME "\""
#define IS_IDLE "select('#viewer').ariaBusy == 'false'"

static constexpr int KEY_SPACE = 32;
static constexpr int KEY_LEFT = 37;
static constexpr int KEY_RIGHT = 39;

static preview_process server;

static void write_scenario(const char *hero) {
    write_json(
        SCENARIO_NAME,
        string_buffer_format(
            "{'size': [160, 90], 'duration': 4, 'map': {'rows': ['#########', '#.......#', '#.......#', '#########']},"
            " 'fog': {'radius': 3}, 'objects': [{'id': 'pot', 'shape': 'pot', 'position': [3, 2]}],\n"
            " 'hits': [{'at': 1, 'target': 'pot'}], 'events': [{'at': 3, 'set': {'hud.title': '<b>bold</b>'}}],\n"
            " 'hero': {'path': [[1, 1], [7, 1]], %s}}",
            hero)
            .text);
}

static int start_page(void **state) {
    if (sandbox_setup(state) != 0) return -1;
    write_scenario("'speed': 2");
    server = preview_start_server(SCENARIO_ARGUMENT " --at 2.5");
    browser_start(path_canonicalize("profile").text);
    browser_resize_viewport(1000, 600);
    browser_open_page(server.url.text);
    browser_wait_until(IS_IDLE);
    return 0;
}

static int stop_page(void **state) {
    browser_stop();
    preview_stop_server(&server);
    return sandbox_teardown(state);
}

static void enter_value(const char *selector, const char *value) {
    browser_evaluate_script(
        "select(`%s`).value = `%s`; ['input', 'change'].map(type => select(`%s`).dispatchEvent(new Event(type)))",
        selector, value, selector);
}

static void click_element(const char *selector) {
    browser_evaluate_script("select(`%s`).click()", selector);
}

/* Returns the text that the Copy button would copy in `format`. */
static string_buffer read_export(const char *format) {
    browser_wait_until(IS_IDLE);
    click_element(string_buffer_format("[data-format=%s]", format).text);
    return string_buffer_format("%s", browser_evaluate_script("select('#export-text').value"));
}

/* Compares the canvas with the file that the latest command has written. */
static void assert_canvas_equals_expected_file(void) {
    browser_wait_until(IS_IDLE);
    const char *base64 = browser_evaluate_script("select('#frame').toDataURL().split(',')[1]");
    write_file("canvas.txt", base64, strlen(base64));
    run_checked("base64 -d canvas.txt >canvas.png");
    image_buffer actual = read_png("canvas.png"), expected = read_png("expected.png");
    assert_int_equal(actual.width, expected.width);
    assert_int_equal(actual.height, expected.height);
    assert_memory_equal(actual.pixels, expected.pixels, (size_t)(actual.width * actual.height * actual.channels));
    image_free(&actual);
    image_free(&expected);
}

static void assert_canvas_equals_run(const char *flags) {
    run_checked("fogsim run " SCENARIO_ARGUMENT " %s --out expected.png", flags);
    assert_canvas_equals_expected_file();
}

TEST(a_slider_and_a_scrub_back_show_the_frame_of_run) {
    assert_string_equal(browser_evaluate_script("select('#frame').dataset.frame"), "150");
    for (int i = 0; i < 3; i++) browser_press_key("[data-path='fog.radius'] [type=range]", "ArrowRight", KEY_RIGHT);
    assert_string_equal(read_export("flags").text, "--set fog.radius=3.3");
    enter_value("#scrubber", "73");
    browser_press_key("#scrubber", "ArrowLeft", KEY_LEFT);
    assert_canvas_equals_run("--at 1.2 --set fog.radius=3.3");
}

TEST(a_saved_file_is_reloaded_and_an_error_leaves_the_last_good_frame) {
    enter_value("#search", "hero speed");
    write_scenario("'speed': 4");
    browser_wait_until(IS_IDLE " && select('[data-path=\"hero.speed\"] input').value == 4");
    assert_canvas_equals_run("--at 1.2 --set fog.radius=3.3");

    write_scenario("'<img src=x>': 4");
    browser_wait_until("select('#error').textContent.includes('unknown key')");
    assert_contains(browser_evaluate_script("select('#error').innerText"),
                    SCENARIO_NAME ":3:37: hero.<img src=x>: unknown key");
    assert_string_equal(browser_evaluate_script("select('#stale-badge').hidden"), "false");
    assert_canvas_equals_expected_file();

    write_scenario("'speed': 4");
    browser_wait_until("select('#error').hidden && select('#stale-badge').hidden");
    assert_canvas_equals_expected_file();
}

TEST(text_from_the_scenario_is_never_markup) {
    assert_string_equal(browser_evaluate_script("select('#name').innerText"), SCENARIO_NAME);
    assert_string_equal(browser_evaluate_script("[...select('#markers').children].map(marker => marker.title).join()"),
                        "1 s: hit pot,3 s: set {\"hud.title\":\"<b>bold</b>\"}");
    assert_string_equal(browser_evaluate_script("document.querySelectorAll('main img, b, i').length"), "0");
}

TEST(the_copied_command_reproduces_an_orbit_the_buttons_and_a_split_screen) {
    enter_value("#search", "hud.title");
    enter_value("[data-path='hud.title'] input", "it's $HOME \"a\"");
    browser_drag_mouse(300, 150, 100, -40);
    click_element("#clear-map");
    click_element("#split");
    click_element("#break-again");
    browser_wait_until("select('#frame').dataset.frame != 72");
    browser_press_key("#frame", " ", KEY_SPACE);
    assert_string_equal(browser_evaluate_script("select('#play').textContent"), "Play");
    enter_value("#scrubber", "100");
    const string_buffer command = read_export("command");
    assert_contains(command.text, "--set 'camera.offset=[-");
    assert_contains(
        command.text,
        "--set 'events.1={\"at\":1.2,\"do\":\"clear_map\"}' --set 'events.2={\"at\":1.2,\"do\":\"restore\"}' "
        "--set 'hits.1={\"at\":1.5,\"target\":\"pot\"}' --versus fog.radius=3.3");
    run_checked("%s --out expected.png", command.text);
    assert_canvas_equals_expected_file();
}

TEST(a_reload_retains_the_changes_the_view_and_the_time) {
    const string_buffer command = read_export("command");
    browser_open_page(server.url.text);
    assert_string_equal(read_export("command").text, command.text);
    assert_string_equal(browser_evaluate_script("select('#split').ariaPressed"), "true");
}

TEST(space_toggles_playback_after_a_click_on_a_button) {
    browser_evaluate_script("window.bounds = select('[data-format=json]').getBoundingClientRect()");
    const int x = (int)strtol(browser_evaluate_script("bounds.x + bounds.width / 2"), nullptr, 10);
    const int y = (int)strtol(browser_evaluate_script("bounds.y + bounds.height / 2"), nullptr, 10);
    browser_drag_mouse(x, y, 0, 0);
    assert_string_equal(browser_evaluate_script("select('[data-format=json]').ariaPressed"), "true");
    browser_press_key("body", " ", KEY_SPACE);
    assert_string_equal(browser_evaluate_script("select('#play').textContent"), "Pause");
    enter_value("#scrubber", "100");
}

TEST(the_copied_json_reproduces_a_layer_when_it_extends_the_scenario) {
    click_element("#split");
    enter_value("#layer", "fog");
    const string_buffer patch = read_export("json");
    const string_buffer scenario = string_buffer_format("{\"extends\": \"" SCENARIO_NAME "\",%s", patch.text + 1);
    write_file("patched.json", scenario.text, strlen(scenario.text));
    run_checked("fogsim run patched.json --at 100/60 --layers fog --out expected.png");
    assert_canvas_equals_expected_file();
}

TEST(a_rejected_value_is_an_error_until_it_is_reset) {
    enter_value("#search", "");
    enter_value("[data-path='fog.radius'] input", "-1");
    browser_wait_until("select('#error').textContent.includes('--set fog.radius=-1')");
    click_element("#reset-all");
    browser_wait_until("select('#error').hidden");
    assert_string_equal(read_export("flags").text, "");
}

TEST(a_split_screen_without_changes_shows_a_hint) {
    click_element("#split");
    browser_wait_until("!select('#split-hint').hidden");
    enter_value("[data-path='fog.radius'] input", "2");
    browser_wait_until("select('#split-hint').hidden");
}

TEST(a_search_lists_short_paths_first_and_explains_an_empty_result) {
    enter_value("#search", "hero color");
    assert_string_equal(browser_evaluate_script("select('.control').dataset.path"), "hero.color");
    enter_value("#search", "hero.model");
    assert_contains(browser_evaluate_script("select('#controls').textContent"), "can only be set in the scenario");
    enter_value("#search", "");
}

TEST(the_page_fits_a_phone) {
    browser_resize_viewport(360, 740);
    assert_string_equal(browser_evaluate_script("innerWidth == 360 && document.documentElement.scrollWidth <= 360"),
                        "true");
}

TEST(a_scenario_of_one_frame_has_no_playback) {
    write_json(SCENARIO_NAME, "{'size': [160, 90], 'duration': 0, 'hero': {}}");
    preview_stop_server(&server);
    server = preview_start_server(SCENARIO_ARGUMENT);
    browser_open_page(server.url.text);
    browser_wait_until(IS_IDLE);
    assert_string_equal(browser_evaluate_script("select('#play').disabled && select('#scrubber').disabled"), "true");
    assert_string_equal(browser_evaluate_script("select('#clock').textContent"), "0.02 / 0.02 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_and_a_scrub_back_show_the_frame_of_run),
        cmocka_unit_test(a_saved_file_is_reloaded_and_an_error_leaves_the_last_good_frame),
        cmocka_unit_test(text_from_the_scenario_is_never_markup),
        cmocka_unit_test(the_copied_command_reproduces_an_orbit_the_buttons_and_a_split_screen),
        cmocka_unit_test(a_reload_retains_the_changes_the_view_and_the_time),
        cmocka_unit_test(space_toggles_playback_after_a_click_on_a_button),
        cmocka_unit_test(the_copied_json_reproduces_a_layer_when_it_extends_the_scenario),
        cmocka_unit_test(a_rejected_value_is_an_error_until_it_is_reset),
        cmocka_unit_test(a_split_screen_without_changes_shows_a_hint),
        cmocka_unit_test(a_search_lists_short_paths_first_and_explains_an_empty_result),
        cmocka_unit_test(the_page_fits_a_phone),
        cmocka_unit_test(a_scenario_of_one_frame_has_no_playback),
    };
    return cmocka_run_group_tests(tests, start_page, stop_page);
}
