/* Renders each side into its viewport of one framebuffer, with one renderer. */
#include "cli/video/split_screen.h"

#include "cli/jobs/scenario_input.h"
#include "cli/options/option_parsers.h"
#include "cli/options/sweep.h"
#include "cli/video/frame_queue.h"
#include "render/hud/split_layout.h"

/* Rewrites `load_error` to name --versus, because the loader reports every override as --set. */
static bool report_load_error(const split_screen *split, const error_info *load_error, argument_list versus_overrides,
                              error_info *error) {
    error_info relocated = *load_error;
    for (int i = 0; i < versus_overrides.count; i++)
        if (command_line_relocate_error(versus_overrides.items[i], FLAG_VERSUS, versus_overrides.items[i], &relocated))
            return error_set(error, relocated.kind, "%s", relocated.message);
    return error_set(error, load_error->kind, "%s (with --versus %s)", load_error->message, split->label.text);
}

bool split_screen_parse_flags(split_screen *split, const parsed_arguments *args, const loaded_scenario *base_scenario,
                              image_size size, error_info *error) {
    const argument_list common_overrides = args->all_values[FLAG_SET], versus_overrides = args->all_values[FLAG_VERSUS];
    *split = (split_screen){};
    if (versus_overrides.count == 0) return true;
    if (MIN(size.width, size.height) < SPLIT_MIN_SIZE)
        return error_set(error, ERROR_INPUT, "--versus needs a --size of at least %dx%d", SPLIT_MIN_SIZE,
                         SPLIT_MIN_SIZE);
    for (int i = 0; i < common_overrides.count; i++) VEC_PUSH(split->overrides, common_overrides.items[i]);
    for (int i = 0; i < versus_overrides.count; i++) {
        if (sweep_find_replaced_override(&versus_overrides, versus_overrides.items[i]) < i)
            return error_set(error, ERROR_INPUT,
                             "--versus %.200s: this path is given twice, and the right side has one value; to compare "
                             "several values, use --at T --sweep PATH=A,B,C",
                             versus_overrides.items[i]);
        VEC_PUSH(split->overrides, versus_overrides.items[i]);
        string_buffer_append(&split->label, ", ", "%s", versus_overrides.items[i]);
    }
    error_info load_error = {};
    parsed_arguments right_args = *args;
    right_args.all_values[FLAG_SET] = split->overrides;
    split->scenario = scenario_input_load(base_scenario->name, &right_args, &load_error);
    if (!split->scenario) return report_load_error(split, &load_error, versus_overrides, error);
    const scenario_spec *left = &base_scenario->spec, *right = &split->scenario->spec;
    const bool has_equal_duration =
        left->duration == right->duration && scenario_compute_frame(base_scenario, left->duration) ==
                                                 scenario_compute_frame(split->scenario, right->duration);
    if (left->dt != right->dt || !has_equal_duration || left->size.width != right->size.width ||
        left->size.height != right->size.height)
        return error_set(error, ERROR_INPUT,
                         "--versus %s: the two sides share one dt, duration and size; use --set for those",
                         split->label.text);
    split->framebuffer = image_create(size.width, size.height, RGB_CHANNEL_COUNT);
    split->font = font_create();
    font_set_primary_file(split->font, split->scenario->font);
    return true;
}

void split_screen_free(split_screen *split) {
    font_destroy(split->font);
    image_free(&split->framebuffer);
    scenario_free(split->scenario);
    mem_free(split->overrides.items);
}

/* Returns the field of view, in degrees across the shorter side of `viewport`, that gives the same horizontal extent as
 * `fov` does on all of `screen`. */
static float compute_viewport_fov(float fov, const image_buffer *screen, pixel_rect viewport) {
    const double aspect_scale =
        MAX(1.0, (double)screen->width / screen->height) / MAX(1.0, (double)viewport.width / viewport.height);
    return (float)(2 * DEGREES_PER_RADIAN * atan(aspect_scale * tan(fov / (2 * DEGREES_PER_RADIAN))));
}

static bool draw_side(const split_screen *split, frame_renderer *renderer, frame_data frame, split_side side,
                      render_layer layer, error_info *error) {
    const pixel_rect viewport = split_layout_get_viewport(&split->framebuffer, side);
    /* The other projections fit their subject to any aspect ratio. */
    if (frame.camera.projection == PROJECTION_PERSPECTIVE)
        frame.camera.fov = compute_viewport_fov(frame.camera.fov, &split->framebuffer, viewport);
    renderer_invalidate_caches(renderer);
    const image_buffer *image = renderer_draw_frame(renderer, &frame, layer, viewport.width, viewport.height, error);
    if (!image) return false;
    draw2d_blit_image(&split->framebuffer, image, viewport.x, viewport.y);
    if (layer == LAYER_COLOR)
        split_layout_draw_label(&split->framebuffer, split->font, side,
                                side == SPLIT_SIDE_LEFT ? "As written" : split->label.text);
    return true;
}

const image_buffer *split_screen_draw_layer(split_screen *split, frame_renderer *renderer,
                                            const frame_data frames[static 2], render_layer layer, error_info *error) {
    draw2d_clear(&split->framebuffer,
                 layer == LAYER_COLOR ? draw2d_background_color : (rgba_color){0, 0, 0, UINT8_MAX});
    const bool is_drawn = draw_side(split, renderer, frames[0], SPLIT_SIDE_LEFT, layer, error) &&
                          draw_side(split, renderer, frames[1], SPLIT_SIDE_RIGHT, layer, error);
    return is_drawn ? &split->framebuffer : nullptr;
}
