/* Intersects the listing of an output directory with its run.json and its journal. */
#include "cli/run/run_inventory.h"

#include "cli/output/file_operations.h"
#include "cli/output/output_directory.h"
#include "cli/output/run_extent.h"
#include "core/import/image/png_decode.h"
#include "core/json/accessors.h"
#include "core/json/document.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The signature of a PNG file and the start of its IHDR chunk. Integers are big-endian. */
typedef struct {
    char signature[PNG_SIGNATURE_SIZE];
    uint32_t chunk_length, chunk_type, width, height;
} png_header;

static bool has_recorded_size(const char *path, const cJSON *metadata) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return false;
    png_header header;
    const ssize_t header_size = read(descriptor, &header, sizeof header);
    close(descriptor);
    if (header_size != sizeof header || memcmp(header.signature, PNG_SIGNATURE, PNG_SIGNATURE_SIZE) != 0) return false;
    const cJSON *size = json_get_member(json_get_member(metadata, "settings"), "size");
    return ntohl(header.width) == cJSON_GetNumberValue(cJSON_GetArrayItem(size, 0)) &&
           ntohl(header.height) == cJSON_GetNumberValue(cJSON_GetArrayItem(size, 1));
}

/* A run.json without RUN_WRITTEN_KEY accounts for the PNG files that match its frames, layers and size. */
static void add_unlisted_frames(const run_inventory *inventory, const char *directory, frame_set *listed) {
    const run_extent extent = run_extent_from_json(inventory->metadata);
    for (int i = 0; i < inventory->frame_files.count; i++) {
        const frame_file file = inventory->frame_files.items[i];
        const file_path name = output_directory_format_frame_name(file.frame, file.layer);
        if (run_extent_contains_file(&extent, name.text) &&
            has_recorded_size(path_join(directory, name.text).text, inventory->metadata))
            frame_set_add(listed, file.frame, file.layer);
    }
}

static bool read_metadata(run_inventory *inventory, const char *directory, error_info *error) {
    const file_path path = path_join(directory, RUN_METADATA_FILE_NAME);
    if (!path_exists(path.text)) return true;
    json_document document;
    if (json_load(&document, path.text, &(error_info){})) inventory->metadata = cJSON_Duplicate(document.root, true);
    json_free(&document);
    if (json_get_member(inventory->metadata, "fogsim") &&
        json_get_number(inventory->metadata, "version") > RUN_METADATA_VERSION)
        return error_set(error, ERROR_INPUT,
                         "--out %s: a newer fogsim wrote this run; upgrade, or choose another --out", path.text);
    if (run_extent_from_json(inventory->metadata).frame_count > 0) return true;
    return error_set(error, ERROR_INPUT,
                     "--out %s: this is not the metadata of a fogsim run; move it, or choose another --out", path.text);
}

static bool list_frame_files(run_inventory *inventory, const char *directory, error_info *error) {
    DIR *listing = opendir(directory);
    if (!listing) return file_set_error("list this directory", directory, error);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
            const int frame = output_directory_parse_frame_name(entry->d_name, layer);
            if (frame > 0) VEC_PUSH(inventory->frame_files, (frame_file){frame, layer});
        }
    }
    closedir(listing);
    return true;
}

bool run_inventory_read(run_inventory *inventory, const char *directory, const run_lock *lock, error_info *error) {
    *inventory = (run_inventory){};
    /* The listing comes before the journal, because a running shard adds to the journal before it adds a file. */
    if (!list_frame_files(inventory, directory, error) || !read_metadata(inventory, directory, error)) return false;
    if (!inventory->metadata) return true;
    frame_set listed = {};
    if (!run_journal_read(lock, &listed, error)) {
        mem_free(listed.items);
        return false;
    }
    const cJSON *written = json_get_member(inventory->metadata, RUN_WRITTEN_KEY);
    frame_set_add_json(&listed, written);
    if (!written) add_unlisted_frames(inventory, directory, &listed);
    for (int i = 0; i < inventory->frame_files.count; i++) {
        const frame_file file = inventory->frame_files.items[i];
        if (frame_set_contains(&listed, file.frame, file.layer))
            frame_set_add(&inventory->written, file.frame, file.layer);
    }
    mem_free(listed.items);
    return true;
}

void run_inventory_free(run_inventory *inventory) {
    cJSON_Delete(inventory->metadata);
    mem_free(inventory->frame_files.items);
    mem_free(inventory->written.items);
}
