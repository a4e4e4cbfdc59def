/* Resolves a dotted path by matching keys against its prefix. */
#include "core/snapshot/json_path.h"

#include "core/json/unknown_name.h"

#include <stdio.h>
#include <string.h>

json_path_result json_path_resolve(const cJSON *root, const char *path) {
    json_path_result deepest = {root, path};
    int index = 0;
    for (const cJSON *child = root->child; child && deepest.remainder; child = child->next, index++) {
        char index_text[sizeof "-2147483648"];
        if (!child->string) snprintf(index_text, sizeof index_text, "%d", index);
        const char *key = child->string ? child->string : index_text;
        const char *suffix = json_path_strip_key(path, key);
        if (!suffix) continue;
        if (strcmp(path, key) == 0) return (json_path_result){child, nullptr};
        deepest = json_path_resolve(child, suffix);
    }
    return deepest;
}

const char *json_path_strip_key(const char *path, const char *key) {
    const size_t length = strlen(key);
    if (strncmp(path, key, length) != 0) return nullptr;
    if (path[length] == '\0') return path + length;
    return path[length] == '.' ? path + length + 1 : nullptr;
}

bool json_path_set_unresolved_error(const char *path, json_path_result result, const char *description,
                                    error_info *error) {
    if (!cJSON_IsObject(result.node)) {
        const int prefix_length = (int)(result.remainder - path) - 1;
        return error_set(error, ERROR_INPUT, "%.*s is %s, which has no \"%s\"", prefix_length, path, description,
                         result.remainder);
    }
    VEC(const char *) keys = {};
    for (const cJSON *member = result.node->child; member; member = member->next) VEC_PUSH(keys, member->string);
    const size_t key_length = strcspn(result.remainder, ".");
    char *key = memcpy(MEM_NEW(char, key_length + 1), result.remainder, key_length);
    unknown_name_set_error(
        &(unknown_name){
            .category = "snapshot key", .input = key, .valid_names = keys.items, .valid_name_count = keys.count},
        error);
    mem_free(key);
    mem_free(keys.items);
    return false;
}
