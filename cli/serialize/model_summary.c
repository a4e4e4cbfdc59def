#include "cli/serialize/model_summary.h"

#include "core/fracture/solid.h"
#include "core/scene/rig.h"
#include "core/snapshot/json_builder.h"

#include <stdio.h>

/* Rounds to the significant digits that every float has, so that 0.1F is printed as 0.1. */
static double round_to_float_digits(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    return strtod(text, nullptr) + 0.0;
}

static void add_number(cJSON *object, const char *key, double value) {
    cJSON_AddNumberToObject(object, key, round_to_float_digits(value));
}

static void add_vector(cJSON *object, const char *key, vec3s vector) {
    double numbers[3];
    for (int i = 0; i < 3; i++) numbers[i] = round_to_float_digits(vector.raw[i]);
    json_builder_add_numbers(object, key, numbers, COUNT_OF(numbers));
}

static void add_name(cJSON *object, const char *name) {
    cJSON_AddItemToObject(object, "name", name && *name ? cJSON_CreateString(name) : cJSON_CreateNull());
}

static int compare_vertex_to_primitive(const void *key, const void *item) {
    const rig_primitive *primitive = item;
    const int offset = *(const int *)key - primitive->first_vertex;
    return offset < 0 ? -1 : offset >= primitive->vertex_count;
}

/* Returns the triangle count of each node. The caller frees it. */
static int *count_node_triangles(const scene_mesh *mesh) {
    const scene_rig *rig = mesh->rig;
    int *counts = MEM_NEW(int, rig->node_count);
    for (int i = 0; i < mesh->triangle_count; i++) {
        const int vertex = mesh->rig_vertices[mesh->indices[3 * i]];
        const rig_primitive *primitive = bsearch(&vertex, rig->primitives, (size_t)rig->primitive_count,
                                                 sizeof *primitive, compare_vertex_to_primitive);
        counts[primitive->node]++;
    }
    return counts;
}

static void add_nodes(cJSON *nodes, const scene_mesh *mesh) {
    const scene_rig *rig = mesh->rig;
    int *triangle_counts = count_node_triangles(mesh);
    bool *is_joint = MEM_NEW(bool, rig->node_count);
    for (int i = 0; i < rig->joint_count; i++) is_joint[rig->joints[i].node] = true;
    for (int i = 0; i < rig->node_count; i++) {
        const rig_node *node = &rig->nodes[i];
        cJSON *entry = json_builder_append_object(nodes);
        add_name(entry, node->name);
        cJSON_AddItemToObject(entry, "parent",
                              node->parent == RIG_NONE ? cJSON_CreateNull() : cJSON_CreateNumber(node->parent));
        cJSON_AddNumberToObject(entry, "triangles", triangle_counts[i]);
        cJSON_AddBoolToObject(entry, "joint", is_joint[i]);
        cJSON_AddNumberToObject(entry, "morph_targets", node->weight_count);
    }
    mem_free(is_joint);
    mem_free(triangle_counts);
}

static void add_clips(cJSON *clips, const scene_rig *rig) {
    for (int i = 0; i < rig->clip_count; i++) {
        cJSON *entry = json_builder_append_object(clips);
        add_name(entry, rig->clips[i].name);
        add_number(entry, "duration", rig->clips[i].duration);
        cJSON_AddNumberToObject(entry, "tracks", rig->clips[i].track_count);
    }
}

static void add_map(cJSON *maps, const char *key, const image_buffer *image) {
    if (image) json_builder_add_numbers(maps, key, (double[]){image->width, image->height}, 2);
}

static void add_material(cJSON *entry, const scene_submesh *submesh, int triangle_count) {
    static const char *const alpha_modes[] = {
        [ALPHA_OPAQUE] = "opaque", [ALPHA_MASK] = "mask", [ALPHA_BLEND] = "blend"};
    static const char *const shading_models[] = {[SHADING_METALLIC_ROUGHNESS] = "metallic_roughness",
                                                 [SHADING_SPECULAR_GLOSSINESS] = "specular_glossiness",
                                                 [SHADING_UNLIT] = "unlit"};
    const material_details details = submesh->details ? *submesh->details : (material_details){.alpha = 1};
    add_name(entry, submesh->material_name);
    cJSON_AddNumberToObject(entry, "triangles", triangle_count);
    cJSON_AddStringToObject(entry, "shading", shading_models[details.shading_model]);
    add_vector(entry, "color", submesh->color);
    add_number(entry, "roughness", submesh->roughness);
    add_number(entry, "metalness", submesh->metalness);
    add_vector(entry, "emissive", details.emissive);
    cJSON_AddStringToObject(entry, "alpha_mode", alpha_modes[details.alpha_mode]);
    add_number(entry, "alpha", details.alpha);
    add_number(entry, "transmission", details.transmission);
    cJSON_AddBoolToObject(entry, "double_sided", submesh->is_two_sided);
    cJSON *maps = cJSON_AddObjectToObject(entry, "maps");
    add_map(maps, "color", submesh->image);
    add_map(maps, "normal", details.normal_map.image);
    add_map(maps, "roughness", details.metallic_roughness_map.image);
    add_map(maps, "occlusion", details.occlusion_map.image);
    add_map(maps, "emissive", details.emissive_map.image);
    add_map(maps, "transmission", details.transmission_map.image);
}

/* The submeshes of one material are consecutive, and share the address of its name. */
static void add_materials(cJSON *materials, const scene_mesh *mesh) {
    const scene_submesh *submeshes = mesh->submeshes;
    for (int first = 0, end = 0; first < mesh->submesh_count; first = end) {
        int triangle_count = 0;
        for (; end < mesh->submesh_count && submeshes[end].material_name == submeshes[first].material_name; end++)
            triangle_count += submeshes[end].count;
        add_material(json_builder_append_object(materials), &submeshes[first], triangle_count);
    }
}

static void add_fracture_properties(cJSON *summary, const scene_mesh *mesh) {
    shatter_solid solid;
    const bool is_breakable =
        solid_build_from_mesh(&solid, editable_mesh_create(mesh), 0, &TRANSFORM_IDENTITY) != SOLID_DEGENERATE;
    cJSON_AddBoolToObject(summary, "closed", mesh->is_closed);
    cJSON_AddBoolToObject(summary, "breakable", is_breakable);
    add_number(summary, "volume", is_breakable ? solid.volume : 0);
    if (is_breakable) solid_free(&solid);
}

cJSON *model_summary_to_json(const scene_mesh *mesh) {
    cJSON *summary = cJSON_CreateObject();
    cJSON_AddNumberToObject(summary, "version", MODEL_SUMMARY_VERSION);
    add_vector(summary, "size", glms_vec3_sub(mesh->bounds.max, mesh->bounds.min));
    add_vector(summary, "min", glms_vec3_sub(mesh->bounds.min, mesh->origin));
    add_vector(summary, "max", glms_vec3_sub(mesh->bounds.max, mesh->origin));
    cJSON_AddNumberToObject(summary, "triangles", mesh->triangle_count);
    cJSON_AddNumberToObject(summary, "vertices", mesh->vertex_count);
    add_fracture_properties(summary, mesh);
    cJSON *nodes = cJSON_AddArrayToObject(summary, "nodes"), *clips = cJSON_AddArrayToObject(summary, "clips");
    if (mesh->rig) {
        add_nodes(nodes, mesh);
        add_clips(clips, mesh->rig);
    }
    add_materials(cJSON_AddArrayToObject(summary, "materials"), mesh);
    return summary;
}
