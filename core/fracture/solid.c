/* Builds the half-spaces or the closed mesh of a shape, and tests points against them. */
#include "core/fracture/solid.h"

#include "core/fracture/cavities.h"
#include "core/fracture/mesh_query.h"
#include "core/fracture/shells.h"
#include "core/scene/lathe_profile.h"

static constexpr double BOUNDARY_EPSILON = 1e-6; /* Fraction of the diameter. */
static constexpr double MIN_VOLUME = 1e-9;       /* Fraction of the diameter cubed. */
/* Fraction of a profile's diagonal: the rounding error of collinear points. */
static constexpr double CONVEXITY_EPSILON = 1e-9;

/* A convex solid in the local space of its shape. */
typedef struct {
    VEC(solid_face) faces;
    aabb3d bounds;
    double volume;
} local_solid;

static void add_face(local_solid *local, vec3d normal, vec3d point, int side) {
    VEC_PUSH(local->faces, (solid_face){normal, vec3d_dot(normal, point), side, local->faces.count});
}

static void add_block_faces(local_solid *local, bool is_wedge) {
    const double slope = is_wedge ? 0.5 : 0;
    local->bounds = (aabb3d){{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
    local->volume = 1 - slope;
    if (!is_wedge) add_face(local, (vec3d){0, 1, 0}, local->bounds.max, -1);
    add_face(local, (vec3d){0, 0, 1}, local->bounds.max, -1);
    add_face(local, (vec3d){1, slope, 0}, (vec3d){0.5, 0, 0}, -1);
    add_face(local, (vec3d){0, 0, -1}, local->bounds.min, -1);
    add_face(local, (vec3d){-1, slope, 0}, local->bounds.min, -1);
    add_face(local, (vec3d){0, -1, 0}, local->bounds.min, -1);
}

/* Returns true if the line of a segment supports the cross-section on both sides of the axis. */
static bool is_supporting_line(const lathe_profile *profile, profile_point from, profile_point to, double tolerance) {
    const vec3d outward = vec3d_normalize((vec3d){to.height - from.height, from.radius - to.radius, 0});
    for (int i = 0; i < profile->count; i++) {
        const profile_point point = profile->items[i];
        if (fabs(outward.x) * point.radius - outward.x * from.radius + outward.y * (point.height - from.height) >
            tolerance)
            return false;
    }
    return true;
}

static void add_band(local_solid *local, profile_point from, profile_point to, int side_count) {
    const double rise = to.height - from.height, inward = from.radius - to.radius;
    if (rise == 0) {
        add_face(local, (vec3d){0, inward, 0}, (vec3d){0, from.height, 0}, -1);
        return;
    }
    const double apothem = scalar_cos(TAU / 2 / side_count);
    for (int side = 0; side < side_count; side++) {
        const vec3d outward = vec3d_from_yaw((side + 0.5) * TAU / side_count);
        add_face(local, (vec3d){outward.x * rise, inward * apothem, outward.z * rise},
                 vec3d_add_scaled((vec3d){0, from.height, 0}, outward, from.radius * apothem), side);
    }
}

/* Adds the faces of a solid of revolution. Returns true if it is convex. */
static bool add_revolved_faces(local_solid *local, const scene_solid *shape, int side_count) {
    const lathe_profile profile = lathe_profile_create(shape, side_count);
    local->bounds = AABB3D_EMPTY;
    for (int i = 0; i < profile.count; i++) {
        const profile_point to = profile.items[i];
        aabb3d_include_point(&local->bounds, (vec3d){to.radius, to.height, to.radius});
        aabb3d_include_point(&local->bounds, (vec3d){-to.radius, to.height, -to.radius});
    }
    local->volume = lathe_profile_sum_frustum_volumes(&profile) * side_count * scalar_sin(TAU / side_count) / 6;
    const double tolerance = CONVEXITY_EPSILON * aabb3d_compute_diagonal(&local->bounds);
    bool is_convex = true;
    for (int i = 1; i < profile.count && is_convex; i++) {
        const profile_point from = profile.items[i - 1], to = profile.items[i];
        if (from.radius == 0 && to.radius == 0) continue;
        is_convex = is_supporting_line(&profile, from, to, tolerance);
        add_band(local, from, to, side_count);
    }
    mem_free(profile.items);
    return is_convex;
}

static void compute_bounds(shatter_solid *solid) {
    solid->bounds = AABB3D_EMPTY;
    for (int i = 0; i < 8; i++) aabb3d_include_point(&solid->bounds, solid->box_vertices[i]);
    solid->center = vec3d_lerp(solid->box_vertices[0], solid->box_vertices[7], 0.5);
    solid->diameter = aabb3d_compute_diagonal(&solid->bounds);
}

static void transform_to_object_space(shatter_solid *solid, const local_solid *local,
                                      const affine_transform *to_object) {
    vec3d axes[3] = {vec3d_from_vec3s(to_object->x), vec3d_from_vec3s(to_object->y), vec3d_from_vec3s(to_object->z)};
    const double determinant = vec3d_dot(axes[0], vec3d_cross(axes[1], axes[2]));
    /* Every shape is symmetric in z, so negating that axis removes a reflection without moving the solid. */
    if (determinant < 0) axes[2] = vec3d_scale(axes[2], -1);
    const vec3d cofactors[3] = {vec3d_cross(axes[1], axes[2]), vec3d_cross(axes[2], axes[0]),
                                vec3d_cross(axes[0], axes[1])};
    const vec3d origin = vec3d_from_vec3s(to_object->origin);
    solid->volume = local->volume * fabs(determinant);
    for (int i = 0; i < 8; i++)
        solid->box_vertices[i] = vec3d_add(origin, vec3d_from_basis(axes, aabb3d_get_vertex(&local->bounds, i)));
    compute_bounds(solid);
    solid->faces = local->faces.items;
    solid->face_count = local->faces.count;
    for (int i = 0; i < solid->face_count; i++) {
        solid_face *face = &solid->faces[i];
        const vec3d plane_point = vec3d_scale(face->normal, face->offset / vec3d_length_squared(face->normal));
        face->normal = vec3d_normalize(vec3d_from_basis(cofactors, face->normal));
        face->offset = vec3d_dot(face->normal, vec3d_add(origin, vec3d_from_basis(axes, plane_point)));
    }
}

static solid_classification reject_if_degenerate(shatter_solid *solid, solid_classification classification) {
    if (solid->volume > MIN_VOLUME * solid->diameter * solid->diameter * solid->diameter) return classification;
    solid_free(solid);
    return SOLID_DEGENERATE;
}

static void set_box(shatter_solid *solid, const aabb3d *box) {
    for (int i = 0; i < 8; i++) solid->box_vertices[i] = aabb3d_get_vertex(box, i);
    compute_bounds(solid);
}

/* Takes the memory of `mesh`, whose shells are closed and face out of the solid. */
static solid_classification build_from_closed_mesh(shatter_solid *solid, editable_mesh *mesh, bool may_overlap) {
    *solid = (shatter_solid){.surface = closed_mesh_create(mesh)};
    solid->surface.may_overlap = may_overlap;
    solid->volume = closed_mesh_compute_volume(&solid->surface);
    set_box(solid, &solid->surface.bvh.nodes[0].bounds);
    return reject_if_degenerate(solid, SOLID_CONCAVE);
}

/* Takes the memory of `mesh`, which is closed and needs no repair. */
static solid_classification build_from_unlabeled_mesh(shatter_solid *solid, editable_mesh *mesh) {
    shells_label_components(mesh, WINDING_KEEP);
    cavities_classify_shells(mesh);
    return build_from_closed_mesh(solid, mesh, mesh->shell_count > 1);
}

solid_classification solid_build_from_repaired_mesh(shatter_solid *solid, const repaired_mesh *repaired,
                                                    const affine_transform *to_object) {
    editable_mesh mesh = editable_mesh_clone(&repaired->mesh);
    editable_mesh_transform(&mesh, to_object);
    return build_from_closed_mesh(solid, &mesh, repaired->may_overlap);
}

solid_classification solid_build_from_mesh(shatter_solid *solid, editable_mesh mesh, double thickness,
                                           const affine_transform *to_object) {
    repaired_mesh repaired = mesh_repair_run(mesh, thickness);
    const solid_classification classification = solid_build_from_repaired_mesh(solid, &repaired, to_object);
    editable_mesh_free(&repaired.mesh);
    return classification;
}

static int get_side_count(const scene_solid *shape) {
    return shape->side_count > 0 ? shape->side_count : SOLID_SMOOTH_SIDE_COUNT;
}

editable_mesh solid_create_revolved_mesh(const scene_solid *shape) {
    const int side_count = get_side_count(shape);
    const lathe_profile profile = lathe_profile_create(shape, side_count);
    scene_vertex *vertices = MEM_NEW(scene_vertex, profile.count * side_count);
    VEC(int) indices = {};
    for (int i = 0; i < profile.count * side_count; i++) {
        const profile_point point = profile.items[i / side_count];
        const vec3d outward = vec3d_from_yaw(i % side_count * TAU / side_count);
        vertices[i].position = lathe_profile_revolve_point(point, outward);
        const int next = i - i % side_count + (i + 1) % side_count;
        const int quad[] = {i - side_count, next - side_count, next, i - side_count, next, i};
        for (int vertex = 0; vertex < COUNT_OF(quad) && i >= side_count; vertex++) VEC_PUSH(indices, quad[vertex]);
    }
    const editable_mesh mesh = editable_mesh_create(
        &(scene_mesh){vertices, indices.items, profile.count * side_count, .triangle_count = indices.count / 3});
    mem_free(profile.items);
    mem_free(vertices);
    mem_free(indices.items);
    return mesh;
}

solid_classification solid_build(shatter_solid *solid, const scene_solid *shape, const affine_transform *to_object) {
    if (shape->kind == SOLID_MESH) return solid_build_from_mesh(solid, editable_mesh_create(shape->mesh), 0, to_object);
    *solid = (shatter_solid){.fills_box = shape->kind == SOLID_BOX};
    local_solid local = {};
    bool is_convex = true;
    if (shape->kind == SOLID_BOX || shape->kind == SOLID_WEDGE) {
        add_block_faces(&local, shape->kind == SOLID_WEDGE);
    } else {
        solid->side_count = get_side_count(shape);
        is_convex = add_revolved_faces(&local, shape, solid->side_count);
    }
    if (!is_convex) {
        mem_free(local.faces.items);
        editable_mesh mesh = solid_create_revolved_mesh(shape);
        editable_mesh_transform(&mesh, to_object);
        return build_from_unlabeled_mesh(solid, &mesh);
    }
    transform_to_object_space(solid, &local, to_object);
    return reject_if_degenerate(solid, SOLID_CONVEX);
}

static solid_classification build_from_convex_piece(shatter_solid *solid, const shatter_piece *piece) {
    *solid = (shatter_solid){
        .faces = MEM_NEW(solid_face, piece->face_count), .face_count = piece->face_count, .volume = piece->volume};
    aabb3d box = AABB3D_EMPTY;
    for (int i = 0; i < piece->face_count; i++) {
        const scene_face *face = &piece->faces[i];
        const vec3d normal = vec3d_normalize(vec3d_from_vec3s(face->normal));
        solid->faces[i] = (solid_face){normal, -INFINITY, -1, face->source_face};
        for (int k = 0; k < face->count; k++) {
            const vec3d vertex = piece_get_face_vertex(piece, face, k);
            solid->faces[i].offset = MAX(solid->faces[i].offset, vec3d_dot(normal, vertex));
            aabb3d_include_point(&box, vertex);
        }
    }
    set_box(solid, &box);
    solid->center = piece->centroid;
    return reject_if_degenerate(solid, SOLID_CONVEX);
}

solid_classification solid_build_from_piece(shatter_solid *solid, const shatter_piece *piece) {
    if (piece_is_convex(piece)) return build_from_convex_piece(solid, piece);
    editable_mesh mesh = editable_mesh_create_from_piece(piece);
    return build_from_unlabeled_mesh(solid, &mesh);
}

void solid_free(shatter_solid *solid) {
    mem_free(solid->faces);
    closed_mesh_free(&solid->surface);
    *solid = (shatter_solid){};
}

static void *move_array(mem_arena *arena, void *items, int count, size_t size) {
    void *copy = count > 0 ? arena_copy(arena, items, (size_t)count, size) : nullptr;
    mem_free(items);
    return copy;
}

void solid_move_to_arena(shatter_solid *solid, mem_arena *arena) {
    closed_mesh *surface = &solid->surface;
    solid->faces = move_array(arena, solid->faces, solid->face_count, sizeof(solid_face));
    surface->vertices = move_array(arena, surface->vertices, surface->vertex_count, sizeof(vec3d));
    surface->triangles = move_array(arena, surface->triangles, surface->triangle_count, sizeof(mesh_triangle));
    surface->bvh.nodes = move_array(arena, surface->bvh.nodes, surface->bvh.node_count, sizeof(bvh_node));
}

bool solid_contains_point(const shatter_solid *solid, vec3d point) {
    if (!solid_is_convex(solid))
        return mesh_query_cast_ray(&solid->surface, point, 0, &(int){}).starts_inside ||
               mesh_query_find_closest_point(&solid->surface, point, BOUNDARY_EPSILON * solid->diameter, &point) >= 0;
    for (int i = 0; i < solid->face_count; i++)
        if (!(vec3d_dot(solid->faces[i].normal, point) <= solid->faces[i].offset + BOUNDARY_EPSILON * solid->diameter))
            return false;
    return true;
}

vec3d solid_clamp_point(const shatter_solid *solid, vec3d point) {
    if (!solid_is_convex(solid)) {
        if (!solid_contains_point(solid, point))
            mesh_query_find_closest_point(&solid->surface, point, INFINITY, &point);
        return point;
    }
    const vec3d direction = vec3d_sub(point, solid->center);
    double fraction = 1;
    for (int i = 0; i < solid->face_count; i++) {
        const solid_face *face = &solid->faces[i];
        const double face_distance = face->offset - vec3d_dot(face->normal, solid->center);
        const double projection = vec3d_dot(face->normal, direction);
        if (projection * fraction > face_distance) fraction = face_distance / projection;
    }
    return vec3d_add_scaled(solid->center, direction, fraction);
}

vec3d solid_interpolate_box_point(const shatter_solid *solid, vec3d fractions) {
    const vec3d *box = solid->box_vertices;
    const vec3d edges[3] = {vec3d_sub(box[1], box[0]), vec3d_sub(box[2], box[0]), vec3d_sub(box[4], box[0])};
    return vec3d_add(box[0], vec3d_from_basis(edges, fractions));
}
