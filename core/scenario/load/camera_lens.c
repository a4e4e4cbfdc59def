/* Load stage: warns about values of the camera's lens and shutter that are valid, but probably in another unit. */
#include "core/base/string_buffer.h"
#include "core/base/time_step.h"
#include "core/scenario/load/stages.h"

static void check_lens(const load_context *context, const camera_spec *camera, double dt) {
    constexpr double MIN_F_NUMBER = 0.9;
    constexpr double FOCAL_LENGTH = 0.05; /* Meters. */
    constexpr int MAX_SHUTTER_FRAME_COUNT = 4;
    if (camera->has.aperture && camera->aperture >= MIN_F_NUMBER) {
        const string_buffer message =
            string_buffer_format("%g looks like an f-number, but \"aperture\" is the diameter of the lens in meters; a "
                                 "50 mm lens at f/%g has %.2g",
                                 camera->aperture, camera->aperture, FOCAL_LENGTH / camera->aperture);
        load_report_warning(context, camera->node_ids.aperture, message.text);
    }
    if (camera->has.shutter && camera->shutter > MAX_SHUTTER_FRAME_COUNT * dt + TIME_STEP_EPSILON) {
        const string_buffer message = string_buffer_format("\"shutter\" is in seconds, and %g s is %.3g frames; for a "
                                                           "shutter that is open for half of a frame, use \"1/%.4g\"",
                                                           camera->shutter, camera->shutter / dt, 2 / dt);
        load_report_warning(context, camera->node_ids.shutter, message.text);
    }
}

void load_check_camera_lens(const load_context *context, const scenario_event_list *events, const scenario_spec *spec) {
    check_lens(context, &spec->camera, spec->dt);
    for (int i = 0; i < events->count; i++) {
        const camera_spec changes = load_apply_event(&(scenario_spec){}, &events->items[i]).camera;
        check_lens(context, &changes, spec->dt);
    }
}
