/* Starts ffmpeg with fork and exec, and captures its output in a memfd for error messages. */
#include "cli/video/ffmpeg_process.h"

#include "cli/platform/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static constexpr int PIPE_SIZE = 1 << 20; /* Linux's default pipe-max-size, in bytes. */

/* Writes errno to `status_fd` if exec fails. Otherwise `status_fd` is closed on exec. */
[[noreturn]] static void exec_ffmpeg(const char *const *argv, int stdin_fd, int stderr_fd, int status_fd) {
    dup2(stdin_fd, STDIN_FILENO);
    dup2(stderr_fd, STDOUT_FILENO);
    dup2(stderr_fd, STDERR_FILENO);
    execvp(argv[0], (char *const *)argv);
    [[maybe_unused]] const ssize_t written_size = write(status_fd, &errno, sizeof errno);
    _exit(EXIT_FAILURE);
}

/* Returns 0, or the errno of the failure. */
static int spawn_process(ffmpeg_process *process, const char *const *argv, int stdin_fd) {
    int status_pipe[2];
    if (process->stderr_fd < 0 || pipe2(status_pipe, O_CLOEXEC) != 0) return errno;
    const pid_t child = subprocess_fork(SIGKILL);
    if (child == 0) exec_ffmpeg(argv, stdin_fd, process->stderr_fd, status_pipe[1]);
    int error_number = child < 0 ? errno : 0;
    close(status_pipe[1]);
    if (read(status_pipe[0], &error_number, sizeof error_number) > 0) subprocess_wait(child);
    close(status_pipe[0]);
    process->pid = error_number ? 0 : child;
    return error_number;
}

bool ffmpeg_process_start(ffmpeg_process *process, const char *const *argv, const char *output_name,
                          error_info *error) {
    int input_pipe[2] = {-1, -1};
    *process = (ffmpeg_process){.stderr_fd = memfd_create("ffmpeg-stderr", MFD_CLOEXEC), .output_name = output_name};
    const int error_number = pipe2(input_pipe, O_CLOEXEC) == 0 ? spawn_process(process, argv, input_pipe[0]) : errno;
    close(input_pipe[0]);
    process->stdin_fd = input_pipe[1];
    fcntl(process->stdin_fd, F_SETPIPE_SZ, PIPE_SIZE);
    if (!error_number) return true;
    error_set(error, ERROR_SYSTEM, "cannot run ffmpeg: %s; install ffmpeg, or use --sheet instead of --video",
              strerror(error_number));
    return ffmpeg_process_finish(process, error);
}

/* Reports the first line of ffmpeg's output if it failed, or if `is_premature`. Later lines are consequences. */
static void wait_for_exit(ffmpeg_process *process, bool is_premature, error_info *error) {
    const char *failure = subprocess_wait(process->pid);
    process->pid = 0;
    if (!failure && !is_premature) return;
    constexpr int LINE_CAPACITY = 400;
    char first_line[LINE_CAPACITY] = "";
    if (pread(process->stderr_fd, first_line, sizeof first_line - 1, 0) > 0)
        first_line[strcspn(first_line, "\r\n")] = '\0';
    const char *cause = *first_line ? first_line : failure;
    error_set(error, ERROR_SYSTEM,
              "%s: ffmpeg failed (%s); check that the disk has free space, or try another of .mp4, .webm and .gif",
              process->output_name, cause ? cause : "it stopped reading");
}

bool ffmpeg_process_write_input(ffmpeg_process *process, const void *bytes, size_t size, error_info *error) {
    for (size_t offset = 0; offset < size && error_is_none(error);) {
        const ssize_t written_size = write(process->stdin_fd, (const char *)bytes + offset, size - offset);
        if (written_size < 0) {
            wait_for_exit(process, true, error);
        } else {
            offset += (size_t)written_size;
        }
    }
    return error_is_none(error);
}

bool ffmpeg_process_finish(ffmpeg_process *process, error_info *error) {
    if (process->pid && !error_is_none(error)) kill(process->pid, SIGKILL);
    close(process->stdin_fd);
    if (process->pid) wait_for_exit(process, false, error);
    close(process->stderr_fd);
    return error_is_none(error);
}
