/* Rasterizes the opaque surfaces of a frame into a visibility buffer. */
#pragma once

#include "core/base/profiler.h"
#include "render/geometry/instance_geometry.h"

/* Which walls are drawn in which way. */
typedef struct {
    cell_rect rasterized_cells;
    cell_rect raycast_cells; /* Empty if every wall in view is rasterized. */
} wall_coverage;

/* Fills `pass->draws`, and the ids of `rect` in `target`. What is translucent goes to `layers` or to the culler's list.
 * `profiler` may be null. */
wall_coverage visibility_pass_rasterize(const geometry_pass *pass, const view_frustum *view, raster_target kind,
                                        pixel_rect rect, const micro_target *target, blend_layer_list *layers,
                                        zone_profiler *profiler);
