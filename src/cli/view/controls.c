/* What keys and the mouse do. flags.c lists them for the user. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/view/view.h"
#include "os/shell.h"

#define STEP_SECONDS (1.0 / 30)
#define SECONDS "%.9g"

/* The choices of --shading are in the order of marrow_shading. */
const char *shading_word(marrow_shading shading, int *length)
{
    const char *word = flags[FLAG_SHADING].value;
    for (marrow_shading at = 0; at < shading; at++)
        word += strcspn(word, "|") + 1;
    *length = (int)strcspn(word, "|B");
    return word;
}

/* Names come from the file, so they must neither reach a terminal as controls nor a shell as code.
 * A title shows UTF-8 as it is. */
static void print_name(FILE *stream, const char *name, bool for_a_shell)
{
    if (for_a_shell) {
        os_print_word(stream, name);
        return;
    }
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        fprintf(stream, *at < ' ' || *at == 0x7F ? "\\x%02X" : "%c", *at);
}

static void print_shading(FILE *stream, const viewer *self, bool for_a_shell)
{
    int length = 0;
    const char *word = shading_word(self->shading, &length);
    fprintf(stream, "%.*s", length, word);
    if (self->shading == MARROW_SHADING_WEIGHTS)
        print_name(stream, self->bone ? self->bone : "", for_a_shell);
}

char *title_of(const viewer *self)
{
    char number[16];
    os_buffer title;
    FILE *stream = os_open_buffer(&title);
    if (!stream)
        return NULL;
    print_name(stream, self->given->inputs[0], false);
    fputs(self->is_out_of_date ? " (broken: this is the last good model) - " : " - ", stream);
    if (self->clip != AT_REST) {
        print_name(stream, clip_word(self, number), false);
        fprintf(stream, " at %.2f s - ", self->seconds);
    }
    print_shading(stream, self, false);
    fputs(" - h for help", stream);
    return os_close_buffer(&title) ? title.bytes : NULL;
}

/* An orbit cannot roll, as a file's camera may. */
static void print_file_camera(const arguments *given)
{
    static const flag_id settings[] = {FLAG_CAMERA, FLAG_FOV, FLAG_ORTHO, FLAG_ZOOM};
    for (size_t at = 0; at < COUNT(settings); at++) {
        if (!value_of(given, settings[at]))
            continue;
        printf("%s%s ", at ? " " : "", flags[settings[at]].name);
        print_name(stdout, value_of(given, settings[at]), true);
    }
}

static void print_flags(viewer *self)
{
    const marrow_camera *last = marrow_renderer_camera(self->shown.renderer);
    if (!self->picture || !last)
        return;
    char number[16];
    orbit camera = self->holds_camera ? self->camera : orbit_of(last);
    if (value_of(self->given, FLAG_CAMERA) && !self->holds_camera)
        print_file_camera(self->given);
    else
        print_orbit(&camera, ' ');
    printf(" --size %dx%d", marrow_image_width(self->picture), marrow_image_height(self->picture));
    if (self->clip != AT_REST) {
        fputs(" --clip ", stdout);
        print_name(stdout, clip_word(self, number), true);
        printf(" --time " SECONDS, self->seconds);
    }
    fputs(" --shading ", stdout);
    print_shading(stdout, self, true);
    puts(self->shows_skeleton ? " --skeleton" : "");
    fflush(stdout);
    const bool differs = skips_fog(self);
    if (differs)
        remark(MARROW_WARNING, self->given->inputs[0], "thick-fog",
               "with these flags, render draws a fog that the window leaves out; zoom in until it "
               "shows here too, or draw without the file's fog and lights");
    tell(self, "The flags are in the terminal",
         differs ? ", but they draw a fog that is left out here" : "");
}

static void save_picture(viewer *self)
{
    char *model = strdup(self->given->inputs[0]), *path = NULL;
    for (int number = 1; model && self->picture &&
                         (number == 1 || (path && os_look_at_name(path).kind != OS_NOTHING));
         number++) {
        free(path);
        path = output_path("{name}-{frame}.png", &(input){model, strlen(model)}, "", number);
    }
    marrow_context *context = self->shown.context;
    if (path && report_as_news(self, context, marrow_image_save(context, self->picture, path)) ==
                    EXIT_FINE) {
        remark(MARROW_NOTE, path, "saved", "the picture is saved here");
        tell(self, "Saved as ", path);
    }
    free(path);
    free(model);
}

static void move_to(viewer *self, double seconds)
{
    go_to(self, self->clip == AT_REST ? 0 : self->clip, seconds);
}

static void scrub(viewer *self, double seconds)
{
    self->is_playing = false;
    move_to(self, seconds);
}

static void change_clip(viewer *self, int step)
{
    const int count = clip_count(self);
    if (count)
        go_to(self, self->clip == AT_REST ? 0 : (self->clip + step + count) % count, 0);
}

/* Starts from the first where the present bone is not found. */
static void show_weights(viewer *self, int step)
{
    const marrow_pose *pose = self->shown.opened.pose;
    int count = 0;
    const int present = find_bone(self, &count);
    char *name = count ? strdup(marrow_pose_bone_name(
                             pose, (size_t)(present < 0 ? 0 : (present + step + count) % count)))
                       : NULL;
    if (!name)
        return;
    free(self->bone);
    self->bone = name;
    change_shading(self, MARROW_SHADING_WEIGHTS);
}

static void press(viewer *self, int key)
{
    switch (key) {
    case ' ':
        move_to(self, self->seconds);
        self->is_playing = !self->is_playing && self->clip != AT_REST;
        break;
    case KEY_LEFT:
    case KEY_RIGHT:
        scrub(self, self->seconds + (key == KEY_LEFT ? -STEP_SECONDS : STEP_SECONDS));
        break;
    case KEY_HOME:
        scrub(self, 0);
        break;
    case KEY_UP:
    case KEY_DOWN:
        change_clip(self, key == KEY_UP ? -1 : 1);
        break;
    case '+':
    case '=':
    case '-':
        zoom_orbit(hold_camera(self, PLACED), key == '-' ? -1 : 1);
        break;
    case ',':
    case '.':
    case '1' + MARROW_SHADING_WEIGHTS:
        show_weights(self, (key == '.') - (key == ','));
        break;
    case 'b':
        self->shows_skeleton = !self->shows_skeleton;
        break;
    case 'f':
        release_camera(self);
        break;
    case 'r':
        reload(self);
        break;
    case 's':
        save_picture(self);
        break;
    case 'c':
        print_flags(self);
        break;
    default:
        if (key >= '1' && key <= '1' + MARROW_SHADING_CONSOLE)
            change_shading(self, (marrow_shading)(key - '1'));
    }
}

bool obey(viewer *self, const event *happened)
{
    if (happened->kind == PRESSED)
        press(self, happened->key);
    else if (happened->kind == ORBITED)
        turn_orbit(hold_camera(self, TURNED), happened->x, happened->y);
    else if (happened->kind == PANNED)
        pan_orbit(hold_camera(self, PLACED), happened->x, happened->y);
    else if (happened->kind == WHEELED)
        zoom_orbit(hold_camera(self, PLACED), happened->y);
    else if (happened->kind == SCRUBBED)
        scrub(self, happened->x * clip_length(self));
    return happened->kind != CLOSED && (happened->kind != PRESSED || happened->key != 'q');
}
