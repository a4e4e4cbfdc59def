/* Draws frames in the test's own process. */
#pragma once

#include "render/renderer.h"
#include "tests/support/image_inspection.h"
#include "tests/support/reference_camera.h"
#include "tests/support/testing.h"

/* Group setup and teardown, which own the process's renderer. */
int render_fixture_setup(void **state);
int render_fixture_teardown(void **state);

/* Takes ownership of `scenario`, and frees the previous one. */
void render_fixture_set_scenario(loaded_scenario *scenario);
/* Like render_fixture_set_scenario, with the JSON of load_scenario as a printf format. */
PRINTF_LIKE(1) void render_fixture_load_scenario(const char *format, ...);
/* Simulates up to `frame`, and returns its frame data, which the caller may modify before drawing. */
frame_data *render_fixture_seek_frame(int frame);
const sim_state *render_fixture_get_simulation(void);
void render_fixture_invalidate_caches(void);
/* Returns an RGB image of the current frame. The caller frees it. */
image_buffer render_fixture_draw_layer(render_layer layer, int width, int height);
