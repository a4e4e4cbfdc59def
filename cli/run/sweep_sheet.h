/* `fogsim run --at T --sweep`: draws the cells of a sweep_plan on one contact sheet. */
#pragma once

#include "cli/run/sweep_plan.h"

/* Checks every cell before it draws one, and prints a summary. */
bool sweep_sheet_write(const sweep_plan *plan, error_info *error);
