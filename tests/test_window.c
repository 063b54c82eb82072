/* marrow view under Xvfb, with real keys and a real mouse from xdotool. */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "archive_builders.h"
#include "bch_kit.h"

TEST(without_a_display_render_is_suggested)
{
    write_text("lamp.cmdl", lamp());
    outcome result = run("unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR; marrow view lamp.cmdl");
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "use marrow render");
    ck_assert(mr_starts_with(result.err, "marrow: error: "));
}

#ifdef SDL2_SONAME

enum { SIDE = 200 };

static pid_t server, viewer;
static int lines_printed;

static pid_t start(const char *line)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    return child;
}

static void wait_until(const char *condition)
{
    for (int tries = 0; run("%s", condition).status != 0; tries++) {
        ck_assert_msg(tries < 1500, "never: %s: %.1000s", condition, run("cat messages").out);
        usleep(20000);
    }
}

static void wait_for_title(const char *part)
{
    wait_until(text_of("xdotool search --onlyvisible --name '%s'", part));
}

/* The window fills the screen, whose pixels are in the file Xvfb_screen0. */
static void open_on(const char *arguments)
{
    server = start(text_of("exec Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 %dx%dx24 "
                           "-fbdir . 3>display 2>/dev/null",
                           SIDE, SIDE));
    wait_until("grep -q . display");
    setenv("DISPLAY", text_of(":%ld", strtol(read_file("display", NULL), NULL, 10)), 1);
    /* What the desktop's libraries leak at exit cannot be told from ours, once they are unloaded.
     */
    viewer = start(text_of(
        "ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 SDL_VIDEODRIVER=x11 "
        "SDL_FRAMEBUFFER_ACCELERATION=0 "
        "DBUS_SESSION_BUS_ADDRESS=disabled: exec marrow view %s --size %d >printed 2>messages",
        arguments, SIDE));
    wait_for_title("for help");
    run("xdotool search --name 'for help' windowfocus --sync mousemove 100 100");
}

static void quit(void)
{
    int status = -1;
    run("xdotool key q");
    ck_assert(waitpid(viewer, &status, 0) == viewer);
    ck_assert_msg(status == 0, "%.2000s", read_file("messages", NULL));
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

static char *flags_after(const char *actions)
{
    ck_assert_int_eq(run("xdotool %s key c", actions).status, 0);
    wait_until(text_of("test $(wc -l <printed) = %d", ++lines_printed));
    return run("tail -n 1 printed | tr -d '\\n'").out;
}

static vec3s numbers_after(const char *flags, const char *flag)
{
    assert_contains(flags, flag);
    char *next = strstr(flags, flag) + strlen(flag);
    vec3s numbers = {0};
    for (int at = 0; at < 3 && (at == 0 || *next == ','); at++)
        numbers.raw[at] = strtof(next + 1, &next);
    return numbers;
}

static uint32_t on_screen(int x, int y)
{
    size_t size = 0;
    const char *dump = read_file("Xvfb_screen0", &size);
    uint32_t pixel = word_at(dump + size - (size_t)4 * (SIDE * (SIDE - y) - x));
    return mr_rgba(pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255, 255);
}

static void wait_for_color(uint32_t color)
{
    for (int tries = 0; on_screen(100, 100) != color; tries++) {
        ck_assert_msg(tries < 1500, "the middle is %08X: %.1000s", on_screen(100, 100),
                      read_file("messages", NULL));
        usleep(20000);
    }
}

/* Letters as they are at the smallest size, five pixels by seven and six apart. */
static const char *const felt[] = {"##### ##### #     #####", //
                                   "#     #     #       #  ", //
                                   "#     #     #       #  ", //
                                   "####  ####  #       #  ", //
                                   "#     #     #       #  ", //
                                   "#     #     #       #  ", //
                                   "#     ##### #####   #  "},
                         *const plus_ffe[] = {"      ##### ##### #####", //
                                              "  #   #     #     #    ", //
                                              "  #   #     #     #    ", //
                                              "##### ####  ####  #### ", //
                                              "  #   #     #     #    ", //
                                              "  #   #     #     #    ", //
                                              "      #     #     #####"},
                         *const small_h[] = {"#     ", //
                                             "#     ", //
                                             "####  ", //
                                             "#   # ", //
                                             "#   # ", //
                                             "#   # ", //
                                             "#   # "};

/* Whether they are anywhere in those rows, bright on a dark ground. */
static bool shows(const char *const letters[7], int top, int bottom)
{
    size_t size = 0;
    const char *dump = read_file("Xvfb_screen0", &size);
    const uint8_t *green = (const uint8_t *)dump + size - (size_t)4 * SIDE * SIDE + 1;
    const int width = (int)strlen(letters[0]);
    for (int y = top; y + 7 <= bottom; y++) {
        for (int x = 0; x + width <= SIDE; x++) {
            int at = 0;
            for (; at < 7 * width; at++) {
                const int level = green[4 * ((y + at / width) * SIDE + x + at % width)];
                if (letters[at / width][at % width] == '#' ? level < 170 : level > 150)
                    break;
            }
            if (at == 7 * width)
                return true;
        }
    }
    return false;
}

static void wait_for_letters(const char *const letters[7], int top, int bottom, bool is_wanted)
{
    for (int tries = 0; shows(letters, top, bottom) != is_wanted; tries++) {
        ck_assert_msg(tries < 1000, "%s:\n%s\n%s\n%s", is_wanted ? "never shown" : "never gone",
                      letters[0], letters[3], letters[6]);
        usleep(20000);
    }
}

/* A triangle that goes 100 units to the right in the first clip, and 50 up in the second. */
static void write_traveller(const char *first, const char *second)
{
    write_gltf("a.gltf",
               text_of("'nodes':[{'mesh':0,'name':'FELT'}],'scenes':[{'nodes':[0]}],'meshes':[{'"
                       "primitives':[{'attributes':{'POSITION':0}}]}],'animations':["
                       "{'name':'%s','samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'"
                       "target':{'node':0,'path':'translation'}}]},"
                       "{'name':'%s','samplers':[{'input':1,'output':3}],'channels':[{'sampler':0,'"
                       "target':{'node':0,'path':'translation'}}]}]",
                       first, second),
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 4", "VEC3 0 0 0 100 0 0",
                                "VEC3 0 0 0 0 50 0", NULL});
}

TEST(the_clip_and_the_bone_are_named_on_screen)
{
    /* The font lacks U+FFE5, a wide yen sign. */
    write_traveller("FELT", "\\uFFE5");
    open_on("a.gltf --background white");
    wait_for_letters(small_h, SIDE - 30, SIDE, true);
    ck_assert(!shows(felt, 0, SIDE));
    run("xdotool key Down");
    wait_for_letters(felt, SIDE / 2, SIDE, true);
    run("xdotool key Down");
    wait_for_letters(plus_ffe, SIDE / 2, SIDE, true);
    ck_assert(!shows(felt, 0, SIDE));
    run("xdotool key 6");
    wait_for_letters(felt, SIDE / 2, SIDE, true);
    quit();
}

TEST(the_keys_are_listed_in_pages_and_all_text_can_be_hidden)
{
    write_text("lamp.cmdl", lamp());
    open_on("lamp.cmdl --background white");
    const char *flags = flags_after("");
    assert_runs(run("marrow render lamp.cmdl --background white %s -o plain.png", flags));
    run("xdotool key h");
    wait_for_letters(small_h, 30, SIDE / 2, true);
    assert_contains(read_file("messages", NULL), "change clips");
    run("xdotool key s h h");
    wait_until("grep -q saved messages");
    assert_runs(run("cmp plain.png lamp-1.png"));

    run("xdotool key o");
    wait_for_letters(small_h, 0, SIDE, false);
    const marrow_image plain = read_png("plain.png");
    for (int at = 0; at < SIDE * SIDE; at += 397)
        ck_assert_uint_eq(on_screen(at % SIDE, at / SIDE), pixel_at(&plain, at % SIDE, at / SIDE));
    run("xdotool key o");
    wait_for_letters(small_h, SIDE - 30, SIDE, true);
    quit();
}

TEST(a_saved_picture_and_a_failed_reload_are_told_on_screen)
{
    write_text("FELT.lua", "world:box{}");
    open_on("FELT.lua");
    run("xdotool key s");
    wait_for_letters(felt, 0, SIDE / 2, true);
    run("xdotool key o");
    wait_for_letters(felt, 0, SIDE / 2, false);
    write_text("FELT.lua", "box{");
    wait_for_letters(felt, 0, SIDE / 2, true);
    write_text("FELT.lua", "world:box{}");
    wait_for_letters(felt, 0, SIDE / 2, false);
    quit();
}

static void assert_target(const char *flags, float x, float y)
{
    const vec3s target = numbers_after(flags, "--target");
    ck_assert_msg(fabsf(target.x - x) < 0.3F && fabsf(target.y - y) < 0.3F, "%s", flags);
}

TEST(a_new_clip_is_framed_whole_unless_the_camera_was_placed)
{
    write_traveller("right", "up");
    open_on("a.gltf --view front --fov 90");
    assert_target(flags_after(""), 0.5F, 0.5F);
    /* The motion fills nine tenths of a view that is twice as wide as it is far. */
    char *flags = flags_after("key Down");
    assert_target(flags, 50.5F, 0.5F);
    ck_assert_float_eq_tol(numbers_after(flags, "--eye").z, 101 / 1.8F, 0.5F);
    /* Half a turn is kept. */
    flags = flags_after("mousemove 150 50 mousedown 1 mousemove 50 50 mouseup 1 mousemove 150 50 "
                        "mousedown 1 mousemove 50 50 mouseup 1 key Down");
    assert_target(flags, 0.5F, 25.5F);
    ck_assert_float_eq_tol(numbers_after(flags, "--eye").z, -51 / 1.8F, 0.5F);
    assert_target(flags_after("click 4 key Down"), 0.5F, 25.5F);
    assert_target(flags_after("key f"), 0.5F, 0.5F);
    assert_target(flags_after("key Right"), 50.5F, 0.5F);
    quit();
}

TEST(a_scene_that_fails_later_is_still_shown)
{
    write_text("a.lua", "scene.length = 4 box{} wait(3) error('late')");
    open_on("a.lua");
    assert_contains(flags_after("key Right"), "--time 0.03");
    ck_assert(!strstr(read_file("messages", NULL), "late"));
    run("xdotool mousemove 190 195 click 1");
    wait_until("grep -q late messages");
    assert_contains(flags_after("key Home"), "--time 0 ");
    quit();
}

TEST(the_mouse_orbits_pans_and_zooms)
{
    write_text("lamp.cmdl", lamp());
    open_on("lamp.cmdl --eye 0,0,10 --target 0,0,0 --fov 90");
    /* A drag of the window's height is half a turn. */
    char *flags = flags_after("mousemove 150 100 mousedown 1 mousemove 50 100 mouseup 1");
    assert_near(numbers_after(flags, "--eye"), 10, 0, 0);
    /* The window is 20 units high at the target, and now looks down -X. */
    flags = flags_after("mousedown 3 mousemove 60 120 mouseup 3");
    assert_near(numbers_after(flags, "--target"), 0, 2, 1);
    assert_near(numbers_after(flags_after("click 4"), "--eye"), 8.5F, 2, 1);
    assert_near(numbers_after(flags_after("key f"), "--eye"), 0, 0, 10);
    quit();
}

TEST(the_window_leaves_out_the_fog_that_framing_did)
{
    kit_set(kit_sample(USUAL_LAYOUT).settings + 0x04, 0x10, 2);
    const spot fog = kit_take(KIT_CONTENTS, 0x40);
    kit_set(fog + 0x2C, 0xFF0000FF, 4);
    KIT_FLOATS(fog + 0x30, 0, 0.01F);
    kit_list(0x54, &fog, 1);
    open_on(kit_save("a.bch"));
    const char *flags = flags_after("mousedown 1 mousemove 105 100 mouseup 1");
    wait_for_color(mr_rgba(0, 255, 0, 255));
    run("xdotool key s");
    quit();
    assert_contains(read_file("messages", NULL), "[undrawn-fog]");
    /* The printed flags draw it, and that is said. */
    assert_contains(read_file("messages", NULL), "render draws a fog that the window leaves out");
    assert_runs(run("marrow render a.bch %s -o misty.png", flags));
    const marrow_image saved = read_png("a-1.png"), misty = read_png("misty.png");
    assert_color(pixel_at(&saved, 100, 100), 0, 255, 0, 255);
    assert_color(pixel_at(&misty, 100, 100), 255, 0, 0, 255);
}

TEST(the_printed_flags_draw_the_saved_picture)
{
    write_text("lamp.cmdl", replaced_everywhere(lamp(), "lantern", "it's $(odd)"));
    open_on("lamp.cmdl");
    char *flags = flags_after("mousedown 1 mousemove 117 190 mouseup 1 click 5 key b 6 comma s");
    assert_contains(flags, "--skeleton");
    outcome result =
        run("marrow render lamp.cmdl %s -o again.png && cmp again.png lamp-1.png", flags);
    ck_assert_msg(result.status == 0, "%s: %s%s", flags, result.out, result.err);
    assert_contains(flags_after("key 7 s"), "--shading wire");
    ck_assert(exists("lamp-2.png"));
    quit();
    ck_assert(!strstr(read_file("messages", NULL), "fog"));
}

TEST(the_window_looks_through_a_file_s_camera_and_converts_for_the_console)
{
    write_gltf("a.gltf",
               "'nodes':[{'mesh':0},{'camera':0,'translation':[0,0,3],'rotation':[0,0,0.6,0.8]}],"
               "'cameras':[{'name':'tilted','type':'perspective','perspective':{'yfov':1,'znear':"
               "1}}],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]",
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", NULL});
    open_on("a.gltf --camera tilted");
    char *flags = flags_after("key 8 s");
    assert_contains(flags, "--camera 'tilted'");
    assert_contains(flags, "--shading console");
    assert_runs(run("marrow render a.gltf %s -o again.png && cmp again.png a-1.png", flags));
    quit();
}

TEST(clips_play_pause_scrub_and_change)
{
    write_gltf("a.gltf",
               "'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}],'meshes':[{'primitives':[{'"
               "attributes':{'POSITION':0}}]}],'animations':["
               "{'name':'long','samplers':[{'input':1,'output':3}],'channels':[{'sampler':0,'"
               "target':{'node':0,'path':'scale'}}]},"
               "{'name':'short','samplers':[{'input':2,'output':3}],'channels':[{'sampler':0,'"
               "target':{'node':0,'path':'scale'}}]}]",
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", "SCALAR 0 1000", "SCALAR 0 4",
                                "VEC3 1 1 1 2 2 2", NULL});
    open_on("a.gltf");
    ck_assert(!strstr(flags_after(""), "--clip"));
    run("xdotool key space");
    wait_for_title("long at [0-9]*.[1-9]");
    char *paused = flags_after("key space");
    ck_assert_float_gt(numbers_after(paused, "--time").x, 0);
    ck_assert_str_eq(flags_after("sleep 0.1"), paused);
    assert_contains(flags_after("key Down Right Right Right Right Left"),
                    "--clip 'short' --time 0.1");
    assert_contains(flags_after("mousemove 150 195 click 1"), "--time 3");
    quit();
}

TEST(a_changed_file_is_reloaded_and_a_broken_one_is_not)
{
    write_text("a.lua", "world:lit(false):box{color = require('paint')}");
    write_text("paint.lua", "return {1, 0, 0}");
    open_on("a.lua");
    wait_for_color(mr_rgba(255, 0, 0, 255));
    write_text("paint.lua", "return {0, 0, 1}");
    wait_for_color(mr_rgba(0, 0, 255, 255));

    write_text("a.lua", "box{");
    wait_for_title("last good model");
    assert_contains(read_file("messages", NULL), "a.lua:1: error");
    flags_after("key s");
    marrow_image saved = read_png("a-1.png");
    assert_color(pixel_at(&saved, 100, 100), 0, 0, 255, 255);

    write_text("new", "world:lit(false):box{color = {0, 1, 0}}");
    run("mv new a.lua");
    wait_for_color(mr_rgba(0, 255, 0, 255));
    quit();
}

static void write_scene_archive(const char *color)
{
    const char *script = text_of("world:lit(false):box{color = {%s}}", color);
    write_archive("a.sarc", AS_SARC, &(given_member){"a.lua", script, strlen(script)}, 1);
}

TEST(a_member_is_reloaded_when_its_archive_changes)
{
    write_scene_archive("1, 0, 0");
    open_on("a.sarc/a.lua");
    wait_for_color(mr_rgba(255, 0, 0, 255));
    write_scene_archive("0, 0, 1");
    wait_for_color(mr_rgba(0, 0, 255, 255));
    quit();
}

TEST(a_missing_texture_is_taken_when_it_arrives)
{
    run("cp '%s'/octopus* . && mv octopus_arm.ctex away", source_path("samples"));
    open_on("octopus.cmdl");
    run("mv away octopus_arm.ctex");
    wait_until("grep -q reloaded messages");
    quit();
}

#endif
