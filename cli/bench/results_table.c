/* Formats the statistics of benchmark runs in fixed-width columns. */
#include "cli/bench/results_table.h"

#include "cli/platform/system_info.h"
#include "core/base/utf8.h"

#include <stdio.h>
#include <string.h>

/* Prints `value` in one column, with at least three significant digits down to 0.1. */
static void print_number(double value) {
    /* The smallest values that round to 1.00, 10.0 and 100. */
    static constexpr double thresholds[] = {0.9995, 9.995, 99.95};
    int decimal_count = COUNT_OF(thresholds);
    for (int i = 0; i < COUNT_OF(thresholds); i++)
        if (value >= thresholds[i]) decimal_count--;
    printf(" %10.*f", decimal_count, value);
}

static void print_zone_row(const bench_run *run, profile_zone zone, const regression_check *check,
                           const results_file_run *baseline_run) {
    const timing_summary *summary = &run->summaries[zone];
    printf("  %-10s %6.0f", profile_zone_names[zone], summary->statistics[STATISTIC_CALLS]);
    for (timing_statistic statistic = STATISTIC_MEDIAN; statistic < STATISTIC_COUNT; statistic++)
        print_number(summary->statistics[statistic]);
    if (summary->frame_total_us > 0) {
        printf(" %6.1f%%", 100 * bench_run_compute_zone_us(run, zone) / bench_run_compute_frame_us(run));
    } else {
        printf(" %7s", "-");
    }
    if (baseline_run && regression_check_is_zone_summed(baseline_run, zone)) {
        printf(" %8s", "-");
    } else if (baseline_run) {
        const double slowdown = regression_check_compare_zone(check, baseline_run, run, zone).slowdown;
        if (isinf(slowdown)) {
            printf(" %8s", "new");
        } else {
            printf(" %+7.1f%%", 100 * slowdown);
        }
    }
    putchar('\n');
}

static void print_run(const bench_run *run, const regression_check *check) {
    printf("\n%s: %s", run->label, string_buffer_format_count(run->frame_count, "frame").text);
    if (run->drawn_frame_count > 0)
        printf(", %d drawn at %dx%d", run->drawn_frame_count, run->size.width, run->size.height);
    printf(", %.*f a second, %.0f MB\n", run->fps < 100 ? 1 : 0, run->fps, run->peak_rss_mb);
    const results_file_run *baseline_run = regression_check_find_baseline_run(check, run);
    printf("  system      calls  median us     p95 us   worst us   total ms   share%s\n",
           baseline_run ? "   change" : "");
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++)
        if (bench_run_has_zone(run, zone)) print_zone_row(run, zone, check, baseline_run);
}

static int get_text_width(const char *text) {
    return (int)utf8_count_characters(text, strlen(text));
}

static void print_overview(const bench_run_list *runs) {
    int width = get_text_width("run");
    for (int i = 0; i < runs->count; i++) width = MAX(width, get_text_width(runs->items[i].label));
    printf("\n%-*s    load ms   frame us        fps    peak MB  largest share\n", width, "run");
    for (int i = 0; i < runs->count; i++) {
        const bench_run *run = &runs->items[i];
        profile_zone slowest_zone = 0;
        double loading_ms = 0;
        for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++) {
            if (bench_run_compute_zone_us(run, zone) > bench_run_compute_zone_us(run, slowest_zone))
                slowest_zone = zone;
            loading_ms += run->summaries[zone].statistics[STATISTIC_TOTAL] - run->summaries[zone].frame_total_us / 1e3;
        }
        printf("%s%*s", run->label, width - get_text_width(run->label), "");
        const double columns[] = {loading_ms, bench_run_compute_frame_us(run), run->fps, run->peak_rss_mb};
        for (int k = 0; k < COUNT_OF(columns); k++) print_number(columns[k]);
        printf("  %s\n", slowest_zone == PROFILE_ZONE_LOAD ? "-" : profile_zone_names[slowest_zone]);
    }
}

void results_table_print(const bench_plan *plan, const regression_check *check) {
    printf("%s, best of %s", system_info_get_cpu_model().text,
           string_buffer_format_count(plan->repeat_count, "repeat").text);
    if (bench_plan_is_render_enabled(plan))
        printf(", %s; %s, OpenGL %s", string_buffer_format_count(plan->options.job_count, "job").text,
               gl_backend_names[plan->driver_info.backend], plan->driver_info.version);
    putchar('\n');
    const argument_list *overrides = &plan->args->all_values[FLAG_SET];
    for (int i = 0; i < overrides->count; i++) printf("with %s\n", overrides->items[i]);
    for (int i = 0; i < plan->runs.count; i++) print_run(&plan->runs.items[i], check);
    if (plan->runs.count > 1) print_overview(&plan->runs);
}
