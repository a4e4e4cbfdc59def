/* A set of frame files, each identified by its frame and layer. */
#pragma once

#include "core/base/memory.h"
#include "render/renderer.h"

#include <cjson/cJSON.h>

/* One byte for each frame and layer, nonzero for a member. A zeroed set is empty; free `items` when done. */
typedef VEC(uint8_t) frame_set;

static inline int frame_set_compute_index(int frame, render_layer layer) {
    return frame * LAYER_COUNT + (int)layer;
}

void frame_set_add(frame_set *set, int frame, render_layer layer);
bool frame_set_contains(const frame_set *set, int frame, render_layer layer);

/* Returns {"LAYER": [[first, last, step], ...]}. Equal sets give equal JSON. The caller deletes it. */
cJSON *frame_set_to_json(const frame_set *set);
/* Adds the members that `json` lists in that format, and ignores malformed entries. */
void frame_set_add_json(frame_set *set, const cJSON *json);
