/* Tests of file format detection, which distinguishes fogsim's outputs from other programs' files. */
#include "cli/output/file_format.h"
#include "tests/support/room_fixture.h"

#include <uchar.h>

#define MANIFEST_START "{\n\t'version':\t1,\n\t'fogsim':\t'0.1.0',\n"
#define MANIFEST_END "\t'frames':\t[{\n\t\t\t'frame':\t60\n\t\t}]\n}\n"
#define XML_START "<?xml version='1.0' encoding='UTF-8'?>\n"

static void assert_text_format(const char *path, const char *text, file_format expected) {
    write_json(path, text);
    const file_format actual = file_format_detect(path);
    if (actual != expected) fail_msg("format %d, expected %d, for %s: %s", actual, expected, path, text);
}

TEST(the_text_formats_of_release_0_1_0_are_recognized) {
    const char *report_page =
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n<meta name='viewport' content='width="
        "device-width, initial-scale=1'>\n<title>fogsim report</title>\n<link rel='icon' href='data:,'>\n<style>\n";
    const char *profile =
        "{'traceEvents':[\n{'ph':'M','pid':1,'tid':1,'name':'process_name','args':{'name':'a'}},\n{'ph':'X','pid':1,"
        "'tid':1,'name':'start','cat':'frame','ts':0.000,'dur':1.000,'args':{'frame':0}}\n]}\n";
    const char *const outputs[] = {
        MANIFEST_START MANIFEST_END,
        MANIFEST_START "\t'command':\t'test',\n\t'passed':\ttrue,\n\t'results':\t[]\n}\n",
        MANIFEST_START "\t'cpu':\t'AMD EPYC',\n\t'jobs':\t2,\n\t'runs':\t[]\n}\n",
        "{'version': 1, 'scenario': 'a', 'settings': {'frames': 3, 'every': 1}, 'fogsim': '0.1.0'}",
        "{'version':1,'frame':1,'t':0.02,'dt':0.02,'hash':{},'events':[]}\n{'version':1,'frame':2}\n",
        XML_START "<testsuites name='fogsim test' tests='2' failures='0'>\n</testsuites>\n",
        XML_START "<testsuites name='fogsim diff' tests='1' failures='1'>\n</testsuites>\n",
        report_page,
        profile};
    for (int i = 0; i < COUNT_OF(outputs); i++) assert_text_format("output", outputs[i], FILE_FORMAT_FOGSIM_TEXT);
}

TEST(a_damaged_or_reformatted_manifest_is_recognized) {
    const char *conflict_in_header =
        "{\n<<<<<<< HEAD\n\t'version':\t2,\n||||||| base\n\t'version':\t1,\n=======\n\t'version':\t3,\n>>>>>>> topic\n"
        "\t'fogsim':\t'0.1.0',\n" MANIFEST_END;
    const char *const manifests[] = {
        "\xef\xbb\xbf{\r\n  'version': 1,\r\n  'fogsim': '0.1.0',\r\n  'frames': []\r\n}\r\n",
        "{'fogsim': '0.1.0', 'frames': [], 'version': 1}",
        "<<<<<<< HEAD\n" MANIFEST_START MANIFEST_END "=======\n{}\n>>>>>>> topic\n", conflict_in_header};
    for (int i = 0; i < COUNT_OF(manifests); i++)
        assert_text_format("manifest.json", manifests[i], FILE_FORMAT_FOGSIM_TEXT);
    char truncated[] = MANIFEST_START MANIFEST_END;
    for (size_t length = strlen(truncated); length > 0; length--) {
        truncated[length] = '\0';
        assert_text_format("manifest.json", truncated, FILE_FORMAT_FOGSIM_TEXT);
    }
}

TEST(similar_text_from_other_programs_is_foreign) {
    const char *const texts[] = {
        "\n",
        "[]",
        "{}",
        "fogsim\n",
        "caf\xe9 au lait\n",
        "\x1b[31mlog\x1b[0m\n",
        "{'version': 1, 'frames': []}",
        "{'manifest_version': 3, 'name': 'fogsim', 'version': '1.0'}",
        "{'name': 'tools', 'version': 1, 'fogsim': '0.1.0'}",
        "{'version': 1, 'fogsim': 'bin/fogsim', 'frames': []}",
        "{'version': 1, 'settings': {'frames': 3, 'every': 1}}",
        "{'version':1,'frame':1,'t':0.02,'dt':0.02}\n",
        "{'traceEvents':[\n{'ph':'M','pid':1,'tid':1,'name':'process_name','args':{'name':'game'}}\n]}\n",
        "<?xml version='1.0' encoding='UTF-8'?><testsuites name='pytest'><testsuite name='fogsim test'/></testsuites>",
        "<?xml version='1.0' encoding='UTF-8'?><testsuites name='fogsim plugin' tests='1' failures='0'/>",
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<title>fogsim report</title>\n</head>My notes</html>\n",
        "version https://git-lfs.github.com/spec/v1\n"};
    for (int i = 0; i < COUNT_OF(texts); i++) assert_text_format("manifest.json", texts[i], FILE_FORMAT_FOREIGN_TEXT);
}

TEST(utf16_and_utf32_are_text_in_either_byte_order) {
    const char16_t with_bom[] = u"\ufeff{notes}", without_bom[] = u"{notes}";
    const char32_t utf32[] = U"notes";
    const struct {
        const void *bytes;
        size_t size;
    } texts[] = {{with_bom, sizeof with_bom - sizeof *with_bom},
                 {without_bom, sizeof without_bom - sizeof *without_bom},
                 {utf32, sizeof utf32 - sizeof *utf32},
                 {"\xfe\xff\0h\0i", 6},
                 {"\0\0\0h\0\0\0i", 8}};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        write_file("manifest.json", texts[i].bytes, texts[i].size);
        assert_int_equal(file_format_detect("manifest.json"), FILE_FORMAT_FOREIGN_TEXT);
    }
}

TEST(images_videos_and_models_are_binary) {
    write_json("box.json", "{'objects': [{'id': 'a', 'shape': 'box', 'breakable': true}]}");
    run_checked(
        "fogsim export box.json --object a --out a.glb && for video in a.mp4 a.webm a.gif; do " RUN_ROOM
        "--frames 2 --size 32x20 --jobs 1 --sheet a.png --video $video || exit; done; head -c 5 a.png >short.png");
    run_checked("echo 'version https://git-lfs.github.com/spec/v1' >pointer.png && touch empty");
    const char *const paths[] = {"a.glb", "a.mp4", "a.webm", "a.gif", "a.png", "short.png", "pointer.png"};
    for (int i = 0; i < COUNT_OF(paths); i++) assert_int_equal(file_format_detect(paths[i]), FILE_FORMAT_BINARY);
    assert_int_equal(file_format_detect("empty"), FILE_FORMAT_EMPTY);
    assert_int_equal(file_format_detect("missing"), FILE_FORMAT_UNREADABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        room_test(the_text_formats_of_release_0_1_0_are_recognized),
        room_test(a_damaged_or_reformatted_manifest_is_recognized),
        room_test(similar_text_from_other_programs_is_foreign),
        room_test(utf16_and_utf32_are_text_in_either_byte_order),
        room_test(images_videos_and_models_are_binary),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
