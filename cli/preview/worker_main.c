/* Decodes each job, and replies with the files that it reads and with its result. */
#include "cli/preview/worker_main.h"

#include "cli/jobs/scenario_input.h"
#include "cli/preview/frame_source.h"
#include "cli/preview/texture_cache.h"
#include "cli/preview/warning_log.h"
#include "cli/preview/worker_protocol.h"
#include "cli/serialize/resolved_scenario.h"
#include "render/image/png_encode.h"

#include <unistd.h>

static int server_socket; /* Static, because a file_observer has no context. */

static void send_reply(preview_reply reply) {
    static ipc_message message;
    ipc_message_reset(&message);
    worker_protocol_transfer_reply(&message, &reply);
    if (!ipc_message_send(&message, server_socket)) _exit(EXIT_SUCCESS);
}

static void report_file(const char *path) {
    send_reply((preview_reply){.file_path = path, .stamp = file_watcher_read_stamp(path)});
}

/* Sends `json` as one line, followed by `attachment`. */
static void send_result(const cJSON *json, png_buffer attachment) {
    char *line = cJSON_PrintUnformatted(json);
    const size_t line_size = strlen(line) + 1, size = line_size + attachment.size;
    char *bytes = mem_realloc(line, size, 1);
    bytes[line_size - 1] = '\n';
    if (attachment.size > 0) memcpy(bytes + line_size, attachment.bytes, attachment.size);
    send_reply((preview_reply){.bytes = bytes, .size = size});
    mem_free(bytes);
}

static void run_frame_job(frame_source *source, const preview_job *job, error_info *error) {
    cJSON *metadata = cJSON_CreateObject();
    const image_buffer *image = frame_source_draw_frame(source, job->body, job->file_generation, metadata, error);
    if (image) {
        const png_buffer png = png_encode(image);
        send_result(metadata, png);
        mem_free(png.bytes);
    }
    cJSON_Delete(metadata);
}

static void run_scenario_job(const parsed_arguments *args, error_info *error) {
    scenario_document document = {};
    loaded_scenario *scenario = scenario_input_load_document(args->operands.items[0], args, &document, error);
    cJSON *resolved = scenario ? resolved_scenario_to_json(scenario, &document, error) : nullptr;
    if (resolved) {
        cJSON *result = cJSON_CreateObject();
        cJSON_AddStringToObject(result, "name", scenario->name);
        cJSON_AddItemToObject(result, "values", resolved);
        send_result(result, (png_buffer){});
        cJSON_Delete(result);
    }
    scenario_document_free(&document);
    scenario_free(scenario);
}

void worker_main_serve_jobs(int socket, const parsed_arguments *args) {
    server_socket = socket;
    scenario_input_set_callbacks(report_file, warning_log_add_message, texture_cache_decode_image);
    frame_source source = {.base_args = args};
    ipc_message message = {};
    while (ipc_message_receive(&message, socket)) {
        preview_job job = {};
        worker_protocol_transfer_job(&message, &job);
        error_info error = {};
        if (job.kind == PREVIEW_JOB_FRAME) run_frame_job(&source, &job, &error);
        if (job.kind == PREVIEW_JOB_SCENARIO) run_scenario_job(args, &error);
        if (!error_is_none(&error))
            send_reply((preview_reply){.error = error.kind, .bytes = error.message, .size = strlen(error.message) + 1});
    }
    _exit(EXIT_SUCCESS);
}
