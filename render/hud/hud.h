/* The heads-up display: status labels, legend and minimap. It is drawn without OpenGL, so its pixels do not depend on
 * the Mesa version. */
#pragma once

#include "core/frame/frame.h"
#include "render/hud/font.h"

void hud_draw(const image_buffer *image, hud_font *font, const frame_data *frame);
