/* Triangle setup on demand: the attribute planes and the material of each primitive that owns a pixel. */
#pragma once

#include "render/geometry/draw_list.h"
#include "render/geometry/fragment_mesher.h"
#include "render/shading/former_pose.h"
#include "render/shading/material.h"
#include "render/shading/screen_plane.h"

/* The low byte of a tag is the surface id, by which edges are antialiased. */
typedef enum : int32_t {
    TAG_SURFACE_ID_MASK = 0xff,
    TAG_GROUND = 1 << 8,
    TAG_CELL_OCCLUSION = 1 << 9, /* It is darkened by the walls around its cell. */
    TAG_HERO = 1 << 10,
    TAG_DECAL = 1 << 11,
    TAG_MIRRORED = 1 << 12,      /* Its bitangent is the negative of normal x tangent. */
    TAG_TESSELLATED = 1 << 13,   /* It approximates a curve, with a level of detail that a shadow map need not share. */
    TAG_EXTRAS = 1 << 14,        /* It has surface_extras. */
    TAG_HOLDS_PUDDLES = 1 << 15, /* It is a part of a model that serves as ground. */
    TAG_KIT_FLOOR = 1 << 16,
    TAG_FORMER_POSE = 1 << 17, /* It has a former_pose. */
    TAG_CUT_FACE = 1 << 18,
    TAG_POND = 1 << 19,
} surface_tag;

typedef enum : int32_t {
    RECORD_SMOOTH = 1 << 0,  /* Otherwise `normal` has only its values. */
    RECORD_TINTED = 1 << 1,  /* Otherwise `tint` is not set. */
    RECORD_MAPPED = 1 << 2,  /* Otherwise `u`, `u_divisor` and `v` are not set. */
    RECORD_TAPERED = 1 << 3, /* Otherwise `u_divisor` is 1 / w. */
} record_flag;

/* The kernel reads it as 32-bit fields in groups of four, in this order. */
typedef struct {
    vec2s origin; /* Of the planes. */
    screen_plane depth;
    int32_t flags, material, tag;
    vec3s face_normal, tangent;
    screen_plane normal[3];
    screen_plane u, u_divisor, v; /* The divisor narrows a pattern evenly up a cone. */
    screen_plane tint[3];
    uint32_t id_color;
    int extras_number;     /* 1 + the index in `surface_table.extras`, or 0. */
    int former_pose_index; /* In `surface_table.former_poses`, under TAG_FORMER_POSE. */
} surface_record;
static_assert(sizeof(surface_record) % (4 * sizeof(float)) == 0);

/* The planes of a triangle's vertex_extras: alpha, and then u and v of each UV set after the first. */
typedef struct {
    screen_plane planes[2 * MATERIAL_MAX_UV_SETS - 1];
} surface_extras;

constexpr int SURFACE_EXTRAS_ALPHA_INDEX = 0;

static inline int surface_extras_get_u_index(int uv_set) {
    return 2 * uv_set - 1;
}

constexpr int MATERIAL_CACHE_SIZE = 256;

/* Instances with equal materials share one, so that a tile shades them as one batch. */
typedef struct {
    scene_material source;
    int number; /* 1 + the index in `materials`, or 0. */
} material_cache_entry;

typedef struct source_setup source_setup;
typedef struct debris_setup debris_setup;

typedef struct {
    const frame_data *frame;
    const view_frustum *view;
    const draw_list *draws;
    mesh_cache *meshes;
    mipmap_cache *mipmaps;
} surface_inputs;

/* Zero-initialize it. */
typedef struct {
    surface_inputs inputs;
    VEC(shading_material) materials;
    VEC(surface_record) records;
    VEC(surface_extras) extras;
    VEC(former_pose) former_poses;
    VEC(int) record_numbers; /* By id: 1 + the index of its record, or 0. It may be shorter than the draw list. */
    VEC(uint32_t) requested_ids;
    VEC(source_setup *) sources;
    VEC(debris_setup *) debris;
    int terrain_material_numbers[GROUND_COUNT + 2];
    material_cache_entry material_cache[MATERIAL_CACHE_SIZE]; /* Direct-mapped, by a hash of the source. */
} surface_table;

/* Clears every record, for a new frame. */
void surface_table_reset(surface_table *table, surface_inputs inputs);
void surface_table_free(surface_table *table);
/* Extends `record_numbers` to every id in the draw list. */
void surface_table_extend(surface_table *table);
const surface_record *surface_table_create_record(surface_table *table, uint32_t id);
/* Creates the records that `requested_ids` lack, and empties that list. It prefetches their vertices, so it is faster
 * than creating them one by one. */
void surface_table_create_requested_records(surface_table *table);

/* The result is valid until the next call. */
static inline const surface_record *surface_table_get_record(surface_table *table, uint32_t id) {
    const int number = id < (uint32_t)table->record_numbers.count ? table->record_numbers.items[id] : 0;
    return number > 0 ? &table->records.items[number - 1] : surface_table_create_record(table, id);
}
