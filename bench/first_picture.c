/* From a file to a picture, as whole processes: marrow render beside f3d and the release. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* It is started once, so its time and memory count for neither side. */
static pid_t start_display(void)
{
    int ends[2];
    fflush(stdout);
    pid_t server = pipe(ends) == 0 ? fork() : -1;
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (freopen("/dev/null", "w", stderr))
            execlp("Xvfb", "Xvfb", "-displayfd", text_of("%d", ends[1]), "-nolisten", "tcp",
                   "-noreset", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    char number[16] = "";
    if (server < 0 || close(ends[1]) != 0 || read(ends[0], number, sizeof number - 1) <= 0)
        give_up("Xvfb did not start");
    setenv("DISPLAY", text_of(":%ld", strtol(number, NULL, 10)), 1);
    return server;
}

static const char *rendering(const char *command, const char *model, int threads)
{
    return text_of("%s render %s --threads %d -o " WORK_FOLDER "first.png", command, model,
                   threads);
}

static const char *spell_race(race result)
{
    return text_of("%s: %.1f ms and %.0f MiB beside %.1f ms and %.0f MiB",
                   spell_spread(result.ratio), result.seconds.median * 1e3, result.memory,
                   result.peer_seconds.median * 1e3, result.peer_memory);
}

static void race_f3d(target_id which, const char *model, int threads, double speed, double thrift)
{
    const char *peers =
        text_of("f3d %s --resolution=512,512 --output=" WORK_FOLDER "f3d.png", model);
    run_command(peers); /* it needs more memory while its cache of shaders is empty */
    race result = race_commands(rendering(MARROW_COMMAND, model, threads), peers, 11);
    record_target(which,
                  result.ratio.median >= speed && thrift * result.memory <= result.peer_memory,
                  spell_race(result));
}

static bool is_present(const char *path)
{
    if (access(path, R_OK) == 0)
        return true;
    printf("\nWithout %s, its cases are left out.\n", path);
    return false;
}

void compare_first_picture(int threads)
{
    pid_t server = start_display();
    setenv("LP_NUM_THREADS", text_of("%d", threads), 1);
    if (is_present(CESIUM_MAN))
        race_f3d(TARGET_PICTURE, CESIUM_MAN, threads, 40, 8);
    write_boulder(WORK_FOLDER "boulder.glb");
    race_f3d(TARGET_LARGE_MAPS, WORK_FOLDER "boulder.glb", threads, 20, 4);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    if (has_release() && is_present(FBI_BANNER)) {
        race result = race_commands(rendering(MARROW_COMMAND, FBI_BANNER, threads),
                                    rendering(RELEASE_COMMAND, FBI_BANNER, threads), 31);
        record_target(TARGET_CONSOLE_PICTURE, result.ratio.median >= 1.5, spell_race(result));
    }
}
