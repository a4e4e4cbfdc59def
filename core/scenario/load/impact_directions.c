/* Load stage: the direction from which each breakable is expected to be hit. */
#include "core/scenario/load/stages.h"

/* A nearest-point query on the segments of a route. Segment i ends at vertex i, so segment 0 has no length. */
typedef struct {
    const route_path *route;
    ground_point point;
} route_query;

static ground_point project_onto_segment(const route_query *query, int segment) {
    const ground_point start = query->route->items[MAX(segment - 1, 0)].position;
    const ground_point end = query->route->items[segment].position, point = query->point;
    const double length = point_compute_distance(start, end);
    if (length == 0) return start;
    const double fraction =
        ((point.x - start.x) * (end.x - start.x) + (point.z - start.z) * (end.z - start.z)) / (length * length);
    return point_lerp(start, end, CLAMP(fraction, 0, 1));
}

static double compute_segment_distance(const void *query, int segment) {
    return point_compute_distance(project_onto_segment(query, segment), ((const route_query *)query)->point);
}

static double compute_box_distance(const void *query, const aabb3d *box) {
    const ground_point point = ((const route_query *)query)->point;
    return sqrt(aabb3d_compute_squared_distance(box, (vec3d){point.x, 0, point.z}));
}

static void include_segment(const void *vertices, int segment, aabb3d *box) {
    for (int i = MAX(segment - 1, 0); i <= segment; i++) {
        const ground_point position = ((const route_vertex *)vertices)[i].position;
        aabb3d_include_point(box, (vec3d){position.x, 0, position.z});
    }
}

static ground_point find_nearest_route_point(const route_path *route, const bvh_tree *segments, ground_point point) {
    const route_query query = {route, point};
    const int segment =
        bvh_find_min_cost(segments, compute_box_distance, compute_segment_distance, &query, INFINITY).item;
    return project_onto_segment(&query, segment);
}

void load_compute_impact_directions(const scenario_hit_list *hits, const route_path *hero_route,
                                    scenario_breakable_list *breakables) {
    if (breakables->count == 0) return;
    const hit_spec **first_hits = MEM_NEW(const hit_spec *, breakables->count);
    for (int i = 0; i < hits->count; i++) {
        const scenario_hit *hit = &hits->items[i];
        if (hit->target >= 0 && (!first_hits[hit->target] || hit->spec->at < first_hits[hit->target]->at))
            first_hits[hit->target] = hit->spec;
    }
    const bvh_tree segments = bvh_build(hero_route->count, include_segment, hero_route->items);
    for (int i = 0; i < breakables->count; i++) {
        shatter_object *params = &breakables->items[i].shatter_params;
        const affine_transform *transform = &params->transform;
        const ground_point base = vec3_to_ground_point(transform->origin);
        ground_point source = {base.x - 1, base.z};
        if (first_hits[i] && first_hits[i]->has.from) {
            source = first_hits[i]->from;
        } else if (hero_route->count > 0) {
            source = find_nearest_route_point(hero_route, &segments, base);
        }
        const vec3s direction = vec3_make(source.x - base.x, 0, source.z - base.z);
        params->impact_direction =
            (vec3d){glms_vec3_dot(direction, transform->x), glms_vec3_dot(direction, transform->y),
                    glms_vec3_dot(direction, transform->z)};
    }
    mem_free(first_hits);
    mem_free(segments.nodes);
}
