/* The instances and fragments of a frame, as a flat list of bounded casters. */
#pragma once

#include "render/geometry/geometry_pass.h"

typedef struct {
    aabb bounds;
    uint64_t hash;                  /* Of everything that affects its shadow. */
    const model_instance *instance; /* Null for a fragment. */
    const frame_debris *debris;
    const frame_fragment *fragment;
} shadow_caster;

typedef VEC(shadow_caster) shadow_caster_list;

void shadow_casters_add_instance(shadow_caster_list *casters, const model_instance *instance);
/* `fragments` is the array that `debris` indexes. */
void shadow_casters_add_debris(shadow_caster_list *casters, const frame_debris *debris,
                               const frame_fragment *fragments);
/* Replaces the contents of `casters`. */
void shadow_casters_collect(const frame_data *frame, shadow_caster_list *casters);
void shadow_casters_submit(const geometry_pass *pass, const shadow_caster *caster);
