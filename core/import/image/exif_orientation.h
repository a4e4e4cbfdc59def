/* The Orientation tag of a JPEG's EXIF data. */
#pragma once

#include "core/base/image_buffer.h"

#include <stddef.h>

constexpr int EXIF_UPRIGHT = 1;

/* Returns the orientation, from 1 to 8, of an image file; EXIF_UPRIGHT unless it is a JPEG with a valid tag. */
int exif_read_orientation(const void *bytes, size_t size);
/* Replaces the RGBA `image`, which is stored in `orientation`, with the image that a viewer displays. */
void exif_apply_orientation(image_buffer *image, int orientation);
