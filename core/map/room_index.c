/* Rasterises room rectangles, with skip pointers over the cells that are already assigned. */
#include "core/map/room_index.h"

#include "core/base/memory.h"

/* Returns the first unassigned column from `x` on. `skips` stores run lengths of assigned cells, which are compressed
 * as they are followed. */
static int find_unassigned_column(uint16_t *skips, int x) {
    for (; skips[x]; x += skips[x]) skips[x] = (uint16_t)(skips[x] + skips[x + skips[x]]);
    return x;
}

/* The cost is nearly linear in the map's area, however many rooms overlap. */
room_index room_index_build(cell_rect bounds, const cell_rect *rooms, int room_count) {
    const room_index index = {bounds, MEM_NEW(uint16_t, rect_get_area(bounds))};
    const int stride = bounds.width + 1; /* Each row ends in an unassigned sentinel. */
    uint16_t *skips = MEM_NEW(uint16_t, (stride * bounds.height));
    for (int room = 0; room < room_count; room++) {
        const cell_rect rect = rect_intersect(rooms[room], bounds);
        const int left = rect.x - bounds.x, top = rect.z - bounds.z;
        for (int z = top; z < top + rect.height; z++) {
            uint16_t *row = &skips[z * stride];
            for (int x = find_unassigned_column(row, left); x < left + rect.width;
                 x = find_unassigned_column(row, x + 1)) {
                index.room_numbers[z * bounds.width + x] = (uint16_t)(room + 1);
                row[x] = 1;
            }
        }
    }
    mem_free(skips);
    return index;
}
