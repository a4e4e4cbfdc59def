/* Reads the animations of a glTF file as clips. */
#pragma once

#include "core/import/model/gltf/gltf_scene.h"

/* Returns one clip for each animation, in the cache's arena; or nullptr on error. Channels that target nothing in
 * `scene` are omitted. */
const rig_clip *gltf_animation_read_clips(gltf_file *file, const gltf_scene *scene);
