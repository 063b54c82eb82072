#include "../system.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];

void enter_new_folder(void)
{
    snprintf(folder, sizeof folder, "%s" FOLDER_PREFIX "XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    setenv("PATH", text_of("%s:%s", BUILD_FOLDER, getenv("PATH")), 1);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *where)
{
    (void)facts;
    (void)kind;
    (void)where;
    /* This deletes recursively, perhaps as root, so it trusts no path but a test's own. */
    return strstr(path, FOLDER_PREFIX) ? remove(path) : -1;
}

void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

int run_shell(const char *line)
{
    int status = system(line);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

char *as_file_name(const char *text)
{
    char *name = text_of("%s", text);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '|';
    return name;
}

FILE *open_file(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void set_size(const char *path, uint64_t size)
{
    ck_assert_int_eq(truncate(path, (off_t)size), 0);
}

void pause_for(double seconds)
{
    usleep((useconds_t)(seconds * 1e6));
}

int open_files(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

void adopt_locale(int category, const char *name, const char *charset)
{
    outcome made = run("localedef -i %s -f %s ./foreign", name, charset);
    setenv("LOCPATH", ".", 1);
    ck_assert_msg(setlocale(category, "foreign"), "no locale %s: %s", name, made.err);
}

int ending_of_fork(int (*child)(void *data), void *data)
{
    pid_t process = fork();
    if (process == 0)
        _exit(child(data));
    int status = 0;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void block_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGTERM);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
}

void ignore_timer_signal(void)
{
    ck_assert(signal(SIGVTALRM, SIG_IGN) != SIG_ERR);
}

char *signal_handlers(void)
{
    char *text = text_of("handlers:");
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction action = {0};
        ck_assert_int_eq(sigaction(number, NULL, &action), 0);
        text = text_of("%s %jX", text, (uintmax_t)(uintptr_t)action.sa_handler);
    }
    return text;
}
