#include "render/geometry/primitive_mesh.h"

#include "core/scene/lathe_profile.h"

/* Pixels by which a flat side may fall short of the curve. A change of level moves a silhouette by less than this. */
static constexpr float MAX_SAGITTA = 0.75F;
/* A profile that turns by more than 40 degrees has a crease there. */
static constexpr float CREASE_COSINE = 0.76F;
/* Where a profile meets the axis with a normal this close to vertical, the surface is smooth across the pole. */
static constexpr float POLE_COSINE = 0.9F;

static const int LOD_SIDE_COUNTS[MESH_LOD_COUNT] = {5,  6,  7,  8,  10, 12, 14, 16, 18,
                                                    20, 24, 28, 34, 40, 48, 60, 80, 128};

void mesh_add_triangle(render_mesh *mesh, int a, int b, int c) {
    VEC_PUSH(mesh->indices, a);
    VEC_PUSH(mesh->indices, b);
    VEC_PUSH(mesh->indices, c);
}

static int get_next_surface_id(const render_mesh *mesh) {
    return mesh->vertices.count > 0 ? mesh->vertices.items[mesh->vertices.count - 1].surface_id + 1 : 0;
}

/* Adds a flat, convex face. Its tangent runs along its first edge. */
static void add_face(render_mesh *mesh, const vec3s *positions, int count) {
    const vec3s edge = glms_vec3_sub(positions[1], positions[0]);
    const vec3s normal = glms_vec3_normalize(glms_vec3_cross(edge, glms_vec3_sub(positions[2], positions[1])));
    const int first = mesh->vertices.count, surface_id = get_next_surface_id(mesh);
    for (int i = 0; i < count; i++)
        VEC_PUSH(mesh->vertices,
                 (mesh_vertex){positions[i], normal, glms_vec3_normalize(edge), NAN, .surface_id = surface_id});
    for (int i = 2; i < count; i++) mesh_add_triangle(mesh, first, first + i - 1, first + i);
}

/* A wedge is a box whose top collapses to a ridge along z. Vertices are numbered as by aabb_get_vertex. */
static void add_box_or_wedge(render_mesh *mesh, const scene_solid *solid) {
    static const int faces[6][4] = {{6, 7, 3, 2}, {4, 5, 7, 6}, {5, 1, 3, 7}, {1, 0, 2, 3}, {0, 4, 6, 2}, {0, 1, 5, 4}};
    const bool is_wedge = solid->kind == SOLID_WEDGE;
    for (int face = is_wedge ? 1 : 0; face < COUNT_OF(faces); face++) {
        vec3s positions[4];
        for (int i = 0; i < COUNT_OF(positions); i++) {
            positions[i] = aabb_get_vertex(&solid->bounds, faces[face][i]);
            if (is_wedge && positions[i].y > 0) positions[i].x = 0;
        }
        add_face(mesh, positions, glms_vec3_eqv(positions[2], positions[3]) ? 3 : 4);
    }
}

/* How one band of a surface of revolution is tessellated. */
typedef struct {
    render_mesh *mesh;
    int side_count;
    bool is_faceted;
    float max_radius;
    bool is_cap; /* The band is horizontal, and its pattern is planar. */
} lathe_params;

/* Returns the outward normal in the plane of the profile. */
static vec3s compute_segment_normal(profile_point from, profile_point to) {
    if (from.height == to.height) return vec3_make(0, from.radius > to.radius ? 1 : -1, 0); /* Exact, for a cap. */
    return glms_vec3_normalize(vec3_make(to.height - from.height, from.radius - to.radius, 0));
}

/* Returns the index of the ring's first vertex. A faceted ring has two to a side; a smooth one shares them. */
static int add_ring(const lathe_params *lathe, profile_point point, vec3s normal, int surface_id) {
    const float step = (float)TAU / (float)lathe->side_count;
    const int first = lathe->mesh->vertices.count;
    const int vertex_count = lathe->is_faceted ? 2 * lathe->side_count : lathe->side_count + 1;
    for (int i = 0; i < vertex_count; i++) {
        const int index = lathe->is_faceted ? (i + 1) / 2 : i, side = i / 2;
        const float angle = (float)(index % lathe->side_count) * step;
        const float normal_angle = lathe->is_faceted ? ((float)side + 0.5F) * step : angle;
        const vec3s outward = {{cosf(normal_angle), 0, -sinf(normal_angle)}};
        const mesh_vertex vertex = {vec3_make(point.radius * cosf(angle), point.height, -point.radius * sinf(angle)),
                                    {{normal.x * outward.x, normal.y, normal.x * outward.z}},
                                    lathe->is_cap ? vec3_make(1, 0, 0) : vec3_make(outward.z, 0, -outward.x),
                                    lathe->is_cap ? NAN : (float)index * step * lathe->max_radius,
                                    .surface_id = lathe->is_faceted ? surface_id + side : surface_id};
        VEC_PUSH(lathe->mesh->vertices, vertex);
    }
    return first;
}

static void join_rings(const lathe_params *lathe, const profile_point ends[2], int lower, int upper) {
    for (int side = 0; side < lathe->side_count; side++) {
        const int offset = lathe->is_faceted ? 2 * side : side;
        if (ends[0].radius > 0) mesh_add_triangle(lathe->mesh, lower + offset, lower + offset + 1, upper + offset + 1);
        if (ends[1].radius > 0) mesh_add_triangle(lathe->mesh, lower + offset, upper + offset + 1, upper + offset);
    }
}

/* Clips every other vertex, repeatedly. A fan's long, thin triangles would split more vectors of pixels. */
static void fill_ring(const lathe_params *lathe, int ring, bool faces_up) {
    for (int step = 1; 2 * step < lathe->side_count; step *= 2) {
        for (int from = 0; from + step < lathe->side_count; from += 2 * step) {
            const int to = ring + MIN(from + 2 * step, lathe->side_count);
            mesh_add_triangle(lathe->mesh, faces_up ? ring + from : to, ring + from + step,
                              faces_up ? to : ring + from);
        }
    }
}

/* Returns true if segments with the normals `a` and `b` share a smooth normal. Caps stay flat. */
static bool is_smooth_joint(vec3s a, vec3s b, float min_cosine) {
    return fabsf(a.y) < 1 && fabsf(b.y) < 1 && glms_vec3_dot(a, b) > min_cosine;
}

static vec3s compute_joint_normal(vec3s own, vec3s neighbor, float min_cosine) {
    return is_smooth_joint(own, neighbor, min_cosine) ? glms_vec3_normalize(glms_vec3_add(own, neighbor)) : own;
}

static void add_lathe(lathe_params lathe, const scene_solid *solid) {
    const lathe_profile profile = lathe_profile_create(solid, lathe.side_count);
    const profile_point *points = profile.items;
    const int segment_count = profile.count - 1;
    const bool is_sphere = solid->kind == SOLID_SPHERE;
    const float min_cosine = lathe.is_faceted ? INFINITY : is_sphere ? -1 : CREASE_COSINE;
    int surface_id = 0, upper = 0;
    for (int i = 0; i < segment_count; i++) {
        const vec3s own = compute_segment_normal(points[i], points[i + 1]);
        const vec3s previous = i > 0 ? compute_segment_normal(points[i - 1], points[i]) : own;
        const vec3s next = i + 1 < segment_count ? compute_segment_normal(points[i + 1], points[i + 2]) : own;
        vec3s normals[2] = {compute_joint_normal(own, previous, min_cosine),
                            compute_joint_normal(own, next, min_cosine)};
        for (int end = 0; end < 2; end++)
            if (!lathe.is_faceted && points[i + end].radius == 0 && (is_sphere || fabsf(own.y) > POLE_COSINE))
                normals[end] = vec3_make(0, copysign(1, own.y), 0);
        lathe_params band = lathe;
        band.is_cap = fabsf(own.y) == 1;
        band.is_faceted = lathe.is_faceted && !band.is_cap;
        const bool continues = i > 0 && is_smooth_joint(previous, own, min_cosine);
        if (!continues) surface_id = get_next_surface_id(lathe.mesh);
        if (band.is_cap && (points[i].radius == 0 || points[i + 1].radius == 0)) {
            const profile_point rim = points[i].radius == 0 ? points[i + 1] : points[i];
            fill_ring(&band, add_ring(&band, rim, own, surface_id), own.y > 0);
            continue;
        }
        const int lower = continues ? upper : add_ring(&band, points[i], normals[0], surface_id);
        upper = add_ring(&band, points[i + 1], normals[1], surface_id);
        join_rings(&band, &points[i], lower, upper);
    }
    mem_free(profile.items);
}

static const mesh_vertex *get_triangle_vertex(const render_mesh *mesh, int triangle, int index) {
    return &mesh->vertices.items[mesh->indices.items[3 * triangle + index]];
}

static float compute_squared_area(const render_mesh *mesh, int triangle) {
    const vec3s first = get_triangle_vertex(mesh, triangle, 0)->position;
    return glms_vec3_norm2(vec3_compute_area_normal(first, get_triangle_vertex(mesh, triangle, 1)->position,
                                                    get_triangle_vertex(mesh, triangle, 2)->position));
}

/* A side that a pattern wraps has a face for each triangle. */
static void find_face_triangles(render_mesh *mesh) {
    const int count = mesh->indices.count / 3;
    for (int first = 0; first < count; first = mesh->face_triangles.count) {
        const mesh_vertex *vertex = get_triangle_vertex(mesh, first, 0);
        const bool is_flat = isnan(vertex->arc_length);
        int largest = first, end = first + 1;
        for (; is_flat && end < count && get_triangle_vertex(mesh, end, 0)->surface_id == vertex->surface_id; end++)
            if (compute_squared_area(mesh, end) > compute_squared_area(mesh, largest)) largest = end;
        while (mesh->face_triangles.count < end) VEC_PUSH(mesh->face_triangles, largest);
    }
}

const render_mesh *mesh_cache_get_lod(mesh_cache *cache, const scene_solid *solids, int index, float pixel_radius) {
    const scene_solid *solid = &solids[index];
    const bool is_curved = primitive_mesh_is_curved(solid);
    const float min_side_count = (float)TAU * sqrtf(pixel_radius / (8 * MAX_SAGITTA));
    int lod = 0;
    while (is_curved && lod < MESH_LOD_COUNT - 1 && (float)LOD_SIDE_COUNTS[lod] < min_side_count) lod++;
    render_mesh *mesh = &cache->sets[index].lods[lod];
    if (mesh->vertices.count > 0) return mesh;
    if (solid->kind < SOLID_CYLINDER) {
        add_box_or_wedge(mesh, solid);
    } else {
        const int side_count = is_curved ? LOD_SIDE_COUNTS[lod] : solid->side_count;
        add_lathe((lathe_params){mesh, side_count, !is_curved, solid->bounds.max.x, false}, solid);
    }
    find_face_triangles(mesh);
    return mesh;
}

void mesh_free(render_mesh *mesh) {
    mem_free(mesh->vertices.items);
    mem_free(mesh->indices.items);
    mem_free(mesh->face_triangles.items);
}

void mesh_cache_free(mesh_cache *cache) {
    for (int i = 0; i < cache->count; i++)
        for (int lod = 0; lod < MESH_LOD_COUNT; lod++) mesh_free(&cache->sets[i].lods[lod]);
    mem_free(cache->sets);
}

void mesh_cache_reset(mesh_cache *cache, int solid_count) {
    mesh_cache_free(cache);
    *cache = (mesh_cache){.sets = MEM_NEW(mesh_lod_set, solid_count), .count = solid_count};
}
