/* Hulls and compounds, and their mass properties. */
#include "core/physics/shape.h"

/* A needle or a crumb would rock faster than the solver can follow. Its inertia is padded, so that the radius of
 * gyration about every axis is at least this many meters, and this fraction of the largest. */
static constexpr double MIN_GYRATION_RADIUS = 0.015;
static constexpr double MIN_GYRATION_RATIO = 0.25;

/* Adds the inertia of a point of `mass` at `offset`. */
static void add_point_inertia(vec3d inertia[3], vec3d offset, double mass) {
    const double diagonal = mass * vec3d_length_squared(offset);
    inertia[0] = vec3d_add(inertia[0], vec3d_add_scaled((vec3d){diagonal, 0, 0}, offset, -mass * offset.x));
    inertia[1] = vec3d_add(inertia[1], vec3d_add_scaled((vec3d){0, diagonal, 0}, offset, -mass * offset.y));
    inertia[2] = vec3d_add(inertia[2], vec3d_add_scaled((vec3d){0, 0, diagonal}, offset, -mass * offset.z));
}

/* Sums the tetrahedra between vertex 0 and each triangle. */
static physics_shape_properties compute_hull_properties(const triangulated_hull *hull) {
    physics_shape_properties properties = {.bounds = AABB3D_EMPTY};
    for (int i = 0; i < hull->vertex_count; i++) aabb3d_include_point(&properties.bounds, hull->vertices[i]);
    const vec3d apex = hull->vertices[0];
    double vertex_weights[PHYSICS_MAX_HULL_VERTICES] = {};
    vec3d moment = {};
    for (int i = 0; i < hull->triangle_count; i++) {
        const hull_triangle *triangle = &hull->triangles[i];
        const double height = vec3d_dot(triangle->normal, vec3d_sub(hull->vertices[triangle->vertices[0]], apex));
        const double volume = triangle->area * height / 3;
        vec3d sum = {};
        for (int j = 0; j < 3; j++) {
            sum = vec3d_add(sum, vec3d_sub(hull->vertices[triangle->vertices[j]], apex));
            vertex_weights[triangle->vertices[j]] += volume / 20;
        }
        add_point_inertia(properties.inertia, sum, volume / 20);
        moment = vec3d_add_scaled(moment, sum, volume / 4);
        properties.volume += volume;
    }
    for (int i = 1; i < hull->vertex_count; i++)
        add_point_inertia(properties.inertia, vec3d_sub(hull->vertices[i], apex), vertex_weights[i]);
    const vec3d offset = vec3d_scale(moment, 1 / properties.volume);
    add_point_inertia(properties.inertia, offset, -properties.volume);
    properties.centroid = vec3d_add(apex, offset);
    return properties;
}

/* `rows` is the inertia for a mass of 1. The least eigenvalue is estimated from the characteristic polynomial. */
static double compute_inertia_padding(const vec3d rows[3]) {
    const vec3d minors = vec3d_cross(rows[1], rows[2]);
    const double minor_sum = minors.x + vec3d_cross(rows[2], rows[0]).y + vec3d_cross(rows[0], rows[1]).z;
    const double min_moment = vec3d_dot(rows[0], minors) / minor_sum,
                 max_moment = (rows[0].x + rows[1].y + rows[2].z) / 2;
    const double required =
        MAX(MIN_GYRATION_RADIUS * MIN_GYRATION_RADIUS, MIN_GYRATION_RATIO * MIN_GYRATION_RATIO * max_moment);
    return MAX(required - min_moment, 0);
}

/* The inertia is L Lᵀ by Cholesky's method, so the root of its inverse is the inverse of L. */
static factored_tensor factor_inverse_inertia(const physics_shape_properties *properties) {
    vec3d rows[3];
    for (int i = 0; i < 3; i++) rows[i] = vec3d_scale(properties->inertia[i], 1 / properties->volume);
    const double padding = compute_inertia_padding(rows);
    const double xx = sqrt(rows[0].x + padding), yx = rows[1].x / xx, zx = rows[2].x / xx;
    const double yy = sqrt(rows[1].y + padding - yx * yx), zy = (rows[2].y - zx * yx) / yy;
    const double zz = sqrt(rows[2].z + padding - zx * zx - zy * zy);
    return (factored_tensor){
        .root = {.x = vec3_make(1 / xx, -yx / (xx * yy), (yx * zy - yy * zx) / (xx * yy * zz)),
                 .y = vec3_make(0, 1 / yy, -zy / (yy * zz)),
                 .z = vec3_make(0, 0, 1 / zz)},
        .inverse_root = {.x = vec3_make(xx, yx, zx), .y = vec3_make(0, yy, zy), .z = vec3_make(0, 0, zz)}};
}

/* Sets the members that derive from the children and `properties`. */
static physics_shape *finish_solid(physics_shape *shape) {
    atomic_init(&shape->reference_count, 1);
    shape->inverse_inertia = factor_inverse_inertia(&shape->properties);
    shape->inner_radius = INFINITY;
    float squared_radius = 0;
    for (int i = 0; i < shape->child_count; i++) {
        const convex_hull *hull = &shape_get_child(shape, i)->hull;
        const vec3s origin = shape_get_child_origin(shape, i);
        shape->inner_radius = MIN(hull->inner_radius, shape->inner_radius);
        for (int j = 0; j < hull->vertex_count; j++) {
            const float squared_distance = glms_vec3_norm2(glms_vec3_add(origin, hull_get_vertex(hull, j)));
            squared_radius = MAX(squared_distance, squared_radius);
        }
    }
    shape->radius = sqrtf(squared_radius);
    return shape;
}

physics_shape *physics_shape_create_hull(const vec3s *points, int point_count) {
    triangulated_hull triangulated;
    quickhull_build(&triangulated, points, point_count);
    const physics_shape_properties properties = compute_hull_properties(&triangulated);
    convex_hull hull;
    physics_shape *shape = hull_create(&hull, &triangulated, properties.centroid, sizeof *shape);
    shape->kind = SHAPE_HULL;
    shape->hull = hull;
    shape->child_count = 1;
    shape->properties = properties;
    return finish_solid(shape);
}

physics_shape *physics_shape_create_box(aabb3d box) {
    vec3s vertices[8];
    for (int i = 0; i < COUNT_OF(vertices); i++) vertices[i] = vec3d_to_vec3s(aabb3d_get_vertex(&box, i));
    return physics_shape_create_hull(vertices, COUNT_OF(vertices));
}

static physics_shape_properties sum_properties(physics_shape *const *hulls, int hull_count) {
    physics_shape_properties sum = {.bounds = AABB3D_EMPTY};
    for (int i = 0; i < hull_count; i++) {
        const physics_shape_properties *part = &hulls[i]->properties;
        sum.bounds = aabb3d_union(sum.bounds, part->bounds);
        sum.volume += part->volume;
        sum.centroid = vec3d_add_scaled(sum.centroid, part->centroid, part->volume);
    }
    sum.centroid = vec3d_scale(sum.centroid, 1 / sum.volume);
    for (int i = 0; i < hull_count; i++) {
        const physics_shape_properties *part = &hulls[i]->properties;
        for (int row = 0; row < 3; row++) sum.inertia[row] = vec3d_add(sum.inertia[row], part->inertia[row]);
        add_point_inertia(sum.inertia, vec3d_sub(part->centroid, sum.centroid), part->volume);
    }
    return sum;
}

physics_shape *physics_shape_create_compound(physics_shape *const *hulls, int hull_count) {
    if (hull_count == 1) return physics_shape_retain(hulls[0]);
    physics_shape *shape = MEM_NEW(physics_shape, 1);
    shape->kind = SHAPE_COMPOUND;
    shape->child_count = hull_count;
    shape->children = MEM_NEW(physics_shape *, hull_count);
    shape->properties = sum_properties(hulls, hull_count);
    const vec3d centroid = shape->properties.centroid;
    wide_bvh_item *items = MEM_NEW(wide_bvh_item, hull_count);
    for (int i = 0; i < hull_count; i++) {
        shape->children[i] = physics_shape_retain(hulls[i]);
        const aabb3d bounds = hulls[i]->properties.bounds;
        items[i] = (wide_bvh_item){
            aabb_from_aabb3d((aabb3d){vec3d_sub(bounds.min, centroid), vec3d_sub(bounds.max, centroid)}), i};
    }
    wide_bvh_build(&shape->tree, items, hull_count);
    mem_free(items);
    return finish_solid(shape);
}

physics_shape *physics_shape_retain(physics_shape *shape) {
    atomic_fetch_add(&shape->reference_count, 1);
    return shape;
}

void physics_shape_release(physics_shape *shape) {
    if (!shape || atomic_fetch_sub(&shape->reference_count, 1) > 1) return;
    for (int i = 0; shape->children && i < shape->child_count; i++) physics_shape_release(shape->children[i]);
    mem_free((void *)shape->children);
    mem_free(shape->triangles);
    mem_free(shape->tree.items);
    mem_free(shape);
}

const physics_shape_properties *physics_shape_get_properties(const physics_shape *shape) {
    return &shape->properties;
}
