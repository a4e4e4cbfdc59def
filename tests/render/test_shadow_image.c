/* Compares rendered shadows with ray casting, including ground for which the renderer skips the shadow map. */
#include "tests/support/sandbox.h"

static constexpr int PIXELS_PER_CELL = 16;

/* Slab test of the segment between `from` and `to` against `box`, expanded by `margin`. */
static bool segment_intersects_box(vec3s from, vec3s to, aabb box, float margin) {
    float entry_fraction = 0, exit_fraction = 1;
    for (int axis = 0; axis < 3; axis++) {
        const float delta = to.raw[axis] - from.raw[axis] + 1e-9F;
        const float min_plane = (box.min.raw[axis] - margin - from.raw[axis]) / delta;
        const float max_plane = (box.max.raw[axis] + margin - from.raw[axis]) / delta;
        entry_fraction = MAX(entry_fraction, MIN(min_plane, max_plane));
        exit_fraction = MIN(exit_fraction, MAX(min_plane, max_plane));
    }
    return entry_fraction <= exit_fraction;
}

/* Compares a floor below `slab` with the floor alone. For the sun, `light` is a distant position. */
static void assert_shadow_matches_ray_cast(aabb slab, const char *hero_options, vec3s light) {
    const vec3s size = glms_vec3_sub(slab.max, slab.min), center = aabb_get_center(&slab);
    write_json("floor.json",
               "{'map': {'rows': ['........', '........', '........', '........', '........', '........']},"
               " 'camera': {'mode': 'top'}, 'size': [128, 96]}");
    run_checked("r='fogsim run floor.json --at 0 %s'; $r --out bare.png && $r --out slab.png --set "
                "'objects=[{\"shape\": \"box\", \"position\": [%g, %g, %g], \"size\": [%g, %g, %g]}]'",
                hero_options, center.x, slab.min.y, center.z, size.x, size.y, size.z);
    image_buffer bare = read_png("bare.png"), with_slab = read_png("slab.png");
    int shadowed_count = 0;
    for (int i = 0; i < bare.width * bare.height; i++) {
        const int x = i % bare.width, y = i / bare.width;
        const int attenuation = image_get_pixel(&bare, x, y)[0] - image_get_pixel(&with_slab, x, y)[0];
        const vec3s position = vec3_make((x + 0.5) / PIXELS_PER_CELL - 0.5, 0, (y + 0.5) / PIXELS_PER_CELL - 0.5);
        if (segment_intersects_box(position, vec3_make(position.x, 9, position.z), slab, 0.15F)) continue;
        const bool has_contact_shading = glms_vec3_distance(position, aabb_get_closest_point(&slab, position)) < 0.45F;
        if (!has_contact_shading && !segment_intersects_box(position, light, slab, 0.2F))
            assert_near(attenuation, 0, 1);
        if (!segment_intersects_box(position, light, slab, -0.15F)) continue;
        assert_true(attenuation > 2);
        shadowed_count++;
    }
    assert_true(shadowed_count > 20);
    image_free(&bare);
    image_free(&with_slab);
}

TEST(sun_shadow_matches_ray_casting) {
    rng_state rng = {.seed = 9};
    for (int iteration = 0; iteration < 3; iteration++) {
        const vec3s minimum = vec3_make(1 + 2 * rng_next_unit(&rng), 2 + rng_next_unit(&rng), 3 + rng_next_unit(&rng));
        assert_shadow_matches_ray_cast((aabb){minimum, glms_vec3_add(minimum, vec3_make(1.1, 0.6, 0.9))}, "",
                                       vec3_make(-4e4, 10e4, 6e4));
    }
}

TEST(torch_shadow_matches_ray_casting) {
    /* The hero is scaled down so that the torch is directly above its position. */
    const char hero_options[] =
        "--set hero.path=[[1,1]] --set hero.scale=0.05 --set hero.torch.height=2 --set hero.torch.intensity=30";
    assert_shadow_matches_ray_cast((aabb){{{2.6F, 0.2F, 1.7F}}, {{3.4F, 1, 2.7F}}}, hero_options, vec3_make(1, 2, 1));
    assert_shadow_matches_ray_cast((aabb){{{3, 0, 0.4F}}, {{3.6F, 3, 1.6F}}}, hero_options, vec3_make(1, 2, 1));
}

TEST(roof_far_beyond_the_camera_target_occludes_sun_and_rain) {
    write_json("far.json",
               "{'weather': {'schedule': [{'preset': 'rain'}], 'rain_count': 0, 'presets': {'rain': {'fog_density': 0, "
               "'sun': 3}}},"
               " 'camera': {'position': [0, 4, 0], 'target': [0, -8], 'fov': 60}, 'size': [96, 96], 'hud': false}");
    run_checked("r='fogsim run far.json --at 0 --layers color,wet'; $r --out bare.png && $r --out roof.png"
                " --set 'objects=[{\"shape\": \"box\", \"position\": [3, 6, -28], \"size\": [24, 0.2, 16]}]'");
    /* The ground at [0, -30] is 19 degrees above the center of the image. */
    const int row = (int)(48 - 48 * tan(atan(4.0 / 8) - atan(4.0 / 30)) / tan(TAU / 12));
    image_buffer bare = read_png("bare.png"), roof = read_png("roof.png"), exposed = read_png("bare.wet.png"),
                 dry = read_png("roof.wet.png");
    assert_true(image_get_pixel(&roof, 48, row)[1] < image_get_pixel(&bare, 48, row)[1] - 20);
    assert_int_equal(image_get_pixel(&exposed, 48, row)[0], 255);
    assert_int_equal(image_get_pixel(&dry, 48, row)[0], 0);
    image_free(&bare);
    image_free(&roof);
    image_free(&exposed);
    image_free(&dry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(sun_shadow_matches_ray_casting),
        sandboxed_test(torch_shadow_matches_ray_casting),
        sandboxed_test(roof_far_beyond_the_camera_target_occludes_sun_and_rain),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
