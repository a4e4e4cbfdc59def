/* Queries on the type and the identity of files. */
#pragma once

/* Returns true if `path` exists and is not a regular file, as for a pipe. */
bool path_is_special_file(const char *path);
/* Returns true if both paths exist and have the same device and inode. */
bool path_is_same_file(const char *first, const char *second);
