#include "cli/export/skin_recorder.h"

static constexpr int MATRIX_FLOAT_COUNT = 16;

/* Returns the index of the accessor. */
static int add_inverse_bind_matrices(glb_writer *glb, const skinned_mesh *mesh) {
    float (*matrices)[MATRIX_FLOAT_COUNT] = mem_alloc((size_t)mesh->joint_count, sizeof *matrices);
    for (int i = 0; i < mesh->joint_count; i++) {
        const affine_transform *matrix = &mesh->joints[i].inverse_bind;
        const vec3s columns[] = {matrix->x, matrix->y, matrix->z, matrix->origin};
        for (int column = 0; column < COUNT_OF(columns); column++)
            for (int row = 0; row < 3; row++) matrices[i][4 * column + row] = columns[column].raw[row];
        matrices[i][MATRIX_FLOAT_COUNT - 1] = 1;
    }
    const int view_index =
        glb_writer_add_view(glb, (glb_view){.bytes = matrices, .size = (size_t)mesh->joint_count * sizeof *matrices});
    mem_free(matrices);
    return glb_writer_add_accessor(glb, (glb_accessor){view_index, .component_type = GLB_FLOAT,
                                                       .component_count = MATRIX_FLOAT_COUNT,
                                                       .element_count = mesh->joint_count});
}

/* glTF ignores the transform of a skinned mesh's node, so that node is a root. The joints are persistent, since
 * their ancestor hides them. */
static recorded_skin add_skin(node_tree *tree, const skinned_mesh *mesh, int mesh_index, int root_node,
                              const char *name) {
    const recorded_skin skin = {
        node_tree_add_node(tree, NODE_NO_PARENT, string_buffer_format("%s_skin", name).text, mesh_index),
        .first_joint_node = tree->nodes.count};
    cJSON *entry = cJSON_CreateObject(), *joints = cJSON_AddArrayToObject(entry, "joints");
    for (int i = 0; i < mesh->joint_count; i++) {
        const char *joint_name = mesh->source->rig->nodes[mesh->joints[i].node].name;
        const string_buffer full_name = string_buffer_format("%s_%.200s", name, joint_name[0] ? joint_name : "joint");
        cJSON_AddItemToArray(joints,
                             cJSON_CreateNumber(node_tree_add_persistent_node(tree, root_node, full_name.text)));
    }
    cJSON_AddNumberToObject(entry, "inverseBindMatrices", add_inverse_bind_matrices(tree->glb, mesh));
    cJSON_AddNumberToObject(tree->nodes.items[skin.mesh_node].json, "skin",
                            glb_writer_add_entry(tree->glb, GLB_SKINS, entry));
    return skin;
}

int skin_recorder_add_model(skin_recorder *recorder, node_tree *tree, geometry_exporter *geometry,
                            const scene_model *model, int parent_node, const affine_transform *pivot) {
    const int first_skin = recorder->skins.count;
    for (int i = 0; i < model->part_count; i++) {
        const scene_part *part = &model->parts[i];
        if (!part->animation) continue;
        const string_buffer name =
            geometry_exporter_format_name(node_tree_get_name(tree, parent_node), i, model->part_count);
        const int root_node =
            node_tree_add_persistent_node(tree, parent_node, string_buffer_format("%s_rig", name.text).text);
        const affine_transform to_parent = transform_invert(pivot);
        const affine_transform transform = transform_compose(&to_parent, &part->transform);
        node_tree_set_pose(tree, root_node, &transform);
        const int mesh_index = geometry_exporter_add_skinned_part(geometry, part, name.text);
        VEC_PUSH(recorder->skins, add_skin(tree, part->animation->mesh, mesh_index, root_node, name.text));
    }
    return first_skin;
}

void skin_recorder_add_poses(skin_recorder *recorder, node_tree *tree, int first_skin, const model_instance *instance) {
    for (int part = 0, index = first_skin; instance->poses && part < instance->model->part_count; part++) {
        const part_animation *animation = instance->model->parts[part].animation;
        if (!animation) continue;
        recorded_skin *skin = &recorder->skins.items[index];
        index++;
        const mesh_pose *pose = &instance->poses[part].pose;
        for (int i = 0; i < animation->mesh->joint_count; i++)
            node_tree_set_pose(tree, skin->first_joint_node + i, &pose->joints[i]);
        const int weight_count = animation->mesh->source->rig->weight_count;
        if (weight_count > 0) VEC_PUSH(skin->weights.frames, tree->times.count - 1);
        for (int i = 0; i < weight_count; i++) VEC_PUSH(skin->weights.values, pose->weights[i]);
        tree->keyframe_size += (size_t)weight_count * sizeof(float);
    }
}

void skin_recorder_finish(const skin_recorder *recorder, node_tree *tree) {
    for (int i = 0; i < recorder->skins.count; i++) {
        const recorded_skin *skin = &recorder->skins.items[i];
        if (skin->weights.frames.count > 0)
            keyframe_track_write_weights(&skin->weights, tree->glb, &tree->times,
                                         tree->nodes.items[skin->mesh_node].json, skin->mesh_node);
    }
}

void skin_recorder_free(skin_recorder *recorder) {
    for (int i = 0; i < recorder->skins.count; i++) {
        mem_free(recorder->skins.items[i].weights.frames.items);
        mem_free(recorder->skins.items[i].weights.values.items);
    }
    mem_free(recorder->skins.items);
}
