/* Content hashes of scene objects, memoized in a binary search tree that is keyed by address. */
#include "cli/digest/scene_hasher.h"

#include "core/base/memory.h"

#include <search.h>

typedef struct {
    uintptr_t address;
    uint64_t hash;
} cache_entry;

typedef void (*object_writer)(scene_hasher *hasher, hash_stream *stream, const void *object);

static int compare_addresses(const void *first, const void *second) {
    return THREE_WAY_COMPARE(((const cache_entry *)first)->address, ((const cache_entry *)second)->address);
}

/* Returns 0 for a null `object`. */
static uint64_t get_cached_hash(scene_hasher *hasher, const void *object, object_writer write_object) {
    if (!object) return 0;
    const cache_entry key = {.address = (uintptr_t)object};
    cache_entry *const *found = tfind(&key, &hasher->cache, compare_addresses);
    if (found) return (*found)->hash;
    hash_stream stream = {};
    write_object(hasher, &stream, object);
    const uint64_t hash = hash_stream_flush(&stream);
    cache_entry *entry = MEM_NEW(cache_entry, 1);
    *entry = (cache_entry){key.address, hash};
    if (!tsearch(entry, &hasher->cache, compare_addresses)) mem_free(entry);
    return hash;
}

void scene_hasher_free(scene_hasher *hasher) {
    tdestroy(hasher->cache, mem_free);
}

ASSERT_MEMBERS(image_buffer, 0, 0, 0, 0);
static void write_image(scene_hasher *, hash_stream *stream, const void *object) {
    const image_buffer *texture = object;
    hash_write_int(stream, texture->width);
    hash_write_int(stream, texture->height);
    hash_write_int(stream, texture->channels);
    const size_t size = (size_t)texture->width * (size_t)texture->height * (size_t)texture->channels;
    hash_write_bytes(stream, texture->pixels, size);
}

ASSERT_MEMBERS(texture_sampler, 0, 0, 0);
ASSERT_MEMBERS(texture_map, 0, {}, 0);
static void write_texture_map(scene_hasher *hasher, hash_stream *stream, texture_map map) {
    hash_write_u64(stream, get_cached_hash(hasher, map.image, write_image));
    hash_write_u32(stream, map.sampler.wrap_u);
    hash_write_u32(stream, map.sampler.wrap_v);
    hash_write_int(stream, map.sampler.is_nearest);
    hash_write_int(stream, map.uv_set);
}

ASSERT_MEMBERS(material_details, {}, {}, {}, {}, {}, 0, 0, {}, 0, 0, 0, 0, {}, 0, {});
static void write_details(scene_hasher *hasher, hash_stream *stream, const material_details *details) {
    if (!details) return;
    write_texture_map(hasher, stream, (texture_map){.sampler = details->base_color_sampler});
    write_texture_map(hasher, stream, details->normal_map);
    write_texture_map(hasher, stream, details->metallic_roughness_map);
    write_texture_map(hasher, stream, details->occlusion_map);
    write_texture_map(hasher, stream, details->emissive_map);
    hash_write_float(stream, details->normal_scale);
    hash_write_float(stream, details->occlusion_strength);
    hash_write_vec3(stream, details->emissive);
    hash_write_u32(stream, details->alpha_mode);
    hash_write_float(stream, details->alpha);
    hash_write_float(stream, details->alpha_cutoff);
    hash_write_u32(stream, details->shading_model);
    hash_write_vec3(stream, details->specular);
    hash_write_float(stream, details->transmission);
    write_texture_map(hasher, stream, details->transmission_map);
}

/* `material_name` does not affect a frame. */
ASSERT_MEMBERS(scene_submesh, 0, 0, {}, 0, 0, 0, 0, 0, 0, 0);
static void write_submesh(scene_hasher *hasher, hash_stream *stream, const scene_submesh *submesh) {
    hash_write_int(stream, submesh->first);
    hash_write_int(stream, submesh->count);
    hash_write_vec3(stream, submesh->color);
    hash_write_float(stream, submesh->roughness);
    hash_write_float(stream, submesh->metalness);
    hash_write_u64(stream, get_cached_hash(hasher, submesh->image, write_image));
    hash_write_int(stream, submesh->has_uvs);
    hash_write_int(stream, submesh->is_two_sided);
    write_details(hasher, stream, submesh->details);
}

ASSERT_MEMBERS(scene_vertex, {}, {}, {});
/* `origin` and the rig affect a frame only through `vertices` and through the poses of its instances. */
ASSERT_MEMBERS(scene_mesh, 0, 0, 0, 0, 0, 0, 0, 0, {}, 0, {}, 0, 0, 0);
static void write_mesh(scene_hasher *hasher, hash_stream *stream, const void *object) {
    const scene_mesh *mesh = object;
    hash_write_int(stream, mesh->vertex_count);
    for (int i = 0; i < mesh->vertex_count; i++) {
        hash_write_vec3(stream, mesh->vertices[i].position);
        hash_write_vec3(stream, mesh->vertices[i].normal);
        hash_write_float(stream, mesh->vertices[i].uv.x);
        hash_write_float(stream, mesh->vertices[i].uv.y);
        if (mesh->colors) hash_write_vec3(stream, mesh->colors[i]);
        if (mesh->extras) hash_write_bytes(stream, &mesh->extras[i], sizeof *mesh->extras);
    }
    hash_write_bytes(stream, mesh->indices, 3 * (size_t)mesh->triangle_count * sizeof *mesh->indices);
    hash_write_bytes(stream, mesh->smoothing_groups, (size_t)mesh->vertex_count);
    for (int i = 0; i < mesh->submesh_count; i++) write_submesh(hasher, stream, &mesh->submeshes[i]);
    hash_write_aabb(stream, &mesh->bounds);
    hash_write_int(stream, mesh->is_closed);
}

ASSERT_MEMBERS(profile_point, 0, 0);
ASSERT_MEMBERS(scene_solid, 0, 0, 0, 0, {}, 0, {});
static void write_solid(scene_hasher *hasher, hash_stream *stream, const void *object) {
    const scene_solid *solid = object;
    hash_write_u32(stream, solid->kind);
    hash_write_int(stream, solid->side_count);
    for (int i = 0; i < solid->profile_count; i++) {
        hash_write_double(stream, solid->profile[i].radius);
        hash_write_double(stream, solid->profile[i].height);
    }
    hash_write_aabb(stream, &solid->bounds);
    hash_write_u64(stream, get_cached_hash(hasher, solid->mesh, write_mesh));
    for (int i = 0; i < solid->parts.count; i++)
        hash_write_u64(stream, scene_hasher_hash_part(hasher, &solid->parts.items[i]));
}

ASSERT_MEMBERS(scene_material, {}, 0, 0, 0, 0, 0, 0, 0);
void scene_hasher_write_material(scene_hasher *hasher, hash_stream *stream, const scene_material *material) {
    hash_write_vec3(stream, material->color);
    hash_write_float(stream, material->roughness);
    hash_write_float(stream, material->metalness);
    hash_write_float(stream, material->emission);
    hash_write_u32(stream, material->texture);
    hash_write_u32(stream, material->surface);
    hash_write_u64(stream, get_cached_hash(hasher, material->image, write_image));
    write_details(hasher, stream, material->details);
}

static void write_morph_targets(hash_stream *stream, const scene_rig *rig, const bind_vertex *vertex) {
    const rig_primitive *primitive = &rig->primitives[vertex->primitive];
    const rig_node *node = &rig->nodes[primitive->node];
    for (int i = 0; i < node->weight_count; i++) {
        const rig_morph_target *target = &primitive->targets[i];
        hash_write_int(stream, node->first_weight + i);
        if (target->positions) hash_write_vec3(stream, target->positions[vertex->primitive_vertex]);
        if (target->normals) hash_write_vec3(stream, target->normals[vertex->primitive_vertex]);
    }
}

/* The bounds of the joints, and the clip of a part_animation, affect a frame only through its poses. */
ASSERT_MEMBERS(bind_vertex, {}, {}, 0, 0, 0, 0);
ASSERT_MEMBERS(skinned_mesh, 0, 0, 0, 0, 0, 0);
static void write_skinned_mesh(scene_hasher *, hash_stream *stream, const void *object) {
    const skinned_mesh *mesh = object;
    for (int i = 0; i < mesh->joint_count; i++) hash_write_transform(stream, &mesh->joints[i].inverse_bind);
    for (int i = 0; i < mesh->source->vertex_count; i++) {
        const bind_vertex *vertex = &mesh->vertices[i];
        hash_write_vec3(stream, vertex->position);
        hash_write_vec3(stream, vertex->normal);
        for (int k = vertex->first_influence; k < vertex->first_influence + vertex->influence_count; k++) {
            hash_write_int(stream, mesh->influences[k].joint);
            hash_write_float(stream, mesh->influences[k].weight);
        }
        write_morph_targets(stream, mesh->source->rig, vertex);
    }
}

/* The solid is hashed in place of its index, which depends on the order of loading. */
ASSERT_MEMBERS(scene_part, 0, {}, {}, {}, 0);
ASSERT_MEMBERS(typeof((scene_part){}.overrides), 0, 0, 0, 0);
static void write_part(scene_hasher *hasher, hash_stream *stream, const void *object) {
    const scene_part *part = object;
    hash_write_u64(stream, get_cached_hash(hasher, &hasher->solids[part->solid], write_solid));
    hash_write_transform(stream, &part->transform);
    scene_hasher_write_material(hasher, stream, &part->material);
    hash_write_int(stream, part->overrides.color);
    hash_write_int(stream, part->overrides.texture);
    hash_write_int(stream, part->overrides.roughness);
    hash_write_int(stream, part->overrides.metalness);
    if (part->animation) hash_write_u64(stream, get_cached_hash(hasher, part->animation->mesh, write_skinned_mesh));
}

ASSERT_MEMBERS(scene_light, {}, {}, 0, 0, 0, 0, 0);
void scene_hasher_write_light(hash_stream *stream, const scene_light *light) {
    hash_write_vec3(stream, light->position);
    hash_write_vec3(stream, light->color);
    hash_write_float(stream, light->range);
    hash_write_float(stream, light->decay);
    hash_write_float(stream, light->flicker);
    hash_write_float(stream, light->flame_height);
    hash_write_int(stream, light->is_weather_driven);
}

/* `is_wall` follows from the kit that has the model. */
ASSERT_MEMBERS(scene_model, 0, 0, 0, 0, {}, 0, 0, 0);
static void write_model(scene_hasher *hasher, hash_stream *stream, const void *object) {
    const scene_model *model = object;
    hash_write_int(stream, model->part_count);
    for (int i = 0; i < model->part_count; i++) write_part(hasher, stream, &model->parts[i]);
    for (int i = 0; i < model->light_count; i++) scene_hasher_write_light(stream, &model->lights[i]);
    hash_write_aabb(stream, &model->bounds);
    hash_write_u32(stream, model->surface_mask);
    if (model->is_floor) hash_write_int(stream, model->is_floor);
}

/* The levels follow from the size of the first and from that of the map. */
ASSERT_MEMBERS(tile_art, 0, 0, 0, {}, 0, 0);
static void write_tile_art(hash_stream *stream, const tile_art *art, size_t cell_count) {
    hash_write_int(stream, art->levels[0].width);
    hash_write_int(stream, art->levels[0].height);
    hash_write_bytes(stream, art->cell_offsets, cell_count * sizeof *art->cell_offsets);
    hash_write_bytes(stream, art->texels, (size_t)art->texel_count * sizeof *art->texels);
}

ASSERT_MEMBERS(map_grid, {}, 0);
ASSERT_MEMBERS(scene_marker, 0, {});
/* Apart from the built-in walls that it hides, the kit affects a frame only through its instances. */
ASSERT_MEMBERS(terrain_kit, 0, 0, 0, 0, 0, 0);
ASSERT_MEMBERS(scene_terrain, 0, {}, 0, 0, 0, 0, 0, {}, {}, 0, 0);
static void write_terrain(scene_hasher *hasher, hash_stream *stream, const void *object) {
    const scene_terrain *terrain = object;
    const size_t cell_count = (size_t)rect_get_area(terrain->map.bounds);
    hash_write_int(stream, terrain->has_map);
    hash_write_rect(stream, terrain->map.bounds);
    hash_write_bytes(stream, terrain->map.walls, cell_count);
    hash_write_bytes(stream, terrain->cell_grounds, cell_count);
    for (size_t i = 0; terrain->kit.wall_tiles && i < cell_count; i++)
        hash_write_int(stream, terrain->kit.wall_tiles[i] > 0);
    if (terrain->has_plan_style) hash_write_int(stream, terrain->has_plan_style);
    if (terrain->art) write_tile_art(stream, terrain->art, cell_count);
    hash_write_u32(stream, terrain->ground);
    hash_write_float(stream, terrain->wall_height);
    uint64_t marker_sum = 0; /* Markers are the keys of a JSON object, so their order must not count. */
    for (int i = 0; i < terrain->marker_count; i++) {
        const scene_marker *marker = &terrain->markers[i];
        marker_sum +=
            hash_add_string(hash_add_number(hash_add_number(0, marker->position.x), marker->position.z), marker->name);
    }
    hash_write_u64(stream, marker_sum);
    for (int i = 0; i < TEXTURE_COUNT; i++)
        hash_write_u64(stream, get_cached_hash(hasher, terrain->texture_images[i], write_image));
}

uint64_t scene_hasher_hash_terrain(scene_hasher *hasher, const scene_terrain *terrain) {
    return get_cached_hash(hasher, terrain, write_terrain);
}

uint64_t scene_hasher_hash_model(scene_hasher *hasher, const scene_model *model) {
    return get_cached_hash(hasher, model, write_model);
}

uint64_t scene_hasher_hash_part(scene_hasher *hasher, const scene_part *part) {
    return get_cached_hash(hasher, part, write_part);
}
