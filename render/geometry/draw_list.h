/* Maps the ids in a visibility buffer to what was drawn with them. */
#pragma once

#include "core/base/memory.h"
#include "core/frame/known_terrain.h"
#include "render/geometry/primitive_mesh.h"

/* An id is 0 for nothing. The ground and the wall tops have fixed ids. */
constexpr uint32_t DRAW_ID_FIRST_GROUND = 1;
constexpr uint32_t DRAW_ID_FIRST_WALL_TOP = DRAW_ID_FIRST_GROUND + GROUND_COUNT;

/* One part of an instance, one submesh of such a part, or one fragment. */
typedef struct {
    const model_instance *instance; /* Null for a fragment. */
    const scene_part *part;
    const render_mesh *mesh;      /* Of a primitive. */
    const scene_submesh *submesh; /* Of a model. */
    const scene_vertex *vertices; /* Of a model, in its pose. */
    const frame_debris *debris;
    const frame_fragment *fragment;
} draw_source;

/* Values of draw_primitive.source that are not indices. */
constexpr int DRAW_SOURCE_GROUND = -1;
constexpr int DRAW_SOURCE_WALL_TOP = -2;
constexpr int DRAW_SOURCE_FIRST_WALL_FACE = DRAW_SOURCE_WALL_TOP - WALL_FACE_COUNT;

/* A planar surface: a triangle, a flat face of a primitive or a fragment, or a plane of the terrain. */
typedef struct {
    int source;
    int index; /* Of the triangle or the face; a scene_ground; a wall level; or the cell coordinate of a wall face. */
} draw_primitive;

/* Returns the plane that contains `face` of the wall in `cell`. */
static inline draw_primitive draw_primitive_make_wall_face(grid_cell cell, int face) {
    return (draw_primitive){DRAW_SOURCE_FIRST_WALL_FACE + face, map_neighbor_offsets[face].x != 0 ? cell.x : cell.z};
}

/* Zero-initialize it. */
typedef struct {
    VEC(draw_source) sources;
    VEC(draw_primitive) primitives; /* By id. */
    cell_rect map_bounds;
    VEC(uint32_t) wall_face_ids; /* By row or column of the map, and face; 0 until first used. */
} draw_list;

void draw_list_reset(draw_list *list, cell_rect map_bounds);
void draw_list_free(draw_list *list);

static inline uint32_t draw_list_add_primitive(draw_list *list, int source, int index) {
    return (uint32_t)VEC_PUSH(list->primitives, (draw_primitive){source, index});
}

/* `level` is from 1 to WALL_LEVEL_COUNT. */
static inline uint32_t draw_list_get_wall_top_id(int level) {
    return DRAW_ID_FIRST_WALL_TOP + (uint32_t)level - 1;
}

/* Returns the id of the plane that contains `face` of the wall in `cell`. */
uint32_t draw_list_get_wall_face_id(draw_list *list, grid_cell cell, int face);
