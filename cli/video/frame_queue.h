/* A bounded FIFO in shared memory that returns images from worker processes in request order. */
#pragma once

#include "core/base/error.h"
#include "core/base/image_buffer.h"

/* Videos and contact sheets use 8-bit RGB. */
constexpr int RGB_CHANNEL_COUNT = 3;

typedef struct {
    int frame;
    double seconds;
    int video_repeat_count;
    bool is_on_contact_sheet;
} frame_request;

typedef struct frame_queue frame_queue;

/* Call it before the workers start. Returns nullptr on an error. */
frame_queue *frame_queue_create(int width, int height, int slot_count, error_info *error);
void frame_queue_destroy(frame_queue *queue);

bool frame_queue_is_full(const frame_queue *queue);
/* Reserves a slot for `request.frame`, which must not have been requested before. The queue must not be full. */
void frame_queue_reserve_slot(frame_queue *queue, frame_request request);
/* Releases the oldest slot if it is filled. `image` is valid until the next frame_queue_reserve_slot. */
bool frame_queue_pop_frame(frame_queue *queue, frame_request *request, image_buffer *image);

/* Worker processes call these two. */
bool frame_queue_is_pending(const frame_queue *queue, int frame);
void frame_queue_fill_slot(frame_queue *queue, int frame, const image_buffer *image);
