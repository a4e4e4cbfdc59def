/* Imports a glTF 2.0 or GLB file. Private to core/import/model. */
#pragma once

#include "core/import/model/mesh_builder.h"

/* Returns the default scene of the file at `builder->path` in its rest pose, with its rig; or nullptr on error. */
scene_mesh *gltf_import_model(mesh_builder *builder);
