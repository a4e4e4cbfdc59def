/* A byte map of frame files, and its JSON encoding as arithmetic ranges. */
#include "cli/run/frame_set.h"

#include "core/json/accessors.h"
#include "core/scenario/spec.h"

#include <string.h>

typedef enum { RANGE_FIRST, RANGE_LAST, RANGE_STEP, RANGE_FIELD_COUNT } range_field;

void frame_set_add(frame_set *set, int frame, render_layer layer) {
    const int index = frame_set_compute_index(frame, layer);
    if (index >= set->count) {
        VEC_RESERVE(*set, index + 1);
        memset(set->items + set->count, 0, (size_t)(index + 1 - set->count));
        set->count = index + 1;
    }
    set->items[index] = 1;
}

bool frame_set_contains(const frame_set *set, int frame, render_layer layer) {
    const int index = frame_set_compute_index(frame, layer);
    return index < set->count && set->items[index];
}

/* Returns the first frame of `layer` after `frame`, or 0 if there is none. */
static int find_next_frame(const frame_set *set, int frame, render_layer layer) {
    for (int next = frame + 1; frame_set_compute_index(next, layer) < set->count; next++)
        if (frame_set_contains(set, next, layer)) return next;
    return 0;
}

static void append_ranges(const frame_set *set, render_layer layer, cJSON *ranges) {
    int next = find_next_frame(set, 0, layer);
    while (next) {
        const int first = next;
        next = find_next_frame(set, first, layer);
        const int step = next ? next - first : 1;
        int last = first;
        while (next == last + step) {
            last = next;
            next = find_next_frame(set, last, layer);
        }
        cJSON_AddItemToArray(ranges, cJSON_CreateIntArray((int[]){first, last, step}, RANGE_FIELD_COUNT));
    }
}

cJSON *frame_set_to_json(const frame_set *set) {
    cJSON *json = cJSON_CreateObject();
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++)
        if (find_next_frame(set, 0, layer))
            append_ranges(set, layer, cJSON_AddArrayToObject(json, render_layer_names[layer]));
    return json;
}

/* Returns 0 unless the field is from 1 to MAX_FRAMES. */
static int read_range_field(const cJSON *range, range_field field) {
    const double value = cJSON_GetNumberValue(cJSON_GetArrayItem(range, (int)field));
    return value >= 1 && value <= MAX_FRAMES ? (int)value : 0;
}

void frame_set_add_json(frame_set *set, const cJSON *json) {
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const cJSON *range;
        cJSON_ArrayForEach(range, json_get_member(json, render_layer_names[layer])) {
            const int first = read_range_field(range, RANGE_FIRST);
            const int last = read_range_field(range, RANGE_LAST);
            const int step = read_range_field(range, RANGE_STEP);
            if (!first || !step) continue;
            for (int frame = first; frame <= last; frame += step) frame_set_add(set, frame, layer);
        }
    }
}
