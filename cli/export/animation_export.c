#include "cli/export/animation_export.h"

#include "cli/export/camera_recorder.h"
#include "cli/export/entity_table.h"
#include "cli/export/light_recorder.h"
#include "cli/export/skin_recorder.h"
#include "cli/export/terrain_exporter.h"
#include "cli/platform/path.h"
#include "core/sim/frame_builder.h"

/* The node of one instance. */
typedef struct {
    int node_index;
    affine_transform pivot; /* From the node's space to the model's. */
    int used_count;         /* In the first node of a model: how many nodes of that model the latest frame has used. */
    int first_skin;
} instance_node;

/* The parent of the pieces of one object. */
typedef struct {
    int node_index, piece_count; /* `node_index` is valid if `piece_count` is not 0. */
} piece_group;

typedef struct {
    entity_table entities;
    geometry_exporter geometry;
    node_tree tree;
    camera_recorder camera;
    light_recorder lights;
    skin_recorder skins;
    VEC(instance_node) instance_nodes;
    index_map instance_indices;   /* Into `instance_nodes`, by hash_instance. */
    index_map piece_node_indices; /* By hash_fragment. */
    piece_group *piece_groups;    /* By entity. */
} animation_recorder;

/* `ordinal` counts the earlier instances of the same model in the frame. */
static uint64_t hash_instance(const model_instance *instance, int ordinal) {
    return hash_add((uintptr_t)instance->model, (uint64_t)ordinal);
}

/* A piece is identified by its shape and its position in the intact object, which stay the same while others are
 * added or removed. Its index and its addresses may be reused by a later piece. */
static uint64_t hash_fragment(const frame_debris *debris, const frame_fragment *fragment) {
    const struct {
        vec3s centroid, first_vertex;
        float radius;
        int vertex_count, face_count;
    } key = {fragment->centroid, fragment->vertices[0], fragment->radius, fragment->vertex_count, fragment->face_count};
    return hash_add_bytes((uintptr_t)debris->source_part, &key, sizeof key);
}

/* An object's node is at the center of its base. It has the object's scale too, so that more objects share a mesh,
 * unless that would stretch a pattern. */
static affine_transform choose_pivot(const entity_entry *entity, const scene_model *model) {
    const scenario_object *object = entity->object;
    if (!object) return TRANSFORM_IDENTITY;
    if (geometry_exporter_depends_on_scale(model)) return object->base_transform;
    return transform_scale(object->base_transform, object->scale);
}

static int add_instance_node(animation_recorder *recorder, const model_instance *instance, int ordinal) {
    const entity_entry *entity =
        &recorder->entities.entries.items[entity_table_find_instance(&recorder->entities, instance)];
    const string_buffer name = entity_table_format_name(entity, ordinal);
    instance_node node = {.pivot = choose_pivot(entity, instance->model)};
    const int mesh_index = geometry_exporter_add_model(&recorder->geometry, instance->model, &node.pivot, name.text);
    node.node_index = node_tree_add_node(&recorder->tree, NODE_NO_PARENT, name.text, mesh_index);
    node.first_skin = skin_recorder_add_model(&recorder->skins, &recorder->tree, &recorder->geometry, instance->model,
                                              node.node_index, &node.pivot);
    return index_map_insert(&recorder->instance_indices, hash_instance(instance, ordinal),
                            VEC_PUSH(recorder->instance_nodes, node));
}

static instance_node *find_or_add_node(animation_recorder *recorder, const model_instance *instance, int ordinal) {
    int index = index_map_find(&recorder->instance_indices, hash_instance(instance, ordinal));
    if (index < 0) index = add_instance_node(recorder, instance, ordinal);
    return &recorder->instance_nodes.items[index];
}

/* Returns the first node of the model of `instance` that has no pose in the current frame. */
static const instance_node *get_instance_node(animation_recorder *recorder, const model_instance *instance) {
    instance_node *first = find_or_add_node(recorder, instance, 0);
    const int ordinal = node_tree_has_pose(&recorder->tree, first->node_index) ? first->used_count : 0;
    first->used_count = ordinal + 1;
    return find_or_add_node(recorder, instance, ordinal);
}

static void record_instance(animation_recorder *recorder, const frame_data *frame, const model_instance *instance) {
    const instance_node *node = get_instance_node(recorder, instance);
    const affine_transform pose = transform_compose(&instance->transform, &node->pivot);
    node_tree_set_pose(&recorder->tree, node->node_index, &pose);
    skin_recorder_add_poses(&recorder->skins, &recorder->tree, node->first_skin, instance);
    for (int i = 0; i < instance->model->light_count; i++) {
        scene_light light = instance->model->lights[i];
        light.position = transform_apply_to_point(&instance->transform, light.position);
        if (light.is_weather_driven) light.color = glms_vec3_scale(light.color, frame->weather.overcast);
        light_recorder_add_point_light(&recorder->lights, &recorder->tree,
                                       hash_add((uint64_t)node->node_index, (uint64_t)i),
                                       node_tree_get_name(&recorder->tree, node->node_index), &light);
    }
}

static int add_piece_node(animation_recorder *recorder, const frame_debris *debris, const frame_fragment *fragment) {
    const int entity_index = entity_table_find_debris(&recorder->entities, debris);
    const entity_entry *entity = &recorder->entities.entries.items[entity_index];
    piece_group *group = &recorder->piece_groups[entity_index];
    if (group->piece_count == 0)
        group->node_index =
            node_tree_add_node(&recorder->tree, NODE_NO_PARENT, entity_table_format_name(entity, 0).text, -1);
    const string_buffer prefix = string_buffer_format("%.200s_", entity->id),
                        name = string_buffer_format("%s%d", prefix.text, group->piece_count);
    group->piece_count++;
    const int mesh_index = geometry_exporter_add_fragment(
        &recorder->geometry, debris, fragment, geometry_exporter_format_mesh_name(name.text).text, prefix.text);
    return node_tree_add_node(&recorder->tree, group->node_index, name.text, mesh_index);
}

/* Returns the first node of the shape of `fragment` that has no pose in the current frame. */
static int get_piece_node(animation_recorder *recorder, const frame_debris *debris, const frame_fragment *fragment) {
    for (uint64_t hash = hash_fragment(debris, fragment);; hash = hash_add(hash, 0)) {
        const int node_index = index_map_find(&recorder->piece_node_indices, hash);
        if (node_index < 0)
            return index_map_insert(&recorder->piece_node_indices, hash, add_piece_node(recorder, debris, fragment));
        if (!node_tree_has_pose(&recorder->tree, node_index)) return node_index;
    }
}

static void record_frame(animation_recorder *recorder, const frame_data *frame, double playback_time, image_size size) {
    constexpr uint64_t HERO_TORCH_KEY = 1;
    node_tree *tree = &recorder->tree;
    node_tree_begin_frame(tree, playback_time);
    for (int i = 0; i < frame->instance_count; i++) record_instance(recorder, frame, &frame->instances[i]);
    for (int i = 0; i < frame->shatter.debris_count; i++) {
        const frame_debris *debris = &frame->shatter.debris[i];
        for (int j = debris->first; j < debris->first + debris->count; j++) {
            const frame_fragment *fragment = &frame->shatter.fragments[j];
            node_tree_set_pose(tree, get_piece_node(recorder, debris, fragment), &fragment->transform);
        }
    }
    if (frame->hero.has_torch)
        light_recorder_add_point_light(&recorder->lights, tree, HERO_TORCH_KEY, "hero", &frame->hero.torch.light);
    light_recorder_end_frame(&recorder->lights, tree, &frame->lighting);
    const view_frustum view = frustum_make_from_camera(&frame->camera, size.width, size.height);
    camera_recorder_add_frame(&recorder->camera, tree, &view);
}

/* The simulation keeps its fog, which affects the hit-stop. Only the frame is built without it. */
static frame_data build_frame_without_fog(const sim_state *sim, frame_builder *builder) {
    sim_state revealed = *sim;
    revealed.settings.fog.enabled = false;
    return frame_builder_build(&revealed, builder);
}

/* glTF has no ambient light or background, so the scene's extras have those of `lighting`. */
static void add_environment(cJSON *scene, const frame_lighting *lighting) {
    cJSON *extras = cJSON_AddObjectToObject(scene, "extras");
    glb_add_floats(extras, "sky_ambient", lighting->sky_ambient.raw, 3);
    glb_add_floats(extras, "ground_ambient", lighting->ground_ambient.raw, 3);
    glb_add_floats(extras, "horizon_color", lighting->horizon_color.raw, 3);
}

static void free_recorder(animation_recorder *recorder) {
    entity_table_free(&recorder->entities);
    geometry_exporter_free(&recorder->geometry);
    node_tree_free(&recorder->tree);
    skin_recorder_free(&recorder->skins);
    light_recorder_free(&recorder->lights);
    mem_free(recorder->instance_nodes.items);
    index_map_free(&recorder->instance_indices);
    index_map_free(&recorder->piece_node_indices);
    mem_free(recorder->piece_groups);
}

static bool record_run(animation_recorder *recorder, const animation_request *request, frame_timeline *timeline,
                       error_info *error) {
    node_tree *tree = &recorder->tree;
    sim_state *sim = sim_create(request->scenario);
    frame_builder builder = {};
    while (error_is_none(error) && timeline_advance_frame(timeline, sim)) {
        const frame_data frame = build_frame_without_fog(sim, &builder);
        record_frame(recorder, &frame, sim_get_playback_time(sim), request->size);
        if (sim->frame == 1) {
            add_environment(glb_writer_get_scene(tree->glb), &frame.lighting);
            terrain_exporter_add_nodes(&recorder->geometry, tree, &frame, error);
        }
        glb_writer_check_size(tree->glb, tree->keyframe_size, error);
    }
    frame_builder_free(&builder);
    sim_destroy(sim);
    return error_is_none(error);
}

animation_summary animation_export_write_file(const animation_request *request, frame_timeline *timeline,
                                              error_info *error) {
    const loaded_scenario *scenario = request->scenario;
    const string_buffer name = string_buffer_format("%s", path_get_stem(scenario->name).text);
    glb_writer *glb = glb_writer_create(name.text, request->max_file_size);
    animation_recorder recorder = {entity_table_create(scenario),
                                   geometry_exporter_create(glb, request->kernel, scenario), .tree = {.glb = glb}};
    recorder.piece_groups = MEM_NEW(piece_group, recorder.entities.entries.count);
    if (record_run(&recorder, request, timeline, error)) {
        camera_recorder_finish(&recorder.camera, &recorder.tree);
        light_recorder_finish(&recorder.lights, &recorder.tree);
        skin_recorder_finish(&recorder.skins, &recorder.tree);
        node_tree_write_nodes(&recorder.tree);
        glb_writer_write_file(glb, request->path, error);
    }
    const animation_summary summary = {recorder.tree.times.count, recorder.tree.nodes.count,
                                       recorder.piece_node_indices.count};
    free_recorder(&recorder);
    glb_writer_destroy(glb);
    return summary;
}
