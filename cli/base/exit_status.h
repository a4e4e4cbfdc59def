/* The documented exit statuses of the program. */
#pragma once

typedef enum { EXIT_OK, EXIT_CHECK_FAILED, EXIT_INVALID_INPUT, EXIT_SYSTEM_ERROR } exit_status;
