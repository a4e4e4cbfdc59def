/* Loads a scenario as a command's input: validates its font, and registers its files with the output guard. */
#pragma once

#include "cli/options/command_line.h"
#include "core/scenario/scenario.h"

/* A warning_observer that prints to standard error. It omits repeats, since a command may load one file many times. */
void scenario_input_print_warning(const char *message);
/* Replaces the output guard and standard error as the receivers of every later load's files and warnings, and sets
 * its texture decoder. It is for a process that writes no file. */
void scenario_input_set_callbacks(file_observer on_file, warning_observer on_warning, image_decoder texture_decoder);

/* Reports that the pipe at `path` cannot be read again for each `unit`, such as "variant". Returns false. */
bool scenario_input_reject_pipe(const char *path, const char *unit, error_info *error);

/* Applies the --variant and the --set values of `args`. `path` must outlive the scenario. Returns null on failure. */
[[nodiscard]] loaded_scenario *scenario_input_load(const char *path, const parsed_arguments *args, error_info *error);
/* For a command that does not draw the map's tile art. */
[[nodiscard]] loaded_scenario *scenario_input_load_without_art(const char *path, const parsed_arguments *args,
                                                               error_info *error);
/* As scenario_input_load_without_art. On success, free `document` with scenario_document_free. */
[[nodiscard]] loaded_scenario *scenario_input_load_document(const char *path, const parsed_arguments *args,
                                                            scenario_document *document, error_info *error);
