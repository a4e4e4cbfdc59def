/* Parsing in three passes: UTF-8 and syntax validation, cJSON's parser, and a check for duplicate keys. */
#include "core/json/document.h"

#include "core/base/utf8.h"
#include "core/json/source_location.h"

#include <string.h>

/* Recovers from a comment or a trailing comma by overwriting it with spaces. */
static bool check_syntax(json_document *document, error_info *error) {
    for (;;) {
        const lexer_error syntax_error = lexer_validate_text(json_get_text_start(document));
        if (!syntax_error.position) return true;
        json_report_syntax_error(document, syntax_error.position, syntax_error.message, error);
        if (syntax_error.removable_size == 0 || !json_should_continue(document, error)) return false;
        char *removable = document->source.bytes + (syntax_error.position - document->source.bytes);
        for (size_t i = 0; i < syntax_error.removable_size; i++)
            if (removable[i] != '\n' && removable[i] != '\r') removable[i] = ' ';
    }
}

void json_parse_source(json_document *document, error_info *error) {
    const char *text = json_get_text_start(document), *parse_end = text;
    const size_t size = document->source.size - (size_t)(text - document->source.bytes);
    const size_t valid_size = utf8_get_valid_size(text, strlen(text));
    if (valid_size < size) {
        json_report_syntax_error(document, text + valid_size, "this is not UTF-8 text; save the file as UTF-8", error);
    } else if (check_syntax(document, error)) {
        document->root = cJSON_ParseWithOpts(text, &parse_end, true);
        if (!document->root) json_report_syntax_error(document, parse_end, "this is not valid JSON", error);
    }
    if (!document->root) return;
    json_record_source_locations(document);
    json_check_duplicate_keys(document, document->root, error);
}

bool json_read(json_document *document, const char *text, error_info *error) {
    error_info cause = {};
    if (text) {
        document->source = (file_contents){mem_copy_string(text), strlen(text)};
    } else if (!file_read(document->name, &document->source, &cause)) {
        return json_report_file_error(document, &cause, error);
    }
    json_parse_source(document, error);
    return error_is_none(error);
}

bool json_parse(json_document *document, const char *name, const char *text, error_info *error) {
    *document = (json_document){.name = name};
    return json_read(document, text, error);
}

bool json_load(json_document *document, const char *path, error_info *error) {
    return json_parse(document, path, nullptr, error);
}

void json_free(json_document *document) {
    if (document->base) json_free(document->base);
    mem_free(document->base);
    cJSON_Delete(document->root);
    cJSON_Delete(document->discarded);
    mem_free(document->source.bytes);
    *document = (json_document){};
}

void json_discard_node(json_document *document, cJSON *node) {
    if (!document->discarded) document->discarded = cJSON_CreateArray();
    cJSON_AddItemToArray(document->discarded, node);
}

typedef struct {
    const cJSON *node;
    int index;
} indexed_member;

static int compare_members(const void *first_item, const void *second_item) {
    const indexed_member *first = first_item, *second = second_item;
    const int order = strcmp(first->node->string, second->node->string);
    return order ? order : THREE_WAY_COMPARE(first->index, second->index);
}

void json_check_duplicate_keys(const json_document *document, const cJSON *node, error_info *error) {
    VEC(indexed_member) members = {};
    for (const cJSON *child = node->child; child && json_should_continue(document, error); child = child->next) {
        if (child->child) json_check_duplicate_keys(document, child, error);
        if (child->string) VEC_PUSH(members, (indexed_member){child, members.count});
    }
    VEC_SORT(members, compare_members);
    for (int i = 1; i < members.count; i++)
        if (strcmp(members.items[i - 1].node->string, members.items[i].node->string) == 0)
            json_report_error(document, members.items[i].node, error, "repeated key; keep one of the two");
    mem_free(members.items);
}

string_buffer json_describe_value(const cJSON *node) {
    constexpr size_t MAX_STRING_BYTES = 40;
    if (cJSON_IsNumber(node)) return string_buffer_format("%.15g", node->valuedouble);
    if (cJSON_IsArray(node)) return string_buffer_format("a list of %d", cJSON_GetArraySize(node));
    if (cJSON_IsObject(node)) return string_buffer_format("an object");
    if (cJSON_IsBool(node)) return string_buffer_format("%s", cJSON_IsTrue(node) ? "true" : "false");
    if (!cJSON_IsString(node)) return string_buffer_format("null");
    const char *text = node->valuestring;
    const size_t prefix_size = utf8_get_valid_size(text, strnlen(text, MAX_STRING_BYTES));
    return string_buffer_format("\"%.*s%s\"", (int)prefix_size, text, text[prefix_size] ? "..." : "");
}
