/* Compares base64_decode with the C library's encoder. */
#include "core/base/base64.h"
#include "tests/support/testing.h"

#include <resolv.h>

TEST(decoding_inverts_encoding_with_any_whitespace_and_with_or_without_padding) {
    rng_state rng = {31, 0};
    for (int trial = 0; trial < 400; trial++) {
        uint8_t expected[40];
        char encoded[60], text[120];
        const int size = trial % COUNT_OF(expected);
        for (int i = 0; i < size; i++) expected[i] = (uint8_t)rng_next_below(&rng, 256);
        assert_true(b64_ntop(expected, (size_t)size, encoded, sizeof encoded) >= 0);
        const bool has_padding = rng_next_below(&rng, 2);
        size_t length = 0;
        for (const char *character = encoded; *character && (has_padding || *character != '='); character++) {
            if (rng_next_below(&rng, 12) == 0) text[length++] = " \t\r\n"[rng_next_below(&rng, 4)];
            text[length++] = *character;
        }
        uint8_t *actual = MEM_NEW(uint8_t, base64_get_max_size(length));
        assert_int_equal(base64_decode(text, length, actual), size);
        assert_memory_equal(actual, expected, (size_t)size);
        mem_free(actual);
    }
}

TEST(invalid_text_is_rejected) {
    const char *const texts[] = {"A", "AAAAA", "AA=", "AAA==", "AAAA=", "AA==AAAA", "AAAAAA*AAAAA", "AAA\xff"};
    uint8_t bytes[16];
    for (int i = 0; i < COUNT_OF(texts); i++) assert_int_equal(base64_decode(texts[i], strlen(texts[i]), bytes), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoding_inverts_encoding_with_any_whitespace_and_with_or_without_padding),
        cmocka_unit_test(invalid_text_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
