/* A cell has a breach if no attached piece is left above it, or if a horizontal section near eye level has lost it. */
#include "core/sim/breach.h"

/* Meters above the object's lowest point. They are scaled for an object that is lower than REFERENCE_HEIGHT. */
static const double SECTION_HEIGHTS[] = {0.6, 1, 1.4};
static constexpr double REFERENCE_HEIGHT = 2;
static constexpr double PROJECTION = INFINITY; /* Instead of a section's height. */

/* Bits of a cell. */
enum : uint8_t { CELL_BLOCKED = 1, CELL_ATTACHED = 2, CELL_ORIGINAL = 4 };

typedef struct {
    const shatter_world *world;
    int breakable;
    physics_pose pose;
    piece_list pieces; /* Those of the intact object. */
    footprint_builder *builder;
    VEC(footprint_edge) edges;
    cell_rect bounds;
    uint8_t *cells;
} breach_finder;

static void mark_cells(const breach_finder *finder, const cell_rect *rects, int rect_count, uint8_t bit) {
    for (int i = 0; i < rect_count; i++) {
        const cell_rect rect = rect_intersect(rects[i], finder->bounds);
        for (int cell = 0; cell < rect_get_area(rect); cell++)
            finder->cells[rect_get_cell_index(finder->bounds, rect_get_cell(rect, cell))] |= bit;
    }
}

static void add_face(breach_finder *finder, const shatter_piece *piece, const scene_face *face, double height) {
    ground_point crossings[2];
    int crossing_count = 0;
    vec3d start = pose_transform_to_world(finder->pose, piece_get_face_vertex(piece, face, face->count - 1));
    for (int i = 0; i < face->count && crossing_count < COUNT_OF(crossings); i++) {
        const vec3d end = pose_transform_to_world(finder->pose, piece_get_face_vertex(piece, face, i));
        if (height == PROJECTION) {
            VEC_PUSH(finder->edges, (footprint_edge){vec3d_to_ground_point(start), vec3d_to_ground_point(end)});
        } else if ((start.y < height) != (end.y < height)) {
            crossings[crossing_count++] =
                vec3d_to_ground_point(vec3d_lerp(start, end, (height - start.y) / (end.y - start.y)));
        }
        start = end;
    }
    if (crossing_count < COUNT_OF(crossings)) return;
    VEC_PUSH(finder->edges, (footprint_edge){crossings[0], crossings[1]});
    VEC_PUSH(finder->edges, (footprint_edge){crossings[1], crossings[0]});
}

/* Sets `bit` in the cells of the section at `height`: of the attached pieces for CELL_ATTACHED, and else of all. */
static void mark_section(breach_finder *finder, double height, uint8_t bit) {
    for (int i = 0; i < finder->pieces.count; i++) {
        if (bit == CELL_ATTACHED &&
            shatter_get_fragment(finder->world, finder->breakable, i).state != FRAGMENT_ATTACHED)
            continue;
        const shatter_piece *piece = &finder->pieces.items[i];
        const double centroid_height = pose_transform_to_world(finder->pose, piece->centroid).y;
        if (height != PROJECTION && fabs(centroid_height - height) > piece->radius) continue;
        finder->edges.count = 0;
        for (int face = 0; face < piece->face_count; face++) add_face(finder, piece, &piece->faces[face], height);
        if (finder->edges.count > 0)
            footprint_add_convex_shape(finder->builder, finder->edges.items, finder->edges.count);
    }
    const grid_cell outside = {finder->builder->clip.x - 1, finder->builder->clip.z - 1};
    footprint_finish(finder->builder, outside);
    mark_cells(finder, finder->builder->rects.items, finder->builder->rects.count, bit);
}

static void open_lost_cells(breach_finder *finder, double height) {
    mark_section(finder, height, CELL_ATTACHED);
    if (height != PROJECTION) mark_section(finder, height, CELL_ORIGINAL);
    for (int i = 0; i < rect_get_area(finder->bounds); i++) {
        const uint8_t bits = finder->cells[i];
        const bool is_lost = !(bits & CELL_ATTACHED) && (height == PROJECTION || (bits & CELL_ORIGINAL));
        finder->cells[i] = is_lost ? 0 : bits & CELL_BLOCKED;
    }
}

static number_range compute_height_range(const breach_finder *finder) {
    number_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < finder->pieces.count; i++) {
        const shatter_piece *piece = &finder->pieces.items[i];
        const double height = pose_transform_to_world(finder->pose, piece->centroid).y;
        const vec3d up = quat_inverse_rotate_vector(finder->pose.rotation, (vec3d){0, 1, 0});
        const double bottom = height - hull_compute_support(piece, vec3d_scale(up, -1));
        const double top = height + hull_compute_support(piece, up);
        range = (number_range){MIN(range.min, bottom), MAX(range.max, top)};
    }
    return range;
}

void breach_find_blocked_cells(const shatter_world *world, int breakable, physics_pose pose,
                               const object_footprint *intact, footprint_builder *builder) {
    breach_finder finder = {world, breakable, pose, shatter_get_original_pieces(world, breakable), .builder = builder};
    for (int i = 0; i < intact->blocked_cells.count; i++)
        finder.bounds = rect_union(finder.bounds, intact->blocked_cells.items[i]);
    finder.cells = MEM_NEW(uint8_t, rect_get_area(finder.bounds));
    mark_cells(&finder, intact->blocked_cells.items, intact->blocked_cells.count, CELL_BLOCKED);
    open_lost_cells(&finder, PROJECTION);
    const number_range heights = compute_height_range(&finder);
    const double scale = MIN(1, (heights.max - heights.min) / REFERENCE_HEIGHT);
    for (int i = 0; i < COUNT_OF(SECTION_HEIGHTS); i++)
        open_lost_cells(&finder, heights.min + scale * SECTION_HEIGHTS[i]);

    builder->rects.count = 0;
    for (int i = 0; i < rect_get_area(finder.bounds); i++) {
        const grid_cell cell = rect_get_cell(finder.bounds, i);
        if (finder.cells[i]) VEC_PUSH(builder->rects, (cell_rect){cell.x, cell.z, 1, 1});
    }
    mem_free(finder.cells);
    mem_free(finder.edges.items);
}
