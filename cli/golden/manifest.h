/* A scenario's manifest.json: which goldens fogsim wrote, what drew each, the simulation's state at its frame, the
 * scenario that they belong to, and the digest of every frame. */
#pragma once

#include "cli/digest/digest.h"
#include "cli/output/atomic_file.h"
#include "core/base/string_buffer.h"
#include "core/frame/frame.h"

#define MANIFEST_FILE_NAME "manifest.json"
/* Version 1 has no `scenario` and no `digest`. */
constexpr int MANIFEST_VERSION = 2;

typedef struct {
    int frame;
    cJSON *json; /* Null once the frame has been removed. */
} manifest_entry;

typedef struct {
    file_path path;
    int version;                 /* 0 if the file is missing or damaged; the manifest is then empty. */
    string_buffer error_message; /* The cause, if `version` is 0. */
    VEC(manifest_entry) entries; /* Sorted by frame. */
    file_path scenario_path;     /* Relative to the manifest's directory; empty if it is not recorded. */
    cJSON *digest_json;          /* Null in version 1. */
    run_digest *digest;          /* Null unless `digest_json` has DIGEST_VERSION. */
} golden_manifest;

/* Fails only for a newer format, which must not be overwritten. Free `manifest` either way. */
bool manifest_read(golden_manifest *manifest, const char *directory, error_info *error);
void manifest_free(golden_manifest *manifest);
/* Writes version 1 if there is no digest. */
bool manifest_write(const golden_manifest *manifest, error_info *error);

/* Returns null if `frame` is not listed. */
const cJSON *manifest_get_snapshot(const golden_manifest *manifest, int frame);
/* Returns the OpenGL version string that drew `frame`, or "". */
const char *manifest_get_gl_version(const golden_manifest *manifest, int frame);
/* Returns the RENDERER_VERSION that drew `frame`, or 0 if `frame` is not listed. */
int manifest_get_renderer_version(const golden_manifest *manifest, int frame);
/* Returns the name of the quality at which `frame` was drawn, or null if `frame` is not listed. */
const char *manifest_get_quality_name(const golden_manifest *manifest, int frame);

/* Both take ownership of their JSON argument. */
void manifest_set_frame(golden_manifest *manifest, int frame, cJSON *snapshot, const char *gl_version,
                        int renderer_version, render_quality quality);
void manifest_set_digest(golden_manifest *manifest, cJSON *digest_json);
void manifest_remove_frame(golden_manifest *manifest, int frame);
