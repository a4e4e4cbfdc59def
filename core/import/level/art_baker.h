/* Composites the distinct stacks of an art_builder into the mipmapped images of a tile_art. */
#pragma once

#include "core/import/level/art_builder.h"

/* The resolution is halved, with a warning, until the images fit the limits of memory and of time. If none fits, it
 * returns nullptr and sets the builder's error. The level's arena owns the result. */
const tile_art *art_baker_bake(art_builder *builder, art_color background);
