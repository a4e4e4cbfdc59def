/* A render session that lasts for a group of tests. */
#include "tests/support/render_fixture.h"

#include "cli/jobs/render_session.h"

#include <stdio.h>

static render_session session;
static loaded_scenario *current_scenario;

int render_fixture_setup([[maybe_unused]] void **state) {
    error_info error = {};
    session.renderer = renderer_create(BACKEND_AUTO, 1, &error);
    if (!session.renderer) print_error("%s\n", error.message);
    return session.renderer ? 0 : -1;
}

int render_fixture_teardown([[maybe_unused]] void **state) {
    render_session_free(&session);
    scenario_free(current_scenario);
    return 0;
}

void render_fixture_set_scenario(loaded_scenario *scenario) {
    assert_non_null(scenario);
    render_session_release_scenario(&session);
    scenario_free(current_scenario);
    current_scenario = scenario;
}

void render_fixture_load_scenario(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *json = nullptr;
    const int length = vasprintf(&json, format, arguments);
    va_end(arguments);
    assert_true(length > 0);
    render_fixture_set_scenario(load_scenario(json));
    free(json);
}

frame_data *render_fixture_seek_frame(int frame) {
    const frame_timeline timeline = {.dt = current_scenario->spec.dt, .frame_count = frame};
    render_session_seek_frame(&session, current_scenario, &timeline, frame);
    return &session.frame;
}

const sim_state *render_fixture_get_simulation(void) {
    return session.sim;
}

void render_fixture_invalidate_caches(void) {
    renderer_invalidate_caches(session.renderer);
}

image_buffer render_fixture_draw_layer(render_layer layer, int width, int height) {
    error_info error = {};
    const image_buffer *drawn = render_session_draw_layer(&session, layer, (image_size){width, height}, &error);
    const image_buffer copy = image_create(width, height, 3);
    if (drawn) {
        memcpy(copy.pixels, drawn->pixels, 3 * (size_t)width * (size_t)height);
    } else {
        fail_msg("%s", error.message);
    }
    return copy;
}
