/* The minimap: a top-down map that shows grid fog's three cell states, or the complete map under room fog. */
#pragma once

#include "core/frame/frame.h"
#include "render/hud/font.h"

/* The colors of the cell states, which the legend also uses. */
extern const rgba_color minimap_visible_color, minimap_explored_color, minimap_unknown_color;

/* Draws the minimap at the top right of `area`, and returns its width in pixels. `ui_scale` scales its border, markers
 * and text. */
float minimap_draw(const image_buffer *image, const hud_font *font, const frame_data *frame, draw2d_rect area,
                   float ui_scale);
