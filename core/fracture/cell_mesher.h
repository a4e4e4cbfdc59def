/* Incrementally builds the pieces that form the intersection of a closed mesh with a convex cell, by clipping the
 * mesh against each plane of the cell. */
#pragma once

#include "core/fracture/lumps.h"
#include "core/fracture/mesh_clipper.h"
#include "core/fracture/piece.h"
#include "core/fracture/polytope.h"

typedef struct cell_mesher cell_mesher;

/* `surface` must outlive the mesher. Tolerances are relative to `diameter`. */
[[nodiscard]] cell_mesher *cell_mesher_create(const closed_mesh *surface, double diameter);
/* Accepts nullptr. */
void cell_mesher_destroy(cell_mesher *mesher);

/* Starts the cell `polytope`, whose origin is at `site`. Its plane i is `planes[i]`, which has a zero normal if
 * it does not intersect the solid, and otherwise the neighbor site as its label. */
void cell_mesher_start(cell_mesher *mesher, const convex_polytope *polytope, const clipper_plane *planes,
                       int plane_count, vec3d site, int max_piece_count);
/* Runs one batch, adds its cost to `work`, and returns true if the cell is complete. */
bool cell_mesher_advance(cell_mesher *mesher, int *work);
/* Moves the pieces of a complete cell, largest first, to the caller. Returns their count, which is at least 1. */
int cell_mesher_take_pieces(cell_mesher *mesher, shatter_piece pieces[MAX_LUMP_COUNT]);
