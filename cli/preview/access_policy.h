/* Decides which HTTP requests come from the user's own page. */
#pragma once

#include "core/base/error.h"

constexpr int ACCESS_TOKEN_LENGTH = 32; /* Hexadecimal digits. */

typedef struct {
    int port;
    char token[ACCESS_TOKEN_LENGTH + 1];
} access_policy;

/* Generates a random token for the server on `port`. */
[[nodiscard]] bool access_policy_init(access_policy *policy, int port, error_info *error);

/* Returns the rest of `url` after "/TOKEN/", or null if the request is forbidden. `host` and `origin` are its headers,
 * or null. */
const char *access_policy_authorize(const access_policy *policy, const char *url, const char *host, const char *origin);
