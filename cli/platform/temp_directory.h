/* A temporary directory for the frames that benchmarks write. */
#pragma once

#include "cli/platform/path.h"

bool temp_directory_create(file_path *directory, error_info *error);
/* Removes `directory` and its contents. It need not exist. */
void temp_directory_remove(const file_path *directory);
