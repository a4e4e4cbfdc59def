/* Converts materials to glTF's, with their images embedded and their procedural patterns baked. */
#pragma once

#include "cli/export/glb_writer.h"
#include "core/base/index_map.h"
#include "render/shading/pattern_baker.h"

typedef struct {
    const char *name; /* Equal materials are exported once, under the first name. */
    scene_material material;
    bool has_decal, is_two_sided, is_terrain;
} material_request;

typedef struct {
    int index;                /* In the file's materials. */
    vec2s uv_origin, uv_size; /* The rectangle of texture coordinates that its images cover, with v upward. */
    bool has_normal_map;      /* In the first UV set, from which tangents are computed. */
    int extra_uv_set_count;
} exported_material;

typedef struct {
    int base_color_texture, normal_texture; /* Each is -1 if there is none. */
    vec2s uv_origin, uv_size;
} exported_pattern;

/* Set the first three members, and zero the others. */
typedef struct {
    glb_writer *glb;
    const shading_kernel *kernel;
    uint32_t frame_seed;
    VEC(exported_material) materials;
    VEC(exported_pattern) patterns;
    index_map material_indices, pattern_indices, image_indices;
} material_exporter;

void material_exporter_free(material_exporter *exporter);

/* Returns `hash` combined with the members of `material`. Images count by their address. */
uint64_t material_exporter_hash_material(uint64_t hash, const scene_material *material);
exported_material material_exporter_add_material(material_exporter *exporter, const material_request *request);

static inline bool material_exporter_is_baked(const scene_material *material) {
    return material->texture != TEXTURE_NONE && !material->image;
}
