/* Seeks the simulation of a render session, and builds its frame data. */
#include "cli/jobs/render_session.h"

#include "core/sim/frame_motion.h"

void render_session_release_scenario(render_session *session) {
    sim_destroy(session->sim);
    session->sim = nullptr;
    renderer_invalidate_caches(session->renderer);
}

void render_session_seek_frame(render_session *session, const loaded_scenario *scenario, const frame_timeline *timeline,
                               int frame) {
    if (session->sim && (session->sim->scenario != scenario || session->sim->frame > frame))
        render_session_release_scenario(session);
    if (!session->sim) session->sim = sim_create(scenario);
    timeline_seek_frame(timeline, session->sim, frame);
    session->frame = frame_motion_build_frame(session->sim, &session->buffers);
}

void render_session_free(render_session *session) {
    sim_destroy(session->sim);
    frame_builder_free(&session->buffers);
    renderer_destroy(session->renderer);
}
