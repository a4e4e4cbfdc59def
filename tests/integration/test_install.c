/* Tests `make install`, and builds programs against the installed libraries as a user would. */
#include "cli/platform/path.h"
#include "tests/support/sandbox.h"

#include <fogsim/version.h>
#include <stdlib.h>

/* The files are staged at a path with a space, and then copied to `fog`, which tests that they are relocatable. */
#define MAKE "make -s -C \"$PROJECT\" -o check-packages BUILD=\"$(dirname \"$FOGSIM\")\" "
#define STAGING_VARIABLES "DESTDIR=\"$PWD/my stage\" PREFIX=/opt/fog"
#define PKG_CONFIG "PKG_CONFIG_PATH=$PWD/fog/lib/pkgconfig pkg-config "
/* CFLAGS has the sanitizer flags of the build, if there are any. */
#define COMPILE "${CC:-cc} $CFLAGS -O0 -Ifog/include "
#define EXAMPLE "fog/share/doc/fogsim/example.c "
#define SCENARIO_EXAMPLE "fog/share/doc/fogsim/example_scenario.c "
#define FIXTURES "\"$PROJECT\"/tests/integration/library"
#define WITH_LIBRARY_PATH "LD_LIBRARY_PATH=fog/lib "

static int install_project(void **state) {
    if (sandbox_setup(state) != 0) return -1;
    run_checked(MAKE "install " STAGING_VARIABLES " && cp -R 'my stage/opt/fog' fog");
    return 0;
}

static void skip_if_sanitized([[maybe_unused]] const char *reason) {
#if __has_feature(address_sanitizer)
    print_message("skipped: %s\n", reason);
    skip();
#endif
}

/* The door's west face is at x = 5.5, halfway from 2 to 9. Wetness is 1 - exp(-2.2), the sun is that fraction of the
 * way from 2.7 to 0.45, and the crate is a cube of 0.8 m. */
static void assert_example_output(const char *output) {
    assert_contains(output, "-oooooo??????\nline of sight: blocked at 0.50\ngrid fog after 4 s:\n-------oooooo\n");
    assert_contains(output, "line of sight: clear at 1.00\nrestored: 65 explored cells\n");
    assert_contains(output, "room fog, in room 1:\n??????ooooooo\n??????ooooooo\n");
    assert_contains(output, "wetness 0.889, sun 0.699\n");
    assert_contains(output, "12 pieces in its room, 0 moving, 0.512 cubic meters\n");
}

TEST(the_installed_manual_has_every_image_that_it_shows) {
    run_checked("cd fog/share/doc/fogsim && images=$(sed -n 's/^!\\[.*](\\(.*\\))$/\\1/p' *.md) && "
                "test -n \"$images\" && ls $images");
}

TEST(the_shared_library_exports_exactly_the_declared_functions) {
    run_checked("${CC:-cc} -E fog/include/fogsim/fogsim.h | grep -o 'fogsim_[a-z0-9_]*(' | tr -d '(' | sort >declared; "
                "test $(wc -l <declared) -gt 60 && "
                "nm -D --defined-only --just-symbols fog/lib/libfogsim.so | sort | diff - declared");
    assert_contains(run_checked("readelf -d fog/lib/libfogsim.so"), "soname: [libfogsim.so.0.2]");
}

TEST(the_static_library_defines_only_prefixed_symbols) {
    run_checked("nm -g --defined-only --just-symbols fog/lib/libfogsim.a >symbols && grep -qx fogsim_fog_step symbols");
    assert_string_equal(run_shell_command("grep -v '^fogsim_' symbols").stdout_text, "");
}

TEST(the_binaries_need_no_library_of_the_compiler) {
    skip_if_sanitized("sanitized binaries need the compiler's run-time libraries");
    run_checked("readelf -d fog/bin/fogsim fog/lib/libfogsim.so >dynamic");
    assert_string_equal(run_shell_command("grep 'RPATH\\|RUNPATH\\|libgcc\\|libstdc' dynamic").stdout_text, "");
}

/* Debian 12 has the libstdc++ of GCC 12, whose last symbol versions are GLIBCXX_3.4.30 and CXXABI_1.3.13. */
TEST(the_codec_module_needs_no_newer_cpp_runtime_than_debian_12_has) {
    const char *versions = run_checked("readelf --version-info fog/lib/libfogsim_codecs.so.* | tee versions");
    assert_contains(versions, "libstdc++");
    const char *too_new = "GLIBCXX_3\\.4\\.(3[1-9]|[4-9][0-9])|CXXABI_1\\.3\\.(1[4-9]|[2-9][0-9])";
    assert_string_equal(run_shell_command("grep -oE '%s' versions", too_new).stdout_text, "");
}

TEST(each_header_compiles_alone_as_c11_c23_and_cpp) {
    run_checked("for header in fog/include/fogsim/*.h; do "
                "for language in 'c -std=c11' 'c -std=c23' 'c++ -std=c++11' 'c++ -std=c++23'; do "
                "echo 'int variable;' | ${CC:-cc} -x $language -pedantic-errors -Wall -Wextra -Wconversion -Werror "
                "-fsyntax-only -include $header - || exit; done; done");
    assert_string_equal(run_checked("grep -ho '#include <.*' fog/include/fogsim/*.h | sort -u | cut -d' ' -f2 | xargs"),
                        "<stdbool.h> <stddef.h> <stdint.h>\n");
}

TEST(the_example_builds_with_pkg_config) {
    assert_string_equal(run_checked(PKG_CONFIG "--modversion fogsim"), FOGSIM_VERSION "\n");
    run_checked("${CC:-cc} $CFLAGS -O0 -std=c11 -pedantic-errors -Wall -Wextra -Werror " EXAMPLE "$(" PKG_CONFIG
                "--cflags --libs fogsim) -o game");
    assert_contains(run_checked("readelf -d game"), "[libfogsim.so.0.2]");
    assert_example_output(run_checked(WITH_LIBRARY_PATH "./game"));
}

TEST(the_example_links_statically_with_libm_alone) {
    assert_example_output(run_checked(COMPILE EXAMPLE "fog/lib/libfogsim.a -lm -o game && ./game"));
}

TEST(the_example_builds_as_cpp_into_a_shared_library) {
    assert_example_output(run_checked(
        COMPILE "-std=c++17 -pedantic-errors -Wall -Wextra -Werror -fno-exceptions -shared -fPIC -x c++ " EXAMPLE
                "-x none fog/lib/libfogsim.a -lm -o libgame.so && " COMPILE "./libgame.so -o game && ./game"));
    assert_string_equal(run_shell_command("nm -D libgame.so | grep fogsim_internal").stdout_text, "");
}

TEST(the_scenario_example_prints_the_snapshots_of_inspect_in_any_locale) {
    run_checked(COMPILE SCENARIO_EXAMPLE "-Lfog/lib -lfogsim -o game && mkdir locales && "
                                         "localedef -i de_DE -f ISO-8859-1 locales/de_DE");
    assert_string_equal(run_checked("LOCPATH=locales LC_ALL=de_DE locale decimal_point"), ",\n");
    run_checked("for name in ruins vault; do fogsim inspect scenarios/$name.json --set fog.radius=4.5 >expected && "
                "LOCPATH=locales LC_ALL=de_DE " WITH_LIBRARY_PATH
                "./game scenarios/$name.json fog.radius=4.5 | cmp - expected || exit; done");
}

/* A viewer in an open map of 7 by 3 cells sees all 21. */
#define CLASHING_GAME_OUTPUT "21 visible; engine 1234\n"

TEST(a_game_with_clashing_names_works_in_either_link_order) {
    run_checked(COMPILE "-std=c23 -w -c " FIXTURES "/clashing_engine.c " FIXTURES "/clashing_game.c && " COMPILE
                        "-std=c23 -DWITH_SCENARIO -c " FIXTURES "/clashing_game.c -o scenario_game.o && "
                        "ar rcs libengine.a clashing_engine.o");
    const char *const link_orders[] = {"clashing_engine.o fog/lib/libfogsim.a", "fog/lib/libfogsim.a clashing_engine.o",
                                       "libengine.a fog/lib/libfogsim.a",       "fog/lib/libfogsim.a libengine.a",
                                       "-rdynamic libengine.a -lfogsim",        "-rdynamic -lfogsim libengine.a"};
    for (int i = 0; i < COUNT_OF(link_orders); i++) {
        assert_string_equal(run_checked(COMPILE "clashing_game.o -Lfog/lib %s -lm -o game && " WITH_LIBRARY_PATH
                                                "./game",
                                        link_orders[i]),
                            CLASHING_GAME_OUTPUT);
        assert_string_equal(run_checked(COMPILE "scenario_game.o -Lfog/lib %s $(" PKG_CONFIG
                                                "--static --libs fogsim) -o game && " WITH_LIBRARY_PATH
                                                "./game scenarios/props.json",
                                        link_orders[i]),
                            CLASHING_GAME_OUTPUT "loaded\n");
    }
}

TEST(a_fog_only_game_links_fully_statically) {
    skip_if_sanitized("AddressSanitizer does not support -static");
    assert_string_equal(run_checked(COMPILE "-std=c23 -w -static " FIXTURES "/clashing_game.c " FIXTURES
                                            "/clashing_engine.c -Lfog/lib -lfogsim -lm -o game && ./game"),
                        CLASHING_GAME_OUTPUT);
}

TEST(the_examples_build_with_cmake) {
    if (run_shell_command("echo 'cmake_minimum_required(VERSION 4.4)' >version.cmake && cmake -P version.cmake")
            .exit_status != 0) {
        print_message("skipped: CMake 4.4 is not installed\n");
        skip();
    }
    run_checked("cmake -S " FIXTURES " -B cmake -DCMAKE_PREFIX_PATH=\"$PWD/my stage/opt/fog\" && cmake --build cmake");
    assert_example_output(run_checked("cmake/shared_game"));
    assert_example_output(run_checked("cmake/static_game"));
    run_checked("fogsim inspect scenarios/vault.json >expected && "
                "cmake/static_scenario scenarios/vault.json | cmp - expected");
}

TEST(python_calls_the_shared_library_through_ctypes) {
    skip_if_sanitized("python3 cannot load a library that needs AddressSanitizer");
    assert_string_equal(run_checked("python3 " FIXTURES "/ctypes_game.py fog/lib/libfogsim.so.0.2"),
                        "visible 21\n1 dt is -1; expected a value from 0 to 3600\nhero [0.5, 0]\n");
}

TEST(make_names_the_required_compiler) {
    const command_result result = run_shell_command(
        "make -s -C \"$PROJECT\" check-packages CC=\"${CC:-cc} -U__clang__ -U__GNUC__ -D__GNUC__=12\"");
    assert_int_not_equal(result.exit_status, 0);
    assert_contains(result.stderr_text, "fogsim requires GCC 16 or clang 22");
}

TEST(the_man_page_has_every_line_of_every_help) {
    run_checked("sed -e 's/\\\\f[BIR]//g; s/\\\\-/-/g; s/\\\\(ga/`/g; s/\\\\(dq/\"/g' -e \"s/\\\\\\\\(aq/'/g\" "
                "fog/share/man/man1/fogsim.1 | tr '\\n' ' ' >page");
    const char *missing = run_checked(
        "for command in $(fogsim --help | sed -n 's/^  \\([a-z]*\\)  .*/\\1/p'); do fogsim $command --help; done | "
        "sed 's/^Usage://; s/ .FLAGS.//; s/^ *//' | tr -s ' ' >lines; test $(wc -l <lines) -gt 50 && "
        "while read -r line; do grep -qF -e \"$line\" page || echo \"$line\"; done <lines");
    assert_string_equal(missing, "");
    assert_contains(run_checked("head -1 fog/share/man/man1/fogsim.1"), "fogsim " FOGSIM_VERSION);
}

/* Returns the completions of the last of `arguments`. */
static const char *complete_command_line(const char *arguments) {
    return run_checked(
        "bash -c '. fog/share/bash-completion/completions/fogsim; COMP_WORDS=(fogsim %s); "
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _fogsim fogsim \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; "
        "echo \"${COMPREPLY[*]}\"'",
        arguments);
}

TEST(bash_completes_commands_their_own_flags_and_known_values) {
    assert_string_equal(complete_command_line("ins"), "inspect\n");
    assert_string_equal(complete_command_line("inspect a.json --res"), "--resolved\n");
    assert_string_equal(complete_command_line("run a.json --res"), "\n");
    assert_string_equal(complete_command_line("run a.json --backend o"), "osmesa\n");
    assert_string_equal(complete_command_line("init dun"), "dungeon\n");
    assert_string_equal(complete_command_line("init dungeon dun"), "\n");
}

TEST(uninstall_removes_all_that_was_installed_and_nothing_else) {
    run_checked("touch 'my stage/opt/fog/bin/other' && " MAKE "uninstall " STAGING_VARIABLES);
    assert_string_equal(run_checked("find 'my stage' -type f -o -name '*fogsim*'"), "my stage/opt/fog/bin/other\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_installed_manual_has_every_image_that_it_shows),
        cmocka_unit_test(the_shared_library_exports_exactly_the_declared_functions),
        cmocka_unit_test(the_static_library_defines_only_prefixed_symbols),
        cmocka_unit_test(the_binaries_need_no_library_of_the_compiler),
        cmocka_unit_test(the_codec_module_needs_no_newer_cpp_runtime_than_debian_12_has),
        cmocka_unit_test(each_header_compiles_alone_as_c11_c23_and_cpp),
        cmocka_unit_test(the_example_builds_with_pkg_config),
        cmocka_unit_test(the_example_links_statically_with_libm_alone),
        cmocka_unit_test(the_example_builds_as_cpp_into_a_shared_library),
        cmocka_unit_test(the_scenario_example_prints_the_snapshots_of_inspect_in_any_locale),
        cmocka_unit_test(a_game_with_clashing_names_works_in_either_link_order),
        cmocka_unit_test(a_fog_only_game_links_fully_statically),
        cmocka_unit_test(the_examples_build_with_cmake),
        cmocka_unit_test(python_calls_the_shared_library_through_ctypes),
        cmocka_unit_test(make_names_the_required_compiler),
        cmocka_unit_test(the_man_page_has_every_line_of_every_help),
        cmocka_unit_test(bash_completes_commands_their_own_flags_and_known_values),
        cmocka_unit_test(uninstall_removes_all_that_was_installed_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, install_project, sandbox_teardown);
}
