/* The built-in art, as data: procedural patterns, decals, and the materials of walls and grounds. */
#pragma once

#include "render/geometry/primitive_mesh.h"

/* Added to an object's v, so that its base does not lie in a joint of a pattern that has one long course. */
constexpr float OBJECT_PATTERN_V_OFFSET = 20.5F;

/* Courses of beveled blocks under value noise. Lengths are in meters, or in fractions of the solid under a decal. */
typedef struct {
    float block_width, block_height;
    float row_offset;       /* By which each course is shifted, in blocks. */
    float joint_half_width; /* 0 for a pattern without blocks. */
    float block_variation;  /* Of the tone, between blocks. */
    float noise_amplitude;
    float noise_frequency_u, noise_frequency_v;
} pattern_params;

typedef enum {
    DECAL_SHAPE_NONE,
    DECAL_SHAPE_FRAME,    /* Everything outside a square. */
    DECAL_SHAPE_OUTLINE,  /* The edge of that square. */
    DECAL_SHAPE_DIAGONAL, /* A stripe along u = v. */
    DECAL_SHAPE_CORNER_DISCS,
    DECAL_SHAPE_BAND, /* A stripe along u, which may zigzag. */
    DECAL_SHAPE_DOTS, /* A row of discs along u. */
} decal_shape_kind;

/* A signed distance field over the unit square. */
typedef struct {
    decal_shape_kind kind;
    float position; /* From the center for a frame, an outline or discs; the v of a band or of dots. */
    float half_width;
    float repeat_count; /* Of zigzags or dots. */
    float amplitude;    /* Of a zigzag; or the length of u that one dot takes, in units of v. */
} decal_shape;

/* Within the union of its shapes, a layer replaces the color with (color * `scale` + `color`). */
typedef struct {
    decal_shape shapes[2];
    float ramp_start, ramp_width; /* If the width is not 0, the layer fades out over this range of distances. */
    bool covers_pattern;          /* It starts from the color without blocks, and flattens their bevels. */
    float scale;
    vec3s color;
} decal_layer;

typedef struct {
    const decal_layer *layers;
    int layer_count;
    bool is_wrapped; /* It is for the curved sides of a solid; otherwise for its flat faces. */
} decal_params;

static inline bool decal_covers_vertex(const decal_params *decal, const mesh_vertex *vertex) {
    return decal->is_wrapped == !isnan(vertex->arc_length);
}

typedef struct {
    pattern_params pattern;
    decal_params decal;
} builtin_texture;

extern const builtin_texture builtin_textures[TEXTURE_COUNT];

/* Returns the seed of the blocks' tones, for the `seed` of a frame. */
static inline uint32_t builtin_materials_get_pattern_seed(uint32_t frame_seed) {
    return frame_seed >> 8;
}

/* Each shows the scenario's replacement of its texture, if `terrain` has one. */
scene_material builtin_materials_get_ground(const scene_terrain *terrain, scene_ground ground);
scene_material builtin_materials_get_wall(const scene_terrain *terrain, bool is_top);

/* Returns the direction in which u grows on a face of the terrain. `normal` is +y or a horizontal axis. */
static inline vec3s builtin_materials_get_terrain_tangent(vec3s normal) {
    return normal.y > 0 ? vec3_make(1, 0, 0) : vec3_make(normal.z, 0, 0 - normal.x);
}

typedef struct {
    vec2s uv;   /* In meters. */
    float tint; /* A factor on the color. */
} terrain_mapping;

terrain_mapping builtin_materials_map_terrain(const scene_terrain *terrain, vec3s position, vec3s normal);
