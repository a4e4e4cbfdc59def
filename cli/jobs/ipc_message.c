/* A message is its size followed by its values, each aligned so that the reader can use it in place. */
#include "cli/jobs/ipc_message.h"

#include <string.h>
#include <sys/socket.h>

static constexpr size_t ALIGNMENT = alignof(max_align_t);

static void reserve_capacity(ipc_message *message, size_t size) {
    if (message->bytes && size <= message->capacity) return;
    message->capacity = size + size / 2 + ALIGNMENT;
    message->bytes = mem_realloc(message->bytes, message->capacity, 1);
}

void ipc_message_reset(ipc_message *message) {
    message->offset = 0;
    message->is_reading = false;
}

/* A signal handler may interrupt a transfer after a part of it. */
static bool send_all(int socket, const void *bytes, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const ssize_t sent_size = send(socket, (const char *)bytes + offset, size - offset, MSG_NOSIGNAL);
        if (sent_size <= 0) return false;
        offset += (size_t)sent_size;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const ssize_t received_size = recv(socket, (char *)bytes + offset, size - offset, MSG_WAITALL);
        if (received_size <= 0) return false;
        offset += (size_t)received_size;
    }
    return true;
}

bool ipc_message_send(const ipc_message *message, int socket) {
    return send_all(socket, &message->offset, sizeof message->offset) &&
           send_all(socket, message->bytes, message->offset);
}

bool ipc_message_receive(ipc_message *message, int socket) {
    size_t size = 0;
    if (!receive_all(socket, &size, sizeof size)) return false;
    reserve_capacity(message, size);
    message->offset = 0;
    message->is_reading = true;
    return receive_all(socket, message->bytes, size);
}

void *ipc_message_transfer_array(ipc_message *message, const void *items, size_t size) {
    const size_t start = message->offset;
    const size_t padded_size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    message->offset += padded_size;
    if (message->is_reading) return message->bytes + start;
    reserve_capacity(message, message->offset);
    if (size > 0) memcpy(message->bytes + start, items, size);
    memset(message->bytes + start + size, 0, padded_size - size);
    return (void *)items;
}

void ipc_message_transfer_bytes(ipc_message *message, void *bytes, size_t size) {
    const void *source = ipc_message_transfer_array(message, bytes, size);
    if (message->is_reading && size > 0) memcpy(bytes, source, size);
}

void ipc_message_transfer_string(ipc_message *message, const char **text, mem_arena *arena) {
    size_t size = !message->is_reading && *text ? strlen(*text) + 1 : 0;
    IPC_TRANSFER_VALUE(message, size);
    const char *source = ipc_message_transfer_array(message, *text, size);
    if (message->is_reading) *text = size > 0 ? arena_copy_string(arena, source) : nullptr;
}
