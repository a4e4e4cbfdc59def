/* A game engine whose external symbols have the names of libfogsim's internal ones, past and present. Its stb_image
 * decodes only BMP, so it cannot load the textures of a scenario. */
#include "clashing_engine.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#include <stb/stb_image.h>

int ray_locate(void) {
    return 1;
}

int raycast_make_coordinate(void) {
    return 2;
}

int mem_alloc(void) {
    return 3;
}

int fog_step(void) {
    return 4;
}
