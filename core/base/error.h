/* Errors as values: the function that detects one describes it, and only the command line prints it. */
#pragma once

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  /* Invalid arguments or an invalid file. */
    ERROR_SYSTEM, /* A failure of the environment: no OpenGL, a full disk, no permission. */
} error_kind;

typedef struct {
    error_kind kind;
    char message[1024];
} error_info;

/* Receives the message about an error in the input that does not stop a load. */
typedef void (*warning_observer)(const char *message);

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Stores only the first error, since later ones are usually its consequences. Always returns false. */
PRINTF_LIKE(3) bool error_set(error_info *error, error_kind kind, const char *format, ...);

static inline bool error_is_none(const error_info *error) {
    return error->kind == ERROR_NONE;
}
