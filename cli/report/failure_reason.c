/* The name and label tables of failure_reason. */
#include "cli/report/failure_reason.h"

#define FAILURE_REASON_NAME(NAME, name, label) name,
#define FAILURE_REASON_LABEL(NAME, name, label) label,
const char *const failure_reason_names[FAILURE_REASON_COUNT] = {FAILURE_REASONS(FAILURE_REASON_NAME)};
const char *const failure_reason_labels[FAILURE_REASON_COUNT] = {FAILURE_REASONS(FAILURE_REASON_LABEL)};
