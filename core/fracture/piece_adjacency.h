/* The adjacency graph of the pieces of a fractured solid: which pieces touch while the object is intact. */
#pragma once

#include "core/fracture/piece.h"

typedef struct {
    int first, second; /* Piece indices; `first` < `second`. */
    /* Of the cut faces that they share, in square meters. It is 0 for pieces of separate parts of the solid that touch,
     * nearly touch or overlap. */
    double area;
} piece_link;

typedef VEC(piece_link) piece_link_list;

/* Returns one link for each pair of adjacent pieces, sorted by `first` and then by `second`; free its `items` with
 * mem_free. The graph is connected: a part that touches no other is linked to the nearest piece, with area 0. It is
 * not incremental, and costs less than the fracture did. */
[[nodiscard]] piece_link_list piece_adjacency_find_links(piece_list pieces);
