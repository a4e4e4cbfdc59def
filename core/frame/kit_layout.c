/* Autotiling from each cell's neighbors. */
#include "core/frame/kit_layout.h"

#include "core/frame/known_terrain.h"
#include "core/scene/object_id.h"

/* Returns the level to which the side of the wall in `cell` that faces `normal` is drawn; 0 unless it borders on known
 * floor. */
static int get_face_level(const frame_data *frame, grid_cell cell, grid_cell normal) {
    const grid_cell front = cell_add(cell, normal);
    if (map_is_wall(&frame->terrain->map, front)) return 0;
    return MIN(known_terrain_get_wall_level(frame, cell), known_terrain_get_floor_level(frame, front));
}

/* Returns the level of the corner at the end of a face toward `tangent`; 0 if the wall continues straight. Each corner
 * is at that end of exactly one of its two faces. */
static int get_corner_level(const frame_data *frame, grid_cell cell, grid_cell normal, grid_cell tangent) {
    const grid_cell diagonal = cell_add(cell_add(cell, normal), tangent);
    const int convex_level = get_face_level(frame, cell, tangent);
    return convex_level > 0 ? convex_level : get_face_level(frame, diagonal, (grid_cell){-tangent.x, -tangent.z});
}

/* Returns `model` at `position`, with its +z along `normal`. It rises from the floor with `level`, as walls do. */
static model_instance make_piece(const scene_model *model, ground_point position, grid_cell normal, int level) {
    const affine_transform transform = {.x = vec3_make(normal.z, 0, -normal.x),
                                        .y = vec3_make(0, (double)level / WALL_LEVEL_COUNT, 0),
                                        .z = vec3_make(normal.x, 0, normal.z),
                                        .origin = vec3_make(position.x, 0, position.z)};
    const int id_number = model->is_floor ? OBJECT_ID_GROUND : OBJECT_ID_WALL;
    return (model_instance){.model = model,
                            .transform = transform,
                            .opacity = 1,
                            .id_color = object_id_compute_color(OBJECT_ID_INTACT, id_number)};
}

static int list_side_pieces(const frame_data *frame, const kit_tile *tile, grid_cell cell, grid_cell normal,
                            model_instance *pieces) {
    const int level = get_face_level(frame, cell, normal);
    if (level == 0) return 0;
    int count = 0;
    const ground_point face_center = {cell.x + normal.x / 2.0, cell.z + normal.z / 2.0};
    if (tile->face.part_count > 0) pieces[count++] = make_piece(&tile->face, face_center, normal, level);
    const grid_cell tangent = {normal.z, -normal.x};
    const int corner_level = tile->corner.part_count > 0 ? get_corner_level(frame, cell, normal, tangent) : 0;
    const ground_point end = {face_center.x + tangent.x / 2.0, face_center.z + tangent.z / 2.0};
    if (corner_level > 0) pieces[count++] = make_piece(&tile->corner, end, normal, MIN(level, corner_level));
    return count;
}

int kit_layout_list_pieces(const frame_data *frame, grid_cell cell,
                           model_instance pieces[static KIT_MAX_PIECES_PER_CELL]) {
    const scene_terrain *terrain = frame->terrain;
    const grid_cell unrotated = {0, 1};
    int count = 0;
    grid_cell source;
    if (known_terrain_find_ground_cell(frame, cell, &source)) {
        const kit_tile *floor_tile = terrain_find_kit_tile(terrain, terrain->kit.floor_tiles, source);
        if (floor_tile)
            pieces[count++] = make_piece(&floor_tile->center, cell_get_center(cell), unrotated, WALL_LEVEL_COUNT);
    }
    const kit_tile *tile = terrain_find_kit_tile(terrain, terrain->kit.wall_tiles, cell);
    const int level = tile ? known_terrain_get_wall_level(frame, cell) : 0;
    if (level == 0) return count;
    if (tile->center.part_count > 0)
        pieces[count++] = make_piece(&tile->center, cell_get_center(cell), unrotated, level);
    for (int face = 0; face < WALL_FACE_COUNT; face++)
        count += list_side_pieces(frame, tile, cell, map_neighbor_offsets[face], pieces + count);
    return count;
}
