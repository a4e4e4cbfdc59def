/* Each kind of solid is triangulated as it is when it breaks alone. */
#include "core/fracture/part_mesher.h"

#include "core/fracture/voronoi_fracture.h"

/* The piece of a single site is the whole block, with its faces numbered. */
static editable_mesh create_block_mesh(const scene_solid *shape) {
    shatter_solid solid;
    solid_build(&solid, shape, &TRANSFORM_IDENTITY);
    piece_list pieces = voronoi_fracture_finish(voronoi_fracture_create_from_sites(&solid, &solid.center, 1));
    const editable_mesh mesh = editable_mesh_create_from_piece(&pieces.items[0]);
    piece_list_release(&pieces);
    solid_free(&solid);
    return mesh;
}

static editable_mesh create_simple_mesh(const scene_solid *solids, const scene_part *part) {
    const scene_solid *shape = &solids[part->solid];
    editable_mesh mesh;
    switch (shape->kind) {
    case SOLID_BOX:
    case SOLID_WEDGE: mesh = create_block_mesh(shape); break;
    case SOLID_MESH: mesh = editable_mesh_create(shape->mesh); break;
    default: mesh = solid_create_revolved_mesh(shape); break;
    }
    editable_mesh_transform(&mesh, &part->transform);
    return mesh;
}

editable_mesh part_mesher_create_mesh(const scene_solid *solids, const scene_part *part, int max_triangle_count) {
    const scene_part_list parts = scene_part_list_components(solids, part);
    editable_mesh mesh = {};
    for (int index = 0; index < parts.count && mesh.triangles.count <= max_triangle_count; index++) {
        editable_mesh component = create_simple_mesh(solids, &parts.items[index]);
        for (int i = 0; i < component.triangles.count; i++) {
            mesh_triangle triangle = component.triangles.items[i];
            for (int k = 0; k < 3; k++) triangle.vertices[k] += mesh.vertices.count;
            triangle.source_triangle = triangle.source_triangle * parts.count + index;
            VEC_PUSH(mesh.triangles, triangle);
        }
        for (int i = 0; i < component.vertices.count; i++) VEC_PUSH(mesh.vertices, component.vertices.items[i]);
        editable_mesh_free(&component);
    }
    return mesh;
}
