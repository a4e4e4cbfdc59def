/* The HTML page, JUnit XML and JSON. */
#include "core/json/accessors.h"
#include "core/json/document.h"
#include "tests/support/room_fixture.h"

/* `room` passes, and `zone`, which comes after it, fails. */
static void fail_one_of_two(void) {
    write_json("scenarios/zone.json", ROOM_SCENARIO(""));
    run_checked("fogsim approve");
    write_json("scenarios/zone.json", ROOM_SCENARIO(", 'seed': 5"));
    assert_output_contains("fogsim test --report report --junit junit.xml --json results.json", 1,
                           "1 of 2 scenarios failed");
}

TEST(the_page_lists_failures_first_and_embeds_its_images) {
    fail_one_of_two();
    const char *page = run_checked("cat report/index.html");
    assert_contains(page, "<h2>zone ");
    assert_contains(strstr(page, "<h2>zone "), "<h2>room ");
    assert_contains(page, "<code>fogsim approve scenarios/zone.json</code>");
    assert_contains(page, "<code>fogsim approve --from report</code>");
    assert_string_equal(run_checked("grep -o '\\(src\\|href\\)=\"[^#]....' report/index.html | cut -d'\"' -f2 | uniq"),
                        "data:\n");
    run_checked("grep -m1 'class=\"expected\"' report/index.html | sed 's/.*base64,//; s/\".*//' | base64 -d"
                " | cmp - golden/zone/frame_000030.png");
}

TEST(the_index_lists_simulation_changes_first_and_links_to_each_section) {
    run_checked("cd scenarios && cp room.json drawing.json && cp room.json simulation.json && cd .. && fogsim approve");
    write_json("scenarios/a_skipped.json", "{'golden': false}");
    write_json("scenarios/invalid.json", "{'fgo': {}}");
    write_json("scenarios/drawing.json", ROOM_SCENARIO(", 'seed': 5"));
    write_json("scenarios/simulation.json", ROOM_SCENARIO(", 'events': [{'at': 1.5, 'set': {'fog.radius': 1}}]"));
    assert_output_contains("fogsim test --report report", 2, "3 of 4 scenarios failed");
    const char *expected_order = "5 simulation\n3 invalid\n2 drawing\n4 room\n1 a_skipped\n";
    assert_string_equal(run_checked("sed -n 's/^<li><a href=\"#result-\\([0-9]*\\)\"><b>\\([a-z_]*\\).*/\\1 \\2/p' "
                                    "report/index.html"),
                        expected_order);
    assert_string_equal(
        run_checked("sed -n 's/^<section id=\"result-\\([0-9]*\\).*/\\1/p; s/^<h2>\\([a-z_]*\\).*/\\1/p' "
                    "report/index.html | paste -d' ' - -"),
        expected_order);
}

/* Noise does not compress, so the file has about 1.4 MiB. */
static void write_noise_image(const char *path, uint64_t seed) {
    image_buffer image = image_create(700, 700, 3);
    rng_state rng = {seed, 0};
    for (int i = 0; i < 3 * image.width * image.height; i++) image.pixels[i] = (uint8_t)rng_next_below(&rng, 256);
    write_png(path, &image);
    image_free(&image);
}

TEST(images_beyond_the_embedding_limit_are_linked_files) {
    write_noise_image("old/a.png", 1);
    write_noise_image("new/a.png", 2);
    run_checked(
        "for name in b.png c.png 'd #?%%.png'; do cp old/a.png \"old/$name\"; cp new/a.png \"new/$name\"; done");
    assert_output_contains("fogsim diff old new --report report", 1, "4 of 4 images failed");
    assert_string_equal(run_checked("grep -c '<img' report/index.html"), "12\n");
    run_checked("! grep -q 'src=\"data:' report/index.html");
    run_checked("cd report && cmp ../new/a.png $(sed -n 's/.*alt=\"actual\".* src=\"\\([^\"]*\\).*/\\1/p' index.html"
                " | tail -1)");
}

TEST(junit_and_json_have_a_case_for_each_check) {
    fail_one_of_two();
    const char *xml = run_checked("cat junit.xml");
    assert_contains(xml, "<testsuites name=\"fogsim test\" tests=\"6\" failures=\"3\" errors=\"0\" time=");
    assert_contains(xml, "<testcase classname=\"room\" name=\"frame 30 (0.5 s)\" time=");
    assert_contains(xml, "<failure type=\"drawing\" message=\"only the drawing changed: ");
    json_document document = read_json("results.json");
    assert_true(cJSON_IsFalse(json_get_member(document.root, "passed")));
    const cJSON *zone = cJSON_GetArrayItem(json_get_member(document.root, "results"), 1);
    const cJSON *frame = json_find_item(json_get_member(zone, "checks"), "frame", 60);
    assert_string_equal(json_get_string(frame, "fault"), "drawing");
    assert_true(
        json_get_number(json_get_member(json_get_member(json_get_member(frame, "comparison"), "regions"), "visible"),
                        "outliers") > 0);
    json_free(&document);
}

#define LIST_ATTACHMENTS "sed -n 's/^\\[\\[ATTACHMENT|\\(.*\\)\\]\\]$/\\1/p' junit.xml"
#define WITHOUT_CI "unset CI_PROJECT_DIR WORKSPACE; "

TEST(junit_attaches_the_difference_first_and_every_file_exists) {
    run_checked("cp scenarios/room.json 'scenarios/a|b]].json' && fogsim approve");
    assert_output_contains(WITHOUT_CI "fogsim test --set seed=5 --report ./report/ --junit junit.xml", 1, "2 of 2");
    assert_string_equal(run_checked(LIST_ATTACHMENTS " | sed -n '1,3p; 10,$p'"),
                        "report/comparison/1-a_b__-30-difference.png\n"
                        "report/comparison/1-a_b__-30-actual.png\n"
                        "report/comparison/1-a_b__-30-expected.png\n"
                        "report/comparison/2-room-60-difference.png\n"
                        "report/actual/room/frame_000060.png\n"
                        "report/comparison/2-room-60-expected.png\n");
    run_checked("ls $(" LIST_ATTACHMENTS ") && cmp report/comparison/2-room-60-expected.png " SECOND_GOLDEN);
    run_checked("fogsim approve --set seed=5 --from report && fogsim test --set seed=5 --report report");
    assert_string_equal(run_checked("find report -name '*.png'"), "");
}

#define DIFF_WITH_ATTACHMENTS "fogsim diff " FIRST_GOLDEN " " SECOND_GOLDEN " --report r --junit junit.xml >log; "

TEST(an_attachment_is_relative_to_the_workspace_of_the_ci_server) {
    run_checked(WITHOUT_CI "CI_PROJECT_DIR=$PWD/.. " DIFF_WITH_ATTACHMENTS "grep -q 'ATTACHMENT|work/r/' junit.xml");
    run_checked(WITHOUT_CI "WORKSPACE=$PWD/.. " DIFF_WITH_ATTACHMENTS "grep -q 'ATTACHMENT|work/r/' junit.xml");
    assert_string_equal(run_checked(WITHOUT_CI "WORKSPACE=$PWD/golden " DIFF_WITH_ATTACHMENTS "ls $(" LIST_ATTACHMENTS
                                               ") | grep -c ^/"),
                        "3\n");
}

TEST(junit_has_no_attachment_without_a_report_directory_that_it_can_name) {
    assert_output_contains("fogsim test --set seed=5 --junit junit.xml", 1, "1 scenario failed");
    assert_output_contains("fogsim test --set seed=5 --junit other.xml --report 'a|b'", 1, "1 scenario failed");
    assert_output_contains("cat junit.xml other.xml | grep -c ATTACHMENT", 1, "0");
}

TEST(a_name_is_escaped_in_html_xml_and_the_approve_command) {
    run_checked("cp scenarios/room.json 'scenarios/a<b>&c.json' && cp scenarios/room.json \"scenarios/it's "
                "\\\"\\$x\\\".json\"");
    assert_output_contains("fogsim test --report report --junit junit.xml >log; cat log report/index.html", 0,
                           "<h2>a&lt;b&gt;&amp;c ");
    assert_output_contains("cat junit.xml", 0, "<testsuite name=\"a&lt;b&gt;&amp;c\"");
    assert_output_contains("cat junit.xml", 0, "<testsuite name=\"it's &quot;$x&quot;\"");
    run_checked("! grep 'a<b>\\|&c' report/index.html junit.xml");
    assert_output_contains("sed -n 's/.*To accept: //p' log | sh && fogsim test", 0, "3 scenarios passed");
}

TEST(a_name_with_invalid_utf8_is_sanitized) {
    run_checked("cp scenarios/room.json \"$(printf 'scenarios/a\\377\\001.json')\"");
    assert_output_contains("fogsim test --report report --junit junit.xml >log; cat junit.xml", 0,
                           "<testsuite name=\"a??\"");
    assert_output_contains("fogsim approve --from report && fogsim test", 0, "2 scenarios passed");
}

TEST(a_report_replaces_an_earlier_one_and_nothing_else) {
    fail_one_of_two();
    run_checked("echo mine >report/actual/zone/notes.png && fogsim approve && fogsim test --report report");
    assert_string_equal(run_checked("find report -type f | sort"),
                        "report/actual/zone/notes.png\nreport/index.html\nreport/report.json\n");
    assert_output_contains("mkdir site && echo mine >site/index.html && fogsim test --report site", 2,
                           "--report site/index.html: this is a text file");
    assert_string_equal(run_checked("cat site/*"), "mine\n");
    assert_output_contains("mkdir -p mine/comparison && fogsim test --report mine", 2, "has another comparison");
}

TEST(paths_may_have_spaces_quotes_and_hangul) {
    assert_int_equal(setenv("name", "-안개 낀: \"it's\" $x %d", true), 0);
    run_checked("mkdir \"./$name\" && cp scenarios/room.json \"./$name/$name.json\"");
    run_checked(
        "fogsim run \"./$name/$name.json\" --frames 2 --jobs 1 --out \"$name\" --video \"$name/$name.gif\" --sheet "
        "\"$name.png\"");
    run_checked("head -c 3 \"./$name/$name.gif\" | grep GIF && fogsim diff \"./$name.png\" \"./$name.png\"");
    assert_output_contains("fogsim test \"./$name\" --jobs 1 --golden \"$name g\" --report \"$name r\"", 1,
                           "1 scenario failed");
    assert_output_contains("fogsim approve \"./$name\" --golden \"$name g\" --from \"$name r\"", 0,
                           "Approved 2 frames");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        approved_room_test(the_page_lists_failures_first_and_embeds_its_images),
        room_test(the_index_lists_simulation_changes_first_and_links_to_each_section),
        room_test(images_beyond_the_embedding_limit_are_linked_files),
        approved_room_test(junit_and_json_have_a_case_for_each_check),
        room_test(junit_attaches_the_difference_first_and_every_file_exists),
        approved_room_test(an_attachment_is_relative_to_the_workspace_of_the_ci_server),
        approved_room_test(junit_has_no_attachment_without_a_report_directory_that_it_can_name),
        approved_room_test(a_name_is_escaped_in_html_xml_and_the_approve_command),
        approved_room_test(a_name_with_invalid_utf8_is_sanitized),
        approved_room_test(a_report_replaces_an_earlier_one_and_nothing_else),
        room_test(paths_may_have_spaces_quotes_and_hangul),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
