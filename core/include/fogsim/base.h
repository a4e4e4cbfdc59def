/* Error codes, the run-time version, the allocator hook and time-step splitting. */
#ifndef FOGSIM_BASE_H
#define FOGSIM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FOGSIM_API extern "C" __attribute__((visibility("default")))
#else
#define FOGSIM_API extern __attribute__((visibility("default")))
#endif

typedef enum fogsim_result {
    FOGSIM_OK = 0,
    FOGSIM_ERROR_INVALID_ARGUMENT = 1,    /* A NULL pointer, or a value that is NaN or out of range. */
    FOGSIM_ERROR_INVALID_STATE = 2,       /* The handle does not support the call in its current state. */
    FOGSIM_ERROR_INVALID_DATA = 3,        /* A scenario, mesh or saved buffer is missing or malformed. */
    FOGSIM_ERROR_UNSUPPORTED_VERSION = 4, /* A saved buffer has a format version that this library cannot read. */
    FOGSIM_ERROR_BUFFER_TOO_SMALL = 5,    /* The required capacity has been stored in the call's size output. */
    FOGSIM_ERROR_NOT_FOUND = 6,           /* The snapshot has no such value. */
    FOGSIM_ERROR_SYSTEM = 7               /* The operating system failed, or a run-time dependency is missing. */
} fogsim_result;

/* Written by a call that fails, and left unchanged by one that succeeds. */
typedef struct fogsim_error {
    fogsim_result code;
    char message[1024]; /* NUL-terminated English that names the parameter and its value. */
} fogsim_error;

/* Returns the enumerator's name, such as "FOGSIM_OK", or "unknown". */
FOGSIM_API const char *fogsim_get_result_name(fogsim_result result);

typedef struct fogsim_version {
    int major, minor, patch;
} fogsim_version;

/* Returns the version of the linked library. FOGSIM_VERSION is that of the headers. */
FOGSIM_API fogsim_version fogsim_get_version(void);

/* Callbacks with the contracts of malloc, realloc and free. Each receives `context`. The process aborts if `allocate`
 * or `reallocate` returns NULL. */
typedef struct fogsim_allocator {
    void *(*allocate)(size_t size, void *context);
    void *(*reallocate)(void *block, size_t size, void *context);
    void (*deallocate)(void *block, void *context);
    void *context;
} fogsim_allocator;

/* Replaces the process-wide allocator; NULL restores the C library's. It fails with FOGSIM_ERROR_INVALID_STATE while
 * any handle exists, and must not run concurrently with another call. */
FOGSIM_API fogsim_result fogsim_set_allocator(const fogsim_allocator *allocator, fogsim_error *error);

#define FOGSIM_MAX_DT 3600.0          /* The longest `dt` of the fog and the weather, in seconds. */
#define FOGSIM_MAX_SUBSTEP (1.0 / 60) /* The longest `dt` of fogsim_shatter_step, in seconds. */

typedef struct fogsim_substeps {
    int count;
    double duration; /* Of each substep, in seconds. */
} fogsim_substeps;

/* Splits `dt` into the fewest equal substeps of at most FOGSIM_MAX_SUBSTEP, as a scenario does for every system. */
FOGSIM_API fogsim_result fogsim_split_time_step(double dt, fogsim_substeps *substeps, fogsim_error *error);

#endif
