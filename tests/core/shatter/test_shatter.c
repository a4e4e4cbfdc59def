/* The shatter world: object states, baking, cloning, allocation and determinism. */
#include "tests/core/shatter/world_fixture.h"

static shatter_solid crate;
static const ground_point west = {-5, 0};

/* Counts allocations through the sanitizer's hook if there is one, and otherwise by interposing glibc's functions. */
static volatile int allocation_count;

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
void on_allocation(const volatile void *block, size_t size) __asm__("__sanitizer_malloc_hook");
void on_allocation([[maybe_unused]] const volatile void *block, [[maybe_unused]] size_t size) {
    allocation_count++;
}
#else
#define COUNTED(name, parameters, arguments) \
    void *real_##name parameters __asm__("__libc_" #name); \
    void *counted_##name parameters __asm__(#name); \
    void *counted_##name parameters { \
        allocation_count++; \
        return real_##name arguments; \
    }
/* NOLINTBEGIN(misc-use-internal-linkage): interposition needs external linkage. */
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *block, size_t size), (block, size))
/* NOLINTEND(misc-use-internal-linkage) */
#endif

static shatter_world *create_three_crates(const shatter_settings *settings, uint64_t seed) {
    shatter_object objects[3];
    for (int i = 0; i < 3; i++) objects[i] = make_object(&crate, i, 0, seed + (uint64_t)i);
    return create_world(objects, 3, settings);
}

static void bake_all(shatter_world *world, const shatter_settings *settings) {
    do run_steps(world, settings, 1);
    while (shatter_count_pending_pieces(world) > 0);
}

TEST(debris_sinks_after_its_lifetime_and_is_gone_a_second_later) {
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_world *world = create_three_crates(&settings, 1);
    hit_object(world, &settings, 0, west, 1);
    run_steps(world, &settings, 180 + 3 - 1);
    assert_int_equal(get_status(world, 0).state, SHATTER_BROKEN);
    run_steps(world, &settings, 1);
    assert_int_equal(get_status(world, 0).state, SHATTER_SINKING);
    run_steps(world, &settings, 59);
    assert_int_equal(get_status(world, 0).state, SHATTER_SINKING);
    assert_near(shatter_get_fragment_min_height(world, &settings.rules, 0, 5), -0.35 * 59 / 60, 1e-9);
    run_steps(world, &settings, 1);
    assert_int_equal(get_status(world, 0).state, SHATTER_REMOVED);
    assert_int_equal(get_status(world, 1).state, SHATTER_INTACT);
    shatter_destroy(world);
}

TEST(only_an_intact_object_can_be_hit_and_the_hit_is_listed_for_one_step) {
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_world *world = create_three_crates(&settings, 1);
    assert_true(hit_object(world, &settings, 2, west, 1));
    assert_true(hit_object(world, &settings, 0, west, 1));
    run_steps(world, &settings, 1);
    assert_int_equal(shatter_get_latest_hits(world).count, 2);
    assert_memory_equal(shatter_get_latest_hits(world).objects, ((int[]){2, 0}), 2 * sizeof(int));
    assert_false(hit_object(world, &settings, 2, west, 1));
    run_steps(world, &settings, 1);
    assert_int_equal(shatter_get_latest_hits(world).count, 0);
    shatter_destroy(world);
}

TEST(restore_reuses_the_pieces_and_plays_the_pop_animation) {
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_world *world = create_three_crates(&settings, 1);
    const shatter_piece *pieces = get_status(world, 0).pieces.items;
    hit_object(world, &settings, 0, west, 1);
    run_steps(world, &settings, 220);
    shatter_restore_prop(world, 0);
    assert_int_equal(get_status(world, 0).state, SHATTER_INTACT);
    assert_ptr_equal(get_status(world, 0).pieces.items, pieces);
    assert_near(compute_distance(shatter_get_fragment(world, 0, 3).position, pieces[3].centroid), 0, 1e-12);
    run_steps(world, &settings, 1);
    assert_true(get_status(world, 0).pop_scale.y < 0.2F);
    run_steps(world, &settings, 25);
    assert_true(get_status(world, 0).pop_scale.y > 1);
    run_steps(world, &settings, 1);
    assert_near(get_status(world, 0).pop_scale.y, 1, 0);
    shatter_destroy(world);
}

TEST(pieces_start_at_the_object_transform) {
    rng_state rng = {.seed = 4};
    for (int trial = 0; trial < 40; trial++) {
        shatter_object object = make_object(&crate, 0, 0, 1);
        const double yaw = 360 * rng_next_unit(&rng), pitch = 360 * rng_next_unit(&rng),
                     roll = 360 * rng_next_unit(&rng);
        object.transform = transform_make_from_euler(vec3_make(1, 2, 3), yaw, pitch, roll);
        shatter_world *world = create_world(&object, 1, &SHATTER_DEFAULT_SETTINGS);
        const vec3s centroid = vec3d_to_vec3s(get_status(world, 0).pieces.items[7].centroid);
        const affine_transform transform = shatter_get_fragment_transform(world, &SHATTER_DEFAULT_RULES, 0, 7);
        assert_near(glms_vec3_distance(transform.origin, transform_apply_to_point(&object.transform, centroid)), 0,
                    1e-6);
        assert_near(glms_vec3_distance(transform.z, glms_vec3_scale(object.transform.z, 0.965F)), 0, 1e-6);
        shatter_destroy(world);
    }
}

TEST(hits_steps_and_restores_allocate_nothing) {
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_solid ring = make_mesh_solid(make_torus_mesh(0.3, 12, 6), TRANSFORM_IDENTITY);
    const shatter_object objects[] = {make_object(&crate, 0, 0, 1), make_object(&crate, 1, 0, 2),
                                      make_object(&ring, 2, 0, 3)};
    allocation_count = 0;
    shatter_world *world = create_world(objects, 3, &settings);
    assert_true(allocation_count > 0);
    allocation_count = 0;
    for (int cycle = 0; cycle < 3; cycle++) {
        hit_object(world, &settings, 2, west, 1);
        shatter_start_swing(world, 1);
        for (int i = 0; i < 100; i++) shatter_step(world, &settings, &(swing_attacker){{-1, 0}, 0, 1}, STEP);
        assert_int_equal(get_status(world, 0).state, SHATTER_BROKEN);
        run_steps(world, &settings, 200);
        for (int i = 0; i < 3; i++) shatter_restore_prop(world, i);
    }
    assert_int_equal(allocation_count, 0);
    shatter_destroy(world);
    solid_free(&ring);
}

TEST(baking_is_incremental_and_a_broken_object_keeps_its_pieces) {
    shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_world *world = create_three_crates(&settings, 1);
    settings.piece_count = 1000;
    run_steps(world, &settings, 1);
    hit_object(world, &settings, 0, west, 1);
    assert_in_range(shatter_count_pending_pieces(world), 2900, 3000);
    for (int pending_count = shatter_count_pending_pieces(world); pending_count > 0;
         pending_count = shatter_count_pending_pieces(world)) {
        assert_int_equal(get_status(world, 2).pieces.count, 12);
        run_steps(world, &settings, 1);
        assert_in_range(pending_count - shatter_count_pending_pieces(world), 0, 150);
    }
    assert_int_equal(get_status(world, 0).pieces.count, 12);
    assert_int_equal(get_status(world, 2).pieces.count, 1000);
    shatter_restore_prop(world, 0);
    shatter_world *fresh = create_three_crates(&settings, 1);
    assert_int_not_equal(get_status(world, 0).version, get_status(fresh, 0).version);
    for (int i = 0; i < 1000; i++)
        assert_near(get_status(world, 0).pieces.items[i].volume, get_status(fresh, 0).pieces.items[i].volume, 0);
    shatter_destroy(fresh);
    shatter_destroy(world);
}

TEST(the_latest_piece_count_applies_unless_the_object_has_its_own) {
    shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_object objects[] = {make_object(&crate, 0, 0, 1), make_object(&crate, 1, 0, 2),
                                make_object(&crate, 2, 0, 3)};
    objects[0].piece_count = 7;
    objects[1].piece_count = 2;
    objects[1].sites = (vec3d[]){{0, 0, 0}, {0, 0.41, 0}};
    shatter_world *world = create_world(objects, 3, &settings);
    const int counts[] = {12, 40};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        settings.piece_count = 2000;
        run_steps(world, &settings, 5);
        assert_in_range(shatter_count_pending_pieces(world), 1, 2000);
        settings.piece_count = counts[i];
        bake_all(world, &settings);
        assert_int_equal(get_status(world, 2).pieces.count, counts[i]);
    }
    assert_int_equal(get_status(world, 0).pieces.count, 7);
    assert_near(get_status(world, 1).pieces.items[0].volume, 0.82 * 0.82 * 0.205, 1e-7);
    shatter_destroy(world);
}

/* Returns the combined hash of every step of a run with a rebake, hits and a restore. */
static uint64_t compute_run_hash(uint64_t seed, double power) {
    shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    shatter_world *world = create_three_crates(&settings, seed);
    uint64_t hash = 0;
    for (int step = 0; step < 150; step++) {
        settings.piece_count = step < 10 ? 12 : 200;
        shatter_bake(world, &settings);
        if (step == 60) shatter_restore_prop(world, 2);
        if (step == 11 || step == 80) hit_object(world, &settings, 2, west, power);
        shatter_step(world, &settings, nullptr, STEP);
        hash = hash_add(hash, shatter_compute_hash(world));
    }
    shatter_destroy(world);
    return hash;
}

TEST(a_run_is_deterministic_and_its_hash_distinguishes_runs) {
    assert_int_equal(compute_run_hash(1, 1), compute_run_hash(1, 1));
    assert_int_not_equal(compute_run_hash(1, 1), compute_run_hash(2, 1));
    assert_int_not_equal(compute_run_hash(1, 1), compute_run_hash(1, 1.000001));
}

TEST(an_object_breaks_independently_of_other_objects) {
    const shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    const shatter_object third = make_object(&crate, 2, 0, 3);
    shatter_world *group = create_three_crates(&settings, 1), *alone = create_world(&third, 1, &settings);
    for (int i = 0; i < 3; i++) hit_object(group, &settings, i, west, 1);
    hit_object(alone, &settings, 0, west, 1);
    run_steps(group, &settings, 90);
    run_steps(alone, &settings, 90);
    for (int i = 0; i < settings.piece_count; i++)
        assert_near(
            compute_distance(shatter_get_fragment(group, 2, i).position, shatter_get_fragment(alone, 0, i).position), 0,
            0);
    shatter_destroy(group);
    shatter_destroy(alone);
}

/* Runs step `step` of a script with a rebake, hits, a swing and a restore, and returns the state hash. */
static uint64_t run_script_step(shatter_world *world, int step) {
    shatter_settings settings = SHATTER_DEFAULT_SETTINGS;
    settings.piece_count = step < 3 ? 12 : 150;
    shatter_bake(world, &settings);
    if (step == 1) shatter_start_swing(world, 1);
    if (step == 2) hit_object(world, &settings, 1, west, 1);
    if (step == 50) shatter_restore_prop(world, 1);
    if (step == 55) hit_object(world, &settings, 1, west, 1);
    shatter_step(world, &settings, &(swing_attacker){{-1, 0}, 0, 1}, STEP);
    return hash_add(shatter_compute_hash(world), (uint64_t)shatter_get_latest_hits(world).count);
}

TEST(a_clone_continues_identically_and_outlives_its_source) {
    shatter_solid ring = make_mesh_solid(make_torus_mesh(0.3, 12, 6), TRANSFORM_IDENTITY);
    const shatter_object objects[] = {make_object(&crate, 0, 0, 1), make_object(&ring, 5, 0, 2)};
    shatter_world *reference = create_world(objects, 2, &SHATTER_DEFAULT_SETTINGS);
    shatter_world *world = create_world(objects, 2, &SHATTER_DEFAULT_SETTINGS);
    int mid_bake_count = 0;
    for (int step = 0; step < 70; step++) {
        mid_bake_count += shatter_count_pending_pieces(world) > 0;
        shatter_world *clone = shatter_clone(world);
        const uint64_t expected = run_script_step(reference, step);
        assert_int_equal(run_script_step(world, step), expected);
        shatter_destroy(world);
        world = clone;
        assert_int_equal(run_script_step(world, step), expected);
    }
    assert_true(mid_bake_count > 3);
    assert_int_equal(get_status(world, 0).state, SHATTER_BROKEN);
    assert_int_equal(get_status(world, 1).pieces.count, 150);
    shatter_destroy(world);
    shatter_destroy(reference);
    solid_free(&ring);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(debris_sinks_after_its_lifetime_and_is_gone_a_second_later),
        cmocka_unit_test(only_an_intact_object_can_be_hit_and_the_hit_is_listed_for_one_step),
        cmocka_unit_test(restore_reuses_the_pieces_and_plays_the_pop_animation),
        cmocka_unit_test(pieces_start_at_the_object_transform),
        cmocka_unit_test(hits_steps_and_restores_allocate_nothing),
        cmocka_unit_test(baking_is_incremental_and_a_broken_object_keeps_its_pieces),
        cmocka_unit_test(the_latest_piece_count_applies_unless_the_object_has_its_own),
        cmocka_unit_test(a_run_is_deterministic_and_its_hash_distinguishes_runs),
        cmocka_unit_test(an_object_breaks_independently_of_other_objects),
        cmocka_unit_test(a_clone_continues_identically_and_outlives_its_source),
    };
    crate = make_crate_solid();
    const int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    solid_free(&crate);
    return failed;
}
