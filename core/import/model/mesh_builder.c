/* Validation and welding of vertices, and a closedness test. */
#include "core/import/model/mesh_builder.h"

#include "core/base/hash.h"
#include "core/base/union_find.h"
#include "core/base/weld.h"
#include "core/import/model/vertex_normals.h"

static constexpr float MAX_COORDINATE = 1e6F; /* Magnitude limit of a position or UV component. */

bool mesh_builder_check_limit(const mesh_builder *builder, int64_t triangle_count) {
    const int64_t total = triangle_count + builder->cache->triangle_count + builder->triangle_groups.count;
    return asset_cache_check_triangle_count(builder->path, (double)total, builder->error);
}

bool mesh_builder_reject_points_and_lines(const mesh_builder *builder) {
    return error_set(builder->error, ERROR_INPUT, "%s: this model has no triangles; points and lines are not supported",
                     builder->path);
}

static void remove_empty_submesh(mesh_builder *builder) {
    if (builder->submeshes.count > 0 && builder->submeshes.items[builder->submeshes.count - 1].count == 0)
        builder->submeshes.count--;
}

void mesh_builder_begin_submesh(mesh_builder *builder, scene_submesh submesh) {
    remove_empty_submesh(builder);
    submesh.first = builder->triangle_groups.count;
    submesh.count = 0;
    VEC_PUSH(builder->submeshes, submesh);
}

static bool is_in_range(vec3s vector) {
    return fabsf(vector.x) <= MAX_COORDINATE && fabsf(vector.y) <= MAX_COORDINATE && fabsf(vector.z) <= MAX_COORDINATE;
}

bool mesh_builder_add_vertex(mesh_builder *builder, mesh_builder_vertex vertex, int64_t file_index) {
    scene_vertex *attributes = &vertex.vertex;
    const bool is_uv_valid = is_in_range((vec3s){{attributes->uv.x, attributes->uv.y, 0}});
    if (!is_uv_valid || !is_in_range(attributes->position))
        return error_set(builder->error, ERROR_INPUT, "%s: the %s of vertex %lld is not in the range -1e6 to 1e6",
                         builder->path, is_uv_valid ? "position" : "uv", (long long)file_index);
    attributes->normal = is_in_range(attributes->normal) ? glms_vec3_normalize(attributes->normal) : GLMS_VEC3_ZERO;
    VEC_PUSH(builder->vertices, vertex);
    return true;
}

void mesh_builder_add_triangle(mesh_builder *builder, int first, int second, int third) {
    const int indices[] = {first, second, third};
    const mesh_builder_vertex *vertices = builder->vertices.items;
    for (int i = 0; i < 3 && !builder->preserves_degenerate_triangles; i++)
        if (glms_vec3_eqv(vertices[indices[i]].vertex.position, vertices[indices[(i + 1) % 3]].vertex.position)) return;
    for (int i = 0; i < 3; i++) VEC_PUSH(builder->indices, indices[i]);
    VEC_PUSH(builder->triangle_groups, builder->smoothing_group);
    builder->submeshes.items[builder->submeshes.count - 1].count++;
}

/* Sets the bounds and the origin of `mesh`, and translates the center of its base to the origin. */
static void translate_vertices(const mesh_builder *builder, scene_mesh *mesh) {
    mesh_builder_vertex *vertices = builder->vertices.items;
    aabb box = AABB_EMPTY;
    for (int i = 0; i < builder->indices.count; i++)
        aabb_include_point(&box, vertices[builder->indices.items[i]].vertex.position);
    const vec3s center = aabb_get_center(&box);
    const vec3s base = {{center.x, box.min.y, center.z}};
    /* Adding 0 turns -0 into 0, so that equal positions have equal bytes. */
    for (int i = 0; i < builder->vertices.count; i++)
        vertices[i].vertex.position = glms_vec3_adds(glms_vec3_sub(vertices[i].vertex.position, base), 0);
    mesh->bounds = (aabb){glms_vec3_sub(box.min, base), glms_vec3_sub(box.max, base)};
    mesh->origin = glms_vec3_sub(GLMS_VEC3_ZERO, base);
}

/* Returns, for each vertex, the index of the first vertex with the same leading `size` bytes. */
static int *find_duplicates(const mesh_builder *builder, size_t size) {
    const mesh_builder_vertex *vertices = builder->vertices.items;
    return weld_find_duplicates(vertices, builder->vertices.count, sizeof *vertices, size / sizeof(float));
}

/* Returns true if every edge has an opposite edge and the signed volume is positive. */
static bool is_closed_outward(const mesh_builder *builder, const int *position_ids) {
    const int *indices = builder->indices.items;
    uint64_t unmatched = 0;
    double volume = 0;
    for (int i = 0; i < builder->indices.count; i++) {
        const uint64_t from = (uint64_t)position_ids[indices[i]];
        const uint64_t to = (uint64_t)position_ids[indices[triangle_list_get_next(i)]];
        unmatched += hash_add(0, from << 32 | to) - hash_add(0, to << 32 | from);
        if (i % 3 == 0)
            volume +=
                vec3d_dot(mesh_builder_compute_area_normal(builder, i / 3), mesh_builder_get_position(builder, i));
    }
    return unmatched == 0 && volume > 0;
}

/* Numbers the distinct vertices in order of first use, and lists them in `source_vertices`. */
static void renumber_vertices(mesh_builder *builder, scene_mesh *mesh) {
    int *duplicates = find_duplicates(builder, sizeof(mesh_builder_vertex));
    int *numbers = MEM_NEW(int, builder->vertices.count); /* 1 + the index in the mesh; 0 if not used yet. */
    int *indices = ARENA_NEW(builder->cache->arena, int, builder->indices.count);
    builder->source_vertices = MEM_NEW(int, builder->vertices.count);
    for (int i = 0; i < builder->indices.count; i++) {
        const int vertex = duplicates[builder->indices.items[i]];
        if (numbers[vertex] == 0) {
            builder->source_vertices[mesh->vertex_count++] = vertex;
            numbers[vertex] = mesh->vertex_count;
        }
        indices[i] = numbers[vertex] - 1;
    }
    mesh->indices = indices;
    mem_free(numbers);
    mem_free(duplicates);
}

static void copy_vertices(const mesh_builder *builder, scene_mesh *mesh) {
    scene_vertex *vertices = ARENA_NEW(builder->cache->arena, scene_vertex, mesh->vertex_count);
    vec3s *colors = builder->has_colors ? ARENA_NEW(builder->cache->arena, vec3s, mesh->vertex_count) : nullptr;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const mesh_builder_vertex *source = &builder->vertices.items[builder->source_vertices[i]];
        vertices[i] = source->vertex;
        if (colors) colors[i] = source->color;
    }
    mesh->vertices = vertices;
    mesh->colors = colors;
}

static const uint8_t *find_smoothing_groups(const scene_mesh *mesh, mem_arena *arena) {
    int *components = MEM_NEW(int, mesh->vertex_count);
    for (int i = 0; i < 3 * mesh->triangle_count; i++)
        union_find_merge_sets(components, mesh->indices[i], mesh->indices[triangle_list_get_next(i)]);
    uint8_t *smoothing_groups = ARENA_NEW(arena, uint8_t, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++)
        smoothing_groups[i] = (uint8_t)hash_add(0, (uint64_t)union_find_get_root(components, i));
    mem_free(components);
    return smoothing_groups;
}

scene_mesh *mesh_builder_finish(mesh_builder *builder) {
    if (builder->indices.count == 0)
        error_set(builder->error, ERROR_INPUT, "%s: this model has no triangles", builder->path);
    if (!error_is_none(builder->error)) return nullptr;
    mem_arena *arena = builder->cache->arena;
    scene_mesh *mesh = ARENA_NEW(arena, scene_mesh, 1);
    remove_empty_submesh(builder);
    mesh->submeshes = ARENA_COPY_VEC(arena, builder->submeshes);
    mesh->submesh_count = builder->submeshes.count;
    mesh->triangle_count = builder->triangle_groups.count;
    builder->cache->triangle_count += mesh->triangle_count;
    translate_vertices(builder, mesh);

    const int added_count = builder->vertices.count;
    int *position_ids = find_duplicates(builder, sizeof(vec3s));
    mesh->is_closed = is_closed_outward(builder, position_ids);
    int *originals = vertex_normals_generate(builder, position_ids);
    mem_free(position_ids);
    renumber_vertices(builder, mesh);
    copy_vertices(builder, mesh);
    for (int i = 0; i < mesh->vertex_count; i++)
        if (builder->source_vertices[i] >= added_count)
            builder->source_vertices[i] = originals[builder->source_vertices[i] - added_count];
    mem_free(originals);
    mesh->smoothing_groups = find_smoothing_groups(mesh, arena);
    return mesh;
}

void mesh_builder_free(mesh_builder *builder) {
    mem_free(builder->vertices.items);
    mem_free(builder->indices.items);
    mem_free(builder->triangle_groups.items);
    mem_free(builder->submeshes.items);
    mem_free(builder->source_vertices);
}
