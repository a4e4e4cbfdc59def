/* A temporary working directory and shell helpers, for tests that run the executable at $FOGSIM. */
#pragma once

#include "cli/platform/path.h"
#include "tests/support/file_fixture.h"
#include "tests/support/testing.h"

/* Runs `test` in a new temporary directory that contains copies of the project's `scenarios` and `golden`. */
#define sandboxed_test(test) cmocka_unit_test_setup_teardown(test, sandbox_setup, sandbox_teardown)
int sandbox_setup(void **state);
int sandbox_teardown(void **state);
/* Returns the absolute path of `path`, which is relative to the repository root. Call it within a sandbox. */
file_path sandbox_get_project_path(const char *path);

typedef struct {
    int exit_status;
    const char *stdout_text, *stderr_text; /* Valid until the next command. */
} command_result;

/* Runs a shell command in which `fogsim` is the binary under test, and $PROJECT is the repository root. */
PRINTF_LIKE(1) command_result run_shell_command(const char *format, ...);
/* Like run_shell_command, but fails the test on a nonzero exit status. Returns the standard output. */
PRINTF_LIKE(1) const char *run_checked(const char *format, ...);

/* Asserts that `command` exits with `expected_status` and prints `expected_text`. Returns its standard output and
 * standard error, merged. */
const char *assert_output_contains(const char *command, int expected_status, const char *expected_text);
/* Asserts that `result` has `expected_status`, and has `expected_text` in its standard error. */
void assert_command_error(command_result result, int expected_status, const char *expected_text);

/* Command prefixes that shadow the shared `libraries` with empty files, so that dlopen fails. */
#define WITHOUT_LIBRARIES(libraries) \
    "mkdir -p hidden && (cd hidden && rm -f * && touch " libraries ") && LD_LIBRARY_PATH=hidden "
#define WITHOUT_OSMESA WITHOUT_LIBRARIES("libOSMesa.so.8")
#define WITHOUT_GL WITHOUT_LIBRARIES("libOSMesa.so.8 libEGL.so.1")
/* A shell command that polls until `file` exists, with a timeout of 30 s. */
#define WAIT_FOR_FILE(file) "for i in $(seq 3000); do [ -e " file " ] && break; sleep 0.01; done; "
