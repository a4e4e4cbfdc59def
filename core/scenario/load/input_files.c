/* Path resolution and content hashing for input files. */
#include "core/scenario/load/input_files.h"

#include "core/base/resolved_path.h"

const char *input_files_locate(const load_context *context, const cJSON *name) {
    const char *referrer = json_get_file_name(context->document, name);
    const char *path = arena_copy_string(context->arena, path_resolve_reference(referrer, name->valuestring).text);
    if (context->files->observe) context->files->observe(path);
    return path;
}

const char *input_files_resolve_path(const load_context *context, const cJSON *name) {
    const char *path = input_files_locate(context, name);
    VEC_PUSH(*context->files->references, (file_reference){name, path});
    return path;
}

bool input_files_read(const load_context *context, json_node_id name, file_contents *out) {
    error_info cause = {};
    const char *path = input_files_resolve_path(context, load_get_node(context, name));
    if (!file_read(path, out, &cause)) return load_propagate_error(context, name, &cause);
    input_files_add_to_fingerprint(context, out->bytes, out->size);
    return true;
}

void input_files_add_to_fingerprint(const load_context *context, const void *bytes, size_t size) {
    context->files->fingerprint = hash_add_bytes(context->files->fingerprint, bytes, size);
}
