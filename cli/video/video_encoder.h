/* A constant-rate video that plays in real time. Frames are repeated or dropped to match the rate. */
#pragma once

#include "cli/output/atomic_file.h"
#include "cli/video/ffmpeg_process.h"

typedef struct {
    atomic_file file;
    ffmpeg_process ffmpeg;
    double frame_rate;        /* Frames per second. */
    double scheduled_seconds; /* The total duration of the scheduled frames. */
    long frame_count;
} video_encoder;

bool video_encoder_supports_format(const char *path);

/* `frame_duration` is in seconds, or 0 if it varies. If this succeeds, call video_encoder_close. */
bool video_encoder_open(video_encoder *encoder, const char *path, int width, int height, double frame_duration,
                        error_info *error);
/* Returns the repeat count, which may be 0, for the next frame of `duration` seconds. */
int video_encoder_schedule_frame(video_encoder *encoder, double duration);
bool video_encoder_write_frame(video_encoder *encoder, const image_buffer *image, int repeat_count, error_info *error);
/* Completes the video file, or removes it if `error` is set. */
bool video_encoder_close(video_encoder *encoder, error_info *error);
