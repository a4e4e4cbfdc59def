/* Angle-weighted vertex normals, which do not depend on the triangulation. */
#include "core/import/model/vertex_normals.h"

static constexpr int MAX_CREASED_FACES = 256; /* Per position, since each pair is compared. Further faces are flat. */
static constexpr float CREASE_COSINE = 0.82F; /* 35 degrees. */

/* A use of a position by a triangle. */
typedef struct {
    int offset; /* In the builder's indices. */
    int smoothing_group;
    vec3d normal; /* Of the triangle. */
    double angle; /* Of the triangle at the position. */
} incident_face;

typedef struct {
    mesh_builder *builder;
    VEC(incident_face) faces; /* Around the current position. */
    int *latest_copies;       /* For each original vertex, its latest copy; 0 if there is none. */
    VEC(int) originals;
} normal_generator;

static vec3d normalize_or_up(vec3d vector) {
    return vec3d_length_squared(vector) > 0 ? vec3d_normalize(vector) : (vec3d){0, 1, 0};
}

static bool lacks_normal(const mesh_builder *builder, int offset) {
    return glms_vec3_norm2(builder->vertices.items[builder->indices.items[offset]].vertex.normal) == 0;
}

static incident_face measure_face(const mesh_builder *builder, int offset) {
    const vec3d area = mesh_builder_compute_area_normal(builder, offset / 3);
    incident_face face = {offset, builder->triangle_groups.items[offset / 3], normalize_or_up(area), 0};
    if (face.smoothing_group == SMOOTHING_FLAT || vec3d_length_squared(area) == 0) return face;
    const int second = triangle_list_get_next(offset);
    const vec3d position = mesh_builder_get_position(builder, offset);
    const vec3d first_edge = vec3d_sub(mesh_builder_get_position(builder, second), position);
    const vec3d last_edge = vec3d_sub(mesh_builder_get_position(builder, triangle_list_get_next(second)), position);
    face.angle = scalar_atan2(vec3d_length(area), vec3d_dot(first_edge, last_edge));
    return face;
}

static int compare_faces(const void *left, const void *right) {
    const incident_face *first = left, *second = right;
    const int order = THREE_WAY_COMPARE(first->smoothing_group, second->smoothing_group);
    return order ? order : THREE_WAY_COMPARE(first->offset, second->offset);
}

/* Returns the weighted sum of the normals whose cosine with `reference` exceeds `min_cosine`. */
static vec3d sum_normals(const incident_face *faces, int count, vec3d reference, double min_cosine) {
    vec3d sum = {};
    for (int i = 0; i < count; i++)
        if (vec3d_dot(reference, faces[i].normal) > min_cosine)
            sum = vec3d_add_scaled(sum, faces[i].normal, faces[i].angle);
    return sum;
}

static void assign_normal(normal_generator *generator, int offset, vec3s normal) {
    mesh_builder *builder = generator->builder;
    const int original = builder->indices.items[offset];
    int *copy = &generator->latest_copies[original];
    if (*copy == 0 || !glms_vec3_eqv(builder->vertices.items[*copy].vertex.normal, normal)) {
        mesh_builder_vertex vertex = builder->vertices.items[original];
        vertex.vertex.normal = normal;
        *copy = VEC_PUSH(builder->vertices, vertex);
        VEC_PUSH(generator->originals, original);
    }
    builder->indices.items[offset] = *copy;
}

/* `faces` share a position and a smoothing group. */
static void smooth_group(normal_generator *generator, const incident_face *faces, int count) {
    const int group = faces[0].smoothing_group;
    vec3d sum = group > 0 ? sum_normals(faces, count, (vec3d){}, -1) : (vec3d){};
    for (int i = 0; i < count; i++) {
        if (!lacks_normal(generator->builder, faces[i].offset)) continue;
        if (group == SMOOTHING_BY_ANGLE && count <= MAX_CREASED_FACES)
            sum = sum_normals(faces, count, faces[i].normal, CREASE_COSINE);
        const vec3d normal = vec3d_length_squared(sum) > 0 ? vec3d_normalize(sum) : faces[i].normal;
        assign_normal(generator, faces[i].offset, vec3d_to_vec3s(normal));
    }
}

static void smooth_position(normal_generator *generator) {
    const incident_face *faces = generator->faces.items;
    const int count = generator->faces.count;
    bool has_one_group = true;
    for (int i = 1; i < count; i++) has_one_group &= faces[i].smoothing_group == faces[0].smoothing_group;
    if (!has_one_group) VEC_SORT(generator->faces, compare_faces);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && faces[end].smoothing_group == faces[first].smoothing_group) end++;
        smooth_group(generator, faces + first, end - first);
    }
}

int *vertex_normals_generate(mesh_builder *builder, const int *position_ids) {
    bool is_complete = true;
    for (int i = 0; i < builder->indices.count && is_complete; i++) is_complete = !lacks_normal(builder, i);
    if (is_complete) return nullptr;
    /* A linked list of offsets for each position. A link stores 1 + an offset, and 0 ends the list. */
    const int vertex_count = builder->vertices.count;
    int *heads = MEM_NEW(int, vertex_count), *links = MEM_NEW(int, builder->indices.count);
    for (int i = builder->indices.count - 1; i >= 0; i--) {
        int *head = &heads[position_ids[builder->indices.items[i]]];
        links[i] = *head;
        *head = i + 1;
    }
    normal_generator generator = {builder, .latest_copies = MEM_NEW(int, vertex_count)};
    for (int position = 0; position < vertex_count; position++) {
        generator.faces.count = 0;
        for (int link = heads[position]; link > 0; link = links[link - 1])
            VEC_PUSH(generator.faces, measure_face(builder, link - 1));
        smooth_position(&generator);
    }
    mem_free(generator.faces.items);
    mem_free(generator.latest_copies);
    mem_free(links);
    mem_free(heads);
    return generator.originals.items;
}
