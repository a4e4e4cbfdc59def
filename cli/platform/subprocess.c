/* fork with PR_SET_PDEATHSIG, and the decoding of wait statuses. */
#include "cli/platform/subprocess.h"

#include "cli/base/exit_status.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t subprocess_fork(int parent_death_signal) {
    signal(SIGCHLD, SIG_DFL); /* An inherited SIG_IGN would discard the child's wait status. */
    const pid_t parent = getpid(), child = fork();
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, parent_death_signal);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    return 0;
}

const char *subprocess_wait(pid_t pid) {
    int status = 0;
    waitpid(pid, &status, 0);
    if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
    if (WEXITSTATUS(status) == EXIT_SYSTEM_ERROR) return SUBPROCESS_OUT_OF_MEMORY; /* See out_of_memory.h. */
    return status ? "it exited with an error" : nullptr;
}
