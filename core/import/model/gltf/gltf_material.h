/* Reads glTF materials: the core model, and the extensions that fogsim draws. */
#pragma once

#include "core/import/model/gltf/gltf_file.h"

/* The source of one UV set of the mesh: the attribute TEXCOORD_`attribute_index`, after KHR_texture_transform. */
typedef struct {
    int attribute_index;
    float offset[2], rotation, scale[2];
} gltf_uv_mapping;

typedef struct {
    scene_submesh submesh;                             /* Without its triangle range and `has_uvs`. */
    gltf_uv_mapping uv_mappings[MATERIAL_MAX_UV_SETS]; /* Indexed by `texture_map.uv_set`. */
    int uv_set_count;                                  /* At least 1. */
} gltf_material;

/* Returns material `index`, or the default one for GLTF_NONE; or nullptr on error. Maps other than the base color are
 * deferred images of the file's cache. */
const gltf_material *gltf_material_load(gltf_file *file, int index);
