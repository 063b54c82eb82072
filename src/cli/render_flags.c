/* What the flags of marrow render ask for. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/paths.h"

enum { MOST_FRAMES = 1000000 };

bool is_sequence(const arguments *given)
{
    return value_of(given, FLAG_ANIMATE) || value_of(given, FLAG_TURNTABLE) ||
           value_of(given, FLAG_SPIN);
}

/* A sheet holds a whole sequence in one picture. */
static bool has_many_pictures(const arguments *given)
{
    return is_sequence(given) && !value_of(given, FLAG_SHEET);
}

bool is_film(const arguments *given, const char *path)
{
    return goes_as(given, path, ".gif") || goes_as(given, path, ".apng");
}

bool is_numbered(const arguments *given)
{
    const char *pattern = value_of(given, FLAG_OUTPUT);
    return pattern ? numbers_frames(pattern) : value_of(given, FLAG_REFERENCE) != NULL;
}

bool check_picture_output(const arguments *given, const char *path)
{
    const char *stereo = value_of(given, FLAG_STEREO);
    if ((value_of(given, FLAG_WALLS) || (stereo && os_compare_words(stereo, "pair") == 0)) &&
        (strcmp(path, "-") == 0 || os_names_device(path)))
        return complain("bad-output",
                        "--walls and --stereo pair write several files; give -o a name for them");
    bool is_piped = strcmp(path, "-") == 0 && !value_of(given, FLAG_REFERENCE);
    if (is_piped && os_is_terminal(stdout))
        return complain("bad-output",
                        "a picture would garble the terminal; redirect it or name a file");
    if (is_piped && !is_film(given, path))
        return true;
    if (value_of(given, FLAG_REFERENCE) && !goes_as(given, path, ".png"))
        return complain(
            "bad-output",
            "only PNG files are kept as references; end -o in .png, with {frame} for a sequence");
    if (is_film(given, path) && value_of(given, FLAG_SHEET))
        return complain("bad-output", "a sheet is one picture; end \"%s\" in .png", path);
    if (is_film(given, path))
        return is_sequence(given) ||
               complain(
                   "bad-output",
                   "\"%s\" is for a sequence; add --animate or --turntable N, or end it in .png",
                   path);
    if (goes_as(given, path, ".png"))
        return !has_many_pictures(given) || is_numbered(given) ||
               complain("bad-output",
                        "every frame would go to \"%s\"; put {frame} or {frame:4} in its name, end "
                        "it in "
                        ".gif or .apng, or add --sheet",
                        path);
    return os_names_device(path) ||
           complain("bad-output",
                    "\"%s\" is no kind of picture that render writes; end it in .png, .gif or "
                    ".apng, in .html for a catalogue, or in / for a folder",
                    path);
}

static bool read_frames(const arguments *given, render_settings *chosen)
{
    const char *text = value_of(given, FLAG_FRAMES);
    if (!text)
        return true;
    char *colon = NULL, *end = NULL;
    long first = strtol(text, &colon, 10), last = *colon == ':' ? strtol(colon + 1, &end, 10) : -1;
    if (colon == text || !end || end == colon + 1 || *end || first < 0 || last < first ||
        last >= MOST_FRAMES)
        return complain_of_value(FLAG_FRAMES, text);
    chosen->first = (int)first;
    chosen->last = (int)last;
    return true;
}

static bool configure_sequence(const arguments *given, render_settings *chosen)
{
    if (!is_sequence(given) && (value_of(given, FLAG_FPS) || value_of(given, FLAG_FRAMES)))
        return complain("missing-flag",
                        "--fps and --frames are for a sequence; add --animate or --turntable N");
    return exclude_each_other(given, FLAG_SPIN, FLAG_TURNTABLE) &&
           read_numbers(given, FLAG_FPS, 1, &chosen->frames_a_second) &&
           read_whole_number(given, FLAG_TURNTABLE, 1, MOST_FRAMES, &chosen->turntable_frames) &&
           read_frames(given, chosen);
}

static bool configure_displays(const arguments *given, render_settings *chosen)
{
    int mode = -1;
    if (!read_choice(given, FLAG_STEREO, &mode) ||
        !read_numbers(given, FLAG_EYE_DISTANCE, 1, &chosen->eye_distance))
        return false;
    if (value_of(given, FLAG_EYE_DISTANCE) && mode < 0)
        return complain("missing-flag", "--eye-distance is for two eyes; add --stereo");
    chosen->stereo = (marrow_stereo)(MARROW_SIDE_BY_SIDE + mode);
    chosen->walls = value_of(given, FLAG_WALLS) != NULL;
    return !value_of(given, FLAG_EYE_DISTANCE) || chosen->eye_distance > 0 ||
           complain_of_value(FLAG_EYE_DISTANCE, value_of(given, FLAG_EYE_DISTANCE));
}

static bool configure_sheet(const arguments *given, render_settings *chosen)
{
    static const int usual[] = {VIEW_FRONT, VIEW_RIGHT, VIEW_TOP, VIEW_BACK, VIEW_LEFT, VIEW_ISO};
    if (!value_of(given, FLAG_SHEET))
        return true;
    if (!is_sequence(given) &&
        (value_of(given, FLAG_EYE) || value_of(given, FLAG_ORBIT) || value_of(given, FLAG_CAMERA)))
        return complain("conflicting-flags",
                        "--sheet needs several views or frames, and that camera gives one; use "
                        "--view for each, or add --animate or --turntable N");
    for (size_t at = 0; at < given->flag_count; at++) {
        if (given->flags[at].id != FLAG_VIEW)
            continue;
        if (chosen->view_count == MOST_VIEWS)
            return complain("bad-value", "a sheet takes at most %d views; use --turntable N",
                            MOST_VIEWS);
        if (!parse_choice(FLAG_VIEW, given->flags[at].value, &chosen->views[chosen->view_count++]))
            return false;
    }
    if (is_sequence(given)) {
        bool has_several = chosen->view_count > 1;
        chosen->view_count = 0;
        return !has_several ||
               complain(
                   "conflicting-flags",
                   "a sheet holds several views or a sequence's frames, not both; give one --view");
    }
    if (chosen->view_count == 0) {
        memcpy(chosen->views, usual, sizeof usual);
        chosen->view_count = (int)COUNT(usual);
    }
    return true;
}

bool configure_render(const arguments *given, render_settings *chosen)
{
    *chosen = (render_settings){
        output_extension(given, has_many_pictures(given) && !is_numbered(given) ? ".gif" : ".png"),
        .frames_a_second = 30, .last = -1, .is_catalogue = is_catalogue(given)};
    const char *bone = NULL;
    return read_shading(given, &chosen->shading, &bone) &&
           check_output_format(given, ".png .gif .apng .html ") &&
           configure_sequence(given, chosen) && configure_displays(given, chosen) &&
           configure_sheet(given, chosen) &&
           (!chosen->is_catalogue || check_catalogue(given, chosen)) &&
           configure_references(given, has_many_pictures(given), &chosen->kept);
}
