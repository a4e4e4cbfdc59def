/* Reads and writes the files of a test. Each function fails the test on an error. */
#pragma once

#include "core/base/file.h"
#include "core/base/image_buffer.h"
#include "core/json/document.h"

/* The caller frees each result. */
file_contents read_file(const char *path);
json_document read_json(const char *path);
/* Decodes the file to RGBA. */
image_buffer read_png(const char *path);

/* Each creates the directory of `path`, and replaces any existing file. */
void write_file(const char *path, const void *bytes, size_t size);
void write_text_file(const char *path, const char *text);
/* Replaces the single quotes of `json` by double quotes. */
void write_json(const char *path, const char *json);
void write_png(const char *path, const image_buffer *image);
