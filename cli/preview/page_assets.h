/* The files of page/, embedded in the program. They are the only files that the preview serves. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name, *content_type;
    const unsigned char *bytes;
    size_t size;
} page_asset;

/* An empty `name` is index.html. Returns null for an unknown name. */
const page_asset *page_assets_find_file(const char *name);
