#include "cli/export/skin_attributes.h"

#include "core/base/memory.h"
#include "core/base/string_buffer.h"
#include "core/snapshot/json_builder.h"

static constexpr int INFLUENCES_PER_SET = 4;

typedef struct {
    glb_writer *glb;
    const skinned_mesh *mesh;
    const int *indices;
    int count;
} vertex_selection;

/* `accessor` needs only its type and bounds. Returns its index. */
static int add_array(const vertex_selection *selection, const void *elements, size_t stride, glb_accessor accessor) {
    const glb_view view = {elements, (size_t)selection->count * stride, GLB_VERTEX_TARGET, stride};
    accessor.view_index = glb_writer_add_view(selection->glb, view);
    accessor.element_count = selection->count;
    return glb_writer_add_accessor(selection->glb, accessor);
}

static void add_influence_set(const vertex_selection *selection, int set, cJSON *attributes) {
    uint16_t (*joints)[INFLUENCES_PER_SET] = mem_alloc((size_t)selection->count, sizeof *joints);
    float (*weights)[INFLUENCES_PER_SET] = mem_alloc((size_t)selection->count, sizeof *weights);
    const int first = set * INFLUENCES_PER_SET;
    for (int i = 0; i < selection->count; i++) {
        const bind_vertex *vertex = &selection->mesh->vertices[selection->indices[i]];
        for (int k = 0; k < MIN(INFLUENCES_PER_SET, vertex->influence_count - first); k++) {
            const rig_influence influence = selection->mesh->influences[vertex->first_influence + first + k];
            joints[i][k] = (uint16_t)influence.joint;
            weights[i][k] = influence.weight;
        }
    }
    glb_accessor accessor = {.component_type = GLB_UNSIGNED_SHORT, .component_count = INFLUENCES_PER_SET};
    cJSON_AddNumberToObject(attributes, string_buffer_format("JOINTS_%d", set).text,
                            add_array(selection, joints, sizeof *joints, accessor));
    accessor.component_type = GLB_FLOAT;
    cJSON_AddNumberToObject(attributes, string_buffer_format("WEIGHTS_%d", set).text,
                            add_array(selection, weights, sizeof *weights, accessor));
    mem_free(joints);
    mem_free(weights);
}

/* Returns the accessor of the displacements of the positions, or of the normals, for the rig's weight `weight`. */
static int add_displacements(const vertex_selection *selection, int weight, bool are_normals) {
    const scene_rig *rig = selection->mesh->source->rig;
    vec3s *displacements = MEM_NEW(vec3s, selection->count);
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < selection->count; i++) {
        const bind_vertex *vertex = &selection->mesh->vertices[selection->indices[i]];
        const rig_primitive *primitive = &rig->primitives[vertex->primitive];
        const int target = weight - rig->nodes[primitive->node].first_weight;
        if (target >= 0 && target < rig->nodes[primitive->node].weight_count) {
            const vec3s *source =
                are_normals ? primitive->targets[target].normals : primitive->targets[target].positions;
            if (source) displacements[i] = source[vertex->primitive_vertex];
        }
        aabb_include_point(&bounds, displacements[i]);
    }
    const glb_accessor accessor = {
        .component_type = GLB_FLOAT, .component_count = 3, .min = bounds.min.raw, .max = bounds.max.raw};
    const int index = add_array(selection, displacements, sizeof *displacements, accessor);
    mem_free(displacements);
    return index;
}

void skin_attributes_add(glb_writer *glb, cJSON *primitive, const skinned_mesh *mesh, const int *indices, int count) {
    const vertex_selection selection = {glb, mesh, indices, count};
    int max_influence_count = 0;
    for (int i = 0; i < count; i++)
        max_influence_count = MAX(max_influence_count, mesh->vertices[indices[i]].influence_count);
    for (int set = 0; set * INFLUENCES_PER_SET < max_influence_count; set++)
        add_influence_set(&selection, set, cJSON_GetObjectItem(primitive, "attributes"));
    const int weight_count = mesh->source->rig->weight_count;
    cJSON *targets = weight_count > 0 ? cJSON_AddArrayToObject(primitive, "targets") : nullptr;
    for (int i = 0; i < weight_count; i++) {
        cJSON *target = json_builder_append_object(targets);
        cJSON_AddNumberToObject(target, "POSITION", add_displacements(&selection, i, false));
        cJSON_AddNumberToObject(target, "NORMAL", add_displacements(&selection, i, true));
    }
}
