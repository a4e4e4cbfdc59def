/* Conversion from RGBA to RGB. */
#pragma once

#include "core/base/image_buffer.h"

/* Copies the color channels of `rgba` to `rgb`, which has the same dimensions. */
void image_drop_alpha(const image_buffer *rgba, const image_buffer *rgb);
