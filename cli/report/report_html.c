/* Writes the HTML report from the template page.html. The page is usable without its script, which adds the filter, the
 * sliders and the copy buttons. */
#include "cli/report/report_html.h"

#include "cli/report/data_url.h"
#include "cli/report/report_layout.h"
#include "cli/report/xml_escape.h"

#include <arpa/inet.h>
#include <fogsim/version.h>
#include <string.h>

static const char page_template[] = {
#embed "page.html"
    , '\0'};
#define RESULTS_MARKER "<!-- results -->"

/* A browser parses every embedded image before it shows the page, and loads a linked one only when it is in view. A
 * page that cannot embed all of its images needs its directory anyway, so it embeds none. */
static constexpr size_t MAX_EMBEDDED_IMAGE_BYTES = 8 << 20;
static constexpr int SKIPPED_RANK = FAILURE_REASON_COUNT + 1;
static constexpr int PASSED_RANK = FAILURE_REASON_COUNT;

typedef struct {
    FILE *stream;
    const test_results *results;
    bool embeds_images;
    error_info *error;
} page_writer;

/* A group's position on the page. */
typedef struct {
    int rank; /* Its first failure reason in the order of FAILURE_REASONS, or PASSED_RANK or SKIPPED_RANK. */
    int group_index;
} index_entry;

static int compute_rank(const check_group *group) {
    for (failure_reason reason = FAILURE_NONE + 1; reason < FAILURE_REASON_COUNT; reason++)
        if (check_group_has_failure(group, reason)) return (int)reason;
    return group->checks.count > 0 ? PASSED_RANK : SKIPPED_RANK;
}

static int compare_entries(const void *left, const void *right) {
    const index_entry *first = left, *second = right;
    return first->rank != second->rank ? THREE_WAY_COMPARE(first->rank, second->rank)
                                       : THREE_WAY_COMPARE(first->group_index, second->group_index);
}

static size_t sum_image_bytes(const test_results *results) {
    size_t byte_count = 0;
    for (int group_index = 0; group_index < results->groups.count; group_index++) {
        const check_group *group = &results->groups.items[group_index];
        for (int i = 0; i < group->checks.count; i++) {
            const check_result *result = &group->checks.items[i].result;
            for (image_role role = 0; role < IMAGE_ROLE_COUNT; role++)
                if (check_result_reports_image(result, role)) byte_count += result->images[role].size;
        }
    }
    return byte_count;
}

/* Reserves the image's space, so that the page does not move when it loads. */
static void write_size_attributes(const page_writer *writer, blob_ref png) {
    constexpr off_t IHDR_DATA_OFFSET = 16;
    uint32_t size[2]; /* Big-endian. */
    const blob_ref range = {png.offset + IHDR_DATA_OFFSET, sizeof size};
    const file_contents contents = blob_store_get_bytes(writer->results->store, range, writer->error);
    memcpy(size, contents.bytes, sizeof size);
    free(contents.bytes);
    fprintf(writer->stream, " width=\"%u\" height=\"%u\"", ntohl(size[0]), ntohl(size[1]));
}

static void write_figure(const page_writer *writer, const check_group *group, const test_check *check,
                         image_role role) {
    const char *name = image_role_names[role];
    xml_escape_printf(writer->stream, "<figure class=\"%s\"><img alt=\"%s\" loading=\"lazy\"", name, name);
    write_size_attributes(writer, check->result.images[role]);
    fputs(" src=\"", writer->stream);
    if (writer->embeds_images) {
        const file_contents png =
            blob_store_get_bytes(writer->results->store, check->result.images[role], writer->error);
        data_url_write(writer->stream, "image/png", png.bytes, png.size);
        free(png.bytes);
    } else {
        xml_escape_printf(writer->stream, "%s", report_get_image_path(writer->results, group, check, role).text);
    }
    xml_escape_printf(writer->stream, "\"><figcaption>%s", name);
    if (role == IMAGE_ROLE_DIFFERENCE) {
        fputs(": blue is faint, red is an outlier", writer->stream);
        if (check->result.comparison.ignored_pixel_count) fputs(", purple stripes are ignored", writer->stream);
    }
    fputs("</figcaption></figure>\n", writer->stream);
}

static void write_images(const page_writer *writer, const check_group *group, const test_check *check) {
    if (!check_result_reports_any_image(&check->result)) return;
    fputs("<div class=\"views\">\n", writer->stream);
    for (image_role role = 0; role < IMAGE_ROLE_COUNT; role++)
        if (check_result_reports_image(&check->result, role)) write_figure(writer, group, check, role);
    fputs("</div>\n", writer->stream);
}

static void write_tag(FILE *stream, failure_reason reason) {
    xml_escape_printf(stream, "<span class=\"tag %s\">%s</span>", failure_reason_names[reason],
                      failure_reason_labels[reason]);
}

static void write_command(FILE *stream, const char *purpose, const char *line) {
    if (line) xml_escape_printf(stream, "<p class=\"command\"><span>%s</span><code>%s</code></p>\n", purpose, line);
}

static void write_failed_check(const page_writer *writer, const check_group *group, const test_check *check) {
    xml_escape_printf(writer->stream, "<article>\n<h3>%s ", check->name);
    write_tag(writer->stream, check->result.reason);
    xml_escape_printf(writer->stream, "</h3>\n<p class=\"message\">%s</p>\n", check->result.message.text);
    write_images(writer, group, check);
    fputs("</article>\n", writer->stream);
}

static void write_passed_checks(FILE *stream, const check_group *group) {
    const int passed_count = group->checks.count - check_group_count_failures(group);
    if (passed_count == 0) return;
    xml_escape_printf(stream, "<details><summary>%s passed</summary><ul>\n",
                      string_buffer_format_count(passed_count, "check").text);
    for (int i = 0; i < group->checks.count; i++) {
        const test_check *check = &group->checks.items[i];
        if (!check->result.reason)
            xml_escape_printf(stream, "<li>%s <small>%s</small></li>\n", check->name, check->result.message.text);
    }
    fputs("</ul></details>\n", stream);
}

static void write_section(const page_writer *writer, index_entry entry) {
    const check_group *group = &writer->results->groups.items[entry.group_index];
    xml_escape_printf(writer->stream, "<section id=\"result-%d\" class=\"%s\">\n", entry.group_index + 1,
                      entry.rank < PASSED_RANK ? "failed" : "passed");
    if (writer->results->groups.count > 1) fputs("<a class=\"back\" href=\"#index\">Index</a>\n", writer->stream);
    xml_escape_printf(writer->stream, "<h2>%s <small>%s</small></h2>\n", group->name,
                      check_group_format_counts(group).text);
    if (group->note) xml_escape_printf(writer->stream, "<p class=\"note\">%s</p>\n", group->note);
    write_command(writer->stream, "Accept this change", group->approve_command);
    for (int i = 0; i < group->checks.count; i++)
        if (group->checks.items[i].result.reason) write_failed_check(writer, group, &group->checks.items[i]);
    write_passed_checks(writer->stream, group);
    fputs("</section>\n", writer->stream);
}

/* A row has the group's name, a tag for each failure reason, and the first message of the reason that ranks it. */
static void write_index_row(FILE *stream, const check_group *group, index_entry entry) {
    xml_escape_printf(stream, "<li><a href=\"#result-%d\"><b>%s</b><span class=\"tags\">", entry.group_index + 1,
                      group->name);
    if (entry.rank == SKIPPED_RANK) fputs("<span class=\"tag skipped\">skipped</span>", stream);
    if (entry.rank == PASSED_RANK) write_tag(stream, FAILURE_NONE);
    for (failure_reason reason = FAILURE_NONE + 1; reason < FAILURE_REASON_COUNT; reason++)
        if (check_group_has_failure(group, reason)) write_tag(stream, reason);
    const char *message = nullptr;
    for (int i = 0; i < group->checks.count && !message; i++)
        if ((int)group->checks.items[i].result.reason == entry.rank)
            message = group->checks.items[i].result.message.text;
    xml_escape_printf(stream, "</span><small>%s</small></a></li>\n",
                      message ? message : check_group_format_counts(group).text);
}

static void write_index(FILE *stream, const test_results *results, const index_entry *entries, int entry_count) {
    if (entry_count < 2) return;
    fputs("<nav id=\"index\" aria-label=\"Index\">\n<ol>\n", stream);
    for (int i = 0; i < entry_count; i++)
        write_index_row(stream, &results->groups.items[entries[i].group_index], entries[i]);
    fputs("</ol>\n</nav>\n", stream);
}

static void write_header(FILE *stream, const test_results *results) {
    xml_escape_printf(stream, "<header class=\"%s\">\n<p class=\"note\">fogsim %s · version " FOGSIM_VERSION,
                      test_results_count_failed_groups(results) ? "failed" : "passed", results->command);
    if (results->driver_info.backend != BACKEND_AUTO)
        xml_escape_printf(stream, " · %s · %s · %s", gl_backend_names[results->driver_info.backend],
                          results->driver_info.renderer, results->driver_info.version);
    xml_escape_printf(stream, "</p>\n<h1>%s</h1>\n", test_results_format_summary(results).text);
    write_command(stream, "Accept all, as drawn here", results->approve_command);
    fputs("</header>\n", stream);
}

void report_html_write(FILE *stream, const test_results *results, error_info *error) {
    VEC(index_entry) entries = {};
    for (int i = 0; i < results->groups.count; i++)
        VEC_PUSH(entries, (index_entry){compute_rank(&results->groups.items[i]), i});
    VEC_SORT(entries, compare_entries);
    const char *marker = strstr(page_template, RESULTS_MARKER);
    fwrite(page_template, 1, (size_t)(marker - page_template), stream);
    write_header(stream, results);
    write_index(stream, results, entries.items, entries.count);
    const page_writer writer = {stream, results, sum_image_bytes(results) <= MAX_EMBEDDED_IMAGE_BYTES, error};
    for (int i = 0; i < entries.count; i++) write_section(&writer, entries.items[i]);
    fputs(marker + strlen(RESULTS_MARKER), stream);
    mem_free(entries.items);
}
