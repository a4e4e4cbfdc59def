#include "core/scenario/load/level_preview.h"

#include "core/base/file_status.h"
#include "core/base/string_util.h"
#include "core/import/level/level.h"
#include "core/scenario/scenario_document.h"

char *level_preview_make_scenario(const char *path) {
    file_contents file = {};
    /* A pipe can be read only once, and has no directory for the tilesets. */
    const bool is_level = !path_is_special_file(path) && file_read(path, &file, &(error_info){}) &&
                          level_is_level_file(file, scenario_detect_level_format);
    mem_free(file.bytes);
    if (!is_level) return nullptr;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(cJSON_AddObjectToObject(root, "map"), "file",
                            path + path_get_base_directory_length(path, ""));
    cJSON_AddStringToObject(cJSON_AddObjectToObject(root, "camera"), "mode", "top");
    cJSON_AddNumberToObject(root, "duration", 0);
    char *text = cJSON_PrintUnformatted(root);
    cJSON_Delete(root);
    return text;
}
