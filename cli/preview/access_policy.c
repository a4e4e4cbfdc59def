/* The token excludes other users and programs, Host excludes DNS rebinding, and Origin excludes other pages. */
#include "cli/preview/access_policy.h"

#include "core/base/string_buffer.h"
#include "core/base/string_util.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/random.h>

bool access_policy_init(access_policy *policy, int port, error_info *error) {
    uint8_t bytes[ACCESS_TOKEN_LENGTH / 2];
    if (getrandom(bytes, sizeof bytes, 0) != (ssize_t)sizeof bytes)
        return error_set(error, ERROR_SYSTEM, "cannot generate a token: %s", strerror(errno));
    policy->port = port;
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(policy->token + 2 * i, sizeof "ff", "%02x", bytes[i]);
    return true;
}

/* Compares ACCESS_TOKEN_LENGTH characters, in a time that does not depend on them. */
static bool matches_token(const access_policy *policy, const char *candidate) {
    volatile int difference = 0;
    for (int i = 0; i < ACCESS_TOKEN_LENGTH; i++) difference |= candidate[i] ^ policy->token[i];
    return difference == 0;
}

static bool is_loopback_host(const access_policy *policy, const char *host) {
    constexpr int DEFAULT_HTTP_PORT = 80; /* Browsers omit it. */
    if (!string_starts_with(host, "127.0.0.1") && !string_starts_with(host, "localhost")) return false;
    const char *suffix = host + strlen("localhost");
    static_assert(sizeof "127.0.0.1" == sizeof "localhost");
    return *suffix ? strcmp(suffix, string_buffer_format(":%d", policy->port).text) == 0
                   : policy->port == DEFAULT_HTTP_PORT;
}

const char *access_policy_authorize(const access_policy *policy, const char *url, const char *host,
                                    const char *origin) {
    constexpr size_t PREFIX_LENGTH = ACCESS_TOKEN_LENGTH + 2;
    if (!is_loopback_host(policy, host)) return nullptr;
    if (origin && strcmp(origin, string_buffer_format("http://%s", host).text) != 0) return nullptr;
    if (strlen(url) < PREFIX_LENGTH || url[0] != '/' || url[PREFIX_LENGTH - 1] != '/') return nullptr;
    return matches_token(policy, url + 1) ? url + PREFIX_LENGTH : nullptr;
}
