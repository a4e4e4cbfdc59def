/* A variable-size message between forked processes. One `transfer` function both writes a value and reads it: the
 * sender calls it with a message that is being written, and the receiver with one that has been received. */
#pragma once

#include "core/base/memory.h"

#include <stdint.h>

/* A zeroed message is empty, and is being written. Free `bytes` when done. */
typedef struct {
    uint8_t *bytes;
    size_t capacity, offset;
    bool is_reading;
} ipc_message;

/* Empties `message` for writing. */
void ipc_message_reset(ipc_message *message);
/* Both block on the stream socket `socket`, and return false if its peer has closed it. */
bool ipc_message_send(const ipc_message *message, int socket);
[[nodiscard]] bool ipc_message_receive(ipc_message *message, int socket);

/* Writes `size` bytes from `bytes`, or reads them into `bytes`. Pointers among them keep the sender's values. */
void ipc_message_transfer_bytes(ipc_message *message, void *bytes, size_t size);
#define IPC_TRANSFER_VALUE(message, value) ipc_message_transfer_bytes(message, &(value), sizeof(typeof(value)))

/* Writing returns `items`. Reading ignores `items`, and returns the `size` bytes within `message`. */
void *ipc_message_transfer_array(ipc_message *message, const void *items, size_t size);
/* The reader's `items` is valid until `message` is reused. Both sides must already have `count`. */
#define IPC_TRANSFER_ARRAY(message, items, count) \
    ((items) = ipc_message_transfer_array(message, items, (size_t)(count) * sizeof *(items)))
/* The reader's `vec`, which must be empty, gets its own storage. */
#define IPC_TRANSFER_VEC(message, vec) \
    (IPC_TRANSFER_VALUE(message, (vec).count), VEC_RESERVE(vec, (vec).count), \
     ipc_message_transfer_bytes(message, (vec).items, (size_t)(vec).count * sizeof *(vec).items))
/* `*text` may be null. The reader's is a copy in `arena`. */
void ipc_message_transfer_string(ipc_message *message, const char **text, mem_arena *arena);
