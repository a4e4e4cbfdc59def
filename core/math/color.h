/* Conversion of sRGB colors to linear RGB. */
#pragma once

#include "core/math/vec3.h"

#include <stdint.h>

/* Decodes `srgb`, packed as 0xrrggbb. */
static inline vec3s color_from_srgb(uint32_t srgb) {
    return vec3_make(scalar_srgb_to_linear((srgb >> 16 & 0xff) / 255.0),
                     scalar_srgb_to_linear((srgb >> 8 & 0xff) / 255.0), scalar_srgb_to_linear((srgb & 0xff) / 255.0));
}
