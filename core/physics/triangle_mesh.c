/* Static triangle meshes: their adjacency and their bounding volume hierarchy. */
#include "core/base/hash.h"
#include "core/physics/shape.h"

/* A triangle whose height is less than this fraction of its longest edge is dropped. */
static constexpr double MIN_ASPECT_RATIO = 1e-6;
/* The maximum number of triangles at one edge that each is compared with. */
static constexpr int MAX_NEIGHBOR_CANDIDATES = 8;

/* Edge 3 t + i goes from vertex i to vertex i + 1 of triangle t. */
typedef struct {
    uint64_t hash; /* Of its two positions, in either order. */
    int next;      /* 1 + the previous edge in the same bucket, or 0. */
    vec3s inward;  /* The unit vector perpendicular to it that points into its triangle. */
} mesh_edge;

static bool is_degenerate(const vec3s vertices[3]) {
    vec3d edges[3];
    double max_squared_length = 0;
    for (int i = 0; i < 3; i++) {
        edges[i] = vec3d_sub(vec3d_from_vec3s(vertices[(i + 1) % 3]), vec3d_from_vec3s(vertices[i]));
        max_squared_length = MAX(vec3d_length_squared(edges[i]), max_squared_length);
    }
    constexpr double MIN_DOUBLE_AREA = 1e-14;
    const double double_area = vec3d_length(vec3d_cross(edges[0], edges[1]));
    return double_area <= MAX(MIN_ASPECT_RATIO * max_squared_length, MIN_DOUBLE_AREA);
}

static uint64_t hash_position(vec3s position) {
    return hash_add_numbers(0, (const double[]){position.x, position.y, position.z}, 3);
}

static mesh_edge make_edge(const shape_triangle *triangle, int index) {
    const vec3s start = triangle->vertices[index], end = triangle->vertices[(index + 1) % 3];
    const vec3d direction = vec3d_from_vec3s(glms_vec3_sub(end, start)),
                opposite = vec3d_from_vec3s(glms_vec3_sub(triangle->vertices[(index + 2) % 3], start));
    return (mesh_edge){.hash = hash_position(start) + hash_position(end),
                       .inward =
                           vec3d_to_vec3s(vec3d_normalize(vec3d_cross(vec3d_cross(direction, opposite), direction)))};
}

/* Keeps the neighbor that is closest to coplanar, which matters where more than two triangles share an edge. */
static void update_neighbor(shape_triangle *triangles, const mesh_edge *edges, int edge, int neighbor) {
    vec3s *direction = &triangles[edge / 3].neighbor_directions[edge % 3];
    if (glms_vec3_norm2(*direction) == 0 ||
        glms_vec3_dot(edges[neighbor].inward, edges[edge].inward) < glms_vec3_dot(*direction, edges[edge].inward))
        *direction = edges[neighbor].inward;
}

static void link_neighbors(shape_triangle *triangles, int triangle_count) {
    const int edge_count = 3 * triangle_count;
    mesh_edge *edges = MEM_NEW(mesh_edge, edge_count);
    int *buckets = MEM_NEW(int, edge_count);
    for (int edge = 0; edge < edge_count; edge++) {
        edges[edge] = make_edge(&triangles[edge / 3], edge % 3);
        int *bucket = &buckets[edges[edge].hash % (uint64_t)edge_count];
        edges[edge].next = *bucket;
        *bucket = edge + 1;
        int candidate_count = 0;
        for (int other = edges[edge].next - 1; other >= 0 && candidate_count < MAX_NEIGHBOR_CANDIDATES;
             other = edges[other].next - 1) {
            if (edges[other].hash != edges[edge].hash) continue;
            update_neighbor(triangles, edges, edge, other);
            update_neighbor(triangles, edges, other, edge);
            candidate_count++;
        }
    }
    mem_free(buckets);
    mem_free(edges);
}

physics_shape *physics_shape_create_mesh(const vec3s *vertices, int triangle_count) {
    physics_shape *shape = MEM_NEW(physics_shape, 1);
    atomic_init(&shape->reference_count, 1);
    shape->kind = SHAPE_MESH;
    shape->triangles = MEM_NEW(shape_triangle, triangle_count);
    wide_bvh_item *items = MEM_NEW(wide_bvh_item, triangle_count);
    aabb mesh_bounds = AABB_EMPTY;
    int count = 0;
    for (size_t first = 0; first < 3 * (size_t)triangle_count; first += 3) {
        vec3s *points = shape->triangles[count].vertices;
        aabb bounds = AABB_EMPTY;
        for (size_t i = 0; i < 3; i++) {
            points[i] = vertices[first + i];
            aabb_include_point(&bounds, points[i]);
        }
        if (is_degenerate(points)) continue;
        mesh_bounds = aabb_union(mesh_bounds, bounds);
        items[count] = (wide_bvh_item){bounds, count};
        count++;
    }
    if (count > 0) shape->properties.bounds = aabb3d_from_aabb(mesh_bounds);
    link_neighbors(shape->triangles, count);
    wide_bvh_build(&shape->tree, items, count);
    mem_free(items);
    return shape;
}
