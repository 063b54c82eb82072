/* The marrow command. It uses only the public API, and os/. */
#ifndef MARROW_CLI_H
#define MARROW_CLI_H

#include "marrow.h"
#include "os/files.h"
#include "os/printf.h"
#include "os/text.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_FINE = 0, EXIT_BAD_INPUT = 1, EXIT_BAD_USE = 2 };

/* ---- flags.c: the one table of commands and flags ---- */

typedef enum {
    FLAG_OUTPUT,
    FLAG_FOLDER,
    FLAG_OUTPUT_FORMAT,
    FLAG_FORMAT,
    FLAG_FINDINGS_FORMAT,
    FLAG_DIFF_FORMAT,
    FLAG_COMPRESSION,
    FLAG_FORCE,
    FLAG_QUIET,
    FLAG_VERBOSE,
    FLAG_FILES_FROM,
    FLAG_MODEL,
    FLAG_SEARCH,
    FLAG_ENCODING,
    FLAG_MAX_MEMORY,
    FLAG_NO_SCRIPTS,
    FLAG_VARIANT,
    FLAG_SCALE,
    FLAG_BILLBOARD,
    FLAG_REPLACE_TEXTURE,
    FLAG_MATERIAL,
    FLAG_REPLACE_MODEL,
    FLAG_REPLACE_CLIP,
    FLAG_ANIM,
    FLAG_RETARGET,
    FLAG_BONE_MAP,
    FLAG_CLIP,
    FLAG_TIME,
    FLAG_BEND,
    FLAG_HIDE,
    FLAG_SIZE,
    FLAG_BACKGROUND,
    FLAG_AA,
    FLAG_SHADING,
    FLAG_SKELETON,
    FLAG_SHEET,
    FLAG_LIGHTS,
    FLAG_ENVIRONMENT,
    FLAG_EXPOSURE,
    FLAG_SHADOW,
    FLAG_VIEW,
    FLAG_ORBIT,
    FLAG_CAMERA,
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
    FLAG_SPIN,
    FLAG_FPS,
    FLAG_FRAMES,
    FLAG_PROFILE,
    FLAG_TURN,
    FLAG_FIT,
    FLAG_MAX_BONES,
    FLAG_OPTIMIZE,
    FLAG_QUANTIZE,
    FLAG_RIGID,
    FLAG_TEXTURE_FORMAT,
    FLAG_BAKE,
    FLAG_SOUND,
    FLAG_LANGUAGE,
    FLAG_TITLE, /* these three, and the next three, are in the order of marrow_title */
    FLAG_DESCRIPTION,
    FLAG_PUBLISHER,
    FLAG_TITLE_IN,
    FLAG_DESCRIPTION_IN,
    FLAG_PUBLISHER_IN,
    FLAG_REGIONS,
    FLAG_ICON_FLAGS,
    FLAG_RATINGS,
    FLAG_RULES,
    FLAG_STRICT,
    FLAG_IGNORE,
    FLAG_LIST_RULES,
    FLAG_REFERENCE,
    FLAG_UPDATE,
    FLAG_REPORT,
    FLAG_TOLERANCE,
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
    size_t inputs; /* 0 for any number */
    int (*run)(const arguments *given, marrow_context *context);
    const char
        *controls; /* of its window, or NULL: each line a key, two spaces, and what it does */
    /* For one with another program's flags, which takes all its words as inputs: these print the
     * flags for help, and its first words or its flags for completions. */
    void (*print_own_flags)(FILE *stream);
    void (*print_own_words)(bool are_flags);
} command;

extern const char purpose[], exit_statuses[];
extern const flag flags[FLAG_COUNT];
extern const command commands[];
extern const size_t command_count;

/* ---- arguments.c. Whatever returns false here has printed why. ---- */

/* `given` has room for `count` inputs and flags. */
bool parse_arguments(int count, char **words, arguments *given);

/* The last value given, "" for a flag that takes none, or NULL. */
const char *value_of(const arguments *given, flag_id id);

/* Prints an error and returns false. */
bool complain(const char *code, const char *format, ...) OS_PRINTF(2, 3);
/* Whether --quiet was given, which drops notes and progress. */
extern bool is_quiet;
/* Prints a message about a file. */
void remark(marrow_severity severity, const char *file, const char *code, const char *format, ...)
    OS_PRINTF(4, 5);
bool complain_of_value(flag_id id, const char *value);
bool complain_of_memory(void);
bool exclude_each_other(const arguments *given, flag_id one, flag_id other);

/* These leave the result alone if the flag was not given. */
bool read_numbers(const arguments *given, flag_id id, size_t count, double *numbers);
bool read_whole_number(const arguments *given, flag_id id, int least, int most, int *number);
bool read_choice(const arguments *given, flag_id id, int *position);

bool parse_choice(flag_id id, const char *value, int *position);

/* Exactly `count` finite numbers, with commas between. Prints nothing. */
bool parse_numbers(const char *text, size_t count, double *numbers);

/* ---- typed_paths.c ---- */

/* The part of the flag's value that is a path, or NULL. */
const char *path_in_flag(const given_flag *given);
/* After parsing. The inputs, which it replaces, are the caller's to free. */
bool take_paths(arguments *given);

/* ---- subject.c: the model that a command works on ---- */

typedef struct {
    const char *path;
    marrow_model *model;
    marrow_pose *pose;
} subject;

/* Prints and clears the context's messages. Returns the exit status for `status`. */
int report(marrow_context *context, marrow_status status);

int exit_status_of(marrow_status status);

/* Returns an exit status. */
int configure_context(const arguments *given, marrow_context *context);
marrow_status open_subject(const arguments *given, marrow_context *context, const char *path,
                           subject *opened);
/* The same for a picture, whose shading may ask for the model that the console would get. */
marrow_status open_subject_for(marrow_shading shading, const arguments *given,
                               marrow_context *context, const char *path, subject *opened);
/* Its last step, which makes a new pose. The caller frees any old one. */
marrow_status pose_subject(const arguments *given, marrow_context *context, subject *opened);
void close_subject(subject *opened);
/* Goes to the clip and the time that the flags give, if any. */
marrow_status play_clip(const arguments *given, marrow_context *context, marrow_pose *pose);

/* ---- inputs.c: the files of a batch ---- */

typedef struct {
    char *path;
    size_t folder_at; /* where the part of the path begins that its output keeps */
    int twin;         /* from 2 where an earlier input has the same output; otherwise 0 */
    bool is_crowded;  /* the files beside its output could meet another input's */
    bool is_member;   /* of an archive, in which it was found */
    bool is_refused;  /* it is an archive whose members cannot be listed */
} input;

typedef struct {
    input *items;
    size_t count, room;
    bool is_batch;   /* more than one file, or a folder or a list of them */
    int exit_status; /* of finding them */
    char **notes;    /* of what was passed over */
    size_t note_count;
} input_list;

/* What a command takes from a folder, in MARROW_HOLDS_ bits. */
typedef struct {
    unsigned any_of, all_of;
    const char *description;
} wanted_files;

/* It also tells the context to expect them. */
bool gather_inputs(const arguments *given, marrow_context *context, wanted_files wanted,
                   input_list *list);
void free_inputs(input_list *list);

/* ---- names.c: where outputs go ---- */

bool has_extension(const char *path, const char *extension);
/* Whether an output is of that kind: by --output-format, or else by its name, which may be NULL. */
bool goes_as(const arguments *given, const char *path, const char *extension);
typedef struct {
    char text[16];
} dotted;
/* That of --output-format, with a dot; or else the usual one. */
dotted output_extension(const arguments *given, const char *usual);
/* Refuses an --output-format that is not among the extensions, which have a space after each. */
bool check_output_format(const arguments *given, const char *extensions);
bool is_folder(const char *path);
bool numbers_frames(const char *pattern);
/* How much of a pattern is the folder that all its outputs lie under. */
size_t fixed_folder_length(const char *pattern);

/* The output for one input, from -o: a folder, or a name in which {name} and {frame:N} are filled
 * in. The caller frees it. NULL once an error is printed. */
char *output_path(const char *pattern, const input *from, const char *extension, int frame);

/* For the one document about a command's first input, or "-" without -o. */
char *document_path(const arguments *given, const char *extension);

/* The path with `word` in place of each `placeholder`, or else before its extension. Frees `path`,
 * which may be NULL. */
char *with_word(char *path, const char *placeholder, const char *word);

/* ---- plan.c ---- */

/* Sees to it that no output replaces an input or another output. */
bool plan_outputs(const arguments *given, input_list *list, const char *pattern,
                  const char *extension,
                  bool (*check_output)(const arguments *given, const char *path));

/* The first half of that. */
bool spare_inputs(const input_list *list, const char *pattern, const char *extension);

/* ---- batch.c: one task for each input, on all cores ---- */

enum { MOST_KEPT_DIFFERENCES = 4 };

typedef struct {
    const arguments *given;
    const input *from;
    marrow_context *context; /* its own */
    bool is_alone;
    marrow_difference
        *differences[MOST_KEPT_DIFFERENCES]; /* for the reports; the batch frees them */
    marrow_card *card;                       /* likewise */
} task;

typedef struct {
    marrow_status (*run)(task *work, const void *settings);
    const void *settings;
    marrow_report *reports[2]; /* each may be NULL */
    bool is_reported;          /* a report says it all */
} batch;

/* Goes on after a failure, gives messages in the order of the inputs, and returns the worst exit
 * status. */
int run_batch(const arguments *given, marrow_context *context, const input_list *list,
              const batch *work);

/* ---- terminal.c ---- */

void show_message(const marrow_message *message);
/* Rewrites one line, and only on a terminal. `label` is the user data of a marrow_progress; NULL
 * shows nothing. */
void show_progress(void *label, int done, int total);

/* ---- references.c: render --reference ---- */

typedef struct {
    char *pattern; /* of the kept pictures; NULL without --reference */
    char *report_paths[2];
    bool updates;
    double tolerance;
} references;

bool configure_references(const arguments *given, bool is_sequence, references *kept);
void free_references(references *kept);
/* These return an exit status. */
int open_reports(marrow_context *context, const references *kept, batch *work);
int close_reports(marrow_context *context, const references *kept, batch *work, int exit_status);
marrow_status check_reference(task *work, const references *kept, const marrow_image *picture,
                              const char *path);

/* ---- render_flags.c ---- */

enum { MOST_VIEWS = 16 };

typedef struct {
    dotted extension;
    references kept;
    marrow_environment *environment; /* shared by the whole batch */
    marrow_shading shading;
    double frames_a_second;
    int turntable_frames, first, last; /* last is -1 for the end */
    marrow_stereo stereo;              /* the left eye stands for a pair */
    double eye_distance;
    bool walls, is_catalogue;
    int views[MOST_VIEWS], view_count; /* of a sheet that is not a sequence's */
} render_settings;

/* Free `kept` even after a failure. */
bool configure_render(const arguments *given, render_settings *chosen);
bool check_picture_output(const arguments *given, const char *path);
bool is_sequence(const arguments *given);
/* Whether each frame gets a file. */
bool is_numbered(const arguments *given);
bool is_film(const arguments *given, const char *path);

/* ---- catalogue.c ---- */

bool is_catalogue(const arguments *given);
/* Refuses the flags that would give a model several pictures. */
bool check_catalogue(const arguments *given, const render_settings *chosen);
/* Unless --size is given. */
void size_thumbnail(const arguments *given, marrow_view *view);
/* These return an exit status. */
int open_catalogue(const arguments *given, marrow_context *context, const input_list *list,
                   batch *work);
int close_catalogue(marrow_context *context, batch *work, int exit_status);

/* ---- picture.c ---- */

/* In the order of the choices of --view. */
enum { VIEW_ISO, VIEW_FRONT, VIEW_BACK, VIEW_LEFT, VIEW_RIGHT, VIEW_TOP, VIEW_BOTTOM, VIEW_BANNER };

/* NULL once an error is printed. */
marrow_view *new_view(const arguments *given);
/* NULL for the studio. */
marrow_status load_environment(const arguments *given, marrow_context *context,
                               marrow_environment **environment);
void look_from(marrow_view *view, int named);
/* The bone is NULL unless the shading is weights. */
bool read_shading(const arguments *given, marrow_shading *shading, const char **bone);

/* ---- menu_flags.c: banners and icons ---- */

marrow_status configure_icon(const arguments *given, marrow_context *context,
                             marrow_conversion *conversion);
/* Whether any of the flags that set up an icon's picture is given. */
bool has_view_flags(const arguments *given);
/* The sound and the languages. The banner stays NULL without those, and is the caller's to free. */
marrow_status gather_banner(const arguments *given, marrow_context *context,
                            const marrow_conversion *conversion, marrow_banner **banner);
marrow_status add_sound(marrow_context *context, const char *path, marrow_banner *banner);

/* ---- bannertool_flags.c ---- */

void print_bannertool_flags(FILE *stream);
void print_bannertool_words(bool are_flags);

/* ---- documents.c: what is installed beside the command, from the table of flags ---- */

/* "man", "bash", "zsh" or "fish". False if it is none of those. */
bool print_document(const char *kind);

/* ---- formats.c: the same, from the table of formats ---- */

/* "formats", "mime" or "types". False if it is none of those. */
bool print_format_document(const char *kind);

/* ---- hints.c ---- */

/* The flag or command for what a message of the library's advises. */
const char *hint_for(const marrow_message *message);

/* ---- A file each ---- */

/* Returns an exit status for what went to standard output. */
int after_printing(void);
void print_overview(FILE *stream);
void print_command_help(const command *chosen);
int run_bannertool(const arguments *given, marrow_context *context);
int run_convert(const arguments *given, marrow_context *context);
int run_diff(const arguments *given, marrow_context *context);
int run_extract(const arguments *given, marrow_context *context);
int run_list(const arguments *given, marrow_context *context);
int run_validate(const arguments *given, marrow_context *context);
int run_render(const arguments *given, marrow_context *context);
int run_tree(const arguments *given, marrow_context *context);
int run_view(const arguments *given, marrow_context *context);
int run_dropped(const arguments *given, marrow_context *context);

#endif
