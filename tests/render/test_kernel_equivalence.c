/* Every build of the shading kernel that this CPU supports gives the same bytes. */
#include "cli/platform/path.h"
#include "tests/support/sandbox.h"
#include "tests/support/thaw_scenario.h"

/* Returns the names of the supported kernels other than sse2, or skips the test if there are none. */
static const char *get_wide_kernel_names(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        return "avx2 avx512";
    if (__builtin_cpu_supports("avx2")) return "avx2";
#endif
    skip();
    return "";
}

/* Draws all layers of each scenario in `paths` with each kernel. */
static void assert_kernels_agree(const char *paths, const char *flags) {
    run_checked(
        "for path in %s; do for kernel in sse2 %s; do rm -rf $kernel;"
        " FOGSIM_SIMD=$kernel fogsim run $path %s --layers color,fog,wet,ids --jobs 1 --out $kernel >log &&"
        " ls $kernel/*.ids.png >log && diff -r -x '*.json*' sse2 $kernel || { echo $path; exit 1; }; done; done",
        paths, get_wide_kernel_names(), flags);
}

TEST(kernels_agree_on_every_example) {
    assert_kernels_agree("scenarios/*.json", "--frames 600 --every 150 --size 333x187");
}

TEST(kernels_agree_at_sizes_that_are_no_multiple_of_a_packet) {
    const char *const sizes[] = {"1x1", "3x131", "131x3", "17x9", "63x65"};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        assert_kernels_agree("scenarios/storm.json scenarios/props.json",
                             path_format("--frames 180 --every 180 --size %s", sizes[i]).text);
}

TEST(kernels_agree_where_cells_are_smaller_than_pixels) {
    write_json("wide.json",
               "{'map': {'generate': {'rooms': 200, 'size': [300, 300]}}, 'stage': 'outdoors',"
               " 'hero': {}, 'fog': {'radius': 200}, 'weather': {'schedule': [{'preset': 'rain'}]},"
               " 'camera': {'offset': [0, 9, 30], 'fov': 70}, 'events': [{'at': 0.7, 'set': {'fog.enabled': false}}]}");
    assert_kernels_agree("wide.json", "--frames 60 --every 30 --size 161x91");
}

TEST(an_unknown_kernel_is_an_error) {
    assert_output_contains("FOGSIM_SIMD=mmx fogsim run scenarios/dungeon.json --at 0 --out a.png", 3,
                           "FOGSIM_SIMD=mmx is not an instruction set of this CPU");
}

TEST(kernels_agree_on_puddles_snow_footprints_and_shelters) {
    write_json("thaw.json", THAW_SCENARIO);
    assert_kernels_agree("thaw.json", "--frames 240 --every 80 --size 333x187");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(kernels_agree_on_every_example),
        sandboxed_test(kernels_agree_at_sizes_that_are_no_multiple_of_a_packet),
        sandboxed_test(kernels_agree_where_cells_are_smaller_than_pixels),
        sandboxed_test(an_unknown_kernel_is_an_error),
        sandboxed_test(kernels_agree_on_puddles_snow_footprints_and_shelters),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
