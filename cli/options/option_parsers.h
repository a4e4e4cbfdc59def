/* Parsers for flag values. The integer parsers leave `*out` unchanged if the flag is absent. */
#pragma once

#include "cli/options/command_line.h"
#include "core/scenario/scenario.h"
#include "render/gl/backend.h"

#include <cjson/cJSON.h>

/* Fails with "--flag value: expected ...". */
PRINTF_LIKE(4)
bool option_reject_value(const parsed_arguments *args, flag_id flag, error_info *error, const char *expected, ...);
bool option_check_exclusive(const parsed_arguments *args, flag_id flag, flag_id other_flag, error_info *error);
/* Adds the values of `flag` to `object`, as an array under the name of the flag. */
void option_add_to_json(const parsed_arguments *args, flag_id flag, cJSON *object);

/* Parses an integer from 1 to `max_value`. */
bool option_parse_count(const parsed_arguments *args, flag_id flag, int max_value, int *out, error_info *error);
/* Parses two integers from 1 to `max_value`, joined by one character of `separators`. */
bool option_parse_count_pair(const parsed_arguments *args, flag_id flag, const char *separators, int max_value,
                             int out[2], error_info *error);
/* Parses --size. */
bool option_parse_image_size(const parsed_arguments *args, image_size *out, error_info *error);

/* Parses `value`, one of the values of `flag`, as X,Y,WIDTH,HEIGHT. */
bool option_parse_pixel_rect(flag_id flag, const char *value, pixel_rect *out, error_info *error);

/* Shard `number` of `count`, from 1. Items are assigned round-robin, which spreads neighbors of similar cost. */
typedef struct {
    int number, count;
} shard_spec;

/* Parses --shard. The default is 1/1. */
bool option_parse_shard(const parsed_arguments *args, shard_spec *out, error_info *error);

/* `index` counts from 0. */
static inline bool shard_contains_index(shard_spec shard, int index) {
    return index % shard.count == shard.number - 1;
}

typedef struct {
    gl_backend backend;
    int job_count;
} render_options;

bool option_parse_render_options(const parsed_arguments *args, render_options *out, error_info *error);
