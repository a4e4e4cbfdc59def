/* Scan conversion of a model's vertical projection into map cells, by grid-intersect quantisation.
 *
 * A cell belongs to the footprint if the projection covers its center. Where the projection crosses a row or column of
 * centers without covering one, the nearest cell belongs to it, so that a thin wall at any angle has no gap. */
#pragma once

#include "core/base/memory.h"
#include "core/scene/scene.h"

/* The interval that a shape covers on one row or column of cell centers. */
typedef struct {
    int line;
    double min, max;
} footprint_span;

typedef struct {
    ground_point start, end;
} footprint_edge;

typedef VEC(footprint_span) footprint_span_list;
typedef VEC(cell_rect) footprint_rect_list;

/* Zero-initialize it, set `clip`, and reuse it for any number of footprints. */
typedef struct {
    cell_rect clip; /* Cells outside it are omitted. */
    footprint_span_list rows, columns;
    footprint_rect_list rects;
} footprint_builder;

/* Adds the convex shape that has `edges`. Each of its vertices starts an edge. */
void footprint_add_convex_shape(footprint_builder *builder, const footprint_edge *edges, int edge_count);
/* Adds the parts of `model`, which index `solids`, to the footprint under construction. */
void footprint_add_model(footprint_builder *builder, const scene_model *model, const scene_solid *solids);
/* Sets `builder->rects` to the footprint, which always includes `anchor_cell`, and starts the next. They may overlap.
 */
void footprint_finish(footprint_builder *builder, grid_cell anchor_cell);
void footprint_builder_free(footprint_builder *builder);
