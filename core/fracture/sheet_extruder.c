/* Each fan of triangles about a vertex gets one back vertex. Its offset is projected in turn onto the half-spaces that
 * lie a full thickness behind those triangles (Kaczmarz's method), which mitres the creases. */
#include "core/fracture/sheet_extruder.h"

#include "core/base/union_find.h"

static constexpr int PROJECTION_PASS_COUNT = 4;
static constexpr double MAX_MITRE = 2; /* The maximum offset, in multiples of the thickness. */

typedef struct {
    editable_mesh *mesh;
    int side_count;
    const double *thicknesses;
    int *fans; /* Union-find over the sides, each of which stands for its start vertex. */
} sheet_extruder;

static double get_thickness(const sheet_extruder *extruder, int side) {
    return extruder->thicknesses[extruder->mesh->triangles.items[side / 3].shell];
}

/* Returns the offset of each root of `fans` for a thickness of 1, against the direction of extrusion. */
static vec3d *compute_offsets(const sheet_extruder *extruder) {
    vec3d *offsets = MEM_NEW(vec3d, extruder->side_count);
    for (int pass = 0; pass < PROJECTION_PASS_COUNT; pass++) {
        for (int first = 0; first < extruder->side_count; first += 3) {
            const vec3d area_vector = editable_mesh_compute_normal(extruder->mesh, first / 3);
            if (get_thickness(extruder, first) <= 0 || vec3d_length_squared(area_vector) == 0) continue;
            const vec3d normal = vec3d_normalize(area_vector);
            for (int side = first; side < first + 3; side++) {
                vec3d *offset = &offsets[union_find_get_root(extruder->fans, side)];
                *offset = vec3d_add_scaled(*offset, normal, MAX(0, 1 - vec3d_dot(*offset, normal)));
            }
        }
    }
    return offsets;
}

/* Returns the back vertex of each root of `fans`. */
static int *add_back_vertices(const sheet_extruder *extruder) {
    vec3d *offsets = compute_offsets(extruder);
    int *back_vertices = MEM_NEW(int, extruder->side_count);
    for (int side = 0; side < extruder->side_count; side++) {
        if (get_thickness(extruder, side) <= 0 || union_find_get_root(extruder->fans, side) != side) continue;
        const double length = vec3d_length(offsets[side]);
        const double scale = get_thickness(extruder, side) * (length > MAX_MITRE ? MAX_MITRE / length : 1);
        const vec3d position =
            vec3d_add_scaled(editable_mesh_get_side_point(extruder->mesh, side, 0), offsets[side], -scale);
        back_vertices[side] = VEC_PUSH(extruder->mesh->vertices, position);
    }
    mem_free(offsets);
    return back_vertices;
}

static void add_back_and_sides(const sheet_extruder *extruder, int triangle, const int *back_vertices) {
    editable_mesh *mesh = extruder->mesh;
    const mesh_triangle front = mesh->triangles.items[triangle];
    const int source = front.source_triangle, shell = front.shell;
    int back[3];
    for (int k = 0; k < 3; k++) back[k] = back_vertices[union_find_get_root(extruder->fans, 3 * triangle + k)];
    VEC_PUSH(mesh->triangles, (mesh_triangle){{back[0], back[2], back[1]}, source, .shell = shell});
    for (int k = 0; k < 3; k++) {
        if (mesh->twins[3 * triangle + k] != MESH_NO_TWIN) continue;
        const int next = (k + 1) % 3;
        VEC_PUSH(mesh->triangles,
                 (mesh_triangle){{front.vertices[next], front.vertices[k], back[k]}, source, .shell = shell});
        VEC_PUSH(mesh->triangles, (mesh_triangle){{front.vertices[next], back[k], back[next]}, source, .shell = shell});
    }
}

void sheet_extruder_extrude_all(editable_mesh *mesh, int triangle_count, const double *thicknesses) {
    const sheet_extruder extruder = {mesh, 3 * triangle_count, thicknesses, MEM_NEW(int, 3 * triangle_count)};
    for (int side = 0; side < extruder.side_count; side++)
        if (mesh->twins[side] != MESH_NO_TWIN)
            union_find_merge_sets(extruder.fans, side, mesh_get_next_side(mesh->twins[side]));
    int *back_vertices = add_back_vertices(&extruder);
    for (int i = 0; i < triangle_count; i++)
        if (get_thickness(&extruder, 3 * i) > 0) add_back_and_sides(&extruder, i, back_vertices);
    mem_free(back_vertices);
    mem_free(extruder.fans);
}
