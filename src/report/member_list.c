/* An archive's members as text, or as the JSON of schemas/list.schema.json. */
#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/contents/contents.h"
#include "io/output.h"

/* The archive itself, as if it were a member. */
static marrow_member whole_of(const marrow_archive *archive)
{
    const mr_mount *mount = archive->mount;
    if (archive->top != MR_TOP_ENTRY)
        return (marrow_member){archive->path, .kind = "folder"};
    return (marrow_member){archive->path, .kind = mount->archive.kind->name, mount->packing,
                           .size = mount->stored_size, mount->archive.extent.size};
}

typedef struct {
    char text[64];
} label;

static label label_of(const marrow_member *member)
{
    label made;
    snprintf(made.text, sizeof made.text, "%s%s%s", member->kind ? member->kind : "-",
             member->packing ? " in " : "", member->packing ? member->packing : "");
    return made;
}

static void print_text(const marrow_archive *archive, FILE *stream)
{
    int size_width = (int)strlen("size"), kind_width = (int)strlen("kind"), unread = 0;
    for (int at = 0; at < archive->member_count; at++) {
        const marrow_member *member = &archive->members[at].shown;
        size_width = MR_MAX(size_width, snprintf(NULL, 0, "%" PRIu64, member->size));
        kind_width = MR_MAX(kind_width, (int)strlen(label_of(member).text));
        unread += (member->holds & MARROW_HOLDS_UNREAD_MODEL) != 0;
    }
    const marrow_member whole = whole_of(archive);
    mr_print_text(stream, archive->path);
    fprintf(stream, ": %s, %d member%s, %d model%s", label_of(&whole).text, archive->member_count,
            mr_plural((size_t)archive->member_count), archive->model_count,
            mr_plural((size_t)archive->model_count));
    if (unread)
        fprintf(stream, ", and %d in a form that Marrow does not read", unread);
    fprintf(stream, "\n%*s  %-*s  name\n", size_width, "size", kind_width, "kind");
    for (int at = 0; at < archive->member_count; at++) {
        const marrow_member *member = &archive->members[at].shown;
        fprintf(stream, "%*" PRIu64 "  %-*s  ", size_width, member->size, kind_width,
                label_of(member).text);
        mr_print_text(stream, member->name);
        if (member->stored_name) {
            fputs("  (stored as \"", stream);
            mr_print_text(stream, member->stored_name);
            fputs("\")", stream);
        }
        fputs(member->fault ? "  (cannot be read)\n" : "\n", stream);
    }
}

static json_t *describe_holdings(unsigned holds)
{
    /* In the order of the MARROW_HOLDS_ bits. */
    static const char *const words[] = {"models", "materials", "textures",    "tables",
                                        "clips",  "picture",   "script",      "sound",
                                        "icon",   "files",     "unread_model"};
    json_t *list = json_array();
    for (int at = 0; at < MR_COUNT(words); at++)
        if (holds >> at & 1)
            mr_json_append(&list, json_string(words[at]));
    return list;
}

static json_t *describe(const marrow_member *member)
{
    json_t *object = json_object();
    mr_json_set(&object, "path", mr_json_text(member->path));
    mr_json_set(&object, "kind", mr_json_text(member->kind));
    mr_json_set(&object, "packing", mr_json_text(member->packing));
    mr_json_set(&object, "size", json_integer((json_int_t)MR_MIN(member->size, INT64_MAX)));
    mr_json_set(&object, "unpacked_size",
                json_integer((json_int_t)MR_MIN(member->unpacked_size, INT64_MAX)));
    if (!member->name)
        return object;
    mr_json_set(&object, "name", mr_json_text(member->name));
    mr_json_set(&object, "stored_name", mr_json_text(member->stored_name));
    mr_json_set(&object, "parent",
                member->parent == MR_NONE ? json_null() : json_integer(member->parent));
    mr_json_set(&object, "holds", describe_holdings(member->holds));
    mr_json_set(&object, "fault", mr_json_text(member->fault));
    return object;
}

/* False if memory is short. */
static bool print_member(FILE *stream, const char *before, const marrow_member *member)
{
    json_t *object = describe(member);
    fputs(before, stream);
    const bool is_whole =
        object && (mr_json_print(object, stream, MR_JSON_STYLE) || ferror(stream));
    json_decref(object);
    return is_whole;
}

static bool print_json(const marrow_archive *archive, FILE *stream)
{
    const marrow_member whole = whole_of(archive);
    bool is_whole = print_member(stream, "{\"archive\": ", &whole);
    fputs(",\n \"members\": [", stream);
    for (int at = 0; at < archive->member_count && is_whole; at++)
        is_whole = print_member(stream, at ? ",\n  " : "\n  ", &archive->members[at].shown);
    fputs("]}\n", stream);
    return is_whole;
}

marrow_status marrow_archive_save_list(marrow_context *context, const marrow_archive *archive,
                                       marrow_list_format format, const char *path)
{
    mr_begin(context);
    if (format != MARROW_LIST_TEXT && format != MARROW_LIST_JSON)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "there is no list format %d; give one of marrow_list_format", (int)format);
    mr_output output;
    if (!mr_output_open(&output, context, path))
        return context->status;
    if (format == MARROW_LIST_TEXT) {
        print_text(archive, output.stream);
    } else if (!print_json(archive, output.stream)) {
        mr_output_abandon(&output);
        return mr_finish(context, NULL, path);
    }
    mr_output_commit(&output);
    if (archive->top == MR_TOP_ENTRY)
        mr_note_left_out(context, archive->path, archive->mount->archive.left_out);
    for (const mr_listed *at = archive->members; at < archive->members + archive->member_count;
         at++) {
        mr_note_left_out(context, at->shown.path, at->left_out);
        mr_report_member_fault(context, at);
    }
    return context->status;
}
