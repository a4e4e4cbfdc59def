#include "render/effects/sky_pass.h"

#include "render/geometry/surface_id.h"
#include "render/image/background_upsample.h"

void sky_pass_draw(sky_buffer *buffer, const overlay_pass *pass, pixel_rect tiles) {
    const image_buffer image = frame_target_get_image(pass->target);
    const pixel_rect rect = pixel_rect_intersect(tiles, (pixel_rect){0, 0, image.width, image.height});
    if (rect.width == 0) return;
    image_buffer sky = {background_compute_dimension(rect.width), background_compute_dimension(rect.height),
                        .channels = 4};
    VEC_RESERVE(*buffer, sky.width * sky.height * sky.channels);
    sky.pixels = buffer->items;
    pass->kernel->draw_sky(pass->context, rect, &sky);
    background_composite(&image, rect, &sky, SURFACE_ID_SKY);
}
