/* Under Wine, whose host runs the shell. tests/windows/run prepares the surroundings. */
#include "../system.h"

#include <locale.h>
#include <windows.h>

enum { LONGEST_PATH = 4096 };

typedef struct {
    WCHAR text[LONGEST_PATH];
} wide_text;

static wide_text widened(const char *text)
{
    wide_text wide = {0};
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide.text, LONGEST_PATH - 1);
    return wide;
}

/* By the host's names, which Wine takes too. */
static char parent[LONGEST_PATH], folder[LONGEST_PATH];

static int run_on_host(const char *const *words)
{
    typedef LONG WINAPI spawner(const char *const *words, int waits);
    spawner *spawn = (spawner *)(void (*)(void))GetProcAddress(GetModuleHandleA("ntdll.dll"),
                                                               "__wine_unix_spawnvp");
    ck_assert_msg(spawn, "these tests run only under Wine");
    return spawn(words, TRUE);
}

void enter_new_folder(void)
{
    static int serial;
    const WCHAR *given = _wgetenv(L"MARROW_TEST_FOLDER");
    ck_assert_msg(given &&
                      WideCharToMultiByte(CP_UTF8, 0, given, -1, parent, LONGEST_PATH, NULL, NULL),
                  "run these tests with ./dev windows test");
    /* A runner that has failed leaves its folder, and its number is used again. */
    do
        snprintf(folder, sizeof folder, "%.4000s" FOLDER_PREFIX "%lu-%d", parent,
                 GetCurrentProcessId(), serial++);
    while (exists(folder));
    ck_assert(CreateDirectoryW(widened(folder).text, NULL) &&
              SetCurrentDirectoryW(widened(folder).text));
}

void remove_folder(void)
{
    /* This deletes recursively, perhaps as root, so it trusts no path but a test's own. It is left
     * to the host, since Wine shows a link to a folder as that folder. */
    ck_assert(*folder == '/' && strstr(folder, FOLDER_PREFIX));
    ck_assert(SetCurrentDirectoryW(widened(parent).text));
    if (!RemoveDirectoryW(widened(folder).text))
        run_on_host((const char *[]){"rm", "-rf", "--one-file-system", "--", folder, NULL});
}

int run_shell(const char *line)
{
    /* A program that hangs would outlive the runner. */
    return run_on_host((const char *[]){
        "timeout", "--signal=KILL", text_of("%d", SECONDS_ALLOWED), "/bin/sh", "-c",
        text_of("cd \"$1\" || exit 127; shift; %s", line), "sh", folder, NULL});
}

char *as_file_name(const char *text)
{
    char *name = text_of("%s", text);
    for (char *at = name; *at;) {
        uint32_t c = 0;
        const int length = mr_decode_utf8(at, strnlen(at, 4), &c);
        if (length == 0 || c < ' ' || strchr("\"*/:<>?\\|", *at))
            *at++ = '_';
        else
            at += length;
    }
    return name;
}

FILE *open_file(const char *path, const char *mode)
{
    return _wfopen(widened(path).text, widened(mode).text);
}

bool exists(const char *path)
{
    return GetFileAttributesW(widened(path).text) != INVALID_FILE_ATTRIBUTES;
}

void set_size(const char *path, uint64_t size)
{
    HANDLE file = CreateFileW(widened(path).text, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              NULL, OPEN_EXISTING, 0, NULL);
    FILE_END_OF_FILE_INFO end = {{.QuadPart = (LONGLONG)size}};
    ck_assert_msg(SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end),
                  "cannot resize %s: error %lu", path, GetLastError());
    CloseHandle(file);
}

void pause_for(double seconds)
{
    Sleep((DWORD)(seconds * 1000));
}

/* Handles are multiples of four, and Wine gives the lowest that is free. */
int open_files(void)
{
    int count = 0;
    for (LONG handle = 4; handle <= 4 * 256; handle += 4)
        count += GetFileType(LongToHandle(handle)) == FILE_TYPE_DISK;
    return count;
}

/* Windows has its own names for locales. Only this one is asked for. */
void adopt_locale(int category, const char *name, const char *charset)
{
    (void)charset;
    ck_assert_str_eq(name, "fr_FR");
    ck_assert(setlocale(category, "French_France.1252"));
}

int ending_of_fork(int (*child)(void *data), void *data)
{
    (void)child;
    (void)data;
    needs_posix("fork");
    return 0;
}

/* Windows has no signal that could end a step. */
void block_signals(void)
{
}

void ignore_timer_signal(void)
{
    needs_posix("signals");
}

char *signal_handlers(void)
{
    needs_posix("signals");
    return NULL;
}
