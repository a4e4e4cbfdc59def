/* Tests of --shard, and of the GNU parallel commands in docs/farms.md. */
#include "tests/support/room_fixture.h"

#include <unistd.h>

TEST(shards_that_run_at_once_give_the_files_of_one_run) {
    run_checked(RUN_SMALL_ROOM "--range 4:23 --every 2 --layers color,fog --out complete");
    run_checked("seq 3 | xargs -P3 -I@ " RUN_SMALL_ROOM
                "--range 4:23 --every 2 --layers color,fog --out d --shard @/3 >log");
    run_checked("diff -r complete d");
    assert_string_equal(run_checked("cut -d' ' -f2 log | sort | xargs"), "3 3 4\n"); /* The shards are disjoint. */
}

TEST(a_shard_that_is_killed_and_run_again_completes_the_run) {
    run_checked(RUN_SMALL_ROOM "--frames 60 --out complete && " RUN_SMALL_ROOM "--frames 60 --out d --shard 1/2");
    run_shell_command(RUN_SMALL_ROOM
                      "--frames 60 --out d --shard 2/2 & " WAIT_FOR_FILE("d/frame_000002.png") "kill -9 $!; wait");
    run_checked(RUN_SMALL_ROOM "--frames 60 --out d --shard 2/2 && diff -r complete d");
}

TEST(shard_rejects_a_different_run_and_may_be_empty) {
    assert_output_contains(RUN_SMALL_ROOM "--frames 2 --out d --shard 3/3 && cp -R d before", 0, "Wrote 0 frames");
    assert_output_contains(RUN_SMALL_ROOM "--frames 2 --out d --shard 1/3 --set seed=2", 2,
                           "a shard only adds to an identical one");
    run_checked("diff -r before d");
}

TEST(the_gnu_parallel_recipes_work_as_written) {
    write_json("scenarios/dungeon.json", "{'size': [32, 20], 'duration': 0.1, 'golden': 'state'}");
    assert_string_equal(run_checked("grep '^parallel ' \"$PROJECT\"/docs/farms.md | tee recipes | wc -l"), "2\n");
    run_checked("rm scenarios/room.json && fogsim approve && PARALLEL_HOME=$PWD sh -e recipes");
    run_checked("fogsim run scenarios/dungeon.json --jobs 1 --out complete && diff -r complete out/dungeon");
    assert_string_equal(run_checked("ls report/*/index.html | wc -l"), "3\n");
}

TEST(test_shards_check_each_scenario_and_each_orphan_once) {
    run_checked("cd scenarios && for name in a b gone; do cp room.json $name.json; done && rm room.json");
    run_checked("fogsim approve --jobs 1 --set golden.at=[0] && rm scenarios/gone.json");
    assert_string_equal(
        run_checked("for i in 1 2 3; do fogsim test --set golden.at=[0] --shard $i/3 --report r$i >log; "
                    "echo $? $(awk '/^(ok|FAIL)/ { print $1, $2 }' log); done"),
        "1 ok a FAIL gone\n0 ok b\n0\n");
    assert_output_contains("fogsim test --shard 2/3 --report r1", 2, "has the report of shard 1/3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(shards_that_run_at_once_give_the_files_of_one_run),
        room_test(a_shard_that_is_killed_and_run_again_completes_the_run),
        room_test(shard_rejects_a_different_run_and_may_be_empty),
        room_test(the_gnu_parallel_recipes_work_as_written),
        room_test(test_shards_check_each_scenario_and_each_orphan_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
