/* Generated triangle meshes for the fracture and shatter tests. No two triangles share a vertex, so the meshes need
 * welding. */
#pragma once

#include "tests/core/fracture/solid_fixtures.h"

typedef struct {
    VEC(scene_vertex) vertices;
    VEC(int) indices;
} test_mesh;

static inline void add_triangle(test_mesh *mesh, vec3d first, vec3d second, vec3d third) {
    const vec3d vertices[] = {first, second, third};
    for (int i = 0; i < 3; i++) {
        VEC_PUSH(mesh->indices, mesh->vertices.count);
        VEC_PUSH(mesh->vertices, (scene_vertex){.position = vec3d_to_vec3s(vertices[i])});
    }
}

static inline void add_quad(test_mesh *mesh, vec3d first, vec3d second, vec3d third, vec3d fourth) {
    add_triangle(mesh, first, second, third);
    add_triangle(mesh, first, third, fourth);
}

/* Flips every `stride`th triangle, starting at triangle `first`. */
static inline void flip_triangles(test_mesh *mesh, int first, int stride) {
    for (int i = 3 * first; i < mesh->indices.count; i += 3 * stride) {
        mesh->indices.items[i + 1] = 2 * i + 3 - mesh->indices.items[i + 1];
        mesh->indices.items[i + 2] = 2 * i + 3 - mesh->indices.items[i + 2];
    }
}

/* Side 0 to 5 is -x, +x, -y, +y, -z or +z. Opposite ones are split along different diagonals. */
static inline void add_side(test_mesh *mesh, aabb3d box, int side) {
    static const int sides[6][4] = {{0, 4, 6, 2}, {3, 7, 5, 1}, {0, 1, 5, 4}, {6, 7, 3, 2}, {0, 2, 3, 1}, {5, 7, 6, 4}};
    const int *indices = sides[side];
    add_quad(mesh, aabb3d_get_vertex(&box, indices[0]), aabb3d_get_vertex(&box, indices[1]),
             aabb3d_get_vertex(&box, indices[2]), aabb3d_get_vertex(&box, indices[3]));
}

static inline void add_box(test_mesh *mesh, aabb3d box, bool is_inward) {
    for (int side = 0; side < 6; side++) add_side(mesh, box, side);
    if (is_inward) flip_triangles(mesh, mesh->indices.count / 3 - 12, 1);
}

static inline aabb3d make_cube_bounds(vec3d center, double side) {
    const vec3d half = {side / 2, side / 2, side / 2};
    return (aabb3d){vec3d_sub(center, half), vec3d_add(center, half)};
}

/* Unit cubes in a 4 x 4 x 4 grid, one per set bit. Touching sides are omitted unless `keep_inner_sides` is true. */
static inline test_mesh make_voxel_mesh(uint64_t bits, bool keep_inner_sides) {
    test_mesh mesh = {};
    for (int i = 0; i < 64; i++) {
        const int cell[3] = {i & 3, i >> 2 & 3, i >> 4};
        for (int side = 0; side < 6 && bits >> i & 1; side++) {
            const int sign = side % 2 ? 1 : -1, neighbor = cell[side / 2] + sign;
            const bool is_inner = neighbor >= 0 && neighbor < 4 && bits >> (i + sign * (1 << (side & 6))) & 1;
            if (keep_inner_sides || !is_inner)
                add_side(&mesh, make_cube_bounds((vec3d){cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}, 1), side);
        }
    }
    return mesh;
}

/* A torus of major radius 1 about the y axis, with 2 * `ring_count` * `side_count` triangles. */
static inline void add_torus(test_mesh *mesh, double minor_radius, int ring_count, int side_count) {
    for (int i = 0; i < ring_count * side_count; i++) {
        vec3d points[4];
        for (int k = 0; k < 4; k++) {
            const int ring = (i / side_count + (k == 1 || k == 2)) % ring_count, side = (i + (k >= 2)) % side_count;
            const vec3d section = vec3d_scale(vec3d_from_yaw(TAU * side / side_count), minor_radius);
            points[k] = vec3d_add_scaled((vec3d){0, 0.5 - section.z, 0}, vec3d_from_yaw(TAU * ring / ring_count),
                                         1 + section.x);
        }
        add_quad(mesh, points[0], points[1], points[2], points[3]);
    }
}

static inline test_mesh make_torus_mesh(double minor_radius, int ring_count, int side_count) {
    test_mesh mesh = {};
    add_torus(&mesh, minor_radius, ring_count, side_count);
    return mesh;
}

static inline solid_classification build_mesh_solid(shatter_solid *solid, const test_mesh *mesh,
                                                    affine_transform to_object) {
    const scene_mesh source = {mesh->vertices.items, mesh->indices.items, mesh->vertices.count,
                               .triangle_count = mesh->indices.count / 3};
    return solid_build(solid, &(scene_solid){.kind = SOLID_MESH, .mesh = &source}, &to_object);
}

static inline void test_mesh_free(test_mesh *mesh) {
    mem_free(mesh->vertices.items);
    mem_free(mesh->indices.items);
    *mesh = (test_mesh){};
}

/* Frees `mesh`. */
static inline shatter_solid make_mesh_solid(test_mesh mesh, affine_transform to_object) {
    shatter_solid solid;
    assert_int_equal(build_mesh_solid(&solid, &mesh, to_object), SOLID_CONCAVE);
    test_mesh_free(&mesh);
    return solid;
}
