/* Front-to-back compositing in sRGB, and mipmaps by area-weighted averaging in linear light. */
#include "core/import/level/art_baker.h"

static constexpr int64_t MAX_TEXELS = 32 << 20;
static constexpr int64_t MAX_SAMPLES = 256 << 20;
static constexpr int LINEAR_MAX = (1 << 13) - 1; /* 13 bits distinguish all 8-bit sRGB levels. */

typedef struct {
    float decode[UINT8_MAX + 1];
    uint8_t encode[LINEAR_MAX + 1];
} srgb_tables;

typedef struct {
    VEC(int) stacks;    /* Those that some cell ends with. */
    int *image_numbers; /* By stack: 1 + its index in `stacks`, or 0. */
    int64_t sample_count;
} image_index;

static void build_tables(srgb_tables *tables) {
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        tables->decode[byte] = (float)scalar_srgb_to_linear((double)byte / UINT8_MAX);
    for (int linear = 0, byte = 0; linear <= LINEAR_MAX; linear++) {
        if (byte < UINT8_MAX && 2.0F * (float)linear > LINEAR_MAX * (tables->decode[byte] + tables->decode[byte + 1]))
            byte++;
        tables->encode[linear] = (uint8_t)byte;
    }
}

static uint32_t quantize_fraction(float fraction, int max) {
    return (uint32_t)MIN((int)(fraction * (float)max + 0.5F), max);
}

static uint32_t encode_texel(const srgb_tables *tables, art_color linear) {
    const uint32_t red = tables->encode[quantize_fraction(linear.red, LINEAR_MAX)];
    const uint32_t green = tables->encode[quantize_fraction(linear.green, LINEAR_MAX)];
    const uint32_t blue = tables->encode[quantize_fraction(linear.blue, LINEAR_MAX)];
    return red | green << 8 | blue << 16 | quantize_fraction(linear.alpha, UINT8_MAX) << 24;
}

static art_color decode_texel(const srgb_tables *tables, uint32_t texel) {
    return (art_color){tables->decode[texel & 0xff], tables->decode[texel >> 8 & 0xff],
                       tables->decode[texel >> 16 & 0xff], (float)(texel >> 24) * (1.0F / UINT8_MAX)};
}

static art_color add_scaled_color(art_color sum, art_color color, float weight) {
    return (art_color){sum.red + color.red * weight, sum.green + color.green * weight, sum.blue + color.blue * weight,
                       sum.alpha + color.alpha * weight};
}

/* Converts an sRGB color that is multiplied by its alpha to a linear one that is. */
static art_color linearize_color(const srgb_tables *tables, art_color color) {
    if (color.alpha == 0) return color;
    const float scale = 1 / color.alpha;
    return (art_color){tables->decode[quantize_fraction(color.red * scale, UINT8_MAX)] * color.alpha,
                       tables->decode[quantize_fraction(color.green * scale, UINT8_MAX)] * color.alpha,
                       tables->decode[quantize_fraction(color.blue * scale, UINT8_MAX)] * color.alpha, color.alpha};
}

static image_index index_images(const art_builder *builder) {
    image_index index = {.image_numbers = MEM_NEW(int, builder->stacks.count)};
    const int area = rect_get_area(builder->bounds);
    for (int i = 0; i < area; i++) {
        const uint32_t stack = builder->cell_stacks[i];
        if (index.image_numbers[stack] != 0) continue;
        index.image_numbers[stack] = 1 + VEC_PUSH(index.stacks, (int)stack);
        index.sample_count += builder->stacks.items[stack].sample_count;
    }
    return index;
}

/* Returns the largest power of two below `size`, or 1. */
static int get_next_size(int size) {
    int next = 1;
    while (2 * next < size) next *= 2;
    return next;
}

/* Sets the levels of a cell's image, and returns their texel count. */
static int lay_out_cell_levels(int width, int height, tile_art *art) {
    tile_art_level level = {0, width, height};
    for (art->cell_level = 0;; art->cell_level++) {
        art->levels[art->cell_level] = level;
        if (level.width == 1 && level.height == 1) return level.offset + 1;
        level = (tile_art_level){level.offset + level.width * level.height, get_next_size(level.width),
                                 get_next_size(level.height)};
    }
}

/* Returns the texel count of a cell's image, or 0 if no resolution fits. */
static int choose_resolution(const art_builder *builder, const image_index *index, tile_art *art) {
    constexpr int REDUCED_SAMPLE_FACTOR = 4; /* A texel that spans several pixels takes more samples. */
    int width = builder->canvas.width, height = builder->canvas.height;
    for (int sample_factor = 1;; sample_factor = REDUCED_SAMPLE_FACTOR) {
        const int image_size = lay_out_cell_levels(width, height, art);
        if ((int64_t)image_size * index->stacks.count <= MAX_TEXELS &&
            index->sample_count * width * height * sample_factor <= MAX_SAMPLES)
            return image_size;
        if (image_size == 1) return 0;
        width = get_next_size(width);
        height = get_next_size(height);
    }
}

static void lay_out_map_levels(cell_rect bounds, tile_art *art) {
    tile_art_level level = {.width = bounds.width, .height = bounds.height};
    for (art->level_count = art->cell_level + 1; level.width > 1 || level.height > 1; art->level_count++) {
        level = (tile_art_level){art->texel_count, (level.width + 1) / 2, (level.height + 1) / 2};
        art->levels[art->level_count] = level;
        art->texel_count += level.width * level.height;
    }
}

/* Writes the texels of `level`, each the average of the area of `source` that it covers. */
static void reduce_canvas(art_canvas source, tile_art_level level, art_color *output) {
    const float scale = 1.0F / (float)(source.width * source.height);
    for (int y = 0; y < level.height; y++) {
        for (int x = 0; x < level.width; x++) {
            /* Positions are in units of which a source texel has `level.width`, and a new one `source.width`. */
            const int left = x * source.width, top = y * source.height;
            art_color sum = {};
            for (int row = top / level.height; row * level.height < top + source.height; row++) {
                const int height = MIN((row + 1) * level.height, top + source.height) - MAX(row * level.height, top);
                for (int column = left / level.width; column * level.width < left + source.width; column++) {
                    const int width =
                        MIN((column + 1) * level.width, left + source.width) - MAX(column * level.width, left);
                    sum = add_scaled_color(sum, source.texels[row * source.width + column],
                                           (float)(width * height) * scale);
                }
            }
            output[y * level.width + x] = sum;
        }
    }
}

typedef struct {
    const art_builder *builder;
    const tile_art *art;
    srgb_tables tables;
    art_color background;  /* Multiplied by its alpha. */
    art_color *buffers[2]; /* Each has the size of level 0. */
} art_baker;

static void bake_image(const art_baker *baker, int stack, uint32_t *texels) {
    const art_builder *builder = baker->builder;
    const tile_art *art = baker->art;
    art_canvas canvas = {art->levels[0].width, art->levels[0].height, baker->buffers[0]};
    memset(canvas.texels, 0, (size_t)(canvas.width * canvas.height) * sizeof *canvas.texels);
    for (; stack != 0; stack = builder->stacks.items[stack].below) {
        const art_stack *top = &builder->stacks.items[stack];
        if (art_sprite_draw_beneath(&builder->sprites.items[top->sprite].sprite, top->cell, canvas)) break;
    }
    for (art_color *texel = canvas.texels; texel < canvas.texels + canvas.width * canvas.height; texel++)
        *texel = linearize_color(&baker->tables, add_scaled_color(*texel, baker->background, MAX(1 - texel->alpha, 0)));
    for (int index = 0; index <= art->cell_level; index++) {
        const tile_art_level level = art->levels[index];
        art_color *colors = baker->buffers[index & 1];
        if (index > 0) reduce_canvas(canvas, level, colors);
        canvas = (art_canvas){level.width, level.height, colors};
        for (int i = 0; i < level.width * level.height; i++)
            texels[level.offset + i] = encode_texel(&baker->tables, colors[i]);
    }
}

/* Along an odd dimension, the last texel of the level above counts twice. */
static void bake_map_level(const art_baker *baker, int index, uint32_t *texels) {
    const tile_art *art = baker->art;
    const cell_rect bounds = baker->builder->bounds;
    const tile_art_level level = art->levels[index], above = art->levels[index - 1];
    const bool reads_cells = index - 1 == art->cell_level;
    const int width = reads_cells ? bounds.width : above.width, height = reads_cells ? bounds.height : above.height;
    for (int y = 0; y < level.height; y++) {
        for (int x = 0; x < level.width; x++) {
            art_color sum = {};
            for (int corner = 0; corner < 4; corner++) {
                const int source = MIN(2 * y + corner / 2, height - 1) * width + MIN(2 * x + corner % 2, width - 1);
                const int offset = above.offset + (reads_cells ? (int)art->cell_offsets[source] : source);
                sum = add_scaled_color(sum, decode_texel(&baker->tables, texels[offset]), 0.25F);
            }
            texels[level.offset + y * level.width + x] = encode_texel(&baker->tables, sum);
        }
    }
}

static void bake_texels(const art_builder *builder, const image_index *index, int image_size, art_color background,
                        tile_art *art) {
    const int canvas_size = art->levels[0].width * art->levels[0].height;
    uint32_t *texels = ARENA_NEW(builder->reader.arena, uint32_t, art->texel_count);
    art->texels = texels;
    art_color *buffers = MEM_NEW(art_color, 2 * canvas_size);
    const art_color opaque_background = {background.red, background.green, background.blue, 1};
    art_baker baker = {.builder = builder,
                       .art = art,
                       .background = add_scaled_color((art_color){}, opaque_background, background.alpha),
                       .buffers = {buffers, buffers + canvas_size}};
    build_tables(&baker.tables);
    for (int i = 0; i < index->stacks.count; i++)
        bake_image(&baker, index->stacks.items[i], texels + (size_t)i * (size_t)image_size);
    for (int level = art->cell_level + 1; level < art->level_count; level++) bake_map_level(&baker, level, texels);
    mem_free(buffers);
}

const tile_art *art_baker_bake(art_builder *builder, art_color background) {
    image_index index = index_images(builder);
    tile_art *art = ARENA_NEW(builder->reader.arena, tile_art, 1);
    const int image_size = choose_resolution(builder, &index, art);
    if (image_size == 0) {
        error_set(&builder->error, ERROR_INPUT, "too many of its tiles overlap");
    } else {
        if (art->levels[0].width < builder->canvas.width || art->levels[0].height < builder->canvas.height)
            level_reader_report_warning(&builder->reader,
                                        "the art has %d distinct cells, so it is reduced to %d x %d texels per cell",
                                        index.stacks.count, art->levels[0].width, art->levels[0].height);
        const int area = rect_get_area(builder->bounds);
        uint32_t *offsets = builder->cell_stacks;
        for (int i = 0; i < area; i++) offsets[i] = (uint32_t)((index.image_numbers[offsets[i]] - 1) * image_size);
        art->cell_offsets = offsets;
        art->texel_count = image_size * index.stacks.count;
        lay_out_map_levels(builder->bounds, art);
        bake_texels(builder, &index, image_size, background, art);
    }
    mem_free(index.stacks.items);
    mem_free(index.image_numbers);
    return image_size > 0 ? art : nullptr;
}
