/* Implements the functions of fogsim/shatter.h that read a world. */
#include "core/api/conversion.h"
#include "core/api/shatter_handles.h"
#include "core/base/hash.h"

API_ASSERT_SAME_MEMBER(fogsim_vec3, vec3s, z);
API_ASSERT_SAME_MEMBER(fogsim_face, scene_face, source_face);
API_ASSERT_SAME_MEMBER(fogsim_face, scene_face, first);
API_ASSERT_SAME_MEMBER(fogsim_face, scene_face, count);
static_assert(API_IS_SAME_VALUE(FOGSIM_FACE_CUT, FACE_CUT));
static_assert(API_IS_SAME_VALUE(FOGSIM_SHATTER_INTACT, SHATTER_INTACT) &&
              API_IS_SAME_VALUE(FOGSIM_SHATTER_BROKEN, SHATTER_BROKEN) &&
              API_IS_SAME_VALUE(FOGSIM_SHATTER_SINKING, SHATTER_SINKING) &&
              API_IS_SAME_VALUE(FOGSIM_SHATTER_REMOVED, SHATTER_REMOVED) &&
              API_IS_SAME_VALUE(FOGSIM_SHATTER_DAMAGED, SHATTER_DAMAGED));
static_assert(API_IS_SAME_VALUE(FOGSIM_FRAGMENT_ATTACHED, FRAGMENT_ATTACHED) &&
              API_IS_SAME_VALUE(FOGSIM_FRAGMENT_LOOSE, FRAGMENT_LOOSE) &&
              API_IS_SAME_VALUE(FOGSIM_FRAGMENT_REMOVED, FRAGMENT_REMOVED) &&
              API_IS_SAME_VALUE(FOGSIM_FRAGMENT_REPLACED, FRAGMENT_REPLACED));

static shatter_status get_status(const fogsim_shatter *shatter, int object) {
    static const dust_emitter no_dust = {};
    const int breakable = shatter->props[object].breakable;
    if (breakable >= 0) return shatter_get_status(shatter->world, &shatter->settings.rules, breakable);
    return (shatter_status){
        .volume = shatter->solids[object]->solid.volume, .pop_scale = vec3_make(1, 1, 1), .dust = &no_dust};
}

static bool check_piece_index(const fogsim_shatter *shatter, int object, int index, fogsim_error *error) {
    return api_check_shatter_object(shatter, object, error) &&
           api_check_index("index", index, get_status(shatter, object).pieces.count, error);
}

fogsim_result fogsim_shatter_get_status(const fogsim_shatter *shatter, int object, fogsim_shatter_status *status,
                                        fogsim_error *error) {
    if (!api_check_shatter_object(shatter, object, error) || !API_CHECK_POINTER(status, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const shatter_status source = get_status(shatter, object);
    *status = (fogsim_shatter_status){.state = (fogsim_shatter_state)source.state,
                                      .piece_count = source.pieces.count,
                                      .version = source.version,
                                      .moving_count = source.moving_count,
                                      .spark_count = source.sparks.count,
                                      .dust_puff_count = dust_count_puffs(source.dust),
                                      .volume = source.volume,
                                      .pop_scale = vec3_to_api(source.pop_scale)};
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_get_object_pose(const fogsim_shatter *shatter, int object, fogsim_object_pose *pose,
                                             fogsim_error *error) {
    if (!api_check_shatter_object(shatter, object, error) || !API_CHECK_POINTER(pose, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const shatter_prop_status source = shatter_get_prop_status(shatter->world, object);
    const quat rotation = source.pose.rotation;
    *pose = (fogsim_object_pose){.transform = transform_to_api(pose_make_transform(source.pose, 1)),
                                 .position = vec3d_to_api(source.pose.position),
                                 .rotation = {rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.w},
                                 .is_released = source.is_released,
                                 .is_moving = source.is_moving};
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_get_piece(const fogsim_shatter *shatter, int object, int index, fogsim_piece *piece,
                                       fogsim_error *error) {
    if (!check_piece_index(shatter, object, index, error) || !API_CHECK_POINTER(piece, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const shatter_piece *source = &get_status(shatter, object).pieces.items[index];
    *piece = (fogsim_piece){.site = vec3d_to_api(source->site),
                            .centroid = vec3d_to_api(source->centroid),
                            .volume = source->volume,
                            .radius = source->radius,
                            .vertices = (const fogsim_vec3 *)source->vertices,
                            .faces = (const fogsim_face *)source->faces,
                            .indices = source->indices,
                            .vertex_count = source->vertex_count,
                            .face_count = source->face_count,
                            .index_count = source->index_count};
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_get_fragment(const fogsim_shatter *shatter, int object, int index,
                                          fogsim_fragment *fragment, fogsim_error *error) {
    if (!check_piece_index(shatter, object, index, error) || !API_CHECK_POINTER(fragment, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const int breakable = shatter->props[object].breakable;
    const shatter_fragment source = shatter_get_fragment(shatter->world, breakable, index);
    const affine_transform transform =
        shatter_get_fragment_transform(shatter->world, &shatter->settings.rules, breakable, index);
    const quat rotation = source.rotation;
    *fragment = (fogsim_fragment){.transform = transform_to_api(transform),
                                  .position = vec3d_to_api(source.position),
                                  .rotation = {rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.w},
                                  .state = (fogsim_fragment_state)source.state,
                                  .is_moving = source.is_moving};
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_get_spark(const fogsim_shatter *shatter, int object, int index, fogsim_spark *spark,
                                       fogsim_error *error) {
    if (!api_check_shatter_object(shatter, object, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    const spark_burst burst = get_status(shatter, object).sparks;
    if (!api_check_index("index", index, burst.count, error) || !API_CHECK_POINTER(spark, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const shatter_spark source = sparks_get_particle(&burst, &shatter->settings.rules, index);
    *spark = (fogsim_spark){vec3_to_api(source.position), source.brightness};
    return FOGSIM_OK;
}

fogsim_result fogsim_shatter_get_dust_puff(const fogsim_shatter *shatter, int object, int index, fogsim_dust_puff *puff,
                                           fogsim_error *error) {
    if (!api_check_shatter_object(shatter, object, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    const dust_emitter *dust = get_status(shatter, object).dust;
    if (!api_check_index("index", index, dust_count_puffs(dust), error) || !API_CHECK_POINTER(puff, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const dust_cloud *cloud = dust->clouds, *last_cloud = &dust->clouds[COUNT_OF(dust->clouds) - 1];
    for (; cloud < last_cloud && index >= cloud->puff_count; cloud++) index -= cloud->puff_count;
    const dust_puff source = dust_get_puff(cloud, &shatter->settings.rules, index);
    *puff = (fogsim_dust_puff){vec3_to_api(source.position), source.radius, source.opacity};
    return FOGSIM_OK;
}

fogsim_swing fogsim_shatter_get_swing(const fogsim_shatter *shatter) {
    if (!shatter) return (fogsim_swing){};
    const double time = shatter_get_swing_time(shatter->world);
    const sword_pose pose = swing_compute_pose(&shatter->settings.rules, time);
    const sword_trail trail = swing_compute_trail(&shatter->settings.rules, time);
    return (fogsim_swing){time, pose.yaw, pose.pitch, trail.start_time, trail.end_time, trail.strength};
}

fogsim_shatter_hits fogsim_shatter_get_latest_hits(const fogsim_shatter *shatter) {
    if (!shatter) return (fogsim_shatter_hits){};
    return (fogsim_shatter_hits){shatter->hit_objects, shatter_get_latest_hits(shatter->world).count};
}

int fogsim_shatter_count_pending_pieces(const fogsim_shatter *shatter) {
    return shatter ? shatter_count_pending_pieces(shatter->world) : 0;
}

uint64_t fogsim_shatter_compute_hash(const fogsim_shatter *shatter) {
    return shatter ? hash_add(shatter_compute_hash(shatter->world), shatter_compute_physics_hash(shatter->world)) : 0;
}
