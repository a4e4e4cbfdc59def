/* Requests the frames that the video and the contact sheet need, and consumes them from a frame_queue. */
#include "cli/run/sequence_writer.h"

#include "cli/output/atomic_file.h"
#include "render/image/png_encode.h"

static constexpr int SHEET_FRAME_COUNT = 12;

bool sequence_writer_open(sequence_writer *writer, const run_plan *plan, int worker_count, error_info *error) {
    const int width = plan->size.width, height = plan->size.height;
    *writer = (sequence_writer){.plan = plan};
    if (!plan->video_path && !plan->sheet_path) return true;
    writer->has_video = plan->video_path && video_encoder_open(&writer->video, plan->video_path, width, height,
                                                               plan->timeline.dt * plan->extent.frame_stride, error);
    writer->has_sheet =
        plan->sheet_path && error_is_none(error) && atomic_file_open(&writer->sheet_file, plan->sheet_path, error);
    /* With two slots for each worker, one slow frame does not block the others. */
    writer->queue = frame_queue_create(width, height, 2 * worker_count, error);
    return error_is_none(error);
}

bool sequence_writer_request_frame(sequence_writer *writer, int frame, double seconds, double duration,
                                   double progress) {
    constexpr double PROGRESS_EPSILON = 1e-9;
    const int sample_count = MIN(SHEET_FRAME_COUNT, (int)(progress * SHEET_FRAME_COUNT + PROGRESS_EPSILON));
    const frame_request request = {frame, seconds,
                                   writer->has_video ? video_encoder_schedule_frame(&writer->video, duration) : 0,
                                   writer->has_sheet && sample_count > writer->sheet_sample_count};
    writer->sheet_sample_count = sample_count;
    if (!request.video_repeat_count && !request.is_on_contact_sheet) return false;
    frame_queue_reserve_slot(writer->queue, request);
    return true;
}

static bool consume_ready_frames(sequence_writer *writer, error_info *error) {
    frame_request request;
    image_buffer image;
    while (writer->queue && error_is_none(error) && frame_queue_pop_frame(writer->queue, &request, &image)) {
        if (request.is_on_contact_sheet)
            contact_sheet_add_frame(&writer->sheet, &image, request.frame, request.seconds);
        video_encoder_write_frame(&writer->video, &image, request.video_repeat_count, error);
    }
    return error_is_none(error);
}

bool sequence_writer_collect_frames(sequence_writer *writer, render_pool *pool, error_info *error) {
    while (consume_ready_frames(writer, error) && writer->queue && frame_queue_is_full(writer->queue))
        render_pool_wait_for_job(pool, error);
    return error_is_none(error);
}

static void write_sheet(const sequence_writer *writer) {
    image_buffer image =
        contact_sheet_draw(&writer->sheet, run_plan_get_title(writer->plan).text, writer->plan->scenario->font);
    const png_buffer png = png_encode(&image);
    fwrite(png.bytes, 1, png.size, writer->sheet_file.stream);
    mem_free(png.bytes);
    image_free(&image);
}

bool sequence_writer_close(sequence_writer *writer, error_info *error) {
    consume_ready_frames(writer, error);
    if ((writer->has_video && writer->video.frame_count == 0) || (writer->has_sheet && writer->sheet.cells.count == 0))
        error_set(error, ERROR_SYSTEM,
                  "the --dt real run ended before any frame was selected for --video or --sheet; try a smaller --every "
                  "or --size");
    if (writer->has_video) video_encoder_close(&writer->video, error);
    if (writer->has_sheet && error_is_none(error)) write_sheet(writer);
    if (writer->has_sheet) atomic_file_close(&writer->sheet_file, error);
    contact_sheet_free(&writer->sheet);
    frame_queue_destroy(writer->queue);
    return error_is_none(error);
}
