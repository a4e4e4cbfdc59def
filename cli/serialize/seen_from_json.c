/* Writes each list of cells as raw text, which needs no node for each cell. */
#include "cli/serialize/seen_from_json.h"

#include <stdio.h>

static void add_cells(cJSON *object, const char *key, rect_list runs) {
    char *text = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    const char *separator = "";
    fputc('[', out);
    for (int i = 0; i < runs.count; i++) {
        for (int x = runs.items[i].x; x < runs.items[i].x + runs.items[i].width; x++) {
            fprintf(out, "%s[%d,%d]", separator, x, runs.items[i].z);
            separator = ",";
        }
    }
    fputc(']', out);
    fclose(out);
    cJSON_AddRawToObject(object, key, text);
    free(text);
}

cJSON *seen_from_to_json(const loaded_scenario *scenario) {
    cJSON *json = cJSON_CreateObject();
    add_cells(json, "seen_from", scenario->seen_from.reachable_floor);
    add_cells(json, "seen_from_unreachable", scenario->seen_from.unreachable_floor);
    return json;
}
