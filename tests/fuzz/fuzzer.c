/* libFuzzer's way into exercise_file. It works in the present folder, on the target in
 * --target=NAME.
 */
#include <ctype.h>
#include <glob.h>
#include <stdlib.h>

#include "../archive_exercise.h"
#include "../exercise.h"
#include "base/text.h"
#include "targets.h"

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
/* NOLINTEND(readability-identifier-naming) */

enum { MOST_WORDS = 4096, LONGEST_WORD = 64, NEARBY_WORDS = 6 };

static const fuzz_target *target;
static bool thoroughly;
static char words[MOST_WORDS][LONGEST_WORD];
static int word_count;

static void read_words(const char *path)
{
    FILE *file = fopen(path, "r");
    while (file && word_count < MOST_WORDS && fscanf(file, " \"%63[^\"]\"", words[word_count]) == 1)
        word_count++;
    if (file)
        fclose(file);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    for (char **argument = *argv; argument < *argv + *argc; argument++) {
        thoroughly |= mr_same(*argument, "--thoroughly");
        if (mr_starts_with(*argument, "-dict="))
            read_words(*argument + strlen("-dict="));
        for (const fuzz_target *at = fuzz_targets; at->name; at++)
            if (mr_same(*argument, "--list"))
                puts(at->name);
            else if (mr_starts_with(*argument, "--target=") &&
                     mr_same(*argument + strlen("--target="), at->name))
                target = at;
    }
    if (!target)
        exit(!mr_same((*argv)[*argc - 1], "--list"));
    return 0;
}

static void remove_outputs(void)
{
    glob_t found;
    if (glob("out/*", 0, NULL, &found) != 0)
        return;
    for (size_t at = 0; at < found.gl_pathc; at++)
        remove(found.gl_pathv[at]);
    globfree(&found);
}

static void stop_if(const char *broken)
{
    if (broken) {
        fprintf(stderr, "ERROR: a promise is broken: %s\n", broken);
        abort();
    }
}

static void try_archive(mr_bytes file)
{
    const mr_archive_kind *kind = kind_of_archive(mr_extent_of(file));
    if (kind && strstr(target->archives, kind->name))
        stop_if(exercise_archive(file));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (target->archives) {
        try_archive((mr_bytes){bytes, size});
        return 0;
    }
    mr_input start = {.path = "input", .head_size = MR_MIN(size, sizeof start.head)};
    memcpy(start.head, bytes, start.head_size);
    if (!target->recognise(&start))
        return 0;
    remove(start.path); /* some file systems flush a file that is overwritten */
    FILE *file = fopen(start.path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    if (target->check)
        stop_if(target->check((mr_bytes){bytes, size}));
    stop_if(exercise_file(start.path, thoroughly, choice_for(bytes, size)));
    remove_outputs();
    return 0;
}

/* ---- Mutations that leave text well-formed, which those of single bytes seldom do ---- */

typedef struct {
    uint8_t *bytes;
    size_t size, room;
    unsigned seed;
} mutation;

typedef struct {
    size_t start, end;
} span;

static size_t below(mutation *text, size_t limit)
{
    return (size_t)rand_r(&text->seed) % limit;
}

static bool is_in_number(uint8_t c)
{
    return isdigit(c) || c == '.' || c == '-';
}

static bool is_in_word(uint8_t c)
{
    return isalpha(c) || c == '_';
}

static bool is_in_line(uint8_t c)
{
    return c != '\n';
}

/* The first run of such bytes from a random place on; it may be empty. */
static span pick(mutation *text, bool (*belongs)(uint8_t c))
{
    span found = {below(text, text->size)};
    while (found.start < text->size && !belongs(text->bytes[found.start]))
        found.start++;
    while (found.start && belongs(text->bytes[found.start - 1]))
        found.start--;
    found.end = found.start;
    while (found.end < text->size && belongs(text->bytes[found.end]))
        found.end++;
    return found;
}

static void replace(mutation *text, span old, const void *bytes, size_t size)
{
    uint8_t copy[1024];
    if (size > sizeof copy || text->size - (old.end - old.start) + size > text->room)
        return;
    memcpy(copy, bytes, size);
    memmove(text->bytes + old.start + size, text->bytes + old.end, text->size - old.end);
    memcpy(text->bytes + old.start, copy, size);
    text->size += size - (old.end - old.start);
}

static void change_number(mutation *text)
{
    static const char *const edges[] = {
        "0",     "1",     "2",      "3",     "4",          "5",          "7",          "8",
        "-1",    "0.5",   "255",    "256",   "16384",      "65535",      "65536",      "1e9",
        "1e-45", "1e-20", "1e-38",  "1e19",  "2147483646", "2147483648", "4294967295", "-1e30",
        "3e38",  "-3e38", "3.4e38", "1e999", "NaN"};
    const char *number = edges[below(text, MR_COUNT(edges))];
    replace(text, pick(text, is_in_number), number, strlen(number));
}

/* The dictionary is in the order of our sources, where words that fill one place stand together. */
static void change_word(mutation *text)
{
    span old = pick(text, is_in_word);
    size_t length = old.end - old.start, count = (size_t)word_count;
    for (size_t step = 0, first = below(text, count + 1); step < count; step++) {
        size_t at = (first + step) % count;
        if (strlen(words[at]) == length &&
            mr_same_bytes(words[at], text->bytes + old.start, length)) {
            const char *word =
                words[(at + count + below(text, 2 * (size_t)NEARBY_WORDS + 1) - NEARBY_WORDS) %
                      count];
            replace(text, old, word, strlen(word));
            return;
        }
    }
}

static void copy_or_drop_line(mutation *text)
{
    span from = pick(text, is_in_line), to = below(text, 2) ? from : pick(text, is_in_line);
    if (below(text, 2))
        replace(text, from, "", 0);
    else
        replace(text, (span){to.end, to.end}, text->bytes + from.start, from.end - from.start);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    static void (*const changes[])(mutation *) = {change_number, change_number, change_number,
                                                  change_word, copy_or_drop_line};
    mutation text = {bytes, size, room, seed};
    size_t change = below(&text, MR_COUNT(changes) + 2);
    if (size && !target->archives && change < MR_COUNT(changes))
        changes[change](&text);
    else
        text.size = LLVMFuzzerMutate(bytes, size, room);
    if (target->mend && below(&text, 16))
        target->mend(bytes, text.size);
    return text.size;
}
