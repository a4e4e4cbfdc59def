/* Writes untrusted text into HTML and XML. */
#pragma once

#include "core/base/error.h"

#include <stdio.h>

/* Works as fprintf with only %s and %d, and escapes each string for an element or a quoted attribute. */
PRINTF_LIKE(2) void xml_escape_printf(FILE *stream, const char *format, ...);
