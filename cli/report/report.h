/* Writes test results to the outputs of --report, --junit and --json. */
#pragma once

#include "cli/options/command_line.h"
#include "cli/report/test_results.h"

/* Declares the files of --report, --json and --junit to output_guard.h, and fails if one may not be written. Call it
 * once, before any work. It writes nothing. */
bool report_declare_outputs(const parsed_arguments *args, error_info *error);
/* Writes the outputs that `args` selects. It writes nothing if an output has been read as an input since it was
 * declared. */
bool report_write_outputs(const test_results *results, const parsed_arguments *args, error_info *error);
/* Discards the results of an earlier run, so that a run that stops early leaves no passing result. It skips any file
 * that fogsim did not write or that the overwrite rule protects. Register the known inputs first. */
void report_discard_stale_outputs(const parsed_arguments *args);
