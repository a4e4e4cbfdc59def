/* The sites of a hollow box. Those of each wall lie in its middle plane, so every crack runs through its thickness.
 * Private to site_sampler.c. */
#pragma once

#include "core/fracture/site_sampler.h"

/* Sets `distribution->wall_ends`, and its `shards`. Each wall gets one of the `count` sites, and the wall nearest to
 * the impact gets half of `crowd_share` of the others before they are divided by area. */
void wall_sites_apportion(site_distribution *distribution, double crowd_share, int count);
/* Returns the wall of site `index`, with a grain that lies in its plane, and no compression. */
site_region wall_sites_get_region(const site_distribution *distribution, int index);
/* Returns site `index`, whose random sequence is `key`. Adds the cost to `work`. */
vec3d wall_sites_sample_position(const site_distribution *distribution, int index, uint64_t key, int *work);
