/* Filters the vertices and triangles of a mesh, or replaces its vertices with posed ones. */
#include "core/animation/mesh_variant.h"

#include <string.h>

static aabb compute_bounds(const scene_vertex *vertices, int count) {
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < count; i++) aabb_include_point(&bounds, vertices[i].position);
    return bounds;
}

/* Returns the elements of the per-vertex array `items`, which may be null, whose `new_indices` are not negative. */
static void *filter_vertices(const void *items, size_t size, const int *new_indices, const scene_mesh *source,
                             const scene_mesh *mesh, mem_arena *arena) {
    if (!items) return nullptr;
    char *result = arena_alloc(arena, (size_t)mesh->vertex_count, size);
    for (int i = 0; i < source->vertex_count; i++)
        if (new_indices[i] >= 0)
            memcpy(result + (size_t)new_indices[i] * size, (const char *)items + (size_t)i * size, size);
    return result;
}

#define FILTER_VERTICES(member) \
    filter_vertices(source->member, sizeof *source->member, new_indices, source, mesh, arena)

static void filter_triangles(const scene_mesh *source, const int *new_indices, scene_mesh *mesh, mem_arena *arena) {
    VEC(int) indices = {};
    VEC(scene_submesh) submeshes = {};
    for (int i = 0; i < source->submesh_count; i++) {
        scene_submesh submesh = source->submeshes[i];
        const int first = indices.count / 3;
        for (int offset = 3 * submesh.first; offset < 3 * (submesh.first + submesh.count); offset += 3) {
            const int *triangle = &source->indices[offset];
            if (new_indices[triangle[0]] < 0 || new_indices[triangle[1]] < 0 || new_indices[triangle[2]] < 0) continue;
            for (int k = 0; k < 3; k++) VEC_PUSH(indices, new_indices[triangle[k]]);
        }
        submesh.first = first;
        submesh.count = indices.count / 3 - first;
        if (submesh.count > 0) VEC_PUSH(submeshes, submesh);
    }
    mesh->indices = ARENA_COPY_VEC(arena, indices);
    mesh->triangle_count = indices.count / 3;
    mesh->submeshes = ARENA_COPY_VEC(arena, submeshes);
    mesh->submesh_count = submeshes.count;
    mem_free(indices.items);
    mem_free(submeshes.items);
}

static void move_base_to_origin(scene_mesh *mesh, scene_vertex *vertices) {
    const aabb box = compute_bounds(vertices, mesh->vertex_count);
    const vec3s base = {{aabb_get_center(&box).x, box.min.y, aabb_get_center(&box).z}};
    for (int i = 0; i < mesh->vertex_count; i++) vertices[i].position = glms_vec3_sub(vertices[i].position, base);
    mesh->origin = glms_vec3_sub(mesh->origin, base);
    mesh->bounds = compute_bounds(vertices, mesh->vertex_count);
}

const scene_mesh *mesh_variant_hide_nodes(const scene_mesh *source, const bool *is_hidden, mem_arena *arena) {
    const scene_rig *rig = source->rig;
    scene_mesh *mesh = arena_copy(arena, source, 1, sizeof *source);
    mesh->vertex_count = 0;
    mesh->is_closed = false; /* A hidden node may have been the lid of another. */
    int *new_indices = MEM_NEW(int, source->vertex_count);
    for (int i = 0; i < source->vertex_count; i++) {
        const bool is_kept = !is_hidden[rig->primitives[rig_find_primitive(rig, source->rig_vertices[i])].node];
        new_indices[i] = is_kept ? mesh->vertex_count : -1;
        mesh->vertex_count += is_kept;
    }
    filter_triangles(source, new_indices, mesh, arena);
    if (mesh->triangle_count > 0) {
        scene_vertex *vertices = FILTER_VERTICES(vertices);
        /* Every member is listed, so that the compiler warns of one that is added to scene_mesh. */
        *mesh = (scene_mesh){vertices,
                             mesh->indices,
                             mesh->vertex_count,
                             mesh->triangle_count,
                             FILTER_VERTICES(colors),
                             FILTER_VERTICES(smoothing_groups),
                             mesh->submeshes,
                             mesh->submesh_count,
                             mesh->bounds,
                             mesh->is_closed,
                             mesh->origin,
                             rig,
                             FILTER_VERTICES(rig_vertices),
                             FILTER_VERTICES(extras)};
        move_base_to_origin(mesh, vertices);
    }
    mem_free(new_indices);
    return mesh->triangle_count > 0 ? mesh : nullptr;
}

const scene_mesh *mesh_variant_bake_pose(const skinned_mesh *mesh, int clip, double seconds, mem_arena *arena) {
    scene_mesh *baked = arena_copy(arena, mesh->source, 1, sizeof *mesh->source);
    scene_vertex *vertices = ARENA_NEW(arena, scene_vertex, baked->vertex_count);
    mem_arena scratch = {};
    const mesh_pose pose = skinning_sample_pose(mesh, clip, seconds, &scratch);
    skinning_deform_vertices(mesh, &pose, 1, vertices);
    arena_free(&scratch);
    baked->vertices = vertices;
    baked->bounds = compute_bounds(vertices, baked->vertex_count);
    baked->is_closed = baked->is_closed && baked->rig->primitive_count == 1; /* Primitives may move apart. */
    return baked;
}
