/* Converts models and fragments to glTF meshes, with the renderer's tessellation and texture mapping. */
#pragma once

#include "cli/export/mesh_assembler.h"
#include "core/base/string_buffer.h"
#include "core/scenario/scenario.h"
#include "render/geometry/fragment_mesher.h"

typedef struct {
    material_exporter materials;
    mesh_assembler assembler;
    const scene_solid *solids;
    mesh_cache primitive_meshes;
    index_map model_mesh_indices; /* By the hash of a model's parts in the space of its node. */
} geometry_exporter;

geometry_exporter geometry_exporter_create(glb_writer *glb, const shading_kernel *kernel,
                                           const loaded_scenario *scenario);
void geometry_exporter_free(geometry_exporter *exporter);

/* Returns `name`, with `index` as a suffix unless `count` is 1. */
string_buffer geometry_exporter_format_name(const char *name, int index, int count);

/* Returns the name for the mesh of an animated node. If both were "pot", three.js would name the mesh's primitives
 * "pot_1" and so on, and bind the keyframes of those pieces to them. */
static inline string_buffer geometry_exporter_format_mesh_name(const char *node_name) {
    return string_buffer_format("%s_mesh", node_name);
}

/* Returns true if a part of `model` has a texture that repeats by the meter, which the scale of a node would stretch.
 */
bool geometry_exporter_depends_on_scale(const scene_model *model);

/* Returns the index of a mesh of the animated `part`, in its bind pose. */
int geometry_exporter_add_skinned_part(geometry_exporter *exporter, const scene_part *part, const char *name);
/* Returns the index of a mesh of the rigid parts of `model`, relative to `pivot`, or -1 if they have no triangle. */
int geometry_exporter_add_model(geometry_exporter *exporter, const scene_model *model, const affine_transform *pivot,
                                const char *name);
/* Returns the index of a mesh of `fragment`, a piece of `debris`, that is relative to its centroid. The names of its
 * materials start with `material_prefix`. */
int geometry_exporter_add_fragment(geometry_exporter *exporter, const frame_debris *debris,
                                   const frame_fragment *fragment, const char *name, const char *material_prefix);
