/* Records the sprites that cover each cell of a map, from bottom to top. Equal stacks of sprites are stored once. */
#pragma once

#include "core/base/index_map.h"
#include "core/import/level/art_sprite.h"
#include "core/import/level/level_reader.h"

/* A stack of sprite fragments: `sprite`'s part in `cell`, which is relative to its quad, on top of the stack `below`.
 */
typedef struct {
    int below, sprite;
    grid_cell cell;
    int64_t sample_count; /* For each texel, over the whole stack. */
} art_stack;

typedef struct {
    art_sprite sprite;
    cell_rect cells;
    /* A bit for each of `cells` if there are at most 64, and otherwise 0. */
    uint64_t empty_cells, opaque_cells;
    int sample_count;
    int last_below, last_stack; /* The latest result for a sprite of one cell; both are 0 before the first. */
} placed_sprite;

typedef struct {
    level_reader reader; /* A copy whose errors go to `error`, because they cost only the art. */
    error_info error;
    cell_rect bounds;
    art_canvas canvas;     /* Of the resolution of the level's tiles. */
    uint32_t *cell_stacks; /* In the level's arena, since baking turns them into the art's `cell_offsets`. */
    VEC(art_stack) stacks; /* The first is empty. */
    VEC(placed_sprite) sprites;
    VEC(const image_buffer *) images;
    index_map stack_indices, sprite_indices, image_indices;
    int64_t fragment_count, classified_sample_count;
    int missing_file_count;
    error_info first_missing_file;
} art_builder;

/* Returns nullptr if the level's source takes no art, or `reader` has an error. `cell_size` is in pixels. */
[[nodiscard]] art_builder *art_builder_create(const level_reader *reader, ground_point cell_size);
/* Sets the art of the level unless nothing was drawn or there is an error, reports warnings, and frees `builder`.
 * `background` is drawn beneath everything if no file is missing. */
void art_builder_finish(art_builder *builder, art_color background);

/* `path` is relative to the file `referrer`. Returns nullptr if it is empty, or if the image cannot be loaded. */
const image_buffer *art_builder_load_image(art_builder *builder, const level_document *referrer, const char *path);
/* Records that art is omitted because of `message`, which names a file. */
void art_builder_report_missing_file(art_builder *builder, const char *message);

/* Returns the index of `sprite`, whose quad is relative to a cell. */
int art_builder_add_sprite(art_builder *builder, const art_sprite *sprite);
void art_builder_draw_at_cell(art_builder *builder, int sprite, grid_cell cell);
/* Draws a sprite whose quad is relative to cell [0, 0]. */
void art_builder_draw(art_builder *builder, art_sprite sprite);

/* Parses "#rrggbb" or "#aarrggbb", with or without "#", to 0xaarrggbb. Returns 0 for any other text. */
uint32_t art_color_parse(const char *text);
art_color art_color_unpack(uint32_t color);
