/* Vertical clearances between triangles, by clipping one to the vertical prism of the other. The winding is not used,
 * and one triangle of a pair may be vertical, so a model without its hidden faces still has contacts. */
#include "core/shatter/prop_contact.h"

static constexpr int SMOOTH_SIDE_COUNT = 16;
/* Meters by which a prism is narrowed, so that triangles that are side by side have no clearance. */
static constexpr double PRISM_INSET = 1e-3;
static constexpr int MAX_POLYGON_VERTICES = 12;
/* A prop that covers more cells is taken to rest on the terrain. */
static constexpr int MAX_TERRAIN_CELLS = 4096;

static constexpr prop_contact NO_CONTACT = {.kind = CONTACT_NONE};

typedef struct {
    vec3d vertices[MAX_POLYGON_VERTICES];
    int count;
} polygon;

void prop_surface_add_model(prop_surface *surface, const scene_solid *solids, const scene_model *model) {
    for (int i = 0; model && i < model->part_count; i++)
        solid_append_triangles(&solids[model->parts[i].solid], &model->parts[i].transform, SMOOTH_SIDE_COUNT,
                               &surface->triangles);
}

void prop_surface_free(prop_surface *surface) {
    mem_free(surface->triangles.items);
    box_index_free(&surface->index);
    *surface = (prop_surface){};
}

static aabb3d compute_triangle_bounds(const prop_surface *surface, int triangle) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < 3; i++)
        aabb3d_include_point(&bounds, vec3d_from_vec3s(surface->triangles.items[3 * triangle + i]));
    return bounds;
}

static void build_index(prop_surface *surface) {
    const int triangle_count = surface->triangles.count / 3;
    aabb3d *boxes = MEM_NEW(aabb3d, triangle_count);
    for (int i = 0; i < triangle_count; i++) boxes[i] = compute_triangle_bounds(surface, i);
    surface->index = box_index_create(boxes, triangle_count);
    mem_free(boxes);
}

static polygon get_triangle(const prop_surface *surface, int triangle) {
    polygon result = {.count = 3};
    for (int i = 0; i < 3; i++) result.vertices[i] = vec3d_from_vec3s(surface->triangles.items[3 * triangle + i]);
    return result;
}

/* Returns the part of `source` that is at least PRISM_INSET from `origin` along `inward`. */
static polygon clip_polygon(const polygon *source, vec3d origin, vec3d inward) {
    polygon result = {};
    for (int i = 0; i < source->count && result.count + 2 <= MAX_POLYGON_VERTICES; i++) {
        const vec3d start = source->vertices[i], end = source->vertices[(i + 1) % source->count];
        const double start_distance = vec3d_dot(vec3d_sub(start, origin), inward) - PRISM_INSET;
        const double end_distance = vec3d_dot(vec3d_sub(end, origin), inward) - PRISM_INSET;
        if (start_distance >= 0) result.vertices[result.count++] = start;
        if ((start_distance >= 0) != (end_distance >= 0))
            result.vertices[result.count++] = vec3d_lerp(start, end, start_distance / (start_distance - end_distance));
    }
    return result;
}

static void merge_contact(prop_contact *contact, prop_contact other) {
    if (other.kind < contact->kind) *contact = other;
    if (other.kind == contact->kind) contact->bounds = aabb3d_union(contact->bounds, other.bounds);
}

/* Clips `subject` to the prism of `clipper`. `subject_sign` is 1 if `subject` is the carried triangle, and else -1. */
static prop_contact find_triangle_contact(polygon subject, const polygon *clipper, int subject_sign) {
    const vec3d *vertices = clipper->vertices;
    const vec3d normal = vec3d_cross(vec3d_sub(vertices[1], vertices[0]), vec3d_sub(vertices[2], vertices[0]));
    if (fabs(normal.y) < PRISM_INSET * PRISM_INSET) return NO_CONTACT;
    for (int i = 0; i < 3 && subject.count > 0; i++) {
        const vec3d edge = vec3d_sub(vertices[(i + 1) % 3], vertices[i]);
        subject = clip_polygon(&subject, vertices[i], vec3d_normalize(vec3d_cross((vec3d){0, normal.y, 0}, edge)));
    }
    double min_clearance = INFINITY, max_clearance = -INFINITY;
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < subject.count; i++) {
        const vec3d vertex = subject.vertices[i];
        const double height = vec3d_dot(vec3d_sub(vertex, vertices[0]), normal) / normal.y;
        min_clearance = MIN(min_clearance, subject_sign * height);
        max_clearance = MAX(max_clearance, subject_sign * height);
        aabb3d_include_point(&bounds, (vec3d){vertex.x, vertex.y - height, vertex.z});
    }
    if (min_clearance > CONTACT_MAX_GAP || max_clearance < -CONTACT_TOLERANCE) return NO_CONTACT;
    if (min_clearance <= CONTACT_TOLERANCE)
        return (prop_contact){CONTACT_RESTING, aabb3d_expand(bounds, CONTACT_TOLERANCE)};
    bounds.min.y -= min_clearance;
    bounds.max.y += min_clearance;
    return (prop_contact){CONTACT_HOVERING, aabb3d_expand(bounds, CONTACT_TOLERANCE)};
}

static aabb3d extend_downward(aabb3d box) {
    box.min.y -= CONTACT_MAX_GAP;
    box.max.y += CONTACT_TOLERANCE;
    return box;
}

static prop_contact find_contact_below(const prop_surface *surface, const prop_surface *supporter_surface,
                                       index_list *candidates, int64_t *budget) {
    prop_contact contact = NO_CONTACT;
    for (int i = 0; i < surface->triangles.count / 3 && *budget >= 0; i++) {
        const aabb3d bounds = compute_triangle_bounds(surface, i);
        box_index_find_overlaps(&supporter_surface->index, extend_downward(bounds), candidates);
        *budget -= 1 + (int64_t)CONTACT_PAIR_COST * candidates->count;
        for (int candidate = 0; candidate < candidates->count; candidate++) {
            const polygon upper = get_triangle(surface, i);
            const polygon lower = get_triangle(supporter_surface, candidates->items[candidate]);
            merge_contact(&contact, find_triangle_contact(upper, &lower, 1));
            merge_contact(&contact, find_triangle_contact(lower, &upper, -1));
        }
    }
    return contact;
}

static double compute_volume(aabb3d box) {
    const vec3d size = aabb3d_get_size(aabb3d_expand(box, CONTACT_TOLERANCE));
    return size.x * size.y * size.z;
}

/* Classifies the contact of `prop` with a neighbor that has a triangle within its bounds. */
static prop_contact classify_bounds_contact(const shatter_prop *prop, const shatter_prop *supporter) {
    const aabb3d overlap = aabb3d_intersect(prop->bounds, supporter->bounds);
    const vec3d size = aabb3d_get_size(overlap);
    const aabb3d bounds = aabb3d_expand(overlap, 2 * CONTACT_TOLERANCE);
    const bool is_larger = compute_volume(supporter->bounds) > 2 * compute_volume(prop->bounds);
    if (size.y > CONTACT_TOLERANCE) return is_larger ? (prop_contact){CONTACT_MOUNTED, bounds} : NO_CONTACT;
    if (MIN(size.x, size.z) <= CONTACT_TOLERANCE) return NO_CONTACT;
    /* Two stacked models that both lack caps meet only along their boundary edges. */
    if (supporter->bounds.min.y < prop->bounds.min.y) return (prop_contact){CONTACT_HOVERING, bounds};
    return is_larger ? (prop_contact){CONTACT_HANGING, bounds} : NO_CONTACT;
}

prop_contact prop_contact_find(const shatter_prop *prop, const prop_surface *surface, const shatter_prop *supporter,
                               prop_surface *supporter_surface, int64_t *budget) {
    if (supporter_surface->triangles.count == 0) return NO_CONTACT;
    if (!supporter_surface->index.boxes) build_index(supporter_surface);
    index_list candidates = {};
    prop_contact contact = NO_CONTACT;
    if (supporter->bounds.min.y < prop->bounds.min.y - PRISM_INSET)
        contact = find_contact_below(surface, supporter_surface, &candidates, budget);
    const bool is_touching = !box_index_find_limited_overlaps(
        &supporter_surface->index, aabb3d_expand(prop->bounds, CONTACT_TOLERANCE), 0, &candidates);
    if (is_touching) merge_contact(&contact, classify_bounds_contact(prop, supporter));
    mem_free(candidates.items);
    return contact;
}

/* Returns the contact of `bounds` with a horizontal surface at `height` that spans `extent`. */
static prop_contact find_level_contact(aabb3d bounds, aabb3d extent, double height) {
    if (bounds.min.y > height + CONTACT_MAX_GAP || bounds.max.y < height) return NO_CONTACT;
    aabb3d contact = aabb3d_intersect(bounds, extent);
    if (MIN(contact.max.x - contact.min.x, contact.max.z - contact.min.z) < PRISM_INSET) return NO_CONTACT;
    contact.min.y = bounds.min.y;
    contact.max.y = MAX(height, bounds.min.y) + CONTACT_TOLERANCE;
    return (prop_contact){bounds.min.y <= height + CONTACT_TOLERANCE ? CONTACT_RESTING : CONTACT_HOVERING, contact};
}

static prop_contact find_cell_contact(aabb3d bounds, const scene_terrain *terrain, grid_cell cell) {
    const double height = terrain->wall_height;
    const aabb3d block = aabb3d_make_from_cell(cell, height);
    if (!map_is_wall(&terrain->map, cell))
        return terrain_has_floor(terrain, cell) ? find_level_contact(bounds, block, 0) : NO_CONTACT;
    if (bounds.min.y >= height - CONTACT_TOLERANCE) return find_level_contact(bounds, block, height);
    return (prop_contact){CONTACT_MOUNTED, aabb3d_intersect(aabb3d_expand(block, 2 * CONTACT_TOLERANCE), bounds)};
}

prop_contact prop_contact_find_terrain(const shatter_prop *prop, const scene_terrain *terrain) {
    const aabb3d bounds = prop->bounds, padded = aabb3d_expand(bounds, CONTACT_TOLERANCE);
    if (!terrain->has_map) return terrain->ground == GROUND_NONE ? NO_CONTACT : find_level_contact(bounds, padded, 0);
    const aabb float_bounds = aabb_from_aabb3d(padded);
    const cell_rect cells = rect_intersect(aabb_get_cell_rect(&float_bounds), terrain->map.bounds);
    if (cells.width == 0 || rect_get_area(cells) > MAX_TERRAIN_CELLS) return find_level_contact(bounds, padded, 0);
    prop_contact contact = NO_CONTACT;
    for (int i = 0; i < rect_get_area(cells); i++)
        merge_contact(&contact, find_cell_contact(bounds, terrain, rect_get_cell(cells, i)));
    return contact;
}
