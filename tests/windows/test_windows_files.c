/* Files that are open, locked or read-only, and the standard streams. */
#include <errno.h>

#include "os/text.h"
#include "support.h"

#include "os/windows/win32.h"

static HANDLE hold(const wchar_t *path, DWORD sharing)
{
    HANDLE file = CreateFileW(path, GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    ck_assert(file != INVALID_HANDLE_VALUE);
    return file;
}

static char *names_here(void)
{
    return run("ls -A | grep -vE '^.(out|err)$' | tr '\\n' ' '").out;
}

static marrow_status save_lamp(const char *path)
{
    return marrow_convert(context, pose_of(load_text(lamp())), new_conversion(), path);
}

TEST(a_file_that_is_open_for_reading_is_replaced)
{
    write_text("a.glb", "old");
    const int file = os_open("a.glb", &(os_facts){0});
    ck_assert_int_eq(save_lamp("a.glb"), MARROW_OK);
    char old[8] = "";
    ck_assert_int_eq(os_read(file, old, sizeof old), 3);
    os_close(file);
    ck_assert(mr_starts_with(read_file("a.glb", NULL), "glTF"));
    ck_assert_ptr_null(strstr(names_here(), ".marrow"));
}

static DWORD WINAPI let_go_soon(void *file)
{
    Sleep(100);
    return !CloseHandle(file);
}

TEST(a_brief_lock_is_waited_out)
{
    write_text("a.glb", "old");
    for (int reads = 0; reads < 2; reads++) {
        HANDLE scanner = CreateThread(NULL, 0, let_go_soon, hold(L"a.glb", 0), 0, NULL);
        ck_assert_int_eq(reads ? try_loading("a.glb") : save_lamp("a.glb"), MARROW_OK);
        WaitForSingleObject(scanner, INFINITE);
        CloseHandle(scanner);
    }
}

TEST(a_file_in_use_is_explained_and_its_side_files_are_taken_back)
{
    write_text("a.gltf", "old");
    HANDLE held = hold(L"a.gltf", FILE_SHARE_READ);
    ck_assert_int_eq(save_lamp("a.gltf"), MARROW_BAD_PATH);
    CloseHandle(held);
    assert_contains(all_messages(), "Another program is using the file; close it there");
    ck_assert_str_eq(read_file("a.gltf", NULL), "old");
    ck_assert(!exists("a.bin") && !strstr(names_here(), ".marrow"));
}

TEST(a_read_only_file_is_kept)
{
    write_text("a.glb", "old");
    ck_assert(SetFileAttributesW(L"a.glb", FILE_ATTRIBUTE_READONLY));
    ck_assert_int_eq(save_lamp("a.glb"), MARROW_BAD_PATH);
    assert_contains(all_messages(), "The file is read-only");
    ck_assert_str_eq(read_file("a.glb", NULL), "old");
    ck_assert_ptr_null(strstr(names_here(), ".marrow"));
}

TEST(a_read_at_an_offset_leaves_the_position_alone)
{
    write_text("a", "0123456789");
    char got[7] = "";
    const int file = os_open("a", &(os_facts){0});
    ck_assert_int_eq(os_read(file, got, 2), 2);
    ck_assert_int_eq(os_read_at(file, 8, got + 2, 4), 2);
    ck_assert_int_eq(os_read(file, got + 4, 2), 2);
    os_close(file);
    ck_assert_str_eq(got, "018923");
}

TEST(other_errors_are_given_in_the_words_of_the_system)
{
    os_fail_as(ERROR_WRITE_PROTECT);
    const char *text = os_describe_error(errno);
    assert_contains(text, "protected");
    ck_assert(!strpbrk(text, "\r\n") && !mr_ends_with(text, ".") && !mr_ends_with(text, " "));
}

/* What glibc's iconv gives. */
TEST(text_is_decoded_and_refused_as_on_linux)
{
    static const struct {
        const char *encoding, *bytes, *text;
        size_t size;
        os_decoding result;
    } cases[] = {{"CP932", "\x8D\x9C\\\x87\x40", "骨\\①", 5, OS_DECODED},
                 {"CP932", "a\x80z", "a", 3, OS_INVALID_BYTES},
                 {"CP932", "a\x8D", "a", 2, OS_INVALID_BYTES},
                 {"Windows-1252", "\x80\xA0\x81", "€\u00A0", 3, OS_INVALID_BYTES},
                 {"ISO-8859-1", "\x81", "\xC2\x81", 1, OS_DECODED},
                 {"UTF-16LE", "a\0z\0", "az", 4, OS_DECODED},
                 {"UTF-16", "\xFE\xFF\0a\xDC\0", "a", 6, OS_INVALID_BYTES},
                 {"Klingon", "a", "", 1, OS_UNKNOWN_ENCODING}};
    for (int at = 0; at < MR_COUNT(cases); at++) {
        char text[32];
        size_t length = 0;
        ck_assert_int_eq(
            os_decode(cases[at].encoding, cases[at].bytes, cases[at].size, text, &length),
            cases[at].result);
        text[length] = '\0';
        ck_assert_str_eq(text, cases[at].text);
    }
}

TEST(a_stream_in_memory_takes_every_kind_of_write)
{
    os_buffer buffer;
    FILE *stream = os_open_buffer(&buffer);
    const char *many = repeated("0123456789", 20000);
    fputc('a', stream);
    fputs("\n\x1A", stream);
    fprintf(stream, "%d%s", 12, many);
    fwrite("\0z", 1, 2, stream);
    ck_assert(os_close_buffer(&buffer));
    free_later(buffer.bytes, free);
    ck_assert_uint_eq(buffer.size, 200007);
    ck_assert_mem_eq(buffer.bytes, text_of("a\n\x1A%d%s%cz", 12, many, 0), 200005);
    ck_assert_mem_eq(buffer.bytes + 200005, "\0z", 3);
}

TEST(the_standard_streams_change_no_byte)
{
    unsigned char bytes[512];
    for (int at = 0; at < MR_COUNT(bytes); at++)
        bytes[at] = (unsigned char)(at < 256 ? at : "\r\n"[at % 2]);
    write_bytes("bytes", bytes, sizeof bytes);
    assert_runs(run("cat bytes | marrow bannertool lz11 -i - -o - | cat >bytes.lz && "
                    "marrow extract bytes.lz -o out && cmp bytes out/bytes"));
}
