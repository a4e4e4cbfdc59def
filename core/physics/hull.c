/* Conversion of a triangulated hull to polygonal faces, and of a triangle to a hull. */
#include "core/physics/hull.h"

#include "core/base/memory.h"

#include <string.h>

static constexpr uint8_t NO_FACE = UINT8_MAX;

typedef struct {
    const triangulated_hull *source;
    uint8_t triangle_faces[HULL_MAX_FACES];
    vec3d normals[HULL_MAX_FACES];
    hull_polygon polygons[HULL_MAX_FACES];
    uint8_t polygon_vertices[3 * HULL_MAX_FACES];
    hull_edge edges[HULL_MAX_EDGES];
    int face_count, polygon_vertex_count, edge_count;
} face_builder;

typedef struct {
    double u, v;
    uint8_t vertex;
} planar_point;

static bool is_in_plane(const triangulated_hull *source, const hull_triangle *triangle, const hull_triangle *plane) {
    const vec3d origin = source->vertices[plane->vertices[0]];
    for (int i = 0; i < 3; i++)
        if (vec3d_dot(plane->normal, vec3d_sub(origin, source->vertices[triangle->vertices[i]])) > source->tolerance)
            return false;
    return true;
}

/* Assigns the next face to `seed` and to the connected triangles in its plane. Returns a bit for each of their
 * vertices. */
static uint64_t flood_face(face_builder *builder, int seed) {
    const hull_triangle *triangles = builder->source->triangles;
    uint8_t stack[HULL_MAX_FACES] = {(uint8_t)seed};
    uint64_t vertex_mask = 0;
    builder->triangle_faces[seed] = (uint8_t)builder->face_count;
    for (int depth = 1; depth > 0;) {
        const hull_triangle *triangle = &triangles[stack[--depth]];
        for (int i = 0; i < 3; i++) {
            vertex_mask |= UINT64_C(1) << triangle->vertices[i];
            const uint8_t neighbor = triangle->neighbors[i];
            if (builder->triangle_faces[neighbor] != NO_FACE ||
                !is_in_plane(builder->source, &triangles[neighbor], &triangles[seed]))
                continue;
            builder->triangle_faces[neighbor] = (uint8_t)builder->face_count;
            stack[depth++] = neighbor;
        }
    }
    return vertex_mask;
}

/* Projects the vertices of `vertex_mask` along `normal`, in lexicographic order. Returns their count. */
static int project_vertices(const triangulated_hull *source, uint64_t vertex_mask, vec3d normal, planar_point *points) {
    const vec3d u = vec3d_make_perpendicular(normal);
    const vec3d v = vec3d_cross(normal, u);
    int count = 0;
    for (; vertex_mask; vertex_mask &= vertex_mask - 1) {
        const uint8_t vertex = (uint8_t)__builtin_ctzll(vertex_mask);
        const planar_point point = {vec3d_dot(source->vertices[vertex], u), vec3d_dot(source->vertices[vertex], v),
                                    vertex};
        int i = count++;
        for (; i > 0 && (point.u < points[i - 1].u || (point.u == points[i - 1].u && point.v < points[i - 1].v)); i--)
            points[i] = points[i - 1];
        points[i] = point;
    }
    return count;
}

static bool is_left_turn(planar_point a, planar_point b, planar_point c) {
    return (b.u - a.u) * (c.v - a.v) > (b.v - a.v) * (c.u - a.u);
}

/* Appends a face whose polygon is the planar convex hull of `vertex_mask` (Andrew's monotone chain). */
static void add_face(face_builder *builder, uint64_t vertex_mask, vec3d normal) {
    planar_point points[PHYSICS_MAX_HULL_VERTICES], chain[2 * PHYSICS_MAX_HULL_VERTICES];
    const int point_count = project_vertices(builder->source, vertex_mask, normal, points);
    int count = 0;
    for (int pass = 0; pass < 2; pass++) {
        const int start = count;
        for (int i = 0; i < point_count; i++) {
            const planar_point point = points[pass == 0 ? i : point_count - 1 - i];
            while (count >= start + 2 && !is_left_turn(chain[count - 2], chain[count - 1], point)) count--;
            chain[count++] = point;
        }
        count--;
    }
    count = MIN(count, point_count); /* Rounding can put a collinear point in both chains. */
    builder->normals[builder->face_count] = normal;
    builder->polygons[builder->face_count++] = (hull_polygon){(uint16_t)builder->polygon_vertex_count, (uint16_t)count};
    for (int i = 0; i < count; i++) builder->polygon_vertices[builder->polygon_vertex_count++] = chain[i].vertex;
}

/* Larger triangles have more accurate normals, so they are the seeds. */
static void merge_triangles(face_builder *builder) {
    const triangulated_hull *source = builder->source;
    memset(builder->triangle_faces, NO_FACE, sizeof builder->triangle_faces);
    for (;;) {
        int seed = -1;
        double max_area = 0;
        for (int i = 0; i < source->triangle_count; i++) {
            const double area = builder->triangle_faces[i] == NO_FACE ? source->triangles[i].area : 0;
            seed = area > max_area ? i : seed;
            max_area = MAX(area, max_area);
        }
        if (seed < 0) break;
        add_face(builder, flood_face(builder, seed), source->triangles[seed].normal);
    }
    for (int i = 0; i < source->triangle_count; i++) {
        const hull_triangle *triangle = &source->triangles[i];
        for (int j = 0; j < 3; j++) {
            const uint8_t face = builder->triangle_faces[i], other = builder->triangle_faces[triangle->neighbors[j]];
            if (face >= other) continue;
            builder->edges[builder->edge_count++] =
                (hull_edge){{triangle->vertices[j], triangle->vertices[(j + 1) % 3]}, {face, other}};
        }
    }
}

static uint8_t pad_to_lanes(int count) {
    return (uint8_t)((count + PHYSICS_MAX_LANES - 1) / PHYSICS_MAX_LANES * PHYSICS_MAX_LANES);
}

static void store_column(float *rows, int stride, int column, vec3s vector) {
    for (int axis = 0; axis < 3; axis++) rows[axis * stride + column] = vector.raw[axis];
}

void *hull_create(convex_hull *hull, const triangulated_hull *source, vec3d centroid, size_t header_size) {
    face_builder builder = {.source = source};
    merge_triangles(&builder);
    *hull = (convex_hull){.vertex_count = (uint8_t)source->vertex_count,
                          .face_count = (uint8_t)builder.face_count,
                          .edge_count = (uint8_t)builder.edge_count,
                          .vertex_stride = pad_to_lanes(source->vertex_count),
                          .face_stride = pad_to_lanes(builder.face_count),
                          .inner_radius = INFINITY};
    const size_t vertex_size = sizeof(float[3]) * hull->vertex_stride,
                 plane_size = sizeof(float[4]) * hull->face_stride, edge_size = sizeof(hull_edge) * hull->edge_count,
                 polygon_size = sizeof(hull_polygon) * hull->face_count,
                 index_size = (size_t)builder.polygon_vertex_count;
    char *block = mem_alloc(1, header_size + vertex_size + plane_size + edge_size + polygon_size + index_size);
    float *vertices = (float *)(block + header_size), *planes = (float *)(block + header_size + vertex_size);
    char *topology = block + header_size + vertex_size + plane_size;
    hull->vertices = vertices;
    hull->planes = planes;
    hull->edges = memcpy(topology, builder.edges, edge_size);
    hull->polygons = memcpy(topology + edge_size, builder.polygons, polygon_size);
    hull->polygon_vertices = memcpy(topology + edge_size + polygon_size, builder.polygon_vertices, index_size);
    for (int i = 0; i < hull->vertex_stride; i++)
        store_column(vertices, hull->vertex_stride, i,
                     vec3d_to_vec3s(vec3d_sub(source->vertices[MIN(i, source->vertex_count - 1)], centroid)));
    for (int i = 0; i < hull->face_stride; i++) {
        const int face = MIN(i, builder.face_count - 1);
        const hull_polygon polygon = builder.polygons[face];
        const vec3s normal = vec3d_to_vec3s(builder.normals[face]);
        float offset = 0;
        for (int j = polygon.first; j < polygon.first + polygon.count; j++) {
            const float projection = glms_vec3_dot(normal, hull_get_vertex(hull, builder.polygon_vertices[j]));
            offset = MAX(projection, offset);
        }
        store_column(planes, hull->face_stride, i, normal);
        planes[3 * hull->face_stride + i] = offset;
        hull->inner_radius = MIN(offset, hull->inner_radius);
    }
    return block;
}

void hull_init_triangle(triangle_hull *triangle, const vec3s vertices[3]) {
    constexpr int FACE_COUNT = 5;
    static const hull_edge edges[] = {{{0, 1}, {0, 2}}, {{1, 2}, {0, 3}}, {{2, 0}, {0, 4}},
                                      {{1, 0}, {1, 2}}, {{2, 1}, {1, 3}}, {{0, 2}, {1, 4}}};
    /* A side has the polygon of the front, which contains its edge. */
    static const hull_polygon polygons[FACE_COUNT] = {{0, 3}, {3, 3}, {0, 3}, {0, 3}, {0, 3}};
    static const uint8_t polygon_vertices[] = {0, 1, 2, 2, 1, 0};
    const vec3s points[3] = {{}, glms_vec3_sub(vertices[1], vertices[0]), glms_vec3_sub(vertices[2], vertices[0])};
    const vec3s front =
        vec3d_to_vec3s(vec3d_normalize(vec3d_cross(vec3d_from_vec3s(points[1]), vec3d_from_vec3s(points[2]))));
    vec3s normals[FACE_COUNT] = {front, glms_vec3_negate(front)};
    float offsets[FACE_COUNT] = {};
    for (int i = 0; i < 3; i++) {
        normals[2 + i] = vec3_make_unit(glms_vec3_cross(glms_vec3_sub(points[(i + 1) % 3], points[i]), front));
        offsets[2 + i] = glms_vec3_dot(normals[2 + i], points[i]);
    }
    for (int i = 0; i < PHYSICS_MAX_LANES; i++) {
        const int face = MIN(i, FACE_COUNT - 1);
        for (int axis = 0; axis < 3; axis++) {
            triangle->vertices[axis][i] = points[MIN(i, 2)].raw[axis];
            triangle->planes[axis][i] = normals[face].raw[axis];
        }
        triangle->planes[3][i] = offsets[face];
    }
    triangle->hull = (convex_hull){.vertices = (const float *)triangle->vertices,
                                   .planes = (const float *)triangle->planes,
                                   .edges = edges,
                                   .polygons = polygons,
                                   .polygon_vertices = polygon_vertices,
                                   .vertex_count = 3,
                                   .face_count = FACE_COUNT,
                                   .edge_count = COUNT_OF(edges),
                                   .vertex_stride = PHYSICS_MAX_LANES,
                                   .face_stride = PHYSICS_MAX_LANES};
}
