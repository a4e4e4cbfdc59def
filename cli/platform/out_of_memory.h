/* Turns a failed allocation into exit status 3 with a message, and removes the incomplete output files. */
#pragma once

/* Call it at the start of main. A forked child exits with status 3 silently, and its parent reports the failure. */
void out_of_memory_install_handler(void);

/* Registers a temporary file, to be removed if this process runs out of memory. Call it before creating the file. */
void out_of_memory_track_file(const char *path);
void out_of_memory_untrack_file(const char *path);
