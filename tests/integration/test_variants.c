/* `variants`: the names of cases, their goldens, their errors, and the sheets of --variant and --sweep. */
#include "cli/platform/path.h"
#include "core/base/string_buffer.h"
#include "tests/support/room_fixture.h"

#define SMALL_BASE \
    "{'abstract': true, 'duration': 0.05, 'size': [64, 48], 'hero': {}, 'fog': {'radius': 4}, 'hud': false," \
    " 'weather': {'schedule': [{'at': 0, 'preset': 'clear'}]}, 'golden': {'at': [0.05]}}"

static void write_variants(const char *variants) {
    run_checked("rm -f scenarios/room.json");
    write_json("scenarios/base.json", SMALL_BASE);
    write_json("scenarios/a.json",
               string_buffer_format("{'extends': 'base.json', 'golden': 'state',\n'variants': %s}", variants).text);
}

TEST(a_base_and_a_file_of_five_lines_give_twelve_tested_variants) {
    run_checked("rm scenarios/room.json");
    write_json("scenarios/base.json", SMALL_BASE);
    write_json("scenarios/night.json", "{'extends': 'base.json', 'variants': {\n"
                                       "  'fog.radius': [2, 3, 5],\n"
                                       "  'weather.schedule.0.preset': ['clear', 'rain'],\n"
                                       "  'camera.mode': ['follow', 'top']\n"
                                       "}}\n");
    assert_output_contains("fogsim approve", 0, "Approved 12 frames, 12 digests");
    assert_output_contains("fogsim test --junit junit.xml", 0, "12 scenarios passed");
    assert_string_equal(run_checked("grep -c '<testsuite name=\"night/camera.mode=' junit.xml"), "12\n");
    assert_string_equal(run_checked("md5sum golden/night/*/*.png | cut -c1-32 | sort -u | wc -l"), "12\n");
    run_checked("fogsim run scenarios/base.json --at 0.05 --set fog.radius=5 --set weather.schedule.0.preset=rain "
                "--set camera.mode=top --out expected.png && "
                "cmp expected.png golden/night/camera.mode=top,fog.radius=5,weather.schedule.0.preset=rain/*.png");
}

TEST(names_are_safe_distinct_and_independent_of_the_other_values) {
    write_variants("{'hud.title': ['a', 'A', '../a', '', 'a.', 'é', 'a,b=c'], 'size': [[8, 6]], 'dt': [0.050]}");
    run_checked("fogsim approve && ls golden/a >before");
    assert_string_equal(run_checked("grep -Ecx 'dt=0.05,hud.title=[-a-z0-9._]*[a-z0-9],size=8_6' before"), "7\n");
    assert_string_equal(run_checked("grep -c -e '=a,' -e '=a-a0a6a083,' before"),
                        "2\n"); /* The hash is a stored format. */
    write_variants("{'dt': [5e-2], 'size': [[8.0, 6]], 'hud.title': ['b', 'a,b=c', 'é', 'a.', '', '../a', 'A', 'a']}");
    assert_output_contains("fogsim test", 1, "1 of 8 scenarios failed");
}

TEST(a_failed_variant_has_commands_that_approve_and_draw_only_it) {
    write_variants("{'seed': [1, 2], 'fog.radius': [2, 3]}");
    const char *output = assert_output_contains("fogsim test --junit junit.xml", 1, "FAIL a/fog.radius=3,seed=2 ");
    assert_contains(output, "to draw it: fogsim run scenarios/a.json --variant fog.radius=3,seed=2\n");
    assert_contains(output, "To accept: fogsim approve scenarios/a.json --variant fog.radius=3,seed=2\n");
    assert_output_contains("cat junit.xml", 0, "fogsim run scenarios/a.json --variant fog.radius=3,seed=2");
    run_checked("fogsim approve scenarios/a.json --variant fog.radius=3,seed=2");
    assert_string_equal(run_checked("ls golden/a"), "fog.radius=3,seed=2\n");
    run_checked("fogsim test --variant a/fog.radius=3,seed=2");
    assert_output_contains("fogsim test --variant seed=2", 1, "1 of 2 scenarios failed");
    assert_output_contains("fogsim test --variant b/seed=2", 2, "matches no variant");
    assert_output_contains("fogsim inspect scenarios/a.json --at 0 --variant seed=2,fog.radius=3", 0, "\"radius\":3,");
    assert_output_contains("fogsim inspect scenarios/a.json --at 0", 0, "\"radius\":4,");
    assert_output_contains("fogsim inspect scenarios/a.json --variant seed=2", 2, "matches 2 of 4 variants");
}

TEST(variants_are_approved_from_a_report) {
    write_json("scenarios/room.json", ROOM_SCENARIO(", 'variants': {'fog.radius': [2, 4]}"));
    assert_output_contains("fogsim test --report report", 1, "2 scenarios failed");
    assert_output_contains("fogsim approve --from report", 0, "Approved 4 frames, 2 digests");
    run_checked("fogsim test");
}

TEST(only_the_goldens_of_removed_cases_are_pruned) {
    write_variants("{}");
    run_checked("fogsim approve");
    write_variants("{'seed': [1, 2, 3]}");
    run_checked("fogsim approve --prune --variant seed=1 && test -e golden/a/manifest.json && fogsim approve --prune");
    assert_string_equal(run_checked("ls golden/a"), "seed=1\nseed=2\nseed=3\n");
    run_checked("fogsim test --shard 1/2 && fogsim test --shard 2/2 && fogsim approve --prune --variant seed=1");
    static const char *const invalid_variants[] = {"{'seed': []}", "{'seed': [1}", "{'sede': [1]}"};
    for (int i = 0; i < COUNT_OF(invalid_variants); i++) {
        write_variants(invalid_variants[i]);
        assert_output_contains("fogsim approve --prune", 2, "Approved nothing; rejected 1\n");
    }
    write_variants("{'seed': [1, 3]}");
    assert_output_contains("fogsim test scenarios/a.json", 1, "golden/a/seed=2/manifest.json is orphaned");
    run_checked("fogsim approve scenarios/a.json --prune");
    assert_string_equal(run_checked("ls golden/a"), "seed=1\nseed=3\n");
    run_checked("mv scenarios/a.json scenarios/b.json && fogsim approve --prune");
    assert_string_equal(run_checked("ls golden"), "b\n");
}

TEST(no_golden_of_an_invalid_file_is_orphaned) {
    static const char *const invalid_members[] = {"'varients': {'seed': [1, 2]}", "'sede': 1",
                                                  "'variants': {'seed': [1, 2.5]}",
                                                  "'variants': {'weather.schedule.0.persett': ['rain']}"};
    static const char *const approved_variants[] = {"{}", "{'seed': [1, 2]}"};
    for (int i = 0; i < COUNT_OF(approved_variants); i++) {
        write_variants(approved_variants[i]);
        run_checked("fogsim approve --prune && find golden -type f >approved");
        for (int j = 0; j < COUNT_OF(invalid_members); j++) {
            write_json(
                "scenarios/a.json",
                string_buffer_format("{'extends': 'base.json', 'golden': 'state', %s}", invalid_members[j]).text);
            assert_null(strstr(assert_output_contains("fogsim test", 2, "ERROR a"), "orphaned"));
            assert_output_contains("fogsim approve scenarios scenarios/a.json --prune", 2, "rejected 1");
            run_checked("ls $(cat approved)");
        }
    }
}

TEST(null_for_a_key_of_an_absent_section_changes_nothing) {
    write_json("a.json", "{'hud': false}");
    run_checked("fogsim inspect a.json --resolved >expected");
    static const char *const paths[] = {"shatter.pieces", "hud.title", "hero.torch.range", "weather.presets.rain.sun"};
    for (int i = 0; i < COUNT_OF(paths); i++)
        run_checked("fogsim inspect a.json --resolved --set %s=null | cmp - expected", paths[i]);
    assert_output_contains("fogsim validate a.json --set shatter.peices=null", 2, "unknown key");
    assert_output_contains("fogsim validate a.json --set objects.pot.yaw=null", 2, "no entry of the list");
    assert_output_contains("fogsim inspect a.json --resolved --set shatter.lifetime=null", 0, "\"shatter\"");
}

TEST(cases_that_load_as_the_same_scenario_get_a_warning) {
    static const char *const commands[] = {
        "approve --set seed=3 --golden other", "test --set seed=3 --golden other",
        "bench --no-render --repeat 1 --set seed=3 scenarios",
        "run scenarios/a.json --at 0 --sweep objects.b.yaw=1,2 --sweep objects.0.yaw=3"};
    write_variants("{'seed': [1, 2]}, 'objects': [{'id': 'b', 'shape': 'box'}]");
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_string_equal(run_checked("fogsim %s 2>&1 | grep -c 'warning: .* are the same scenario'", commands[i]),
                            "1\n");
    assert_string_equal(
        run_checked("cp scenarios/a.json scenarios/b.json && fogsim approve --set fog.radius=1 2>&1 >/dev/null"), "");
}

TEST(an_invalid_definition_is_reported_once_at_its_location) {
    static const char *const cases[][2] = {
        {"[]", "a.json:2:1: variants: expected an object"},
        {"{'seed': 3}", "a.json:2:14: variants.seed: expected a list of one or more values, found 3"},
        {"{'fog.raduis': [1, 2]}",
         "a.json:2:14: variants.fog.raduis: unknown key \"raduis\"; did you mean \"radius\"?"},
        {"{'seed': [1, 1.0]}", "a.json:2:26: variants.seed.1: an earlier value has the same name, seed=1"},
        {"{'seed': [1, 2], 'fog.radius': [1, -1]}", "a.json:2:48: fog.radius: expected a number"},
        {"{'weather.schedule.2.at': [1, 2]}", "a.json:2:14: the list has 1 entries"},
        {"{'abstract': [true]}", "a.json:2:14: variants.abstract: only a scenario file can set this key"},
        {"{'extends': ['base.json']}", "a.json:2:14: variants.extends: only a scenario file can set this key"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_variants(cases[i][0]);
        assert_contains(assert_output_contains("fogsim validate scenarios/a.json", 2, cases[i][1]), "1 error in");
        assert_output_contains("fogsim test", 2, cases[i][1]);
    }
}

TEST(the_number_of_combinations_is_limited_without_overflow) {
    string_buffer axes = {};
    for (int i = 0; i < 16; i++) string_buffer_append(&axes, ",", "'a%d': [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]", i);
    write_variants(string_buffer_format("{%s}", axes.text).text); /* 2^64 combinations. */
    assert_output_contains("fogsim test", 2, "combinations are over the limit of 1000");
}

TEST(an_abstract_file_may_be_incomplete) {
    write_json("scenarios/base.json", "{'abstract': true, 'duration': 'route'}");
    write_json("scenarios/a.json", "{'extends': 'base.json', 'hero': {'path': [[0, 0], [1, 0]]}, 'golden': 'state'}");
    run_checked("rm scenarios/room.json && fogsim validate scenarios/* && fogsim approve scenarios/*");
    assert_string_equal(run_checked("ls golden"), "a\n");
    assert_output_contains("fogsim test scenarios/base.json", 2, "every file is \"abstract\"");
    assert_output_contains("fogsim validate scenarios/base.json --set sede=1", 2, "unknown key");
}

TEST(a_variant_may_change_the_fog_mode_of_its_own_file) {
    write_json("a.json", "{'variants': {'fog.mode': ['grid', 'rooms']}, 'fog': {'radius': 3}, 'hero': {}, 'map': "
                         "{'generate': {'rooms': 2}}}");
    assert_output_contains("fogsim validate a.json --quality high", 0, "a.json: valid, with 2 variants");
    assert_output_contains("cat a.json | fogsim test /dev/stdin", 2, "save it as a file");
    assert_output_contains("cat a.json | fogsim validate /dev/stdin", 2, "save it as a file");
}

TEST(null_in_a_variant_or_an_override_removes_a_key) {
    write_variants("{'fog': [null, {}]}");
    assert_null(strstr(run_checked("fogsim inspect scenarios/a.json --at 0 --variant fog=null"), "visible_cells"));
    run_checked("fogsim inspect scenarios/a.json --variant fog=null >variant && fogsim inspect scenarios/a.json --set "
                "fog=null | cmp - variant");
    assert_output_contains("fogsim validate scenarios/a.json --set fgo=null", 2, "unknown key");
}

TEST(bench_measures_each_variant_and_accepts_a_new_one) {
    write_variants("{'duration': [0.05, 0.1]}");
    const char *output = run_checked("fogsim bench scenarios --no-render --repeat 1 --json base.json");
    assert_contains(output, "a/duration=0.05: 3 frames");
    assert_contains(output, "a/duration=0.1: 6 frames");
    write_variants("{'duration': [0.05, 0.2]}");
    run_checked("sed -i 's/\"total_ms\":.*/\"total_ms\": 1e9,/' base.json");
    output = run_checked("fogsim bench scenarios --no-render --baseline base.json");
    assert_contains(output, "new  a/duration=0.2: it is not in base.json");
    assert_contains(output, "not measured now: a/duration=0.1\n");
    assert_output_contains("fogsim bench scenarios --no-render --repeat 1 --baseline base.json --variant duration=0.2",
                           1, "nothing was compared");
}

/* Returns the pixel index at which `sheet` contains `cell`, or -1. */
static int find_cell(const image_buffer *sheet, const image_buffer *cell) {
    const size_t row_size = 4 * (size_t)cell->width;
    for (int y = 0; y + cell->height <= sheet->height; y++) {
        for (int x = 0; x + cell->width <= sheet->width; x++) {
            int row = 0;
            while (row < cell->height && memcmp(&sheet->pixels[4 * ((y + row) * sheet->width + x)],
                                                &cell->pixels[(size_t)row * row_size], row_size) == 0)
                row++;
            if (row == cell->height) return y * sheet->width + x;
        }
    }
    return -1;
}

TEST(each_cell_of_a_sheet_equals_a_single_run) {
    static const char *const offsets[] = {"[0,7,5]", "[3,4,4]", "[0,9,1]"};
    write_json("a.json", "{'extends': 'scenarios/room.json', 'variants': {'fog.radius': [2, 5]}}");
    run_checked("fogsim run a.json --at 0.5 --sweep fog.radius=2,5 --sweep 'camera.offset=[0,7,5],[3,4,4],[0,9,1]' "
                "--out sheet.png --jobs 1");
    run_checked("fogsim run a.json --at 0.5 --variant all --sweep 'camera.offset=[0,7,5],[3,4,4],[0,9,1]' --out "
                "variants.png --jobs 2");
    run_checked("cmp sheet.png variants.png");
    image_buffer sheet = read_png("sheet.png");
    int previous_index = -1;
    for (int i = 0; i < 2 * COUNT_OF(offsets); i++) {
        const int column = i % COUNT_OF(offsets);
        run_checked("fogsim run a.json --at 0.5 --set fog.radius=%d --set 'camera.offset=%s' --out cell.png",
                    i < COUNT_OF(offsets) ? 2 : 5, offsets[column]);
        image_buffer cell = read_png("cell.png");
        const int index = find_cell(&sheet, &cell);
        assert_true(index > previous_index);
        assert_int_equal(index / sheet.width == previous_index / sheet.width, column > 0);
        previous_index = index;
        image_free(&cell);
    }
    image_free(&sheet);
}

TEST(a_sheet_rejects_flags_that_would_falsify_its_labels) {
    static const char *const cases[][2] = {
        {"--sweep seed=1,2", "add --at T"},
        {"--variant all", "selects 2 variants; name one, such as fog.radius=2"},
        {"--at 0 --variant fog.radius=9", "matches 0 of 2 variants"},
        {"--at 0 --variant all --set fog.radius=1", "--set would override fog.radius"},
        {"--at 0 --variant all --variant all", "given twice"},
        {"--at 0 --sweep seed=1,2 --set seed=3", "--set changes the same path"},
        {"--at 0 --sweep dt=0.1,0.2 --dt 0.1", "--dt would override it"},
        {"--at 0 --sweep fog.radius=1,-1", "a.json: --sweep fog.radius=-1: fog.radius: expected"},
        {"--at 0 --sweep seed=1,2 --versus fog.radius=1", "cannot be used together"},
        {"--at 0 --sweep seed=$(seq -s, 101)", "over the limit of 100"},
        {"--at 0 --variant all --set fog={}", "--set would override fog.radius"},
        {"--at 0 --sweep fog.radius=1,2 --sweep fog={},null", "sweep a section before its keys"},
        {"--at 0 --sweep fog={},null --set fog.radius=1", "--set changes the same path"},
        {"--at 0 --sweep size.0=40,50 --size 64x64", "--size would override it"},
        {"--at 0 --versus fog.radius=1 --versus fog={}", "this path is given twice"},
        {"--at 0 --versus seed=1 --versus seed=2", "--versus seed=2: this path is given twice"},
    };
    write_json("a.json", "{'extends': 'scenarios/room.json', 'variants': {'fog.radius': [2, 5]}}");
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_output_contains(string_buffer_format("fogsim run a.json %s", cases[i][0]).text, 2, cases[i][1]);
    assert_false(path_exists("out"));
    run_checked("fogsim run a.json --at 0 --set fog={} --sweep hero={} --sweep hero.speed=1 --sweep fog.radius=1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(a_base_and_a_file_of_five_lines_give_twelve_tested_variants),
        room_test(names_are_safe_distinct_and_independent_of_the_other_values),
        room_test(a_failed_variant_has_commands_that_approve_and_draw_only_it),
        room_test(variants_are_approved_from_a_report),
        room_test(only_the_goldens_of_removed_cases_are_pruned),
        room_test(no_golden_of_an_invalid_file_is_orphaned),
        room_test(null_for_a_key_of_an_absent_section_changes_nothing),
        room_test(cases_that_load_as_the_same_scenario_get_a_warning),
        room_test(an_invalid_definition_is_reported_once_at_its_location),
        room_test(the_number_of_combinations_is_limited_without_overflow),
        room_test(an_abstract_file_may_be_incomplete),
        room_test(a_variant_may_change_the_fog_mode_of_its_own_file),
        room_test(null_in_a_variant_or_an_override_removes_a_key),
        room_test(bench_measures_each_variant_and_accepts_a_new_one),
        room_test(each_cell_of_a_sheet_equals_a_single_run),
        room_test(a_sheet_rejects_flags_that_would_falsify_its_labels),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
