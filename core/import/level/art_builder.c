/* Hash consing of sprites and of their stacks. */
#include "core/import/level/art_builder.h"

#include "core/base/hash.h"
#include "core/import/level/art_baker.h"

static constexpr int MAX_STACKS = 4'000'000;
static constexpr int MAX_SPRITES = 1'000'000;
static constexpr int MAX_IMAGES = 10'000;
static constexpr int MAX_CLASSIFIED_CELLS = 64;
/* Classification only saves work, so it stops once it has cost this much. */
static constexpr int64_t MAX_CLASSIFIED_SAMPLES = 1 << 26;

art_builder *art_builder_create(const level_reader *reader, ground_point cell_size) {
    if (!reader->source->load_image || !error_is_none(reader->error)) return nullptr;
    art_builder *builder = MEM_NEW(art_builder, 1);
    builder->reader = *reader;
    builder->reader.error = &builder->error;
    builder->bounds = reader->level->map.bounds;
    builder->canvas.width = (int)CLAMP(cell_size.x, 1, TILE_ART_MAX_CELL_TEXELS);
    builder->canvas.height = (int)CLAMP(cell_size.z, 1, TILE_ART_MAX_CELL_TEXELS);
    builder->canvas.texels = MEM_NEW(art_color, builder->canvas.width * builder->canvas.height);
    builder->cell_stacks = ARENA_NEW(reader->arena, uint32_t, rect_get_area(builder->bounds));
    VEC_PUSH(builder->stacks, (art_stack){});
    return builder;
}

void art_builder_finish(art_builder *builder, art_color background) {
    const level_reader *reader = &builder->reader;
    index_map_free(&builder->stack_indices);
    if (builder->missing_file_count > 0)
        level_reader_report_warning(reader, "the art is drawn without %s: %s",
                                    string_buffer_format_count(builder->missing_file_count, "file").text,
                                    builder->first_missing_file.message);
    if (error_is_none(&builder->error) && builder->stacks.count > 1)
        reader->level->art = art_baker_bake(builder, builder->missing_file_count > 0 ? (art_color){} : background);
    if (!error_is_none(&builder->error))
        level_reader_report_warning(reader, "the level is drawn without its art: %s", builder->error.message);
    index_map_free(&builder->sprite_indices);
    index_map_free(&builder->image_indices);
    mem_free(builder->canvas.texels);
    mem_free(builder->stacks.items);
    mem_free(builder->sprites.items);
    mem_free(builder->images.items);
    mem_free(builder);
}

/* Returns true the first time that it is called with `key`, and then reserves `*index` in `builder->images`. */
static bool register_file(art_builder *builder, uint64_t key, int *index) {
    *index = index_map_find(&builder->image_indices, key);
    if (*index >= 0) return false;
    *index = index_map_insert(&builder->image_indices, key, VEC_PUSH(builder->images, nullptr));
    if (*index == MAX_IMAGES) error_set(&builder->error, ERROR_INPUT, "its images are over the limit of 10,000");
    return error_is_none(&builder->error);
}

void art_builder_report_missing_file(art_builder *builder, const char *message) {
    int index;
    if (!register_file(builder, hash_add_string(1, message), &index)) return;
    builder->missing_file_count++;
    error_set(&builder->first_missing_file, ERROR_INPUT, "%s", message);
}

const image_buffer *art_builder_load_image(art_builder *builder, const level_document *referrer, const char *path) {
    if (!*path) return nullptr;
    const level_source *source = builder->reader.source;
    int index;
    if (register_file(builder, hash_add_string(hash_add_string(0, referrer->path), path), &index)) {
        error_info cause = {};
        const char *resolved_path = level_document_resolve_path(builder->reader.external_files, referrer, path);
        const image_buffer *image = source->load_image(source->context, resolved_path, &cause);
        builder->images.items[index] = image;
        if (!image) art_builder_report_missing_file(builder, cause.message);
    }
    return builder->images.items[index];
}

/* A fragment that is empty needs no entry in a stack, and one that is opaque needs nothing below it. */
static void classify_cells(art_builder *builder, placed_sprite *placed) {
    const art_canvas canvas = builder->canvas;
    const int texel_count = canvas.width * canvas.height;
    const int64_t cell_count = (int64_t)placed->cells.width * placed->cells.height;
    if (cell_count > MAX_CLASSIFIED_CELLS || builder->classified_sample_count > MAX_CLASSIFIED_SAMPLES) return;
    builder->classified_sample_count += cell_count * texel_count * placed->sample_count;
    for (int i = 0; i < cell_count; i++) {
        memset(canvas.texels, 0, (size_t)texel_count * sizeof *canvas.texels);
        const bool is_opaque = art_sprite_draw_beneath(&placed->sprite, rect_get_cell(placed->cells, i), canvas);
        bool is_empty = !is_opaque;
        for (int k = 0; k < texel_count && is_empty; k++) is_empty = canvas.texels[k].alpha == 0;
        placed->opaque_cells |= (uint64_t)is_opaque << i;
        placed->empty_cells |= (uint64_t)is_empty << i;
    }
}

static uint64_t hash_sprite(const art_sprite *sprite) {
    const art_quad quad = sprite->quad;
    const cell_rect source = sprite->source;
    const art_color tint = sprite->tint;
    const double numbers[] = {quad.origin.x, quad.origin.z, quad.x_axis.x, quad.x_axis.z, quad.y_axis.x,
                              quad.y_axis.z, source.x,      source.z,      source.width,  source.height,
                              tint.red,      tint.green,    tint.blue,     tint.alpha,    sprite->transparent_color};
    return hash_add_numbers((uintptr_t)sprite->image, numbers, COUNT_OF(numbers));
}

int art_builder_add_sprite(art_builder *builder, const art_sprite *sprite) {
    constexpr double MIN_AREA = 1e-9; /* In cells. */
    const uint64_t key = hash_sprite(sprite);
    const int index = index_map_find(&builder->sprite_indices, key);
    if (index >= 0) return index;
    if (builder->sprites.count == MAX_SPRITES)
        error_set(&builder->error, ERROR_INPUT, "its distinct tiles are over the limit of 1,000,000");
    const art_quad quad = sprite->quad;
    placed_sprite placed = {.sprite = *sprite};
    if (fabs(quad.x_axis.x * quad.y_axis.z - quad.x_axis.z * quad.y_axis.x) >= MIN_AREA) {
        const int samples_per_side = art_sprite_get_sample_count(sprite, builder->canvas);
        placed.cells = art_quad_get_cells(quad);
        placed.sample_count = samples_per_side * samples_per_side;
        classify_cells(builder, &placed);
    }
    return index_map_insert(&builder->sprite_indices, key, VEC_PUSH(builder->sprites, placed));
}

static int push_fragment(art_builder *builder, int below, int sprite, grid_cell cell) {
    const uint64_t key = hash_add(hash_add(0, (uint64_t)below << 32 | (uint32_t)sprite),
                                  (uint64_t)(uint32_t)cell.x << 32 | (uint32_t)cell.z);
    const int index = index_map_find(&builder->stack_indices, key);
    if (index >= 0) return index;
    if (builder->stacks.count == MAX_STACKS) {
        error_set(&builder->error, ERROR_INPUT, "its distinct stacks of tiles are over the limit of 4,000,000");
        return 0;
    }
    const int64_t sample_count =
        builder->stacks.items[below].sample_count + builder->sprites.items[sprite].sample_count;
    return index_map_insert(&builder->stack_indices, key,
                            VEC_PUSH(builder->stacks, (art_stack){below, sprite, cell, sample_count}));
}

/* The common case: a tile that lies within its own cell. */
static void draw_single_cell(art_builder *builder, int sprite, uint32_t *stack) {
    placed_sprite *placed = &builder->sprites.items[sprite];
    if (placed->empty_cells) return;
    const int below = placed->opaque_cells ? 0 : (int)*stack;
    if (below != placed->last_below || placed->last_stack == 0) {
        placed->last_below = below;
        placed->last_stack = push_fragment(builder, below, sprite, (grid_cell){placed->cells.x, placed->cells.z});
    }
    *stack = (uint32_t)placed->last_stack;
}

void art_builder_draw_at_cell(art_builder *builder, int sprite, grid_cell cell) {
    const placed_sprite *placed = &builder->sprites.items[sprite];
    const cell_rect cells = {cell.x + placed->cells.x, cell.z + placed->cells.z, placed->cells.width,
                             placed->cells.height};
    if (cells.width == 1 && cells.height == 1) {
        const grid_cell target = {cells.x, cells.z};
        if (rect_contains_cell(builder->bounds, target))
            draw_single_cell(builder, sprite, &builder->cell_stacks[rect_get_cell_index(builder->bounds, target)]);
        return;
    }
    const cell_rect inside = rect_intersect(cells, builder->bounds);
    builder->fragment_count += rect_get_area(inside);
    if (builder->fragment_count > LEVEL_MAX_VISITED_CELLS)
        error_set(&builder->error, ERROR_INPUT, "its total area is over the limit of 16 layers of 4096 x 4096");
    const bool is_classified = (placed->empty_cells | placed->opaque_cells) != 0;
    for (grid_cell target = {inside.x, inside.z}; target.z < inside.z + inside.height; target.z++) {
        if (!error_is_none(&builder->error)) return;
        for (target.x = inside.x; target.x < inside.x + inside.width; target.x++) {
            const uint64_t bit = is_classified ? UINT64_C(1) << rect_get_cell_index(cells, target) : 0;
            if (placed->empty_cells & bit) continue;
            uint32_t *stack = &builder->cell_stacks[rect_get_cell_index(builder->bounds, target)];
            *stack = (uint32_t)push_fragment(builder, placed->opaque_cells & bit ? 0 : (int)*stack, sprite,
                                             (grid_cell){target.x - cell.x, target.z - cell.z});
        }
    }
}

void art_builder_draw(art_builder *builder, art_sprite sprite) {
    const cell_rect cells = art_quad_get_cells(sprite.quad);
    if (!error_is_none(&builder->error) || rect_get_area(rect_intersect(cells, builder->bounds)) == 0) return;
    sprite.quad.origin = (ground_point){scalar_round_decimal(sprite.quad.origin.x - cells.x),
                                        scalar_round_decimal(sprite.quad.origin.z - cells.z)};
    art_builder_draw_at_cell(builder, art_builder_add_sprite(builder, &sprite), (grid_cell){cells.x, cells.z});
}

uint32_t art_color_parse(const char *text) {
    constexpr size_t RGB_DIGITS = 6;
    constexpr size_t ARGB_DIGITS = 8;
    text += *text == '#';
    const size_t digit_count = strspn(text, "0123456789abcdefABCDEF");
    if (text[digit_count] || (digit_count != RGB_DIGITS && digit_count != ARGB_DIGITS)) return 0;
    return (uint32_t)strtoul(text, nullptr, 16) | (digit_count == RGB_DIGITS ? 0xffU << 24 : 0);
}

art_color art_color_unpack(uint32_t color) {
    return (art_color){(float)(color >> 16 & 0xff) / UINT8_MAX, (float)(color >> 8 & 0xff) / UINT8_MAX,
                       (float)(color & 0xff) / UINT8_MAX, (float)(color >> 24) / UINT8_MAX};
}
