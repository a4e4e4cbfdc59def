/* The validated arguments of `fogsim run`: the frames and layers to draw, and their output paths. */
#pragma once

#include "cli/jobs/timeline.h"
#include "cli/options/option_parsers.h"
#include "cli/output/output_directory.h"
#include "cli/output/run_extent.h"
#include "cli/video/split_screen.h"

typedef struct {
    loaded_scenario *scenario;
    split_screen split_screen;
    frame_timeline timeline;
    render_options options;
    image_size size;
    run_extent extent;
    int frame_range[2];
    shard_spec shard;
    bool is_single_frame; /* --at: only the last frame, into the file `output_path`. */
    file_path output_path;
    const char *sheet_path, *video_path; /* Null without the flag. */
} run_plan;

/* Validates every flag, and writes no file. Free `plan` whether it succeeds or not. */
bool run_plan_parse_arguments(run_plan *plan, const parsed_arguments *args, error_info *error);
void run_plan_free(run_plan *plan);

/* Returns true if the run writes at least one layer to files. */
bool run_plan_has_layers(const run_plan *plan);
bool run_plan_includes_frame(const run_plan *plan, int frame);
int run_plan_count_frames(const run_plan *plan);
/* Returns the heading of a sheet: `hud.title`, or else the scenario's name. */
string_buffer run_plan_get_title(const run_plan *plan);
file_path run_plan_get_frame_path(const run_plan *plan, int frame, render_layer layer);

/* As renderer_draw_frame. `frames` has the frame of the scenario, and with --versus then that of the right side. */
const image_buffer *run_plan_draw_layer(run_plan *plan, frame_renderer *renderer, const frame_data *frames,
                                        render_layer layer, error_info *error);
