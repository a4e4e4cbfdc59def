/* Top-down depth maps of a frame's shelters: the shapes under which the ground differs from that around it. */
#pragma once

#include "render/shading/virtual_shadow_map.h"

typedef struct {
    shadow_caster_list casters;
    virtual_shadow_map map;
    aabb bounds;
} shelter_map;

/* Zero-initialize it. */
typedef struct {
    /* Those of the frame's shelters, in order. Each is allocated on first use. */
    shelter_map *maps[FRAME_MAX_SHELTERS];
    /* Has every roof but the shelters that are present. Valid only with `has_present_shelter`. */
    shelter_map settled;
    bool has_present_shelter;
} shelter_maps;

/* Starts a frame of `pixel_count` pixels. `casters` are those of the frame of `pass`. */
void shelter_maps_begin(shelter_maps *shelters, geometry_pass pass, const shadow_caster_list *casters, int pixel_count);
/* Frees everything. `shelters` can be used again. */
void shelter_maps_clear(shelter_maps *shelters);
