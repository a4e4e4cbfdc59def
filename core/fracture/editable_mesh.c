/* Construction and whole-mesh edits. */
#include "core/fracture/editable_mesh.h"

#include "core/base/weld.h"
#include "core/scene/part_material.h"

editable_mesh editable_mesh_create(const scene_mesh *source) {
    editable_mesh mesh = {};
    int *vertex_map = weld_find_duplicates(source->vertices, source->vertex_count, sizeof *source->vertices, 3);
    for (int i = 0; i < source->vertex_count; i++)
        vertex_map[i] = vertex_map[i] == i ? VEC_PUSH(mesh.vertices, vec3d_from_vec3s(source->vertices[i].position))
                                           : vertex_map[vertex_map[i]];
    VEC_RESERVE(mesh.triangles, source->triangle_count);
    for (int i = 0; i < source->triangle_count; i++) {
        const int *indices = &source->indices[3 * i];
        VEC_PUSH(mesh.triangles,
                 (mesh_triangle){{vertex_map[indices[0]], vertex_map[indices[1]], vertex_map[indices[2]]},
                                 i,
                                 .masked_fraction = part_material_compute_masked_fraction(source, i)});
    }
    mem_free(vertex_map);
    editable_mesh_remove_collapsed_triangles(&mesh);
    return mesh;
}

editable_mesh editable_mesh_create_from_piece(const shatter_piece *piece) {
    editable_mesh mesh = {};
    for (int i = 0; i < piece->vertex_count; i++) VEC_PUSH(mesh.vertices, piece_get_vertex(piece, i));
    for (int i = 0; i < piece->face_count; i++) {
        const scene_face *face = &piece->faces[i];
        const int *indices = &piece->indices[face->first];
        for (int k = 2; k < face->count; k++)
            VEC_PUSH(mesh.triangles,
                     (mesh_triangle){{indices[0], indices[k - 1], indices[k]}, .source_triangle = face->source_face});
    }
    return mesh;
}

editable_mesh editable_mesh_clone(const editable_mesh *mesh) {
    return (editable_mesh){VEC_CLONE(mesh->vertices), VEC_CLONE(mesh->triangles), .shell_count = mesh->shell_count};
}

void editable_mesh_free(editable_mesh *mesh) {
    mem_free(mesh->vertices.items);
    mem_free(mesh->triangles.items);
    mem_free(mesh->twins);
    *mesh = (editable_mesh){};
}

void editable_mesh_transform(editable_mesh *mesh, const affine_transform *transform) {
    const vec3d axes[3] = {vec3d_from_vec3s(transform->x), vec3d_from_vec3s(transform->y),
                           vec3d_from_vec3s(transform->z)};
    for (int i = 0; i < mesh->vertices.count; i++)
        mesh->vertices.items[i] =
            vec3d_add(vec3d_from_vec3s(transform->origin), vec3d_from_basis(axes, mesh->vertices.items[i]));
    const bool is_reflection = vec3d_dot(axes[0], vec3d_cross(axes[1], axes[2])) < 0;
    for (int i = 0; i < mesh->triangles.count && is_reflection; i++) mesh_triangle_flip(&mesh->triangles.items[i]);
}

void editable_mesh_remove_collapsed_triangles(editable_mesh *mesh) {
    int count = 0;
    for (int i = 0; i < mesh->triangles.count; i++) {
        const int *vertices = mesh->triangles.items[i].vertices;
        if (vertices[0] != vertices[1] && vertices[1] != vertices[2] && vertices[2] != vertices[0])
            mesh->triangles.items[count++] = mesh->triangles.items[i];
    }
    mesh->triangles.count = count;
}

aabb3d editable_mesh_compute_bounds(const editable_mesh *mesh) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int side = 0; side < 3 * mesh->triangles.count; side++)
        aabb3d_include_point(&bounds, editable_mesh_get_side_point(mesh, side, 0));
    return bounds;
}
