/* Reads Wavefront OBJ files and their MTL libraries. Private to core/import/model. */
#pragma once

#include "core/import/model/mesh_builder.h"

/* Returns the model at `builder->path`, which ends in ".obj" in any letter case; or nullptr on error. */
const scene_mesh *obj_read_model(mesh_builder *builder);
