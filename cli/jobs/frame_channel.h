/* Transfers the frames of one simulation to one forked process. Both must have the scenario at the same address, so
 * pointers into it need no translation. Grids and fragment geometry are transferred only where they have changed. */
#pragma once

#include "cli/jobs/ipc_message.h"
#include "core/sim/frame_builder.h"

/* The receiver's copy of an array with an element for each cell of the map. */
typedef struct {
    uintptr_t source_address; /* The sender's array. */
    uint64_t version;         /* The sender's change_tracker version at the latest transfer. */
    uint8_t *bytes;           /* Null in the sender. */
    map_grid map;             /* For a grid of walls: the map that contains `bytes`. */
} grid_replica;

typedef struct fragment_replica fragment_replica;

/* The sender and the receiver each have one. A zeroed channel is ready for its first frame. */
typedef struct {
    grid_replica collision_map, sight_walls, fog_texels, room_texels;
    VEC(uint64_t) geometry_keys;     /* In the sender: what the receiver has for each `frame_fragment.index`. */
    VEC(fragment_replica) fragments; /* In the receiver, likewise indexed. */
    VEC(fragment_replica) replaced_fragments; /* In the receiver: those that the latest frame replaced. */
} frame_channel;

/* The sender passes the `trackers` of the simulation that `frame` was built from. The receiver passes zeroed ones, and
 * its `frame` is valid until `channel` or `message` is used again. */
void frame_channel_transfer_frame(frame_channel *channel, ipc_message *message, frame_data *frame,
                                  const frame_trackers *trackers);
void frame_channel_free(frame_channel *channel);
