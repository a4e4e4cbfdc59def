/* Splits each list of values at its top-level commas with the JSON lexer, and enumerates their Cartesian product. */
#include "cli/options/sweep.h"

#include "core/base/string_buffer.h"
#include "core/json/lexer.h"

#include <string.h>

static bool reject_sweep(const char *sweep, const char *message, error_info *error) {
    return error_set(error, ERROR_INPUT, "--sweep %.200s: %s", sweep, message);
}

static void add_override(const char *sweep, json_token value, mem_arena *arena, argument_list *overrides,
                         error_info *error) {
    const size_t path_size = strcspn(sweep, "=") + 1;
    const size_t value_size = (size_t)(value.end - value.start);
    char *override = ARENA_NEW(arena, char, path_size + value_size + 1);
    memcpy(mempcpy(override, sweep, path_size), value.start, value_size);
    if (value_size == 0) reject_sweep(sweep, "a value is missing beside a comma; write \"\" for empty text", error);
    for (int i = 0; i < overrides->count; i++)
        if (strcmp(overrides->items[i], override) == 0)
            reject_sweep(sweep, "a value is listed twice; remove one", error);
    VEC_PUSH(*overrides, override);
}

static bool split_values(const char *sweep, mem_arena *arena, argument_list *overrides, error_info *error) {
    const char *equals = strchr(sweep, '=');
    if (!equals || equals == sweep || !equals[1])
        return reject_sweep(sweep, "expected PATH=A,B,C, such as fog.radius=4,8,16", error);
    json_token token = {.end = equals + 1};
    do {
        token = lexer_read_token(token.end);
        json_token value = {.start = token.start, .end = token.start};
        int depth = 0;
        for (; token.kind != TOKEN_END && depth >= 0 && (depth > 0 || token.kind != TOKEN_COMMA);
             token = lexer_read_token(token.end)) {
            depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
            value.end = token.end;
        }
        if (depth != 0) return reject_sweep(sweep, "its brackets do not match", error);
        add_override(sweep, value, arena, overrides, error);
    } while (token.kind != TOKEN_END && error_is_none(error));
    return error_is_none(error);
}

/* Returns true if the path of `override` is `path` or a section that contains it. Each ends at its "=", if any. */
static bool replaces_path(const char *override, const char *path) {
    const size_t size = strcspn(override, "=");
    return strncmp(override, path, size) == 0 && (path[size] == '=' || path[size] == '.' || path[size] == '\0');
}

int sweep_find_replaced_override(const argument_list *overrides, const char *override) {
    int index = 0;
    while (index < overrides->count && !replaces_path(override, overrides->items[index])) index++;
    return index;
}

/* Returns the flag of `args` that takes precedence over the scenario's value at `path`, or FLAG_COUNT. */
static flag_id find_overriding_flag(const parsed_arguments *args, const char *path) {
    static const struct {
        flag_id flag;
        const char *override;
    } equivalents[] = {{FLAG_SIZE, "size="},
                       {FLAG_FRAMES, "duration="},
                       {FLAG_DT, "dt="},
                       {FLAG_REPLAY, "dt="},
                       {FLAG_QUALITY, "quality="}};
    for (int i = 0; i < COUNT_OF(equivalents); i++)
        if (args->values[equivalents[i].flag] && replaces_path(equivalents[i].override, path))
            return equivalents[i].flag;
    return FLAG_COUNT;
}

static bool check_path(const parsed_arguments *args, int axis, error_info *error) {
    const argument_list *flags = &args->all_values[FLAG_SWEEP];
    const char *sweep = flags->items[axis];
    if (sweep_find_replaced_override(flags, sweep) < axis)
        return reject_sweep(
            sweep, "this path is swept twice; put its values in one list, or sweep a section before its keys", error);
    const flag_id flag = find_overriding_flag(args, sweep);
    if (flag != FLAG_COUNT)
        return reject_sweep(
            sweep, string_buffer_format("--%s would override it; leave one out", command_line_get_flag_name(flag)).text,
            error);
    const argument_list *overrides = &args->all_values[FLAG_SET];
    return sweep_find_replaced_override(overrides, sweep) == overrides->count ||
           reject_sweep(sweep, "--set changes the same path; leave one out", error);
}

static bool has_replacing_override(const argument_list *overrides, const char *path) {
    for (int i = 0; i < overrides->count; i++)
        if (replaces_path(overrides->items[i], path)) return true;
    return false;
}

bool sweep_check_variant_path(const parsed_arguments *args, const char *path, error_info *error) {
    flag_id flag = find_overriding_flag(args, path);
    if (flag == FLAG_COUNT && has_replacing_override(&args->all_values[FLAG_SET], path)) flag = FLAG_SET;
    if (has_replacing_override(&args->all_values[FLAG_SWEEP], path)) flag = FLAG_SWEEP;
    return flag == FLAG_COUNT || error_set(error, ERROR_INPUT,
                                           "--%s would override %.200s, in which the variants differ; select one of "
                                           "its values with --variant, or leave the flag out",
                                           command_line_get_flag_name(flag), path);
}

bool sweep_parse_flags(sweep_set *sweeps, const parsed_arguments *args, error_info *error) {
    *sweeps = (sweep_set){.combination_count = 1};
    const argument_list *flags = &args->all_values[FLAG_SWEEP];
    for (int axis = 0; axis < flags->count; axis++) {
        VEC_PUSH(sweeps->axes, (argument_list){});
        argument_list *overrides = &sweeps->axes.items[axis];
        if (!split_values(flags->items[axis], &sweeps->arena, overrides, error) || !check_path(args, axis, error))
            return false;
        sweeps->combination_count *= overrides->count;
    }
    return true;
}

void sweep_free(sweep_set *sweeps) {
    for (int axis = 0; axis < sweeps->axes.count; axis++) mem_free(sweeps->axes.items[axis].items);
    mem_free(sweeps->axes.items);
    arena_free(&sweeps->arena);
}

const char *sweep_get_override(const sweep_set *sweeps, int index, int axis) {
    for (int i = axis + 1; i < sweeps->axes.count; i++) index /= sweeps->axes.items[i].count;
    return sweeps->axes.items[axis].items[index % sweeps->axes.items[axis].count];
}

argument_list sweep_make_overrides(const sweep_set *sweeps, int index, const parsed_arguments *args) {
    argument_list overrides = VEC_CLONE(args->all_values[FLAG_SET]);
    for (int axis = 0; axis < sweeps->axes.count; axis++) VEC_PUSH(overrides, sweep_get_override(sweeps, index, axis));
    return overrides;
}

void sweep_relocate_error(const sweep_set *sweeps, int index, error_info *error) {
    for (int axis = 0; axis < sweeps->axes.count; axis++) {
        const char *override = sweep_get_override(sweeps, index, axis);
        command_line_relocate_error(override, FLAG_SWEEP, override, error);
    }
}
