/* A ring buffer of RGB images in an anonymous shared mapping. */
#include "cli/video/frame_queue.h"

#include "core/base/memory.h"

#include <assert.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdckdint.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    frame_request request;
    atomic_int pending_frame; /* `request.frame` until the slot is filled, then 0. */
} queue_slot;

/* The header of the shared mapping. The pixels of all slots follow `slots`. */
struct frame_queue {
    int width, height, slot_count;
    size_t image_byte_count, mapping_size; /* Bytes. */
    int reserved_count, popped_count;
    queue_slot slots[];
};

frame_queue *frame_queue_create(int width, int height, int slot_count, error_info *error) {
    const size_t image_byte_count = RGB_CHANNEL_COUNT * (size_t)width * (size_t)height;
    size_t size;
    if (ckd_mul(&size, slot_count, sizeof(queue_slot) + image_byte_count) || ckd_add(&size, size, sizeof(frame_queue)))
        mem_fail();
    frame_queue *queue = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (queue == MAP_FAILED) {
        error_set(error, ERROR_SYSTEM,
                  "cannot map shared memory for %d frames: %s; try fewer --jobs or a smaller --size", slot_count,
                  strerror(errno));
        return nullptr;
    }
    *queue = (frame_queue){.width = width,
                           .height = height,
                           .slot_count = slot_count,
                           .image_byte_count = image_byte_count,
                           .mapping_size = size};
    return queue;
}

void frame_queue_destroy(frame_queue *queue) {
    if (queue) munmap(queue, queue->mapping_size);
}

static uint8_t *get_slot_pixels(frame_queue *queue, int index) {
    return (uint8_t *)(queue->slots + queue->slot_count) + (size_t)index * queue->image_byte_count;
}

bool frame_queue_is_full(const frame_queue *queue) {
    return queue->reserved_count - queue->popped_count == queue->slot_count;
}

void frame_queue_reserve_slot(frame_queue *queue, frame_request request) {
    queue_slot *slot = &queue->slots[queue->reserved_count % queue->slot_count];
    queue->reserved_count++;
    slot->request = request;
    slot->pending_frame = request.frame;
}

bool frame_queue_pop_frame(frame_queue *queue, frame_request *request, image_buffer *image) {
    const int index = queue->popped_count % queue->slot_count;
    if (queue->popped_count == queue->reserved_count || queue->slots[index].pending_frame) return false;
    *request = queue->slots[index].request;
    *image = (image_buffer){queue->width, queue->height, RGB_CHANNEL_COUNT, get_slot_pixels(queue, index)};
    queue->popped_count++;
    return true;
}

/* Returns the index of the slot that awaits `frame`, or -1. */
static int find_slot(const frame_queue *queue, int frame) {
    int index = queue->slot_count - 1;
    while (index >= 0 && queue->slots[index].pending_frame != frame) index--;
    return index;
}

bool frame_queue_is_pending(const frame_queue *queue, int frame) {
    return find_slot(queue, frame) >= 0;
}

void frame_queue_fill_slot(frame_queue *queue, int frame, const image_buffer *image) {
    const int index = find_slot(queue, frame);
    assert(index >= 0);
    memcpy(get_slot_pixels(queue, index), image->pixels, queue->image_byte_count);
    queue->slots[index].pending_frame = 0;
}
