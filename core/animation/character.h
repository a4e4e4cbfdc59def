/* An animated actor: its clips, and what is measured from them once. The model faces +z. Positions are in the space of
 * its mesh. */
#pragma once

#include "core/animation/gait.h"
#include "core/animation/rig_names.h"

/* Each member is an index into the rig, or RIG_NONE. At least one clip is present. */
typedef struct {
    int clips[CLIP_ROLE_COUNT];
    int torch_node, sword_node;
} character_bindings;

/* A rigid transform that follows a node. */
typedef struct {
    int node;                   /* RIG_NONE if the character lacks it. */
    affine_transform transform; /* To the space of `node`. */
} joint_attachment;

/* The times in seconds at which a slash starts, passes the front of the character, and ends. */
typedef struct {
    double start, strike, end;
} slash_times;

typedef struct {
    const skinned_mesh *mesh;
    character_bindings bindings;
    walk_gait gait;    /* With a walk clip. */
    slash_times slash; /* In the swing clip. */
    /* How far the tip of the blade is in front of the character at `slash.strike`; 0 without one. */
    double strike_distance;
    /* Their origins are in the hands. In the rest pose they have the axes of the mesh. */
    joint_attachment torch_grip, sword_grip;
    /* The blade extends along +z from 0 to 1. It is the model's own if `has_own_sword`, and otherwise starts at
     * `sword_grip`, with the length that the built-in sword has for this character. */
    joint_attachment blade;
    bool has_own_sword;
} character_model;

/* Returns the point that a character turns about: the origin of its file, if that is under it. The center of its bounds
 * would depend on what it holds. */
vec3s character_get_pivot(const scene_mesh *mesh);
/* Returns the first of the clips of `bindings` that is present. */
int character_get_default_clip(const character_bindings *bindings);
const character_model *character_create(const skinned_mesh *mesh, const character_bindings *bindings, mem_arena *arena);

static inline bool character_has_clip(const character_model *character, clip_role role) {
    return character->bindings.clips[role] != RIG_NONE;
}

/* Returns the transform from `attachment` to the mesh. It is zero if the node has a singular or unbounded one. */
affine_transform joint_attachment_get_transform(const joint_attachment *attachment, const rig_pose *pose);
