/* A dynamic set of boxes, kept as a stack of static trees that at least halve in size (Bentley and Saxe's logarithmic
 * method). Updates cost amortised logarithmic time, and boxes that do not change cost nothing. */
#pragma once

#include "core/physics/kernel.h"

constexpr int BROAD_PHASE_MAX_TREES = 32;

typedef struct {
    int tree; /* 1 + its index; 0 if the id is absent, and -1 if it is pending. */
    int slot; /* In the nodes of the tree, or in `pending`. */
} broad_phase_location;

/* A zeroed one is empty. */
typedef struct {
    wide_bvh trees[BROAD_PHASE_MAX_TREES];
    int item_counts[BROAD_PHASE_MAX_TREES];
    int tree_count;
    VEC(wide_bvh_item) pending; /* The next query puts them in a tree. */
    VEC(broad_phase_location) locations;
} broad_phase;

[[nodiscard]] broad_phase broad_phase_clone(const broad_phase *index);
void broad_phase_free(broad_phase *index);
/* Inserts `id`, or moves it. */
void broad_phase_set_bounds(broad_phase *index, int id, aabb bounds);
void broad_phase_remove(broad_phase *index, int id);
/* Appends the ids whose bounds intersect `box`, in an order that results must not depend on. */
void broad_phase_query(broad_phase *index, const physics_kernel *kernel, const aabb *box, index_list *ids);
