/* Collects triangles, and writes them as a glTF mesh with one indexed primitive for each material. */
#pragma once

#include "cli/export/material_exporter.h"
#include "core/scene/skinned_mesh.h"

typedef struct {
    vec3s position;
    vec3s normal; /* Of any length. If it is 0, the triangle's own replaces it. */
    vec2s uv;     /* As the renderer has them, with v upward. */
    vec3s color;
    float bind_vertex;   /* Its index in the assembler's `skin`, or 0. Welding compares floats. */
    float extras_number; /* From mesh_assembler_intern_extras, or 0 for none. */
} export_vertex;

typedef struct {
    exported_material material;
    VEC(export_vertex) vertices; /* Three for each triangle. */
} triangle_batch;

/* Set `glb`, and zero the other members. */
typedef struct {
    glb_writer *glb;
    VEC(triangle_batch) batches; /* Of the current mesh, in the order of their first triangles. */
    index_map batch_indices;     /* By material. */
    const skinned_mesh *skin;    /* Of the current mesh; null if it is rigid. */
    VEC(vertex_extras) extras;   /* The distinct ones of the current mesh. */
    index_map extras_indices;
} mesh_assembler;

/* Returns the `extras_number` for `extras`, which is valid for the current mesh. */
float mesh_assembler_intern_extras(mesh_assembler *assembler, const vertex_extras *extras);
/* `vertices` are counterclockwise from the front. */
void mesh_assembler_add_triangle(mesh_assembler *assembler, const exported_material *material,
                                 const export_vertex vertices[3]);
/* Writes the collected triangles, and frees them. Returns the index of the mesh, or -1 if there were none. */
int mesh_assembler_finish_mesh(mesh_assembler *assembler, const char *name);
