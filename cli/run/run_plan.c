/* Validates the flags of `fogsim run`, and selects frames by range, stride and shard. */
#include "cli/run/run_plan.h"

#include "cli/jobs/scenario_input.h"
#include "cli/video/video_encoder.h"

#include <strings.h>

/* Returns the layer that the first `length` characters of `name` name, or LAYER_COUNT. */
static render_layer find_layer(const char *name, size_t length) {
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++)
        if (strlen(render_layer_names[layer]) == length && strncasecmp(name, render_layer_names[layer], length) == 0)
            return layer;
    return LAYER_COUNT;
}

static bool read_layers(const parsed_arguments *args, bool layers[LAYER_COUNT], error_info *error) {
    const char *list = args->values[FLAG_LAYERS] ? args->values[FLAG_LAYERS] : "color";
    if (strcasecmp(list, "none") == 0)
        return !args->values[FLAG_AT] || option_reject_value(args, FLAG_LAYERS, error, "a layer for --at to draw");
    do {
        list += strspn(list, ", ");
        const size_t length = strcspn(list, ", ");
        const render_layer layer = find_layer(list, length);
        if (layer == LAYER_COUNT)
            return option_reject_value(args, FLAG_LAYERS, error,
                                       "some of color, fog, wet and ids, separated by commas; or none");
        layers[layer] = true;
        list += length;
    } while (*list);
    return true;
}

/* Counts the multiples of `stride` up to `last_frame` that belong to `shard`. */
static int count_frames_up_to(int last_frame, int stride, shard_spec shard) {
    return (last_frame / stride + shard.count - shard.number) / shard.count;
}

static int count_frames_in_range(const run_plan *plan, shard_spec shard) {
    return count_frames_up_to(plan->frame_range[1], plan->extent.frame_stride, shard) -
           count_frames_up_to(plan->frame_range[0] - 1, plan->extent.frame_stride, shard);
}

static bool check_combination(const run_plan *plan, const parsed_arguments *args, error_info *error) {
    static const flag_id exclusive_pairs[][2] = {
        {FLAG_AT, FLAG_EVERY}, {FLAG_AT, FLAG_RANGE},    {FLAG_AT, FLAG_SHARD},   {FLAG_AT, FLAG_SHEET},
        {FLAG_AT, FLAG_VIDEO}, {FLAG_SHARD, FLAG_SHEET}, {FLAG_SHARD, FLAG_VIDEO}};
    for (int i = 0; i < COUNT_OF(exclusive_pairs); i++)
        option_check_exclusive(args, exclusive_pairs[i][0], exclusive_pairs[i][1], error);
    if (plan->timeline.is_real_time && args->values[FLAG_SHARD])
        error_set(error, ERROR_INPUT,
                  "--shard and --dt real cannot be used together; give each shard one trace to --replay");
    return error_is_none(error);
}

static bool read_selection(run_plan *plan, const parsed_arguments *args, error_info *error) {
    const int frame_count = plan->timeline.frame_count;
    plan->extent = (run_extent){.frame_count = frame_count, .frame_stride = 1};
    plan->frame_range[0] = 1;
    plan->frame_range[1] = frame_count;
    if (!option_parse_shard(args, &plan->shard, error)) return false;
    if (!option_parse_count(args, FLAG_EVERY, MAX_FRAMES, &plan->extent.frame_stride, error)) return false;
    if (!option_parse_count_pair(args, FLAG_RANGE, ":", MAX_FRAMES, plan->frame_range, error)) return false;
    if (plan->frame_range[0] > plan->frame_range[1])
        return option_reject_value(args, FLAG_RANGE, error, "A:B with A at most B");
    if (plan->frame_range[1] > frame_count)
        return option_reject_value(args, FLAG_RANGE, error,
                                   "frames within the run's %d; to go further, add --frames %d", frame_count,
                                   plan->frame_range[1]);
    if (count_frames_in_range(plan, (shard_spec){1, 1}) == 0)
        return option_reject_value(args, FLAG_EVERY, error, "a stride that selects at least one of frames %d to %d",
                                   plan->frame_range[0], plan->frame_range[1]);
    return read_layers(args, plan->extent.layers, error);
}

static bool read_output_path(run_plan *plan, const parsed_arguments *args, error_info *error) {
    const char *output_path = args->values[FLAG_OUT];
    plan->output_path = output_path ? path_format("%s", output_path)
                                    : path_format("out/%s%s", path_get_stem(args->operands.items[0]).text,
                                                  plan->is_single_frame ? ".png" : "");
    if (!output_path || path_has_extension(output_path, ".png") == plan->is_single_frame) return true;
    return option_reject_value(args, FLAG_OUT, error,
                               plan->is_single_frame ? "a .png file, since --at draws one image"
                                                     : "a directory; for one image, add --at T");
}

static bool read_sequence_paths(run_plan *plan, const parsed_arguments *args, error_info *error) {
    plan->sheet_path = args->values[FLAG_SHEET];
    plan->video_path = args->values[FLAG_VIDEO];
    if (plan->video_path && !video_encoder_supports_format(plan->video_path))
        return option_reject_value(args, FLAG_VIDEO, error, "an .mp4, .webm or .gif file");
    if (plan->sheet_path && !path_has_extension(plan->sheet_path, ".png"))
        return option_reject_value(args, FLAG_SHEET, error, "a .png file");
    return true;
}

bool run_plan_parse_arguments(run_plan *plan, const parsed_arguments *args, error_info *error) {
    *plan = (run_plan){.scenario = scenario_input_load(args->operands.items[0], args, error),
                       .is_single_frame = args->values[FLAG_AT]};
    if (!plan->scenario) return false;
    plan->size = plan->scenario->spec.size;
    if (!option_parse_image_size(args, &plan->size, error)) return false;
    return timeline_parse_flags(&plan->timeline, args, plan->scenario, error) && check_combination(plan, args, error) &&
           read_selection(plan, args, error) && option_parse_render_options(args, &plan->options, error) &&
           read_output_path(plan, args, error) && read_sequence_paths(plan, args, error) &&
           split_screen_parse_flags(&plan->split_screen, args, plan->scenario, plan->size, error);
}

void run_plan_free(run_plan *plan) {
    split_screen_free(&plan->split_screen);
    timeline_free(&plan->timeline);
    scenario_free(plan->scenario);
}

bool run_plan_has_layers(const run_plan *plan) {
    return memchr(plan->extent.layers, true, LAYER_COUNT) != nullptr;
}

bool run_plan_includes_frame(const run_plan *plan, int frame) {
    if (plan->is_single_frame) return frame == plan->timeline.frame_count;
    return frame >= plan->frame_range[0] && frame <= plan->frame_range[1] && frame % plan->extent.frame_stride == 0 &&
           shard_contains_index(plan->shard, frame / plan->extent.frame_stride - 1);
}

int run_plan_count_frames(const run_plan *plan) {
    return plan->is_single_frame ? 1 : count_frames_in_range(plan, plan->shard);
}

string_buffer run_plan_get_title(const run_plan *plan) {
    const char *title = plan->scenario->spec.hud.title;
    return string_buffer_format("%s", title && *title ? title : path_get_stem(plan->scenario->name).text);
}

/* With --at, the first selected layer uses the --out path, and each other one inserts its name before ".png". */
file_path run_plan_get_frame_path(const run_plan *plan, int frame, render_layer layer) {
    const char *output_path = plan->output_path.text;
    if (!plan->is_single_frame)
        return path_format("%s/%s", output_path, output_directory_format_frame_name(frame, layer).text);
    if (!memchr(plan->extent.layers, true, layer)) return plan->output_path;
    return path_format("%.*s.%s.png", (int)(strlen(output_path) - strlen(".png")), output_path,
                       render_layer_names[layer]);
}

const image_buffer *run_plan_draw_layer(run_plan *plan, frame_renderer *renderer, const frame_data *frames,
                                        render_layer layer, error_info *error) {
    if (plan->split_screen.scenario)
        return split_screen_draw_layer(&plan->split_screen, renderer, frames, layer, error);
    return renderer_draw_frame(renderer, &frames[0], layer, plan->size.width, plan->size.height, error);
}
