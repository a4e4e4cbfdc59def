/* --quality and `quality` in the commands that draw. */
#include "tests/support/room_fixture.h"

#define SMALL_HIGH "--size 70x45 --quality high "

TEST(threads_workers_and_shards_give_the_same_bytes) {
    const char *run = "fogsim run scenarios/storm.json --frames 120 --every 60 --set camera.shutter=0.02 "
                      "--set camera.aperture=0.2 " SMALL_HIGH;
    run_checked("%s --jobs 1 --out serial && %s --jobs 2 --out workers && "
                "%s --jobs 3 --shard 1/2 --out shards && %s --jobs 1 --shard 2/2 --out shards && "
                "test $(ls serial/*.png | wc -l) = 2 && diff -r -x '*.json*' serial workers && "
                "diff -r -x '*.json*' serial shards",
                run, run, run, run);
}

TEST(the_flag_overrides_the_scenario_and_leaves_the_data_layers_alone) {
    write_json("high.json", ROOM_SCENARIO(", 'quality': 'high'"));
    run_checked("fogsim run high.json --at 0.1 --size 48x32 --layers color,ids --out high.png && "
                "fogsim run high.json --at 0.1 --size 48x32 --layers color,ids --quality default --out default.png && "
                "cmp high.ids.png default.ids.png && ! cmp -s high.png default.png");
}

TEST(an_unknown_quality_is_an_error) {
    assert_output_contains("fogsim run scenarios/room.json --quality best", 2,
                           "--quality best: expected default or high");
    assert_output_contains("fogsim validate scenarios/room.json --set quality=best", 2, "quality");
}

TEST(frames_of_two_qualities_are_not_mixed_in_a_directory) {
    run_checked("fogsim run scenarios/room.json --frames 2 --range 1:1 --out frames " SMALL_HIGH
                "&& grep -q quality=high frames/run.json");
    run_checked("fogsim run scenarios/room.json --frames 2 --range 2:2 --out frames --size 70x45");
    assert_string_equal(run_checked("ls frames/*.png"), "frames/frame_000002.png\n");
}

TEST(goldens_record_their_quality_and_pass_with_sse2) {
    run_checked("fogsim approve --quality high --jobs 1 && grep -q '\"quality\":.\"high\"' golden/room/manifest.json");
#ifdef __x86_64__
    run_checked("FOGSIM_SIMD=sse2 fogsim test --quality high --jobs 1");
#endif
    assert_output_contains("fogsim test", 1, "approved at quality high, drawn at quality default");
    assert_output_contains("fogsim test | grep -B1 'To accept'", 0, "run `fogsim test` with `--quality high`");
    run_checked("fogsim approve --drawing-only && ! grep -q quality golden/room/manifest.json");
}

TEST(any_size_can_be_drawn) {
    run_checked(
        "for size in 1x1 3x67 67x3; do fogsim run scenarios/storm.json --at 0.1 --quality high --size $size "
        "--set camera.shutter=1 --set camera.aperture=10 --jobs 1 --out $size.png && test -s $size.png || exit; done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(threads_workers_and_shards_give_the_same_bytes),
        room_test(the_flag_overrides_the_scenario_and_leaves_the_data_layers_alone),
        room_test(an_unknown_quality_is_an_error),
        room_test(frames_of_two_qualities_are_not_mixed_in_a_directory),
        room_test(goldens_record_their_quality_and_pass_with_sse2),
        sandboxed_test(any_size_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
