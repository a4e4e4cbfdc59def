/* Scan-converts convex shapes into spans, merges them, and quantises them to cells. */
#include "core/scene/footprint.h"

/* Meters. Covers the rounding of float transforms, so that an edge through a cell's center covers it. */
static constexpr double EPSILON = 1e-3;
static constexpr int ROUND_SIDE_COUNT = 32;

typedef enum { SCAN_ROWS, SCAN_COLUMNS } scan_direction;

/* Scanning columns is scanning the rows of the transposed shape. */
static ground_point orient_point(ground_point position, scan_direction direction) {
    return direction == SCAN_ROWS ? position : (ground_point){position.z, position.x};
}

static cell_rect orient_rect(cell_rect rect, scan_direction direction) {
    return direction == SCAN_ROWS ? rect : (cell_rect){rect.z, rect.x, rect.height, rect.width};
}

static void extend_span(footprint_span *span, double x) {
    span->min = MIN(span->min, x);
    span->max = MAX(span->max, x);
}

static void intersect_edge(footprint_span *span, ground_point start, ground_point end) {
    const double start_offset = start.z - span->line, end_offset = end.z - span->line;
    if (fabs(start_offset) <= EPSILON) extend_span(span, start.x);
    if (fabs(end_offset) <= EPSILON) extend_span(span, end.x);
    if (start_offset * end_offset < 0) extend_span(span, point_lerp(start, end, start_offset / (start.z - end.z)).x);
}

/* Appends the spans of the convex shape that has `edges`. */
static void scan_convex_shape(footprint_builder *builder, const footprint_edge *edges, int edge_count,
                              scan_direction direction) {
    const cell_rect clip = orient_rect(builder->clip, direction);
    footprint_span extent = {0, INFINITY, -INFINITY};
    for (int i = 0; i < edge_count; i++) extend_span(&extent, orient_point(edges[i].start, direction).z);
    const int first_line = (int)ceil(CLAMP(extent.min - EPSILON, clip.z, clip.z + clip.height));
    const int last_line = (int)floor(CLAMP(extent.max + EPSILON, clip.z - 1, clip.z + clip.height - 1));

    footprint_span_list *spans = direction == SCAN_ROWS ? &builder->rows : &builder->columns;
    for (int line = first_line; line <= last_line; line++) {
        footprint_span span = {line, INFINITY, -INFINITY};
        for (int i = 0; i < edge_count; i++)
            intersect_edge(&span, orient_point(edges[i].start, direction), orient_point(edges[i].end, direction));
        if (span.min <= span.max) VEC_PUSH(*spans, span);
    }
}

static int compare_spans(const void *first_item, const void *second_item) {
    const footprint_span *first = first_item, *second = second_item;
    if (first->line != second->line) return THREE_WAY_COMPARE(first->line, second->line);
    return THREE_WAY_COMPARE(first->min, second->min);
}

/* Sorts `spans` and joins those that touch. */
static void merge_spans(footprint_span_list *spans) {
    VEC_SORT(*spans, compare_spans);
    int merged_count = 0;
    for (int i = 0; i < spans->count; i++) {
        const footprint_span span = spans->items[i];
        footprint_span *previous = &spans->items[MAX(merged_count - 1, 0)];
        if (merged_count > 0 && previous->line == span.line && span.min <= previous->max + EPSILON) {
            extend_span(previous, span.max);
        } else {
            spans->items[merged_count] = span;
            merged_count++;
        }
    }
    spans->count = merged_count;
}

/* Keeps the memory for a mesh of long triangles in proportion to its footprint. */
static void compact_spans(footprint_span_list *spans, int headroom) {
    if (spans->count + headroom <= spans->capacity) return;
    merge_spans(spans);
    VEC_RESERVE(*spans, 2 * spans->count + headroom);
}

void footprint_add_convex_shape(footprint_builder *builder, const footprint_edge *edges, int edge_count) {
    compact_spans(&builder->rows, builder->clip.height);
    compact_spans(&builder->columns, builder->clip.width);
    scan_convex_shape(builder, edges, edge_count, SCAN_ROWS);
    scan_convex_shape(builder, edges, edge_count, SCAN_COLUMNS);
}

static void add_mesh(footprint_builder *builder, const scene_mesh *mesh, const affine_transform *transform) {
    for (int triangle = 0; triangle < mesh->triangle_count; triangle++) {
        ground_point vertices[3];
        for (int i = 0; i < 3; i++)
            vertices[i] = vec3_to_ground_point(
                transform_apply_to_point(transform, mesh->vertices[mesh->indices[3 * triangle + i]].position));
        const footprint_edge edges[] = {
            {vertices[0], vertices[1]}, {vertices[1], vertices[2]}, {vertices[2], vertices[0]}};
        footprint_add_convex_shape(builder, edges, COUNT_OF(edges));
    }
}

/* Returns vertex `index` of the cross-section of a primitive: a rectangle, or a polygon inscribed in a circle. */
static vec3s get_section_vertex(const aabb *bounds, int side_count, int index, float height) {
    const double angle = TAU * index / side_count;
    const double cosine = scalar_cos(angle), sine = scalar_sin(angle);
    if (side_count == ROUND_SIDE_COUNT) return vec3_make(bounds->max.x * cosine, height, bounds->max.z * sine);
    return vec3_make(bounds->max.x * (cosine - sine), height, bounds->max.z * (cosine + sine));
}

/* Adds the prism that bounds a primitive, which is centered on its y axis. */
static void add_primitive(footprint_builder *builder, const scene_solid *solid, const affine_transform *transform) {
    const int side_count = solid->kind == SOLID_BOX || solid->kind == SOLID_WEDGE ? 4 : ROUND_SIDE_COUNT;
    ground_point bottom[ROUND_SIDE_COUNT], top[ROUND_SIDE_COUNT];
    const aabb *bounds = &solid->bounds;
    for (int i = 0; i < side_count; i++) {
        bottom[i] = vec3_to_ground_point(
            transform_apply_to_point(transform, get_section_vertex(bounds, side_count, i, bounds->min.y)));
        top[i] = vec3_to_ground_point(
            transform_apply_to_point(transform, get_section_vertex(bounds, side_count, i, bounds->max.y)));
    }
    footprint_edge edges[3 * ROUND_SIDE_COUNT];
    for (int i = 0; i < side_count; i++) {
        const int next = (i + 1) % side_count;
        edges[3 * i] = (footprint_edge){bottom[i], bottom[next]};
        edges[3 * i + 1] = (footprint_edge){top[i], top[next]};
        edges[3 * i + 2] = (footprint_edge){bottom[i], top[i]};
    }
    footprint_add_convex_shape(builder, edges, 3 * side_count);
}

void footprint_add_model(footprint_builder *builder, const scene_model *model, const scene_solid *solids) {
    for (int i = 0; i < model->part_count; i++) {
        const scene_part *part = &model->parts[i];
        const scene_solid *solid = &solids[part->solid];
        if (solid->mesh) {
            add_mesh(builder, solid->mesh, &part->transform);
        } else {
            add_primitive(builder, solid, &part->transform);
        }
    }
}

static void add_rect(footprint_builder *builder, cell_rect rect) {
    const cell_rect clipped = rect_intersect(rect, builder->clip);
    if (clipped.width > 0) VEC_PUSH(builder->rects, clipped);
}

static void convert_spans(footprint_builder *builder, footprint_span_list *spans, scan_direction direction) {
    const cell_rect limits = rect_expand(orient_rect(builder->clip, direction), 1);
    merge_spans(spans);
    for (int i = 0; i < spans->count; i++) {
        const footprint_span span = spans->items[i];
        const double min = CLAMP(span.min, limits.x, limits.x + limits.width);
        const double max = CLAMP(span.max, limits.x, limits.x + limits.width);
        const int first = (int)ceil(min - EPSILON), last = (int)floor(max + EPSILON);
        if (first > last) {
            /* A span that is midway between two centers goes to the higher one, as a point does. */
            const int nearest = (int)floor((min + max) / 2 + 0.5 + EPSILON);
            add_rect(builder, orient_rect((cell_rect){nearest, span.line, 1, 1}, direction));
        } else if (direction == SCAN_ROWS) { /* The rows already contain every covered center. */
            add_rect(builder, (cell_rect){first, span.line, last - first + 1, 1});
        }
    }
    spans->count = 0;
}

void footprint_finish(footprint_builder *builder, grid_cell anchor_cell) {
    builder->rects.count = 0;
    add_rect(builder, (cell_rect){anchor_cell.x, anchor_cell.z, 1, 1});
    convert_spans(builder, &builder->rows, SCAN_ROWS);
    convert_spans(builder, &builder->columns, SCAN_COLUMNS);
}

void footprint_builder_free(footprint_builder *builder) {
    mem_free(builder->rows.items);
    mem_free(builder->columns.items);
    mem_free(builder->rects.items);
}
