/* Tests the OBJ and MTL reader on generated files. */
#include "core/import/model/model_import.h"
#include "core/import/model/obj/obj_lexer.h"
#include "tests/core/import/model/model_fixture.h"
#include "tests/support/rng.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define SQUARE_UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define FACE "f 1 2 3 4\n"
#define MAPPED_FACE "f 1/1 2/2 3/3 4/4\n"

static constexpr uint32_t GRAY_UNIT = 0x010101;

static mem_arena arena;
static error_info load_error;
static int warning_count;

static void count_warning([[maybe_unused]] const char *message) {
    warning_count++;
}

/* The result is valid until the next call. */
static const scene_mesh *try_load_file(void) {
    arena_free(&arena);
    arena = (mem_arena){};
    load_error = (error_info){};
    warning_count = 0;
    asset_cache cache = {.arena = &arena, .report_warning = count_warning};
    const scene_mesh *mesh = model_load(&cache, "model.obj", &load_error);
    asset_cache_load_deferred_images(&cache);
    asset_cache_free(&cache);
    return mesh;
}

static const scene_mesh *load_text(const char *text) {
    write_text("model.obj", text);
    const scene_mesh *mesh = try_load_file();
    assert_string_equal(load_error.message, "");
    return mesh;
}

static const scene_submesh *load_material(const char *properties) {
    write_text("a.mtl", path_format("newmtl a\n%s\n", properties).text);
    return load_text("mtllib a.mtl\nusemtl a\n" SQUARE SQUARE_UVS MAPPED_FACE)->submeshes;
}

static void assert_rejected(const char *text, const char *message) {
    write_text("model.obj", text);
    assert_null(try_load_file());
    assert_int_equal(load_error.kind, ERROR_INPUT);
    assert_contains(load_error.message, message);
}

static const scene_vertex *get_vertex(const scene_mesh *mesh, int offset) {
    return &mesh->vertices[mesh->indices[offset]];
}

/* Asserts that every triangle faces along `normal`, and that their areas add up to `expected_area`. */
static void assert_covers_area(const scene_mesh *mesh, vec3s normal, double expected_area) {
    double total = 0;
    for (int i = 0; i < 3 * mesh->triangle_count; i += 3) {
        const vec3s first = get_vertex(mesh, i)->position;
        const double area =
            glms_vec3_dot(normal, glms_vec3_cross(glms_vec3_sub(get_vertex(mesh, i + 1)->position, first),
                                                  glms_vec3_sub(get_vertex(mesh, i + 2)->position, first))) /
            2;
        assert_true(area >= 0);
        total += area;
    }
    assert_near(total, expected_area, 1e-4);
}

/* Loads a counterclockwise outline in each axis plane and winding, starting at each of its vertices. */
static void assert_outline_is_filled(const int (*points)[2], int count) {
    double area = 0; /* The shoelace formula. */
    for (int i = 0; i < count; i++)
        area += (points[i][0] * points[(i + 1) % count][1] - points[i][1] * points[(i + 1) % count][0]) / 2.0;
    for (int variant = 0; variant < 2 * count; variant++) {
        const int axis = variant % 3, step = variant % 2 ? count - 1 : 1;
        FILE *file = fopen("model.obj", "w");
        if (!file) abort();
        for (int i = 0; i < count; i++) {
            int position[3] = {};
            position[(axis + 1) % 3] = points[i][0];
            position[(axis + 2) % 3] = points[i][1];
            fprintf(file, "v %d %d %d\n", position[0], position[1], position[2]);
        }
        fputs("f", file);
        for (int i = 0; i < count; i++) fprintf(file, " %d", 1 + (variant / 2 + i * step) % count);
        fclose(file);
        vec3s normal = {};
        normal.raw[axis] = step == 1 ? 1 : -1;
        const scene_mesh *mesh = try_load_file();
        assert_non_null(mesh);
        assert_covers_area(mesh, normal, area);
    }
}

TEST(a_concave_face_has_no_triangle_outside_its_outline) {
    const int letter[][2] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    const int stairs[][2] = {{0, 0}, {3, 0}, {3, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 3}, {0, 3}};
    const int comb[][2] = {{0, 0}, {5, 0}, {5, 2}, {4, 2}, {4, 1}, {3, 1},
                           {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    const int dart[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    const int collinear[][2] = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {0, 2}};
    const int repeated[][2] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}};
    const int keyhole[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    assert_outline_is_filled(letter, COUNT_OF(letter));
    assert_outline_is_filled(stairs, COUNT_OF(stairs));
    assert_outline_is_filled(comb, COUNT_OF(comb));
    assert_outline_is_filled(dart, COUNT_OF(dart));
    assert_outline_is_filled(collinear, COUNT_OF(collinear));
    assert_outline_is_filled(repeated, COUNT_OF(repeated));
    assert_outline_is_filled(keyhole, COUNT_OF(keyhole));
}

TEST(random_outlines_on_a_grid_are_filled_exactly) {
    constexpr int COLUMN_COUNT = 5;
    for (uint64_t seed = 0; seed < 20; seed++) {
        rng_state rng = {.seed = seed};
        int points[4 * COLUMN_COUNT][2]; /* Equal neighboring heights give collinear and repeated vertices. */
        for (int column = 0; column < 2 * COLUMN_COUNT; column++) {
            const bool is_top = column >= COLUMN_COUNT;
            const int height = 1 + rng_next_below(&rng, 3);
            for (int end = 0; end < 2; end++) {
                points[2 * column + end][0] = is_top ? 2 * COLUMN_COUNT - column - end : column + end;
                points[2 * column + end][1] = is_top ? height : -height;
            }
        }
        assert_outline_is_filled(points, COUNT_OF(points));
    }
}

TEST(numbers_are_those_of_the_c_library) {
    rng_state rng = {.seed = 1};
    for (int i = 0; i < 20000; i++) {
        const double value = (rng_next_unit(&rng) - 0.5) * pow(10, rng_next_below(&rng, 24) - 12);
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%+.*E" : "%.*f", rng_next_below(&rng, 30), value);
        float actual;
        assert_int_equal(obj_lexer_read_numbers(&(obj_lexer){.cursor = text}, &actual, 1), 1);
        assert_near(actual, (float)strtod(text, nullptr), 0);
    }
}

TEST(spellings_of_a_square_give_the_same_mesh) {
    const char *const texts[] = {"V 0 0 0\nV 1. 0 0\nV +1 1,0 0\nV 0 .1e1 -0\nF 1 2 3 4",
                                 "v 0 0 0 2\nv 1 0 0 2\nv 1 1 0 2\nv 0 1 0 2\n" FACE,
                                 FACE SQUARE,
                                 SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
                                 SQUARE "\xef\xbb\xbf"
                                        "fo 1 2 \\ \r 3\t4#comment\r",
                                 SQUARE "f 1/1/1 2/2/1 3/3/1 4/4/1\n",
                                 SQUARE "vt 0\nvn nan -nan(ind) -1.#IND00\nf 1/1/1 2//1 3/ 4//\n",
                                 SQUARE
                                 "o a \\\nv 5 5 5\ng b c\nvp 1\ncstype bezier\nl 1 2\nf 1 2\nextension 1\n" FACE};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        const scene_mesh *mesh = load_text(texts[i]);
        assert_vector(glms_vec3_sub(mesh->bounds.max, mesh->origin), 1, 1, 0);
        assert_vector(mesh->vertices[0].normal, 0, 0, 1);
        assert_covers_area(mesh, vec3_make(0, 0, 1), 1);
    }
}

TEST(smoothing_groups_decide_missing_normals) {
    /* Two faces meet along z, and the first normal is that of the face with normal +y. */
    const struct {
        const char *first_group, *second_group;
        double second_height, normal_x;
    } cases[] = {{"s 1", "", 1e3, -0.7068}, {"s 1", "s 2", 0.1, 0}, {"s off", "", 0.1, 0},
                 {"s 0", "", 0.1, 0},       {"", "", 0.1, -0.0498}, {"", "", 1, 0}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const scene_mesh *mesh =
            load_text(path_format("v 0 0 0\nv 0 0 1\nv -1 0 0\nv 1 %g 0\n%s\nf 1 3 2\n%s\nf 1 2 4\n",
                                  cases[i].second_height, cases[i].first_group, cases[i].second_group)
                          .text);
        assert_near(get_vertex(mesh, 0)->normal.x, cases[i].normal_x, 1e-3);
    }
}

TEST(a_color_belongs_to_its_vertex) {
    const char *const reds[] = {"1 0 0.5", "255 0 128", "1 0 0.5 1"};
    for (int i = 0; i < COUNT_OF(reds); i++) {
        const scene_mesh *mesh = load_text(path_format(SQUARE "v 2 2 0 %s\nf 5 1 2\n" FACE, reds[i]).text);
        assert_int_equal(mesh->submesh_count, 2);
        assert_vector(mesh->submeshes[0].color, 0.6, 0.6, 0.6);
        assert_vector(mesh->colors[mesh->indices[0]], 1, 1, 1);
        assert_vector(mesh->submeshes[1].color, 1, 1, 1);
        assert_near(glms_vec3_distance(mesh->colors[mesh->indices[6]], vec3_make(1, 0, 0.215)), 0, 2e-3);
        assert_vector(mesh->colors[mesh->indices[7]], 0.6, 0.6, 0.6);
    }
}

TEST(only_usemtl_assigns_a_material_from_any_library) {
    write_text("a.mtl", "newmtl red\nKd 1 0 0\n");
    write_text("b c #2.mtl", "newmtl red\nKd 0 0 1\nnewmtl light #2\nKd 0 1 0\n");
    const char *const texts[] = {
        "mtllib a.mtl b c #2.mtl # both\n" SQUARE FACE "usemtl red\n" FACE "usemtl light #2\n" FACE,
        "mtllib a.mtl\n" SQUARE FACE "usemtl red\n" FACE "mtllib \"b c #2.mtl\"\n" FACE
        "usemtl light #2 # green\n" FACE,
        SQUARE FACE "usemtl red\n" FACE "usemtl light #2\n" FACE "mtllib lost.mtl a.mtl\nmtllib b c #2.mtl\n"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        const scene_mesh *mesh = load_text(texts[i]);
        assert_int_equal(mesh->submesh_count, 3);
        assert_vector(mesh->submeshes[0].color, 0.6, 0.6, 0.6);
        assert_vector(mesh->submeshes[1].color, 1, 0, 0);
        assert_vector(mesh->submeshes[2].color, 0, 1, 0);
        assert_string_equal(mesh->submeshes[2].material_name, "light #2");
        assert_int_equal(warning_count, 0);
    }
}

TEST(a_missing_library_is_replaced_by_that_of_the_model_or_is_a_warning) {
    const char *text = "mtllib lost.mtl\nusemtl a\n" SQUARE FACE "usemtl b\n" FACE;
    assert_vector(load_text(text)->submeshes[0].color, 0.6, 0.6, 0.6);
    assert_int_equal(warning_count, 1);
    write_text("model.mtl", "newmtl a\nKd 1 0 0\n");
    assert_vector(load_text(text)->submeshes[0].color, 1, 0, 0);
}

TEST(material_factors_are_read_in_each_form) {
    assert_vector(load_material("Kd 0.5")->color, 0.5, 0.5, 0.5);
    assert_vector(load_material("\tKD 0,5 0.25 2 # comment\r")->color, 0.5, 0.25, 1);
    const vec3s red = load_material("Kd xyz 0.4124 0.2126 0.0193")->color;
    assert_near(glms_vec3_distance(red, vec3_make(1, 0, 0)), 0, 1e-3); /* The primaries have four decimals. */
    assert_vector(load_material("Ke 0.25")->details->emissive, 0.25, 0.25, 0.25);
    assert_near(load_material("Pr 0.25")->roughness, 0.25, 0);
    assert_near(load_material("Pm 0.5")->metalness, 0.5, 0);
    const char *const translucent[] = {"d 0.25", "d -halo 0.25", "Tr 0.75", "d 0.25\nTr 0.25", "Tr 0.25\nd 0.25"};
    for (int i = 0; i < COUNT_OF(translucent); i++) {
        const material_details *details = load_material(translucent[i])->details;
        assert_int_equal(details->alpha_mode, ALPHA_BLEND);
        assert_near(details->alpha, 0.25, 0);
    }
    const char *const plain[] = {"d 1", "d 0", "Tr 1", "Ke 0 0 0", "map_Kd", "Ns 10\nillum 2\nbump lost.png"};
    for (int i = 0; i < COUNT_OF(plain); i++) assert_null(load_material(plain[i])->details);
}

TEST(map_options_take_any_valid_number_of_values) {
    write_solid_png("2 b.png", 7 * GRAY_UNIT);
    write_solid_png("a.png", 7 * GRAY_UNIT);
    const struct {
        const char *arguments;
        double u, v; /* Of the file's (1, 1). */
    } cases[] = {{"-s 2 a.png", 2, 1},
                 {"-s 2 3 a.png", 2, 3},
                 {"-s 2 3 4 2 b.png", 2, 3},
                 {"-o -0.5 -s 2 2 a.png", 1.5, 2},
                 {"-blendu off -t 1 1 -mm 0 1 -texres 8 -cc on -o 0 1 \"2 b.png\"", 1, 2}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_text("a.mtl", path_format("newmtl a\nmap_Kd %s\n", cases[i].arguments).text);
        const scene_mesh *mesh = load_text("mtllib a.mtl\nusemtl a\n" SQUARE SQUARE_UVS MAPPED_FACE);
        assert_int_equal(mesh->submeshes[0].image->pixels[0], 7);
        assert_near(get_vertex(mesh, 2)->uv.x, cases[i].u, 0);
        assert_near(get_vertex(mesh, 2)->uv.y, cases[i].v, 0);
    }
    const material_details *details =
        load_material("map_Kd -clamp on a.png\nmap_d a.png\nnorm a.png\nmap_Ke a.png")->details;
    assert_int_equal(details->base_color_sampler.wrap_v, WRAP_CLAMP);
    assert_int_equal(details->alpha_mode, ALPHA_MASK);
    assert_int_equal(details->normal_map.image->pixels[0], 7);
    assert_int_equal(details->emissive_map.image->pixels[0], 7);
}

TEST(a_texture_is_searched_beside_its_library_first) {
    const char *const files[] = {"materials/a.png", "maps/a.png", "materials/maps/a.png"}; /* By rising priority. */
    write_text("materials/a.mtl", "newmtl a\nmap_Kd maps\\a.png\n");
    for (int i = 0; i < COUNT_OF(files); i++) {
        write_solid_png(files[i], (uint32_t)i * GRAY_UNIT);
        assert_int_equal(load_text("mtllib materials\\a.mtl\nusemtl a\n" SQUARE FACE)->submeshes[0].image->pixels[0],
                         i);
    }
}

TEST(an_invalid_statement_is_rejected_with_its_line) {
    write_text("a.mtl", "newmtl a\nKd 1 1\n");
    write_text("b.mtl", "newmtl a\nKd spectral a.rfl\n");
    const char *const cases[][2] = {{"v 1 2 3 4 5", "model.obj:5: expected a vertex of three coordinates"},
                                    {"v 1 2 3.1+e2", "not \"3.1+e2\""},
                                    {"v1 2 3", "expected a keyword and a space, not \"v1\""},
                                    {"v\xc2\xa0"
                                     "1 2 3",
                                     "expected a keyword and a space"},
                                    {"vn 1 \\\n2", "model.obj:6: expected a normal"},
                                    {"vt a", "one to three texture coordinates"},
                                    {"f 0 1 2", "vertex index 0 is out of range: indices start at 1"},
                                    {"f 1 2 -5", "vertex index -5 is out of range (vertex count 4)"},
                                    {"f 1 2 4294967299", "is out of range (vertex count 4)"},
                                    {"vt 0\nf 1/1 2/2 3/1", "model.obj:6: uv index 2 is out of range (uv count 1)"},
                                    {"vn 0 0 1\nf 1//2 2 3", "normal index 2 is out of range"},
                                    {"f 1 2 3.5", "indices of the form"},
                                    {"v nan 0 0\nf 1 2 5", "the position of vertex 5 is not in the range"},
                                    {"l 1 2", "points and lines are not supported"},
                                    {"surf 0 1 0 1 1 2 3 4", "free-form surfaces"},
                                    {"call other.obj", "included files"},
                                    {"mtllib a.mtl", "a.mtl:2: expected a color of one or three numbers"},
                                    {"mtllib b.mtl", "spectral colors are not supported"}};
    for (int i = 0; i < COUNT_OF(cases); i++) assert_rejected(path_format(SQUARE "%s", cases[i][0]).text, cases[i][1]);
    write_file("model.obj", "\xff\xfev\0", 4);
    assert_null(try_load_file());
    assert_contains(load_error.message, "save the file as UTF-8");
}

/* Writes a square, `prefix`, and `count` items of `before`, an optional counter and `after`. */
static void assert_repetition_is_rejected(const char *prefix, const char *before, const char *after, int count,
                                          const char *message) {
    FILE *file = fopen("model.obj", "w");
    if (!file) abort();
    fprintf(file, SQUARE "%s", prefix);
    for (int i = 0; i < count; i++) {
        fputs(before, file);
        if (after) fprintf(file, "%d%s", i, after);
    }
    fclose(file);
    assert_null(try_load_file());
    assert_contains(load_error.message, message);
}

TEST(input_over_a_limit_is_rejected) {
    assert_repetition_is_rejected(FACE "f", " 1", nullptr, 2'000'001, "2000001 is over the limit of 2,000,000");
    assert_repetition_is_rejected("f", " 1 2 3", nullptr, 3'334, "10002 vertices is over the limit of 10,000");
    assert_repetition_is_rejected("", "usemtl ", "\n", 100'001, "model.obj:100005: the model has more materials");
    assert_repetition_is_rejected("", "mtllib ", ".mtl\n", 1'001, "over the limit of 1,000 files");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(a_concave_face_has_no_triangle_outside_its_outline),
        sandboxed_test(random_outlines_on_a_grid_are_filled_exactly),
        sandboxed_test(numbers_are_those_of_the_c_library),
        sandboxed_test(spellings_of_a_square_give_the_same_mesh),
        sandboxed_test(smoothing_groups_decide_missing_normals),
        sandboxed_test(a_color_belongs_to_its_vertex),
        sandboxed_test(only_usemtl_assigns_a_material_from_any_library),
        sandboxed_test(a_missing_library_is_replaced_by_that_of_the_model_or_is_a_warning),
        sandboxed_test(material_factors_are_read_in_each_form),
        sandboxed_test(map_options_take_any_valid_number_of_values),
        sandboxed_test(a_texture_is_searched_beside_its_library_first),
        sandboxed_test(an_invalid_statement_is_rejected_with_its_line),
        sandboxed_test(input_over_a_limit_is_rejected),
    };
    const int failure_count = cmocka_run_group_tests(tests, nullptr, nullptr);
    arena_free(&arena);
    return failure_count;
}
