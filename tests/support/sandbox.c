/* Runs shell commands in a temporary directory, and captures their output through files. */
#include "tests/support/sandbox.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static file_path project_directory, sandbox_directory;
static file_contents last_stdout, last_stderr;

static void reload_output(file_contents *contents, const char *name) {
    const file_contents output = read_file(path_join(sandbox_directory.text, name).text);
    free(contents->bytes);
    *contents = output;
}

static command_result run_shell(const char *format, va_list arguments) {
    char *command = nullptr, *script = nullptr;
    assert_true(vasprintf(&command, format, arguments) > 0);
    assert_true(asprintf(&script, "PATH=$(dirname \"$FOGSIM\"):$PATH; (%s\n) >'%s/out' 2>'%s/err'", command,
                         sandbox_directory.text, sandbox_directory.text) > 0);
    const int status = system(script); /* NOLINT(cert-env33-c,bugprone-command-processor) */
    free(command);
    free(script);
    reload_output(&last_stdout, "out");
    reload_output(&last_stderr, "err");
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1, last_stdout.bytes, last_stderr.bytes};
}

command_result run_shell_command(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const command_result result = run_shell(format, arguments);
    va_end(arguments);
    return result;
}

const char *run_checked(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const command_result result = run_shell(format, arguments);
    va_end(arguments);
    if (result.exit_status != 0)
        fail_msg("exit status %d, expected 0, from: %s\n%s%s", result.exit_status, format, result.stdout_text,
                 result.stderr_text);
    return result.stdout_text;
}

const char *assert_output_contains(const char *command, int expected_status, const char *expected_text) {
    const command_result result = run_shell_command("(%s) 2>&1", command);
    if (result.exit_status != expected_status)
        fail_msg("exit status %d, expected %d, from: %s\n%s", result.exit_status, expected_status, command,
                 result.stdout_text);
    assert_contains(result.stdout_text, expected_text);
    return result.stdout_text;
}

void assert_command_error(command_result result, int expected_status, const char *expected_text) {
    assert_contains(result.stderr_text, expected_text);
    assert_int_equal(result.exit_status, expected_status);
}

int sandbox_setup([[maybe_unused]] void **state) {
    sandbox_directory = path_format("%s/fogsim-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!getenv("FOGSIM") || !getcwd(project_directory.text, sizeof project_directory.text) ||
        setenv("PROJECT", project_directory.text, true) != 0 || !mkdtemp(sandbox_directory.text))
        return -1;
    run_checked("mkdir '%s/work' && cp -R scenarios golden '%s/work'", sandbox_directory.text, sandbox_directory.text);
    return chdir(path_format("%s/work", sandbox_directory.text).text);
}

int sandbox_teardown([[maybe_unused]] void **state) {
    const file_path remove_command =
        path_format("chmod -R u+w '%s' && rm -rf '%s'", sandbox_directory.text, sandbox_directory.text);
    if (chdir(project_directory.text) != 0) return -1;
    return system(remove_command.text); /* NOLINT(cert-env33-c,bugprone-command-processor) */
}

file_path sandbox_get_project_path(const char *path) {
    return path_join(project_directory.text, path);
}
