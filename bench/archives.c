/* Archives of 1,000 models beside those of 10,000: time should grow in step, and memory hardly. */
#include <unistd.h>

#include "bench.h"

#define HERE WORK_FOLDER "archives/"
#define OUTPUT HERE "out"

enum { FEW = 1000, MANY = 10000, QUICK_ROUNDS = 3 };

typedef struct {
    const char *name, *extension;
    const char *lister, *extractor; /* the peers, to be followed by the archive; or NULL */
} kind;

static const kind kinds[] = {{"Yaz0 SARC", ".szs"},
                             {"GARC of LZ11 packs", ".garc"},
                             {"ZIP", ".zip", "unzip -l", "unzip -q -d " OUTPUT}};

/* The quickest of a few runs, where they are short. */
static cost measure(const char *line)
{
    cost least = {0};
    double spent = 0;
    for (int round = 0; round < QUICK_ROUNDS && spent < 0.5; round++) {
        const cost next = cost_of_command(line);
        least = round == 0 || next.seconds < least.seconds ? next : least;
        spent += next.seconds;
        run_command("rm -rf " OUTPUT);
    }
    return least;
}

/* `command` is followed by the archive, and `rival` is the peer's cost for the larger. */
static void print_row(const kind *which, const char *job, const char *command,
                      const char *peer_name, cost rival)
{
    const cost few = measure(text_of("%s " HERE "%d%s", command, FEW, which->extension)),
               many = measure(text_of("%s " HERE "%d%s", command, MANY, which->extension));
    printf("| %s | %s | %.0f | %.0f | %.1f | %.1f | %.1f | %s | %.2f |\n", which->name, job,
           few.seconds * 1e3, many.seconds * 1e3, many.seconds / few.seconds, few.memory,
           many.memory, peer_name, rival.seconds / many.seconds);
    fflush(stdout);
}

static void write_archives(const void *unused)
{
    (void)unused;
    if (chdir(HERE) != 0)
        give_up("cannot enter " HERE);
    write_game_files(FEW);
    write_game_files(MANY);
}

void compare_archives(int threads)
{
    run_command("rm -rf " HERE);
    run_command("mkdir " HERE);
    peak_memory_of(write_archives, NULL);
    const char *validate = text_of(MARROW_COMMAND " validate --threads %d", threads),
               *catalogue = text_of(MARROW_COMMAND " render --threads %d --size 16 -o " OUTPUT
                                                   " --output-format html",
                                    threads),
               *loose = text_of(HERE "%d", MANY);
    const cost finding = measure(text_of("find %s -size +0", loose)),
               copying = measure(text_of("cp -r %s " OUTPUT, loose)),
               validating = measure(text_of("%s %s", validate, loose)),
               drawing = measure(text_of("%s %s", catalogue, loose));
    puts(
        "\nProcessor time. The peers work on 10,000 models, as loose files unless they are unzip."
        "\n\n| Archive | Job | 1,000 models ms | 10,000 models ms | Ratio | 1,000 MiB | 10,000 MiB "
        "| Peer | Peer's time over ours |\n|---|---|--:|--:|--:|--:|--:|---|--:|");
    for (const kind *at = kinds; at < kinds + MR_COUNT(kinds); at++) {
        print_row(at, "list", MARROW_COMMAND " list", at->lister ? "unzip -l" : "find",
                  at->lister ? measure(text_of("%s %s%s", at->lister, loose, at->extension))
                             : finding);
        print_row(at, "extract", MARROW_COMMAND " extract -o " OUTPUT "/",
                  at->extractor ? "unzip" : "cp -r",
                  at->extractor ? measure(text_of("%s %s%s", at->extractor, loose, at->extension))
                                : copying);
        if (at->lister) /* Only those two jobs have a program of its own to compare with. */
            continue;
        print_row(at, "validate", validate, "loose", validating);
        print_row(at, "catalogue", catalogue, "loose", drawing);
    }
    run_command("rm -r " HERE);
}
