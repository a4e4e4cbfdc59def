/* Draws the visible tile layers, tile objects and image layers of a Tiled map, in the editor's order. */
#include "core/import/level/art_builder.h"
#include "core/import/level/tiled.h"

static constexpr int NO_SPRITE = -1;
static constexpr int SPRITE_CACHE_SIZE = 1 << 17;

typedef struct {
    tiled_map *map;
    art_builder *builder;
    const level_reader *reader; /* The builder's. */
    const level_layer *layer;
    int layer_number; /* 1 + the index of `layer`. */
    art_color tint;   /* Of `layer`, with its groups. */
    double image_copy_count;
    struct {
        uint32_t global_id;
        int layer_number; /* 0 in an unused entry. */
        int sprite;
    } sprite_cache[SPRITE_CACHE_SIZE]; /* Direct-mapped. */
} tiled_painter;

/* The alpha is 0 for a hidden layer. */
static art_color compute_layer_tint(const level_reader *reader, int index) {
    art_color tint = ART_COLOR_WHITE;
    for (; index >= 0; index = reader->layers.items[index].group) {
        const cJSON *node = reader->layers.items[index].node;
        const uint32_t packed = art_color_parse(json_get_string(node, "tintcolor"));
        const art_color color = packed ? art_color_unpack(packed) : ART_COLOR_WHITE;
        const double opacity = cJSON_IsFalse(json_get_member(node, "visible"))
                                   ? 0
                                   : level_reader_get_optional_number(reader, node, "opacity", 1);
        tint = (art_color){tint.red * color.red, tint.green * color.green, tint.blue * color.blue,
                           tint.alpha * color.alpha * (float)CLAMP(opacity, 0, 1)};
    }
    return tint;
}

static int get_pixel_count(const cJSON *node, const char *key) {
    constexpr int MAX_PIXELS = 1 << 16;
    const double count = json_get_number(node, key);
    return count > 0 ? (int)MIN(count, MAX_PIXELS) : 0;
}

/* Returns the whole image of `node`. Its `image` is nullptr if there is none. */
static art_sprite load_image(const tiled_painter *painter, const level_document *document, const cJSON *node) {
    const uint32_t transparent_color = art_color_parse(json_get_string(node, "transparentcolor"));
    art_sprite sprite = {.image = art_builder_load_image(painter->builder, document, json_get_string(node, "image")),
                         .tint = painter->tint,
                         .transparent_color = transparent_color};
    if (sprite.image) sprite.source = (cell_rect){0, 0, sprite.image->width, sprite.image->height};
    return sprite;
}

/* Returns a sprite without its quad. An animated tile shows its first frame. */
static art_sprite load_tile(const tiled_painter *painter, tiled_tile tile) {
    const tiled_tileset *tileset = tile.tileset;
    if (tileset && tileset->error_message) art_builder_report_missing_file(painter->builder, tileset->error_message);
    if (!tileset || !tileset->node) return (art_sprite){};
    const double frame_id = json_get_number(level_reader_get_first_item(tile.entry.node, "animation"), "tileid");
    if (frame_id >= 0 && frame_id <= TILED_ID_MASK) tile = tiled_tileset_get_tile(tileset, (int)frame_id);

    const cJSON *node = tile.entry.node;
    if (json_get_member(node, "image")) {
        art_sprite sprite = load_image(painter, tileset->document, node);
        if (get_pixel_count(node, "width") > 0 && get_pixel_count(node, "height") > 0)
            sprite.source = (cell_rect){get_pixel_count(node, "x"), get_pixel_count(node, "y"),
                                        get_pixel_count(node, "width"), get_pixel_count(node, "height")};
        return sprite;
    }
    art_sprite sprite = load_image(painter, tileset->document, tileset->node);
    const int width = get_pixel_count(tileset->node, "tilewidth"),
              height = get_pixel_count(tileset->node, "tileheight");
    const int margin = get_pixel_count(tileset->node, "margin"), spacing = get_pixel_count(tileset->node, "spacing");
    if (width == 0 || height == 0) return (art_sprite){};
    const int column_count = (sprite.source.width - margin + spacing) / (width + spacing);
    const int row_count = (sprite.source.height - margin + spacing) / (height + spacing);
    if (column_count <= 0 || tile.entry.id / column_count >= row_count) return (art_sprite){};
    sprite.source = (cell_rect){margin + tile.entry.id % column_count * (width + spacing),
                                margin + tile.entry.id / column_count * (height + spacing), width, height};
    return sprite;
}

/* Returns the part of `quad` that the tile fills, given the lengths of its edges in pixels. */
static art_quad apply_fill_mode(tiled_tile tile, const art_sprite *sprite, art_quad quad, ground_point size) {
    if (!level_reader_string_equals(tile.tileset->node, "fillmode", "preserve-aspect-fit")) return quad;
    const double scale_x = size.x / sprite->source.width, scale_y = size.z / sprite->source.height;
    if (!(scale_x > 0 && scale_y > 0)) return quad;
    const double width = MIN(scale_x, scale_y) / scale_x, height = MIN(scale_x, scale_y) / scale_y;
    return (art_quad){art_quad_get_point(quad, (1 - width) / 2, (1 - height) / 2),
                      {quad.x_axis.x * width, quad.x_axis.z * width},
                      {quad.y_axis.x * height, quad.y_axis.z * height}};
}

/* A tile's bottom left corner is at that of its cell's bounding box on the screen. Its flips apply in the order
 * diagonal, horizontal, vertical. */
static int create_tile_sprite(tiled_painter *painter, uint32_t global_id) {
    tiled_map *map = painter->map;
    const tiled_tile tile = tiled_tileset_find_tile(&map->tilesets, global_id);
    art_sprite sprite = load_tile(painter, tile);
    if (!sprite.image) return NO_SPRITE;
    const ground_point image_size = {sprite.source.width, sprite.source.height};
    const ground_point size =
        level_reader_string_equals(tile.tileset->node, "tilerendersize", "grid") ? map->tile_size : image_size;
    const bool is_transposed = global_id & TILED_FLIP_DIAGONAL;
    const ground_point extent = is_transposed ? (ground_point){size.z, size.x} : size;
    const ground_point layer_offset = tiled_get_layer_offset(map, painter->layer), offset = tiled_tile_get_offset(tile);
    const ground_point corner = {layer_offset.x + offset.x * size.x / image_size.x -
                                     (map->is_isometric ? map->tile_size.x / 2 : 0),
                                 layer_offset.z + offset.z * size.z / image_size.z + map->tile_size.z - extent.z};
    art_quad quad = art_quad_flip((art_quad){corner, {extent.x, 0}, {0, extent.z}}, global_id & TILED_FLIP_X,
                                  global_id & TILED_FLIP_Y);
    if (is_transposed) quad = (art_quad){quad.origin, quad.y_axis, quad.x_axis};
    sprite.quad = tiled_convert_quad(map, apply_fill_mode(tile, &sprite, quad, size));
    const char *class_name = tiled_get_class(tile.entry.node);
    if (*class_name && level_string_list_contains(map->reader->source->entity_classes, class_name)) return NO_SPRITE;
    return art_builder_add_sprite(painter->builder, &sprite);
}

/* `x` and `z` are from the first cell of the map. */
static void draw_tile(tiled_painter *painter, const uint32_t *tiles, int x, int z) {
    constexpr int FLAG_SHIFT = 15; /* Moves the flags to the top bits of a cache index. */
    const cell_rect bounds = painter->builder->bounds;
    const uint32_t global_id = tiles[z * bounds.width + x];
    if (global_id == 0) return;
    typeof(*painter->sprite_cache) *entry =
        &painter->sprite_cache[(global_id ^ global_id >> FLAG_SHIFT) % SPRITE_CACHE_SIZE];
    if (entry->global_id != global_id || entry->layer_number != painter->layer_number)
        *entry = (typeof(*entry)){global_id, painter->layer_number, create_tile_sprite(painter, global_id)};
    if (entry->sprite != NO_SPRITE)
        art_builder_draw_at_cell(painter->builder, entry->sprite, (grid_cell){bounds.x + x, bounds.z + z});
}

/* Returns false if no tileset has an image, which saves decoding the layers. */
static bool has_tile_images(tiled_painter *painter) {
    tiled_tileset_table *table = &painter->map->tilesets;
    for (int i = 0; i < table->references.count; i++) {
        const tiled_tileset *tileset = tiled_tileset_load(table, i);
        if (tileset->error_message) art_builder_report_missing_file(painter->builder, tileset->error_message);
        const bool is_collection = !json_get_member(tileset->node, "image");
        if (is_collection ? tileset->entry_count > 0
                          : load_image(painter, tileset->document, tileset->node).image != nullptr)
            return true;
    }
    return false;
}

static void draw_tile_layer(tiled_painter *painter) {
    const int width = painter->builder->bounds.width, height = painter->builder->bounds.height;
    const error_info *error = painter->reader->error;
    const char *order = json_get_string(painter->reader->document->json.root, "renderorder");
    const bool is_leftward = strstr(order, "left"), is_upward = strstr(order, "up");
    uint32_t *tiles = tiled_read_layer(painter->reader, painter->layer, (grid_cell){});
    if (!tiles) return;
    if (painter->map->is_isometric) {
        for (int row = 0; row < width + height - 1 && error_is_none(error); row++)
            for (int x = MAX(row - height + 1, 0); x <= MIN(row, width - 1); x++) draw_tile(painter, tiles, x, row - x);
    } else {
        for (int z = 0; z < height && error_is_none(error); z++)
            for (int x = 0; x < width; x++)
                draw_tile(painter, tiles, is_leftward ? width - 1 - x : x, is_upward ? height - 1 - z : z);
    }
    mem_free(tiles);
}

static int compare_tile_objects(const void *first_item, const void *second_item) {
    const tiled_tile_object *first = first_item, *second = second_item;
    const int order = THREE_WAY_COMPARE(first->sort_key, second->sort_key);
    return order ? order : THREE_WAY_COMPARE(first->index, second->index);
}

static void draw_tile_objects(const tiled_painter *painter, tiled_tile_object *objects, int count) {
    if (!level_reader_string_equals(painter->layer->node, "draworder", "index"))
        mem_sort(objects, count, sizeof *objects, compare_tile_objects);
    for (int i = 0; i < count && error_is_none(painter->reader->error); i++) {
        const tiled_tile_object *object = &objects[i];
        art_sprite sprite = load_tile(painter, object->tile);
        if (!sprite.image) continue;
        sprite.quad = art_quad_flip(apply_fill_mode(object->tile, &sprite, object->quad, object->size),
                                    object->flip_flags & TILED_FLIP_X, object->flip_flags & TILED_FLIP_Y);
        sprite.tint.alpha *= (float)object->opacity;
        art_builder_draw(painter->builder, sprite);
    }
}

/* The range of the copies of an image along one axis of the screen. */
typedef struct {
    double first;
    int64_t count;
} repeat_range;

static repeat_range find_repeats(bool repeats, double position, int size, double map_min, double map_max) {
    if (!repeats) return (repeat_range){position, 1};
    const double first = position + floor((map_min - position) / size) * size;
    return (repeat_range){first, (int64_t)ceil((map_max - first) / size)};
}

static void draw_image_layer(tiled_painter *painter) {
    constexpr double MAX_REPEATS = 1 << 24;
    const tiled_map *map = painter->map;
    const cJSON *node = painter->layer->node;
    art_sprite sprite = load_image(painter, painter->reader->document, node);
    if (!sprite.image) return;
    const cell_rect bounds = painter->builder->bounds;
    const ground_point size = map->tile_size, offset = tiled_get_layer_offset(map, painter->layer);
    ground_point position = level_reader_get_pixel_position(painter->reader, node, "x", "y"); /* Before Tiled 0.15. */
    ground_point min = {bounds.x * size.x, bounds.z * size.z}, extent = {bounds.width * size.x, bounds.height * size.z};
    if (map->is_isometric) { /* The screen's origin is above the left corner of the map. */
        position.x -=
            level_reader_get_optional_number(painter->reader, painter->reader->document->json.root, "height", 0) *
            size.x / 2;
        min = (ground_point){(bounds.x - bounds.z - bounds.height) * size.x / 2, (bounds.x + bounds.z) * size.z / 2};
        extent =
            (ground_point){(bounds.width + bounds.height) * size.x / 2, (bounds.width + bounds.height) * size.z / 2};
    }
    const int width = sprite.source.width, height = sprite.source.height;
    const repeat_range columns = find_repeats(cJSON_IsTrue(json_get_member(node, "repeatx")), position.x + offset.x,
                                              width, min.x, min.x + extent.x);
    const repeat_range rows = find_repeats(cJSON_IsTrue(json_get_member(node, "repeaty")), position.z + offset.z,
                                           height, min.z, min.z + extent.z);
    painter->image_copy_count += (double)columns.count * (double)rows.count;
    if (painter->image_copy_count > MAX_REPEATS)
        LEVEL_READER_FAIL(painter->reader, node, "this takes the copies of images over the limit of 4096 x 4096");
    for (int64_t row = 0; row < rows.count && error_is_none(painter->reader->error); row++) {
        for (int64_t column = 0; column < columns.count; column++) {
            const ground_point corner = {columns.first + (double)(column * width), rows.first + (double)(row * height)};
            sprite.quad = tiled_convert_quad(map, (art_quad){corner, {width, 0}, {0, height}});
            art_builder_draw(painter->builder, sprite);
        }
    }
}

static void draw_layers(tiled_painter *painter) {
    const level_reader *reader = painter->reader;
    const tiled_map *map = painter->map;
    int64_t visited_count = 0;
    for (int i = 0; i < reader->layers.count; i++)
        if (reader->layers.items[i].kind == LEVEL_LAYER_TILES && compute_layer_tint(reader, i).alpha > 0)
            visited_count += rect_get_area(painter->builder->bounds);
    const bool draws_tiles = visited_count > 0 && has_tile_images(painter);
    if (draws_tiles && visited_count > LEVEL_MAX_VISITED_CELLS)
        error_set(reader->error, ERROR_INPUT, "its tile layers are over the limit of 16 layers of 4096 x 4096");
    int end_object = 0;
    for (int i = 0; i < reader->layers.count && error_is_none(reader->error); i++) {
        const int first_object = end_object;
        while (end_object < map->tile_objects.count && map->tile_objects.items[end_object].layer == i) end_object++;
        painter->layer = &reader->layers.items[i];
        painter->layer_number = 1 + i;
        painter->tint = compute_layer_tint(reader, i);
        if (painter->tint.alpha == 0) continue;
        if (painter->layer->kind == LEVEL_LAYER_TILES && draws_tiles) draw_tile_layer(painter);
        if (painter->layer->kind == LEVEL_LAYER_ART) draw_image_layer(painter);
        if (end_object > first_object)
            draw_tile_objects(painter, &map->tile_objects.items[first_object], end_object - first_object);
    }
}

void tiled_read_art(tiled_map *map) {
    const double isometric_size = (map->tile_size.x + map->tile_size.z) / 2;
    art_builder *builder = art_builder_create(
        map->reader, map->is_isometric ? (ground_point){isometric_size, isometric_size} : map->tile_size);
    if (!builder) return;
    tiled_painter *painter = MEM_NEW(tiled_painter, 1);
    painter->map = map;
    painter->builder = builder;
    painter->reader = &builder->reader;
    draw_layers(painter);
    mem_free(painter);
    const char *background = json_get_string(map->reader->document->json.root, "backgroundcolor");
    art_builder_finish(builder, art_color_unpack(art_color_parse(background)));
}
