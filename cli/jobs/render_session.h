/* A renderer with a private simulation that it advances to each requested frame, for benchmarks and tests. */
#pragma once

#include "cli/jobs/timeline.h"
#include "core/sim/frame_builder.h"
#include "render/renderer.h"

typedef struct {
    frame_renderer *renderer;
    sim_state *sim;
    frame_builder buffers;
    frame_data frame;
} render_session;

/* Builds `session->frame` for `frame` of `scenario`. An earlier frame or another scenario restarts from frame 0. */
void render_session_seek_frame(render_session *session, const loaded_scenario *scenario, const frame_timeline *timeline,
                               int frame);
/* Call it before freeing the scenario of the last render_session_seek_frame. */
void render_session_release_scenario(render_session *session);
void render_session_free(render_session *session);

static inline const image_buffer *render_session_draw_layer(render_session *session, render_layer layer,
                                                            image_size size, error_info *error) {
    return renderer_draw_frame(session->renderer, &session->frame, layer, size.width, size.height, error);
}
