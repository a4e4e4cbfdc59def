/* Tessellates boxes, wedges and solids of revolution, and expands indexed meshes. */
#include "core/scene/solid_triangles.h"

#include "core/math/vec3d.h"
#include "core/scene/lathe_profile.h"

static void append_triangle(triangle_list *triangles, vec3s first, vec3s second, vec3s third) {
    if (glms_vec3_eqv(first, second) || glms_vec3_eqv(second, third) || glms_vec3_eqv(third, first)) return;
    VEC_PUSH(*triangles, first);
    VEC_PUSH(*triangles, second);
    VEC_PUSH(*triangles, third);
}

static void append_quad(triangle_list *triangles, const vec3s vertices[static 4]) {
    append_triangle(triangles, vertices[0], vertices[1], vertices[2]);
    append_triangle(triangles, vertices[0], vertices[2], vertices[3]);
}

/* A wedge is a box whose top face has collapsed to a ridge along z. */
static void append_block(const scene_solid *solid, triangle_list *triangles) {
    static const int faces[][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int face = 0; face < COUNT_OF(faces); face++) {
        vec3s vertices[4];
        for (int i = 0; i < COUNT_OF(vertices); i++) {
            vertices[i] = aabb_get_vertex(&solid->bounds, faces[face][i]);
            if (solid->kind == SOLID_WEDGE && vertices[i].y > 0) vertices[i].x = 0;
        }
        append_quad(triangles, vertices);
    }
}

static void append_revolved(const scene_solid *solid, int side_count, triangle_list *triangles) {
    const lathe_profile profile = lathe_profile_create(solid, side_count);
    for (int side = 0; side < side_count; side++) {
        const vec3d start = vec3d_from_yaw(side * TAU / side_count);
        const vec3d end = vec3d_from_yaw((side + 1) % side_count * TAU / side_count);
        for (int i = 1; i < profile.count; i++) {
            const profile_point lower = profile.items[i - 1], upper = profile.items[i];
            append_quad(triangles,
                        (vec3s[]){lathe_profile_revolve_point(lower, start), lathe_profile_revolve_point(lower, end),
                                  lathe_profile_revolve_point(upper, end), lathe_profile_revolve_point(upper, start)});
        }
    }
    mem_free(profile.items);
}

void solid_append_triangles(const scene_solid *solid, const affine_transform *transform, int smooth_side_count,
                            triangle_list *triangles) {
    const int first = triangles->count;
    if (solid->kind == SOLID_MESH) {
        for (int i = 0; i < 3 * solid->mesh->triangle_count; i++)
            VEC_PUSH(*triangles, solid->mesh->vertices[solid->mesh->indices[i]].position);
    } else if (solid->kind == SOLID_BOX || solid->kind == SOLID_WEDGE) {
        append_block(solid, triangles);
    } else {
        append_revolved(solid, solid->side_count > 0 ? solid->side_count : smooth_side_count, triangles);
    }
    for (int i = first; i < triangles->count; i++)
        triangles->items[i] = transform_apply_to_point(transform, triangles->items[i]);
}
