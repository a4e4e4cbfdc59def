/* Draws the background image and the tiles of an LDtk level, including those that auto-layer rules have placed. */
#include "core/import/level/art_builder.h"
#include "core/import/level/ldtk.h"

enum { FLIP_X = 1, FLIP_Y = 2 };

/* Paths are relative to the project, which is in the directory above a level that has its own file. */
static const image_buffer *load_image(const ldtk_level *level, art_builder *builder, const char *path) {
    static const level_document parent_directory = {.path = "../"};
    const bool has_project = level->node != level->project->json.root;
    return art_builder_load_image(builder, has_project ? level->project : &parent_directory, path);
}

static art_quad make_quad(const ldtk_level *level, const level_layer *layer, ground_point corner, ground_point size) {
    return (art_quad){
        ldtk_convert_to_cells(level, layer, corner), {size.x / level->cell_size, 0}, {0, size.z / level->cell_size}};
}

static void draw_background(const ldtk_level *level, art_builder *builder) {
    const level_reader *reader = &builder->reader;
    const cJSON *placement = json_get_member(level->node, "__bgPos");
    const cJSON *crop = json_get_member(placement, "cropRect");
    const image_buffer *image = crop ? load_image(level, builder, json_get_string(level->node, "bgRelPath")) : nullptr;
    if (!image) return;
    int rect[4];
    for (int i = 0; i < COUNT_OF(rect); i++) {
        const double pixels = cJSON_GetNumberValue(cJSON_GetArrayItem(crop, i));
        rect[i] = pixels > 0 ? (int)MIN(pixels + 0.5, LEVEL_MAX_PIXELS) : 0;
    }
    const ground_point corner = ldtk_read_pair(reader, placement, "topLeftPx");
    const ground_point scale = ldtk_read_pair(reader, placement, "scale");
    const art_quad quad =
        make_quad(level, &(level_layer){}, corner, (ground_point){rect[2] * scale.x, rect[3] * scale.z});
    art_builder_draw(builder, (art_sprite){image, {rect[0], rect[1], rect[2], rect[3]}, quad, .tint = ART_COLOR_WHITE});
}

static float get_opacity(const level_reader *reader, const cJSON *node, const char *key) {
    const double opacity = level_reader_get_optional_number(reader, node, key, 1);
    return (float)CLAMP(opacity, 0, 1);
}

/* A tile of another size than the layer's cells is aligned with its cell by the layer's pivot. */
static void draw_tiles(const ldtk_level *level, art_builder *builder, const level_layer *layer, const char *key) {
    const level_reader *reader = &builder->reader;
    const cJSON *tile = level_reader_get_first_item(layer->node, key);
    const image_buffer *image =
        tile ? load_image(level, builder, json_get_string(layer->node, "__tilesetRelPath")) : nullptr;
    if (!image) return;
    const double grid_size = ldtk_get_grid_size(reader, layer);
    const double defined_size =
        json_get_number(ldtk_find_definition(level, layer->node, "__tilesetDefUid"), "tileGridSize");
    const double size = defined_size >= 1 && defined_size <= LEVEL_MAX_PIXELS ? defined_size : grid_size;
    const cJSON *definition = ldtk_find_definition(level, layer->node, "layerDefUid");
    const double pivot_x = json_get_number(definition, "tilePivotX"),
                 pivot_y = json_get_number(definition, "tilePivotY");
    const ground_point alignment = {pivot_x > 0 ? MIN(pivot_x, 1) * (grid_size - size) : 0,
                                    pivot_y > 0 ? MIN(pivot_y, 1) * (grid_size - size) : 0};
    const float layer_opacity = get_opacity(reader, layer->node, "__opacity");
    for (; tile && error_is_none(reader->error); tile = tile->next) {
        const ground_point position = ldtk_read_pair(reader, tile, "px"), source = ldtk_read_pair(reader, tile, "src");
        const int flips = (int)level_reader_get_optional_number(reader, tile, "f", 0);
        const ground_point corner = {position.x + alignment.x, position.z + alignment.z};
        const art_quad quad = make_quad(level, layer, corner, (ground_point){size, size});
        art_builder_draw(builder, (art_sprite){image,
                                               {(int)source.x, (int)source.z, (int)size, (int)size},
                                               art_quad_flip(quad, flips & FLIP_X, flips & FLIP_Y),
                                               .tint = {1, 1, 1, layer_opacity * get_opacity(reader, tile, "a")}});
    }
}

void ldtk_read_art(const ldtk_level *level) {
    art_builder *builder = art_builder_create(level->reader, (ground_point){level->cell_size, level->cell_size});
    if (!builder) return;
    draw_background(level, builder);
    for (int i = level->reader->layers.count - 1; i >= 0; i--) { /* The first layer is the topmost. */
        const level_layer *layer = &level->reader->layers.items[i];
        if (cJSON_IsFalse(json_get_member(layer->node, "visible"))) continue;
        draw_tiles(level, builder, layer, "autoLayerTiles");
        draw_tiles(level, builder, layer, "gridTiles");
    }
    art_builder_finish(builder, art_color_unpack(art_color_parse(json_get_string(level->node, "__bgColor"))));
}
