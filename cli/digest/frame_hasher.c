/* Hashes each member of frame_data, with a cache of fragment mesh hashes. */
#include "cli/digest/frame_hasher.h"

struct fragment_cache_entry {
    uint64_t geometry_key, hash;
};

/* The renderer reads sight blockers and room texels at most this many cells outside the known region and the cone. */
static constexpr int FOG_READ_MARGIN = 2;

ASSERT_MEMBERS(frame_font, 0, 0);
frame_hasher frame_hasher_create(const loaded_scenario *scenario) {
    hash_stream font = {};
    hash_write_bytes(&font, scenario->font.bytes, scenario->font.size);
    return (frame_hasher){
        .scenario = scenario, .scene = {.solids = scenario->solids.items}, .font_hash = hash_stream_flush(&font)};
}

void frame_hasher_free(frame_hasher *hasher) {
    scene_hasher_free(&hasher->scene);
    mem_free(hasher->fragments.items);
}

/* The seed and the time drive the procedural patterns and the particles. */
static uint64_t hash_seed(const frame_data *frame) {
    return hash_add_number(frame->seed, frame->seconds);
}

/* `follows_hero` is not hashed: it changes only with the camera mode, which also moves `position`. */
ASSERT_MEMBERS(frame_camera, 0, {}, {}, 0, {}, 0, 0, 0, 0, 0);
static uint64_t hash_camera(const frame_camera *camera, image_size size) {
    hash_stream stream = {};
    hash_write_u32(&stream, camera->projection);
    hash_write_vec3(&stream, camera->position);
    hash_write_vec3(&stream, camera->target);
    hash_write_float(&stream, camera->fov);
    hash_write_aabb(&stream, &camera->focus_bounds);
    hash_write_int(&stream, size.width);
    hash_write_int(&stream, size.height);
    if (camera->exposure != 1) hash_write_float(&stream, camera->exposure);
    if (camera->aperture != 0 || camera->shutter_seconds != 0)
        hash_write_vec3(&stream, (vec3s){{camera->aperture, camera->focus_distance, camera->shutter_seconds}});
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(frame_lighting, {}, {}, {}, {}, 0, 0, {}, {}, {}, 0, {}, 0);
static uint64_t hash_lighting(const frame_lighting *lighting) {
    hash_stream stream = {};
    hash_write_vec3(&stream, lighting->sun_direction);
    hash_write_vec3(&stream, lighting->sun_color);
    hash_write_vec3(&stream, lighting->sky_ambient);
    hash_write_vec3(&stream, lighting->ground_ambient);
    hash_write_int(&stream, lighting->sun_casts_shadows);
    hash_write_int(&stream, lighting->has_sky);
    hash_write_vec3(&stream, lighting->zenith_color);
    hash_write_vec3(&stream, lighting->horizon_color);
    hash_write_vec3(&stream, lighting->glare_color);
    hash_write_float(&stream, lighting->haze_density);
    if (glms_vec3_max(lighting->twilight_color) > 0) hash_write_vec3(&stream, lighting->twilight_color);
    if (lighting->night_fraction > 0) hash_write_float(&stream, lighting->night_fraction);
    return hash_stream_flush(&stream);
}

/* `frame->collision_map` differs from the terrain's map only at doors, so no other cell of it is hashed again. */
static uint64_t hash_terrain(frame_hasher *hasher, const frame_data *frame) {
    hash_stream stream = {};
    hash_write_u64(&stream, scene_hasher_hash_terrain(&hasher->scene, frame->terrain));
    for (int i = 0; i < hasher->scenario->doors.count; i++)
        hash_write_cells(&stream, frame->collision_map->walls, sizeof *frame->collision_map->walls,
                         frame->collision_map->bounds, hasher->scenario->doors.items[i].cells);
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(mesh_pose, 0, 0, {});
ASSERT_MEMBERS(part_pose, {}, 0);
static void write_poses(hash_stream *stream, const model_instance *instance) {
    for (int part = 0; instance->poses && part < instance->model->part_count; part++) {
        const part_animation *animation = instance->model->parts[part].animation;
        if (!animation) continue;
        const mesh_pose *pose = &instance->poses[part].pose;
        for (int i = 0; i < animation->mesh->joint_count; i++) hash_write_transform(stream, &pose->joints[i]);
        for (int i = 0; i < animation->mesh->source->rig->weight_count; i++) hash_write_float(stream, pose->weights[i]);
        hash_write_aabb(stream, &pose->bounds);
    }
}

ASSERT_MEMBERS(model_instance, 0, {}, 0, 0, 0, 0);
static uint64_t hash_instances(frame_hasher *hasher, const frame_data *frame, bool is_hero) {
    hash_stream stream = {};
    for (int i = 0; i < frame->instance_count; i++) {
        const model_instance *instance = &frame->instances[i];
        if (instance->is_hero != is_hero) continue;
        hash_write_u64(&stream, scene_hasher_hash_model(&hasher->scene, instance->model));
        hash_write_transform(&stream, &instance->transform);
        hash_write_float(&stream, instance->opacity);
        hash_write_u32(&stream, instance->id_color);
        write_poses(&stream, instance);
    }
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(frame_light, {}, 0);
static void write_light(hash_stream *stream, const frame_light *light) {
    scene_hasher_write_light(stream, &light->light);
    hash_write_float(stream, light->flame_visibility);
}

static uint64_t hash_lights(const frame_data *frame) {
    if (frame->point_light_count == 0) return 0;
    hash_stream stream = {};
    for (int i = 0; i < frame->point_light_count; i++) write_light(&stream, &frame->point_lights[i]);
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(frame_hero, 0, {}, {}, 0, 0, {});
static uint64_t hash_hero(frame_hasher *hasher, const frame_data *frame) {
    const frame_hero *hero = &frame->hero;
    if (!hero->is_present) return 0;
    hash_stream stream = {};
    hash_write_point(&stream, hero->position);
    hash_write_point(&stream, hero->destination);
    hash_write_double(&stream, hero->facing);
    hash_write_int(&stream, hero->has_torch);
    write_light(&stream, &hero->torch);
    hash_write_u64(&stream, hash_instances(hasher, frame, true));
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(smoothstep_range, 0, 0);
ASSERT_MEMBERS(view_cone, {}, {}, {}, {}, {});
static void write_cone(hash_stream *stream, const view_cone *cone) {
    hash_write_point(stream, cone->position);
    hash_write_point(stream, cone->direction);
    const smoothstep_range edges[] = {cone->near_fade, cone->far_fade, cone->side_fade};
    for (int i = 0; i < COUNT_OF(edges); i++) {
        hash_write_double(stream, edges[i].start);
        hash_write_double(stream, edges[i].end);
    }
}

/* Hashes only the cells that the renderer reads, so that the cost does not depend on the size of the map. */
ASSERT_MEMBERS(fog_texture, {}, {}, 0);
static void write_fog_cells(hash_stream *stream, const frame_fog *fog) {
    const fog_texture *texture = &fog->texture;
    const cell_rect known = texture->known_bounds;
    const cell_rect padded = rect_expand(known, FOG_READ_MARGIN);
    const cell_rect cone =
        fog->rooms.texels ? rect_expand(view_cone_compute_bounds(&fog->rooms.cone), FOG_READ_MARGIN) : (cell_rect){};
    static_assert(alignof(fog_texel) == 1 && alignof(room_texel) == 1, "texels are hashed as bytes");
    hash_write_rect(stream, texture->bounds);
    hash_write_rect(stream, known);
    hash_write_cells(stream, texture->texels, sizeof *texture->texels, texture->bounds, known);
    const cell_rect regions[] = {padded, cone};
    for (int i = 0; i < COUNT_OF(regions); i++) {
        hash_write_cells(stream, fog->rooms.texels, sizeof *fog->rooms.texels, texture->bounds, regions[i]);
        hash_write_cells(stream, fog->walls->walls, sizeof *fog->walls->walls, fog->walls->bounds, regions[i]);
    }
}

ASSERT_MEMBERS(frame_room_fog, 0, {}, 0, 0);
ASSERT_MEMBERS(frame_fog, 0, {}, {}, 0, 0, {}, {}, 0, 0, 0);
static uint64_t hash_fog(const frame_fog *fog) {
    if (!fog->enabled) return 0;
    hash_stream stream = {};
    write_fog_cells(&stream, fog);
    write_cone(&stream, &fog->rooms.cone);
    hash_write_u32(&stream, fog->rooms.phase);
    hash_write_int(&stream, fog->rooms.has_memory);
    hash_write_float(&stream, fog->memory_saturation);
    hash_write_vec3(&stream, fog->memory_tint);
    hash_write_vec3(&stream, fog->memory_lift);
    for (int i = 0; i < fog->visibility_vertex_count; i++) hash_write_point(&stream, fog->visibility_polygon[i]);
    hash_write_double(&stream, fog->radius);
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(frame_tint, 0, 0, 0, {}, 0, 0);
ASSERT_MEMBERS(frame_actor_mark, {}, 0, 0, 0);
ASSERT_MEMBERS(frame_guides, 0, 0, 0, 0, 0, 0, 0);
static uint64_t add_guides(uint64_t hash, const frame_guides *guides) {
    if (guides->tint_count == 0 && guides->mark_count == 0 && !guides->team_name) return hash;
    hash_stream stream = {};
    for (int i = 0; i < guides->tint_count; i++) {
        const frame_tint *tint = &guides->tints[i];
        hash_write_int(&stream, tint->count);
        hash_write_float(&stream, tint->height);
        hash_write_vec3(&stream, tint->color);
        hash_write_float(&stream, tint->opacity);
        hash_write_float(&stream, tint->cone_radius);
    }
    for (int i = 0; i < guides->vertex_count; i++) hash_write_point(&stream, guides->vertices[i]);
    for (int i = 0; i < guides->mark_count; i++) {
        const frame_actor_mark *mark = &guides->marks[i];
        hash_write_point(&stream, mark->position);
        hash_write_double(&stream, mark->facing);
        hash_write_int(&stream, mark->has_cone);
        hash_write_int(&stream, mark->is_enemy);
    }
    hash_write_string(&stream, guides->team_name);
    return hash_add(hash, hash_stream_flush(&stream));
}

ASSERT_MEMBERS(scene_face, {}, 0, 0, 0);
static uint64_t hash_fragment_mesh(const frame_fragment *fragment) {
    hash_stream stream = {};
    for (int i = 0; i < fragment->face_count; i++) {
        const scene_face *face = &fragment->faces[i];
        hash_write_vec3(&stream, face->normal);
        hash_write_int(&stream, face->source_face);
        hash_write_int(&stream, face->count);
        for (int index = face->first; index < face->first + face->count; index++)
            hash_write_vec3(&stream, fragment->vertices[fragment->indices[index]]);
    }
    hash_write_vec3(&stream, fragment->centroid);
    hash_write_float(&stream, fragment->radius);
    hash_write_int(&stream, fragment->id_number);
    return hash_stream_flush(&stream);
}

static uint64_t get_fragment_mesh_hash(frame_hasher *hasher, const frame_fragment *fragment) {
    while (hasher->fragments.count <= fragment->index) VEC_PUSH(hasher->fragments, (fragment_cache_entry){});
    fragment_cache_entry *entry = &hasher->fragments.items[fragment->index];
    const uint64_t key = frame_fragment_compute_geometry_key(fragment);
    if (entry->geometry_key != key) *entry = (fragment_cache_entry){key, hash_fragment_mesh(fragment)};
    return entry->hash;
}

ASSERT_MEMBERS(frame_fragment, 0, 0, 0, 0, 0, {}, 0, {}, 0, 0, 0); /* `vertex_count` follows from the indices. */
ASSERT_MEMBERS(frame_debris, 0, {}, {}, 0, 0, {});
static void write_debris(frame_hasher *hasher, hash_stream *stream, const frame_debris *debris,
                         const frame_fragment *fragments) {
    hash_write_u64(stream, scene_hasher_hash_part(&hasher->scene, debris->source_part));
    scene_hasher_write_material(&hasher->scene, stream, &debris->inner_material);
    hash_write_aabb(stream, &debris->bounds);
    hash_write_int(stream, debris->count);
    hash_write_vec3(stream, debris->grain);
    for (int i = debris->first; i < debris->first + debris->count; i++) {
        hash_write_u64(stream, get_fragment_mesh_hash(hasher, &fragments[i]));
        hash_write_transform(stream, &fragments[i].transform);
    }
}

ASSERT_MEMBERS(frame_footprint, {}, {}, 0, 0, 0);
static void write_footprint(hash_stream *stream, const frame_footprint *footprint) {
    const float values[] = {footprint->position.x,  footprint->position.y, footprint->direction.x,
                            footprint->direction.y, footprint->length,     footprint->depth};
    for (int i = 0; i < COUNT_OF(values); i++) hash_write_float(stream, values[i]);
    hash_write_int(stream, footprint->is_left);
}

ASSERT_MEMBERS(frame_shelter, {}, {}, {}, 0, 0, 0, 0);
static void write_shelter(frame_hasher *hasher, hash_stream *stream, const frame_shelter *shelter,
                          const frame_fragment *fragments) {
    if (shelter->instance.model) {
        hash_write_u64(stream, scene_hasher_hash_model(&hasher->scene, shelter->instance.model));
        hash_write_transform(stream, &shelter->instance.transform);
    } else {
        write_debris(hasher, stream, &shelter->debris, fragments);
    }
    hash_write_transform(stream, &shelter->object_to_world);
    hash_write_int(stream, shelter->is_present);
    hash_write_float(stream, shelter->wetness);
    hash_write_float(stream, shelter->snow_cover);
    hash_write_float(stream, shelter->puddle_level);
}

/* Only the weather depends on which fragments are attached. */
static void write_attached_fragments(hash_stream *stream, const frame_shatter *shatter) {
    for (int i = 0; i < shatter->debris_count; i++)
        for (int index = shatter->debris[i].first; index < shatter->debris[i].first + shatter->debris[i].count; index++)
            if (shatter->fragments[index].is_attached) hash_write_int(stream, index);
}

#define WRITE_RENDER_PARAM(params, name, ...) hash_write_double(&stream, (params).name);

ASSERT_MEMBERS(frame_weather, 0, 0, 0, 0, 0, 0, 0, 0, 0, {}, {}, {}, 0, 0, 0, 0);
static uint64_t hash_weather(frame_hasher *hasher, const frame_data *frame) {
    const frame_weather *weather = &frame->weather;
    if (!weather->enabled) return 0;
    hash_stream stream = {};
    hash_write_string(&stream, weather->name);
    hash_write_float(&stream, weather->rain);
    hash_write_float(&stream, weather->snow);
    hash_write_float(&stream, weather->wetness);
    hash_write_float(&stream, weather->snow_cover);
    hash_write_float(&stream, weather->overcast);
    hash_write_point(&stream, weather->wind);
    hash_write_point(&stream, weather->drift);
    WEATHER_RENDER_PARAMS(WRITE_RENDER_PARAM, weather->render_params)
    if (weather->puddle_level != weather->wetness || weather->puddle_area > 0) {
        hash_write_float(&stream, weather->puddle_level);
        hash_write_float(&stream, weather->puddle_area);
    }
    for (int i = 0; i < weather->footprint_count; i++) write_footprint(&stream, &weather->footprints[i]);
    for (int i = 0; i < weather->shelter_count; i++)
        write_shelter(hasher, &stream, &weather->shelters[i], frame->shatter.fragments);
    write_attached_fragments(&stream, &frame->shatter);
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(frame_dust_puff, {}, {}, 0, 0, 0);
static void write_dust_puff(hash_stream *stream, const frame_dust_puff *puff) {
    hash_write_vec3(stream, puff->position);
    hash_write_vec3(stream, puff->color);
    hash_write_float(stream, puff->radius);
    hash_write_float(stream, puff->opacity);
    hash_write_float(stream, puff->variant);
}

ASSERT_MEMBERS(frame_spark, {}, 0);
ASSERT_MEMBERS(frame_trail, 0, {}, {});
ASSERT_MEMBERS(frame_shatter, 0, 0, 0, 0, 0, {}, 0, 0);
static uint64_t hash_shatter(frame_hasher *hasher, const frame_shatter *shatter) {
    if (shatter->debris_count == 0 && shatter->spark_count == 0 && shatter->dust_puff_count == 0 &&
        shatter->trail.strength == 0)
        return 0;
    hash_stream stream = {};
    hash_write_int(&stream, shatter->debris_count);
    for (int i = 0; i < shatter->debris_count; i++)
        write_debris(hasher, &stream, &shatter->debris[i], shatter->fragments);
    for (int i = 0; i < shatter->spark_count; i++) {
        hash_write_vec3(&stream, shatter->sparks[i].position);
        hash_write_float(&stream, shatter->sparks[i].brightness);
    }
    for (int i = 0; i < shatter->dust_puff_count; i++) write_dust_puff(&stream, &shatter->dust_puffs[i]);
    hash_write_float(&stream, shatter->trail.strength);
    for (int i = 0; i < TRAIL_EDGE_COUNT; i++) {
        hash_write_vec3(&stream, shatter->trail.base_positions[i]);
        hash_write_vec3(&stream, shatter->trail.tip_positions[i]);
    }
    return hash_stream_flush(&stream);
}

ASSERT_MEMBERS(frame_hud, 0, {}, 0, 0, 0, 0);
static uint64_t hash_hud(const frame_hasher *hasher, const frame_hud *hud) {
    hash_stream stream = {};
    hash_write_int(&stream, hud->enabled);
    hash_write_u64(&stream, hud->font.bytes ? hasher->font_hash : 0);
    hash_write_string(&stream, hud->title);
    hash_write_u32(&stream, hud->minimap);
    hash_write_int(&stream, hud->piece_count);
    hash_write_int(&stream, hud->pending_piece_count);
    return hash_stream_flush(&stream);
}

/* `frame->solids` is hashed through the parts that refer to it. `quality` is not hashed: it is no result of the
 * simulation, and a manifest records it with each golden. `motion` follows from the simulation. */
ASSERT_MEMBERS(frame_data, 0, 0, {}, {}, 0, 0, 0, 0, 0, 0, 0, 0, {}, {}, {}, {}, {}, 0, {}, {});
void frame_hasher_compute_hashes(frame_hasher *hasher, const frame_data *frame, system_hashes *hashes) {
    uint64_t *values = hashes->values;
    values[SYSTEM_VIEW_SEED] = hash_seed(frame);
    values[SYSTEM_VIEW_CAMERA] = hash_camera(&frame->camera, hasher->scenario->spec.size);
    values[SYSTEM_VIEW_LIGHTING] = hash_lighting(&frame->lighting);
    values[SYSTEM_VIEW_TERRAIN] = hash_terrain(hasher, frame);
    values[SYSTEM_VIEW_OBJECTS] = hash_instances(hasher, frame, false);
    values[SYSTEM_VIEW_LIGHTS] = hash_lights(frame);
    values[SYSTEM_VIEW_HERO] = hash_hero(hasher, frame);
    values[SYSTEM_VIEW_FOG] = add_guides(hash_fog(&frame->fog), &frame->guides);
    values[SYSTEM_VIEW_WEATHER] = hash_weather(hasher, frame);
    values[SYSTEM_VIEW_SHATTER] = hash_shatter(hasher, &frame->shatter);
    values[SYSTEM_VIEW_HUD] = hash_hud(hasher, &frame->hud);
}
