/* Loading and posing a large .cmdl, beside only parsing it with xmllint. */
#include "bench.h"

enum { TRIANGLES = 675000 };

/* Returns the new file's size. */
static double copy_with_cr_lf(const char *from, const char *to)
{
    FILE *in = need(fopen(from, "rb")), *out = need(fopen(to, "wb"));
    for (int byte, last = 0; (byte = getc_unlocked(in)) != EOF; last = byte) {
        if (byte == '\n' && last != '\r')
            putc_unlocked('\r', out);
        putc_unlocked(byte, out);
    }
    long size = ftell(out);
    if (fclose(in) != 0 || fclose(out) != 0)
        give_up("cannot write the large model");
    return (double)size;
}

void compare_reading(int threads)
{
    (void)threads; /* each side uses one */
    write_ellipsoid(TRIANGLES, WORK_FOLDER "written.cmdl");
    double megabytes = copy_with_cr_lf(WORK_FOLDER "written.cmdl", WORK_FOLDER "large.cmdl") / 1e6;
    race result = race_commands(MARROW_COMMAND " tree " WORK_FOLDER "large.cmdl --bend link9=0,0,5",
                                "xmllint --noout --huge " WORK_FOLDER "large.cmdl", 11);
    double used = result.memory * 1.048576;
    record_target(TARGET_READING, result.ratio.median >= 3.5 && used < megabytes + 20,
                  text_of("%s: %.0f ms beside %.0f; %.0f MB for a file of %.0f",
                          spell_spread(result.ratio), result.seconds.median * 1e3,
                          result.peer_seconds.median * 1e3, used, megabytes));
}
