#include "render/geometry/draw_list.h"

#include <string.h>

void draw_list_reset(draw_list *list, cell_rect map_bounds) {
    list->sources.count = 0;
    list->primitives.count = 0;
    draw_list_add_primitive(list, DRAW_SOURCE_GROUND, GROUND_NONE);
    for (int ground = 0; ground < GROUND_COUNT; ground++) draw_list_add_primitive(list, DRAW_SOURCE_GROUND, ground);
    for (int level = 1; level <= WALL_LEVEL_COUNT; level++) draw_list_add_primitive(list, DRAW_SOURCE_WALL_TOP, level);

    list->map_bounds = map_bounds;
    const int face_count = WALL_FACE_COUNT * (1 + MAX(map_bounds.width, map_bounds.height));
    VEC_RESERVE(list->wall_face_ids, face_count);
    memset(list->wall_face_ids.items, 0, (size_t)face_count * sizeof(uint32_t));
}

void draw_list_free(draw_list *list) {
    mem_free(list->sources.items);
    mem_free(list->primitives.items);
    mem_free(list->wall_face_ids.items);
}

uint32_t draw_list_get_wall_face_id(draw_list *list, grid_cell cell, int face) {
    const bool faces_along_x = map_neighbor_offsets[face].x != 0;
    const int offset = faces_along_x ? cell.x - list->map_bounds.x : cell.z - list->map_bounds.z;
    uint32_t *id = &list->wall_face_ids.items[WALL_FACE_COUNT * offset + face];
    if (*id == 0) *id = (uint32_t)VEC_PUSH(list->primitives, draw_primitive_make_wall_face(cell, face));
    return *id;
}
