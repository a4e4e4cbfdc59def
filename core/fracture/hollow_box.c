/* The walls meet in butt joints: the front and back are complete, the sides fit between them, and the top and bottom
 * fit between all four. */
#include "core/fracture/hollow_box.h"

#include "core/fracture/solid_axes.h"

static constexpr int BOX_VERTEX_COUNT = 8;
static constexpr int TRIANGLES_PER_BOX = 2 * HOLLOW_BOX_WALL_COUNT;

static const aabb UNIT_BOX = {{{-0.5F, 0, -0.5F}}, {{0.5F, 1, 0.5F}}};
/* The vertices of each face, counterclockwise from outside and numbered as by aabb_get_vertex. */
static const int FACE_VERTICES[HOLLOW_BOX_WALL_COUNT][4] = {{6, 7, 3, 2}, {4, 5, 7, 6}, {5, 1, 3, 7},
                                                            {1, 0, 2, 3}, {0, 4, 6, 2}, {0, 1, 5, 4}};
static const int OPPOSITE_FACES[HOLLOW_BOX_WALL_COUNT] = {5, 3, 4, 1, 2, 0};

/* `cavity` is in the space of the unit box. */
static bool build_wall(shatter_solid *solid, int wall, const aabb *cavity, const affine_transform *to_object) {
    const int axis = hollow_box_get_wall_axis(wall);
    aabb bounds = UNIT_BOX;
    for (int other = 0; other < 3; other += 2) {
        if (other == axis || axis == 2) continue;
        bounds.min.raw[other] = cavity->min.raw[other];
        bounds.max.raw[other] = cavity->max.raw[other];
    }
    if (wall < HOLLOW_BOX_WALL_COUNT / 2) {
        bounds.min.raw[axis] = cavity->max.raw[axis];
    } else {
        bounds.max.raw[axis] = cavity->min.raw[axis];
    }
    affine_transform to_box = transform_scale(TRANSFORM_IDENTITY, glms_vec3_sub(bounds.max, bounds.min));
    to_box.origin = aabb_get_center(&bounds);
    to_box.origin.y = bounds.min.y;
    const affine_transform transform = transform_compose(to_object, &to_box);
    return solid_build(solid, &(scene_solid){.kind = SOLID_BOX}, &transform) == SOLID_CONVEX;
}

static bool build_shell(shatter_solid *shell, const aabb *cavity, const affine_transform *to_object) {
    scene_vertex vertices[2 * BOX_VERTEX_COUNT] = {};
    for (int i = 0; i < COUNT_OF(vertices); i++)
        vertices[i].position = aabb_get_vertex(i < BOX_VERTEX_COUNT ? &UNIT_BOX : cavity, i % BOX_VERTEX_COUNT);
    int indices[2 * TRIANGLES_PER_BOX][3];
    for (int triangle = 0; triangle < TRIANGLES_PER_BOX; triangle++) {
        const int *quad = FACE_VERTICES[triangle / 2];
        const int outer[] = {quad[0], quad[1 + triangle % 2], quad[2 + triangle % 2]};
        for (int i = 0; i < 3; i++) {
            indices[triangle][i] = outer[i];
            indices[TRIANGLES_PER_BOX + triangle][2 - i] = BOX_VERTEX_COUNT + outer[i];
        }
    }
    const scene_mesh mesh = {vertices, (const int *)indices, COUNT_OF(vertices), .triangle_count = COUNT_OF(indices)};
    if (solid_build(shell, &(scene_solid){.kind = SOLID_MESH, .mesh = &mesh}, to_object) != SOLID_CONCAVE) return false;
    for (int i = 0; i < shell->surface.triangle_count; i++) {
        int *source = &shell->surface.triangles[i].source_triangle;
        const int face = *source % TRIANGLES_PER_BOX / 2;
        *source = *source < TRIANGLES_PER_BOX ? face : OPPOSITE_FACES[face];
    }
    return true;
}

void hollow_box_attach(shatter_solid *box, const affine_transform *to_object, mem_arena *arena) {
    double thickness = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        thickness = MIN(thickness, HOLLOW_WALL_THICKNESS * solid_compute_box_extent(box, axis));
    aabb cavity = UNIT_BOX;
    for (int axis = 0; axis < 3; axis++) {
        const float inset = (float)(thickness / solid_compute_box_extent(box, axis));
        cavity.min.raw[axis] += inset;
        cavity.max.raw[axis] -= inset;
    }
    hollow_box *hollow = ARENA_NEW(arena, hollow_box, 1);
    if (!build_shell(&hollow->shell, &cavity, to_object)) return;
    solid_move_to_arena(&hollow->shell, arena);
    for (int wall = 0; wall < HOLLOW_BOX_WALL_COUNT; wall++) {
        if (!build_wall(&hollow->walls[wall], wall, &cavity, to_object)) return;
        solid_move_to_arena(&hollow->walls[wall], arena);
    }
    box->hollow = hollow;
    box->volume = hollow->shell.volume;
}
