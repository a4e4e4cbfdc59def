/* Union-find with path halving. `parents` stores 1 + the parent of each element, or 0 for a root, so a zeroed array
 * represents singleton sets. */
#pragma once

static inline int union_find_get_root(int *parents, int element) {
    for (; parents[element]; element = parents[element] - 1) {
        const int grandparent = parents[parents[element] - 1];
        if (grandparent) parents[element] = grandparent;
    }
    return element;
}

/* Returns true if the elements were in different sets. */
static inline bool union_find_merge_sets(int *parents, int first_element, int second_element) {
    const int first_root = union_find_get_root(parents, first_element),
              second_root = union_find_get_root(parents, second_element);
    if (first_root != second_root) parents[second_root] = first_root + 1;
    return first_root != second_root;
}
