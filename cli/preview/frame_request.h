/* The page's request for a frame, as the arguments of `fogsim run`. */
#pragma once

#include "cli/options/shell_command.h"

#include <cjson/cJSON.h>

typedef struct {
    int frame;             /* 0 for the frame of --at. */
    parsed_arguments args; /* The flags of the command line, and then those of the request. */
    cJSON *body;           /* Owns the values of the request's flags. */
} frame_request;

/* Parses a JSON object with the optional keys `frame`, `size`, `layers`, `set` and `versus`, and rejects an override
 * that could name a file. `base_args` must outlive `request`. Free `request` whether this succeeds or not. */
[[nodiscard]] bool frame_request_parse(frame_request *request, const parsed_arguments *base_args, const char *body,
                                       error_info *error);
void frame_request_free(frame_request *request);

/* Returns true if both have the same values for `flag`. */
bool frame_request_has_equal_flag(const frame_request *first, const frame_request *second, flag_id flag);
/* Returns true if they differ at most in `frame`. */
bool frame_request_has_equal_flags(const frame_request *first, const frame_request *second);

/* Adds `flags`, the overrides as shell text, and `command`, the `fogsim run` that writes the frame at `time_text`. */
void frame_request_add_command(const frame_request *request, const char *time_text, cJSON *metadata);
