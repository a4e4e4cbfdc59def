/* The allocation failure handler, and a SIGSEGV and SIGABRT handler for libraries that crash without memory. */
#include "cli/platform/out_of_memory.h"

#include "cli/base/exit_status.h"
#include "cli/platform/path.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t owner; /* A forked child inherits its parent's entries. */
    file_path path;
} temporary_file;

static VEC(temporary_file) temporary_files;
static pid_t main_process;
static struct sigaction previous_actions[NSIG];

void out_of_memory_track_file(const char *path) {
    VEC_PUSH(temporary_files, (temporary_file){getpid(), path_format("%s", path)});
}

void out_of_memory_untrack_file(const char *path) {
    for (int i = 0; i < temporary_files.count; i++) {
        if (strcmp(temporary_files.items[i].path.text, path) != 0) continue;
        temporary_files.count--;
        memmove(&temporary_files.items[i], &temporary_files.items[temporary_files.count], sizeof(temporary_file));
        return;
    }
}

/* Workers and ffmpeg complete their current file and exit once their sockets and pipes are closed. */
static void stop_children(void) {
    closefrom(STDERR_FILENO + 1);
    while (wait(nullptr) > 0) continue;
}

/* Async-signal-safe. */
[[noreturn]] static void report_and_exit(void) {
    static const char message[] =
        "out of memory; raise the memory limit, or use fewer --jobs, a smaller --size or a smaller input\n";
    static atomic_flag is_exiting = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_exiting)) pause(); /* Another thread failed first. */
    const pid_t process = getpid();
    if (process == main_process) {
        [[maybe_unused]] const ssize_t written_size = write(STDERR_FILENO, message, sizeof message - 1);
        stop_children();
    }
    for (int i = 0; i < temporary_files.count; i++)
        if (temporary_files.items[i].owner == process) unlink(temporary_files.items[i].path.text);
    _exit(EXIT_SYSTEM_ERROR);
}

static void handle_allocation_failure(void) {
    if (getpid() == main_process) fflush(stdout); /* Or the last line would be truncated. */
    report_and_exit();
}

/* Mesa and LLVM crash when an mmap fails, and so does a stack that cannot grow. Any other crash keeps its signal. */
static void handle_crash(int signal_number, siginfo_t *info, [[maybe_unused]] void *context) {
    const bool is_fault = info->si_code > 0;
    const bool is_own_signal = is_fault || info->si_pid == getpid();
    if (is_own_signal && (errno == ENOMEM || mem_is_low())) report_and_exit();
    sigaction(signal_number, &previous_actions[signal_number], nullptr);
    if (!is_fault) raise(signal_number); /* A fault recurs when its instruction is restarted. */
}

void out_of_memory_install_handler(void) {
    constexpr size_t SIGNAL_STACK_SIZE = 64 << 10;
    static char signal_stack[SIGNAL_STACK_SIZE];
    main_process = getpid();
    mem_set_failure_handler(handle_allocation_failure);
    stack_t current_stack;
    if (sigaltstack(nullptr, &current_stack) == 0 && current_stack.ss_flags == SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, nullptr);
    const struct sigaction action = {.sa_sigaction = handle_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &previous_actions[SIGSEGV]);
    sigaction(SIGABRT, &action, &previous_actions[SIGABRT]);
}
