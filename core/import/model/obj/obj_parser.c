/* One pass over the statements, and then a check of the indices, which may refer to later vertices. */
#include "core/import/model/obj/obj_parser.h"

#include <ctype.h>
#include <string.h>

static constexpr int POSITION_SIZE = 3;
static constexpr int COLORED_POSITION_SIZE = 6;

typedef struct {
    obj_lexer lexer;
    const mesh_builder *builder;
    obj_document *document;
    int material, smoothing_group;
    bool has_points_or_lines;
} obj_parser;

/* A position may be followed by a weight, which only curves use, or by a color with an optional alpha. */
static bool parse_position(obj_parser *parser) {
    float values[COLORED_POSITION_SIZE + 1] = {};
    const int count = obj_lexer_read_numbers(&parser->lexer, values, COUNT_OF(values));
    if (count < POSITION_SIZE || count == COLORED_POSITION_SIZE - 1 || obj_lexer_has_token(&parser->lexer))
        return obj_lexer_fail_at_token(&parser->lexer, "a vertex of three coordinates and an optional color");
    obj_position position = {{{values[0], values[1], values[2]}}, .has_color = count >= COLORED_POSITION_SIZE};
    if (position.has_color) memcpy(position.color.raw, values + POSITION_SIZE, sizeof position.color.raw);
    VEC_PUSH(parser->document->positions, position);
    return true;
}

static bool parse_uv(obj_parser *parser) {
    float values[3] = {};
    if (obj_lexer_read_numbers(&parser->lexer, values, COUNT_OF(values)) == 0 || obj_lexer_has_token(&parser->lexer))
        return obj_lexer_fail_at_token(&parser->lexer, "one to three texture coordinates");
    VEC_PUSH(parser->document->uvs, (vec2s){{values[0], values[1]}});
    return true;
}

static bool parse_normal(obj_parser *parser) {
    vec3s normal;
    if (obj_lexer_read_numbers(&parser->lexer, normal.raw, 3) < 3 || obj_lexer_has_token(&parser->lexer))
        return obj_lexer_fail_at_token(&parser->lexer, "a normal of three coordinates");
    VEC_PUSH(parser->document->normals, normal);
    return true;
}

/* Reads the index, if any, of one of `count` elements. A negative one is relative to the latest element. */
static bool parse_index(obj_lexer *lexer, const char *element, int count, int *index) {
    int number;
    if (!obj_lexer_read_integer(lexer, &number)) return true;
    if (number == 0) return obj_lexer_fail(lexer, "%s index 0 is out of range: indices start at 1", element);
    if (number < -count)
        return obj_lexer_fail(lexer, "%s index %d is out of range (%s count %d)", element, number, element, count);
    *index = number > 0 ? number - 1 : count + number;
    return true;
}

static bool accept_slash(obj_lexer *lexer) {
    if (*lexer->cursor != '/') return false;
    lexer->cursor++;
    return true;
}

static bool parse_reference(obj_lexer *lexer, obj_document *document) {
    const char *start = lexer->cursor;
    obj_reference reference = {OBJ_NO_INDEX, OBJ_NO_INDEX, OBJ_NO_INDEX};
    if (!parse_index(lexer, "vertex", document->positions.count, &reference.position)) return false;
    if (accept_slash(lexer) && !parse_index(lexer, "uv", document->uvs.count, &reference.uv)) return false;
    if (accept_slash(lexer) && !parse_index(lexer, "normal", document->normals.count, &reference.normal)) return false;
    if (reference.position == OBJ_NO_INDEX || !obj_lexer_is_at_delimiter(lexer)) {
        lexer->cursor = start;
        return obj_lexer_fail_at_token(lexer, "indices of the form v, v/vt, v//vn or v/vt/vn");
    }
    VEC_PUSH(document->references, reference);
    return true;
}

/* A face of fewer than three vertices is a point or a line, and is omitted. */
static bool parse_face(obj_parser *parser) {
    obj_document *document = parser->document;
    obj_face face = {document->references.count, .material = parser->material,
                     .smoothing_group = parser->smoothing_group, .line = parser->lexer.line};
    while (obj_lexer_has_token(&parser->lexer)) {
        if (!parse_reference(&parser->lexer, document)) return false;
        face.reference_count++;
        if (face.reference_count < 3) continue;
        document->triangle_count++;
        if (!mesh_builder_check_limit(parser->builder, document->triangle_count)) return false;
    }
    if (face.reference_count >= 3) {
        VEC_PUSH(document->faces, face);
    } else {
        document->references.count = face.first_reference;
        parser->has_points_or_lines = true;
    }
    return true;
}

static void parse_smoothing_group(obj_parser *parser) {
    int number;
    if (obj_lexer_has_token(&parser->lexer) && obj_lexer_read_integer(&parser->lexer, &number)) {
        parser->smoothing_group = abs(number);
    } else {
        const bool is_off = obj_token_equals(obj_lexer_read_token(&parser->lexer), "off");
        parser->smoothing_group = is_off ? SMOOTHING_FLAT : SMOOTHING_BY_ANGLE;
    }
}

/* Returns true if `keyword` is that of a vertex or a face with other text attached, as in "v1.0". Ignoring such a
 * statement would shift every later index. */
static bool is_malformed_keyword(obj_token keyword) {
    obj_token letters = {keyword.text, 0};
    while (letters.size < keyword.size && isascii(keyword.text[letters.size]) && isalpha(keyword.text[letters.size]))
        letters.size++;
    return obj_token_equals(letters, "v") || obj_token_equals(letters, "vt") || obj_token_equals(letters, "vn") ||
           obj_token_equals(letters, "f");
}

/* Groups, display attributes, curves and the statements of extensions do not affect the faces, and are ignored. */
static bool parse_statement(obj_parser *parser, obj_token keyword) {
    obj_lexer *lexer = &parser->lexer;
    mtl_library *library = &parser->document->library;
    if (obj_token_equals(keyword, "v")) return parse_position(parser);
    if (obj_token_equals(keyword, "f") || obj_token_equals(keyword, "fo")) return parse_face(parser);
    if (obj_token_equals(keyword, "vt")) return parse_uv(parser);
    if (obj_token_equals(keyword, "vn")) return parse_normal(parser);
    if (obj_token_equals(keyword, "usemtl")) return mtl_library_select_material(library, lexer, &parser->material);
    if (obj_token_equals(keyword, "mtllib")) return mtl_library_read_files(library, lexer);
    if (obj_token_equals(keyword, "surf"))
        return obj_lexer_fail(lexer, "free-form surfaces (\"surf\") are not supported; export them as polygons");
    if (obj_token_equals(keyword, "call"))
        return obj_lexer_fail(lexer, "included files (\"call\") are not supported; export one file");
    if (obj_token_equals(keyword, "s")) parse_smoothing_group(parser);
    if (obj_token_equals(keyword, "p") || obj_token_equals(keyword, "l")) parser->has_points_or_lines = true;
    if (!is_malformed_keyword(keyword)) return true;
    lexer->cursor = keyword.text;
    return obj_lexer_fail_at_token(lexer, "a keyword and a space");
}

static bool check_index(const obj_lexer *lexer, const char *element, int index, int count) {
    return index < count ||
           obj_lexer_fail(lexer, "%s index %d is out of range (%s count %d)", element, index + 1, element, count);
}

/* Some tools remove all `vt` or `vn` statements and keep their indices, which are then ignored. */
static bool resolve_face(obj_lexer *lexer, const obj_document *document, obj_face *face) {
    lexer->line = face->line;
    for (int i = 0; i < face->reference_count; i++) {
        obj_reference *reference = &document->references.items[face->first_reference + i];
        if (document->uvs.count == 0) reference->uv = OBJ_NO_INDEX;
        if (document->normals.count == 0) reference->normal = OBJ_NO_INDEX;
        if (!check_index(lexer, "vertex", reference->position, document->positions.count) ||
            !check_index(lexer, "uv", reference->uv, document->uvs.count) ||
            !check_index(lexer, "normal", reference->normal, document->normals.count))
            return false;
        face->has_colors |= document->positions.items[reference->position].has_color;
        face->has_uvs |= reference->uv != OBJ_NO_INDEX;
    }
    return true;
}

bool obj_parse_document(const char *text, const mesh_builder *builder, obj_document *document) {
    *document = (obj_document){.library = mtl_library_create(builder->cache)};
    obj_parser parser = {.lexer = {builder->path, builder->error, text, 1},
                         .builder = builder,
                         .document = document,
                         .material = MTL_DEFAULT_MATERIAL,
                         .smoothing_group = SMOOTHING_BY_ANGLE};
    for (obj_token keyword; obj_lexer_read_keyword(&parser.lexer, &keyword); obj_lexer_skip_statement(&parser.lexer))
        if (!parse_statement(&parser, keyword)) return false;
    if (document->faces.count == 0 && (parser.has_points_or_lines || document->positions.count > 0))
        return mesh_builder_reject_points_and_lines(builder);
    for (int i = 0; i < document->faces.count; i++)
        if (!resolve_face(&parser.lexer, document, &document->faces.items[i])) return false;
    return true;
}

void obj_document_free(obj_document *document) {
    mem_free(document->positions.items);
    mem_free(document->uvs.items);
    mem_free(document->normals.items);
    mem_free(document->references.items);
    mem_free(document->faces.items);
    mtl_library_free(&document->library);
}
