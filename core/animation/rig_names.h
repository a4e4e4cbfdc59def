/* Finds a character's clips and hand joints by the naming conventions of common rigs. */
#pragma once

#include "core/scene/rig.h"

typedef enum { CLIP_IDLE, CLIP_WALK, CLIP_SWING, CLIP_ROLE_COUNT } clip_role;
typedef enum { HAND_LEFT, HAND_RIGHT } hand_side;

/* Each returns an index, or RIG_NONE. */
int rig_names_find_clip(const scene_rig *rig, clip_role role);
int rig_names_find_hand(const scene_rig *rig, hand_side side);
