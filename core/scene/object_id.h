/* The colors of the ids layer, as 0xrrggbb. Each entity has a unique color, and the background is black. */
#pragma once

#include <stdint.h>

/* Stored in the two least significant bits of the color. */
typedef enum { OBJECT_ID_INTACT, OBJECT_ID_FRAGMENT, OBJECT_ID_CUT_FACE } object_id_kind;

/* Numbers under OBJECT_ID_FIRST_OBJECT are reserved. Fragments have a range of numbers of their own. */
constexpr int OBJECT_ID_GROUND = 0;
constexpr int OBJECT_ID_WALL = 1;
constexpr int OBJECT_ID_HERO = 2;
constexpr int OBJECT_ID_FIRST_OBJECT = 3;
constexpr int OBJECT_ID_NUMBER_COUNT = 1 << 22;

/* Multiplication by an odd constant is a bijection modulo 2^22, and separates consecutive numbers. */
static inline uint32_t object_id_compute_color(object_id_kind kind, int number) {
    return ((3 * (uint32_t)number + kind + 1) * 0x2785d3U & 0x3fffffU) << 2 | kind;
}

/* Returns true for the one number whose color cannot be told from the background. */
static inline bool object_id_is_black(int number) {
    return object_id_compute_color(OBJECT_ID_INTACT, number) == 0;
}

static inline object_id_kind object_id_get_kind(uint8_t blue) {
    return (object_id_kind)(blue & 3);
}
