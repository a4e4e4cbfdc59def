/* Builds the ffmpeg command line for each container, and resamples frames to a constant rate. */
#include "cli/video/video_encoder.h"

#include "core/base/string_buffer.h"
#include "core/math/scalar.h"

#include <string.h>

static constexpr double VARIABLE_DT_FRAME_RATE = 60;
/* In frames. It keeps rounding errors from repeating or dropping a frame. */
static constexpr double FRAME_EPSILON = 1e-3;

/* HD players assume BT.709, and ffmpeg by default converts to BT.601. */
#define TO_YUV "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p"
#define YUV_TAGS " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

typedef struct {
    const char *extension;
    double max_frame_rate;
    bool needs_even_size;
    const char *options;
} video_format;

static const video_format formats[] = {
    {".mp4", 120, true, TO_YUV YUV_TAGS " -c:v libx264 -preset veryfast -crf 18 -movflags +faststart -f mp4"},
    {".webm", 120, false,
     TO_YUV YUV_TAGS " -c:v libvpx-vp9 -deadline realtime -cpu-used 6 -row-mt 1 -crf 26 -b:v 0 -f webm"},
    /* Browsers slow down a GIF above 50 fps. A global palette would make ffmpeg buffer every frame. */
    {".gif", 50, false,
     "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 -f gif"}};

static const video_format *find_format(const char *path) {
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension)) return &formats[i];
    return nullptr;
}

bool video_encoder_supports_format(const char *path) {
    return find_format(path) != nullptr;
}

static bool start_encoder(video_encoder *encoder, const video_format *format, int width, int height,
                          error_info *error) {
    const int right_padding = format->needs_even_size ? width % 2 : 0,
              bottom_padding = format->needs_even_size ? height % 2 : 0;
    const string_buffer padding = string_buffer_format("pad=iw+%d:ih+%d,fillborders=right=%d:bottom=%d,", right_padding,
                                                       bottom_padding, right_padding, bottom_padding);
    string_buffer command_line = string_buffer_format(
        "ffmpeg -nostdin -loglevel error -xerror -f rawvideo -pixel_format rgb24 -video_size %dx%d "
        "-framerate %.12f -i pipe:0 -fflags +bitexact -y -vf %s%s",
        width, height, encoder->frame_rate, right_padding || bottom_padding ? padding.text : "", format->options);
    /* Without the prefix, ffmpeg would parse a colon in the path as a protocol. */
    const file_path target = path_format("file:%s", encoder->file.temp_path.text);
    VEC(const char *) argv = {};
    for (char *remainder = command_line.text; remainder;) VEC_PUSH(argv, strsep(&remainder, " "));
    VEC_PUSH(argv, target.text);
    VEC_PUSH(argv, nullptr);
    ffmpeg_process_start(&encoder->ffmpeg, argv.items, encoder->file.path.text, error);
    mem_free(argv.items);
    return error_is_none(error);
}

bool video_encoder_open(video_encoder *encoder, const char *path, int width, int height, double frame_duration,
                        error_info *error) {
    const video_format *format = find_format(path);
    const double source_rate = frame_duration > 0 ? 1 / frame_duration : VARIABLE_DT_FRAME_RATE;
    /* An integer divisor keeps the motion even. */
    *encoder =
        (video_encoder){.frame_rate = source_rate / MAX(1, ceil(source_rate / format->max_frame_rate - FRAME_EPSILON))};
    return atomic_file_open(&encoder->file, path, error) &&
           (start_encoder(encoder, format, width, height, error) || atomic_file_close(&encoder->file, error));
}

int video_encoder_schedule_frame(video_encoder *encoder, double duration) {
    const long previous_count = encoder->frame_count;
    encoder->scheduled_seconds += duration;
    encoder->frame_count = (long)ceil(encoder->scheduled_seconds * encoder->frame_rate - FRAME_EPSILON);
    return (int)(encoder->frame_count - previous_count);
}

bool video_encoder_write_frame(video_encoder *encoder, const image_buffer *image, int repeat_count, error_info *error) {
    const size_t size = (size_t)image->channels * (size_t)image->width * (size_t)image->height;
    for (int i = 0; i < repeat_count; i++) ffmpeg_process_write_input(&encoder->ffmpeg, image->pixels, size, error);
    return error_is_none(error);
}

bool video_encoder_close(video_encoder *encoder, error_info *error) {
    ffmpeg_process_finish(&encoder->ffmpeg, error);
    return atomic_file_close(&encoder->file, error);
}
