#include "render/geometry/wall_raycast.h"

#include "core/frame/known_terrain.h"

/* A ray's progress along x or z. */
typedef struct {
    int cell, step;
    float next_t, delta_t; /* Where it enters the next cell, and how long it takes to cross one. */
    int entry_face;        /* Through which it enters a cell. */
} axis_cursor;

/* Shortens the ray to the cells from `first` to `first` + `count` - 1. Returns true if that moved `start`. */
static inline bool clip_axis(float origin, float direction, int first, int count, float *start, float *end) {
    const float min = (float)first - 0.5F - origin, max = min + (float)count;
    if (direction == 0) {
        if (min > 0 || max <= 0) *end = -1;
        return false;
    }
    const float entry = (direction > 0 ? min : max) / direction, exit = (direction > 0 ? max : min) / direction;
    *end = MIN(*end, exit);
    if (entry <= *start) return false;
    *start = entry;
    return true;
}

static inline axis_cursor start_axis(float origin, float direction, float t, int first, int count, int first_face) {
    const float offset = origin + t * direction + 0.5F - (float)first;
    const int cell = first + CLAMP((int)offset, 0, count - 1);
    if (direction == 0) return (axis_cursor){cell, 0, INFINITY, INFINITY, first_face};
    const int step = direction > 0 ? 1 : -1;
    const float boundary = (float)cell + 0.5F * (float)step, inverse = 1 / direction;
    return (axis_cursor){cell, step, (boundary - origin) * inverse, fabsf(inverse), first_face + (step > 0)};
}

uint32_t wall_raycast_find_id(const frame_data *frame, draw_list *draws, cell_rect cells, vec3s origin, vec3s direction,
                              float start, float end) {
    const bool enters_by_x = clip_axis(origin.x, direction.x, cells.x, cells.width, &start, &end);
    const bool enters_by_z = clip_axis(origin.z, direction.z, cells.z, cells.height, &start, &end);
    if (start > end) return 0;
    axis_cursor x = start_axis(origin.x, direction.x, start, cells.x, cells.width, 0);
    axis_cursor z = start_axis(origin.z, direction.z, start, cells.z, cells.height, 2);
    int face = enters_by_z ? z.entry_face : enters_by_x ? x.entry_face : -1;
    for (float t = start; t <= end && rect_contains_cell(cells, (grid_cell){x.cell, z.cell});) {
        const grid_cell cell = {x.cell, z.cell};
        axis_cursor *next = x.next_t < z.next_t ? &x : &z;
        const int level = known_terrain_get_builtin_wall_level(frame, cell);
        if (level > 0) {
            const float height = known_terrain_get_wall_height(frame, level);
            if (face >= 0 && origin.y + t * direction.y < height) return draw_list_get_wall_face_id(draws, cell, face);
            const float exit_height = origin.y + MIN(next->next_t, end) * direction.y;
            if (direction.y < 0 && exit_height <= height) return draw_list_get_wall_top_id(level);
        }
        t = next->next_t;
        face = next->entry_face;
        next->cell += next->step;
        next->next_t += next->delta_t;
    }
    return 0;
}
