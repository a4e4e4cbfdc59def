/* Quickhull (Barber, Dobkin and Huhdanpaa). The points are snapped to an integer lattice, on which the visibility test
 * is exact, so coplanar and coincident points cannot corrupt the topology. The farthest point is always added next, so
 * stopping early leaves the best vertices. */
#include "core/physics/quickhull.h"

#include "core/base/memory.h"

/* Intervals per axis. A determinant of coordinate differences then fits in 63 bits. */
static constexpr double LATTICE_SIZE = 1 << 20;
static constexpr double MIN_THICKNESS = 1e-3;
/* Fractions of the hull's length. */
static constexpr double MIN_RELATIVE_THICKNESS = 1e-4;
static constexpr double RELATIVE_TOLERANCE = 1e-4;
static constexpr double COARSE_RELATIVE_TOLERANCE = 2e-3;
/* Further vertices are added only if they exceed the coarse tolerance. */
static constexpr int FINE_VERTEX_COUNT = 32;

typedef struct {
    int64_t x, y, z;
} lattice_vector;

typedef struct {
    vec3d position;
    lattice_vector lattice;
    double distance; /* Above `triangle`. */
    int triangle;
} input_point;

typedef struct {
    triangulated_hull *hull;
    input_point *points; /* Those that are still outside the hull. */
    int point_count;
    vec3d spacing;
    lattice_vector lattice_vertices[PHYSICS_MAX_HULL_VERTICES];
    lattice_vector lattice_normals[HULL_MAX_FACES];
    uint8_t edge_triangles[PHYSICS_MAX_HULL_VERTICES][PHYSICS_MAX_HULL_VERTICES]; /* By directed edge. */
} hull_builder;

static lattice_vector subtract_lattice_vectors(lattice_vector a, lattice_vector b) {
    return (lattice_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double snap_coordinate(double coordinate, double min, double spacing, int64_t *index) {
    *index = spacing > 0 ? (int64_t)((coordinate - min) / spacing + 0.5) : 0;
    return min + (double)*index * spacing;
}

static void snap_points(hull_builder *builder) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < builder->point_count; i++) aabb3d_include_point(&bounds, builder->points[i].position);
    const vec3d spacing = vec3d_scale(aabb3d_get_size(bounds), 1 / LATTICE_SIZE);
    for (int i = 0; i < builder->point_count; i++) {
        input_point *point = &builder->points[i];
        point->position = (vec3d){snap_coordinate(point->position.x, bounds.min.x, spacing.x, &point->lattice.x),
                                  snap_coordinate(point->position.y, bounds.min.y, spacing.y, &point->lattice.y),
                                  snap_coordinate(point->position.z, bounds.min.z, spacing.z, &point->lattice.z)};
    }
    builder->spacing = spacing;
}

/* Returns the part of `vector` that is perpendicular to `axis_count` orthonormal `axes`. */
static vec3d reject_axes(vec3d vector, const vec3d *axes, int axis_count) {
    for (int i = 0; i < axis_count; i++) vector = vec3d_add_scaled(vector, axes[i], -vec3d_dot(vector, axes[i]));
    return vector;
}

/* Returns the point that is farthest from the subspace through `origin` that `axes` span. */
static int find_farthest_point(const hull_builder *builder, vec3d origin, const vec3d *axes, int axis_count) {
    int farthest = 0;
    double max_distance = -1;
    for (int i = 0; i < builder->point_count; i++) {
        const double distance =
            vec3d_length_squared(reject_axes(vec3d_sub(builder->points[i].position, origin), axes, axis_count));
        farthest = distance > max_distance ? i : farthest;
        max_distance = MAX(distance, max_distance);
    }
    return farthest;
}

/* Replaces each point with two, `thickness` apart in a direction perpendicular to `axes`. */
static void extrude_points(hull_builder *builder, const vec3d *axes, int axis_count, double thickness) {
    vec3d direction = {};
    for (int i = 0; i < 3; i++) {
        const vec3d candidate = reject_axes((vec3d){i == 0, i == 1, i == 2}, axes, axis_count);
        if (vec3d_length_squared(candidate) > vec3d_length_squared(direction)) direction = candidate;
    }
    direction = vec3d_normalize(direction);
    const int count = builder->point_count;
    builder->point_count *= 2;
    builder->points = mem_realloc(builder->points, (size_t)builder->point_count, sizeof *builder->points);
    for (int i = 0; i < count; i++) {
        const vec3d position = builder->points[i].position;
        builder->points[i] = (input_point){.position = vec3d_add_scaled(position, direction, -thickness / 2)};
        builder->points[count + i] = (input_point){.position = vec3d_add_scaled(position, direction, thickness / 2)};
    }
}

/* Finds a large tetrahedron, whose vertex 3 is below the triangle of the others, and the length of its first edge. If
 * the points are too flat, it extrudes them and returns false. */
static bool find_simplex(hull_builder *builder, int simplex[4], double *length) {
    snap_points(builder);
    vec3d axes[3] = {};
    simplex[0] = find_farthest_point(builder, builder->points[0].position, axes, 0);
    const vec3d origin = builder->points[simplex[0]].position;
    double height = 0;
    for (int i = 0; i < 3; i++) {
        simplex[i + 1] = find_farthest_point(builder, origin, axes, i);
        const vec3d offset = reject_axes(vec3d_sub(builder->points[simplex[i + 1]].position, origin), axes, i);
        height = vec3d_length(offset);
        if (i == 0) *length = height;
        const double thickness = MAX(MIN_THICKNESS, MIN_RELATIVE_THICKNESS * *length);
        if (height < thickness / 4) {
            extrude_points(builder, axes, i, thickness);
            return false;
        }
        axes[i] = vec3d_scale(offset, 1 / height);
    }
    builder->hull->tolerance = MIN(RELATIVE_TOLERANCE * *length, height / 16);
    if (vec3d_dot(vec3d_cross(axes[0], axes[1]), axes[2]) > 0) {
        const int swapped = simplex[1];
        simplex[1] = simplex[2];
        simplex[2] = swapped;
    }
    return true;
}

static uint8_t add_vertex(hull_builder *builder, const input_point *point) {
    const int vertex = builder->hull->vertex_count++;
    builder->hull->vertices[vertex] = point->position;
    builder->lattice_vertices[vertex] = point->lattice;
    return (uint8_t)vertex;
}

static void register_edges(hull_builder *builder, int triangle) {
    const uint8_t *vertices = builder->hull->triangles[triangle].vertices;
    for (int i = 0; i < 3; i++) builder->edge_triangles[vertices[i]][vertices[(i + 1) % 3]] = (uint8_t)triangle;
}

static void set_triangle(hull_builder *builder, int triangle, uint8_t a, uint8_t b, uint8_t c) {
    const lattice_vector u = subtract_lattice_vectors(builder->lattice_vertices[b], builder->lattice_vertices[a]),
                         v = subtract_lattice_vectors(builder->lattice_vertices[c], builder->lattice_vertices[a]);
    const lattice_vector cross = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const vec3d spacing = builder->spacing;
    const vec3d normal = {(double)cross.x * spacing.y * spacing.z, (double)cross.y * spacing.z * spacing.x,
                          (double)cross.z * spacing.x * spacing.y};
    const double length = vec3d_length(normal);
    builder->lattice_normals[triangle] = cross;
    builder->hull->triangles[triangle] =
        (hull_triangle){.vertices = {a, b, c}, .normal = vec3d_scale(normal, 1 / length), .area = length / 2};
    register_edges(builder, triangle);
}

static bool is_visible(const hull_builder *builder, int triangle, lattice_vector point) {
    const lattice_vector normal = builder->lattice_normals[triangle];
    const lattice_vector offset =
        subtract_lattice_vectors(point, builder->lattice_vertices[builder->hull->triangles[triangle].vertices[0]]);
    return normal.x * offset.x + normal.y * offset.y + normal.z * offset.z > 0;
}

/* Assigns each point whose triangle `is_removed` to the farthest of `new_triangles`, and drops the points inside. */
static void assign_points(hull_builder *builder, const bool *is_removed, const uint8_t *new_triangles, int new_count) {
    const triangulated_hull *hull = builder->hull;
    for (int i = builder->point_count - 1; i >= 0; i--) {
        input_point *point = &builder->points[i];
        if (!is_removed[point->triangle]) continue;
        point->distance = 0;
        for (int j = 0; j < new_count; j++) {
            const hull_triangle *triangle = &hull->triangles[new_triangles[j]];
            const double distance =
                vec3d_dot(triangle->normal, vec3d_sub(point->position, hull->vertices[triangle->vertices[0]]));
            point->triangle = distance > point->distance ? new_triangles[j] : point->triangle;
            point->distance = MAX(distance, point->distance);
        }
        if (point->distance <= hull->tolerance) *point = builder->points[--builder->point_count];
    }
}

/* Replaces the triangles that `point` sees with a fan from it to their horizon. The slot of a removed triangle that the
 * fan does not reuse gets an area of 0. */
static void insert_point(hull_builder *builder, input_point point) {
    triangulated_hull *hull = builder->hull;
    bool is_removed[HULL_MAX_FACES] = {};
    uint8_t free_slots[HULL_MAX_FACES] = {}, horizon[PHYSICS_MAX_HULL_VERTICES][2] = {};
    int free_count = 0, horizon_count = 0;
    for (int i = 0; i < hull->triangle_count; i++) {
        is_removed[i] = hull->triangles[i].area == 0 || is_visible(builder, i, point.lattice);
        free_slots[free_count] = (uint8_t)i;
        free_count += is_removed[i];
    }
    for (int i = 0; i < free_count; i++) {
        hull_triangle *triangle = &hull->triangles[free_slots[i]];
        for (int j = 0; j < 3 && triangle->area > 0; j++) {
            const uint8_t start = triangle->vertices[j], end = triangle->vertices[(j + 1) % 3];
            horizon[horizon_count][0] = start;
            horizon[horizon_count][1] = end;
            horizon_count += !is_removed[builder->edge_triangles[end][start]];
        }
        triangle->area = 0;
    }
    const uint8_t apex = add_vertex(builder, &point);
    for (int i = 0; i < horizon_count; i++) {
        if (i >= free_count) free_slots[i] = (uint8_t)hull->triangle_count++;
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `horizon` is initialized, and has an edge per vertex. */
        set_triangle(builder, free_slots[i], horizon[i][0], horizon[i][1], apex);
    }
    assign_points(builder, is_removed, free_slots, horizon_count);
}

/* Removes the unused triangle slots and the vertices that became interior, and links the neighbors. */
static void compact_hull(hull_builder *builder) {
    triangulated_hull *hull = builder->hull;
    bool is_used[PHYSICS_MAX_HULL_VERTICES] = {};
    int triangle_count = 0, vertex_count = 0;
    for (int i = 0; i < hull->triangle_count; i++) {
        if (hull->triangles[i].area == 0) continue;
        for (int j = 0; j < 3; j++) is_used[hull->triangles[i].vertices[j]] = true;
        hull->triangles[triangle_count] = hull->triangles[i];
        register_edges(builder, triangle_count++);
    }
    uint8_t new_indices[PHYSICS_MAX_HULL_VERTICES] = {};
    for (int i = 0; i < hull->vertex_count; i++) {
        new_indices[i] = (uint8_t)vertex_count;
        if (is_used[i]) hull->vertices[vertex_count++] = hull->vertices[i];
    }
    for (int i = 0; i < triangle_count; i++) {
        hull_triangle *triangle = &hull->triangles[i];
        for (int j = 0; j < 3; j++)
            triangle->neighbors[j] = builder->edge_triangles[triangle->vertices[(j + 1) % 3]][triangle->vertices[j]];
        for (int j = 0; j < 3; j++) triangle->vertices[j] = new_indices[triangle->vertices[j]];
    }
    hull->triangle_count = triangle_count;
    hull->vertex_count = vertex_count;
}

void quickhull_build(triangulated_hull *hull, const vec3s *points, int point_count) {
    hull_builder builder = {.hull = hull, .points = MEM_NEW(input_point, point_count), .point_count = point_count};
    for (int i = 0; i < point_count; i++) builder.points[i].position = vec3d_from_vec3s(points[i]);
    int simplex[4];
    double length = 0;
    while (!find_simplex(&builder, simplex, &length)) {
    }

    static const uint8_t faces[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    hull->vertex_count = 0;
    hull->triangle_count = 4;
    for (int i = 0; i < 4; i++) add_vertex(&builder, &builder.points[simplex[i]]);
    for (int i = 0; i < 4; i++) set_triangle(&builder, i, faces[i][0], faces[i][1], faces[i][2]);
    assign_points(&builder, (const bool[HULL_MAX_FACES]){true}, (const uint8_t[]){0, 1, 2, 3}, 4);

    while (builder.point_count > 0 && hull->vertex_count < PHYSICS_MAX_HULL_VERTICES) {
        const input_point *farthest = &builder.points[0];
        for (int i = 1; i < builder.point_count; i++)
            if (builder.points[i].distance > farthest->distance) farthest = &builder.points[i];
        if (hull->vertex_count >= FINE_VERTEX_COUNT && farthest->distance < COARSE_RELATIVE_TOLERANCE * length) break;
        insert_point(&builder, *farthest);
    }
    compact_hull(&builder);
    mem_free(builder.points);
}
