/* The nodes of a glTF scene, with unique names and their keyframes. */
#pragma once

#include "cli/export/keyframe_track.h"
#include "core/base/index_map.h"

constexpr int NODE_NO_PARENT = -1;

typedef struct {
    cJSON *json; /* The caller may add members, other than the pose and the children. */
    keyframe_track track;
} tree_node;

/* Set `glb`, and zero the other members. */
typedef struct {
    glb_writer *glb;
    VEC(tree_node) nodes;
    index_map name_indices;
    frame_times times;    /* The last is that of the current frame. */
    size_t keyframe_size; /* In bytes. */
} node_tree;

void node_tree_free(node_tree *tree);

/* Returns the index of a new node, which has a mesh unless `mesh_index` is -1. A name that is taken gets a suffix. */
int node_tree_add_node(node_tree *tree, int parent_index, const char *name, int mesh_index);
/* Returns the index of a new node without a mesh, which keeps its last pose in the frames that set none. */
int node_tree_add_persistent_node(node_tree *tree, int parent_index, const char *name);
const char *node_tree_get_name(const node_tree *tree, int node_index);
/* Starts the next frame. */
void node_tree_begin_frame(node_tree *tree, double seconds);
/* Sets the pose of a node in the current frame. */
void node_tree_set_pose(node_tree *tree, int node_index, const affine_transform *pose);
/* Returns true if the node has a pose in the current frame. */
bool node_tree_has_pose(const node_tree *tree, int node_index);
/* Adds the nodes and their keyframes to the file. Call it once. */
void node_tree_write_nodes(node_tree *tree);
