/* The material values that the model readers use where a file gives none. Private to core/import/model. */
#pragma once

#include "core/base/image_buffer.h"

constexpr float MODEL_DEFAULT_GRAY = 0.6F;
constexpr float MODEL_DEFAULT_ROUGHNESS = 0.8F;

/* Substitutes for an emissive map that cannot be loaded. */
static const image_buffer MODEL_BLACK_IMAGE = {1, 1, 4, (uint8_t[]){0, 0, 0, 255}};
