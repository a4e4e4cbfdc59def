/* Antialiasing of geometric edges. Edges are detected from surface IDs and not from color, so textures stay sharp and
 * noise is not amplified. */
#pragma once

#include "core/base/image_buffer.h"

/* A surface with this id is treated as having the one before it. */
constexpr int ANTIALIAS_RESERVED_ID = 13;

/* Copies the color channels of `framebuffer` to `rgb`, blended along the edges between surfaces. The alpha channel of
 * `framebuffer` contains each pixel's surface ID. */
void antialias_edges(const image_buffer *framebuffer, const image_buffer *rgb);
