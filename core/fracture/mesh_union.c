/* Each triangle is divided by a binary space partition along the segments where other triangles meet it. A ray gives
 * the winding numbers on both sides of each convex part, which is kept if it separates solid from empty space. The
 * parts are then stitched as any open mesh is, so rounding can fail the union but cannot leave it open. */
#include "core/fracture/mesh_union.h"

#include "core/fracture/box_index.h"
#include "core/fracture/hole_filler.h"
#include "core/fracture/mesh_query.h"
#include "core/fracture/seams.h"

/* In multiples of the tolerance. */
static constexpr double RAY_OFFSET = 4;
static constexpr double STITCH_DISTANCE = 2;

static constexpr double PARALLEL_COSINE = 0.999;
static constexpr double MAX_PATCH_AREA = 2e-4; /* The fraction of the area that may be left as gaps, and filled. */
static constexpr int STITCH_PASS_COUNT = 2;
static constexpr int MAX_DEPTH = 512;
static constexpr int NO_INDEX = -1;

/* In the work units of mesh_query. */
static constexpr int64_t BASE_BUDGET = 4'000'000'000;
static constexpr int64_t TRIANGLE_BUDGET = 100'000;
static constexpr int PAIR_WORK = 40;
static constexpr int CLIP_WORK = 25;
static constexpr int PART_WORK = 10'000; /* Includes the stitching. */

typedef struct {
    vec3d position;
    int vertex; /* In `surface`, or NO_INDEX. */
} part_vertex;

typedef struct {
    vec3d start, end;
} line_segment;

/* A range of one of the builder's stacks. */
typedef struct {
    int first, count;
} stack_range;

typedef enum { PART_DROPPED, PART_KEPT, PART_FLIPPED, PART_MIXED } part_state;

typedef struct {
    const closed_mesh *surface;
    double tolerance;
    editable_mesh *merged;
    int64_t budget;
    int triangle; /* The current one. */
    vec3d normal; /* Its unit normal. */
    VEC(part_vertex) polygon_stack;
    VEC(line_segment) segment_stack;
} union_builder;

/* The hits of a ray through a part. A layer is the current triangle and those that coincide with it there. */
typedef struct {
    const union_builder *builder;
    double normal_component; /* The magnitude of the normal along the ray. */
    int far_winding;         /* Beyond the layer. */
    int layer_winding;       /* The sum of the layer's exit signs. */
    int best_triangles[2];   /* The preferred triangle of the layer where the ray enters, and where it leaves. */
} winding_sample;

static double snap_distance(const union_builder *builder, double distance) {
    return fabs(distance) > builder->tolerance ? distance : 0;
}

/* Pushes the intersection of `other` with the plane of the current triangle: its edges, if it lies in that plane. */
static void push_segments(union_builder *builder, int other) {
    const vec3d origin = closed_mesh_get_vertex(builder->surface, builder->triangle, 0);
    vec3d vertices[3], points[3];
    double heights[3];
    for (int k = 0; k < 3; k++) {
        vertices[k] = closed_mesh_get_vertex(builder->surface, other, k);
        heights[k] = snap_distance(builder, vec3d_dot(vec3d_sub(vertices[k], origin), builder->normal));
    }
    int count = 0;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        if (heights[k] == 0) {
            points[count++] = vertices[k];
        } else if (heights[k] * heights[next] < 0) {
            points[count++] = vec3d_lerp(vertices[k], vertices[next], heights[k] / (heights[k] - heights[next]));
        }
    }
    const int segment_count = count == 3 ? 3 : count / 2;
    for (int k = 0; k < segment_count; k++)
        VEC_PUSH(builder->segment_stack, (line_segment){points[k], points[(k + 1) % count]});
}

/* Returns the unit vector in the current plane that points left of the line from `start` to `end`. */
static vec3d compute_left_normal(const union_builder *builder, vec3d start, vec3d end) {
    return vec3d_normalize(vec3d_cross(builder->normal, vec3d_sub(end, start)));
}

/* Pushes the segments that reach deeper than the tolerance into `polygon`. */
static stack_range push_crossing_segments(union_builder *builder, stack_range polygon, stack_range segments) {
    const int first = builder->segment_stack.count;
    VEC_RESERVE(builder->segment_stack, first + segments.count);
    const part_vertex *vertices = &builder->polygon_stack.items[polygon.first];
    for (int i = segments.first; i < segments.first + segments.count; i++) {
        const line_segment segment = builder->segment_stack.items[i];
        double entry = 0, exit = 1;
        for (int k = 0; k < polygon.count && entry < exit; k++) {
            const vec3d origin = vertices[k].position;
            const vec3d inward = compute_left_normal(builder, origin, vertices[(k + 1) % polygon.count].position);
            const double start_depth = vec3d_dot(vec3d_sub(segment.start, origin), inward) - builder->tolerance,
                         end_depth = vec3d_dot(vec3d_sub(segment.end, origin), inward) - builder->tolerance;
            if (start_depth <= 0 && end_depth <= 0)
                exit = 0;
            else if (start_depth < 0)
                entry = MAX(entry, start_depth / (start_depth - end_depth));
            else if (end_depth < 0)
                exit = MIN(exit, start_depth / (start_depth - end_depth));
        }
        if (entry < exit) builder->segment_stack.items[builder->segment_stack.count++] = segment;
    }
    builder->budget -= (int64_t)CLIP_WORK * segments.count * polygon.count;
    return (stack_range){first, builder->segment_stack.count - first};
}

/* Pushes the part of `polygon` on the side of the line through `origin` to which `normal` points. */
static stack_range push_half(union_builder *builder, stack_range polygon, vec3d origin, vec3d normal) {
    const int first = builder->polygon_stack.count;
    for (int k = 0; k < polygon.count; k++) {
        const part_vertex from = builder->polygon_stack.items[polygon.first + k],
                          to = builder->polygon_stack.items[polygon.first + (k + 1) % polygon.count];
        const double from_height = snap_distance(builder, vec3d_dot(vec3d_sub(from.position, origin), normal)),
                     to_height = snap_distance(builder, vec3d_dot(vec3d_sub(to.position, origin), normal));
        if (from_height >= 0) VEC_PUSH(builder->polygon_stack, from);
        if (from_height * to_height >= 0) continue;
        const vec3d crossing = vec3d_lerp(from.position, to.position, from_height / (from_height - to_height));
        VEC_PUSH(builder->polygon_stack, (part_vertex){crossing, NO_INDEX});
    }
    return (stack_range){first, builder->polygon_stack.count - first};
}

/* Of coincident triangles, an original one is preferred to a cap, and then the first in the source mesh. */
static bool is_preferred(const closed_mesh *surface, int triangle, int other) {
    if (other == NO_INDEX) return true;
    const unsigned source = (unsigned)surface->triangles[triangle].source_triangle,
                   other_source = (unsigned)surface->triangles[other].source_triangle;
    return source != other_source ? source < other_source : triangle < other;
}

static void record_hit(void *context, mesh_query_hit hit) {
    winding_sample *sample = context;
    const union_builder *builder = sample->builder;
    const double offset = hit.distance - RAY_OFFSET * builder->tolerance;
    const bool is_in_layer =
        hit.triangle == builder->triangle ||
        (fabs(offset) * sample->normal_component <= builder->tolerance &&
         fabs(vec3d_dot(vec3d_normalize(closed_mesh_compute_normal(builder->surface, hit.triangle)), builder->normal)) >
             PARALLEL_COSINE);
    if (!is_in_layer) {
        sample->far_winding += offset > 0 ? hit.exit_sign : 0;
        return;
    }
    sample->layer_winding += hit.exit_sign;
    int *best = &sample->best_triangles[hit.exit_sign > 0];
    if (is_preferred(builder->surface, hit.triangle, *best)) *best = hit.triangle;
}

/* Returns true if a layer with empty space on both sides has an original triangle, as a two-sided fin does. It has no
 * volume, but it is visible. */
static bool is_membrane(const winding_sample *sample) {
    const mesh_triangle *triangles = sample->builder->surface->triangles;
    const int *best = sample->best_triangles;
    return best[0] != NO_INDEX && best[1] != NO_INDEX &&
           (triangles[best[0]].source_triangle != FACE_CUT || triangles[best[1]].source_triangle != FACE_CUT);
}

static part_state classify_part(union_builder *builder, stack_range polygon) {
    vec3d center = {};
    for (int k = 0; k < polygon.count; k++)
        center =
            vec3d_add_scaled(center, builder->polygon_stack.items[polygon.first + k].position, 1.0 / polygon.count);
    const mesh_query_axis axis = mesh_query_find_dominant_axis(builder->normal);
    winding_sample sample = {builder, fabs(vec3d_dot(builder->normal, axis.direction)),
                             .best_triangles = {NO_INDEX, NO_INDEX}};
    int work = 0;
    mesh_query_visit_hits(builder->surface, vec3d_add_scaled(center, axis.direction, -RAY_OFFSET * builder->tolerance),
                          axis.index, record_hit, &sample, &work);
    builder->budget -= work;
    const bool is_near_side_solid = sample.far_winding + sample.layer_winding != 0,
               is_far_side_solid = sample.far_winding != 0;
    if (!is_near_side_solid && !is_far_side_solid)
        return is_membrane(&sample) && sample.best_triangles[axis.sign > 0] == builder->triangle ? PART_KEPT
                                                                                                 : PART_DROPPED;
    if (is_near_side_solid == is_far_side_solid || sample.best_triangles[sample.layer_winding > 0] != builder->triangle)
        return PART_DROPPED;
    return is_near_side_solid == (axis.sign > 0) ? PART_KEPT : PART_FLIPPED;
}

static void add_part(union_builder *builder, stack_range polygon, part_state state) {
    editable_mesh *merged = builder->merged;
    mesh_triangle triangle = {.source_triangle = builder->surface->triangles[builder->triangle].source_triangle};
    for (int k = 0; k < polygon.count && state != PART_DROPPED; k++) {
        const part_vertex *vertex = &builder->polygon_stack.items[polygon.first + k];
        if (k > 2) triangle.vertices[1] = triangle.vertices[2];
        triangle.vertices[MIN(k, 2)] =
            vertex->vertex == NO_INDEX ? VEC_PUSH(merged->vertices, vertex->position) : vertex->vertex;
        if (k < 2) continue;
        const int index = VEC_PUSH(merged->triangles, triangle);
        if (state == PART_FLIPPED) mesh_triangle_flip(&merged->triangles.items[index]);
    }
}

/* Removes the longest of `segments` from that range, and returns it. */
static line_segment take_longest_segment(union_builder *builder, stack_range *segments) {
    line_segment *items = &builder->segment_stack.items[segments->first];
    int best = 0;
    for (int i = 1; i < segments->count; i++)
        if (vec3d_length_squared(vec3d_sub(items[i].end, items[i].start)) >
            vec3d_length_squared(vec3d_sub(items[best].end, items[best].start)))
            best = i;
    const line_segment longest = items[best];
    items[best] = items[--segments->count];
    return longest;
}

static part_state partition_polygon(union_builder *builder, stack_range polygon, stack_range segments, int depth);

/* Partitions both halves of `polygon`, and returns their common state or PART_MIXED. */
static part_state partition_halves(union_builder *builder, stack_range polygon, stack_range segments, int depth) {
    const line_segment splitter = take_longest_segment(builder, &segments);
    const vec3d normal = compute_left_normal(builder, splitter.start, splitter.end);
    const stack_range left = push_half(builder, polygon, splitter.start, normal),
                      right = push_half(builder, polygon, splitter.start, vec3d_scale(normal, -1));
    builder->budget -= PART_WORK;
    if (left.count < 3 || right.count < 3) return partition_polygon(builder, polygon, segments, depth + 1);
    const part_state left_state = partition_polygon(builder, left, segments, depth + 1),
                     right_state = partition_polygon(builder, right, segments, depth + 1);
    return left_state == right_state ? left_state : PART_MIXED;
}

/* Adds the parts of `polygon` that bound the union. If they all have one state, it is added undivided. */
static part_state partition_polygon(union_builder *builder, stack_range polygon, stack_range segments, int depth) {
    if (depth == MAX_DEPTH) builder->budget = 0;
    if (builder->budget <= 0) return PART_MIXED;
    const int polygon_top = builder->polygon_stack.count, segment_top = builder->segment_stack.count;
    const int vertex_count = builder->merged->vertices.count, triangle_count = builder->merged->triangles.count;
    const stack_range crossing = push_crossing_segments(builder, polygon, segments);
    const part_state state =
        crossing.count > 0 ? partition_halves(builder, polygon, crossing, depth) : classify_part(builder, polygon);
    builder->polygon_stack.count = polygon_top;
    builder->segment_stack.count = segment_top;
    if (state == PART_MIXED) return state;
    builder->merged->vertices.count = vertex_count;
    builder->merged->triangles.count = triangle_count;
    add_part(builder, polygon, state);
    return state;
}

/* A sliver is no wider than the tolerance. It is omitted, and the stitching closes its gap. */
static bool is_sliver(const union_builder *builder, int triangle) {
    const aabb3d bounds = closed_mesh_compute_triangle_bounds(builder->surface, triangle);
    return vec3d_length(closed_mesh_compute_normal(builder->surface, triangle)) <=
           builder->tolerance * aabb3d_compute_diagonal(&bounds);
}

static part_state partition_triangle(union_builder *builder, int triangle, const index_list *candidates) {
    builder->triangle = triangle;
    builder->normal = vec3d_normalize(closed_mesh_compute_normal(builder->surface, triangle));
    builder->polygon_stack.count = builder->segment_stack.count = 0;
    for (int i = 0; i < candidates->count; i++)
        if (candidates->items[i] != triangle) push_segments(builder, candidates->items[i]);
    builder->budget -= (int64_t)PAIR_WORK * candidates->count;
    for (int k = 0; k < 3; k++)
        VEC_PUSH(builder->polygon_stack, (part_vertex){closed_mesh_get_vertex(builder->surface, triangle, k),
                                                       builder->surface->triangles[triangle].vertices[k]});
    return partition_polygon(builder, (stack_range){0, 3}, (stack_range){0, builder->segment_stack.count}, 0);
}

/* Returns true if any triangle is not kept intact. */
static bool partition_triangles(union_builder *builder) {
    const closed_mesh *surface = builder->surface;
    box_index index = closed_mesh_create_box_index(surface);
    index_list candidates = {};
    bool has_changes = false;
    for (int i = 0; i < surface->triangle_count && builder->budget > 0; i++) {
        if (is_sliver(builder, i)) continue;
        box_index_find_overlaps(
            &index, aabb3d_expand(closed_mesh_compute_triangle_bounds(surface, i), builder->tolerance), &candidates);
        has_changes |= partition_triangle(builder, i, &candidates) != PART_KEPT;
    }
    mem_free(candidates.items);
    box_index_free(&index);
    return has_changes;
}

static double sum_areas(const editable_mesh *mesh, int first, int end) {
    double area = 0;
    for (int i = first; i < end; i++) area += editable_mesh_compute_area(mesh, i);
    return area;
}

/* Closes `mesh`, and returns true if its gaps were negligible. */
static bool stitch_parts(editable_mesh *mesh, double tolerance) {
    shells_label_components(mesh, WINDING_KEEP);
    for (int pass = 0; pass < STITCH_PASS_COUNT; pass++)
        seams_close_all(mesh, &(seam_params){STITCH_DISTANCE * tolerance, false, WINDING_KEEP});
    const int count = mesh->triangles.count;
    hole_filler_fill_all(mesh);
    return sum_areas(mesh, count, mesh->triangles.count) < MAX_PATCH_AREA * sum_areas(mesh, 0, count);
}

union_status mesh_union_merge_shells(const closed_mesh *surface, double tolerance, editable_mesh *merged) {
    *merged = (editable_mesh){};
    for (int i = 0; i < surface->vertex_count; i++) VEC_PUSH(merged->vertices, surface->vertices[i]);
    union_builder builder = {surface, tolerance, merged,
                             .budget = BASE_BUDGET + TRIANGLE_BUDGET * surface->triangle_count};
    union_status status = partition_triangles(&builder) ? UNION_MERGED : UNION_UNCHANGED;
    mem_free(builder.polygon_stack.items);
    mem_free(builder.segment_stack.items);
    if (builder.budget <= 0) status = UNION_OVER_BUDGET;
    if (status == UNION_MERGED && !stitch_parts(merged, tolerance)) status = UNION_INEXACT;
    if (status != UNION_MERGED) editable_mesh_free(merged);
    return status;
}
