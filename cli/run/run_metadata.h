/* The contents of run.json. */
#pragma once

#include "cli/run/run_plan.h"

/* The caller deletes the result. */
cJSON *run_metadata_create(const run_plan *plan, const parsed_arguments *args, const gl_driver_info *driver_info);
