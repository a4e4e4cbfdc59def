/* ffmpeg as a child process that reads from a pipe. No shell is involved. */
#pragma once

#include "core/base/error.h"

#include <stddef.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0 after the process has exited. */
    int stdin_fd, stderr_fd;
    const char *output_name; /* The output path, for error messages. */
} ffmpeg_process;

/* `argv` is null-terminated. If this succeeds, call ffmpeg_process_finish. */
bool ffmpeg_process_start(ffmpeg_process *process, const char *const *argv, const char *output_name, error_info *error);
bool ffmpeg_process_write_input(ffmpeg_process *process, const void *bytes, size_t size, error_info *error);
/* Closes the pipe and waits for ffmpeg, or kills it if `error` is set. Every process forked since ffmpeg_process_start
 * must have exited, because it inherits the pipe. */
bool ffmpeg_process_finish(ffmpeg_process *process, error_info *error);
