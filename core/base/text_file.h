/* Validation of text files. */
#pragma once

#include "core/base/file.h"
#include "core/base/utf8.h"

#include <string.h>

/* Returns the text of `file` after any byte-order mark. Fails if it contains a null byte, as UTF-16 does. `name` is
 * used in the error message. */
static inline const char *text_file_get_content(const char *name, file_contents file, error_info *error) {
    if (strlen(file.bytes) == file.size) return file.bytes + utf8_get_bom_size(file.bytes);
    error_set(error, ERROR_INPUT, "%s: this is not UTF-8 text; save the file as UTF-8", name);
    return nullptr;
}
