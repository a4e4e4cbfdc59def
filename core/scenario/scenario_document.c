/* Queries on the JSON tree of a scenario. */
#include "core/scenario/scenario_document.h"

#include "core/import/level/level.h"
#include "core/json/field_reader.h"

#include <string.h>

void scenario_document_free(scenario_document *document) {
    json_free(&document->json);
    mem_free(document->file_references.items);
    *document = (scenario_document){};
}

const char *scenario_check_override_path(const char *path) {
    static const char *const keys[] = {"extends", "abstract", "variants"};
    const size_t length = strcspn(path, ".=");
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (strlen(keys[i]) == length && strncmp(path, keys[i], length) == 0)
            return "only a scenario file can set this key, not an override or a variant";
    return nullptr;
}

const char *scenario_detect_level_format(const cJSON *root) {
    const char *format = level_detect_format(root);
    if (!format) return nullptr;
    for (const cJSON *member = root->child; member; member = member->next)
        if (field_find_descriptor(&scenario_spec_type, member->string) && strcmp(member->string, "version") != 0)
            return nullptr;
    return format;
}

uint64_t scenario_compute_json_hash(const cJSON *node) {
    constexpr int TYPE_MASK = 0xff;
    uint64_t hash = (uint64_t)(node->type & TYPE_MASK), member_sum = 0;
    if (cJSON_IsNumber(node)) hash = hash_add_number(hash, node->valuedouble);
    if (cJSON_IsString(node)) hash = hash_add_string(hash, node->valuestring);
    for (const cJSON *child = node->child; child; child = child->next) {
        if (cJSON_IsArray(node)) {
            hash = hash_add(hash, scenario_compute_json_hash(child));
        } else {
            member_sum += hash_add_string(scenario_compute_json_hash(child), child->string);
        }
    }
    return hash_add(hash, member_sum);
}
