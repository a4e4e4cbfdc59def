/* Parsing and playback of recorded tracks. */
#include "core/import/track/track_csv.h"
#include "tests/support/testing.h"

/* A wall in the center column, with a gap in the last row. */
static const map_grid divided_map = {{0, 0, 5, 3}, (const uint8_t[]){0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}};

static recorded_track try_read_track(const char *text, const map_grid *map, error_info *error) {
    recorded_track track;
    track_csv_read("a.csv", (file_contents){(char *)text, strlen(text)}, &TRACK_DEFAULT_FORMAT, map, &track,
                   &(track_warnings){}, error);
    return track;
}

static recorded_track read_track(const char *text, const map_grid *map) {
    error_info error = {};
    const recorded_track track = try_read_track(text, map, &error);
    assert_string_equal(error.message, "");
    return track;
}

static void assert_position(const recorded_track *track, double seconds, double x, double z) {
    assert_near(track_interpolate_sample(track, seconds).position.x, x, 1e-5);
    assert_near(track_interpolate_sample(track, seconds).position.z, z, 1e-5);
}

TEST(csv_dialects_parse_to_the_same_track) {
    const char *const texts[] = {
        "t,x,z,facing\n0,1.5,2,-90\n0.25,3,-4,10\n",
        "\xef\xbb\xbft,x,z,facing\r\n0,1.5,2,-90\r\n0.25,3,-4,10",
        "t,x,z,facing\n0,0.0000000000000000000000000000000000000000000000000000000000000000015e66,2,-90\n0.25,3,-4,10",
        "t,x,z,facing\r0,1.5,2,-90\r0.25,3,-4,10\r",
        "\n,,,\nt,x,z,facing\n\n0,1.5,2,-90\n , ,,\n0.25,3,-4,10,,\n\n",
        "Facing, Z, T, X\n270, 2, 0, 1.5\n10, -4, 2.5E-1, +3\n",
        "sep=;\nt;x;z;facing\n0;1,5;2;-90\n0,25;3;-4;10\n",
        "t\tx\tz\tfacing\n0\t1,5\t2\t-90\n0,25\t3\t-4\t10\n",
        "\"t\",\"x\",\"z\",\"facing\"\n\"0\",\"1,5\",\"2\",\"-90\"\n\"0,25\",\"3\",\"-4\",\"10\"\n",
        "Run 7, again\n2024-05-01\n# t,x,z,facing\n0,1.5,2,-90\n# rest\n0.25,3,-4,10\n",
        "t,x,y,z,facing,note\n0,1.5,9,2,-90,\"a, \"\"b\"\"\nc\"\n0.25,3,9,-4,10\n",
    };
    for (int i = 0; i < COUNT_OF(texts); i++) {
        const recorded_track track = read_track(texts[i], nullptr);
        assert_true(track.samples.count == 2 && track.has_facing && track_get_end_time(&track) == 0.25);
        assert_position(&track, 0, 1.5, 2);
        assert_position(&track, 0.25, 3, -4);
        assert_near(track_interpolate_sample(&track, 0.125).facing, -40, 0);
        mem_free(track.samples.items);
    }
}

TEST(an_invalid_track_reports_the_line_and_the_cause) {
    const char *const invalid_cases[][2] = {
        {"t,x,z\r\n0,0,0\r\n\r\n2,0,0\r\n1.5,0,0", "a.csv:5: time goes backwards, from 2 to 1.5"},
        {"t,x,z,facing,note\n2,0,0,0,\"a\nb\"\n1,0,0,0", "a.csv:4: time goes backwards"},
        {"0,1,1,0\n1,2,1,0", "a.csv:1: expected a row that names the columns"},
        {"0,1,1\nt,x,z\n1,2,1", "expected a row that names the columns"},
        {"t,x,y,facing\n0,0,0,0", "no column \"z\""},
        {"t,x,z,X\n0,0,0,0", "two columns are named \"x\""},
        {"t,x,z,yaw\n0,0,0,0", "give \"yaw\" that name"},
        {"t,x,z\n", "no rows"},
        {"t,x,z\n0,5,1,0", "a.csv:2: this row has 4 values and the header 3; with decimal commas"},
        {"t,x,z,facing\n0,1,1", "a.csv:2: facing is missing"},
        {"t,x,z\n#N/A,1,1", "t: expected a number, found \"#N/A\""},
        {"t,x,z\n0,nan,1", "x: expected a number"},
        {"t;x;z\n0,5;1;1\n1.234;1;1", "a.csv:3: \"1.234\" has a . where line 2 has a ,"},
        {"t,x,z\n1700000000,1,1", "seconds from the start"},
        {"t,x,z,facing,note\n0,1,1,0,\"a\n1,1,1,0,b", "a.csv:2: a quote in this row is never closed"},
        {"t,x,z\n0,1,1\n1,1.8,1", "a.csv:3: [1.8, 1] is in a wall"},
        {"t,x,z\n0,64,16", "[64, 16] is outside the map"},
    };
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        error_info error = {};
        mem_free(try_read_track(invalid_cases[i][0], &divided_map, &error).samples.items);
        assert_contains(error.message, invalid_cases[i][1]);
    }
}

TEST(a_track_interpolates_position_and_facing) {
    const recorded_track track = read_track("t,x,z,facing\n1,0,0,170\n3,4,2,-150\n3,9,9,0\n4,9,9,0", nullptr);
    assert_position(&track, 0, 0, 0);
    assert_position(&track, 1.5, 1, 0.5);
    assert_near(track_interpolate_sample(&track, 2).facing, -170, 0);
    assert_position(&track, 3, 9, 9);
    assert_position(&track, 99, 9, 9);
    assert_near(track_interpolate_sample(&track, 99).distance, sqrt(20), 1e-12);
    mem_free(track.samples.items);
}

TEST(playback_never_enters_a_wall) {
    const recorded_track track = read_track("t,x,z\n0,1.7,1\n1,1,0\n2,3,0", &divided_map);
    assert_position(&track, 0, 1.5, 1);
    assert_position(&track, 1.99, 1, 0);
    assert_position(&track, 2, 3, 0);
    mem_free(track.samples.items);

    rng_state rng = {31, 0};
    recorded_track random_track = {};
    while (random_track.samples.count < 300)
        track_append_sample(&random_track, &divided_map, random_track.samples.count,
                            (ground_point){6 * rng_next_unit(&rng) - 1, 4 * rng_next_unit(&rng) - 1}, 0);
    for (int i = 0; i < 300; i++)
        assert_position(&random_track, i, random_track.samples.items[i].position.x,
                        random_track.samples.items[i].position.z);
    for (int i = 0; i < 9000; i++)
        assert_false(
            map_is_wall(&divided_map, point_to_cell(track_interpolate_sample(&random_track, i / 30.0).position)));
    mem_free(random_track.samples.items);
}

TEST(stride_and_default_facing_follow_the_motion) {
    const recorded_track track = read_track("t,x,z\n0,0,0\n1,0,-2\n2,-2,-2\n4,-2,-2", nullptr);
    const actor_params params = {.track = &track, .turn_rate = 10};
    actor_state hero = actor_make_state(&params, 0);
    assert_near(hero.facing, 90, 1e-6);
    for (int i = 0; i < 120; i++) actor_step(&hero, &params, 1.0 / 60);
    assert_near(hero.facing, 180, 0.01);
    assert_near(hero.distance.total, 4, 1e-9);
    assert_true(hero.stride_weight > 0.99 && !hero.has_arrived);
    for (int i = 0; i < 120; i++) actor_step(&hero, &params, 1.0 / 60);
    assert_true(hero.stride_weight < 0.01 && hero.has_arrived);
    mem_free(track.samples.items);
}

#define RECORDED "'track': 'scenarios/vault-run.csv'"

TEST(an_observer_track_uses_scenario_time) {
    sim_state *sim = run_simulation(
        "{'duration': 'route', 'hero': {" RECORDED "}, 'observers': [{" RECORDED ", 'from': 1}], 'fog': {}}", 90);
    assert_near(sim->scenario->spec.duration, 12, 0);
    assert_near(sim->hero.position.z, 6.25, 1e-9);
    assert_near(point_compute_distance(sim->hero.position, sim->observers[0].actor.position), 0, 0);
    free_simulation(sim);
}

TEST(a_track_excludes_other_motion_keys) {
    const char *const overrides[] = {"hero.path=[[0,0]]",
                                     "hero.speed=1",
                                     "hero.loop=true",
                                     "hero.route=grid",
                                     "hero.facing=0",
                                     "observers.0.speed=1",
                                     "events=[{\"at\": 1, \"set\": {\"hero.speed\": 1}}]"};
    for (int i = 0; i < COUNT_OF(overrides); i++) {
        error_info error = {};
        assert_null(try_load_scenario("{'hero': {" RECORDED "}, 'observers': [{" RECORDED "}]}",
                                      (const char *[]){overrides[i], nullptr}, &error));
        assert_contains(error.message, "\"track\", which");
    }
}

#define LOG "'file': 'tests/fuzz/seeds/pixels.csv', 'columns': {'t': 'time', 'z': 'y'}"
#define LOG_UNITS "'scale': '1/16', 'offset': [-0.5, -0.5], 'time_scale': 0.001, 'time_origin': 'first'"

TEST(a_log_in_pixels_and_epoch_milliseconds_is_converted) {
    loaded_scenario *scenario = load_scenario("{'duration': 'route', 'hero': {'track': {" LOG ", " LOG_UNITS "}}}");
    assert_near(scenario->spec.duration, 1.5, 0);
    assert_false(scenario->track.has_facing);
    assert_position(&scenario->track, 0, 2, 10);
    assert_position(&scenario->track, 0.25, 2.5, 9);
    assert_position(&scenario->track, 1.5, 3, 4.25);
    scenario_free(scenario);
}

TEST(an_axis_and_the_facing_can_be_reversed) {
    loaded_scenario *scenario =
        load_scenario("{'hero': {'track': {'file': 'scenarios/vault-run.csv', 'scale': [2, -1], 'offset': [0, 20],"
                      " 'time_scale': '1/2', 'time_origin': -4, 'facing_scale': -1, 'facing_offset': 90}}}");
    const track_sample second = scenario->track.samples.items[1]; /* The row 1,3,8,90. */
    assert_near(second.seconds, 2.5, 0);
    assert_position(&scenario->track, 2.5, 6, 12);
    assert_near(second.facing, 0, 0);
    scenario_free(scenario);
}

TEST(a_log_in_unstated_units_or_columns_names_the_key_to_add) {
    const char *const invalid_cases[][2] = {
        {"hero.track=tests/fuzz/seeds/pixels.csv", "no column \"t\" among time, x, y, hp; name the one to use"},
        {"hero.track.columns.x=left", "no column \"left\" among time, x, y, hp"},
        {"hero.track.columns.facing=angle", "no column \"angle\""},
        {"hero.track.columns.z=X", "the column \"X\" is used for both x and z"},
        {"hero.track.time_origin=0", "\"time_origin\""},
        {"hero.track.scale=[1, 0]", "factors other than 0"},
        {"hero.track={\"scale\": 1}", "\"file\" is missing"},
        {"hero.track=[]", "expected a string, or {\"file\""},
        {"map.rows=[\"...\"]", "[40, 168] is outside the map"},
        {"hero.track.time_scale=1e-6", "only 0.00075 s apart"},
        {"hero.track.scale=1", "the rows are 750 apart in \"time\" on average; give the track a \"time_scale\""}};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        error_info error = {};
        assert_null(try_load_scenario("{'hero': {'track': {" LOG ", 'time_origin': 'first'}}}",
                                      (const char *[]){invalid_cases[i][0], nullptr}, &error));
        assert_contains(error.message, invalid_cases[i][1]);
    }
}

TEST(a_possible_thousands_separator_in_scaled_units_is_rejected) {
    const char *const cases[][2] = {{"t,x,z\n0,990,5\n1,\"1,056\",5", "a.csv:3: the , in \"1,056\" could be"},
                                    {"t;x;z\n0;990;5\n1;1.056;5", "a.csv:3: the . in \"1.056\" could be"},
                                    {"t;x;z\n0;990,5;5\n1;1,056;5", nullptr},
                                    {"t,x,z\n0,990,5\n1,1.056,5", nullptr}};
    track_format format = TRACK_DEFAULT_FORMAT;
    format.columns[TRACK_COLUMN_X].scale = 0.0625;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        error_info error = {};
        recorded_track track;
        const file_contents file = {(char *)cases[i][0], strlen(cases[i][0])};
        assert_int_equal(track_csv_read("a.csv", file, &format, nullptr, &track, &(track_warnings){}, &error),
                         !cases[i][1]);
        if (cases[i][1]) assert_contains(error.message, cases[i][1]);
        mem_free(track.samples.items);
    }
}

TEST(a_row_between_two_of_the_same_time_gets_a_warning_with_its_line) {
    const struct {
        const char *text, *expected_location, *expected_count;
    } cases[] = {{"t,x,z\n0,0,0\n1,1,0\n1,2,0\n\n# comment\n1,3,0\n2,4,0", "a.csv:4: this row", "(1 such row in"},
                 {"t,x,z\n0,0,0\n0,1,0\n0,2,0\n0,3,0\n1,0,0\n1,1,0\n1,2,0", "a.csv:3: this row", "(3 such rows in"},
                 {"t,x,z,facing\n0,0,0,0\n0,0,0,90\n0,0,0,180", "a.csv:3: this row", "(1 such row in"},
                 {"t,x,z\n0,0,0\n0,1,0\n0,1,0\n0,2,0", "a.csv:4: this row", "(1 such row in"},
                 {.text = "t,x,z\n0,0,0\n0,1,0\n1,2,0\n1,3,0"},
                 {.text = "t,x,z\n0,0,0\n0,0,0\n0,1,0\n0,1,0"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        recorded_track track;
        track_warnings warnings;
        const file_contents file = {(char *)cases[i].text, strlen(cases[i].text)};
        assert_true(track_csv_read("a.csv", file, &TRACK_DEFAULT_FORMAT, nullptr, &track, &warnings, &(error_info){}));
        if (cases[i].expected_location) {
            assert_contains(warnings.unsampled_rows.text, cases[i].expected_location);
            assert_contains(warnings.unsampled_rows.text, cases[i].expected_count);
        } else {
            assert_string_equal(warnings.unsampled_rows.text, "");
        }
        mem_free(track.samples.items);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_dialects_parse_to_the_same_track),
        cmocka_unit_test(an_invalid_track_reports_the_line_and_the_cause),
        cmocka_unit_test(a_track_interpolates_position_and_facing),
        cmocka_unit_test(playback_never_enters_a_wall),
        cmocka_unit_test(stride_and_default_facing_follow_the_motion),
        cmocka_unit_test(an_observer_track_uses_scenario_time),
        cmocka_unit_test(a_track_excludes_other_motion_keys),
        cmocka_unit_test(a_log_in_pixels_and_epoch_milliseconds_is_converted),
        cmocka_unit_test(an_axis_and_the_facing_can_be_reversed),
        cmocka_unit_test(a_log_in_unstated_units_or_columns_names_the_key_to_add),
        cmocka_unit_test(a_possible_thousands_separator_in_scaled_units_is_rejected),
        cmocka_unit_test(a_row_between_two_of_the_same_time_gets_a_warning_with_its_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
