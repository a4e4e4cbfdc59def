/* A worker pool with a job for each cell. A worker has one scenario in memory at a time, and returns a thumbnail. */
#include "cli/run/sweep_sheet.h"

#include "cli/jobs/render_session.h"
#include "cli/jobs/worker_pool.h"
#include "cli/output/atomic_file.h"
#include "cli/output/output_guard.h"
#include "cli/platform/interrupt.h"
#include "cli/platform/progress_bar.h"
#include "cli/run/duplicate_cases.h"
#include "render/hud/contact_sheet.h"

typedef struct {
    const sweep_plan *plan;
    run_plan first_run; /* It gives the title, the font, the output path and the options. */
    bool has_common_title;
    int threads_per_worker;
    render_session session; /* Each worker has its own. */
    contact_sheet sheet;
    int drawn_count;
    progress_bar bar;
} sheet_job;

static case_identity make_cell_identity(const sweep_plan *plan, int cell, const run_plan *run, mem_arena *arena) {
    string_buffer label = sweep_plan_format_caption(plan, cell);
    for (char *line_end = label.text; (line_end = strchr(line_end, '\n'));) *line_end = ' ';
    return (case_identity){plan->args->operands.items[0], arena_copy_string(arena, label.text),
                           run->scenario->fingerprint};
}

/* Loads every cell, which also registers its inputs with the output guard. */
static bool check_cells(sheet_job *job, error_info *error) {
    if (!sweep_plan_load_cell(job->plan, 0, &job->first_run, error)) return false;
    job->has_common_title = true;
    mem_arena arena = {};
    case_identity_list cases = {};
    VEC_PUSH(cases, make_cell_identity(job->plan, 0, &job->first_run, &arena));
    for (int cell = 1; cell < job->plan->cell_count && error_is_none(error); cell++) {
        run_plan run;
        if (sweep_plan_load_cell(job->plan, cell, &run, error)) {
            job->has_common_title &=
                strcmp(run_plan_get_title(&run).text, run_plan_get_title(&job->first_run).text) == 0;
            VEC_PUSH(cases, make_cell_identity(job->plan, cell, &run, &arena));
        }
        run_plan_free(&run);
    }
    duplicate_cases_print_warnings(&cases);
    mem_free(cases.items);
    arena_free(&arena);
    return error_is_none(error) && output_guard_declare_file(FLAG_OUT, job->first_run.output_path.text, error);
}

static void draw_cell(void *context, int cell, error_info *error) {
    sheet_job *job = context;
    render_session *session = &job->session;
    if (!session->renderer)
        session->renderer = renderer_create(job->first_run.options.backend, job->threads_per_worker, error);
    if (!session->renderer || !interrupt_check_pending(error)) return;
    run_plan run;
    if (sweep_plan_load_cell(job->plan, cell, &run, error)) {
        render_session_seek_frame(session, run.scenario, &run.timeline, run.timeline.frame_count);
        const image_buffer *image = render_session_draw_layer(session, LAYER_COLOR, run.size, error);
        if (image) job->sheet.cells.items[cell].thumbnail = contact_sheet_make_thumbnail(image);
        render_session_release_scenario(session);
    }
    run_plan_free(&run);
}

static void transfer_thumbnail(void *context, int cell, ipc_message *message) {
    image_buffer *thumbnail = &((sheet_job *)context)->sheet.cells.items[cell].thumbnail;
    image_buffer header = *thumbnail;
    IPC_TRANSFER_VALUE(message, header);
    if (message->is_reading) *thumbnail = image_create(header.width, header.height, header.channels);
    ipc_message_transfer_bytes(message, thumbnail->pixels,
                               (size_t)header.width * (size_t)header.height * (size_t)header.channels);
}

static void update_progress(void *context, int) {
    sheet_job *job = context;
    job->drawn_count++;
    progress_bar_update(&job->bar, (double)job->drawn_count / job->plan->cell_count, job->drawn_count);
}

static bool draw_cells(sheet_job *job, error_info *error) {
    const sweep_plan *plan = job->plan;
    const int job_count = job->first_run.options.job_count, worker_count = MIN(plan->cell_count, job_count);
    job->threads_per_worker = job_count / worker_count;
    job->sheet.column_count = plan->column_count;
    for (int cell = 0; cell < plan->cell_count; cell++)
        VEC_PUSH(job->sheet.cells, (contact_sheet_cell){.caption = sweep_plan_format_caption(plan, cell)});
    const worker_task task = {nullptr, draw_cell, transfer_thumbnail, update_progress, job, .is_cancelable = true};
    worker_pool *pool = worker_pool_start(&task, worker_count, error);
    for (int cell = 0; cell < plan->cell_count && error_is_none(error); cell++)
        worker_pool_submit_job(pool, cell, error);
    if (pool) worker_pool_finish(pool, error);
    return error_is_none(error);
}

static bool write_image(const sheet_job *job, error_info *error) {
    const run_plan *run = &job->first_run;
    const string_buffer title = string_buffer_format(
        "%s at %s s", job->has_common_title ? run_plan_get_title(run).text : path_get_stem(run->scenario->name).text,
        job->plan->args->values[FLAG_AT]);
    image_buffer image = contact_sheet_draw(&job->sheet, title.text, run->scenario->font);
    const bool is_written = atomic_file_write_png(run->output_path.text, &image, error);
    image_free(&image);
    return is_written;
}

bool sweep_sheet_write(const sweep_plan *plan, error_info *error) {
    sheet_job job = {.plan = plan, .bar = progress_bar_start()};
    const bool is_written = check_cells(&job, error) && draw_cells(&job, error) && write_image(&job, error);
    const double seconds = progress_bar_finish(&job.bar);
    if (is_written)
        printf("Wrote a sheet of %s to %s in %.2f s\n", string_buffer_format_count(plan->cell_count, "image").text,
               job.first_run.output_path.text, seconds);
    contact_sheet_free(&job.sheet);
    render_session_free(&job.session);
    run_plan_free(&job.first_run);
    return is_written;
}
