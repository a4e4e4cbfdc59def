/* mkdtemp below $TMPDIR, and recursive removal with nftw. */
#include "cli/platform/temp_directory.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

bool temp_directory_create(file_path *directory, error_info *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    *directory = path_join(parent, "fogsim-bench-XXXXXX");
    return mkdtemp(directory->text) ||
           error_set(error, ERROR_SYSTEM,
                     "%s: cannot create a temporary directory: %s; set TMPDIR to a writable directory", parent,
                     strerror(errno));
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    remove(path);
    return 0;
}

void temp_directory_remove(const file_path *directory) {
    constexpr int MAX_OPEN_DIRECTORIES = 4;
    nftw(directory->text, remove_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
