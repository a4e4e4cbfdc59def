/* The materials of an OBJ file, from its MTL libraries. Private to core/import/model/obj. */
#pragma once

#include "core/base/index_map.h"
#include "core/base/resolved_path.h"
#include "core/import/asset_cache.h"
#include "core/import/model/obj/obj_lexer.h"

constexpr int MTL_DEFAULT_MATERIAL = 0; /* The material of a face that no `usemtl` precedes. */

typedef struct {
    const char *name; /* As in the file; null if the material has no such map. */
    vec2s scale, offset;
    bool is_clamped;
} mtl_map;

typedef struct {
    const char *name;
    const char *library_path; /* Null if no library defines it. */
    int statement_index;      /* Of the `mtllib` that defines it. */
    vec3s diffuse, emissive;
    float roughness, metalness, alpha;
    bool has_dissolve, has_emissive;
    mtl_map diffuse_map, emissive_map, normal_map, dissolve_map;
} mtl_material;

typedef struct {
    asset_cache *cache;
    mem_arena arena; /* Owns the strings. */
    VEC(mtl_material) materials;
    index_map material_indices; /* By the hash of the name. */
    obj_token latest_statement;
    int statement_count, file_count;
    size_t byte_count;
} mtl_library;

[[nodiscard]] mtl_library mtl_library_create(asset_cache *cache);
void mtl_library_free(mtl_library *library);

/* Reads the files that the `mtllib` statement at `lexer` names. A missing file is not an error. */
[[nodiscard]] bool mtl_library_read_files(mtl_library *library, obj_lexer *lexer);
/* Sets `index` to the material that the `usemtl` statement at `lexer` names. A later library may still define it. */
[[nodiscard]] bool mtl_library_select_material(mtl_library *library, obj_lexer *lexer, int *index);

/* As path_resolve_reference, for a `name` that may be in quotes. */
resolved_path mtl_resolve_path(const char *referrer, obj_token name);
