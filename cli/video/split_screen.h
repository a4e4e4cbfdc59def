/* --versus: a scenario side by side with a copy that has overrides. */
#pragma once

#include "cli/options/command_line.h"
#include "core/base/string_buffer.h"
#include "core/scenario/scenario.h"
#include "render/hud/font.h"
#include "render/renderer.h"

typedef struct {
    loaded_scenario *scenario; /* The right side; null without --versus. */
    argument_list overrides;   /* The --set values, then the --versus values. */
    string_buffer label;
    /* Each worker process has its own copy of the remaining fields. */
    image_buffer framebuffer;
    hud_font *font;
} split_screen;

/* Free `split` whether this succeeds or not. */
bool split_screen_parse_flags(split_screen *split, const parsed_arguments *args, const loaded_scenario *base_scenario,
                              image_size size, error_info *error);
void split_screen_free(split_screen *split);

/* As renderer_draw_frame, with `frames[0]` on the left and `frames[1]` on the right. */
const image_buffer *split_screen_draw_layer(split_screen *split, frame_renderer *renderer,
                                            const frame_data frames[static 2], render_layer layer, error_info *error);
