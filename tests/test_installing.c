/* What make install leaves, and the documents that come from the table of flags. */
#include "support.h"

TEST(the_library_exports_its_list_and_nothing_else)
{
    needs_posix("the shared library");
    const char *list = source_path("src/marrow.symbols");
    assert_runs(run("nm -D --defined-only '%s/.libs/libmarrow.so.1' | awk '{ print $3 }' | "
                    "LC_ALL=C sort | diff - '%s'",
                    BUILD_FOLDER, list));
    assert_runs(run("grep -v '^typedef' '%s' | grep -o 'marrow_[a-z_]*(' | tr -d '(' | LC_ALL=C "
                    "sort | diff - '%s'",
                    source_path("src/marrow.h"), list));
}

/* Their results would differ in the ports: see base/maths.h and base/sort.h. */
TEST(the_library_calls_nothing_that_varies_between_c_libraries)
{
    needs_posix("the shared library");
    const char *imports = run("nm -D -u '%s/.libs/libmarrow.so.1'", BUILD_FOLDER).out;
    assert_contains(imports, " fmod");
    write_text("imports", imports);
    ck_assert_str_eq(
        run("grep -E ' (a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|"
            "hypot|cbrt|erfc?|[lt]gamma|fmin|fmax|qsort(_r)?|rand|strcoll)[fl]?(@|$)' "
            "imports")
            .out,
        "");
}

#ifndef EMULATOR
TEST(a_program_is_built_against_the_installed_copy)
{
    needs_posix("make install");
    assert_runs(run("MAKEFLAGS= make -s -C '%s' install DESTDIR=\"$PWD/stage\"", BUILD_FOLDER));
    assert_runs(run("find stage -name marrow.1 -o -name marrow.fish -o -name _marrow -o -name "
                    "cmdl.xsd -o -name marrow.xml | wc -l | grep -x 5"));
    const char *finding =
        "export PKG_CONFIG_SYSROOT_DIR=$PWD/stage PKG_CONFIG_PATH=$(dirname $(find $PWD -name "
        "marrow.pc)) && "
        "samples=$(find stage -name samples) && export LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..";
    assert_runs(run("%s && " COMPILER
                    " -std=c99 -Wall -Wextra -pedantic -Werror $samples/example.c $(pkg-config "
                    "--cflags --libs marrow) && ./a.out $samples/octopus.cmdl a.png",
                    finding));
    ck_assert_int_eq(read_png("a.png").width, 320);
    outcome in_memory =
        run("%s && " COMPILER " -std=c99 -Wall -Wextra -pedantic -Werror $samples/in_memory.c "
            "$(pkg-config --cflags --libs marrow) && ./a.out",
            finding);
    assert_contains(in_memory.out, "0.5 0 0\n1.5 0 0\n0.5 1 0\nsail.cgfx: ");
    assert_contains(in_memory.out, "bytes that begin CGFX\n");
    ck_assert(in_memory.status == 0 && !exists("sail.cgfx"));
#ifdef HAVE_DRACO
    assert_runs(run("find stage -path '*/marrow/marrow-draco.so' | grep -q ."));
#endif
    /* The names that it asks for would be mangled without extern "C". */
    assert_runs(
        run("%s && c++ -x c++ -std=c++11 -Wall -Wextra -pedantic -Werror -c $samples/example.c "
            "$(pkg-config --cflags marrow) && nm example.o | grep -x ' *U marrow_render'",
            finding));
}

static outcome make_thumbnail(const char *path)
{
    return run("eval \"marrow $(sed -n 's/^Exec=\"[^\"]*\"//p' '%s/marrow.thumbnailer' | sed "
               "'s/%%s/96/; s/%%o/thumb.png/; s/%%i/%s/')\"",
               BUILD_FOLDER, path);
}

TEST(the_thumbnailer_draws_models_and_never_runs_a_script)
{
    needs_posix("the desktop's thumbnailer");
    write_text("trap.lua", "CGFX = 1 box{}");
    assert_contains(make_thumbnail("trap.lua").err, "[script-refused]");
    ck_assert(!exists("thumb.png"));
    write_text("lamp.cmdl", lamp());
    assert_runs(make_thumbnail("lamp.cmdl"));
    ck_assert_int_eq(read_png("thumb.png").height, 96);
}
#endif

TEST(the_file_types_are_accepted_by_the_desktop_s_database)
{
    assert_runs(run("mkdir -p mime/packages && marrow help mime >mime/packages/marrow.xml && "
                    "XDG_DATA_HOME=$PWD update-mime-database mime"));
    assert_contains(read_file("mime/globs2", NULL), "model/x-cgfx:*.bcmdl");
}

TEST(the_manual_page_is_clean_roff)
{
    outcome page = run("marrow help man | groff -man -ww -Tascii -P-cbou");
    ck_assert_str_eq(page.err, "");
    assert_contains(page.out, "--replace-texture NAME=FILE");
    assert_contains(page.out, "For render, view.");
}

static const struct {
    const char *line, *offered, *not_offered;
} completions[] = {
    {"marrow v", "validate", "render"},
    {"marrow render --sh", "--sheet", "--size"},
    {"marrow view --s", "--shading", "--sheet"},
    {"marrow render --shading w", "wire", "BONE"},
    {"marrow validate --format j", "junit", "dot"},
    {"marrow help f", "fish", "--"},
    {"marrow bannertool makes", "makesmdh", "lz11"},
    {"marrow bannertool makebanner --cg", "--cgfximage", "--audio"},
    {"marrow bannertool lz11 -i la", "lamp.cmdl", "--"},
    {"marrow convert la", "lamp.cmdl", "--"},
};

/* zsh completes only in its line editor, and lists only while no key is waiting. */
static const char zsh_driver[] =
    "zmodload zsh/zpty; zpty shell zsh -fi\n"
    "zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; print REA\"\"DY'\n"
    "zpty -r shell seen '*READY*'; zpty -wn shell \"$1\"$'\\t'; zpty -r shell first \"*$2*\"\n"
    "zpty -w shell $'\\025print FINI\"\"SHED'; zpty -r shell rest '*FINISHED*'\n"
    "zpty -d shell; print -r -- $first$rest\n";

TEST_EACH(each_shell_completes_commands_flags_choices_and_files, MR_COUNT(completions))
{
    const char *line = completions[_i].line;
    write_text("lamp.cmdl", "");
    write_text("driver", zsh_driver);
    assert_runs(run(
        "marrow help bash >for-bash && marrow help zsh >_marrow && marrow help fish >for-fish"));
    const outcome offers[] = {
        run("bash -c '. ./for-bash; COMP_WORDS=(%s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
            "_marrow; echo \"${COMPREPLY[@]}\"'",
            line),
        run("HOME=$PWD TERM=dumb timeout 20 zsh -f driver '%s' '%s'", line,
            completions[_i].offered),
        run("HOME=$PWD fish -c 'source for-fish; complete -C \"%s\"' | cut -f1", line)};
    for (int at = 0; at < MR_COUNT(offers); at++) {
        assert_contains(offers[at].out, completions[_i].offered);
        ck_assert_msg(!strstr(offers[at].out, completions[_i].not_offered), "shell %d: %.999s", at,
                      offers[at].out);
    }
}
