/* A convex part becomes a hull. A concave one becomes triangles if it is static, and otherwise the hulls of its
 * Voronoi cells. */
#include "core/shatter/prop_collider.h"

#include "core/fracture/voronoi_fracture.h"

static constexpr int HULL_SIDE_COUNT = PHYSICS_MAX_HULL_VERTICES / 2;
/* Meters. The simplified hull of a round part up to this size is within about 2 cm of its surface. */
static constexpr float MAX_ROUND_HULL_SIZE = 1;
static constexpr int DECOMPOSITION_CELL_COUNT = 24;
static constexpr double FLOOR_THICKNESS = 1; /* Meters. */

physics_shape *collider_create_piece_hull(const shatter_piece *piece, double scale, vec3d offset) {
    vec3s *points = MEM_NEW(vec3s, piece->vertex_count + 1);
    points[0] = vec3d_to_vec3s(offset);
    for (int i = 0; i < piece->vertex_count; i++)
        points[i] = vec3d_to_vec3s(vec3d_add_scaled(offset, vec3d_from_vec3s(piece->vertices[i]), scale));
    physics_shape *hull = physics_shape_create_hull(points, MAX(piece->vertex_count, 1));
    mem_free(points);
    return hull;
}

static physics_shape *create_solid_hull(const scene_solid *solid, const affine_transform *transform) {
    triangle_list triangles = {};
    solid_append_triangles(solid, transform, HULL_SIDE_COUNT, &triangles);
    if (triangles.count == 0) VEC_PUSH(triangles, transform->origin);
    physics_shape *hull = physics_shape_create_hull(triangles.items, triangles.count);
    mem_free(triangles.items);
    return hull;
}

physics_shape *collider_create_cylinder(double radius, double height) {
    const affine_transform transform = transform_scale(TRANSFORM_IDENTITY, vec3_make(2 * radius, height, 2 * radius));
    return create_solid_hull(&(scene_solid){.kind = SOLID_CYLINDER}, &transform);
}

void collider_add_piece(collider_builder *builder, const shatter_piece *piece) {
    VEC_PUSH(builder->hulls, collider_create_piece_hull(piece, 1, piece->centroid));
}

static bool is_convex(const scene_solid *solid) {
    if (solid->kind != SOLID_LATHE) return solid->kind != SOLID_MESH;
    shatter_solid lathe;
    const solid_classification classification = solid_build(&lathe, solid, &TRANSFORM_IDENTITY);
    solid_free(&lathe);
    return classification == SOLID_CONVEX;
}

/* Returns true if a hull, which has a limited vertex count, is a close fit for the convex `solid`. */
static bool fits_hull(const scene_solid *solid, const affine_transform *transform) {
    if (solid->kind == SOLID_BOX || solid->kind == SOLID_WEDGE) return true;
    const bool is_prism = solid->kind == SOLID_CYLINDER || solid->kind == SOLID_CONE;
    if (is_prism && solid->side_count <= HULL_SIDE_COUNT) return true;
    const float size = glms_vec3_max(glms_vec3_sub(solid->bounds.max, solid->bounds.min));
    return size * transform_get_max_scale(transform) <= MAX_ROUND_HULL_SIZE;
}

/* Returns false if `solid` has no interior. */
static bool add_decomposition(collider_builder *builder, const scene_solid *solid, const affine_transform *transform) {
    shatter_solid closed;
    if (solid_build(&closed, solid, transform) != SOLID_CONCAVE) {
        solid_free(&closed);
        return false;
    }
    piece_list cells = voronoi_fracture_finish(
        voronoi_fracture_create_from_distribution(&(site_distribution){.solid = &closed}, DECOMPOSITION_CELL_COUNT));
    for (int i = 0; i < cells.count; i++) collider_add_piece(builder, &cells.items[i]);
    piece_list_release(&cells);
    solid_free(&closed);
    return true;
}

static vec3s rotate_to_local(physics_pose pose, vec3s vector) {
    return vec3d_to_vec3s(quat_inverse_rotate_vector(pose.rotation, vec3d_from_vec3s(vector)));
}

static void add_part(collider_builder *builder, const scene_part *part) {
    const scene_solid *solid = &builder->scene->solids[part->solid];
    const physics_pose pose = builder->pose;
    const affine_transform to_local = {
        rotate_to_local(pose, part->transform.x), rotate_to_local(pose, part->transform.y),
        rotate_to_local(pose, part->transform.z),
        vec3d_to_vec3s(pose_transform_to_local(pose, vec3d_from_vec3s(part->transform.origin)))};
    const bool is_part_convex = is_convex(solid);
    if (!builder->is_dynamic && !(is_part_convex && fits_hull(solid, &to_local))) {
        solid_append_triangles(solid, &to_local, SOLID_SMOOTH_SIDE_COUNT, &builder->triangles);
    } else if (is_part_convex || !add_decomposition(builder, solid, &to_local)) {
        VEC_PUSH(builder->hulls, create_solid_hull(solid, &to_local));
    }
}

void collider_add_model(collider_builder *builder, const scene_model *model) {
    for (int i = 0; model && i < model->part_count; i++) add_part(builder, &model->parts[i]);
}

void collider_add_floor(collider_builder *builder, cell_rect cells) {
    const scene_terrain *terrain = builder->scene->terrain;
    const int end_x = cells.x + cells.width;
    for (int z = cells.z; z < cells.z + cells.height; z++) {
        for (int x = cells.x; x < end_x; x++) {
            const int first_x = x;
            while (x < end_x && terrain_has_floor(terrain, (grid_cell){x, z})) x++;
            if (x == first_x) continue;
            const aabb3d slab = {
                pose_transform_to_local(builder->pose, (vec3d){first_x - 0.5, -FLOOR_THICKNESS, z - 0.5}),
                pose_transform_to_local(builder->pose, (vec3d){x - 0.5, 0, z + 0.5})};
            VEC_PUSH(builder->hulls, physics_shape_create_box(slab));
        }
    }
}

collider_shapes collider_finish(collider_builder *builder) {
    collider_shapes shapes = {};
    if (builder->hulls.count > 0)
        shapes.hulls = physics_shape_create_compound(builder->hulls.items, builder->hulls.count);
    if (builder->triangles.count > 0)
        shapes.mesh = physics_shape_create_mesh(builder->triangles.items, builder->triangles.count / 3);
    for (int i = 0; i < builder->hulls.count; i++) physics_shape_release(builder->hulls.items[i]);
    mem_free(builder->hulls.items);
    mem_free(builder->triangles.items);
    return shapes;
}
