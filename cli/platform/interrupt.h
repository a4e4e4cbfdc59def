/* Deferred handling of SIGINT, SIGTERM and SIGHUP: the process cleans up, prints one line and ends by the signal. */
#pragma once

#include "core/base/error.h"

/* Call it at the start of main. It also ignores SIGPIPE and SIGXFSZ, so that the write fails instead. */
void interrupt_install_handlers(void);
/* Defers signals from now on. A second signal, or one sent to a child process, still takes effect immediately. */
void interrupt_defer_signals(void);
/* Returns false and sets `error` if a signal is pending. */
bool interrupt_check_pending(error_info *error);
/* Returns true if a signal is pending, and discards it. It is for a command whose normal end is a signal. */
bool interrupt_consume_pending(void);
/* Terminates the process by the pending signal, if there is one. */
void interrupt_raise_pending(void);
