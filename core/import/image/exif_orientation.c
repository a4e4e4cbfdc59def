/* A search of the JPEG's segments for APP1, and of the first TIFF directory in it for the tag. */
#include "core/import/image/exif_orientation.h"

#include <string.h>

static constexpr int MARKER_PREFIX = 0xff;
static constexpr int MARKER_START_OF_IMAGE = 0xd8;
static constexpr int MARKER_START_OF_SCAN = 0xda;
static constexpr int MARKER_APP1 = 0xe1;
static constexpr size_t MARKER_SIZE = 2;
static constexpr size_t LENGTH_SIZE = 2;
static constexpr char EXIF_SIGNATURE[] = "Exif\0"; /* With its terminator. */
static constexpr uint32_t ORIENTATION_TAG = 0x112;
static constexpr uint32_t TYPE_LONG = 4;
static constexpr int MAX_ORIENTATION = 8;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool is_little_endian;
} byte_reader;

/* Returns the unsigned integer of `size` bytes at `offset`, or 0 if it is out of bounds. */
static uint32_t read_unsigned(byte_reader reader, size_t offset, size_t size) {
    uint32_t value = 0;
    if (offset > reader.size || size > reader.size - offset) return 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | reader.bytes[offset + (reader.is_little_endian ? size - 1 - i : i)];
    return value;
}

static int read_tiff_orientation(const uint8_t *bytes, size_t size) {
    constexpr size_t DIRECTORY_POINTER_OFFSET = 4;
    constexpr size_t ENTRY_SIZE = 12;
    constexpr size_t TYPE_OFFSET = 2;
    constexpr size_t VALUE_OFFSET = 8;
    const byte_reader tiff = {bytes, size, size > 0 && bytes[0] == 'I'};
    const size_t directory = read_unsigned(tiff, DIRECTORY_POINTER_OFFSET, sizeof(uint32_t));
    const size_t entry_count = read_unsigned(tiff, directory, sizeof(uint16_t));
    for (size_t i = 0; i < entry_count; i++) {
        const size_t entry = directory + sizeof(uint16_t) + i * ENTRY_SIZE;
        if (read_unsigned(tiff, entry, sizeof(uint16_t)) != ORIENTATION_TAG) continue;
        const bool is_long = read_unsigned(tiff, entry + TYPE_OFFSET, sizeof(uint16_t)) == TYPE_LONG;
        const uint32_t value = read_unsigned(tiff, entry + VALUE_OFFSET, is_long ? sizeof(uint32_t) : sizeof(uint16_t));
        return value >= EXIF_UPRIGHT && value <= MAX_ORIENTATION ? (int)value : EXIF_UPRIGHT;
    }
    return EXIF_UPRIGHT;
}

int exif_read_orientation(const void *bytes, size_t size) {
    const byte_reader jpeg = {bytes, size, false};
    if (read_unsigned(jpeg, 0, MARKER_SIZE) != (MARKER_PREFIX << 8 | MARKER_START_OF_IMAGE)) return EXIF_UPRIGHT;
    for (size_t offset = MARKER_SIZE; read_unsigned(jpeg, offset, 1) == MARKER_PREFIX;) {
        const uint32_t marker = read_unsigned(jpeg, offset + 1, 1);
        if (marker == MARKER_PREFIX) { /* A fill byte. */
            offset++;
            continue;
        }
        const size_t end = offset + MARKER_SIZE + read_unsigned(jpeg, offset + MARKER_SIZE, LENGTH_SIZE);
        if (marker == MARKER_START_OF_SCAN || end > size) break;
        const size_t payload = offset + MARKER_SIZE + LENGTH_SIZE, tiff = payload + sizeof EXIF_SIGNATURE;
        if (marker == MARKER_APP1 && tiff <= end &&
            memcmp(jpeg.bytes + payload, EXIF_SIGNATURE, sizeof EXIF_SIGNATURE) == 0)
            return read_tiff_orientation(jpeg.bytes + tiff, end - tiff);
        offset = end;
    }
    return EXIF_UPRIGHT;
}

void exif_apply_orientation(image_buffer *image, int orientation) {
    /* The stored image is flipped, and then transposed. */
    static const struct {
        bool flips_x, flips_y, is_transposed;
    } transforms[MAX_ORIENTATION] = {{false, false, false}, {true, false, false}, {true, true, false},
                                     {false, true, false},  {false, false, true}, {false, true, true},
                                     {true, true, true},    {true, false, true}};
    if (orientation == EXIF_UPRIGHT) return;
    auto const transform = transforms[orientation - 1];
    const int width = image->width, height = image->height;
    image_buffer result = transform.is_transposed ? image_create(height, width, 4) : image_create(width, height, 4);
    for (int y = 0; y < height; y++) {
        const int row = transform.flips_y ? height - 1 - y : y;
        for (int x = 0; x < width; x++) {
            const int column = transform.flips_x ? width - 1 - x : x;
            uint8_t *target =
                transform.is_transposed ? image_get_pixel(&result, row, column) : image_get_pixel(&result, column, row);
            memcpy(target, image_get_pixel(image, x, y), 4);
        }
    }
    image_free(image);
    *image = result;
}
