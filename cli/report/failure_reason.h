/* The enumeration of the reasons for which a check fails. */
#pragma once

/* Each row has the enumerator's suffix, the name in JSON and XML, and the label on the HTML page, which lists failures
 * in this order. */
#define FAILURE_REASONS(X) \
    X(NONE, "none", "passed") \
    X(SIMULATION, "simulation", "simulation changed") \
    X(EXPECTATION, "expectation", "failed expectation") \
    X(INVALID, "invalid", "not checked") \
    X(DRAWING, "drawing", "drawing changed") \
    X(SIZE, "size", "wrong size") \
    X(MANIFEST, "manifest", "no recorded state") \
    X(MISSING, "missing", "missing") \
    X(TRUNCATED, "truncated", "truncated") \
    X(LFS_POINTER, "lfs_pointer", "Git LFS pointer") \
    X(UNREADABLE, "unreadable", "unreadable") \
    X(ORPHANED, "orphaned", "orphaned")

#define FAILURE_REASON_ENUM(NAME, ...) FAILURE_##NAME,
typedef enum { FAILURE_REASONS(FAILURE_REASON_ENUM) FAILURE_REASON_COUNT } failure_reason;

extern const char *const failure_reason_names[FAILURE_REASON_COUNT];
extern const char *const failure_reason_labels[FAILURE_REASON_COUNT];
