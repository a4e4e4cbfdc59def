/* Serializes test results as JUnit XML: a testsuite for each group and a testcase for each check. */
#include "cli/report/report_junit.h"

#include "cli/report/report_layout.h"
#include "cli/report/xml_escape.h"
#include "core/base/utf8.h"

#include <string.h>

typedef struct {
    FILE *stream;
    const test_results *results;
    bool has_attachments;
    file_path attachment_prefix; /* The report directory as the CI server resolves it; empty or ending with a slash. */
} junit_writer;

typedef struct {
    int test_count, failure_count, error_count;
    double seconds;
} junit_totals;

/* GitLab resolves an attachment against $CI_PROJECT_DIR. Jenkins resolves it against $WORKSPACE, and also accepts an
 * absolute path. */
static file_path make_attachment_prefix(const char *report_directory) {
    static const char *const root_variables[] = {"CI_PROJECT_DIR", "WORKSPACE"};
    const char *root = ".";
    for (int i = 0; i < COUNT_OF(root_variables); i++) {
        const char *value = getenv(root_variables[i]);
        if (!value || !*value) continue;
        root = value;
        break;
    }
    const file_path absolute = path_join(path_canonicalize(report_directory).text, "");
    if (!path_is_within(report_directory, root)) return absolute;
    return path_format("%s", absolute.text + strlen(path_join(path_canonicalize(root).text, "").text));
}

/* An attachment is a line of XML text in which "|" and "]]" are delimiters, and it has no escape sequences. */
static bool is_valid_in_attachment(const char *path) {
    for (const char *character = path; *character; character++)
        if ((unsigned char)*character < ' ') return false;
    file_path sanitized = path_format("%s", path);
    utf8_sanitize(sanitized.text);
    return strcmp(sanitized.text, path) == 0 && !strchr(path, '|') && !strstr(path, "]]");
}

static void write_attachments(const junit_writer *writer, const check_group *group, const test_check *check) {
    /* GitLab shows only the first. */
    static const image_role roles[] = {IMAGE_ROLE_DIFFERENCE, IMAGE_ROLE_ACTUAL, IMAGE_ROLE_EXPECTED};
    if (!writer->has_attachments || !check_result_reports_any_image(&check->result)) return;
    fputs("      <system-out>\n", writer->stream);
    for (int i = 0; i < COUNT_OF(roles); i++)
        if (check_result_reports_image(&check->result, roles[i]))
            xml_escape_printf(writer->stream, "[[ATTACHMENT|%s%s]]\n", writer->attachment_prefix.text,
                              report_get_image_path(writer->results, group, check, roles[i]).text);
    fputs("</system-out>\n", writer->stream);
}

static void write_time(FILE *stream, double seconds) {
    fprintf(stream, " time=\"%.3f\"", seconds);
}

static void write_test_case(const junit_writer *writer, const check_group *group, const test_check *check) {
    FILE *stream = writer->stream;
    xml_escape_printf(stream, "    <testcase classname=\"%s\" name=\"%s\"", group->name, check->name);
    write_time(stream, check->result.seconds);
    if (!check->result.reason) {
        fputs("/>\n", stream);
        return;
    }
    const char *message = check->result.message.text;
    const char *element = check->result.reason == FAILURE_INVALID ? "error" : "failure";
    xml_escape_printf(stream, ">\n      <%s type=\"%s\" message=\"%s\">%s", element,
                      failure_reason_names[check->result.reason], message, message);
    if (group->note) xml_escape_printf(stream, "\nNote: %s", group->note);
    if (group->approve_command) xml_escape_printf(stream, "\nTo accept: %s", group->approve_command);
    xml_escape_printf(stream, "</%s>\n", element);
    write_attachments(writer, group, check);
    fputs("    </testcase>\n", stream);
}

/* Writes the start tag of `element`, with the totals of the `group_count` `groups`. */
static void write_start_tag(FILE *stream, const char *element, const char *name, const check_group *groups,
                            int group_count) {
    junit_totals totals = {};
    for (int i = 0; i < group_count; i++) {
        totals.test_count += groups[i].checks.count;
        totals.failure_count += check_group_count_failures(&groups[i]) - check_group_count_errors(&groups[i]);
        totals.error_count += check_group_count_errors(&groups[i]);
        totals.seconds += check_group_sum_seconds(&groups[i]);
    }
    xml_escape_printf(stream, "<%s name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\"", element, name,
                      totals.test_count, totals.failure_count, totals.error_count);
    write_time(stream, totals.seconds);
    fputs(">\n", stream);
}

void report_junit_write(FILE *stream, const test_results *results, const char *report_directory) {
    junit_writer writer = {.stream = stream, .results = results};
    if (report_directory) {
        writer.attachment_prefix = make_attachment_prefix(report_directory);
        writer.has_attachments = is_valid_in_attachment(writer.attachment_prefix.text);
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", stream);
    write_start_tag(stream, "testsuites", string_buffer_format("fogsim %s", results->command).text,
                    results->groups.items, results->groups.count);
    for (int group_index = 0; group_index < results->groups.count; group_index++) {
        const check_group *group = &results->groups.items[group_index];
        fputs("  ", stream);
        write_start_tag(stream, "testsuite", group->name, group, 1);
        for (int i = 0; i < group->checks.count; i++) write_test_case(&writer, group, &group->checks.items[i]);
        fputs("  </testsuite>\n", stream);
    }
    fputs("</testsuites>\n", stream);
}
