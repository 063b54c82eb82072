/* Starting from cmd, from PowerShell, or from Explorer with a console of our own. */
#include "os/shell.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/outer_file.h"
#include "os/windows/win32.h"

/* The C library splits the command line with this, and declares it nowhere. */
int split_command_line(int *count, wchar_t ***words, wchar_t ***environment, int expands,
                       int *new_mode) __asm__("__wgetmainargs");

static char *narrowed(const wchar_t *wide)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

bool os_start_program(int *count, char ***words)
{
    /* An empty card reader gives an error, and no dialog. */
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
    /* A folder of mods may hold a version.dll or a winmm.dll that is meant for a game. */
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!os_is_terminal(stdin)) /* There, Ctrl-Z must still end the input. */
        _setmode(_fileno(stdin), _O_BINARY);
    wchar_t **wide = NULL, **environment = NULL;
    if (split_command_line(count, &wide, &environment, false, &(int){0}) != 0)
        return false;
    *words = (char **)calloc((size_t)*count + 1, sizeof **words);
    bool fine = *words != NULL;
    for (int at = 0; fine && at < *count; at++)
        fine = ((*words)[at] = narrowed(wide[at])) != NULL;
    return fine;
}

/* No quoting hides these from both cmd and PowerShell, which also takes curly quotes for straight.
 */
static size_t unquotable_length(const char *text)
{
    if (strncmp(text, "\xE2\x80", 2) == 0 && text[2] && strchr("\x9C\x9D\x9E", text[2]))
        return 3;
    if (*text == '\xC2' && (text[1] & 0xE0) == 0x80)
        return 2;
    return (unsigned char)*text < ' ' || strchr("\"%$`!\x7F", *text) || strcmp(text, "\\") == 0;
}

void os_print_word(FILE *stream, const char *word)
{
    fputc('"', stream);
    for (size_t length = 0; *word; word += max(length, 1)) {
        length = unquotable_length(word);
        fputc(length ? '?' : *word, stream);
    }
    fputc('"', stream);
}

/* One that is shared with a shell outlives us, and one that is hidden has no reader. */
static bool has_own_console(void)
{
    STARTUPINFOW start;
    GetStartupInfoW(&start);
    return GetConsoleProcessList((DWORD[2]){0}, 2) == 1 && GetConsoleWindow() &&
           !(start.dwFlags & STARTF_USESHOWWINDOW && start.wShowWindow == SW_HIDE) &&
           os_is_terminal(stdin) && os_is_terminal(stderr);
}

bool os_take_dropped_file(const char *word)
{
    const char *path = os_take_path(word, 0);
    if (!path || os_look_at_outer_file(path, NULL).kind == OS_NOTHING)
        return false;
    /* Explorer may have started us in the system's own folder, where no picture can be saved. */
    wchar_t folder[MAX_PATH];
    const int length =
        os_root_length(path) > 1 && has_own_console()
            ? MultiByteToWideChar(CP_UTF8, 0, path, (int)(strrchr(path, '/') + 1 - path), folder,
                                  MAX_PATH - 1)
            : 0;
    folder[length] = L'\0';
    if (length)
        SetCurrentDirectoryW(folder);
    return true;
}

void os_keep_console_open(const char *text)
{
    if (!has_own_console())
        return;
    HANDLE keys = os_handle_of_stream(stdin);
    FlushConsoleInputBuffer(keys);
    fprintf(stderr, "\n%s\nPress Enter to close this window.\n", text);
    /* Other keys may be part of copying the text, or of taking a picture of it. */
    INPUT_RECORD input;
    while (ReadConsoleInputW(keys, &input, 1, &(DWORD){0}) &&
           !(input.EventType == KEY_EVENT && input.Event.KeyEvent.bKeyDown &&
             (input.Event.KeyEvent.uChar.UnicodeChar == L'\r' ||
              input.Event.KeyEvent.uChar.UnicodeChar == L'\033')))
        continue;
}

bool os_shows_colors(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return !(terminal && strcmp(terminal, "dumb") == 0) && os_is_terminal(stream);
}

bool os_has_display(void)
{
    return true;
}

/* The library is loaded here, since it slows the start of every other command. */
double os_display_scale(void)
{
    HMODULE library = LoadLibraryExW(L"user32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    FARPROC found = library ? GetProcAddress(library, "GetDpiForSystem") : NULL;
    return found ? ((UINT(WINAPI *)(void))(void (*)(void))found)() / (double)USER_DEFAULT_SCREEN_DPI
                 : 1;
}
