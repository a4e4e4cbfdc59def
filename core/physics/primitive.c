/* Enumeration of convex parts, and the suppression of their internal edges. */
#include "core/physics/primitive.h"

/* The sine of the angle by which a normal may lean over an internal edge. */
static constexpr float INTERNAL_EDGE_TOLERANCE = 2e-3F;
/* In meters. A surface contact may be this much deeper than the internal edge that it replaces. */
static constexpr float SURFACE_DEPTH_TOLERANCE = 0.01F;
/* Vertices this close to the support plane, in meters, are part of the support feature. */
static constexpr float SUPPORT_TOLERANCE = 1e-4F;
/* Bounds the cells that are visited, far beyond any grid. */
static constexpr double MAX_CELL_COORDINATE = 1e6;

static const grid_cell side_offsets[4] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

typedef struct {
    physics_world *world;
    primitive_pair pair;
    vec3d center; /* The origin of hull B, in the frame of body A. */
    aabb3d bounds;
    primitive_callback *callback;
    void *context;
} primitive_visitor;

static void visit_hull(primitive_visitor *visitor, const convex_hull *hull, vec3d origin) {
    visitor->pair.hulls.a = hull;
    visitor->pair.hulls.b_to_a.origin = vec3d_to_vec3s(vec3d_sub(visitor->center, origin));
    visitor->callback(visitor->context, &visitor->pair);
}

/* The ground is a half-space: a square with one plane and no edges. */
static void visit_ground(primitive_visitor *visitor) {
    static const float planes[4][PHYSICS_MAX_LANES] = {{}, {1, 1, 1, 1, 1, 1, 1, 1}};
    static const hull_polygon polygon = {0, 4};
    static const uint8_t polygon_vertices[] = {0, 1, 2, 3};
    const physics_settings *settings = &visitor->world->settings;
    if (!settings->has_ground || visitor->bounds.min.y > settings->ground_height) return;
    const vec3d size = aabb3d_get_size(visitor->bounds);
    const float r = (float)(size.x + size.z);
    const float vertices[3][PHYSICS_MAX_LANES] = {{r, r, -r, -r, -r, -r, -r, -r}, {}, {r, -r, -r, r, r, r, r, r}};
    const convex_hull hull = {.vertices = (const float *)vertices,
                              .planes = (const float *)planes,
                              .polygons = &polygon,
                              .polygon_vertices = polygon_vertices,
                              .vertex_count = 4,
                              .face_count = 1,
                              .vertex_stride = PHYSICS_MAX_LANES,
                              .face_stride = PHYSICS_MAX_LANES};
    visit_hull(visitor, &hull, (vec3d){visitor->center.x, settings->ground_height, visitor->center.z});
}

static bool is_wall(const physics_grid *grid, grid_cell cell) {
    return rect_contains_cell(grid->bounds, cell) && grid->walls[rect_get_cell_index(grid->bounds, cell)];
}

static grid_cell get_clamped_cell(vec3d point) {
    return point_to_cell((ground_point){CLAMP(point.x, -MAX_CELL_COORDINATE, MAX_CELL_COORDINATE),
                                        CLAMP(point.z, -MAX_CELL_COORDINATE, MAX_CELL_COORDINATE)});
}

static void visit_cells(primitive_visitor *visitor) {
    const physics_grid *grid = &visitor->world->grid;
    if (!grid->walls || visitor->bounds.min.y > grid->height) return;
    const grid_cell min = get_clamped_cell(visitor->bounds.min), max = get_clamped_cell(visitor->bounds.max);
    /* A wall has no bottom, so the box follows a body that is far below its top. */
    const double y = MIN(grid->height - TERRAIN_BOX_DEPTH / 2, visitor->center.y);
    visitor->pair.is_cell = true;
    for (int z = min.z; z <= max.z; z++) {
        for (int x = min.x; x <= max.x; x++) {
            if (!is_wall(grid, (grid_cell){x, z})) continue;
            visitor->pair.closed_sides = 0;
            for (int i = 0; i < COUNT_OF(side_offsets); i++)
                if (is_wall(grid, (grid_cell){x + side_offsets[i].x, z + side_offsets[i].z}))
                    visitor->pair.closed_sides |= 1U << i;
            visit_hull(visitor, &visitor->world->terrain_box->hull, (vec3d){x, y, z});
        }
    }
}

static void visit_shape(primitive_visitor *visitor, const physics_shape *shape) {
    if (shape->kind == SHAPE_HULL) {
        visit_hull(visitor, &shape->hull, (vec3d){});
        return;
    }
    index_list *parts = &visitor->world->primitives;
    const aabb bounds = aabb_from_aabb3d(visitor->bounds);
    parts->count = 0;
    visitor->world->kernel->query_bvh(&shape->tree, &bounds, parts);
    for (int i = 0; i < parts->count; i++) {
        const int part = parts->items[i];
        if (shape->kind == SHAPE_COMPOUND) {
            visit_hull(visitor, &shape->children[part]->hull, vec3d_from_vec3s(shape_get_child_origin(shape, part)));
            continue;
        }
        triangle_hull triangle;
        visitor->pair.triangle = &shape->triangles[part];
        hull_init_triangle(&triangle, visitor->pair.triangle->vertices);
        visit_hull(visitor, &triangle.hull, vec3d_from_vec3s(visitor->pair.triangle->vertices[0]));
    }
}

void primitive_visit_pairs(physics_world *world, int a, const rigid_body *b, vec3s displacement, float margin,
                           primitive_callback *callback, void *context) {
    const rigid_body *body_a = &world->bodies.items[a];
    affine_transform rotation = body_compute_relative_transform(body_a, b);
    rotation.origin = (vec3s){};
    const vec3d position = transform_apply_transpose_to_vec3d(&body_a->basis, vec3d_sub(b->position, body_a->position));
    const vec3s local_displacement = transform_apply_transpose(&body_a->basis, displacement);
    for (int child = 0; child < b->shape->child_count; child++) {
        const convex_hull *hull = &shape_get_child(b->shape, child)->hull;
        const vec3s offset = transform_apply_to_vector(&rotation, shape_get_child_origin(b->shape, child));
        const vec3d center = vec3d_add(position, vec3d_from_vec3s(offset));
        const aabb bounds = aabb_sweep(world->kernel->compute_bounds(hull, &rotation), local_displacement, margin);
        primitive_visitor visitor = {.world = world,
                                     .pair = {.hulls = {.b = hull, .b_to_a = rotation}, .center_b = offset},
                                     .center = center,
                                     .bounds = aabb3d_make_translated(bounds, center),
                                     .callback = callback,
                                     .context = context};
        if (a == GROUND_BODY)
            visit_ground(&visitor);
        else if (a == GRID_BODY)
            visit_cells(&visitor);
        else
            visit_shape(&visitor, body_a->shape);
    }
}

/* Returns true if a neighbor of the triangle reaches farther along `normal` than the triangle does. */
static bool is_triangle_edge_hidden(const primitive_pair *pair, vec3s normal) {
    float projections[3];
    for (int i = 0; i < 3; i++) projections[i] = glms_vec3_dot(normal, hull_get_vertex(pair->hulls.a, i));
    const float support = MAX(MAX(projections[0], projections[1]), projections[2]) - SUPPORT_TOLERANCE;
    for (int i = 0; i < 3; i++)
        if (MAX(projections[i], projections[(i + 1) % 3]) >= support &&
            glms_vec3_dot(normal, pair->triangle->neighbor_directions[i]) > INTERNAL_EDGE_TOLERANCE)
            return true;
    return false;
}

static bool is_cell_side_closed(const primitive_pair *pair, vec3s normal) {
    for (int i = 0; i < COUNT_OF(side_offsets); i++)
        if (pair->closed_sides >> i & 1 &&
            normal.x * (float)side_offsets[i].x + normal.z * (float)side_offsets[i].z > INTERNAL_EDGE_TOLERANCE)
            return true;
    return normal.y < -1 + INTERNAL_EDGE_TOLERANCE;
}

static separating_axis compute_face_axis(const physics_kernel *kernel, const hull_pair *hulls, int face) {
    const vec3s normal = hull_get_normal(hulls->a, face);
    return (separating_axis){normal, kernel->compute_separation(hulls, normal)};
}

/* Returns the open face of the cell that separates it most from hull B. */
static int find_open_face(const physics_kernel *kernel, const primitive_pair *pair) {
    int best_face = 0;
    float best_separation = -INFINITY;
    for (int face = 0; face < pair->hulls.a->face_count; face++) {
        if (is_cell_side_closed(pair, hull_get_normal(pair->hulls.a, face))) continue;
        const float separation = compute_face_axis(kernel, &pair->hulls, face).separation;
        best_face = separation > best_separation ? face : best_face;
        best_separation = MAX(separation, best_separation);
    }
    return best_face;
}

static bool is_center_inside(const hull_pair *hulls) {
    for (int face = 0; face < hulls->a->face_count; face++)
        if (hull_compute_plane_distance(hulls->a, face, hulls->b_to_a.origin) > 0) return false;
    return true;
}

/* Computes the contact with `face` of A, in place of the contact along `hidden_axis`. */
static void compute_surface_patch(const physics_kernel *kernel, const primitive_pair *pair, int face,
                                  separating_axis hidden_axis, float margin, contact_patch *patch) {
    const separating_axis axis = compute_face_axis(kernel, &pair->hulls, face);
    patch->point_count = 0;
    if (axis.separation > margin) return;
    const int face_b = kernel->find_support_face(
        pair->hulls.b, transform_apply_transpose(&pair->hulls.b_to_a, glms_vec3_negate(axis.normal)));
    const float min_separation =
        is_center_inside(&pair->hulls) ? -INFINITY : MIN(hidden_axis.separation, 0.0F) - SURFACE_DEPTH_TOLERANCE;
    kernel->compute_patch(patch, &pair->hulls, &(closest_features){axis, face, face_b}, min_separation, margin);
}

void primitive_compute_patch(const physics_kernel *kernel, const primitive_pair *pair, const closest_features *features,
                             float margin, contact_patch *patch) {
    constexpr float PARALLEL_COSINE = 0.99999F;
    const hull_pair *hulls = &pair->hulls;
    const separating_axis axis = features->axis;
    int face_a = features->face_a;
    if (pair->triangle) {
        /* A hull leaves a triangle by the side that its center is on. */
        const int near_face = hull_compute_plane_distance(hulls->a, 0, hulls->b_to_a.origin) < 0;
        const float alignment = glms_vec3_dot(axis.normal, hull_get_normal(hulls->a, near_face));
        const bool is_center_behind = alignment < -PARALLEL_COSINE;
        if (alignment < PARALLEL_COSINE && (is_center_behind || is_triangle_edge_hidden(pair, axis.normal))) {
            compute_surface_patch(kernel, pair, near_face, axis, margin, patch);
            return;
        }
        face_a = alignment >= 0 ? near_face : 1 - near_face;
    } else if (pair->is_cell && is_cell_side_closed(pair, axis.normal)) {
        compute_surface_patch(kernel, pair, find_open_face(kernel, pair), axis, margin, patch);
        return;
    }
    kernel->compute_patch(patch, hulls, &(closest_features){axis, face_a, features->face_b}, -INFINITY, margin);
    if (patch->point_count > 0 || axis.separation > 0) return;

    /* The faces miss each other although the hulls overlap, as a deeply buried hull's can. */
    const vec3s local_normal = transform_apply_transpose(&hulls->b_to_a, axis.normal);
    vec3s deepest = hull_get_vertex(hulls->b, 0);
    for (int i = 1; i < hulls->b->vertex_count; i++)
        if (glms_vec3_dot(hull_get_vertex(hulls->b, i), local_normal) < glms_vec3_dot(deepest, local_normal))
            deepest = hull_get_vertex(hulls->b, i);
    patch->points[patch->point_count++] =
        (contact_point){transform_apply_to_point(&hulls->b_to_a, deepest), axis.separation};
}
