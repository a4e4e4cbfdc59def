/* Compiles a JSON member such as `"fog.radius": 9` into byte patches for the mutable fields of a struct. */
#pragma once

#include "core/json/field_patch.h"
#include "core/json/field_reader.h"

/* The entries of the one mutable FIELD_MAP: an array at `offset` in the section that owns the map. */
typedef struct {
    const char *const *names;
    int count;
    size_t offset;
} mutable_map_layout;

typedef struct {
    field_reader *reader;
    mutable_map_layout mutable_map;
    field_patch_list *patches; /* Output. Their bytes are in the reader's arena. */
} patch_reader;

/* Appends the patches for `member`, whose key is a dotted path into the object type `root_type`. */
[[nodiscard]] bool patch_reader_read_member(const patch_reader *patcher, const field_type *root_type,
                                            const cJSON *member);
