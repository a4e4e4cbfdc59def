/* Converts the ground and the walls of a map to nodes with meshes. */
#pragma once

#include "cli/export/geometry_exporter.h"
#include "cli/export/node_tree.h"

/* `frame` must have no fog. Fails if the file exceeds its size limit. */
bool terrain_exporter_add_nodes(geometry_exporter *geometry, node_tree *tree, const frame_data *frame,
                                error_info *error);
