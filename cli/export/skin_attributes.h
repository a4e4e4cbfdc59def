/* Writes the joints, weights and morph targets of a glTF primitive. */
#pragma once

#include "cli/export/glb_writer.h"
#include "core/scene/skinned_mesh.h"

/* Adds them to `primitive`, which has its other attributes. Its `count` vertices are those of `mesh` at `indices`. It
 * gets a morph target for each weight of the rig. */
void skin_attributes_add(glb_writer *glb, cJSON *primitive, const skinned_mesh *mesh, const int *indices, int count);
