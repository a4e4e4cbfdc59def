#include "core/base/resolved_path.h"

#include "core/base/string_util.h"

#include <stdio.h>
#include <unistd.h>

resolved_path path_resolve_reference(const char *referrer, const char *name) {
    resolved_path path;
    const int directory_length = path_get_base_directory_length(referrer, name);
    snprintf(path.text, sizeof path.text, "%.*s%s", directory_length, referrer, name);
    if (!strchr(name, '\\') || access(path.text, F_OK) == 0) return path;
    for (char *cursor = path.text + strnlen(path.text, (size_t)directory_length); *cursor; cursor++)
        if (*cursor == '\\') *cursor = '/';
    return path;
}
