/* Copies a frame_data bytewise, and then everything that it points to outside the scenario.
 *
 * When an ASSERT_MEMBERS here fails: a new member that is a value, or a pointer into the scenario, needs only its
 * initializer. Any other pointer also needs an IPC_TRANSFER_ARRAY. */
#include "cli/jobs/frame_channel.h"

#include "cli/base/assert_members.h"

struct fragment_replica {
    vec3s *vertices;
    scene_face *faces;
    int *indices;
};

static constexpr int END_OF_LIST = -1;

/* Returns the first block after `block` with a write after `version`, or END_OF_LIST. */
static int find_changed_block(const change_tracker *tracker, uint64_t version, int block) {
    if (tracker->version == version) return END_OF_LIST;
    for (int next = block + 1; next < tracker->block_count; next++)
        if (tracker->block_versions[next] > version) return next;
    return END_OF_LIST;
}

/* An array of the sender. The receiver must not dereference `bytes` or `tracker`. */
typedef struct {
    const void *bytes;
    const change_tracker *tracker;
    size_t element_size;
    const uint8_t *initial_bytes; /* In the scenario; null if the array was initially zero. */
} grid_source;

/* Returns this side's array, which has `cell_count` elements. */
static const void *transfer_grid(grid_replica *replica, ipc_message *message, grid_source source, int cell_count) {
    if (source.bytes == source.initial_bytes) return source.bytes;
    const size_t size = (size_t)cell_count * source.element_size;
    if (replica->source_address != (uintptr_t)source.bytes) {
        mem_free(replica->bytes);
        *replica = (grid_replica){.source_address = (uintptr_t)source.bytes};
        if (message->is_reading)
            replica->bytes = source.initial_bytes ? MEM_COPY(source.initial_bytes, size) : MEM_NEW(uint8_t, size);
    }
    uint8_t *bytes = message->is_reading ? replica->bytes : (uint8_t *)source.bytes;
    const size_t block_size = CHANGE_TRACKER_BLOCK_LENGTH * source.element_size;
    for (int block = END_OF_LIST;;) {
        if (!message->is_reading) block = find_changed_block(source.tracker, replica->version, block);
        IPC_TRANSFER_VALUE(message, block);
        if (block == END_OF_LIST) break;
        const size_t offset = (size_t)block * block_size;
        ipc_message_transfer_bytes(message, bytes + offset, MIN(block_size, size - offset));
    }
    if (!message->is_reading) replica->version = source.tracker->version;
    return bytes;
}

/* Returns this side's version of the sender's `map`, which is `base` with blockers. */
ASSERT_MEMBERS(map_grid, {}, 0);
static const map_grid *transfer_walls(grid_replica *replica, ipc_message *message, const map_grid *map,
                                      const change_tracker *tracker, const map_grid *base) {
    map_grid copy = message->is_reading ? (map_grid){} : *map;
    IPC_TRANSFER_VALUE(message, copy);
    const grid_source source = {copy.walls, tracker, sizeof *copy.walls, base->walls};
    copy.walls = transfer_grid(replica, message, source, rect_get_area(copy.bounds));
    replica->map = copy;
    return &replica->map;
}

ASSERT_MEMBERS(fog_texture, {}, {}, 0);
ASSERT_MEMBERS(view_cone, {}, {}, {}, {}, {});
ASSERT_MEMBERS(frame_room_fog, 0, {}, 0, 0);
ASSERT_MEMBERS(frame_fog, 0, {}, {}, 0, 0, {}, {}, 0, 0, 0);
static void transfer_fog(frame_channel *channel, ipc_message *message, frame_fog *fog, const frame_trackers *trackers,
                         const map_grid *base) {
    const int cell_count = rect_get_area(fog->texture.bounds);
    const grid_source fog_texels = {fog->texture.texels, trackers->fog_texels, sizeof(fog_texel), nullptr};
    const grid_source room_texels = {fog->rooms.texels, trackers->room_texels, sizeof(room_texel), nullptr};
    fog->texture.texels = transfer_grid(&channel->fog_texels, message, fog_texels, cell_count);
    fog->rooms.texels = transfer_grid(&channel->room_texels, message, room_texels, cell_count);
    fog->walls = transfer_walls(&channel->sight_walls, message, fog->walls, trackers->sight_walls, base);
    IPC_TRANSFER_ARRAY(message, fog->visibility_polygon, fog->visibility_vertex_count);
}

ASSERT_MEMBERS(scene_face, {}, 0, 0, 0);
static fragment_replica transfer_geometry(ipc_message *message, frame_fragment fragment) {
    IPC_TRANSFER_ARRAY(message, fragment.vertices, fragment.vertex_count);
    IPC_TRANSFER_ARRAY(message, fragment.faces, fragment.face_count);
    int index_count = 0;
    for (int i = 0; i < fragment.face_count; i++)
        index_count = MAX(index_count, fragment.faces[i].first + fragment.faces[i].count);
    IPC_TRANSFER_ARRAY(message, fragment.indices, index_count);
    if (!message->is_reading) return (fragment_replica){};
    return (fragment_replica){MEM_COPY(fragment.vertices, fragment.vertex_count),
                              MEM_COPY(fragment.faces, fragment.face_count), MEM_COPY(fragment.indices, index_count)};
}

/* Writes the position in `fragments` and the geometry of each fragment that the receiver lacks. */
static void write_new_geometry(frame_channel *channel, ipc_message *message, const frame_fragment *fragments,
                               int count) {
    for (int i = 0; i < count; i++) {
        const frame_fragment *fragment = &fragments[i];
        while (channel->geometry_keys.count <= fragment->index) VEC_PUSH(channel->geometry_keys, 0);
        const uint64_t key = frame_fragment_compute_geometry_key(fragment);
        if (channel->geometry_keys.items[fragment->index] == key) continue;
        channel->geometry_keys.items[fragment->index] = key;
        IPC_TRANSFER_VALUE(message, i);
        transfer_geometry(message, *fragment);
    }
    IPC_TRANSFER_VALUE(message, (int){END_OF_LIST});
}

static void free_geometry(const fragment_replica *replicas, int count) {
    for (int i = 0; i < count; i++) {
        mem_free(replicas[i].vertices);
        mem_free(replicas[i].faces);
        mem_free(replicas[i].indices);
    }
}

/* Points each of `fragments` at the receiver's geometry. Replaced geometry lasts for this frame, in which an earlier
 * fragment may have the same `index`. */
static void read_new_geometry(frame_channel *channel, ipc_message *message, frame_fragment *fragments, int count) {
    free_geometry(channel->replaced_fragments.items, channel->replaced_fragments.count);
    channel->replaced_fragments.count = 0;
    int next_new_fragment = END_OF_LIST;
    IPC_TRANSFER_VALUE(message, next_new_fragment);
    for (int i = 0; i < count; i++) {
        frame_fragment *fragment = &fragments[i];
        while (channel->fragments.count <= fragment->index) VEC_PUSH(channel->fragments, (fragment_replica){});
        fragment_replica *replica = &channel->fragments.items[fragment->index];
        if (i == next_new_fragment) {
            VEC_PUSH(channel->replaced_fragments, *replica);
            *replica = transfer_geometry(message, *fragment);
            IPC_TRANSFER_VALUE(message, next_new_fragment);
        }
        fragment->vertices = replica->vertices;
        fragment->faces = replica->faces;
        fragment->indices = replica->indices;
    }
}

ASSERT_MEMBERS(frame_fragment, 0, 0, 0, 0, 0, {}, 0, {}, 0, 0, 0);
ASSERT_MEMBERS(frame_debris, 0, {}, {}, 0, 0, {});
ASSERT_MEMBERS(frame_dust_puff, {}, {}, 0, 0, 0);
ASSERT_MEMBERS(frame_spark, {}, 0);
ASSERT_MEMBERS(frame_trail, 0, {}, {});
ASSERT_MEMBERS(frame_shatter, 0, 0, 0, 0, 0, {}, 0, 0);
static void transfer_shatter(frame_channel *channel, ipc_message *message, frame_shatter *shatter,
                             const frame_weather *weather) {
    IPC_TRANSFER_ARRAY(message, shatter->sparks, shatter->spark_count);
    IPC_TRANSFER_ARRAY(message, shatter->dust_puffs, shatter->dust_puff_count);
    IPC_TRANSFER_ARRAY(message, shatter->debris, shatter->debris_count);
    int fragment_count = 0;
    for (int i = 0; i < shatter->debris_count; i++)
        fragment_count = MAX(fragment_count, shatter->debris[i].first + shatter->debris[i].count);
    for (int i = 0; i < weather->shelter_count; i++)
        fragment_count = MAX(fragment_count, weather->shelters[i].debris.first + weather->shelters[i].debris.count);
    IPC_TRANSFER_ARRAY(message, shatter->fragments, fragment_count);
    if (message->is_reading) {
        read_new_geometry(channel, message, (frame_fragment *)shatter->fragments, fragment_count);
    } else {
        write_new_geometry(channel, message, shatter->fragments, fragment_count);
    }
}

ASSERT_MEMBERS(mesh_pose, 0, 0, {});
ASSERT_MEMBERS(part_pose, {}, 0);
ASSERT_MEMBERS(model_instance, 0, {}, 0, 0, 0, 0);
static void transfer_poses(ipc_message *message, const model_instance *instance) {
    const part_pose *poses = instance->poses;
    if (!poses) return;
    IPC_TRANSFER_ARRAY(message, poses, instance->model->part_count);
    for (int i = 0; i < instance->model->part_count; i++) {
        const part_animation *animation = instance->model->parts[i].animation;
        if (!animation) continue;
        mesh_pose pose = poses[i].pose;
        IPC_TRANSFER_ARRAY(message, pose.joints, animation->mesh->joint_count);
        IPC_TRANSFER_ARRAY(message, pose.weights, animation->mesh->source->rig->weight_count);
        if (message->is_reading) ((part_pose *)poses)[i].pose = pose;
    }
    if (message->is_reading) ((model_instance *)instance)->poses = poses;
}

ASSERT_MEMBERS(frame_tint, 0, 0, 0, {}, 0, 0);
ASSERT_MEMBERS(frame_actor_mark, {}, 0, 0, 0);
ASSERT_MEMBERS(frame_guides, 0, 0, 0, 0, 0, 0, 0);
static void transfer_guides(ipc_message *message, frame_guides *guides) {
    IPC_TRANSFER_ARRAY(message, guides->tints, guides->tint_count);
    IPC_TRANSFER_ARRAY(message, guides->vertices, guides->vertex_count);
    IPC_TRANSFER_ARRAY(message, guides->marks, guides->mark_count);
}

ASSERT_MEMBERS(frame_camera, 0, {}, {}, 0, {}, 0, 0, 0, 0, 0);
ASSERT_MEMBERS(frame_lighting, {}, {}, {}, {}, 0, 0, {}, {}, {}, 0, {}, 0);
ASSERT_MEMBERS(frame_light, {}, 0);
ASSERT_MEMBERS(frame_hero, 0, {}, {}, 0, 0, {});
ASSERT_MEMBERS(frame_footprint, {}, {}, 0, 0, 0);
ASSERT_MEMBERS(frame_shelter, {}, {}, {}, 0, 0, 0, 0);
ASSERT_MEMBERS(frame_weather, 0, 0, 0, 0, 0, 0, 0, 0, 0, {}, {}, {}, 0, 0, 0, 0);
ASSERT_MEMBERS(frame_hud, 0, {}, 0, 0, 0, 0);
ASSERT_MEMBERS(frame_motion, 0, {}, {}, 0, 0, 0);
ASSERT_MEMBERS(frame_data, 0, 0, {}, {}, 0, 0, 0, 0, 0, 0, 0, 0, {}, {}, {}, {}, {}, 0, {}, {});
void frame_channel_transfer_frame(frame_channel *channel, ipc_message *message, frame_data *frame,
                                  const frame_trackers *trackers) {
    frame_data copy = *frame; /* The sender's `frame` must not point into `channel`. */
    IPC_TRANSFER_VALUE(message, copy);
    IPC_TRANSFER_ARRAY(message, copy.instances, copy.instance_count);
    for (int i = 0; i < copy.instance_count; i++) transfer_poses(message, &copy.instances[i]);
    IPC_TRANSFER_ARRAY(message, copy.point_lights, copy.point_light_count);
    IPC_TRANSFER_ARRAY(message, copy.motion.steps, copy.motion.step_count);
    const map_grid *base = &copy.terrain->map;
    copy.collision_map =
        transfer_walls(&channel->collision_map, message, copy.collision_map, trackers->collision_map, base);
    if (copy.fog.enabled) transfer_fog(channel, message, &copy.fog, trackers, base);
    IPC_TRANSFER_ARRAY(message, copy.weather.footprints, copy.weather.footprint_count);
    IPC_TRANSFER_ARRAY(message, copy.weather.shelters, copy.weather.shelter_count);
    transfer_shatter(channel, message, &copy.shatter, &copy.weather);
    transfer_guides(message, &copy.guides);
    if (message->is_reading) *frame = copy;
}

void frame_channel_free(frame_channel *channel) {
    mem_free(channel->collision_map.bytes);
    mem_free(channel->sight_walls.bytes);
    mem_free(channel->fog_texels.bytes);
    mem_free(channel->room_texels.bytes);
    mem_free(channel->geometry_keys.items);
    free_geometry(channel->fragments.items, channel->fragments.count);
    mem_free(channel->fragments.items);
    free_geometry(channel->replaced_fragments.items, channel->replaced_fragments.count);
    mem_free(channel->replaced_fragments.items);
}
