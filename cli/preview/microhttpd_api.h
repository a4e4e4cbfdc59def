/* libmicrohttpd, loaded at run time: linking it would make every command load and initialize GnuTLS. */
#pragma once

#include "core/base/error.h"

#include <microhttpd.h>

/* clang-format off */
#define MICROHTTPD_FUNCTIONS(X) \
    X(start_daemon) X(stop_daemon) X(run) X(get_timeout) X(get_daemon_info) \
    X(lookup_connection_value) X(get_connection_info) X(suspend_connection) X(resume_connection) \
    X(create_response_from_buffer) X(add_response_header) X(queue_response) X(destroy_response)
/* clang-format on */

typedef struct {
#define MICROHTTPD_DECLARE(name) typeof(MHD_##name) *name;
    MICROHTTPD_FUNCTIONS(MICROHTTPD_DECLARE)
#undef MICROHTTPD_DECLARE
} microhttpd_api;

[[nodiscard]] bool microhttpd_load_api(microhttpd_api *api, error_info *error);
