/* Tests of `fogsim init`. */
#include "tests/support/sandbox.h"

TEST(every_extracted_example_matches_the_repository_copy) {
    run_checked(
        "ls scenarios | sed -n 's/[.]json$//p' | sort >names && fogsim init --list | cut -d' ' -f1 | sort | cmp - "
        "names");
    run_checked(
        "for name in $(cat names); do fogsim init $name \"my $name\" && "
        "fogsim inspect \"my $name/$name.json\" --at 0 >actual && fogsim inspect scenarios/$name.json --at 0 | cmp - "
        "actual "
        "|| exit; done");
}

TEST(default_writes_only_the_dungeon_and_its_schema) {
    assert_string_equal(run_checked("mkdir new && cd new && fogsim init >/dev/null && ls -A"),
                        "dungeon.json\nfogsim.schema.json\n");
    assert_contains(run_checked("cat new/dungeon.json"), "\"$schema\": \"./fogsim.schema.json\",\n");
    run_checked("fogsim schema | cmp - new/fogsim.schema.json");
}

TEST(existing_files_are_never_overwritten) {
    run_checked("mkdir mine && echo own >mine/fogsim.schema.json");
    assert_contains(run_checked("fogsim init Rooms.json mine"), "kept mine/fogsim.schema.json");
    run_checked("echo own >mine/rooms.json && ln -s nowhere mine/dungeon.json");
    const command_result result = run_shell_command("fogsim init rooms mine");
    assert_command_error(result, 2, "mine/rooms.json: the file already exists");
    assert_int_equal(run_shell_command("fogsim init dungeon mine").exit_status, 2);
    assert_string_equal(run_checked("cat mine/rooms.json mine/fogsim.schema.json; readlink mine/dungeon.json"),
                        "own\nown\nnowhere\n");
}

TEST(existing_dependency_is_accepted_only_if_identical) {
    run_checked("fogsim init vault mine && rm mine/vault.json && fogsim init vault mine");
    run_checked("mkdir other && echo own >other/vault.tmj");
    assert_command_error(run_shell_command("fogsim init vault other"), 2, "other/vault.tmj: the file already exists");
    assert_string_equal(run_checked("ls -A other && cat other/*"), "vault.tmj\nown\n");
}

TEST(unknown_example_gets_a_suggestion_and_writes_nothing) {
    assert_command_error(run_shell_command("fogsim init dungoen mine"), 2, "did you mean \"dungeon\"?");
    assert_command_error(run_shell_command("fogsim init mine"), 2, "DIR is the second operand");
    assert_int_equal(run_shell_command("fogsim init dungeon mine --list").exit_status, 2);
    assert_string_equal(run_checked("ls -A"), "golden\nscenarios\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(every_extracted_example_matches_the_repository_copy),
        sandboxed_test(default_writes_only_the_dungeon_and_its_schema),
        sandboxed_test(existing_files_are_never_overwritten),
        sandboxed_test(existing_dependency_is_accepted_only_if_identical),
        sandboxed_test(unknown_example_gets_a_suggestion_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
