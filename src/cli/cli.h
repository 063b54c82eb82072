/* The marrow command. It uses only the public API. */
#ifndef MARROW_CLI_H
#define MARROW_CLI_H

#include "marrow.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_FINE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USE = 2 };

/* ---- flags.c: the one table of commands and flags ---- */

typedef enum {
    FLAG_OUTPUT,
    FLAG_FORMAT,
    FLAG_FORCE,
    FLAG_MODEL,
    FLAG_SEARCH,
    FLAG_MAX_MEMORY,
    FLAG_SCALE,
    FLAG_ANIM,
    FLAG_CLIP,
    FLAG_TIME,
    FLAG_BEND,
    FLAG_HIDE,
    FLAG_SIZE,
    FLAG_BACKGROUND,
    FLAG_AA,
    FLAG_LIGHTS,
    FLAG_VIEW,
    FLAG_ORBIT,
    FLAG_ZOOM,
    FLAG_EYE,
    FLAG_TARGET,
    FLAG_UP,
    FLAG_FOV,
    FLAG_ORTHO,
    FLAG_STEREO,
    FLAG_EYE_DISTANCE,
    FLAG_WALLS,
    FLAG_ANIMATE,
    FLAG_TURNTABLE,
    FLAG_FPS,
    FLAG_FRAMES,
    FLAG_PROFILE,
    FLAG_MAX_BONES,
    FLAG_OPTIMIZE,
    FLAG_QUANTIZE,
    FLAG_TEXTURE_FORMAT,
    FLAG_THREADS,
    FLAG_HELP,
    FLAG_COUNT
} flag_id;

typedef struct {
    const char *name;
    const char *value; /* its form; choices are joined by '|'; NULL if it takes none */
    unsigned commands; /* a bit for each that takes it */
    const char *group, *help;
    const char *short_name;
} flag;

typedef struct {
    flag_id id;
    const char *value;
} given_flag;

typedef struct {
    const struct command *command;
    const char **inputs;
    size_t input_count;
    given_flag *flags;
    size_t flag_count;
} arguments;

typedef struct command {
    const char *name;
    unsigned bit;
    const char *usage, *summary, *examples;
    bool takes_many;
    int (*run)(const arguments *given, marrow_context *context);
} command;

extern const flag flags[FLAG_COUNT];
extern const command commands[];
extern const size_t command_count;

/* ---- arguments.c. Whatever returns false here has printed why. ---- */

/* `given` has room for `count` inputs and flags. */
bool parse_arguments(int count, char **words, arguments *given);

/* The last value given, "" for a flag that takes none, or NULL. */
const char *value_of(const arguments *given, flag_id id);

/* Prints an error and returns false. */
bool complain(const char *code, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool complain_of_value(flag_id id, const char *value);
bool complain_of_memory(void);
bool exclude_each_other(const arguments *given, flag_id one, flag_id other);

/* These leave the result alone if the flag was not given. */
bool read_numbers(const arguments *given, flag_id id, size_t count, double *numbers);
bool read_whole_number(const arguments *given, flag_id id, int least, int most, int *number);
bool read_choice(const arguments *given, flag_id id, int *position);

/* Exactly `count` finite numbers, with commas between. Prints nothing. */
bool parse_numbers(const char *text, size_t count, double *numbers);

/* ---- subject.c: the model that a command works on ---- */

typedef struct {
    const char *path;
    marrow_model *model;
    marrow_pose *pose;
} subject;

/* Prints and clears the context's messages. Returns the exit status for `status`. */
int report(marrow_context *context, marrow_status status);

/* These return an exit status. */
int configure_context(const arguments *given, marrow_context *context);
int open_subject(const arguments *given, marrow_context *context, const char *path,
                 subject *opened);
void close_subject(subject *opened);
/* Goes to the clip and the time that the flags give, if any. */
marrow_status play_clip(const arguments *given, marrow_context *context, marrow_pose *pose);

/* ---- names.c: where outputs go ---- */

bool has_extension(const char *path, const char *extension);

/* The output for one input, from -o: a folder, or a name in which {name} and {frame:N} are filled
 * in. The caller frees it. NULL once an error is printed. */
char *output_path(const char *pattern, const char *input, const char *extension, int frame);

/* The path with `word` in place of `placeholder`, or else before its extension. Frees `path`, which
 * may be NULL. */
char *with_word(char *path, const char *placeholder, const char *word);

/* ---- batch.c: one output for each input ---- */

typedef struct {
    const char *extension; /* of outputs that -o does not name */
    bool (*check_output)(const arguments *given, const char *path);
    /* Returns an exit status. */
    int (*run)(const arguments *given, marrow_context *context, const subject *opened,
               const char *output, const void *settings);
    const void *settings;
} batch;

/* Goes on after a failure, and returns the worst exit status. */
int run_batch(const arguments *given, marrow_context *context, const batch *work);

/* Rewrites one line, and only on a terminal. `label` is the user data of a marrow_progress. */
void show_progress(void *label, int done, int total);

/* ---- picture.c ---- */

bool configure_view(const arguments *given, marrow_view *view);

/* ---- A file each ---- */

void print_overview(FILE *stream);
void print_command_help(const command *chosen);
int run_convert(const arguments *given, marrow_context *context);
int run_render(const arguments *given, marrow_context *context);
int run_tree(const arguments *given, marrow_context *context);

#endif
