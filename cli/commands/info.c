/* `fogsim info`: probes each GL back end in a child process. */
#include "cli/commands/commands.h"
#include "cli/platform/subprocess.h"
#include "cli/platform/system_info.h"
#include "render/gl/context.h"

#include <errno.h>
#include <fogsim/version.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static constexpr unsigned PROBE_TIMEOUT_SECONDS = 30;

typedef struct {
    gl_driver_info driver_info;
    error_info error;
} probe_result;

/* Runs in a child, because a process can load only one Mesa, and a broken driver may crash or hang. */
static probe_result probe_backend(gl_backend backend, error_info *error) {
    probe_result result = {};
    int pipe_fds[2];
    const pid_t child = pipe(pipe_fds) == 0 ? subprocess_fork(SIGKILL) : -1;
    if (child < 0) {
        error_set(error, ERROR_SYSTEM, "cannot start a process to probe the %s back end: %s", gl_backend_names[backend],
                  strerror(errno));
        return result;
    }
    if (child == 0) {
        alarm(PROBE_TIMEOUT_SECONDS);
        gl_create_context(backend, 1, &(gl_api){}, &result.driver_info, &result.error);
        const bool is_sent = write(pipe_fds[1], &result, sizeof result) == sizeof result;
        _exit(is_sent ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(pipe_fds[1]);
    const bool has_result = read(pipe_fds[0], &result, sizeof result) == sizeof result;
    close(pipe_fds[0]);
    const char *failure = subprocess_wait(child);
    if (failure && strcmp(failure, SUBPROCESS_OUT_OF_MEMORY) == 0) mem_fail();
    if (!has_result) error_set(&result.error, ERROR_SYSTEM, "its driver failed (%s)", failure ? failure : "it exited");
    return result;
}

static bool execute_info(const parsed_arguments *, error_info *error) {
    printf("fogsim  " FOGSIM_VERSION "\ncores   %d\n", system_info_count_usable_cores());
    const char *auto_backend_name = nullptr;
    for (gl_backend backend = BACKEND_AUTO + 1; backend < BACKEND_COUNT; backend++) {
        fflush(stdout);
        const probe_result result = probe_backend(backend, error);
        if (!error_is_none(error)) return false;
        printf("%-7s ", gl_backend_names[backend]);
        if (!error_is_none(&result.error)) {
            printf("not available: %s\n", result.error.message);
            continue;
        }
        printf("OpenGL %s on %s\n", result.driver_info.version, result.driver_info.renderer);
        if (!auto_backend_name && backend != BACKEND_GPU) auto_backend_name = gl_backend_names[backend];
    }
    printf("%-7s %s\n", gl_backend_names[BACKEND_AUTO],
           auto_backend_name ? auto_backend_name : "no back end is available");
    return true;
}

const command_spec info_command = {.name = "info",
                                   .operands = "",
                                   .summary = "Show the back ends that work here, their Mesa versions, and the cores.",
                                   .example = "fogsim info",
                                   .run = execute_info};
