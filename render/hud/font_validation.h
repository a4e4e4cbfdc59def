/* Validation of a font file's format and integrity. */
#pragma once

#include "core/frame/frame.h"

/* Returns an error message, or nullptr if `file` is valid. */
const char *font_validate_file(frame_font file);
