/* Lazy loading of tilesets, and binary search over them and over their tiles. */
#include "core/import/level/tiled_tileset.h"

#include "core/base/binary_search.h"
#include "core/base/hash.h"

typedef VEC(tiled_tile_entry) tile_entry_list;

static int compare_references(const void *first_item, const void *second_item) {
    const tiled_tileset_reference *first = first_item, *second = second_item;
    const int order = THREE_WAY_COMPARE(first->first_id, second->first_id);
    return order ? order
                 : THREE_WAY_COMPARE(json_get_source_location(first->node), json_get_source_location(second->node));
}

/* Returns the member `key` if it is a tile id, and otherwise `default_id`. */
static int get_id(const cJSON *node, const char *key, int default_id) {
    const double id = json_get_number(node, key);
    return id >= 0 && id <= TILED_ID_MASK ? (int)id : default_id;
}

tiled_tileset_table tiled_tileset_create_table(const level_reader *reader) {
    tiled_tileset_table table = {.reader = reader};
    const cJSON *root = reader->document->json.root;
    for (const cJSON *node = level_reader_get_first_item(root, "tilesets"); node; node = node->next) {
        const int first_id = level_reader_get_integer(reader, node, "firstgid", 0, TILED_ID_MASK);
        VEC_PUSH(table.references, (tiled_tileset_reference){(uint32_t)first_id, node, nullptr});
    }
    VEC_SORT(table.references, compare_references);
    return table;
}

void tiled_tileset_free_table(tiled_tileset_table *table) {
    mem_free(table->references.items);
    mem_free(table->tilesets.items);
    index_map_free(&table->indices);
}

static int compare_entries(const void *first, const void *second) {
    return THREE_WAY_COMPARE(((const tiled_tile_entry *)first)->id, ((const tiled_tile_entry *)second)->id);
}

/* Before Tiled 1.2, "tiles" and "tileproperties" were objects with a key for each id. */
static int get_entry_id(const cJSON *node) {
    if (!node->string) return get_id(node, "id", -1);
    const long id = strtol(node->string, nullptr, 10);
    return id >= 0 && id <= TILED_ID_MASK ? (int)id : -1;
}

static void index_tiles(mem_arena *arena, tiled_tileset *tileset) {
    tile_entry_list entries = {};
    for (const cJSON *node = level_reader_get_first_item(tileset->node, "tiles"); node; node = node->next)
        VEC_PUSH(entries, (tiled_tile_entry){get_entry_id(node), node, json_get_member(node, "properties")});
    for (const cJSON *node = level_reader_get_first_item(tileset->node, "tileproperties"); node; node = node->next)
        VEC_PUSH(entries, (tiled_tile_entry){get_entry_id(node), nullptr, node});
    VEC_SORT(entries, compare_entries);
    tiled_tile_entry *merged = ARENA_NEW(arena, tiled_tile_entry, entries.count);
    for (int i = 0; i < entries.count; i++) {
        const tiled_tile_entry entry = entries.items[i];
        if (entry.id < 0) continue;
        if (tileset->entry_count == 0 || merged[tileset->entry_count - 1].id != entry.id) tileset->entry_count++;
        tiled_tile_entry *last = &merged[tileset->entry_count - 1];
        *last = (tiled_tile_entry){entry.id, entry.node ? entry.node : last->node,
                                   entry.properties ? entry.properties : last->properties};
    }
    tileset->entries = merged;
    mem_free(entries.items);
}

/* `node`, which is in `referrer`, is a tileset or a reference to its file. */
static const tiled_tileset *resolve_tileset(tiled_tileset_table *table, const level_document *referrer,
                                            const cJSON *node) {
    level_document_cache *files = table->reader->external_files;
    const char *path = json_get_string(node, "source");
    const level_document *document =
        *path ? level_document_load(files, table->reader->source, referrer, path) : referrer;
    const uint64_t key = hash_add(0, *path ? (uintptr_t)document : (uintptr_t)node);
    const int index = index_map_find(&table->indices, key);
    if (index >= 0) return table->tilesets.items[index];

    tiled_tileset *tileset = ARENA_NEW(&files->arena, tiled_tileset, 1);
    *tileset = (tiled_tileset){document, *path ? document->json.root : node, .error_message = document->error_message};
    if (*path && tileset->node &&
        (!json_get_member(tileset->node, "tilewidth") || json_get_member(tileset->node, "layers"))) {
        tileset->node = nullptr;
        tileset->error_message =
            arena_copy_string(&files->arena, string_buffer_format("%s: this is not a tileset", document->path).text);
    }
    index_tiles(&files->arena, tileset);
    index_map_insert(&table->indices, key, VEC_PUSH(table->tilesets, tileset));
    return tileset;
}

const tiled_tileset *tiled_tileset_load(tiled_tileset_table *table, int index) {
    tiled_tileset_reference *reference = &table->references.items[index];
    if (!reference->tileset) reference->tileset = resolve_tileset(table, table->reader->document, reference->node);
    return reference->tileset;
}

tiled_tile tiled_tileset_get_tile(const tiled_tileset *tileset, int id) {
    const tiled_tile_entry key = {.id = id};
    const tiled_tile_entry *entry =
        bsearch(&key, tileset->entries, (size_t)tileset->entry_count, sizeof key, compare_entries);
    return (tiled_tile){tileset, entry ? *entry : key};
}

tiled_tile tiled_tileset_find_tile(tiled_tileset_table *table, uint32_t global_id) {
    global_id &= TILED_ID_MASK;
    int end; /* Of the tilesets that start at or before the tile. */
    FIND_PARTITION_POINT(end, i, table->references.count, table->references.items[i].first_id <= global_id);
    if (end == 0 || global_id == 0) return (tiled_tile){};
    return tiled_tileset_get_tile(tiled_tileset_load(table, end - 1),
                                  (int)(global_id - table->references.items[end - 1].first_id));
}

tiled_tile tiled_tileset_find_template_tile(tiled_tileset_table *table, const level_document *template,
                                            uint32_t global_id) {
    const cJSON *node = json_get_member(template->json.root, "tileset");
    const int id = (int)(global_id & TILED_ID_MASK) - get_id(node, "firstgid", 1);
    return node && id >= 0 ? tiled_tileset_get_tile(resolve_tileset(table, template, node), id) : (tiled_tile){};
}

/* Returns two members of `node`, each of which is 0 unless it is a plausible number of pixels. */
static ground_point get_pixel_pair(const cJSON *node, const char *x_key, const char *y_key) {
    const double x = json_get_number(node, x_key), y = json_get_number(node, y_key);
    return (ground_point){fabs(x) <= LEVEL_MAX_PIXELS ? x : 0, fabs(y) <= LEVEL_MAX_PIXELS ? y : 0};
}

ground_point tiled_tile_get_size(tiled_tile tile) {
    if (!tile.tileset) return (ground_point){};
    ground_point size = get_pixel_pair(tile.entry.node, "width", "height");
    if (size.x == 0) size = get_pixel_pair(tile.entry.node, "imagewidth", "imageheight");
    return size.x != 0 ? size : get_pixel_pair(tile.tileset->node, "tilewidth", "tileheight");
}

ground_point tiled_tile_get_offset(tiled_tile tile) {
    return get_pixel_pair(json_get_member(tile.tileset ? tile.tileset->node : nullptr, "tileoffset"), "x", "y");
}
