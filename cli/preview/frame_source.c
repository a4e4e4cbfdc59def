/* Loads a run_plan for each new set of flags, seeks its simulations, and draws through run_plan_draw_layer. */
#include "cli/preview/frame_source.h"

#include "cli/preview/frame_metadata.h"
#include "cli/preview/texture_cache.h"
#include "cli/preview/timeline_markers.h"
#include "cli/preview/warning_log.h"
#include "core/sim/frame_motion.h"

/* It covers the duration, and the frame of --at if that is later. */
static int compute_frame_count(const run_plan *plan) {
    const loaded_scenario *scenario = plan->scenario;
    const int last_frame = time_warp_compute_frame(&scenario->slow_motion, scenario->spec.duration, plan->timeline.dt);
    return CLAMP(last_frame, plan->timeline.frame_count, MAX_FRAMES);
}

/* Returns the layer that `run` writes to --out. */
static render_layer find_first_layer(const run_plan *plan) {
    render_layer layer = 0;
    while (!plan->extent.layers[layer]) layer++;
    return layer;
}

static cJSON *describe_plan(const run_plan *plan) {
    cJSON *metadata = cJSON_CreateObject();
    cJSON_AddNumberToObject(metadata, "frame_count", compute_frame_count(plan));
    cJSON_AddNumberToObject(metadata, "dt", plan->timeline.dt);
    cJSON_AddNumberToObject(metadata, "duration", plan->scenario->spec.duration);
    cJSON_AddStringToObject(metadata, "layer", render_layer_names[find_first_layer(plan)]);
    cJSON_AddBoolToObject(metadata, "has_fog", scenario_has_fog(plan->scenario));
    cJSON_AddBoolToObject(metadata, "is_split", plan->split_screen.scenario != nullptr);
    cJSON_AddItemToObject(metadata, "markers", timeline_markers_create(plan->scenario, plan->timeline.dt));
    cJSON_AddItemToObject(metadata, "breakables", frame_metadata_list_breakables(plan->scenario));
    cJSON_AddItemToObject(metadata, "warnings", warning_log_list_messages());
    return metadata;
}

/* Replaces the plan with that of `*request`, and exchanges `*request` with the previous one. A failure changes nothing.
 */
static bool load_plan(frame_source *source, frame_request *request, int file_generation, error_info *error) {
    run_plan plan;
    warning_log_clear();
    if (run_plan_parse_arguments(&plan, &request->args, error) && plan.timeline.is_real_time)
        option_reject_value(&request->args, FLAG_DT, error, "a fixed dt, such as 1/60");
    if (error_is_none(error) && !source->renderer)
        source->renderer = renderer_create(plan.options.backend, plan.options.job_count, error);
    if (!error_is_none(error)) {
        run_plan_free(&plan);
        return false;
    }
    /* The size, the layer and the right side do not affect the left side's simulation. */
    if (source->plan_metadata && file_generation == source->file_generation &&
        frame_request_has_equal_flag(request, &source->request, FLAG_SET)) {
        loaded_scenario *duplicate = plan.scenario;
        plan.scenario = source->plan.scenario;
        source->plan.scenario = duplicate;
    } else {
        sim_history_clear(&source->histories[SPLIT_SIDE_LEFT]);
    }
    sim_history_clear(&source->histories[SPLIT_SIDE_RIGHT]);
    texture_cache_evict_unused_entries();
    renderer_invalidate_caches(source->renderer);
    run_plan_free(&source->plan);
    cJSON_Delete(source->plan_metadata);
    source->plan = plan;
    source->plan_metadata = describe_plan(&plan);
    source->file_generation = file_generation;
    const frame_request previous_request = source->request;
    source->request = *request;
    *request = previous_request;
    return true;
}

static const image_buffer *draw_frame(frame_source *source, int frame, cJSON *metadata, error_info *error) {
    run_plan *plan = &source->plan;
    const loaded_scenario *scenarios[SPLIT_SIDE_COUNT] = {plan->scenario, plan->split_screen.scenario};
    frame_data *frames = source->frames;
    for (int side = 0; side < SPLIT_SIDE_COUNT && scenarios[side]; side++) {
        sim_history *history = &source->histories[side];
        if (sim_history_seek_frame(history, scenarios[side], &plan->timeline, frame))
            renderer_invalidate_caches(source->renderer);
        frames[side] = frame_motion_build_frame(history->sim, &source->builders[side]);
    }
    const sim_state *sim = source->histories[SPLIT_SIDE_LEFT].sim;
    cJSON_AddNumberToObject(metadata, "frame", frame);
    cJSON_AddNumberToObject(metadata, "seconds", sim->seconds.total);
    cJSON_AddItemToObject(metadata, "camera", frame_metadata_describe_camera(sim, &frames[SPLIT_SIDE_LEFT].camera));
    cJSON_AddItemReferenceToObject(metadata, "plan", source->plan_metadata);
    frame_request_add_command(&source->request, frame_metadata_format_time(sim).text, metadata);
    return run_plan_draw_layer(plan, source->renderer, frames, find_first_layer(plan), error);
}

const image_buffer *frame_source_draw_frame(frame_source *source, const char *body, int file_generation,
                                            cJSON *metadata, error_info *error) {
    frame_request request;
    bool is_ready = frame_request_parse(&request, source->base_args, body, error);
    const int requested_frame = request.frame;
    const bool is_loaded = source->plan_metadata && file_generation == source->file_generation &&
                           frame_request_has_equal_flags(&request, &source->request);
    if (is_ready && !is_loaded) is_ready = load_plan(source, &request, file_generation, error);
    frame_request_free(&request);
    if (!is_ready) return nullptr;
    const int frame = requested_frame > 0 ? requested_frame : source->plan.timeline.frame_count;
    return draw_frame(source, MIN(frame, compute_frame_count(&source->plan)), metadata, error);
}
