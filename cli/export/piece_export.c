#include "cli/export/piece_export.h"

#include "cli/export/geometry_exporter.h"
#include "cli/export/node_tree.h"

bool piece_export_write_file(const loaded_scenario *scenario, const scenario_breakable *breakable, piece_list pieces,
                             const shading_kernel *kernel, const char *path, error_info *error) {
    const char *id = scenario->objects.items[breakable->object].id;
    const frame_debris debris = {.source_part = &breakable->source_part,
                                 .inner_material = breakable->inner_material,
                                 .grain = vec3d_to_vec3s(breakable->shatter_params.pattern.grain)};
    glb_writer *glb = glb_writer_create(id, GLB_MAX_FILE_SIZE);
    geometry_exporter geometry = geometry_exporter_create(glb, kernel, scenario);
    node_tree tree = {.glb = glb};
    const int root_index = node_tree_add_node(&tree, NODE_NO_PARENT, id, -1);
    for (int i = 0; i < pieces.count; i++) {
        const shatter_piece *piece = &pieces.items[i];
        const frame_fragment fragment = {piece->vertices, piece->faces, piece->indices, piece->face_count,
                                         .centroid = vec3d_to_vec3s(piece->centroid)};
        const string_buffer name = string_buffer_format("%.200s_%d", id, i);
        const int mesh_index = geometry_exporter_add_fragment(&geometry, &debris, &fragment, name.text, "");
        const int node_index = node_tree_add_node(&tree, root_index, name.text, mesh_index);
        cJSON *node = tree.nodes.items[node_index].json;
        glb_add_floats(node, "translation", fragment.centroid.raw, 3);
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(node, "extras"), "volume", piece->volume);
    }
    node_tree_write_nodes(&tree);
    const bool is_written = glb_writer_write_file(glb, path, error);
    node_tree_free(&tree);
    geometry_exporter_free(&geometry);
    glb_writer_destroy(glb);
    return is_written;
}
