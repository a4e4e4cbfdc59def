/* Classifies an existing file by its contents, for the overwrite rule in output_guard.h. */
#pragma once

#define LFS_POINTER_PREFIX "version https://git-lfs"

typedef enum {
    FILE_FORMAT_EMPTY,
    FILE_FORMAT_BINARY,
    FILE_FORMAT_FOGSIM_TEXT,  /* A report, JUnit file, manifest, benchmark result, profile, trace or run.json. */
    FILE_FORMAT_FOREIGN_TEXT, /* Any other text, in an 8-bit encoding, UTF-16 or UTF-32. */
    FILE_FORMAT_UNREADABLE,   /* errno has the cause. */
} file_format;

file_format file_format_detect(const char *path);
