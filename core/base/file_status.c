#include "core/base/file_status.h"

#include <sys/stat.h>

bool path_is_special_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool path_is_same_file(const char *first, const char *second) {
    struct stat first_status, second_status;
    return stat(first, &first_status) == 0 && stat(second, &second_status) == 0 &&
           first_status.st_dev == second_status.st_dev && first_status.st_ino == second_status.st_ino;
}
