/* A program written against release 1.0 keeps working: see releases/README.md. */
#include "support.h"

#define RELEASE SOURCE_FOLDER "/tests/releases/1.0"
#define LIBRARY BUILD_FOLDER "/.libs"

/* NULL past the last. */
static char *next_line(char **rest)
{
    char *line = strsep(rest, "\n");
    return line && *line ? line : NULL;
}

/* Copies, so that no fault in the command can harm the fixtures. */
static void copy_fixtures(void)
{
    assert_runs(run("for part in files inputs scenes; do cp -R '%s'/$part .; done; chmod -R u+w .",
                    RELEASE));
}

static outcome build_and_run(const char *header_folder, const char *source, const char *arguments)
{
    needs_posix("the shared library");
    outcome result = run(COMPILER " -O0 -std=c11 -I'%s' '%s' -L'%s' -lmarrow -lm && "
                                  "LD_LIBRARY_PATH='%s' " RUNNER " ./a.out %s",
                         header_folder, source, LIBRARY, LIBRARY, arguments);
    assert_runs(result);
    return result;
}

/* ---- The library ---- */

TEST(every_function_of_release_1_0_is_exported)
{
    needs_posix("the shared library");
    const char *exported = run("nm -D --defined-only '%s/libmarrow.so.1'", LIBRARY).out;
    char *names = read_file(RELEASE "/functions.txt", NULL);
    int count = 0;
    for (const char *name; (name = next_line(&names)); count++)
        ck_assert_msg(strstr(exported, text_of(" T %s\n", name)), "%s is gone", name);
    ck_assert_int_eq(count, 149);
}

/* The compiler refuses a name that is not declared, and a second declaration of another type. */
TEST(every_declaration_of_release_1_0_agrees_with_the_header)
{
    assert_runs(run("{ echo '#include <marrow.h>'; sed 's/.*/enum { has_& = sizeof \\&& };/' "
                    "'%s/functions.txt'; awk '/^(MARROW_API|typedef .*marrow_)/ { on = !/enum/ } "
                    "on; /;/ { on = 0 }' '%s/programs/marrow.h'; } >both.c",
                    RELEASE, RELEASE));
    ck_assert_str_eq(run("grep -c ^MARROW_API both.c").out, "149\n");
    assert_runs(run(COMPILER " -std=c11 -Werror -fsyntax-only -I'%s' both.c", source_path("src")));
}

static const struct {
    const char *structure, *field, *type;
} fields[] = {
    {"marrow_message", "severity", "marrow_severity"},
    {"marrow_message", "code", "const char *"},
    {"marrow_message", "file", "const char *"},
    {"marrow_message", "line", "int"},
    {"marrow_message", "text", "const char *"},
    {"marrow_message", "repeats", "size_t"},
    {"marrow_message", "pointer", "const char *"},
    {"marrow_message", "subject", "const char *"},
    {"marrow_camera", "eye", "double *"},
    {"marrow_camera", "target", "double *"},
    {"marrow_camera", "up", "double *"},
    {"marrow_camera", "vertical_degrees", "double"},
    {"marrow_camera", "height", "double"},
    {"marrow_camera", "is_framed", "bool"},
    {"marrow_rule", "code", "const char *"},
    {"marrow_rule", "severity", "marrow_severity"},
    {"marrow_rule", "profile", "marrow_profile"},
    {"marrow_rule", "summary", "const char *"},
};

TEST(every_constant_and_field_of_release_1_0_keeps_its_value_and_place)
{
    const char *body = run("grep -o 'MARROW_[A-Z_]*' '%s/programs/marrow.h' | grep -vx -e MARROW_H "
                           "-e MARROW_API | sort -u | sed 's/.*/printf(\"& %%d\\\\n\", &);/'",
                           RELEASE)
                           .out;
    for (int at = 0; at < MR_COUNT(fields); at++)
        body = text_of("%s FIELD(%s, %s, %s);\n", body, fields[at].structure, fields[at].field,
                       fields[at].type);
    write_text("layout.c",
               text_of("#include <marrow.h>\n"
                       "#define FIELD(s, f, type) printf(#s \".\" #f \" %%zu %%zu\\n\", "
                       "offsetof(s, f), _Generic(((s *)0)->f, type: sizeof ((s *)0)->f))\n"
                       "int main(void) {\n%s}\n",
                       body));
    char *then = build_and_run(RELEASE "/programs", "layout.c", "").out;
    assert_contains(then, "\nMARROW_BAD_PATH 4\n");
    char *now = build_and_run(source_path("src"), "layout.c", "").out;
    for (const char *line; (line = next_line(&then));)
        ck_assert_str_eq(next_line(&now), line);
}

/* With the old header it is an old binary, and with today's it is old source. */
static const char *const header_folders[] = {RELEASE "/programs", SOURCE_FOLDER "/src"};

TEST_EACH(the_example_of_release_1_0_draws_its_picture, MR_COUNT(header_folders))
{
    const char *model = "'" RELEASE "/files/octopus-bcmdl/octopus.bcmdl'";
    outcome result = build_and_run(header_folders[_i], RELEASE "/programs/example.c",
                                   text_of("%s example.png", model));
    ck_assert_str_eq(result.err, "");
    assert_runs(run("marrow render %s --size 320x240 --orbit 30,15 -o command.png && "
                    "marrow diff example.png command.png",
                    model));
}

TEST(the_scene_in_c_of_release_1_0_gives_the_film_of_its_script)
{
    /* The whole film would take most of these tests' time. */
    write_text("short.c", replaced(read_file(RELEASE "/programs/balloons.c", NULL),
                                   "marrow_sequence_length(film) - 1", "3"));
    ck_assert_str_eq(build_and_run(RELEASE "/programs", "short.c", "c.apng").err, "");
    assert_runs(run("marrow render '%s/scenes/balloons.lua' --animate --fps 10 --frames 0:3 -o "
                    "lua.apng && cmp c.apng lua.apng",
                    RELEASE));
}

/* ---- The command ---- */

/* The line is read whole before --help is obeyed, so this needs no window for `view`. */
TEST(every_command_of_release_1_0_takes_its_flags)
{
    char *lines = read_file(RELEASE "/flags.txt", NULL);
    int count = 0;
    for (const char *line; (line = next_line(&lines)); count++) {
        assert_runs(run("marrow %s", line));
        ck_assert_int_eq(run("marrow %s --no-such-flag", line).status, 2);
    }
    ck_assert_int_eq(count, 6);
}

/* A line is a status, a message's code or a dash, and a shell command. */
TEST(every_command_line_of_release_1_0_ends_as_it_did)
{
    copy_fixtures();
    char *lines = read_file(RELEASE "/commands.txt", NULL);
    int count = 0;
    for (char *line; (line = next_line(&lines)); count++) {
        long status = strtol(strsep(&line, " "), NULL, 10);
        const char *code = strsep(&line, " ");
        outcome result = run("mkdir %d && cd %d && ln -s ../files ../scenes . || exit 99; "
                             "lamp=files/lamp-bcmdl/lamp.bcmdl kick=files/kick-cgfx/kick.cgfx; %s",
                             count, count, line);
        ck_assert_msg(result.status == status &&
                          (*code == '-' || strstr(result.err, text_of("[%s]", code))),
                      "%s: status %d: %.1500s", line, result.status, result.err);
    }
    ck_assert_int_gt(count, 50);
}

/* ---- Message codes ---- */

static bool can_be_ignored(const char *code)
{
    marrow_validation *validation = marrow_validation_new();
    bool is_known = marrow_validation_ignore(validation, code);
    marrow_validation_free(validation);
    return is_known;
}

TEST(every_rule_of_release_1_0_can_be_ignored)
{
    char *codes = read_file(RELEASE "/rule-codes.txt", NULL);
    int count = 0;
    for (const char *code; (code = next_line(&codes)); count++)
        ck_assert_msg(can_be_ignored(code), "%s must stay known, even if it is retired", code);
    ck_assert_int_eq(count, 129);
    assert_runs(
        run("marrow validate '%s/files/kick-cgfx' --ignore $(paste -sd, '%s/rule-codes.txt')",
            RELEASE, RELEASE));
}

TEST(every_other_code_of_release_1_0_is_raised_or_can_be_ignored)
{
    const char *words =
        run("grep -rhoE --include='*.[ch]' '\"[a-z0-9-]+\"' '%s'", source_path("src")).out;
    char *codes = read_file(RELEASE "/other-codes.txt", NULL);
    int count = 0;
    for (const char *code; (code = next_line(&codes)); count++)
        ck_assert_msg(strstr(words, text_of("\"%s\"", code)) || can_be_ignored(code),
                      "%s is no longer raised, so --ignore must know it", code);
    ck_assert_int_gt(count, 80);
}

/* ---- JSON ---- */

/* Makes a key of each path and type, such as ".bones[].name string". */
static void note_fields(json_t *value, const char *path, json_t *seen)
{
    static const char *const types[] = {
        [JSON_OBJECT] = "object",  [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "number", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",  [JSON_NULL] = "null"};
    json_object_set_new(seen, text_of("%s %s", path, types[json_typeof(value)]), json_true());
    const char *key = NULL;
    size_t at = 0;
    json_t *part = NULL;
    json_object_foreach(value, key, part)
        note_fields(part, text_of("%s.%s", path, key), seen);
    json_array_foreach(value, at, part)
        note_fields(part, text_of("%s[]", path), seen);
}

TEST(every_json_field_of_release_1_0_is_given_with_its_type)
{
    copy_fixtures();
    json_t *documents = parse_json(read_file(RELEASE "/fields.json", NULL)), *pinned = NULL;
    ck_assert_uint_eq(json_array_size(documents), 6);
    size_t index = 0;
    json_array_foreach(documents, index, pinned) {
        const char *arguments = json_string_value(json_at(pinned, "arguments"));
        json_t *seen = parse_json("{}"), *field = NULL;
        note_fields(parse_json(run("marrow %s --format json", arguments).out), "", seen);
        size_t at = 0;
        json_array_foreach(json_at(pinned, "fields"), at, field)
            ck_assert_msg(json_object_get(seen, json_string_value(field)), "%s: no %s", arguments,
                          json_string_value(field));
    }
}

/* ---- Scripts ---- */

/* Methods, settings and options are pinned by scenes/every-call.lua, which uses them all. */
TEST(every_lua_name_of_release_1_0_keeps_its_type)
{
    char *lines = read_file(RELEASE "/lua-names.txt", NULL);
    const char *script = "box{}\n";
    for (char *line; (line = next_line(&lines));) {
        const char *name = strsep(&line, " ");
        script =
            text_of("%sassert(type(%s) == '%s', '%s has changed')\n", script, name, line, name);
    }
    assert_contains(script, "type(bendjoint) == 'function'");
    write_text("names.lua", script);
    pose_of(load("names.lua"));
    assert_no_messages();
}
