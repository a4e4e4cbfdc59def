/* Sorts the triangles of a mesh into a BVH. */
#include "core/fracture/closed_mesh.h"

box_index closed_mesh_create_box_index(const closed_mesh *surface) {
    aabb3d *boxes = MEM_NEW(aabb3d, surface->triangle_count);
    for (int i = 0; i < surface->triangle_count; i++) boxes[i] = closed_mesh_compute_triangle_bounds(surface, i);
    const box_index index = box_index_create(boxes, surface->triangle_count);
    mem_free(boxes);
    return index;
}

closed_mesh closed_mesh_create(editable_mesh *mesh) {
    closed_mesh surface = {mesh->vertices.items, mesh->triangles.items, .vertex_count = mesh->vertices.count,
                           .triangle_count = mesh->triangles.count, .shell_count = mesh->shell_count};
    box_index index = closed_mesh_create_box_index(&surface);
    surface.triangles = MEM_NEW(mesh_triangle, surface.triangle_count);
    for (int i = 0; i < surface.triangle_count; i++) surface.triangles[i] = mesh->triangles.items[index.items[i]];
    surface.bvh = index.bvh;
    index.bvh = (bvh_tree){};
    box_index_free(&index);
    mesh->vertices.items = nullptr;
    editable_mesh_free(mesh);
    return surface;
}

void closed_mesh_free(closed_mesh *surface) {
    mem_free(surface->vertices);
    mem_free(surface->triangles);
    mem_free(surface->bvh.nodes);
    *surface = (closed_mesh){};
}

double closed_mesh_compute_volume(const closed_mesh *surface) {
    double volume_times_six = 0;
    for (int i = 0; i < surface->triangle_count; i++)
        volume_times_six += vec3d_dot(vec3d_sub(closed_mesh_get_vertex(surface, i, 0), surface->vertices[0]),
                                      closed_mesh_compute_normal(surface, i));
    return volume_times_six / 6;
}
