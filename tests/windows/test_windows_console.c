/* marrow.exe as cmd and Explorer start it: on a console, in a pipe, and with a window. */
#include "archive_builders.h"
#include "mounting.h"

/* Windows' headers take the words "near" and "far", so they come last. */
#include "os/windows/win32.h"

#include <tlhelp32.h>

enum { PATIENCE = 40000, NAP = 20, RED_TEXT = FOREGROUND_RED | FOREGROUND_INTENSITY };

#define WAIT_UNTIL(condition)                                                                      \
    for (const ULONGLONG end = GetTickCount64() + PATIENCE; !(condition); Sleep(NAP))              \
    ck_assert_msg(GetTickCount64() < end, "never: %s", #condition)

static HANDLE start_program(const char *line, DWORD flags, HANDLE input, HANDLE output)
{
    wchar_t wide[2048];
    ck_assert(MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, MR_COUNT(wide)));
    STARTUPINFOW start = {sizeof start, .dwFlags = output ? STARTF_USESTDHANDLES : 0,
                          .hStdInput = input, .hStdOutput = output, .hStdError = output};
    PROCESS_INFORMATION started;
    ck_assert(CreateProcessW(NULL, wide, NULL, NULL, output != NULL, flags, NULL, NULL, &start,
                             &started));
    CloseHandle(started.hThread);
    return started.hProcess;
}

static char *marrow_with(const char *words)
{
    return text_of("\"%s\" %s", source_path("build/windows/marrow.exe"), words);
}

static bool has_ended(HANDLE process)
{
    return WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
}

static DWORD status_of(HANDLE process)
{
    DWORD status = 0;
    ck_assert(WaitForSingleObject(process, PATIENCE) == WAIT_OBJECT_0 &&
              GetExitCodeProcess(process, &status));
    CloseHandle(process);
    return status;
}

/* ---- A console, which this process shares as a shell would ---- */

static HANDLE keys, screen;

static BOOL WINAPI outlive(DWORD event)
{
    (void)event;
    return TRUE;
}

static HANDLE open_device(const wchar_t *name)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       &inherited, OPEN_EXISTING, 0, NULL);
}

static bool join_console_of(HANDLE process)
{
    FreeConsole();
    if (!AttachConsole(GetProcessId(process)))
        return false;
    SetConsoleCtrlHandler(NULL, FALSE);
    SetConsoleCtrlHandler(outlive, TRUE);
    keys = open_device(L"CONIN$");
    screen = open_device(L"CONOUT$");
    return true;
}

/* cmd has it made, and is then of no more use. */
static void open_console(void)
{
    HANDLE shell = start_program("cmd /q /k", CREATE_NO_WINDOW, NULL, NULL);
    WAIT_UNTIL(join_console_of(shell));
    TerminateProcess(shell, 0);
    status_of(shell);
}

static void leave_console(void)
{
    CloseHandle(keys);
    CloseHandle(screen);
    keys = screen = NULL;
    FreeConsole();
    SetConsoleCtrlHandler(outlive, FALSE);
}

static HANDLE type(const char *words)
{
    return start_program(marrow_with(words), 0, keys, screen);
}

enum { MOST_CELLS = 8192 };

/* The rows are run together. */
static wchar_t *cells(void)
{
    wchar_t *text = zeroed(MOST_CELLS + 1, sizeof *text);
    ReadConsoleOutputCharacterW(screen, text, MOST_CELLS, (COORD){0}, &(DWORD){0});
    return text;
}

static WORD color_of(const wchar_t *text)
{
    WORD colors[MOST_CELLS];
    const wchar_t *all = cells(), *found = wcsstr(all, text);
    ck_assert_msg(found, "%ls is not in: %.900ls", text, all);
    ck_assert(ReadConsoleOutputAttribute(screen, colors, MOST_CELLS, (COORD){0}, &(DWORD){0}));
    return colors[found - all];
}

TEST(a_console_shows_unicode_and_colour_and_is_left_as_it_was)
{
    open_console();
    const WORD plain = color_of(L" ");
    const UINT page = GetConsoleOutputCP();
    SetEnvironmentVariableW(L"NO_COLOR", NULL);
    SetEnvironmentVariableW(L"TERM", NULL);
    ck_assert_uint_eq(status_of(type("tree Жé.glb")), 2);
    ck_assert_uint_eq(color_of(L"Жé.glb: error: cannot read"), plain);
    ck_assert_uint_eq(color_of(L"error:"), RED_TEXT);
    ck_assert_uint_eq(color_of(L"cannot read"), plain);
    ck_assert_uint_eq(GetConsoleOutputCP(), page);
    leave_console();
}

TEST(progress_leaves_no_trace_and_a_picture_does_not_go_to_a_console)
{
    write_text("a.cmdl", lamp());
    open_console();
    ck_assert_uint_eq(status_of(type("render a.cmdl --turntable 3 --size 8 -o a.gif")), 0);
    ck_assert(!wcsstr(cells(), L"of 3") && !wcsstr(cells(), L"[K"));
    ck_assert_uint_eq(status_of(type("render a.cmdl -o -")), 2);
    ck_assert_ptr_nonnull(wcsstr(cells(), L"garble"));
    leave_console();
}

/* Wine's console sends only Ctrl-C, so this starts the thread that Windows' would. */
static void send_event(HANDLE process, LONG event)
{
    FARPROC deliver = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    HANDLE thread =
        CreateRemoteThread(process, NULL, 0, (LPTHREAD_START_ROUTINE)(void (*)(void))deliver,
                           LongToHandle(event), 0, NULL);
    ck_assert(deliver && thread);
    CloseHandle(thread);
}

TEST_EACH(a_film_that_is_cut_short_leaves_the_old_one_and_nothing_else, 4)
{
    write_text("a.cmdl", lamp());
    write_text("a.gif", "old");
    open_console();
    HANDLE marrow = type("render a.cmdl --turntable 9000 --size 600 --threads 1 -o a.gif");
    WAIT_UNTIL(wcsstr(cells(), L" of 9000 "));
    if (_i == CTRL_C_EVENT)
        ck_assert(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0));
    else if (_i == CTRL_BREAK_EVENT || _i == CTRL_CLOSE_EVENT)
        send_event(marrow, _i);
    else
        TerminateProcess(marrow, CONTROL_C_EXIT);
    ck_assert_uint_eq(status_of(marrow), CONTROL_C_EXIT);
    leave_console();
    ck_assert_str_eq(run("ls -A | grep -vE '^.(out|err)$'; cat a.gif").out, "a.cmdl\na.gif\nold");
}

/* The model waits under a temporary name for as long as the old one is in use. */
TEST(ctrl_c_takes_back_outputs_that_are_half_in_place)
{
    write_text("a.cmdl", lamp());
    write_text("a.gltf", "old");
    HANDLE held =
        CreateFileW(L"a.gltf", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    open_console();
    HANDLE marrow = type("convert a.cmdl -o a.gltf");
    WAIT_UNTIL(exists("a.bin") || has_ended(marrow));
    ck_assert(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0));
    ck_assert_uint_ne(status_of(marrow), 0);
    leave_console();
    CloseHandle(held);
    ck_assert_str_eq(run("ls -A | grep -vE '^.(out|err)$'; cat a.gltf").out, "a.cmdl\na.gltf\nold");
}

TEST(a_closed_pipe_ends_the_program_without_a_word)
{
    HANDLE from = NULL, to = NULL;
    ck_assert(CreatePipe(&from, &to, NULL, 0) &&
              SetHandleInformation(to, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
    CloseHandle(from);
    ck_assert_uint_eq(status_of(start_program(marrow_with("help man"), DETACHED_PROCESS, NULL, to)),
                      141);
    CloseHandle(to);
}

TEST(the_program_has_its_version_and_an_icon)
{
    wchar_t path[2048];
    MultiByteToWideChar(CP_UTF8, 0, source_path("build/windows/marrow.exe"), -1, path, 2048);
    HMODULE program = LoadLibraryExW(path, NULL, LOAD_LIBRARY_AS_DATAFILE);
    HRSRC version = FindResourceA(program, "#1", "#16");
    ck_assert(version && FindResourceA(program, "#1", "#14") &&
              FindResourceA(program, "#1", "#24"));
    static const wchar_t number[] = L"" PACKAGE_VERSION;
    ck_assert_ptr_nonnull(memmem(LockResource(LoadResource(program, version)),
                                 SizeofResource(program, version), number, sizeof number));
    FreeLibrary(program);
}

/* ---- From Explorer, on an X server whose pixels are in the file Xvfb_screen0 ---- */

#ifdef SDL2_SONAME

enum { SIDE = 700 };

static void start_server(void)
{
    run("timeout 110 Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 %dx%dx24 -fbdir . "
        "3>display >/dev/null 2>&1 & echo $! >server",
        SIDE, SIDE);
    WAIT_UNTIL(exists("display") && strchr(read_file("display", NULL), '\n'));
}

static void on_display(const char *line)
{
    assert_runs(run("export DISPLAY=:$(cat display); %s", line));
}

static void stop_server(void)
{
    run("kill $(cat server)");
}

static HANDLE process_named(const char *name)
{
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0), found = NULL;
    PROCESSENTRY32 entry = {sizeof entry};
    for (BOOL goes_on = Process32First(all, &entry); goes_on && !found;
         goes_on = Process32Next(all, &entry))
        if (mr_same(entry.szExeFile, name))
            found = OpenProcess(PROCESS_ALL_ACCESS, FALSE, entry.th32ProcessID);
    CloseHandle(all);
    return found;
}

/* Explorer gives whole paths, and starts in another folder. Each start has a desktop and a copy of
 * its own, since other tests run meanwhile. */
static HANDLE drop(const char *files)
{
    static int count;
    const char *name = text_of("dropped-%lu-%d.exe", GetCurrentProcessId(), count++);
    on_display(
        text_of("cp '%s' %s; here=\"Z:$(pwd | tr / '\\\\')\"; set --; "
                "for file in %s; do set -- \"$@\" \"$here\\\\$file\"; done; cd /; "
                "wine explorer /desktop=%s,%dx%d start \"$here\\\\%s\" \"$@\" >/dev/null 2>&1 &",
                source_path("build/windows/marrow.exe"), name, files, name, SIDE, SIDE, name));
    HANDLE process = NULL;
    WAIT_UNTIL((process = process_named(name)));
    return process;
}

/* Whether a thousand pixels have nothing but that channel, where blue is 0. */
static bool shows_much_of(int channel)
{
    static unsigned char pixels[SIDE * SIDE][4];
    os_facts facts;
    const int file = os_open("Xvfb_screen0", &facts);
    os_read_at(file, facts.size - sizeof pixels, pixels, sizeof pixels);
    os_close(file);
    int count = 0;
    for (int at = 0; at < SIDE * SIDE; at++)
        count += pixels[at][channel] > 100 && pixels[at][(channel + 1) % 3] < 40 &&
                 pixels[at][(channel + 2) % 3] < 40;
    return count > 1000;
}

TEST(a_dropped_model_is_shown_reloaded_and_saved_beside_itself)
{
    write_flag("my 旗/flag.bcmdl", PURE_RED);
    start_server();
    HANDLE marrow = drop("'my 旗\\flag.bcmdl'");
    WAIT_UNTIL(shows_much_of(2));
    write_flag("my 旗/flag.bcmdl", 0xFF00FF00);
    WAIT_UNTIL(shows_much_of(1));
    /* There is no window manager to give the keys to Wine. */
    on_display("xdotool mousemove 550 550 click 1 search --name 'Wine desktop' windowfocus --sync "
               "&& xdotool key s");
    WAIT_UNTIL(exists("my 旗/flag-1.png"));
    on_display("xdotool key q");
    ck_assert_uint_eq(status_of(marrow), 0);
    stop_server();
}

TEST(an_archive_that_is_on_show_can_be_saved_over)
{
    size_t size = 0;
    write_flag("flag.bcmdl", PURE_RED);
    const char *flag = read_file("flag.bcmdl", &size);
    write_archive("a.sarc", AS_SARC, &(given_member){"flag.bcmdl", flag, size}, 1);
    start_server();
    HANDLE marrow = drop("a.sarc");
    WAIT_UNTIL(shows_much_of(2));
    HANDLE alone = CreateFileW(L"a.sarc", GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    ck_assert(alone != INVALID_HANDLE_VALUE);
    CloseHandle(alone);
    TerminateProcess(marrow, 0);
    status_of(marrow);
    stop_server();
}

/* If we join its console too soon, it takes us for a shell and ends, so we try again later. */
static HANDLE drop_and_read(const char *files)
{
    for (DWORD delay = 500;; delay *= 2) {
        ck_assert_msg(delay < PATIENCE / 2, "the console never stayed");
        HANDLE marrow = drop(files);
        Sleep(delay);
        WAIT_UNTIL(has_ended(marrow) || join_console_of(marrow));
        WAIT_UNTIL(has_ended(marrow) || wcsstr(cells(), L"Press Enter"));
        if (!has_ended(marrow))
            return marrow;
        CloseHandle(marrow);
        leave_console();
    }
}

static void press_keys(const wchar_t *text)
{
    for (; *text; text++) {
        const INPUT_RECORD key = {
            KEY_EVENT,
            .Event.KeyEvent = {TRUE, 1, *text == L'\r' ? VK_RETURN : 0, .uChar = {*text}}};
        ck_assert(WriteConsoleInputW(keys, &key, 1, &(DWORD){0}));
    }
}

TEST_EACH(a_console_of_its_own_stays_until_its_text_is_read, 2)
{
    write_text("a.cmdl", lamp());
    start_server();
    HANDLE marrow = drop_and_read(_i ? "a.cmdl a.cmdl" : "");
    color_of(_i ? L"takes one file" : L"Usage: marrow");
    press_keys(L"\r");
    ck_assert_uint_ne(status_of(marrow), 0);
    leave_console();
    stop_server();
}

TEST(a_dropped_archive_asks_which_of_its_models_to_show)
{
    const given_member flags[] = {flag_member("red.bcmdl", PURE_RED),
                                  flag_member("green.bcmdl", 0xFF00FF00)};
    write_archive("a.zip", AS_ZIP, flags, 2);
    start_server();
    HANDLE marrow = drop_and_read("a.zip");
    color_of(L"1  red.bcmdl");
    color_of(L"2  green.bcmdl");
    press_keys(L"3\r2\r");
    WAIT_UNTIL(shows_much_of(1));
    on_display("xdotool mousemove 550 550 click 1 search --name 'Wine desktop' windowfocus --sync "
               "&& xdotool key q");
    WAIT_UNTIL(!shows_much_of(1));
    press_keys(L"\r");
    ck_assert_uint_eq(status_of(marrow), 0);
    leave_console();
    stop_server();
}

#endif
