/* Split-screen layout: two viewports of equal size side by side, below a header with a label for each. */
#pragma once

#include "core/math/pixel_rect.h"
#include "render/hud/font.h"

typedef enum { SPLIT_SIDE_LEFT, SPLIT_SIDE_RIGHT, SPLIT_SIDE_COUNT } split_side;

static constexpr int SPLIT_MIN_SIZE = 32; /* Minimum width and height of the screen, in pixels. */

/* Returns the pixel rectangle of the viewport on `side`. */
pixel_rect split_layout_get_viewport(const image_buffer *screen, split_side side);
void split_layout_draw_label(const image_buffer *screen, const hud_font *font, split_side side, const char *text);
