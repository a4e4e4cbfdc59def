/* Parses NAME=LIMIT budgets, and checks them against the statistics of each run. */
#include "cli/bench/budget.h"

#include "core/base/string_buffer.h"
#include "core/base/suggestion.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static constexpr int MAX_NAME_LENGTH = 100; /* A longer NAME is truncated. */

static bool reject_budget(const bench_budget *budget, string_buffer message, error_info *error) {
    return error_set(error, ERROR_INPUT, "--budget %.200s: %.700s", budget->text, message.text);
}

/* Returns the index of `input` in `names`, or `count` after an error. `noun` says what the names denote. */
static int find_name(const bench_budget *budget, const char *input, const char *noun, const char *const *names,
                     int count, error_info *error) {
    name_suggestion suggestion = {.input = input};
    string_buffer name_list = {};
    for (int i = 0; i < count; i++) {
        if (strcasecmp(names[i], input) == 0) return i;
        suggestion_add_candidate(&suggestion, names[i]);
        if (*input && !suggestion.best_match && strncasecmp(names[i], input, strlen(input)) == 0)
            suggestion.best_match = names[i];
        string_buffer_append(&name_list, ", ", "%s", names[i]);
    }
    reject_budget(
        budget,
        suggestion.best_match
            ? string_buffer_format("there is no %s \"%s\"; did you mean \"%s\"?", noun, input, suggestion.best_match)
            : string_buffer_format("there is no %s \"%s\"; there are %s", noun, input, name_list.text),
        error);
    return count;
}

/* `name` is "fps", "peak_rss_mb" or SYSTEM.STATISTIC. It is modified. */
static bool parse_name(bench_budget *budget, char *name, error_info *error) {
    static const char *const run_statistic_names[] = {"fps", "peak_rss_mb"};
    for (profile_zone zone = 0; zone < PROFILE_ZONE_COUNT; zone++)
        if (strcasecmp(name, profile_zone_names[zone]) == 0)
            return reject_budget(budget,
                                 string_buffer_format("expected a statistic after the system, as in %s.p95_us",
                                                      profile_zone_names[zone]),
                                 error);
    char *dot = strchr(name, '.');
    if (!dot) {
        const int index =
            find_name(budget, name, "run statistic", run_statistic_names, COUNT_OF(run_statistic_names), error);
        budget->kind = index == 0 ? BUDGET_FPS : BUDGET_MEMORY;
        return error_is_none(error);
    }
    *dot = '\0';
    budget->zone = (profile_zone)find_name(budget, name, "system", profile_zone_names, PROFILE_ZONE_COUNT, error);
    budget->statistic =
        (timing_statistic)find_name(budget, dot + 1, "statistic", timing_statistic_names, STATISTIC_COUNT, error);
    return error_is_none(error);
}

static bool parse_budget(bench_budget *budget, const parsed_arguments *args, error_info *error) {
    const char *equals = strchr(budget->text, '=');
    if (!equals)
        return reject_budget(budget, string_buffer_format("expected NAME=LIMIT, such as fog.p95_us=50 or fps=30"),
                             error);
    string_buffer name = string_buffer_format("%.*s", (int)MIN(equals - budget->text, MAX_NAME_LENGTH), budget->text);
    if (!parse_name(budget, name.text, error)) return false;
    char *end;
    budget->limit = strtod(equals + 1, &end);
    if (end == equals + 1 || *end || !isfinite(budget->limit) || budget->limit < 0)
        return reject_budget(
            budget, string_buffer_format("expected a number of 0 or more after the \"=\", with no unit"), error);
    if (budget->kind == BUDGET_SYSTEM && bench_phase_from_zone(budget->zone) == BENCH_PHASE_RENDER &&
        args->values[FLAG_NO_RENDER])
        return reject_budget(budget, string_buffer_format("--no-render leaves this pass out"), error);
    return true;
}

bool budget_parse_flags(budget_list *budgets, const parsed_arguments *args, error_info *error) {
    for (int i = 0; i < args->all_values[FLAG_BUDGET].count; i++) {
        bench_budget budget = {.text = args->all_values[FLAG_BUDGET].items[i]};
        if (!parse_budget(&budget, args, error)) return false;
        VEC_PUSH(*budgets, budget);
    }
    return true;
}

static double get_measured_value(const bench_budget *budget, const bench_run *run) {
    if (budget->kind == BUDGET_FPS) return run->fps;
    if (budget->kind == BUDGET_MEMORY) return run->peak_rss_mb;
    return run->summaries[budget->zone].statistics[budget->statistic];
}

static bool check_budget(const bench_budget *budget, const bench_run_list *runs) {
    int measured_count = 0;
    int failure_count = 0;
    for (int i = 0; i < runs->count; i++) {
        const bench_run *run = &runs->items[i];
        if (budget->kind == BUDGET_SYSTEM && !bench_run_has_zone(run, budget->zone)) continue;
        measured_count++;
        const double value = get_measured_value(budget, run);
        if (budget->kind == BUDGET_FPS ? value >= budget->limit : value <= budget->limit) continue;
        failure_count++;
        printf("FAIL %s: the budget %s is not met: the value is %.3f\n", run->label, budget->text, value);
    }
    if (measured_count == 0)
        printf("FAIL the budget %s checks nothing: no run has any %s\n", budget->text,
               profile_zone_names[budget->zone]);
    if (measured_count > 0 && failure_count == 0)
        printf("ok   the budget %s is met in %s\n", budget->text,
               string_buffer_format_count(measured_count, "run").text);
    return measured_count > 0 && failure_count == 0;
}

bool budget_check_runs(const budget_list *budgets, const bench_run_list *runs) {
    bool passed = true;
    for (int i = 0; i < budgets->count; i++) passed &= check_budget(&budgets->items[i], runs);
    return passed;
}
