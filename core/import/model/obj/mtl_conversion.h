/* Converts MTL materials to submesh attributes. Private to core/import/model/obj. */
#pragma once

#include "core/import/model/obj/mtl_library.h"

/* Sets the material members of `submesh`, and loads the textures of `material`, which the file `model_path` uses. Maps
 * other than `map_Kd` are deferred images of `cache`. */
[[nodiscard]] bool mtl_convert_material(asset_cache *cache, const char *model_path, const mtl_material *material,
                                        scene_submesh *submesh, error_info *error);
/* Applies the scale and offset of the first map of `material`, which all its maps share. */
vec2s mtl_transform_uv(const mtl_material *material, vec2s uv);
