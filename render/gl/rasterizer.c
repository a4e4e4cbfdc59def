#include "render/gl/rasterizer.h"

#include "core/base/memory.h"
#include "render/gl/context.h"

static const char SHADER_SOURCE[] = {
#embed "visibility.glsl" suffix(, 0)
};

static constexpr int BLANK_HEIGHT = 16;

typedef enum { ATTRIBUTE_POSITION, ATTRIBUTE_ID, ATTRIBUTE_UVW } vertex_attribute;
/* The variants of the shader. */
typedef enum : unsigned {
    PROGRAM_IDS = 0,
    PROGRAM_DISCARD = 1,
    PROGRAM_DEPTH_ONLY = 2,
    PROGRAM_DEPTH_ONLY_DISCARD = 3,
    PROGRAM_COUNT = 4
} program_flags;

typedef struct {
    GLuint name, id_texture, depth_texture;
    int width, height;
} framebuffer;

typedef struct {
    const mipmap *source;
    GLuint name;
} mask_texture;

struct gl_rasterizer {
    gl_api gl;
    error_info error;
    GLuint vertex_buffer, uvw_buffer;
    GLuint programs[PROGRAM_COUNT]; /* 0 until first used. */
    framebuffer framebuffers[RASTER_TARGET_COUNT];
    framebuffer blanks[RASTER_TARGET_COUNT]; /* BLANK_HEIGHT clear rows, as wide as the target. */
    raster_target target;
    pixel_rect bounds; /* Of the current pass. Its framebuffer may be larger. */
    VEC(mask_texture) masks;
};

static bool has_ids(raster_target target) {
    return target == RASTER_IMAGE || target == RASTER_MIRROR || target == RASTER_BLEND_WINDOW;
}

static void create_vertex_array(gl_rasterizer *rasterizer) {
    const gl_api *gl = &rasterizer->gl;
    GLuint array;
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
    gl->GenBuffers(1, &rasterizer->uvw_buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, rasterizer->uvw_buffer);
    gl->VertexAttribPointer(ATTRIBUTE_UVW, 4, GL_FLOAT, GL_FALSE, sizeof(raster_attributes), nullptr);
    gl->GenBuffers(1, &rasterizer->vertex_buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, rasterizer->vertex_buffer);
    gl->VertexAttribPointer(ATTRIBUTE_POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(raster_vertex), nullptr);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer. */
    const void *id_offset = (const void *)offsetof(raster_vertex, id);
    gl->VertexAttribIPointer(ATTRIBUTE_ID, 1, GL_UNSIGNED_INT, sizeof(raster_vertex), id_offset);
    gl->EnableVertexAttribArray(ATTRIBUTE_POSITION);
    gl->EnableVertexAttribArray(ATTRIBUTE_ID);
}

gl_rasterizer *rasterizer_create(gl_backend backend, int thread_count, gl_driver_info *driver_info, error_info *error) {
    gl_rasterizer *rasterizer = MEM_NEW(gl_rasterizer, 1);
    const gl_api *gl = &rasterizer->gl;
    if (!gl_create_context(backend, thread_count, &rasterizer->gl, driver_info, error)) {
        mem_free(rasterizer);
        return nullptr;
    }
    create_vertex_array(rasterizer);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    /* A viewport of a power of two makes the conversion to window coordinates exact, and serves as the guard band. */
    const int origin = RASTER_CENTER - RASTER_HALF_RANGE;
    gl->Viewport(origin, origin, 2 * RASTER_HALF_RANGE, 2 * RASTER_HALF_RANGE);
    return rasterizer;
}

void rasterizer_destroy(gl_rasterizer *rasterizer) {
    mem_free(rasterizer->masks.items);
    mem_free(rasterizer);
}

void rasterizer_clear_masks(gl_rasterizer *rasterizer) {
    for (int i = 0; i < rasterizer->masks.count; i++)
        rasterizer->gl.DeleteTextures(1, &rasterizer->masks.items[i].name);
    rasterizer->masks.count = 0;
}

bool rasterizer_check(gl_rasterizer *rasterizer, error_info *error) {
    rasterizer->gl.Finish(); /* llvmpipe's threads can deadlock at exit if they still have work. */
    const GLenum code = rasterizer->gl.GetError();
    if (code == GL_OUT_OF_MEMORY) mem_fail();
    if (code != GL_NO_ERROR) error_set(&rasterizer->error, ERROR_SYSTEM, "OpenGL failed with error 0x%x", code);
    if (error_is_none(&rasterizer->error)) return true;
    return error_set(error, rasterizer->error.kind, "%s", rasterizer->error.message);
}

static void allocate_attachments(gl_rasterizer *rasterizer, framebuffer *buffer, bool with_ids) {
    const gl_api *gl = &rasterizer->gl;
    gl->BindTexture(GL_TEXTURE_2D, buffer->depth_texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, buffer->width, buffer->height, 0, GL_DEPTH_COMPONENT,
                   GL_FLOAT, nullptr);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, buffer->depth_texture, 0);
    if (with_ids) {
        gl->BindTexture(GL_TEXTURE_2D, buffer->id_texture);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, buffer->width, buffer->height, 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                       nullptr);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, buffer->id_texture, 0);
    } else {
        gl->DrawBuffer(GL_NONE);
        gl->ReadBuffer(GL_NONE);
    }
    gl->BindTexture(GL_TEXTURE_2D, 0);
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        error_set(&rasterizer->error, ERROR_SYSTEM, "this OpenGL cannot draw at %dx%d; try a smaller --size",
                  buffer->width, buffer->height);
}

/* Binds `buffer`. If it is smaller than `width` x `height`, it is enlarged and cleared. */
static void bind_framebuffer(gl_rasterizer *rasterizer, framebuffer *buffer, int width, int height) {
    const gl_api *gl = &rasterizer->gl;
    if (!buffer->name) {
        gl->GenFramebuffers(1, &buffer->name);
        gl->GenTextures(1, &buffer->id_texture);
        gl->GenTextures(1, &buffer->depth_texture);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, buffer->name);
    if (buffer->width >= width && buffer->height >= height) return;
    buffer->width = MAX(buffer->width, width);
    buffer->height = MAX(buffer->height, height);
    gl->Disable(GL_SCISSOR_TEST);
    allocate_attachments(rasterizer, buffer, has_ids(rasterizer->target));
    if (has_ids(rasterizer->target)) gl->ClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){});
    gl->Clear(GL_DEPTH_BUFFER_BIT);
}

void rasterizer_begin(gl_rasterizer *rasterizer, raster_target target, int width, int height) {
    rasterizer->target = target;
    rasterizer->bounds = (pixel_rect){0, 0, width, height};
    if (rasterizer->blanks[target].width < width)
        bind_framebuffer(rasterizer, &rasterizer->blanks[target], width, BLANK_HEIGHT);
    framebuffer *buffer = &rasterizer->framebuffers[target];
    bind_framebuffer(rasterizer, buffer, width, height);
    const gl_api *gl = &rasterizer->gl;
    gl->Scissor(0, 0, width, height);
    (buffer->width > width || buffer->height > height ? gl->Enable : gl->Disable)(GL_SCISSOR_TEST);
}

pixel_rect rasterizer_get_bounds(const gl_rasterizer *rasterizer) {
    return rasterizer->bounds;
}

static GLuint link_program(gl_rasterizer *rasterizer, program_flags flags) {
    const gl_api *gl = &rasterizer->gl;
    const GLuint program = gl->CreateProgram();
    const GLenum stages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
    for (int i = 0; i < COUNT_OF(stages); i++) {
        const char *const sources[] = {"#version 330 core\n", stages[i] == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
                                       flags & PROGRAM_DISCARD ? "#define DISCARD\n" : "",
                                       flags & PROGRAM_DEPTH_ONLY ? "#define DEPTH_ONLY\n" : "", SHADER_SOURCE};
        const GLuint shader = gl->CreateShader(stages[i]);
        gl->ShaderSource(shader, COUNT_OF(sources), sources, nullptr);
        gl->CompileShader(shader);
        gl->AttachShader(program, shader);
    }
    gl->LinkProgram(program);
    GLint is_linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[512] = "";
        gl->GetProgramInfoLog(program, sizeof log, nullptr, log);
        error_set(&rasterizer->error, ERROR_SYSTEM, "this OpenGL cannot compile the visibility shader: %s", log);
    }
    return program;
}

/* Binds the texture of `mask`, and uploads it on first use. A null `mask` binds none, which samples as opaque. */
static void bind_mask(gl_rasterizer *rasterizer, const mipmap *mask) {
    const gl_api *gl = &rasterizer->gl;
    mask_texture texture = {mask, 0};
    for (int i = 0; i < rasterizer->masks.count && !texture.name; i++)
        if (rasterizer->masks.items[i].source == mask) texture = rasterizer->masks.items[i];
    if (texture.name || !mask) {
        gl->BindTexture(GL_TEXTURE_2D, texture.name);
        return;
    }
    gl->GenTextures(1, &texture.name);
    gl->BindTexture(GL_TEXTURE_2D, texture.name);
    for (int i = 0; i < mask->level_count; i++) {
        const image_buffer level = mipmap_get_level(mask, i);
        /* llvmpipe filters GL_RGBA8 in fixed point, with results that depend on the CPU and the Mesa version. */
        gl->TexImage2D(GL_TEXTURE_2D, i, GL_RGBA16, level.width, level.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       level.pixels);
    }
    VEC_PUSH(rasterizer->masks, texture);
}

static void apply_discard(gl_rasterizer *rasterizer, GLuint program, const raster_discard *discard) {
    static const GLint wrap_modes[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    const gl_api *gl = &rasterizer->gl;
    const GLfloat thresholds[4] = {discard->alpha_cutoff, (float)discard->coverage};
    gl->Uniform4fv(gl->GetUniformLocation(program, "thresholds"), 1, thresholds);
    bind_mask(rasterizer, discard->mask);
    if (!discard->mask) return;
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_modes[discard->sampler.wrap_u]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_modes[discard->sampler.wrap_v]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, discard->sampler.is_nearest ? GL_NEAREST : GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void rasterizer_draw(gl_rasterizer *rasterizer, const raster_vertex *vertices, const raster_attributes *attributes,
                     int vertex_count, const raster_discard *discard) {
    const gl_api *gl = &rasterizer->gl;
    const program_flags flags =
        (discard ? PROGRAM_DISCARD : 0) | (has_ids(rasterizer->target) ? 0 : PROGRAM_DEPTH_ONLY);
    if (!rasterizer->programs[flags]) rasterizer->programs[flags] = link_program(rasterizer, flags);
    gl->UseProgram(rasterizer->programs[flags]);
    if (discard) {
        apply_discard(rasterizer, rasterizer->programs[flags], discard);
        gl->BindBuffer(GL_ARRAY_BUFFER, rasterizer->uvw_buffer);
        gl->BufferData(GL_ARRAY_BUFFER, vertex_count * (GLsizeiptr)sizeof *attributes, attributes, GL_STREAM_DRAW);
        gl->EnableVertexAttribArray(ATTRIBUTE_UVW);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, rasterizer->vertex_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, vertex_count * (GLsizeiptr)sizeof *vertices, vertices, GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, vertex_count);
    if (discard) gl->DisableVertexAttribArray(ATTRIBUTE_UVW);
    gl->Flush(); /* llvmpipe rasterizes a third faster while its bins are still in the CPU's cache. */
}

void rasterizer_read_ids(gl_rasterizer *rasterizer, pixel_rect rect, uint32_t *ids, int stride) {
    rasterizer->gl.PixelStorei(GL_PACK_ROW_LENGTH, stride);
    rasterizer->gl.ReadPixels(rect.x, rect.y, rect.width, rect.height, GL_RED_INTEGER, GL_UNSIGNED_INT, ids);
}

void rasterizer_read_depths(gl_rasterizer *rasterizer, pixel_rect rect, float *depths, int stride) {
    rasterizer->gl.PixelStorei(GL_PACK_ROW_LENGTH, stride);
    rasterizer->gl.ReadPixels(rect.x, rect.y, rect.width, rect.height, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
}

/* llvmpipe clears one pixel at a time, but blits with memcpy. */
void rasterizer_clear(gl_rasterizer *rasterizer, pixel_rect rect) {
    const gl_api *gl = &rasterizer->gl;
    const GLbitfield attachments = GL_DEPTH_BUFFER_BIT | (has_ids(rasterizer->target) ? GL_COLOR_BUFFER_BIT : 0);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, rasterizer->blanks[rasterizer->target].name);
    for (int top = rect.y; top < rect.y + rect.height; top += BLANK_HEIGHT) {
        const int height = MIN(BLANK_HEIGHT, rect.y + rect.height - top);
        gl->BlitFramebuffer(0, 0, rect.width, height, rect.x, top, rect.x + rect.width, top + height, attachments,
                            GL_NEAREST);
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, rasterizer->framebuffers[rasterizer->target].name);
}
