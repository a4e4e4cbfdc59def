/* Voronoi fracture: partitions a solid into the Voronoi cells of its sites. The work can be spread over many calls,
 * and the pieces do not depend on how it is divided. */
#pragma once

#include "core/fracture/piece.h"
#include "core/fracture/site_sampler.h"

typedef struct voronoi_fracture voronoi_fracture;

/* Returns an upper bound of the piece count for `site_count` sites. It exceeds `site_count` for a concave solid, in
 * which the separate lumps of a cell become separate pieces. */
int voronoi_fracture_get_max_piece_count(const shatter_solid *solid, int site_count);

/* The solid must outlive the fracture. `sites` must have passed sites_validate, and are copied. */
[[nodiscard]] voronoi_fracture *voronoi_fracture_create_from_sites(const shatter_solid *solid, const vec3d *sites,
                                                                   int count);
[[nodiscard]] voronoi_fracture *voronoi_fracture_create_from_distribution(const site_distribution *distribution,
                                                                          int count);

/* Returns an independent fracture in the same state. It replays the steps of `fracture`, and so costs the work that
 * `fracture` has done. */
[[nodiscard]] voronoi_fracture *voronoi_fracture_clone(const voronoi_fracture *fracture);

/* Runs until `budget` work units are spent or the last piece is built. Returns the remaining budget, which may be
 * negative. A work unit is about the time of one vertex-plane test. */
int voronoi_fracture_advance(voronoi_fracture *fracture, int budget);
/* Returns the number of cells that are not built yet. */
int voronoi_fracture_count_remaining(const voronoi_fracture *fracture);
/* Builds the remaining pieces, destroys `fracture`, and returns all its pieces. */
[[nodiscard]] piece_list voronoi_fracture_finish(voronoi_fracture *fracture);
/* Destroys `fracture` and its pieces. Accepts nullptr. */
void voronoi_fracture_destroy(voronoi_fracture *fracture);
