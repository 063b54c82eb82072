/* Paths and names as Windows has them. The shell is the host's, so '' keeps a backslash. */
#include "archive_builders.h"
#include "support.h"

#include "os/windows/win32.h"

/* Such as Z:\tmp\folder. */
static char *current_folder(void)
{
    wchar_t wide[MAX_PATH];
    char *text = zeroed(MAX_PATH, 3);
    ck_assert(GetCurrentDirectoryW(MAX_PATH, wide) &&
              WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, 3 * MAX_PATH, NULL, NULL));
    return text;
}

static char *listing_of(const char *folder)
{
    return run("cd '%s' && find . -type f ! -name .out ! -name .err | cut -c3- | LC_ALL=C sort | "
               "tr '\\n' '|'",
               folder)
        .out;
}

static void write_lamps(const char *names)
{
    write_text("lamp", lamp());
    assert_runs(run("for name in %s; do mkdir -p \"$(dirname \"$name\")\" && cp lamp \"$name\"; "
                    "done; rm lamp",
                    names));
}

/* The files that a batch takes, in order. */
static char *inputs_of(const char *words)
{
    outcome result = run("marrow validate %s --format json", words);
    ck_assert_msg(result.status == 0, "%.1000s%.1000s", result.out, result.err);
    char *paths = text_of("%s", "");
    json_t *files = json_at(parse_json(result.out), "files");
    for (size_t at = 0; at < json_array_size(files); at++)
        paths =
            text_of("%s%s|", paths, json_string_value(json_at(json_array_get(files, at), "path")));
    return paths;
}

TEST(each_kind_of_root_goes_to_the_system_in_its_long_form)
{
    static const struct {
        const char *path;
        size_t root;
        const wchar_t *native;
    } cases[] = {{"C:/a/./b//c.png", 3, L"\\\\?\\C:\\a\\b\\c.png"},
                 {"c:/", 3, L"\\\\?\\c:\\"},
                 {"C:/../a", 3, L"\\\\?\\C:\\a"},
                 {"//server/share/a", 15, L"\\\\?\\UNC\\server\\share\\a"},
                 {"//server/share", 14, L"\\\\?\\UNC\\server\\share\\"},
                 {"//?/Volume{1}/a", 14, L"\\\\?\\Volume{1}\\a"},
                 {"nul", 0, L"\\\\.\\NUL"}};
    for (int at = 0; at < MR_COUNT(cases); at++) {
        os_native_path native;
        ck_assert_uint_eq(os_root_length(cases[at].path), cases[at].root);
        ck_assert_msg(os_to_native(cases[at].path, &native) &&
                          wcscmp(native.text, cases[at].native) == 0,
                      "%s", cases[at].path);
    }
    os_native_path stream;
    ck_assert(!os_to_native("C:/a.png::$DATA", &stream));
    char root[OS_LONGEST_PATH];
    ck_assert_str_eq(os_split_root("\\\\?\\UNC\\server\\share\\a\\b", root), "a\\b");
    ck_assert_str_eq(root, "//server/share/");
    ck_assert_str_eq(os_split_root("/D:/a", root), "a");
    ck_assert_str_eq(root, "D:/");
    ck_assert_ptr_null(os_split_root("D:a", root));
}

TEST(a_file_is_found_however_its_path_is_typed)
{
    write_lamps("模型/é.cmdl");
    const char *here = current_folder(), *plain = replaced_everywhere(here, "\\", "/");
    ck_assert_str_eq(
        inputs_of(
            text_of("'模型\\é.cmdl' '.\\模型\\..\\模型\\É.CMDL' '%s\\模型\\é.cmdl' "
                    "'\\\\?\\%s\\模型\\é.cmdl' '%.2s模型\\é.cmdl' '%s\\模型\\é.cmdl' '模型\\' "
                    "'模型\"' \"'模型'\"",
                    here, here, here, here + 2)),
        text_of("模型/é.cmdl|./模型/../模型/É.CMDL|%s/模型/é.cmdl|%s/模型/é.cmdl|%s/模型/é.cmdl|"
                "%s/模型/é.cmdl|模型/é.cmdl|模型/é.cmdl|模型/é.cmdl|",
                plain, plain, plain, plain + 2));
}

TEST(backslashes_part_the_paths_in_flags_and_stay_in_other_values)
{
    write_flag("in/flag.bcmdl", PURE_RED);
    write_flag("in/blue.bcmdl", PURE_BLUE);
    assert_runs(
        run("marrow convert 'in\\blue.bcmdl' -o 'new\\textures\\' && "
            "marrow convert 'in\\flag.bcmdl' -o 'new\\{name}.glb' "
            "--replace-texture 'cloth=new\\textures\\cloth.png' && "
            "marrow bannertool makesmdh -s 'a\\b 骨' -l l -p p -i 'new\\textures\\cloth.png' "
            "-o 'new\\icon.smdh'"));
    ck_assert_str_eq(listing_of("new"), "flag.glb|icon.smdh|textures/cloth.png|");
    ck_assert_uint_eq(color_of_flag("new/flag.glb"), PURE_BLUE);
    ck_assert_mem_eq(read_file("new/icon.smdh", NULL) + 8, L"a\\b 骨", sizeof L"a\\b 骨");
}

/* This is what Windows makes of -o "my pictures\" --size 8. */
TEST(a_backslash_that_hides_a_closing_quote_is_named_as_the_cause)
{
    write_lamps("lamp.cmdl");
    const outcome result = run("marrow render lamp.cmdl -o 'my pictures\" --size 8'");
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "no backslash before a closing quote");
}

TEST(a_path_may_be_longer_than_260_characters)
{
    const char *folder = repeated(text_of("%s/", repeated("長", 60)), 6);
    write_lamps("lamp.cmdl");
    assert_runs(run("marrow convert lamp.cmdl -o '%slamp.gltf'", folder));
    assert_runs(run("marrow diff lamp.cmdl '%slamp.gltf'", folder));
    ck_assert_str_eq(listing_of(folder), "lamp.bin|lamp.gltf|");
}

TEST(a_path_with_backslashes_leads_into_archives)
{
    const char *model = lamp();
    const mr_bytes inner =
        built_archive(AS_SARC, &(given_member){"a/lamp.cmdl", model, strlen(model)}, 1);
    write_archive("outer.zip", AS_ZIP, &(given_member){"b/inner.sarc", inner.bytes, inner.size}, 1);
    ck_assert_str_eq(inputs_of("'OUTER.zip\\b\\inner.sarc\\a\\lamp.cmdl'"),
                     "OUTER.zip/b/inner.sarc/a/lamp.cmdl|");
    assert_contains(run("marrow tree 'outer.zip\\what?'").err, "has no such member");
}

TEST(wildcards_are_expanded_in_order_and_in_folders_too)
{
    write_lamps(
        "b.cmdl A.CMDL É.cmdl .hidden.cmdl c.cmdl2 x1/m.cmdl x2/m.cmdl x3/n.cmdl x10/m.cmdl");
    ck_assert_str_eq(inputs_of("'*.cmdl'"), "A.CMDL|b.cmdl|É.cmdl|");
    ck_assert_str_eq(inputs_of("'X?\\m.cmdl' 'é*' '?.*2'"), "x1/m.cmdl|x2/m.cmdl|É.cmdl|c.cmdl2|");
    ck_assert_str_eq(inputs_of("'x1*\\*.*' '*3\\'"), "x1/m.cmdl|x10/m.cmdl|x3/n.cmdl|");
    outcome result = run("marrow render '*.glb'");
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "*.glb: error: cannot read it: No file matches it");
}

TEST(lists_are_read_as_editors_and_shells_save_them)
{
    write_lamps("'a b/é.cmdl'");
    static const wchar_t wide[] = L"\xFEFF"
                                  L"a b\\é.cmdl  \r\n\r\n";
    write_bytes("powershell.txt", wide, sizeof wide - sizeof *wide);
    write_text("notepad.txt", "\xEF\xBB\xBF\"a b\\é.cmdl\"\r\n");
    ck_assert_str_eq(inputs_of("--files-from powershell.txt --files-from - <notepad.txt"),
                     repeated("a b/é.cmdl|", 2));
    write_text("ansi.txt", "a b\\\xE9.cmdl\r\n");
    outcome result = run("marrow validate --files-from ansi.txt");
    ck_assert_int_eq(result.status, 2);
    assert_contains(text_of("%s%s", result.out, result.err), "The name is not UTF-8");
}

TEST_EACH(a_name_that_windows_forbids_is_refused_with_the_reason, 7)
{
    static const char *const cases[][2] = {{"new/aux.png", "for devices"},
                                           {"COM1/a.png", "for devices"},
                                           {"new/Lpt² .a.png", "for devices"},
                                           {"new./a.png", "end in a dot or a space"},
                                           {"new /a.png", "end in a dot or a space"},
                                           {"lamp.cmdl:a.png", "none of <>:\"|?*"},
                                           {"new/a|b.png", "none of <>:\"|?*"}};
    write_lamps("lamp.cmdl");
    outcome result = run("marrow render lamp.cmdl --size 8 -o '%s'", cases[_i][0]);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, cases[_i][1]);
    ck_assert_str_eq(run("ls").out, "lamp.cmdl\n");
}

TEST(nul_takes_an_output_and_con_is_no_input)
{
    write_lamps("lamp.cmdl");
    assert_runs(run("marrow render lamp.cmdl --size 8 -o NUL && "
                    "marrow convert lamp.cmdl --output-format glb -o nul"));
    ck_assert_str_eq(listing_of("."), "lamp.cmdl|");
    assert_contains(run("marrow tree CON").err, "for devices");
}

TEST(members_get_names_that_windows_allows)
{
    const given_member members[] = {{"aux.png", "1", 1}, {"con/a?b.", "2", 1}, {"x.bin:y", "3", 1},
                                    {"É.bin", "4", 1},   {"é.bin", "5", 1},    {"..\\up", "6", 1},
                                    {"C:\\abs", "7", 1}, {"aux_.png", "8", 1}, {"console", "9", 1}};
    write_archive("a.sarc", AS_SARC, members, MR_COUNT(members));
    outcome result = run("marrow extract a.sarc -o out");
    assert_runs(result);
    assert_contains(result.err, "the archive calls this \"aux.png\"");
    ck_assert_str_eq(
        run("cd out && cat aux__2.png con_/a_b_ x.bin_y __/up C_/abs aux_.png console; "
            "cat [Éé]*.bin | fold -w1 | sort | tr -d '\\n'")
            .out,
        "123678945");
    assert_runs(run("marrow extract 'a.sarc\\aux.png' -o one"));
    ck_assert_str_eq(run("cat one/*").out, "1");
}

TEST(outputs_that_differ_only_in_case_are_kept_apart)
{
    write_lamps("a/Émile.cmdl b/éMILE.cmdl");
    assert_runs(run("marrow render 'a\\*' 'b\\*' --size 8 -o 'out\\'"));
    ck_assert_str_eq(listing_of("out"), "Émile.png|éMILE-2.png|");
}

TEST(an_input_is_spared_under_another_spelling)
{
    write_lamps("é.cmdl");
    outcome result =
        run("marrow convert é.cmdl --scale 2 -o '\\\\?\\%s\\É.CMDL'", current_folder());
    assert_contains(result.err, "[would-replace-input]");
    ck_assert_str_eq(read_file("é.cmdl", NULL), lamp());
}

static const char triangle[] =
    "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

static marrow_model *naming(const char *picture)
{
    write_text("model/a.obj", triangle);
    write_text("model/a.mtl", text_of("newmtl m\nmap_Kd %s\n", picture));
    marrow_context_clear_messages(context);
    return load("model/a.obj");
}

static bool was_read(const char *ending)
{
    const char *path = NULL;
    for (size_t at = 0; (path = marrow_context_file_read(context, at)); at++)
        if (mr_ends_with(path, ending) && exists(path))
            return true;
    return false;
}

TEST(a_model_names_files_only_under_its_own_folder)
{
    write_flag("flag.bcmdl", PURE_RED);
    assert_runs(run("marrow convert flag.bcmdl -o ./ && mkdir -p model/deep && "
                    "mv cloth.png out.png && cp out.png model/deep/In.png"));
    const char *const strangers[] = {"..\\out.png", text_of("%s\\out.png", current_folder()), "NUL",
                                     "CON"};
    for (int at = 0; at < MR_COUNT(strangers); at++) {
        naming(strangers[at]);
        ck_assert_msg(find_message("missing-texture"), "%s: %s", strangers[at], all_messages());
    }
    naming(text_of("%s\\MODEL\\deep\\in.PNG", current_folder()));
    assert_no_messages();
    ck_assert(was_read("/model/deep/In.png"));
}

static bool read_without_servers(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    ck_assert_msg(!mr_starts_with(path, "/") || !strstr(path, "server.invalid"), "%s", path);
    *bytes = mr_same(path, "a.obj")   ? triangle
             : mr_same(path, "a.mtl") ? "newmtl m\nmap_Kd \\\\server.invalid\\share\\a.png\n"
                                        "map_Ke //server.invalid/share/b.png\n"
                                      : NULL;
    *size = *bytes ? strlen(*bytes) : 0;
    return *bytes != NULL;
}

TEST(a_server_that_a_model_names_is_never_asked)
{
    marrow_context_set_reader(context, read_without_servers, NULL, NULL);
    load("a.obj");
    ck_assert_ptr_nonnull(find_message("missing-texture"));
}
