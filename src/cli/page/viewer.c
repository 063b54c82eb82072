/* The viewer of marrow view, worked by the page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/page/page.h"
#include "cli/view/view.h"

#define SECONDS "%.6g"

enum { SPIN_FRAMES_A_SECOND = 30 };

static arguments given;
static viewer shown;

/* With --spin, the time is that of this sequence. It is made again when anything else changes. */
static marrow_sequence *spin;
static double spin_seconds;

static void stop_spin(void)
{
    marrow_sequence_free(spin);
    spin = NULL;
}

static bool is_among(flag_id id, const flag_id *ids, size_t count)
{
    while (count > 0 && ids[count - 1] != id)
        count--;
    return count > 0;
}

/* From now on the viewer's own fields say these, and not the words that opened it. */
static void drop_settings(void)
{
    static const flag_id settings[] = {FLAG_CLIP, FLAG_TIME,    FLAG_ANIMATE,
                                       FLAG_SIZE, FLAG_SHADING, FLAG_SKELETON};
    size_t kept = 0;
    for (size_t at = 0; at < given.flag_count; at++)
        if (!is_among(given.flags[at].id, settings, COUNT(settings)))
            given.flags[kept++] = given.flags[at];
    given.flag_count = kept;
    resize_viewer(&shown, marrow_image_width(shown.picture), marrow_image_height(shown.picture));
}

/* The window leaves out a fog that would hide the model, but no flag makes render do that from an
 * exact camera. So such a model is shown under the default lights, which have no fog. */
static void settle_fog(void)
{
    if (skips_fog(&shown)) {
        given.flags[given.flag_count++] = (given_flag){FLAG_LIGHTS, "default"};
        release_camera(&shown);
    }
    shown.keeps_fog = true;
    marrow_view_skip_thick_fog(shown.view, false);
}

int page_open(int count, char **words)
{
    given = (arguments){commands, calloc((size_t)count + 1, sizeof *given.inputs),
                        .flags = calloc((size_t)count + 1, sizeof *given.flags)};
    while (given.command->run != run_render)
        given.command++;
    marrow_context *context = marrow_context_new();
    if (!given.inputs || !given.flags || !context) {
        complain_of_memory();
        return EXIT_BAD_INPUT;
    }
    if (!parse_arguments(count, words, &given) || !take_paths(&given) ||
        (given.input_count != 1 && !complain("missing-input", "name one file to show")))
        return EXIT_BAD_USE;
    int status = configure_context(&given, context);
    if (status == EXIT_FINE)
        status = open_viewer(&shown, &given, context);
    if (status != EXIT_FINE)
        return status;
    drop_settings();
    settle_fog();
    return EXIT_FINE;
}

void page_clips(void)
{
    const marrow_model *model = shown.shown.opened.model;
    for (size_t at = 0; marrow_model_clip_name(model, at); at++) {
        print_field("%s", marrow_model_clip_name(model, at));
        print_field(SECONDS, marrow_model_clip_seconds(model, at));
    }
}

void page_bones(void)
{
    const char *name = NULL;
    for (size_t at = 0; (name = marrow_pose_bone_name(shown.shown.opened.pose, at)); at++)
        print_field("%s", name);
}

/* A move starts from the framing that was asked for before it. */
static orbit *take_camera(camera_choice choice)
{
    stop_spin();
    if (shown.needs_framing)
        draw_viewer(&shown);
    return hold_camera(&shown, choice);
}

void page_turn(double right, double down)
{
    turn_orbit(take_camera(TURNED), right, down);
}

void page_pan(double right, double down)
{
    pan_orbit(take_camera(PLACED), right, down);
}

void page_zoom(double notches)
{
    zoom_orbit(take_camera(PLACED), notches);
}

void page_reframe(void)
{
    stop_spin();
    release_camera(&shown);
}

static void print_shading(void)
{
    int length = 0;
    const char *word = shading_word(shown.shading, &length);
    print_field("%.*s%s", length, word, shown.shading == MARROW_SHADING_WEIGHTS ? shown.bone : "");
}

void page_settings(void)
{
    print_field("%d", shown.width);
    print_field("%d", shown.height);
    print_field("%d", shown.clip);
    print_field(SECONDS, value_of(&given, FLAG_SPIN) ? spin_seconds : shown.seconds);
    print_shading();
    print_field("%d", shown.shows_skeleton);
}

static void set_shading(const char *word)
{
    given_flag only = {FLAG_SHADING, word};
    marrow_shading shading = shown.shading;
    const char *bone = NULL;
    if (!read_shading(&(arguments){.flags = &only, .flag_count = 1}, &shading, &bone) ||
        (shading == shown.shading && (!bone || strcmp(bone, shown.bone) == 0)))
        return;
    stop_spin();
    if (shading == MARROW_SHADING_WEIGHTS) {
        char *kept = strdup(bone ? bone : "");
        if (!kept && !complain_of_memory())
            return;
        free(shown.bone);
        shown.bone = kept;
    }
    change_shading(&shown, shading);
}

/* A pose that has played a clip does not come back from it. */
static void go_to_rest(void)
{
    reading *now = &shown.shown;
    subject fresh = {now->opened.path, now->opened.model};
    if (report(now->context, pose_subject(&given, now->context, &fresh)) != EXIT_FINE) {
        marrow_pose_free(fresh.pose);
        return;
    }
    marrow_pose_free(now->opened.pose);
    now->opened = fresh;
    shown.needs_framing |= shown.clip != AT_REST;
    shown.clip = AT_REST;
    shown.seconds = 0;
}

/* The page draws more coarsely during a move, which is no reason to frame the model afresh. */
static void set_size(int width, int height)
{
    static double framed_shape;
    const double shape = (double)width / height;
    if (fabs(shape - framed_shape) > 0.02 * shape) {
        framed_shape = shape;
        resize_viewer(&shown, width, height);
    }
    shown.width = width;
    shown.height = height;
}

static void set_moment(int clip, double seconds)
{
    if (clip != shown.clip)
        stop_spin();
    if (clip == AT_REST && shown.clip != AT_REST)
        go_to_rest();
    else if (clip != shown.clip || seconds != shown.seconds)
        go_to(&shown, clip, seconds);
    /* The command must be given the very time that is drawn. */
    char printed[32];
    snprintf(printed, sizeof printed, SECONDS, shown.seconds);
    shown.seconds = strtod(printed, NULL);
}

void page_set(int width, int height, int clip, double seconds, const char *shading, bool skeleton)
{
    if (width != shown.width || height != shown.height || skeleton != shown.shows_skeleton)
        stop_spin();
    set_size(width < 1 ? 1 : width, height < 1 ? 1 : height);
    shown.shows_skeleton = skeleton;
    set_shading(shading);
    spin_seconds = fmax(seconds, 0);
    set_moment(clip, value_of(&given, FLAG_SPIN) ? 0 : seconds);
}

static void print_flag(flag_id id)
{
    print_field("%s", flags[id].name);
}

static void print_command(void)
{
    static const flag_id camera[] = {FLAG_VIEW,   FLAG_ORBIT, FLAG_CAMERA, FLAG_ZOOM, FLAG_EYE,
                                     FLAG_TARGET, FLAG_UP,    FLAG_FOV,    FLAG_ORTHO};
    print_field("%s", given.command->name);
    print_field("%s", given.inputs[0]);
    for (const given_flag *at = given.flags; at < given.flags + given.flag_count; at++) {
        if (shown.holds_camera && is_among(at->id, camera, COUNT(camera)))
            continue;
        print_flag(at->id);
        if (flags[at->id].value)
            print_field("%s", at->value);
    }
    if (shown.holds_camera) {
        print_orbit(&shown.camera, '\0');
        putchar('\0');
    }
    print_flag(FLAG_SIZE);
    print_field("%dx%d", shown.width, shown.height);
    if (shown.clip != AT_REST) {
        char number[16];
        print_flag(FLAG_CLIP);
        print_field("%s", clip_word(&shown, number));
        print_flag(FLAG_TIME);
        print_field(SECONDS, shown.seconds);
    }
    if (shown.shading != MARROW_SHADING_MATERIAL) {
        print_flag(FLAG_SHADING);
        print_shading();
    }
    if (shown.shows_skeleton)
        print_flag(FLAG_SKELETON);
}

/* Returns the frame's number. */
static int draw_spin(void)
{
    const reading *now = &shown.shown;
    if (!spin) {
        if (shown.clip == AT_REST)
            go_to_rest();
        draw_viewer(&shown);
        if (shown.picture)
            report(now->context, marrow_sequence_new_spin(now->context, now->opened.pose,
                                                          shown.view, SPIN_FRAMES_A_SECOND, &spin));
    }
    shown.picture = NULL;
    if (!spin)
        return 0;
    const int frame = (int)fmod(spin_seconds * SPIN_FRAMES_A_SECOND, marrow_sequence_length(spin));
    report(now->context,
           marrow_sequence_render(now->context, spin, now->renderer, frame, &shown.picture));
    return frame;
}

const uint8_t *page_draw(void)
{
    if (value_of(&given, FLAG_SPIN)) {
        const int frame = draw_spin();
        print_command();
        print_flag(FLAG_FRAMES);
        print_field("%d:%d", frame, frame);
        print_flag(FLAG_SHEET);
    } else {
        draw_viewer(&shown);
        print_command();
    }
    return shown.picture ? marrow_image_pixels(shown.picture) : NULL;
}
