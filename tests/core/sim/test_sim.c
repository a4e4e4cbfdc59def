/* Time, events and the camera. */
#include "core/base/time_step.h"
#include "core/sim/frame_builder.h"
#include "tests/support/testing.h"

#define WALK "'hero': {'path': [[0, 0], [40, 0]]}, 'fog': {}"

TEST(a_longer_frame_is_the_same_as_several_of_a_sixtieth) {
    for (int steps = 2; steps <= 15; steps++) {
        sim_state *fine =
            run_simulation("{" WALK ", 'events': [{'at': 0.51, 'set': {'hero.speed': 3.3}}]}", 20 * steps);
        sim_state *coarse = sim_create(fine->scenario);
        for (int frame = 0; frame < 20; frame++) sim_advance(coarse, steps / 60.0);
        assert_true(actor_compute_hash(&fine->hero) == actor_compute_hash(&coarse->hero) &&
                    fog_compute_hash(fine->fog) == fog_compute_hash(coarse->fog));
        assert_near(coarse->seconds.total, fine->seconds.total, 0);
        assert_near(coarse->camera.follow_position.x, fine->camera.follow_position.x, 0);
        sim_destroy(coarse);
        free_simulation(fine);
    }
}

TEST(a_time_means_the_first_frame_at_or_after_it) {
    assert_int_equal(time_step_compute_frame(0, 1.0 / 60), 1);
    assert_int_equal(time_step_compute_frame(0.021, 0.02), 2);
    for (int tenths = 1; tenths < 5000; tenths++)
        assert_int_equal(time_step_compute_frame(tenths / 10.0, 1.0 / 60), 6 * tenths);
    assert_int_equal(time_step_split(0.02).count, 2);
    assert_int_equal(time_step_split(0.001).count, 1);
}

TEST(rounding_never_delays_a_repeating_event) {
    sim_state *sim = run_simulation("{'fog': {}, 'events': [{'at': 4, 'every': 0.1, 'do': 'clear_map'}]}", 0);
    for (int frame = 1; frame <= 20000; frame++) {
        advance_simulation(sim, 1);
        assert_int_equal(sim->frame_events.count, frame >= 240 && frame % 6 == 0);
    }
    free_simulation(sim);
}

TEST(the_event_queue_orders_by_time_and_then_by_index) {
    rng_state rng = {7, 0};
    event_queue queue = {};
    double times[300];
    for (int i = 0; i < COUNT_OF(times); i++) event_queue_push(&queue, i, times[i] = rng_next_below(&rng, 40), 0);
    int popped_count = 0;
    for (int index, last = -1; event_queue_pop_due(&queue, 100, &index); last = index, popped_count++)
        assert_true(last < 0 || times[last] < times[index] || (times[last] == times[index] && last < index));
    assert_int_equal(popped_count, COUNT_OF(times));
    mem_free(queue.items);
}

TEST(an_event_happens_before_the_systems_move) {
    sim_state *sim =
        run_simulation("{" WALK ", 'events': [{'at': 1, 'do': 'clear_map'}, {'at': 1, 'set': {'hero.speed': 0}}]}", 60);
    assert_near(sim->hero.position.x, 59 * 0.04, 1e-9);
    assert_near(fog_get_cell(sim->fog, (grid_cell){2, 0}).explored, 0.05, 1e-7);
    free_simulation(sim);
}

TEST(setting_an_object_changes_only_the_fields_that_it_names) {
    sim_state *sim =
        run_simulation("{" WALK ", 'camera': {'fov': 55}, 'hud': {'title': 'One'}, 'events': ["
                       "{'at': 0, 'set': {'camera': {'mode': 'Top'}, 'hud': false}}, {'at': 1, 'set': {'hud': true}}]}",
                       1);
    assert_int_equal(sim->settings.camera.mode, CAMERA_TOP);
    assert_near(sim->settings.camera.fov, 55, 0);
    assert_false(sim->settings.hud.enabled);
    advance_simulation(sim, 59);
    assert_true(sim->settings.hud.enabled);
    assert_string_equal(sim->settings.hud.title, "One");
    assert_int_equal(sim->scenario->spec.camera.mode, CAMERA_FOLLOW);
    free_simulation(sim);
}

static frame_camera simulate_camera(const char *json, int frame_count) {
    sim_state *sim = run_simulation(json, frame_count);
    const frame_camera camera =
        camera_make_frame_camera(&sim->camera, &sim->settings.camera, &sim->scenario->focus_bounds, sim->seconds.total);
    free_simulation(sim);
    return camera;
}

TEST(the_follow_camera_lags_the_hero_without_rotating) {
    const frame_camera camera = simulate_camera("{" WALK "}", 100);
    const double lag = 0.04 * 0.95 * (1 - pow(0.95, 100)) / 0.05; /* The geometric series of its easing. */
    assert_near(camera.position.x, 4 - lag, 1e-6);
    assert_near(camera.position.y, 7.2, 1e-6);
    assert_near(camera.target.x, camera.position.x, 0);
    assert_near(camera.target.y, 0, 0);
    assert_near(camera.position.z - camera.target.z, 5.4, 1e-6);
}

TEST(an_orbit_does_not_jump_when_its_speed_changes) {
    const frame_camera camera =
        simulate_camera("{'camera': {'mode': 'orbit', 'target': [1, 2], 'radius': 10, 'height': 4, 'start': 0,"
                        " 'speed': 60}, 'events': [{'at': 1.01, 'set': {'camera.speed': 30}}]}",
                        120);
    assert_near(camera.position.x, 1, 1e-5);
    assert_near(camera.position.y, 4, 0);
    assert_near(camera.position.z, -8, 1e-5);
}

TEST(setting_the_camera_position_selects_fixed_mode_unless_a_mode_is_explicit) {
#define CUT "'events': [{'at': 0, 'set': {'camera.position': [5, 3, 9]}}]"
    assert_near(simulate_camera("{" WALK ", " CUT "}", 1).position.y, 3, 0);
    assert_near(simulate_camera("{" WALK ", " CUT ", 'camera': {'mode': 'follow'}}", 1).position.y, 7.2, 1e-6);
}

TEST(the_torch_flickers_by_its_formula_at_the_left_hand) {
    sim_state *sim = run_simulation("{'hero': {'path': [[3, 3]], 'scale': 0.7}}", 45);
    frame_builder builder = {};
    const scene_light torch = frame_builder_build(sim, &builder).hero.torch.light;
    assert_near(torch.color.x, 9 * (0.86 + 0.1 * sin(13 * 0.75) + 0.05 * sin(29 * 0.75)), 1e-5);
    assert_near(torch.position.y, 1.1, 1e-6);
    assert_true(torch.position.z < 2.8);
    frame_builder_free(&builder);
    free_simulation(sim);
}

TEST(the_torch_stays_out_of_the_walls) {
    sim_state *sim =
        run_simulation("{'map': {'rows': ['...', '.#.', '...']}, 'hero': {'path': [[0, 0], [2, 2], [0, 2.4]], "
                       "'loop': true, 'scale': 1.5}}",
                       0);
    frame_builder builder = {};
    for (int frame = 0; frame < 300; frame++) {
        advance_simulation(sim, 1);
        const vec3s torch = frame_builder_build(sim, &builder).hero.torch.light.position;
        assert_false(map_is_wall(&sim->scenario->terrain.map, point_to_cell(vec3_to_ground_point(torch))));
    }
    frame_builder_free(&builder);
    free_simulation(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_longer_frame_is_the_same_as_several_of_a_sixtieth),
        cmocka_unit_test(a_time_means_the_first_frame_at_or_after_it),
        cmocka_unit_test(rounding_never_delays_a_repeating_event),
        cmocka_unit_test(the_event_queue_orders_by_time_and_then_by_index),
        cmocka_unit_test(an_event_happens_before_the_systems_move),
        cmocka_unit_test(setting_an_object_changes_only_the_fields_that_it_names),
        cmocka_unit_test(the_follow_camera_lags_the_hero_without_rotating),
        cmocka_unit_test(an_orbit_does_not_jump_when_its_speed_changes),
        cmocka_unit_test(setting_the_camera_position_selects_fixed_mode_unless_a_mode_is_explicit),
        cmocka_unit_test(the_torch_flickers_by_its_formula_at_the_left_hand),
        cmocka_unit_test(the_torch_stays_out_of_the_walls),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
