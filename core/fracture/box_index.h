/* A static spatial index of boxes, for overlap queries. */
#pragma once

#include "core/base/memory.h"
#include "core/math/bvh.h"

typedef struct {
    bvh_tree bvh;
    aabb3d *boxes; /* In BVH order. */
    int *items;    /* For each of `boxes`, its index in the caller's order. */
} box_index;

/* Copies `boxes`. */
[[nodiscard]] box_index box_index_create(const aabb3d *boxes, int count);
/* `index` may be zero-initialized. */
[[nodiscard]] box_index box_index_clone(const box_index *index);
void box_index_free(box_index *index);

/* Replaces `found` with the items whose boxes overlap `box`. */
void box_index_find_overlaps(const box_index *index, aabb3d box, index_list *found);
/* As box_index_find_overlaps, but stops and returns false if more than `max_count` boxes overlap `box`. */
bool box_index_find_limited_overlaps(const box_index *index, aabb3d box, int max_count, index_list *found);
