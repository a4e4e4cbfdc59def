/* Loads the module that decodes compressed meshes. Linking it would add the C++ runtime to every program's start. */
#pragma once

#include "core/base/error.h"
#include "core/import/model/gltf/mesh_codecs.h"

/* Returns nullptr on error. `model_path` prefixes the error. */
const mesh_codecs *codec_loader_get_codecs(const char *model_path, error_info *error);
