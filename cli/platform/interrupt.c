/* Records the first termination signal once deferral has begun, and raises it again at exit. */
#include "cli/platform/interrupt.h"

#include "cli/platform/system_info.h"
#include "core/base/memory.h"

#include <signal.h>
#include <unistd.h>

/* Signals within this interval count as one: `timeout` signals both the process and its group. */
static constexpr double DEBOUNCE_SECONDS = 0.3;

static volatile sig_atomic_t is_deferred, pending_signal;
static _Atomic double pending_signal_time;
static pid_t main_process;

static void terminate_by_signal(int signal_number) {
    static const char message[] = "interrupted; no file is half written, so run the same command again to finish\n";
    if (getpid() == main_process) {
        [[maybe_unused]] const ssize_t written_size = write(STDERR_FILENO, message, sizeof message - 1);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void handle_signal(int signal_number) {
    const bool is_second_signal =
        pending_signal && system_info_get_monotonic_time() > pending_signal_time + DEBOUNCE_SECONDS;
    if (!is_deferred || getpid() != main_process || is_second_signal) {
        terminate_by_signal(signal_number);
    } else if (!pending_signal) {
        pending_signal_time = system_info_get_monotonic_time();
        pending_signal = signal_number;
    }
}

void interrupt_install_handlers(void) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    main_process = getpid();
    for (int i = 0; i < COUNT_OF(signals); i++) {
        const struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
        struct sigaction previous_action;
        sigaction(signals[i], nullptr, &previous_action);
        /* An ignored signal stays ignored, as under nohup. */
        if (previous_action.sa_handler != SIG_IGN) sigaction(signals[i], &action, nullptr);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void interrupt_defer_signals(void) {
    is_deferred = true;
}

bool interrupt_check_pending(error_info *error) {
    return !pending_signal || error_set(error, ERROR_SYSTEM, "interrupted");
}

bool interrupt_consume_pending(void) {
    if (!pending_signal) return false;
    pending_signal = 0;
    return true;
}

void interrupt_raise_pending(void) {
    if (pending_signal) terminate_by_signal(pending_signal);
}
