/* The state of the shading kernel at high quality. */
#pragma once

#include "render/shading/hit_table.h"
#include "render/trace/traced_frame.h"

/* The number of passes that are averaged, each with the image shifted by a fraction of a pixel. */
constexpr int TRACED_PASS_COUNT = 6;
/* The index of the pass before those, which only fills the geometry buffer. */
constexpr int TRACED_GEOMETRY_PASS = -1;

typedef struct traced_tile traced_tile; /* The kernel defines it. */

typedef struct {
    const traced_frame *frame;
    int index;
    hit_table *hits;   /* Of the calling thread. */
    traced_tile *tile; /* The kernel sets it while it shades a tile. */
} traced_pass;

typedef struct {
    reflection_color color;
    float distance; /* Meters to what is reflected. */
} reflection_sample;
