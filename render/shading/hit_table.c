#include "render/shading/hit_table.h"

#include "render/trace/traced_frame.h"

static constexpr int VIEW_SIZE = 256; /* Meters. Surfaces outside a view are only less accurate. */
static constexpr float MAX_DISTANCE = 1e4F;

static view_frustum make_orthographic_view(vec3s position, vec3s direction, int size, float focal_length) {
    view_frustum view = {.position = position,
                         .is_orthographic = true,
                         .focal_length = focal_length,
                         .center = {{(float)size / 2, (float)size / 2}},
                         .width = size,
                         .height = size,
                         .near = -FLT_MAX,
                         .far = FLT_MAX};
    frustum_set_direction(&view, direction);
    frustum_update_planes(&view);
    return view;
}

void hit_table_begin(hit_table *table, const ray_scene *scene, surface_inputs inputs) {
    constexpr float WORLD_VIEW_FOCAL_LENGTH = 1e-9F;
    const vec3s focus = frustum_get_focus(inputs.view, &inputs.frame->camera);
    table->scene = scene;
    for (int i = 0; i < HIT_VIEW_COUNT; i++)
        table->views[i] = make_orthographic_view(focus, frustum_get_cube_direction(i), VIEW_SIZE, 1);
    const view_frustum world_view = make_orthographic_view(focus, vec3_make(0, -1, 0), 1, WORLD_VIEW_FOCAL_LENGTH);
    light_culler_begin(&table->lights, inputs.frame, &world_view);
    draw_list_reset(&table->draws, (cell_rect){});
    inputs.draws = &table->draws;
    surface_table_reset(&table->surfaces, inputs);
    table->source_numbers.count = 0;
    for (int i = 0; i < HIT_VIEW_COUNT * scene->list.sources.count; i++) VEC_PUSH(table->source_numbers, 0);
    index_map_free(&table->ids);
    table->ids = (index_map){};
}

void hit_table_free(hit_table *table) {
    draw_list_free(&table->draws);
    surface_table_free(&table->surfaces);
    light_culler_free(&table->lights);
    mem_free(table->source_numbers.items);
    index_map_free(&table->ids);
}

/* The source of `primitive` is an index among the ray sources, or one of the terrain's values. */
static uint32_t intern_primitive(hit_table *table, draw_primitive primitive, int view_index) {
    const int source_key = HIT_VIEW_COUNT * primitive.source + view_index;
    const uint64_t key = hash_add(0, (uint64_t)(uint32_t)source_key << 32 | (uint32_t)primitive.index);
    const int known_id = index_map_find(&table->ids, key);
    if (known_id >= 0) return (uint32_t)known_id;
    if (primitive.source >= 0) {
        int *number = &table->source_numbers.items[source_key];
        if (*number == 0)
            *number = 1 + VEC_PUSH(table->draws.sources, table->scene->list.sources.items[primitive.source].draw);
        primitive.source = *number - 1;
    }
    const uint32_t id = draw_list_add_primitive(&table->draws, primitive.source, primitive.index);
    index_map_insert(&table->ids, key, (int)id);
    table->surfaces.inputs.view = &table->views[view_index];
    surface_table_create_record(&table->surfaces, id);
    return id;
}

/* `normal` faces either way. */
static void set_surface(hit_table *table, draw_primitive primitive, vec3s normal, reflection_hit *hit) {
    const vec3s size = glms_vec3_abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const int view_index = 2 * axis + ((normal.raw[axis] > 0) != (glms_vec3_dot(normal, hit->direction) > 0));
    const vec3s projected = frustum_project_point(&table->views[view_index], hit->position);
    hit->id = intern_primitive(table, primitive, view_index);
    hit->pixel = (vec2s){{projected.x, projected.y}};
}

static void set_triangle(hit_table *table, ray_hit found, reflection_hit *hit) {
    const ray_source *source = &table->scene->list.sources.items[found.source];
    const int *indices = &source->indices[3 * found.triangle];
    vec3s edges[2];
    for (int i = 0; i < 2; i++)
        edges[i] =
            transform_apply_to_vector(&source->transform, glms_vec3_sub(ray_source_get_position(source, indices[i + 1]),
                                                                        ray_source_get_position(source, indices[0])));
    draw_primitive primitive = source->primitives ? source->primitives[found.triangle]
                                                  : (draw_primitive){0, source->first_triangle + found.triangle};
    if (primitive.source == 0) primitive.source = found.source;
    set_surface(table, primitive, glms_vec3_cross(edges[0], edges[1]), hit);
}

static scene_ground find_ground(const frame_data *frame, vec3s position) {
    if (!frame->terrain->has_map && !frame->fog.enabled) return frame->terrain->ground;
    const grid_cell cell = point_to_cell(vec3_to_ground_point(position));
    grid_cell source;
    /* Where the fog hides whether there is ground, any will do: the fog stage leaves it black. */
    if (frame->fog.enabled && !known_terrain_find_ground_cell(frame, cell, &source)) return GROUND_DIRT;
    return known_terrain_get_ground(frame, cell);
}

/* `hit` has its direction, and its origin as `position`. The ground is a plane that is not in the BVH. */
static void resolve_hit(hit_table *table, ray_hit found, reflection_hit *hit) {
    const vec3s origin = hit->position;
    const float ground_distance = -origin.y / hit->direction.y;
    if (origin.y > 0 && ground_distance > 0 && ground_distance < found.distance) {
        const vec3s position = glms_vec3_add(origin, glms_vec3_scale(hit->direction, ground_distance));
        const scene_ground ground = find_ground(table->surfaces.inputs.frame, position);
        if (ground != GROUND_NONE) {
            hit->position = (vec3s){{position.x, 0, position.z}};
            hit->distance = ground_distance;
            set_surface(table, (draw_primitive){DRAW_SOURCE_GROUND, (int)ground}, vec3_make(0, 1, 0), hit);
            return;
        }
    }
    hit->distance = found.distance;
    if (found.source < 0) return;
    hit->position = glms_vec3_add(origin, glms_vec3_scale(hit->direction, found.distance));
    set_triangle(table, found, hit);
}

float hit_table_compute_lobe_radius(float roughness) {
    constexpr float RADIUS_PER_ALPHA = 1.2F; /* The disc then has most of the GGX distribution. */
    return RADIUS_PER_ALPHA * MAX(roughness * roughness - MAX_MIRROR_ROUGHNESS * MAX_MIRROR_ROUGHNESS, 0.0F);
}

/* A ray that would enter the surface is reflected by its face as well. */
static vec3s sample_direction(const reflector_point *point, const disc_sample *sample) {
    const light_receiver *receiver = &point->receiver;
    const float radius = hit_table_compute_lobe_radius(point->roughness);
    vec3s normal = receiver->normal;
    if (radius > 0) {
        const vec3s tangent = glms_vec3_normalize(glms_vec3_cross(normal, SAMPLE_TANGENT_POLE));
        const vec3s slope = glms_vec3_add(glms_vec3_scale(tangent, sample->x),
                                          glms_vec3_scale(glms_vec3_cross(normal, tangent), sample->y));
        normal = glms_vec3_add(normal, glms_vec3_scale(slope, radius));
    }
    const float projection = glms_vec3_dot(normal, point->to_viewer) / (glms_vec3_norm2(normal) + FLT_MIN);
    const vec3s direction = glms_vec3_sub(glms_vec3_scale(normal, 2 * projection), point->to_viewer);
    const float elevation = glms_vec3_dot(direction, receiver->face_normal);
    return glms_vec3_sub(direction, glms_vec3_scale(receiver->face_normal, 2 * MIN(elevation, 0.0F)));
}

void hit_table_trace_reflections(hit_table *table, const reflector_point *points, int count, int pattern_size,
                                 reflection_hit *hits) {
    const disc_sample *pattern = sample_pattern_get_disc(pattern_size);
    for (int first = 0; first < count; first += RAY_PACKET_SIZE) {
        const int lane_count = MIN(RAY_PACKET_SIZE, count - first);
        traced_rays rays = traced_rays_make();
        for (int lane = 0; lane < lane_count; lane++) {
            const reflector_point *point = &points[first + lane];
            const light_receiver *receiver = &point->receiver;
            reflection_hit *hit = &hits[first + lane];
            *hit = (reflection_hit){
                .position = light_tracer_offset_origin(receiver->position, receiver->face_normal, receiver->pixel_size),
                .direction = sample_direction(point, &pattern[receiver->first_sample])};
            traced_rays_set(&rays, lane, hit->position, hit->direction, MAX_DISTANCE, receiver->first_sample);
        }
        ray_hit found[RAY_PACKET_SIZE];
        ray_scene_find_hits(table->scene, &(ray_query){.kind = RAY_REFLECTION}, &rays, found);
        for (int lane = 0; lane < lane_count; lane++) resolve_hit(table, found[lane], &hits[first + lane]);
    }
}
