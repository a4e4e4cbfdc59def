/* Tests that a scenario's JPEG textures follow their EXIF orientation, and that those of models do not. */
#include "core/import/image/exif_orientation.h"
#include "tests/support/sandbox.h"

static constexpr int BLOCK_SIZE = 8;
static constexpr int LEVEL_STEP = 60;

/* The start of image, a fill byte, and an APP1 segment whose directory has a width and the orientation. */
#define EXIF_PREFIX \
    "\xff\xd8\xff\xff\xe1\x00\x2e" \
    "Exif\0\0"
static const char BIG_ENDIAN_HEADER[] = EXIF_PREFIX "MM\0*\0\0\0\x08\0\x02"
                                                    "\x01\x00\0\x03\0\0\0\x01\0\x07\0\0"
                                                    "\x01\x12\0\x03\0\0\0\x01\0\0\0\0"
                                                    "\0\0\0\0";
static const char LITTLE_ENDIAN_HEADER[] = EXIF_PREFIX "II*\0\x08\0\0\0\x02\0"
                                                       "\x00\x01\x03\0\x01\0\0\0\x07\0\0\0"
                                                       "\x12\x01\x03\0\x01\0\0\0\0\0\0\0"
                                                       "\0\0\0\0";
static constexpr size_t HEADER_SIZE = sizeof BIG_ENDIAN_HEADER - 1;
static constexpr size_t VALUE_OFFSET = HEADER_SIZE - 8;

/* Returns a JPEG twice as wide as high, whose quadrants have the levels 0 to 3 in reading order. */
static file_contents create_jpeg(void) {
    image_buffer image = image_create(4 * BLOCK_SIZE, 2 * BLOCK_SIZE, 3);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            memset(image_get_pixel(&image, x, y), LEVEL_STEP * (2 * x / image.width + 2 * (y / BLOCK_SIZE)), 3);
    write_png("a.png", &image);
    image_free(&image);
    run_checked("ffmpeg -v error -i a.png -q:v 1 plain.jpg");
    file_contents file;
    assert_true(file_read("plain.jpg", &file, &(error_info){}));
    return file;
}

static void write_oriented_jpeg(file_contents jpeg, int orientation, bool is_big_endian) {
    const size_t body_size = jpeg.size - 2;
    char *bytes = MEM_NEW(char, HEADER_SIZE + body_size);
    memcpy(bytes, is_big_endian ? BIG_ENDIAN_HEADER : LITTLE_ENDIAN_HEADER, HEADER_SIZE);
    memcpy(bytes + HEADER_SIZE, jpeg.bytes + 2, body_size);
    bytes[VALUE_OFFSET + is_big_endian] = (char)orientation;
    write_file("a.jpg", bytes, HEADER_SIZE + body_size);
    mem_free(bytes);
}

static void assert_quadrants(const image_buffer *image, const char *expected) {
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel = image_get_pixel(image, i % 2 * (image->width - 1), i / 2 * (image->height - 1));
        assert_near(*pixel, LEVEL_STEP * (expected[i] - '0'), 4);
    }
}

TEST(only_a_scenarios_own_texture_is_oriented) {
    /* By orientation, from the sides that EXIF assigns to row 0 and column 0. The values 0 and 9 are invalid. */
    const char *const expected[] = {"0123", "0123", "1032", "3210", "2301", "0213", "2031", "3120", "1302", "0123"};
    const file_contents jpeg = create_jpeg();
    write_json("a.gltf",
               "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], 'meshes': "
               "[{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}], 'buffers': [{'uri': 'a.bin', "
               "'byteLength': 36}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'accessors': [{'bufferView': 0, "
               "'componentType': 5126, 'count': 3, 'type': 'VEC3'}], 'images': [{'uri': 'a.jpg'}], 'textures': "
               "[{'source': 0}], 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]}");
    const float positions[9] = {[3] = 1, [7] = 1};
    write_file("a.bin", positions, sizeof positions);
    for (int i = 0; i < 2 * COUNT_OF(expected); i++) {
        const int orientation = i / 2;
        write_oriented_jpeg(jpeg, orientation, i % 2);
        loaded_scenario *scenario =
            load_scenario("{'objects': [{'model': 'a.gltf'}, {'shape': 'box', 'texture': 'a.jpg'}]}");
        const image_buffer *image = scenario->objects.items[1].model.parts->material.image;
        assert_quadrants(image, expected[orientation]);
        assert_int_equal(image->width < image->height, orientation >= 5 && orientation <= 8);
        assert_quadrants(scenario->solids.items[0].mesh->submeshes[0].image, "0123");
        scenario_free(scenario);
    }
    mem_free(jpeg.bytes);
}

TEST(truncated_or_corrupt_exif_data_is_not_read_out_of_bounds) {
    for (size_t i = 1; i < HEADER_SIZE; i++) {
        char *truncated = MEM_COPY(BIG_ENDIAN_HEADER, i), *corrupt = MEM_COPY(BIG_ENDIAN_HEADER, HEADER_SIZE);
        corrupt[i] = '\xff';
        assert_int_equal(exif_read_orientation(truncated, i), EXIF_UPRIGHT);
        assert_int_equal(exif_read_orientation(corrupt, HEADER_SIZE), EXIF_UPRIGHT);
        mem_free(truncated);
        mem_free(corrupt);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(only_a_scenarios_own_texture_is_oriented),
        sandboxed_test(truncated_or_corrupt_exif_data_is_not_read_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
