/* The result of one check: its failure reason, message, image statistics and stored images. */
#pragma once

#include "cli/report/blob_store.h"
#include "cli/report/failure_reason.h"
#include "core/base/string_buffer.h"
#include "render/image/compare.h"

typedef enum { IMAGE_ROLE_EXPECTED, IMAGE_ROLE_ACTUAL, IMAGE_ROLE_DIFFERENCE, IMAGE_ROLE_COUNT } image_role;
extern const char *const image_role_names[IMAGE_ROLE_COUNT];

/* A worker process returns this by copying its bytes. */
typedef struct {
    failure_reason reason; /* The reason of the first failure. */
    string_buffer message;
    image_comparison comparison;       /* Its pixel count is 0 unless two images were compared. */
    blob_ref images[IMAGE_ROLE_COUNT]; /* PNG files, for a report, an approval or `diff --out`. */
    double seconds;                    /* The wall time that the check took. */
} check_result;

/* Appends the formatted text to the message, and sets `reason` unless `result` has already failed. */
PRINTF_LIKE(3) void check_result_add_failure(check_result *result, failure_reason reason, const char *format, ...);
/* Return true if a report shows the image of `role`, or any image. It shows only those of a failure. */
bool check_result_reports_image(const check_result *result, image_role role);
bool check_result_reports_any_image(const check_result *result);
