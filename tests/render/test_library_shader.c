/* Compiles the GLSL snippet of docs/library.md, and runs it on a visible room next to an unexplored one. */
#include "render/gl/context.h"
#include "tests/support/testing.h"

#include <fogsim/fog.h>
#include <stdio.h>

static constexpr int WIDTH = 8;
static constexpr int HEIGHT = 6;
static constexpr int ZOOM = 8;
static constexpr int FIRST_X = -3;
static constexpr int FIRST_Z = 10;
/* `o` is the floor of the lit room and `.` that of the dark one. They also touch at a corner. */
static const char *const level[HEIGHT] = {"########", "#ooo#..#", "#ooo#..#", "#ooo#..#", "####...#", "########"};

static gl_api gl;
static fogsim_fog *fog;
static char *snippet;

static void create_texture(GLenum unit, GLint format, GLenum channels, int zoom, const void *texels) {
    GLuint texture;
    gl.GenTextures(1, &texture);
    gl.ActiveTexture(unit);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexImage2D(GL_TEXTURE_2D, 0, format, WIDTH * zoom, HEIGHT * zoom, 0, channels, GL_UNSIGNED_BYTE, texels);
    if (!texels) gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

static int setup([[maybe_unused]] void **state) {
    file_contents markdown;
    error_info error = {};
    if (!file_read("docs/library.md", &markdown, &error) ||
        !gl_create_context(BACKEND_AUTO, 1, &gl, &(gl_driver_info){}, &error))
        return -1;
    const char *start = strstr(markdown.bytes, "```glsl") + strlen("```glsl");
    snippet = strndup(start, strcspn(start, "`"));
    free(markdown.bytes);

    uint8_t walls[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++) walls[i] = level[i / WIDTH][i % WIDTH] == '#';
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    fog = fogsim_fog_create(&(fogsim_map){{FIRST_X, FIRST_Z, WIDTH, HEIGHT}, walls}, nullptr, &params, nullptr);
    fogsim_fog_step(fog, &(fogsim_viewer){.position = {FIRST_X + 3, FIRST_Z + 2}, .radius = 2.5}, 1, 1, nullptr);

    GLuint name;
    gl.GenVertexArrays(1, &name);
    gl.BindVertexArray(name);
    gl.GenFramebuffers(1, &name);
    gl.BindFramebuffer(GL_FRAMEBUFFER, name);
    create_texture(GL_TEXTURE0, GL_RG8, GL_RG, 1, fogsim_fog_get_texture(fog).texels);
    create_texture(GL_TEXTURE1, GL_R8, GL_RED, 1, fogsim_fog_get_walls(fog).walls);
    create_texture(GL_TEXTURE2, GL_RG8, GL_RG, ZOOM, nullptr);
    gl.Viewport(0, 0, WIDTH * ZOOM, HEIGHT * ZOOM);
    return 0;
}

static int teardown([[maybe_unused]] void **state) {
    fogsim_fog_destroy(fog);
    free(snippet);
    return 0;
}

static void attach_shader(GLuint program, GLenum type, const char *first, const char *second) {
    const GLuint shader = gl.CreateShader(type);
    gl.ShaderSource(shader, 3, (const char *[]){"#version 330 core\n", first, second}, nullptr);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
}

static fogsim_fog_texel framebuffer[HEIGHT * ZOOM][WIDTH * ZOOM];

/* Fills `framebuffer` with the GLSL `expression` of `p`, the world position of each pixel. */
static void draw_expression(const char *expression) {
    char body[400];
    snprintf(body, sizeof body,
             "out vec2 value; void main() { vec2 p = gl_FragCoord.xy / %d.0 - 0.5 + fog_bounds.xy; value = %s; }", ZOOM,
             expression);
    const GLuint program = gl.CreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, "",
                  "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, 1); }");
    attach_shader(program, GL_FRAGMENT_SHADER, snippet, body);
    gl.LinkProgram(program);
    gl.UseProgram(program);
    gl.Uniform1i(gl.GetUniformLocation(program, "fog_walls"), 1);
    gl.Uniform4fv(gl.GetUniformLocation(program, "fog_bounds"), 1, (float[]){FIRST_X, FIRST_Z, WIDTH, HEIGHT});
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
    gl.ReadPixels(0, 0, WIDTH * ZOOM, HEIGHT * ZOOM, GL_RG, GL_UNSIGNED_BYTE, framebuffer);
    assert_int_equal(gl.GetError(), GL_NO_ERROR);
}

static int find_max_value(char symbol) {
    int max_value = 0;
    for (int z = 0; z < HEIGHT * ZOOM; z++)
        for (int x = 0; x < WIDTH * ZOOM; x++)
            if (level[z / ZOOM][x / ZOOM] == symbol)
                max_value = MAX(max_value, MAX(framebuffer[z][x].visible, framebuffer[z][x].explored));
    return max_value;
}

TEST(a_plain_linear_filter_leaks_into_the_dark_room) {
    draw_expression("texture(fog_cells, (p + 0.5 - fog_bounds.xy) / fog_bounds.zw).rg");
    assert_true(find_max_value('.') > 100);
}

TEST(the_dark_room_stays_black_and_the_lit_floor_is_smooth) {
    draw_expression("fog_at(vec3(p.x, 0, p.y), vec3(0, 1, 0))");
    assert_int_equal(find_max_value('.'), 0);
    assert_int_equal(framebuffer[2 * ZOOM + 4][4 * ZOOM + 4].visible, 255); /* The top of the wall. */
    /* The first two cells of the viewer's row are 0.625 and 1: (3 - distance) / 1.6, clamped. */
    for (int i = 0; i < ZOOM; i++)
        assert_near(framebuffer[2 * ZOOM + 4][ZOOM + 4 + i].visible, 255 * (0.625 + 0.375 * (i + 0.5) / ZOOM), 4);
}

TEST(a_lit_wall_is_dark_on_its_far_side) {
    draw_expression("vec2(fog_at(vec3(fog_bounds.x + 3.5, 1, p.y), vec3(-1, 0, 0)).x, "
                    "fog_at(vec3(fog_bounds.x + 4.5, 1, p.y), vec3(1, 0, 0)).x)");
    for (int z = ZOOM; z < 4 * ZOOM; z++) {
        assert_int_equal(framebuffer[z][0].visible, 255);
        assert_int_equal(framebuffer[z][0].explored, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_linear_filter_leaks_into_the_dark_room),
        cmocka_unit_test(the_dark_room_stays_black_and_the_lit_floor_is_smooth),
        cmocka_unit_test(a_lit_wall_is_dark_on_its_far_side),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
