/* Wraps the program's file functions with assertions. */
#include "tests/support/file_fixture.h"

#include "cli/output/atomic_file.h"
#include "cli/output/file_operations.h"
#include "core/import/image/png_decode.h"
#include "tests/support/testing.h"

#include <stdio.h>

file_contents read_file(const char *path) {
    file_contents contents = {};
    error_info error = {};
    if (!file_read(path, &contents, &error)) fail_msg("%s", error.message);
    return contents;
}

json_document read_json(const char *path) {
    json_document document;
    error_info error = {};
    if (!json_load(&document, path, &error)) fail_msg("%s", error.message);
    return document;
}

image_buffer read_png(const char *path) {
    const file_contents contents = read_file(path);
    image_buffer image;
    const char *decode_error = png_decode(contents.bytes, contents.size, &image);
    free(contents.bytes);
    if (decode_error) fail_msg("%s: %s", path, decode_error);
    return image;
}

void write_file(const char *path, const void *bytes, size_t size) {
    assert_true(file_create_directory(path_get_directory(path).text, &(error_info){}));
    FILE *file = fopen(path, "wb");
    if (!file) {
        fail_msg("cannot open %s for writing", path);
        return;
    }
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text_file(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

void write_json(const char *path, const char *json) {
    char *text = requote_json(json);
    write_text_file(path, text);
    free(text);
}

void write_png(const char *path, const image_buffer *image) {
    error_info error = {};
    if (!atomic_file_write_png(path, image, &error)) fail_msg("%s", error.message);
}
