/* From a file to a picture, as whole processes: marrow render beside f3d. */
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

void compare_first_picture(int threads)
{
    if (access(CESIUM_MAN, R_OK) != 0) {
        puts("\nWithout " CESIUM_MAN ", its cases are left out.");
        return;
    }
    pid_t server = start_display();
    setenv("LP_NUM_THREADS", text_of("%d", threads), 1);
    const char *peers = "f3d " CESIUM_MAN " --resolution=512,512 --output=" WORK_FOLDER "f3d.png";
    run_command(peers); /* it needs more memory while its cache of shaders is empty */
    race result = race_commands(text_of(MARROW_COMMAND " render " CESIUM_MAN
                                                       " --threads %d -o " WORK_FOLDER "first.png",
                                        threads),
                                peers, 15);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    record_target(TARGET_PICTURE,
                  result.ratio.median >= 25 && 8 * result.memory <= result.peer_memory,
                  text_of("%s: %.1f ms and %.0f MiB beside %.0f ms and %.0f MiB",
                          spell_spread(result.ratio), result.seconds.median * 1e3, result.memory,
                          result.peer_seconds.median * 1e3, result.peer_memory));
}
