/* The context of one rasterization pass. */
#pragma once

#include "render/geometry/draw_list.h"
#include "render/geometry/skin_cache.h"
#include "render/geometry/triangle_culler.h"

typedef enum {
    PASS_VISIBILITY,
    PASS_SHADOW,         /* Translucent surfaces are dithered. */
    PASS_RAIN_OCCLUSION, /* Glass is opaque. */
} geometry_pass_kind;

typedef struct {
    geometry_pass_kind kind;
    const frame_data *frame;
    triangle_culler *culler; /* Its view is that of the pass. */
    mesh_cache *meshes;
    mipmap_cache *mipmaps;
    skin_cache *skins;
    draw_list *draws;        /* Null unless `kind` is PASS_VISIBILITY. */
    bool includes_kit_walls; /* The cells of a kit's walls are drawn as blocks, which stop light. */
} geometry_pass;
