#include "cli/export/node_tree.h"

#include "core/base/hash.h"
#include "core/base/string_buffer.h"
#include "core/json/accessors.h"

void node_tree_free(node_tree *tree) {
    for (int i = 0; i < tree->nodes.count; i++) {
        cJSON_Delete(tree->nodes.items[i].json);
        keyframe_track_free(&tree->nodes.items[i].track);
    }
    mem_free(tree->nodes.items);
    mem_free(tree->times.items);
    index_map_free(&tree->name_indices);
}

static void append_index(cJSON *owner, const char *key, int index) {
    cJSON *array = cJSON_GetObjectItem(owner, key);
    cJSON_AddItemToArray(array ? array : cJSON_AddArrayToObject(owner, key), cJSON_CreateNumber(index));
}

int node_tree_add_node(node_tree *tree, int parent_index, const char *name, int mesh_index) {
    constexpr int MAX_NAME_SIZE = 1000; /* Leaves space in a string_buffer for the suffixes. */
    const int index = tree->nodes.count;
    string_buffer unique_name = string_buffer_format("%.*s", MAX_NAME_SIZE, name);
    while (index_map_find(&tree->name_indices, hash_add_string(0, unique_name.text)) >= 0)
        string_buffer_append(&unique_name, "", "~%d", index);
    index_map_insert(&tree->name_indices, hash_add_string(0, unique_name.text), index);

    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", unique_name.text);
    if (mesh_index >= 0) cJSON_AddNumberToObject(json, "mesh", mesh_index);
    if (parent_index == NODE_NO_PARENT) {
        append_index(glb_writer_get_scene(tree->glb), "nodes", index);
    } else {
        append_index(tree->nodes.items[parent_index].json, "children", index);
    }
    return VEC_PUSH(tree->nodes, (tree_node){.json = json});
}

int node_tree_add_persistent_node(node_tree *tree, int parent_index, const char *name) {
    const int index = node_tree_add_node(tree, parent_index, name, -1);
    tree->nodes.items[index].track.is_always_visible = true;
    return index;
}

void node_tree_begin_frame(node_tree *tree, double seconds) {
    /* Late in a long run, single precision cannot separate short frames. */
    const float previous = tree->times.count > 0 ? tree->times.items[tree->times.count - 1] : 0;
    const float min_time = nextafterf(nextafterf(previous, INFINITY), INFINITY);
    VEC_PUSH(tree->times, MAX((float)seconds, min_time));
}

void node_tree_set_pose(node_tree *tree, int node_index, const affine_transform *pose) {
    tree->keyframe_size += keyframe_track_add_pose(&tree->nodes.items[node_index].track, tree->times.count - 1, pose);
}

bool node_tree_has_pose(const node_tree *tree, int node_index) {
    return tree->nodes.items[node_index].track.end_frame == tree->times.count;
}

const char *node_tree_get_name(const node_tree *tree, int node_index) {
    return json_get_string(tree->nodes.items[node_index].json, "name");
}

void node_tree_write_nodes(node_tree *tree) {
    for (int i = 0; i < tree->nodes.count; i++) {
        tree_node *node = &tree->nodes.items[i];
        keyframe_track_write(&node->track, tree->glb, &tree->times, node->json, i);
        keyframe_track_free(&node->track);
        glb_writer_add_entry(tree->glb, GLB_NODES, node->json);
        node->json = nullptr;
    }
}
