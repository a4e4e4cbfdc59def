/* The MTL parser, and the lookup of materials by name. */
#include "core/import/model/obj/mtl_library.h"

#include "core/base/hash.h"
#include "core/base/text_file.h"
#include "core/import/model/material_defaults.h"

#include <stdio.h>

static constexpr int MAX_MATERIALS = 100'000;
static constexpr int MAX_FILES = 1000;
static constexpr int EXTENSION_SIZE = 4; /* Of ".mtl" and ".obj". */

static mtl_material make_default_material(const char *name) {
    return (mtl_material){name, .diffuse = glms_vec3_broadcast(MODEL_DEFAULT_GRAY),
                          .roughness = MODEL_DEFAULT_ROUGHNESS, .alpha = 1};
}

mtl_library mtl_library_create(asset_cache *cache) {
    mtl_library library = {.cache = cache};
    VEC_PUSH(library.materials, make_default_material(""));
    return library;
}

void mtl_library_free(mtl_library *library) {
    arena_free(&library->arena);
    mem_free(library->materials.items);
    index_map_free(&library->material_indices);
}

static const char *copy_token(mtl_library *library, obj_token token) {
    return memcpy(ARENA_NEW(&library->arena, char, token.size + 1), token.text, (size_t)token.size);
}

static uint64_t hash_name(obj_token name) {
    return hash_add_bytes(0, name.text, (size_t)name.size);
}

/* Returns the index of the latest material called `name`, or MTL_DEFAULT_MATERIAL if there is none. */
static int find_material(const mtl_library *library, obj_token name) {
    const int index = index_map_find(&library->material_indices, hash_name(name));
    return index >= 0 ? index : MTL_DEFAULT_MATERIAL;
}

/* Appends a default material, which replaces any earlier one called `name` in lookups, and sets `index` to it. */
static bool add_material(mtl_library *library, const obj_lexer *lexer, obj_token name, int *index) {
    if (library->materials.count > MAX_MATERIALS)
        return obj_lexer_fail(lexer, "the model has more materials than the limit of 100,000");
    *index = VEC_PUSH(library->materials, make_default_material(copy_token(library, name)));
    index_map_insert(&library->material_indices, hash_name(name), *index);
    return true;
}

bool mtl_library_select_material(mtl_library *library, obj_lexer *lexer, int *index) {
    const obj_token name = obj_lexer_read_name(lexer);
    *index = find_material(library, name);
    return *index != MTL_DEFAULT_MATERIAL || add_material(library, lexer, name, index);
}

/* Sets `material` to the target of the statements after a `newmtl`, or to null if they are to be ignored. Among the
 * files of one `mtllib` the first definition applies. Otherwise a new one applies from the next `usemtl`. */
static bool define_material(mtl_library *library, obj_lexer *lexer, mtl_material **material) {
    const obj_token name = obj_lexer_read_name(lexer);
    int index = find_material(library, name);
    const mtl_material *existing = &library->materials.items[index];
    *material = nullptr;
    if (existing->statement_index == library->statement_count && existing->library_path != lexer->path) return true;
    if ((index == MTL_DEFAULT_MATERIAL || existing->library_path) && !add_material(library, lexer, name, &index))
        return false;
    *material = &library->materials.items[index];
    (*material)->library_path = lexer->path;
    (*material)->statement_index = library->statement_count;
    return true;
}

/* Reads the token `word` if it is next. */
static bool accept_word(obj_lexer *lexer, const char *word) {
    obj_lexer lookahead = *lexer;
    if (!obj_token_equals(obj_lexer_read_token(&lookahead), word)) return false;
    *lexer = lookahead;
    return true;
}

static bool read_color(obj_lexer *lexer, vec3s *color) {
    /* From CIE XYZ to linear sRGB (IEC 61966-2-1). */
    static const vec3s xyz_rows[] = {
        {{3.2406F, -1.5372F, -0.4986F}}, {{-0.9689F, 1.8758F, 0.0415F}}, {{0.0557F, -0.2040F, 1.0570F}}};
    if (accept_word(lexer, "spectral"))
        return obj_lexer_fail(lexer, "spectral colors are not supported; give red, green and blue");
    const bool is_xyz = accept_word(lexer, "xyz");
    vec3s values;
    const int count = obj_lexer_read_numbers(lexer, values.raw, 3);
    if (count != 3 && (count != 1 || obj_lexer_has_token(lexer)))
        return obj_lexer_fail_at_token(lexer, "a color of one or three numbers");
    if (count == 1) values = glms_vec3_broadcast(values.x);
    for (int i = 0; i < 3; i++) {
        const float channel = is_xyz ? glms_vec3_dot(xyz_rows[i], values) : values.raw[i];
        color->raw[i] = CLAMP(channel, 0, 1);
    }
    return true;
}

static bool read_factor(obj_lexer *lexer, float *factor) {
    if (obj_lexer_read_numbers(lexer, factor, 1) == 0) return obj_lexer_fail_at_token(lexer, "a number from 0 to 1");
    *factor = CLAMP(*factor, 0, 1);
    return true;
}

/* Reads one option of a map. Returns false if the file name is next. */
static bool read_map_option(obj_lexer *lexer, mtl_map *map) {
    static const char *const word_options[] = {"-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"};
    static const char *const number_options[] = {"-t", "-mm", "-bm", "-boost", "-texres"};
    obj_lexer lookahead = *lexer;
    const obj_token option = obj_lexer_read_token(&lookahead);
    const bool is_scale = obj_token_equals(option, "-s"), is_offset = obj_token_equals(option, "-o");
    const bool is_clamp = obj_token_equals(option, "-clamp");
    bool takes_word = is_clamp, takes_numbers = is_scale || is_offset;
    for (int i = 0; i < COUNT_OF(word_options); i++) takes_word |= obj_token_equals(option, word_options[i]);
    for (int i = 0; i < COUNT_OF(number_options); i++) takes_numbers |= obj_token_equals(option, number_options[i]);
    if (takes_word) {
        const obj_token word = obj_lexer_read_token(&lookahead);
        if (is_clamp) map->is_clamped = obj_token_equals(word, "on");
    } else if (takes_numbers) {
        float values[3] = {is_scale, is_scale};
        obj_lexer_read_numbers(&lookahead, values, COUNT_OF(values));
        if (is_scale) map->scale = (vec2s){{values[0], values[1]}};
        if (is_offset) map->offset = (vec2s){{values[0], values[1]}};
    } else {
        return false;
    }
    *lexer = lookahead;
    return true;
}

/* A statement without a file name, which some exporters write, removes the map. */
static void read_map(mtl_library *library, obj_lexer *lexer, mtl_map *map) {
    *map = (mtl_map){.scale = {{1, 1}}};
    while (read_map_option(lexer, map)) continue;
    const obj_token name = obj_lexer_read_name(lexer);
    if (name.size > 0) map->name = copy_token(library, name);
}

static bool read_property(mtl_library *library, obj_lexer *lexer, obj_token keyword, mtl_material *material) {
    if (obj_token_equals(keyword, "kd")) return read_color(lexer, &material->diffuse);
    if (obj_token_equals(keyword, "pr")) return read_factor(lexer, &material->roughness);
    if (obj_token_equals(keyword, "pm")) return read_factor(lexer, &material->metalness);
    if (obj_token_equals(keyword, "ke")) {
        material->has_emissive = true;
        return read_color(lexer, &material->emissive);
    }
    if (obj_token_equals(keyword, "d")) {
        material->has_dissolve = true;
        accept_word(lexer, "-halo");
        return read_factor(lexer, &material->alpha);
    }
    if (obj_token_equals(keyword, "tr") && !material->has_dissolve) {
        if (!read_factor(lexer, &material->alpha)) return false;
        material->alpha = 1 - material->alpha;
    }
    if (obj_token_equals(keyword, "map_kd")) read_map(library, lexer, &material->diffuse_map);
    if (obj_token_equals(keyword, "map_ke")) read_map(library, lexer, &material->emissive_map);
    if (obj_token_equals(keyword, "map_d")) read_map(library, lexer, &material->dissolve_map);
    if (obj_token_equals(keyword, "norm")) read_map(library, lexer, &material->normal_map);
    return true;
}

static bool parse_library(mtl_library *library, obj_lexer *lexer) {
    mtl_material *material = nullptr;
    for (obj_token keyword; obj_lexer_read_keyword(lexer, &keyword); obj_lexer_skip_statement(lexer)) {
        if (obj_token_equals(keyword, "newmtl")) {
            if (!define_material(library, lexer, &material)) return false;
        } else if (material && !read_property(library, lexer, keyword, material)) {
            return false;
        }
    }
    return true;
}

resolved_path mtl_resolve_path(const char *referrer, obj_token name) {
    if (name.size >= 2 && name.text[0] == '"' && name.text[name.size - 1] == '"')
        name = (obj_token){name.text + 1, name.size - 2};
    resolved_path unquoted;
    snprintf(unquoted.text, sizeof unquoted.text, "%.*s", name.size, name.text);
    return path_resolve_reference(referrer, unquoted.text);
}

/* Returns false if the file cannot be read, which is not an error. Other failures are stored in `obj->error`. */
static bool try_read_file(mtl_library *library, const obj_lexer *obj, const char *path) {
    library->file_count++;
    if (library->file_count > MAX_FILES || library->byte_count > (size_t)FILE_MAX_MIB << 20)
        obj_lexer_fail(obj, "the model's material libraries are over the limit of 1,000 files or %d MiB", FILE_MAX_MIB);
    if (!error_is_none(obj->error)) return true;
    file_contents file;
    if (!asset_cache_read_file(library->cache, path, &file, &(error_info){})) return false;
    library->byte_count += file.size;
    obj_lexer lexer = {arena_copy_string(&library->arena, path), obj->error,
                       text_file_get_content(path, file, obj->error), 1};
    if (lexer.cursor) parse_library(library, &lexer);
    mem_free(file.bytes);
    return true;
}

static bool has_library_extension(obj_token token) {
    const int size = token.size - (token.text[token.size - 1] == '"');
    return size >= EXTENSION_SIZE &&
           obj_token_equals((obj_token){token.text + size - EXTENSION_SIZE, EXTENSION_SIZE}, ".mtl");
}

/* Blanks separate the names of libraries, but exporters also write names that contain blanks. A name therefore extends
 * to the next ".mtl", or to the end of the statement. */
static obj_token read_library_name(obj_lexer *lexer) {
    obj_token token = obj_lexer_read_token(lexer), name = token;
    while (token.size > 0 && !has_library_extension(token)) {
        while (*lexer->cursor == ' ' || (lexer->cursor[0] == '#' && lexer->cursor[1] > ' ')) lexer->cursor++;
        token = obj_lexer_read_token(lexer);
        if (token.size > 0) name.size = (int)(token.text - name.text) + token.size;
    }
    return name;
}

bool mtl_library_read_files(mtl_library *library, obj_lexer *lexer) {
    const obj_token statement = obj_lexer_read_name(&(obj_lexer){.cursor = lexer->cursor});
    const obj_token latest = library->latest_statement;
    if (statement.size == 0) return true;
    if (statement.size == latest.size && memcmp(statement.text, latest.text, (size_t)latest.size) == 0) return true;
    library->latest_statement = statement;
    library->statement_count++;
    bool has_file = false;
    while (obj_lexer_has_token(lexer) && error_is_none(lexer->error))
        has_file |= try_read_file(library, lexer, mtl_resolve_path(lexer->path, read_library_name(lexer)).text);
    if (!has_file && library->statement_count == 1) { /* The two files may have been renamed together. */
        resolved_path path;
        snprintf(path.text, sizeof path.text, "%.*s.mtl", (int)strlen(lexer->path) - EXTENSION_SIZE, lexer->path);
        try_read_file(library, lexer, path.text);
    }
    return error_is_none(lexer->error);
}
