/* The commands agree on the frames of a scenario that has slow motion and keyframes. */
#include "core/base/string_buffer.h"
#include "tests/support/sandbox.h"

/* 0.2 s at full speed, 0.2 s at a quarter and 0.2 s at full speed are 2 + 8 + 2 frames. */
static const char trailer[] =
    "{'dt': 0.1, 'duration': 0.6, 'size': [48, 32], 'hud': false, 'objects': [{'shape': 'box'}],"
    " 'slow_motion': [{'from': 0.2, 'until': 0.4, 'speed': 0.25}], 'golden': {'at': [0.3]},"
    " 'camera': {'keyframes': [{'at': 0, 'position': [4, 2, 0]}, {'at': 0.6, 'position': [0, 2, 4]}]},"
    " 'expect': [{'at': 0.3, 'value': 'frame', 'equals': 6}, {'at': 0.6, 'value': 't', 'min': 0.599, 'max': 0.601}]}";

TEST(stills_replays_shards_and_goldens_have_the_frames_of_a_full_run) {
    write_json("trailer.json", trailer);
    run_checked("fogsim run trailer.json --out full --jobs 1 && test $(ls full/*.png | wc -l) = 12");
    run_checked("fogsim run trailer.json --at 0.3 --out still.png && cmp still.png full/frame_000006.png");
    run_checked(
        "fogsim run trailer.json --replay full/trace.jsonl --at 0.3 --out replay.png && cmp replay.png still.png");
    run_checked("fogsim run trailer.json --shard 2/2 --jobs 2 --out shard && cd shard &&"
                " for name in *.png; do cmp $name ../full/$name || exit; done");
    run_checked("fogsim approve trailer.json && fogsim test trailer.json &&"
                " fogsim diff golden/trailer/frame_000006.png still.png");
}

TEST(ambiguous_and_ignored_keys_are_warned_about) {
    write_json("night.json", "{'weather': {'presets': {'night': {'sun': 0}}}}");
    assert_output_contains("fogsim validate night.json", 0, "add \"like\": \"night\"");
    write_json("trailer.json", trailer);
    assert_output_contains("fogsim validate trailer.json --set camera.mode=orbit", 0, "keyframes have no effect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(stills_replays_shards_and_goldens_have_the_frames_of_a_full_run),
        sandboxed_test(ambiguous_and_ignored_keys_are_warned_about),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
