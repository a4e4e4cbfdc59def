#include "render/shading/contact_set.h"

#include "core/base/index_map.h"
#include "render/geometry/instance_geometry.h"

/* The shading fades in while its radius grows between these numbers of pixels. */
static constexpr float MIN_PIXEL_RADIUS = 6;
static constexpr float FULL_PIXEL_RADIUS = 11;
/* The same for the mean radius of an object's fragments. Smaller ones are too many to bake on each frame. */
static constexpr float MIN_FRAGMENT_PIXEL_RADIUS = 10;
static constexpr float FULL_FRAGMENT_PIXEL_RADIUS = 18;
static constexpr float MAX_FOOT_HEIGHT = 0.15F; /* Meters. */
static constexpr float GROUNDED_SIDE_STRENGTH = 0.5F;
static constexpr int SMOOTH_SIDE_COUNT = 20;

static void free_decals(contact_set *set) {
    for (int i = 0; i < set->decals.count; i++) mem_free(set->decals.items[i].field.values);
    mem_free(set->decals.items);
}

void contact_set_clear(contact_set *set) {
    free_decals(set);
    screen_bins_free(&set->bins);
    mem_free(set->triangles.items);
    *set = (contact_set){};
}

static bool make_instance_field(contact_decal *decal) {
    const model_instance *instance = decal->casters->instance;
    const aabb body = aabb_transform(&instance->model->bounds, &instance->transform);
    decal->hash = decal->casters->hash;
    /* Of the hero's limbs and what it carries, only those near the floor stand on anything. */
    decal->strength =
        instance->is_hero ? 1 - glm_smoothstep(MAX_FOOT_HEIGHT, 2 * MAX_FOOT_HEIGHT, body.min.y) : instance->opacity;
    return contact_field_make(&decal->field, &body, &decal->casters->bounds);
}

static float compute_debris_strength(const view_frustum *view, const contact_decal *decal) {
    float pixel_radius_sum = 0;
    for (int i = 0; i < decal->caster_count; i++) {
        const frame_fragment *fragment = decal->casters[i].fragment;
        pixel_radius_sum += fragment->radius * frustum_compute_pixels_per_meter(view, fragment->transform.origin);
    }
    return glm_smoothstep(MIN_FRAGMENT_PIXEL_RADIUS, FULL_FRAGMENT_PIXEL_RADIUS,
                          pixel_radius_sum / (float)decal->caster_count);
}

static float find_debris_base(const contact_decal *decal) {
    float base = INFINITY;
    for (int i = 0; i < decal->caster_count; i++) {
        const frame_fragment *fragment = decal->casters[i].fragment;
        for (int k = 0; k < fragment->vertex_count && decal->casters[i].bounds.min.y < base; k++)
            base = MIN(base, transform_apply_to_point(&fragment->transform, fragment->vertices[k]).y);
    }
    return base;
}

static bool is_near_plane(const shadow_caster *caster, float base) {
    return caster->bounds.min.y <= base + CONTACT_MAX_RADIUS;
}

/* Debris shades the plane of its lowest point, as far as its intact object did. */
static bool make_debris_field(const frame_data *frame, const view_frustum *view, contact_decal *decal) {
    decal->strength = compute_debris_strength(view, decal);
    if (decal->strength == 0) return false;
    const scene_part *part = decal->casters->debris->source_part;
    aabb body = aabb_transform(&frame->solids[part->solid].bounds, &part->transform), bounds = AABB_EMPTY;
    const float lowest = find_debris_base(decal),
                base = frame->terrain->ground == GROUND_NONE ? lowest : MAX(lowest, 0.0F);
    body.max.y += base - body.min.y;
    body.min.y = base;
    for (int i = 0; i < decal->caster_count; i++) {
        const shadow_caster *caster = &decal->casters[i];
        decal->hash += caster->hash;
        if (!is_near_plane(caster, base)) continue;
        aabb_include_box(&bounds, &caster->bounds);
    }
    return contact_field_make(&decal->field, &body, &bounds);
}

static void add_decal(contact_set *set, const view_frustum *view, contact_decal decal) {
    if (!(decal.casters->instance ? make_instance_field(&decal) : make_debris_field(set->pass.frame, view, &decal)))
        return;
    const aabb *bounds = &decal.field.bounds;
    const float pixel_radius =
        decal.field.radius * frustum_compute_pixels_per_meter(view, aabb_get_closest_point(bounds, view->position));
    decal.strength *= glm_smoothstep(MIN_PIXEL_RADIUS, FULL_PIXEL_RADIUS, pixel_radius);
    const pixel_rect pixels = decal.strength > 0 ? frustum_project_aabb(view, bounds) : (pixel_rect){};
    if (pixels.width == 0) return;
    const bool is_on_ground = set->pass.frame->terrain->ground != GROUND_NONE && decal.field.base == 0;
    decal.side_strength = is_on_ground ? GROUNDED_SIDE_STRENGTH : 0;
    VEC_PUSH(set->decals, decal);
    VEC_PUSH(set->bins.rects, pixels);
}

/* Moves the values of the fields in `previous` to the equal ones in `set`. */
static void reuse_fields(contact_set *set, const contact_set *previous) {
    index_map indices = {};
    for (int i = 0; i < previous->decals.count; i++) {
        const contact_decal *decal = &previous->decals.items[i];
        if (decal->field.values && index_map_find(&indices, decal->hash) < 0)
            index_map_insert(&indices, decal->hash, i);
    }
    for (int i = 0; i < set->decals.count; i++) {
        const int index = index_map_find(&indices, set->decals.items[i].hash);
        if (index < 0) continue;
        set->decals.items[i].field.values = previous->decals.items[index].field.values;
        previous->decals.items[index].field.values = nullptr;
    }
    index_map_free(&indices);
}

void contact_set_begin(contact_set *set, const view_frustum *view, geometry_pass pass,
                       const shadow_caster_list *casters) {
    contact_set previous = {.decals = set->decals};
    set->pass = pass;
    set->decals = (typeof(set->decals)){};
    screen_bins_reset(&set->bins);
    for (int first = 0; first < casters->count;) {
        const shadow_caster *caster = &casters->items[first];
        const int count = caster->instance ? 1 : caster->debris->count;
        add_decal(set, view, (contact_decal){.casters = caster, .caster_count = count});
        first += count;
    }
    reuse_fields(set, &previous);
    free_decals(&previous);
}

static void append_instance(contact_set *set, const model_instance *instance, float max_height) {
    for (int i = 0; i < instance->model->part_count; i++) {
        const scene_part *part = &instance->model->parts[i];
        const placed_part placed = instance_geometry_place_part(set->pass.frame, instance, part);
        const bool is_water = part->material.surface == SURFACE_WATER || part->material.surface == SURFACE_PUDDLE;
        if (is_water || placed.bounds.min.y > max_height) continue;
        scene_solid posed_solid = *placed.solid;
        scene_mesh posed_mesh;
        if (posed_solid.mesh) {
            posed_mesh = *posed_solid.mesh;
            posed_mesh.vertices = instance_geometry_get_model_vertices(&set->pass, &placed);
            posed_solid.mesh = &posed_mesh;
        }
        solid_append_triangles(&posed_solid, &placed.transform, SMOOTH_SIDE_COUNT, &set->triangles);
    }
}

static void append_fragment(triangle_list *triangles, const frame_fragment *fragment) {
    for (int i = 0; i < fragment->face_count; i++) {
        const int *polygon = &fragment->indices[fragment->faces[i].first];
        for (int last = 2; last < fragment->faces[i].count; last++) {
            const int fan[] = {polygon[0], polygon[last - 1], polygon[last]};
            for (int k = 0; k < COUNT_OF(fan); k++)
                VEC_PUSH(*triangles, transform_apply_to_point(&fragment->transform, fragment->vertices[fan[k]]));
        }
    }
}

void contact_set_bake(contact_set *set, contact_decal *decal) {
    set->triangles.count = 0;
    for (int i = 0; i < decal->caster_count; i++) {
        const shadow_caster *caster = &decal->casters[i];
        if (caster->instance) {
            append_instance(set, caster->instance, decal->field.base + decal->field.radius);
        } else if (is_near_plane(caster, decal->field.base)) {
            append_fragment(&set->triangles, caster->fragment);
        }
    }
    contact_field_bake(&decal->field, &set->triangles);
}
