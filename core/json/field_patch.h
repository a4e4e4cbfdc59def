/* Byte patches: changes to the fields of a struct, recorded at load time and applied without any JSON. */
#pragma once

#include "core/base/memory.h"

#include <string.h>

/* `size` bytes to copy to `offset` in a struct. */
typedef struct {
    size_t offset, size;
    const void *bytes;
} field_patch;

typedef VEC(field_patch) field_patch_list;

static inline void field_apply_patches(const field_patch *patches, int count, void *destination) {
    for (int i = 0; i < count; i++) memcpy((char *)destination + patches[i].offset, patches[i].bytes, patches[i].size);
}
