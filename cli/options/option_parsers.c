/* Converts flag values to integers, integer pairs, rectangles, shards and render options. */
#include "cli/options/option_parsers.h"

#include "cli/platform/system_info.h"
#include "core/snapshot/json_builder.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

static constexpr int MAX_JOBS = 1024;

bool option_reject_value(const parsed_arguments *args, flag_id flag, error_info *error, const char *expected, ...) {
    string_buffer text = {};
    va_list values;
    va_start(values, expected);
    string_buffer_append_va_list(&text, "", expected, values);
    va_end(values);
    return error_set(error, ERROR_INPUT, "--%s %.200s: expected %s", command_line_get_flag_name(flag),
                     args->values[flag], text.text);
}

bool option_check_exclusive(const parsed_arguments *args, flag_id flag, flag_id other_flag, error_info *error) {
    if (!args->values[flag] || !args->values[other_flag]) return true;
    return error_set(error, ERROR_INPUT, "--%s and --%s cannot be used together", command_line_get_flag_name(flag),
                     command_line_get_flag_name(other_flag));
}

void option_add_to_json(const parsed_arguments *args, flag_id flag, cJSON *object) {
    json_builder_add_strings(object, command_line_get_flag_name(flag), args->all_values[flag].items,
                             args->all_values[flag].count);
}

/* Parses an integer from `min_value` to `max_value` at `*text`, and advances `*text` past its digits. */
static bool read_integer(const char **text, int min_value, int max_value, int *out) {
    const size_t digit_count = strspn(*text, "0123456789");
    const long value = digit_count ? strtol(*text, nullptr, 10) : 0;
    *text += digit_count;
    *out = (int)MIN(value, max_value);
    return digit_count > 0 && value >= min_value && value <= max_value;
}

bool option_parse_count(const parsed_arguments *args, flag_id flag, int max_value, int *out, error_info *error) {
    const char *text = args->values[flag];
    return !text || (read_integer(&text, 1, max_value, out) && !*text) ||
           option_reject_value(args, flag, error, "an integer from 1 to %d", max_value);
}

bool option_parse_count_pair(const parsed_arguments *args, flag_id flag, const char *separators, int max_value,
                             int out[2], error_info *error) {
    const char *text = args->values[flag];
    if (!text) return true;
    if (read_integer(&text, 1, max_value, &out[0]) && *text && strchr(separators, *text)) {
        text++;
        if (read_integer(&text, 1, max_value, &out[1]) && !*text) return true;
    }
    return option_reject_value(args, flag, error, "two integers from 1 to %d, separated by \"%c\"", max_value,
                               separators[0]);
}

bool option_parse_image_size(const parsed_arguments *args, image_size *out, error_info *error) {
    int pair[2] = {out->width, out->height};
    if (!option_parse_count_pair(args, FLAG_SIZE, "xX", MAX_IMAGE_DIMENSION, pair, error)) return false;
    *out = (image_size){pair[0], pair[1]};
    return true;
}

bool option_parse_pixel_rect(flag_id flag, const char *value, pixel_rect *out, error_info *error) {
    int *const members[] = {&out->x, &out->y, &out->width, &out->height};
    const char *text = value;
    for (int i = 0; i < COUNT_OF(members); i++) {
        const char terminator = i + 1 < COUNT_OF(members) ? ',' : '\0';
        text += strspn(text, " ");
        if (!read_integer(&text, 0, MAX_IMAGE_DIMENSION, members[i]) || *text != terminator)
            return error_set(error, ERROR_INPUT,
                             "--%s %.200s: expected X,Y,WIDTH,HEIGHT, four integers from 0 to %d, such as 0,0,200,40",
                             command_line_get_flag_name(flag), value, MAX_IMAGE_DIMENSION);
        text++;
    }
    return true;
}

bool option_parse_shard(const parsed_arguments *args, shard_spec *out, error_info *error) {
    int pair[2] = {1, 1};
    const bool is_pair = option_parse_count_pair(args, FLAG_SHARD, "/", MAX_FRAMES, pair, &(error_info){});
    *out = (shard_spec){pair[0], pair[1]};
    return (is_pair && out->number <= out->count) ||
           option_reject_value(args, FLAG_SHARD, error, "I/N with I from 1 to N, and N at most %d, such as 2/3",
                               MAX_FRAMES);
}

bool option_parse_render_options(const parsed_arguments *args, render_options *out, error_info *error) {
    *out = (render_options){BACKEND_AUTO, system_info_count_usable_cores()};
    const char *name = args->values[FLAG_BACKEND];
    while (name && out->backend < BACKEND_COUNT && strcasecmp(name, gl_backend_names[out->backend]) != 0)
        out->backend++;
    if (out->backend == BACKEND_COUNT)
        return option_reject_value(args, FLAG_BACKEND, error, "auto, osmesa, egl or gpu");
    return option_parse_count(args, FLAG_JOBS, MAX_JOBS, &out->job_count, error);
}
