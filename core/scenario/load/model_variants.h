/* Applies `hide_nodes`, `animation` and a character's keys to imported meshes. Equal requests share one result. */
#pragma once

#include "core/animation/character.h"
#include "core/scenario/load/assets.h"

typedef struct mesh_variant mesh_variant;

/* A mesh in one pose of a clip. */
typedef struct {
    const scene_mesh *mesh;
    const part_animation *animation;
    double seconds;
} baked_pose;

/* What the `model`, `hide_nodes` and `animation` of one spec resolve to. */
typedef struct {
    mesh_variant *variant; /* Null until it is resolved. */
    int clip;              /* Or RIG_NONE. */
} resolved_model;

/* Zero-initialize it. */
typedef struct {
    VEC(mesh_variant *) variants;
    VEC(resolved_model) models; /* By the json_node_id of the key `model`. */
    int copy_count;
    int64_t copied_vertex_count;
} model_variants;

/* The arguments of the functions below. The model of `spec` must have been loaded without an error. */
typedef struct {
    const load_context *context;
    asset_cache *cache;
    model_variants *variants;
    const object_spec *spec;
} model_request;

void model_variants_free(model_variants *variants);

/* Each reports an invalid key, and then ignores it. */

/* Returns the rest pose of the nodes that are not hidden. */
const scene_mesh *model_variants_get_mesh(const model_request *request);
/* Returns that mesh after its `animation` has looped for `seconds`, or a zeroed pose if it has none. */
baked_pose model_variants_get_pose(const model_request *request, double seconds);
/* Returns the model as a character, or nullptr if it has no clip for one. `joints` is null for an observer. The spec
 * then has the character's default clip as its `animation`. */
const character_model *model_variants_get_character(const model_request *request, const animations_spec *animations,
                                                    const joints_spec *joints);
