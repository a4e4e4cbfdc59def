/* Parses flags with getopt_long_only, restricted to exact names, and prints the help of a command. */
#include "cli/options/command_line.h"

#include "core/base/string_buffer.h"
#include "core/base/string_util.h"
#include "core/base/suggestion.h"
#include "core/math/scalar.h"

#include <cjson/cJSON.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Return values of getopt: an operand, and the value for flag 0, which is above every character. */
static constexpr int OPERAND_CODE = 1;
static constexpr int FIRST_FLAG_CODE = UCHAR_MAX + 1;

#define FLAG_ROW(NAME, ...) {__VA_ARGS__},
static const struct {
    const char *name, *metavar, *help;
} flags[FLAG_COUNT] = {FLAGS(FLAG_ROW)};

const char *command_line_get_flag_name(flag_id flag) {
    return flags[flag].name;
}

const char *command_line_get_flag_metavar(flag_id flag) {
    return flags[flag].metavar;
}

const char *command_line_get_flag_help(flag_id flag) {
    return flags[flag].help;
}

bool command_line_accepts_flag(const command_spec *command, flag_id flag) {
    return command->flag_mask >> flag & 1;
}

void command_line_print_help(const command_spec *command) {
    constexpr int FLAG_COLUMN_WIDTH = 16;
    printf("Usage: fogsim %s%s%s%s\n\n%s\n\n", command->name, *command->operands ? " " : "", command->operands,
           command->flag_mask ? " [FLAGS]" : "", command->summary);
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++) {
        if (!command_line_accepts_flag(command, flag)) continue;
        printf("  --%s %-*s %s\n", flags[flag].name, FLAG_COLUMN_WIDTH - (int)strlen(flags[flag].name),
               flags[flag].metavar ? flags[flag].metavar : "", flags[flag].help);
    }
    printf("%sExample:\n  %s\n", command->flag_mask ? "\n" : "", command->example);
}

/* Fills the start of `options`, which is zeroed, with the flags of `command`. */
static void list_options(const command_spec *command, struct option options[static FLAG_COUNT + 1]) {
    int option_count = 0;
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++) {
        if (!command_line_accepts_flag(command, flag)) continue;
        options[option_count] = (struct option){.name = flags[flag].name,
                                                .has_arg = flags[flag].metavar ? required_argument : no_argument,
                                                .val = FIRST_FLAG_CODE + (int)flag};
        option_count++;
    }
}

static bool reject_unknown_flag(const command_spec *command, const char *name, error_info *error) {
    name_suggestion suggestion = {.input = name};
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++)
        if (command_line_accepts_flag(command, flag)) suggestion_add_candidate(&suggestion, flags[flag].name);
    if (suggestion.best_match)
        return error_set(error, ERROR_INPUT, "fogsim %s has no flag --%s; did you mean --%s?", command->name, name,
                         suggestion.best_match);
    return error_set(error, ERROR_INPUT, "fogsim %s has no flag --%s; see fogsim %s --help", command->name, name,
                     command->name);
}

/* --quality is stored as the --set that it stands for, so that whatever records or repeats overrides includes it. */
static bool add_quality_override(parsed_arguments *args, const char *name, error_info *error) {
    static const char *const overrides[] = {"quality=default", "quality=high"};
    for (int i = 0; i < COUNT_OF(overrides); i++) {
        if (strcasecmp(name, strchr(overrides[i], '=') + 1) != 0) continue;
        VEC_PUSH(args->all_values[FLAG_SET], overrides[i]);
        args->values[FLAG_SET] = overrides[i];
        return true;
    }
    return error_set(error, ERROR_INPUT, "--quality %.200s: expected default or high", name);
}

/* Validates and stores the flag `argument`, for which getopt has just returned `code`. */
static bool store_flag(const command_spec *command, const char *argument, int code, parsed_arguments *args,
                       error_info *error) {
    constexpr int MAX_NAME_LENGTH = 63;
    const char *text = argument + (string_starts_with(argument, "--") ? 2 : 1);
    const string_buffer name = string_buffer_format("%.*s", MIN((int)strcspn(text, "="), MAX_NAME_LENGTH), text);
    const bool is_malformed = code == '?' || code == ':';
    const int flag = (is_malformed ? optopt : code) - FIRST_FLAG_CODE;
    /* getopt accepts any unique prefix of a name, which a new flag could make ambiguous. */
    if (flag < 0 || strcmp(name.text, flags[flag].name) != 0) return reject_unknown_flag(command, name.text, error);
    if (code == '?') return error_set(error, ERROR_INPUT, "--%s takes no value", name.text);
    const char *value = optarg ? optarg : "";
    /* getopt takes the next argument as the value even if it is a flag. A negative number is a valid value. */
    const bool is_next_flag = !strchr(argument, '=') && string_starts_with(value, "--");
    if (flags[flag].metavar && (!*value || is_next_flag))
        return error_set(error, ERROR_INPUT, "--%s needs a value: %s", name.text, flags[flag].metavar);
    if (flag == FLAG_VARIANT && args->values[flag])
        return error_set(error, ERROR_INPUT,
                         "--variant is given twice; join the values of different paths with a comma");
    args->values[flag] = value;
    VEC_PUSH(args->all_values[flag], value);
    return flag != FLAG_QUALITY || add_quality_override(args, value, error);
}

/* Returns the JSON for `region`: a name, or the coordinates of a rectangle or a cell with or without brackets. */
static string_buffer format_region(const char *region) {
    const char *comma = strchr(region, ',');
    if (comma && !region[strspn(region, "0123456789+-.,[] ")]) {
        const char *numbers = region + strspn(region, "[ ");
        return string_buffer_format("[%.*s%s]", (int)strcspn(numbers, "]"), numbers,
                                    strchr(comma + 1, ',') ? "" : ",1,1");
    }
    cJSON *name = cJSON_CreateString(region);
    char *text = cJSON_PrintUnformatted(name);
    const string_buffer json = string_buffer_format("%s", text);
    cJSON_free(text);
    cJSON_Delete(name);
    return json;
}

/* --seen-from stands for a plan of the map without fog. Its overrides come first, so that a --set can change them. The
 * plan is one image, unless a flag asks for more. */
static void expand_seen_from(parsed_arguments *args) {
    static const flag_id sequence_flags[] = {FLAG_AT,    FLAG_FRAMES, FLAG_EVERY, FLAG_RANGE,
                                             FLAG_SHARD, FLAG_SHEET,  FLAG_VIDEO};
    const string_buffer override =
        string_buffer_format("fog.seen_from=%s", format_region(args->values[FLAG_SEEN_FROM]).text);
    args->seen_from_override = mem_copy_string(override.text);
    argument_list *overrides = &args->all_values[FLAG_SET], expanded = {};
    VEC_PUSH(expanded, "fog.enabled=false");
    VEC_PUSH(expanded, "fog.cones=false");
    VEC_PUSH(expanded, "camera={\"mode\": \"top\"}");
    for (int i = 0; i < overrides->count; i++) VEC_PUSH(expanded, overrides->items[i]);
    VEC_PUSH(expanded, args->seen_from_override);
    mem_free(overrides->items);
    *overrides = expanded;
    args->values[FLAG_SET] = args->seen_from_override;
    const char *extension = args->values[FLAG_OUT] ? strrchr(args->values[FLAG_OUT], '.') : ".png";
    bool is_still = extension && strcasecmp(extension, ".png") == 0;
    for (int i = 0; i < COUNT_OF(sequence_flags); i++) is_still &= !args->values[sequence_flags[i]];
    if (is_still) args->values[FLAG_AT] = "0";
}

bool command_line_parse_arguments(const command_spec *command, int argc, char **argv, parsed_arguments *args,
                                  error_info *error) {
    struct option options[FLAG_COUNT + 1] = {};
    list_options(command, options);
    optind = 0; /* Resets getopt. */
    for (int index = 1;; index = optind) {
        /* "-" returns operands in order, regardless of POSIXLY_CORRECT. ":" suppresses getopt's own messages. */
        const int code = getopt_long_only(argc, argv, "-:", options, nullptr);
        if (code == -1) break;
        /* "-" is not an operand, because no command reads standard input by that name. */
        if (code == OPERAND_CODE && argv[index][0] != '-') {
            VEC_PUSH(args->operands, argv[index]);
        } else if (!store_flag(command, argv[index], code, args, error)) {
            return false;
        }
    }
    for (int i = optind; i < argc; i++) VEC_PUSH(args->operands, argv[i]); /* The arguments after "--". */
    if (args->values[FLAG_SEEN_FROM]) expand_seen_from(args);
    if (args->operands.count < command->min_operands)
        return error_set(error, ERROR_INPUT, "fogsim %s needs %s, as in: %s", command->name, command->operands,
                         command->example);
    if (args->operands.count > command->max_operands)
        return error_set(error, ERROR_INPUT, "unexpected argument \"%s\"; see fogsim %s --help",
                         args->operands.items[command->max_operands], command->name);
    return true;
}

bool command_line_relocate_error(const char *override, flag_id flag, const char *value, error_info *error) {
    const string_buffer location = string_buffer_format("--set %.100s:", override);
    const error_info original = *error;
    const char *match = strstr(original.message, location.text);
    if (!match) return false;
    *error = (error_info){};
    error_set(error, original.kind, "%.*s--%s %.100s:%s", (int)(match - original.message), original.message,
              command_line_get_flag_name(flag), value, match + strlen(location.text));
    return true;
}

void command_line_free_arguments(parsed_arguments *args) {
    mem_free(args->operands.items);
    mem_free(args->seen_from_override);
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++) mem_free(args->all_values[flag].items);
}
