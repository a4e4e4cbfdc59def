/* A run's video and contact sheet, assembled from the color images that the workers return. */
#pragma once

#include "cli/jobs/render_pool.h"
#include "cli/run/run_plan.h"
#include "cli/video/frame_queue.h"
#include "cli/video/video_encoder.h"
#include "render/hud/contact_sheet.h"

typedef struct {
    const run_plan *plan;
    frame_queue *queue; /* Null if there is no video and no sheet. */
    bool has_video, has_sheet;
    video_encoder video;
    atomic_file sheet_file;
    contact_sheet sheet;
    int sheet_sample_count; /* The number of evenly spaced sample times that have passed. */
} sequence_writer;

/* Call it before the workers start, and sequence_writer_close whether it succeeds or not. */
bool sequence_writer_open(sequence_writer *writer, const run_plan *plan, int worker_count, error_info *error);
/* Reserves a queue slot and returns true if the video or the sheet needs `frame`. Call it before submitting the frame.
 * `seconds` is its time, `duration` the time since the previous selected frame, and `progress` the fraction of the run.
 */
bool sequence_writer_request_frame(sequence_writer *writer, int frame, double seconds, double duration,
                                   double progress);
/* Consumes the completed frames, and waits until the queue has a free slot. */
bool sequence_writer_collect_frames(sequence_writer *writer, render_pool *pool, error_info *error);
/* Call it after the workers have exited. If `error` is set, neither file is written. */
bool sequence_writer_close(sequence_writer *writer, error_info *error);
