/* Text on a console. We obey our own escapes, since not every console does, and so leave its modes
 * and its code page as they are. */
#include <string.h>

#include "os/windows/win32.h"

static SRWLOCK turn;
static HANDLE colored; /* the console, while it has a colour of ours */
static WORD plain_attributes;

bool os_is_console(HANDLE handle)
{
    DWORD mode = 0;
    return handle && GetConsoleMode(handle, &mode);
}

static void write_text(HANDLE console, const char *text, size_t size)
{
    enum { MOST_AT_ONCE = 2048 };
    wchar_t wide[MOST_AT_ONCE];
    for (size_t part = 0; size > 0; text += part, size -= part) {
        part = min(size, MOST_AT_ONCE);
        while (part < size && part > MOST_AT_ONCE - 4 && (text[part] & 0xC0) == 0x80)
            part--;
        const int count = MultiByteToWideChar(CP_UTF8, 0, text, (int)part, wide, MOST_AT_ONCE);
        WriteConsoleW(console, wide, (DWORD)count, &(DWORD){0}, NULL);
    }
}

static void end_color(void)
{
    if (colored)
        SetConsoleTextAttribute(colored, plain_attributes);
    colored = NULL;
}

/* The escape's digit has a bit each for red, green and blue. */
static void begin_color(HANDLE console, WORD before, int digit)
{
    plain_attributes = colored ? plain_attributes : before;
    colored = console;
    SetConsoleTextAttribute(
        console,
        (WORD)((plain_attributes & ~0xF) | FOREGROUND_INTENSITY | (digit & 1 ? FOREGROUND_RED : 0) |
               (digit & 2 ? FOREGROUND_GREEN : 0) | (digit & 4 ? FOREGROUND_BLUE : 0)));
}

/* Returns its length. It knows ESC [K, ESC [m and ESC [1;3Nm. */
static size_t obey_escape(HANDLE console, const char *text, size_t size)
{
    size_t last = 2;
    if (size <= last || text[1] != '[')
        return 1;
    while (last + 1 < size && text[last] >= '0' && text[last] <= ';')
        last++;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(console, &screen))
        return last + 1;
    if (text[last] == 'K')
        FillConsoleOutputCharacterW(console, L' ',
                                    (DWORD)(screen.dwSize.X - screen.dwCursorPosition.X),
                                    screen.dwCursorPosition, &(DWORD){0});
    else if (text[last] == 'm' && text[last - 2] == '3')
        begin_color(console, screen.wAttributes, text[last - 1] - '0');
    else if (text[last] == 'm')
        end_color();
    return last + 1;
}

void os_write_console(HANDLE console, const char *text, size_t size)
{
    AcquireSRWLockExclusive(&turn);
    for (size_t part = 0; size > 0; text += part, size -= part) {
        const char *escape = memchr(text, '\033', size);
        part = escape ? (size_t)(escape - text) : size;
        if (part)
            write_text(console, text, part);
        else
            part = obey_escape(console, text, size);
    }
    ReleaseSRWLockExclusive(&turn);
}

/* Wine may hang if the program ends while another thread is asking the console something. So this
 * keeps the turn, and gives writers a moment to come to rest at it. It does not wait long for the
 * turn, since a writer may be held up for as long as the user selects text. */
void os_restore_console(void)
{
    enum { MOST_TRIES = 100, NAP = 10 };
    for (int tries = 0; tries < MOST_TRIES && !TryAcquireSRWLockExclusive(&turn); tries++)
        Sleep(NAP);
    Sleep(10 * NAP);
    end_color();
}
