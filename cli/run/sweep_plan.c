/* Validates the flags of a sheet, and maps each cell to a variant and a combination of sweeps, which change faster. */
#include "cli/run/sweep_plan.h"

#include "cli/jobs/scenario_input.h"
#include "core/base/utf8.h"
#include "core/json/exact_copy.h"

#include <ctype.h>
#include <strings.h>

static constexpr int MAX_CELLS = 100;
static constexpr int MAX_SINGLE_ROW_CELLS = 3;

/* If `selector` matches no variant, or the file is invalid, the load reports the error. */
static void select_variants(sweep_plan *plan, const char *selector) {
    const char *path = plan->args->operands.items[0];
    if (path_is_special_file(path) || !json_load(&plan->document, path, &(error_info){})) return;
    variant_table_read(&plan->variants, &plan->document, &(error_info){});
    for (int i = 0; i < plan->variants.count; i++)
        if (variant_matches_selector(variant_table_format_name(&plan->variants, i).text, selector))
            VEC_PUSH(plan->selected_variants, i);
}

/* Returns true if the selected variants have different values on `axis`. A selector fixes an axis or leaves all of its
 * values, so the first and the last variant show it. */
static bool is_axis_varied(const sweep_plan *plan, int axis) {
    const int count = plan->selected_variants.count;
    return count > 1 && variant_table_get_value(&plan->variants, plan->selected_variants.items[0], axis) !=
                            variant_table_get_value(&plan->variants, plan->selected_variants.items[count - 1], axis);
}

static bool check_flags(const sweep_plan *plan, error_info *error) {
    static const flag_id exclusive_flags[] = {FLAG_VERSUS, FLAG_LAYERS};
    const parsed_arguments *args = plan->args;
    const flag_id flag = args->values[FLAG_SWEEP] ? FLAG_SWEEP : FLAG_VARIANT;
    const char *path = args->operands.items[0];
    if (!args->values[FLAG_AT] && flag == FLAG_SWEEP)
        return error_set(error, ERROR_INPUT, "--sweep draws one sheet, and needs its time: add --at T");
    if (!args->values[FLAG_AT])
        return error_set(error, ERROR_INPUT,
                         "--variant %.255s selects %d variants; name one, such as %s, or add --at T for a sheet",
                         args->values[FLAG_VARIANT], plan->selected_variants.count,
                         variant_table_format_name(&plan->variants, plan->selected_variants.items[0]).text);
    for (int i = 0; i < COUNT_OF(exclusive_flags); i++) option_check_exclusive(args, flag, exclusive_flags[i], error);
    if (args->values[FLAG_DT] && strcasecmp(args->values[FLAG_DT], "real") == 0)
        option_reject_value(args, FLAG_DT, error, "a fixed dt, so that the cells of the sheet are comparable");
    if (path_is_special_file(path) && !path_is_directory(path)) scenario_input_reject_pipe(path, "cell", error);
    for (int axis = 0; axis < plan->variants.axes.count; axis++)
        if (is_axis_varied(plan, axis)) sweep_check_variant_path(args, plan->variants.axes.items[axis].path, error);
    return error_is_none(error);
}

static int count_columns(const sweep_plan *plan) {
    int column_count = 1;
    for (int axis = 0; axis < plan->variants.axes.count; axis++)
        if (is_axis_varied(plan, axis)) column_count = plan->variants.axes.items[axis].value_count;
    for (int axis = 0; axis < plan->sweeps.axes.count; axis++)
        if (plan->sweeps.axes.items[axis].count > 1) column_count = plan->sweeps.axes.items[axis].count;
    return column_count == plan->cell_count && column_count > MAX_SINGLE_ROW_CELLS ? 0 : column_count;
}

bool sweep_plan_parse_arguments(sweep_plan *plan, const parsed_arguments *args, error_info *error) {
    *plan = (sweep_plan){.args = args};
    if (!sweep_parse_flags(&plan->sweeps, args, error)) return false;
    if (args->values[FLAG_VARIANT]) select_variants(plan, args->values[FLAG_VARIANT]);
    plan->is_sheet = args->values[FLAG_SWEEP] || plan->selected_variants.count > 1;
    if (!plan->is_sheet) return true;
    if (!check_flags(plan, error)) return false;
    const double cell_count = plan->sweeps.combination_count * MAX(1, plan->selected_variants.count);
    if (cell_count > MAX_CELLS)
        return error_set(error, ERROR_INPUT, "the sheet has %.15g cells, which is over the limit of %d", cell_count,
                         MAX_CELLS);
    plan->cell_count = (int)cell_count;
    plan->column_count = count_columns(plan);
    return true;
}

void sweep_plan_free(sweep_plan *plan) {
    mem_free(plan->selected_variants.items);
    variant_table_free(&plan->variants);
    json_free(&plan->document);
    sweep_free(&plan->sweeps);
}

static int get_combination(const sweep_plan *plan, int cell) {
    return cell % (int)plan->sweeps.combination_count;
}

static int get_variant(const sweep_plan *plan, int cell) {
    return plan->selected_variants.items[cell / (int)plan->sweeps.combination_count];
}

bool sweep_plan_load_cell(const sweep_plan *plan, int cell, run_plan *run, error_info *error) {
    parsed_arguments args = *plan->args;
    string_buffer variant;
    if (plan->selected_variants.count > 0) {
        variant = variant_table_format_name(&plan->variants, get_variant(plan, cell));
        args.values[FLAG_VARIANT] = variant.text;
    }
    args.all_values[FLAG_SET] = sweep_make_overrides(&plan->sweeps, get_combination(plan, cell), plan->args);
    const bool is_loaded = run_plan_parse_arguments(run, &args, error);
    if (!is_loaded) sweep_relocate_error(&plan->sweeps, get_combination(plan, cell), error);
    mem_free(args.all_values[FLAG_SET].items);
    return is_loaded;
}

static void append_line(string_buffer *caption, string_buffer line) {
    constexpr size_t MAX_LINE_BYTES = 64;
    const size_t size = utf8_get_valid_size(line.text, strnlen(line.text, MAX_LINE_BYTES));
    for (char *character = line.text; *character; character++)
        if (isspace((unsigned char)*character)) *character = ' ';
    string_buffer_append(caption, "\n", "%.*s%s", (int)size, line.text, line.text[size] ? "…" : "");
}

string_buffer sweep_plan_format_caption(const sweep_plan *plan, int cell) {
    string_buffer caption = {};
    mem_arena arena = {};
    for (int axis = 0; axis < plan->variants.axes.count; axis++) {
        if (!is_axis_varied(plan, axis)) continue;
        const cJSON *value = variant_table_get_value(&plan->variants, get_variant(plan, cell), axis)->node;
        const char *text = cJSON_IsString(value) ? value->valuestring : json_print_exact(value, &arena);
        append_line(&caption, string_buffer_format("%s=%s", plan->variants.axes.items[axis].path, text));
    }
    arena_free(&arena);
    for (int axis = 0; axis < plan->sweeps.axes.count; axis++)
        append_line(&caption,
                    string_buffer_format("%s", sweep_get_override(&plan->sweeps, get_combination(plan, cell), axis)));
    return caption;
}
