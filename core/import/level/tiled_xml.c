/* Expat's callbacks, driven by a table that gives each element's position in the JSON form. */
#include "core/import/level/tiled_xml.h"

#include "core/json/accessors.h"
#include "core/json/source_location.h"
#include "core/math/scalar.h"

#include <expat.h>
#include <string.h>

typedef enum {
    CONVERT_ITEM,       /* An object in the parent's array `key`. */
    CONVERT_MEMBER,     /* An object as the parent's member `key`. */
    CONVERT_CONTAINER,  /* Its children belong to the parent. */
    CONVERT_FLAG,       /* The parent's member `key` is true. */
    CONVERT_POINTS,     /* The parent's array `key` has its points. */
    CONVERT_IMAGE,      /* Its attributes become members of the parent, under other names. */
    CONVERT_DATA,       /* Its attributes and its text become members of the parent. */
    CONVERT_DATA_VALUE, /* One tile of the uncompressed XML encoding. */
} conversion_kind;

typedef struct {
    const char *parents; /* Element names, each between spaces. */
    const char *name;
    conversion_kind kind;
    const char *key;
    const char *type; /* The value of the member "type", unless it is nullptr. */
} element_rule;

/* Elements that have no rule are skipped with their contents, as Tiled skips unknown ones. */
static const element_rule ELEMENT_RULES[] = {
    {" data chunk ", "tile", CONVERT_DATA_VALUE, nullptr, nullptr},
    {" objectgroup ", "object", CONVERT_ITEM, "objects", nullptr},
    {" object tile ", "properties", CONVERT_CONTAINER, nullptr, nullptr},
    {" properties ", "property", CONVERT_ITEM, "properties", nullptr},
    {" object ", "polygon", CONVERT_POINTS, "polygon", nullptr},
    {" object ", "polyline", CONVERT_POINTS, "polyline", nullptr},
    {" object ", "point", CONVERT_FLAG, "point", nullptr},
    {" object ", "ellipse", CONVERT_FLAG, "ellipse", nullptr},
    {" object ", "capsule", CONVERT_FLAG, "capsule", nullptr},
    {" object ", "text", CONVERT_FLAG, "text", nullptr},
    {" data ", "chunk", CONVERT_ITEM, "chunks", nullptr},
    {" layer ", "data", CONVERT_DATA, nullptr, nullptr},
    {" map group ", "layer", CONVERT_ITEM, "layers", "tilelayer"},
    {" map group ", "objectgroup", CONVERT_ITEM, "layers", "objectgroup"},
    {" map group ", "imagelayer", CONVERT_ITEM, "layers", "imagelayer"},
    {" map group ", "group", CONVERT_ITEM, "layers", "group"},
    {" map ", "tileset", CONVERT_ITEM, "tilesets", nullptr},
    {" tileset ", "tile", CONVERT_ITEM, "tiles", nullptr},
    {" tileset ", "tileoffset", CONVERT_MEMBER, "tileoffset", nullptr},
    {" tileset tile imagelayer ", "image", CONVERT_IMAGE, nullptr, nullptr},
    {" tile ", "animation", CONVERT_CONTAINER, nullptr, nullptr},
    {" animation ", "frame", CONVERT_ITEM, "animation", nullptr},
    {" template ", "tileset", CONVERT_MEMBER, "tileset", nullptr},
    {" template ", "object", CONVERT_MEMBER, "object", nullptr},
};

static const char *const ROOT_NAMES[] = {"map", "tileset", "template"};
static const char NUMBER_ATTRIBUTES[] = " id gid x y width height rotation firstgid tilewidth tileheight tilecount "
                                        "columns margin spacing offsetx offsety opacity tileid ";
static const char BOOL_ATTRIBUTES[] = " infinite visible repeatx repeaty ";
static constexpr int MAX_ATTRIBUTES = 256; /* Of one element. Members are found by linear search. */

typedef struct {
    const char *name; /* nullptr if the element is skipped. */
    cJSON *node;      /* The object that receives its children. */
    int location;
} open_element;

typedef struct {
    XML_Parser parser;
    json_document *document;
    error_info *error;
    open_element stack[JSON_MAX_DEPTH];
    int depth, node_count;
    int location;          /* Of the current element. */
    char *text, *text_end; /* Of the current <data>, <chunk> or <property>, in the document's `xml_text`. */
    bool has_tile_elements;
} xml_converter;

static void abort_conversion(xml_converter *converter, const char *message) {
    const XML_Index offset = MAX(XML_GetCurrentByteIndex(converter->parser), 0);
    json_report_syntax_error(converter->document, converter->document->source.bytes + offset, message,
                             converter->error);
    XML_StopParser(converter->parser, XML_FALSE);
}

static bool contains_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    for (const char *match = strstr(words + 1, word); match; match = strstr(match + 1, word))
        if (match[-1] == ' ' && match[length] == ' ') return true;
    return false;
}

/* Adds `node` to the object or array `parent`, and returns it. `key` is nullptr for an array. */
static cJSON *add_node(xml_converter *converter, cJSON *parent, const char *key, cJSON *node) {
    node->valueint = converter->location;
    if (key) {
        cJSON_DeleteItemFromObjectCaseSensitive(parent, key);
        cJSON_AddItemToObject(parent, key, node);
    } else {
        cJSON_AddItemToArray(parent, node);
    }
    converter->node_count++;
    if (converter->node_count == JSON_MAX_VALUES)
        abort_conversion(converter, "the elements, attributes and points are over the limit of 20 million");
    return node;
}

static cJSON *get_or_add_array(xml_converter *converter, cJSON *object, const char *key) {
    cJSON *array = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsArray(array) ? array : add_node(converter, object, key, cJSON_CreateArray());
}

/* Text that is not a number stays a string, which the reader reports if it uses the value. */
static cJSON *convert_number(const char *text) {
    cJSON *node = strchr("[{", text[strspn(text, " ")]) ? nullptr : cJSON_ParseWithOpts(text, nullptr, true);
    if (cJSON_IsNumber(node)) return node;
    cJSON_Delete(node);
    return cJSON_CreateString(text);
}

static cJSON *convert_bool(const char *text) {
    if (strcmp(text, "1") == 0 || strcmp(text, "true") == 0) return cJSON_CreateTrue();
    return strcmp(text, "0") == 0 || strcmp(text, "false") == 0 ? cJSON_CreateFalse() : cJSON_CreateString(text);
}

static void add_attributes(xml_converter *converter, cJSON *object, const char **attributes) {
    for (int i = 0; attributes[2 * i]; i++) {
        const char *key = attributes[2 * i], *text = attributes[2 * i + 1];
        if (i == MAX_ATTRIBUTES) {
            abort_conversion(converter, "this element has more attributes than the limit of 256");
            return;
        }
        cJSON *value = contains_word(NUMBER_ATTRIBUTES, key) ? convert_number(text)
                       : contains_word(BOOL_ATTRIBUTES, key) ? convert_bool(text)
                                                             : cJSON_CreateString(text);
        add_node(converter, object, key, value);
    }
}

static const char *find_attribute(const char **attributes, const char *key) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], key) == 0) return attributes[1];
    return nullptr;
}

/* Adds the attribute `name`, if there is one, as the member `key`. */
static void copy_attribute(xml_converter *converter, cJSON *object, const char **attributes, const char *name,
                           const char *key) {
    const char *text = find_attribute(attributes, name);
    if (!text) return;
    add_node(converter, object, key,
             contains_word(NUMBER_ATTRIBUTES, name) ? convert_number(text) : cJSON_CreateString(text));
}

/* `text` is "x,y x,y ...", or nullptr. */
static void add_points(xml_converter *converter, cJSON *array, const char *text) {
    char *copy = mem_copy_string(text ? text : "");
    for (char *remainder = copy; remainder && error_is_none(converter->error);) {
        char *y = strsep(&remainder, " ");
        if (!*y) continue;
        const char *x = strsep(&y, ",");
        cJSON *point = add_node(converter, array, nullptr, cJSON_CreateObject());
        add_node(converter, point, "x", convert_number(x));
        add_node(converter, point, "y", convert_number(y ? y : ""));
    }
    mem_free(copy);
}

static void append_text(xml_converter *converter, const char *text, int size) {
    converter->text_end = mempcpy(converter->text_end, text, (size_t)size);
    *converter->text_end = '\0';
}

static void append_tile(xml_converter *converter, const char *id) {
    if (converter->has_tile_elements) append_text(converter, ",", 1);
    append_text(converter, id ? id : "0", id ? (int)strlen(id) : 1);
    converter->has_tile_elements = true;
}

/* Returns the object that receives the element's children. */
static cJSON *convert_element(xml_converter *converter, const element_rule *rule, cJSON *parent,
                              const char **attributes) {
    cJSON *node = parent;
    switch (rule->kind) {
    case CONVERT_ITEM:
    case CONVERT_MEMBER:
        node = rule->kind == CONVERT_MEMBER
                   ? add_node(converter, parent, rule->key, cJSON_CreateObject())
                   : add_node(converter, get_or_add_array(converter, parent, rule->key), nullptr, cJSON_CreateObject());
        add_attributes(converter, node, attributes);
        if (rule->type) add_node(converter, node, "type", cJSON_CreateString(rule->type));
        break;
    case CONVERT_FLAG: add_node(converter, parent, rule->key, cJSON_CreateTrue()); break;
    case CONVERT_POINTS:
        add_points(converter, add_node(converter, parent, rule->key, cJSON_CreateArray()),
                   find_attribute(attributes, "points"));
        break;
    case CONVERT_IMAGE:
        copy_attribute(converter, parent, attributes, "source", "image");
        copy_attribute(converter, parent, attributes, "trans", "transparentcolor");
        copy_attribute(converter, parent, attributes, "width", "imagewidth");
        copy_attribute(converter, parent, attributes, "height", "imageheight");
        break;
    case CONVERT_DATA:
        add_node(converter, parent, "encoding", cJSON_CreateString("csv")); /* That of <tile> elements, once joined. */
        copy_attribute(converter, parent, attributes, "encoding", "encoding");
        copy_attribute(converter, parent, attributes, "compression", "compression");
        break;
    case CONVERT_DATA_VALUE: append_tile(converter, find_attribute(attributes, "gid")); break;
    case CONVERT_CONTAINER: break;
    }
    return node;
}

static open_element convert_root(xml_converter *converter, const char *name, const char **attributes) {
    for (int i = 0; i < COUNT_OF(ROOT_NAMES); i++) {
        if (strcmp(name, ROOT_NAMES[i]) != 0) continue;
        cJSON *root = cJSON_CreateObject();
        root->valueint = converter->location;
        converter->document->root = root;
        add_attributes(converter, root, attributes);
        add_node(converter, root, "type", cJSON_CreateString(name));
        if (strcmp(name, "map") == 0) get_or_add_array(converter, root, "layers");
        return (open_element){ROOT_NAMES[i], root, converter->location};
    }
    abort_conversion(converter,
                     string_buffer_format("expected Tiled's <map>, <tileset> or <template>, found <%.60s>", name).text);
    return (open_element){};
}

static bool has_text(const open_element *element) {
    return element->name && contains_word(" data chunk property ", element->name);
}

static void reset_text(xml_converter *converter) {
    converter->text_end = converter->text;
    converter->has_tile_elements = false;
    append_text(converter, "", 0);
}

static void XMLCALL handle_start_tag(void *context, const char *name, const char **attributes) {
    xml_converter *converter = context;
    const int depth = converter->depth;
    if (depth >= JSON_MAX_DEPTH) {
        abort_conversion(converter, "the nesting depth is over the limit of 64");
        return;
    }
    if (!error_is_none(converter->error)) return;
    converter->location = (int)XML_GetCurrentByteIndex(converter->parser);
    open_element element = depth == 0 ? convert_root(converter, name, attributes) : (open_element){};
    const open_element *parent = &converter->stack[MAX(depth - 1, 0)];
    for (int i = 0; parent->name && !element.name && i < COUNT_OF(ELEMENT_RULES); i++) {
        const element_rule *rule = &ELEMENT_RULES[i];
        if (strcmp(rule->name, name) != 0 || !contains_word(rule->parents, parent->name)) continue;
        element =
            (open_element){rule->name, convert_element(converter, rule, parent->node, attributes), converter->location};
    }
    if (has_text(&element)) reset_text(converter);
    converter->stack[depth] = element;
    converter->depth++;
}

/* A multi-line value is the text of its element. */
static void finish_property(xml_converter *converter, cJSON *property) {
    const cJSON *attribute = json_get_member(property, "value");
    const char *type = json_get_string(property, "type");
    const char *text = attribute ? attribute->valuestring : converter->text;
    if (strcmp(type, "bool") == 0) {
        add_node(converter, property, "value", convert_bool(text));
    } else if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0) {
        add_node(converter, property, "value", convert_number(text));
    } else if (!attribute) {
        add_node(converter, property, "value", cJSON_CreateString(text));
    }
}

static void XMLCALL handle_end_tag(void *context, [[maybe_unused]] const char *name) {
    xml_converter *converter = context;
    if (!error_is_none(converter->error)) return;
    converter->depth--;
    const open_element *element = &converter->stack[converter->depth];
    if (!has_text(element)) return;
    converter->location = element->location;
    const char *text = converter->text;
    if (strcmp(element->name, "property") == 0) {
        finish_property(converter, element->node);
    } else if (text[strspn(text, " \t\r\n")]) {
        add_node(converter, element->node, "data", cJSON_CreateStringReference(text));
        converter->text = converter->text_end + 1;
    } else {
        get_or_add_array(converter, element->node, "chunks"); /* An empty layer is one without chunks. */
    }
    reset_text(converter);
}

static void XMLCALL handle_text(void *context, const char *text, int size) {
    xml_converter *converter = context;
    if (converter->depth > 0 && has_text(&converter->stack[converter->depth - 1])) append_text(converter, text, size);
}

/* Old versions of Tiled name an external DTD, which expat never opens without a handler for it. Only an internal subset
 * can declare entities or default attributes, either of which could expand a small file without bound. */
static void XMLCALL handle_doctype(void *context, [[maybe_unused]] const char *name,
                                   [[maybe_unused]] const char *system_id, [[maybe_unused]] const char *public_id,
                                   int has_internal_subset) {
    if (has_internal_subset)
        abort_conversion(context, "a DOCTYPE may not declare entities or anything else; remove it");
}

static void XMLCALL handle_skipped_entity(void *context, const char *name, [[maybe_unused]] int is_parameter) {
    abort_conversion(context, string_buffer_format("the entity &%.60s; is undefined", name).text);
}

static void *allocate_block(size_t size) {
    return mem_realloc(nullptr, size, 1);
}

static void *reallocate_block(void *block, size_t size) {
    return mem_realloc(block, size, 1);
}

bool tiled_xml_parse(level_document *document, const char *name, const char *text, error_info *error) {
    /* Expat copies what it is given, and scans an incomplete token again with each part. */
    constexpr size_t PART_SIZE = 8 << 20;
    static const XML_Memory_Handling_Suite allocator = {allocate_block, reallocate_block, mem_free};
    const size_t size = strlen(text);
    document->json = (json_document){.name = name, .source = {(char *)text, size}};
    /* Conversion from ISO-8859-1 at most doubles the text. Pages that stay unused are never committed. */
    document->xml_text = MEM_NEW(char, 2 * size + 1);
    xml_converter converter = {XML_ParserCreate_MM(nullptr, &allocator, nullptr), &document->json, .error = error,
                               .text = document->xml_text};
    XML_SetUserData(converter.parser, &converter);
    XML_SetElementHandler(converter.parser, handle_start_tag, handle_end_tag);
    XML_SetCharacterDataHandler(converter.parser, handle_text);
    XML_SetStartDoctypeDeclHandler(converter.parser, handle_doctype);
    XML_SetSkippedEntityHandler(converter.parser, handle_skipped_entity);
    for (size_t offset = 0; offset < size && error_is_none(error); offset += PART_SIZE) {
        const size_t part_size = MIN(size - offset, PART_SIZE);
        if (XML_Parse(converter.parser, text + offset, (int)part_size, offset + part_size == size) == XML_STATUS_OK)
            continue;
        const char *cause = XML_ErrorString(XML_GetErrorCode(converter.parser));
        abort_conversion(&converter, string_buffer_format("this is not valid XML: %s", cause).text);
    }
    XML_ParserFree(converter.parser);
    return error_is_none(error);
}
