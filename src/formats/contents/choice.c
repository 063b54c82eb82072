/* The member that an archive stands for. */
#include "formats/contents/contents.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/xml/xml.h"

enum { NOT_CHOSEN = MARROW_HOLDS_FILES | MARROW_HOLDS_UNREAD_MODEL | MARROW_HOLDS_SCRIPT };

static int member_entry(const mr_mount *mount, const char *name)
{
    const int entry = mr_follow_tree(&mount->tree, &mount->archive, &name);
    return entry != MR_NONE && !*name && mount->tree.entries[entry].member != MR_NONE ? entry
                                                                                      : MR_NONE;
}

/* ---- The manifest of COLLADA's .zae ---- */

int mr_manifest_entry(const mr_mount *mount, int top)
{
    const bool is_zip = top == MR_TOP_ENTRY && mr_same(mount->archive.kind->name, "ZIP");
    return is_zip ? member_entry(mount, "manifest.xml") : MR_NONE;
}

typedef struct {
    mr_arena *arena;
    char *root;
} manifest;

static bool on_opened(void *user, mr_element *element)
{
    (void)user;
    (void)element;
    return true;
}

static mr_xml_verdict on_closed(void *user, mr_element *element)
{
    manifest *self = user;
    if (!mr_same(element->name, "dae_root"))
        return MR_XML_DISCARD;
    const char *text = mr_take_text(element);
    const char *before_fragment = mr_copy_text(self->arena, text, strcspn(text, "#"));
    size_t length = 0;
    text = mr_trim(before_fragment ? before_fragment : "", &length);
    const char *uri = mr_copy_text(self->arena, text, length);
    self->root = uri ? mr_percent_decoded(self->arena, uri) : NULL;
    return MR_XML_STOP;
}

int mr_read_manifest(marrow_context *quiet, const marrow_archive *archive)
{
    mr_mount *mount = archive->mount;
    const mr_seat seat = {mount,
                          mount->tree.entries[mr_manifest_entry(mount, archive->top)].member};
    manifest self = {mr_scratch_of(archive->arena)};
    mr_input input;
    if (self.arena && mr_input_open_member(&input, quiet, archive->path, seat)) {
        mr_parse_xml(&input, &(mr_content_parser){quiet, self.arena, {archive->path, 1}},
                     &(mr_xml_handler){&self, on_opened, on_closed});
        mr_input_close(&input);
    }
    if (mr_ran_out_of_memory(quiet))
        mr_arena_fail(archive->arena, MR_MEMORY_EXHAUSTED);
    const int entry = self.root ? member_entry(mount, self.root) : MR_NONE;
    mr_arena_free(self.arena);
    for (int at = 0; at < archive->member_count; at++) {
        const mr_listed *member = &archive->members[at];
        if (member->entry == entry && member->shown.parent == MR_NONE)
            return member->shown.holds & MARROW_HOLDS_MODELS ? at : MR_NONE;
    }
    return MR_NONE;
}

/* ---- Choosing ---- */

typedef struct {
    const marrow_member *first;
    int count;
    mr_advice names; /* of the first few */
} selection;

static selection those_holding(const marrow_archive *archive, unsigned holds)
{
    selection found = {0};
    for (int at = 0; at < archive->member_count; at++) {
        const marrow_member *member = &archive->members[at].shown;
        if (!(member->holds & holds))
            continue;
        found.first = found.first ? found.first : member;
        if (found.count++ < MR_MOST_MODELS_NAMED)
            mr_add_to_list(&found.names, member->name);
    }
    return found;
}

const marrow_member *marrow_archive_model(const marrow_archive *archive)
{
    return archive->named_model != MR_NONE ? &archive->members[archive->named_model].shown
           : archive->model_count == 1     ? those_holding(archive, MARROW_HOLDS_MODELS).first
                                           : NULL;
}

/* The choice might have been another if all could be read. */
static void warn_of_the_unread(marrow_context *context, const marrow_archive *archive,
                               const marrow_member *chosen)
{
    for (int at = 0; at < archive->member_count; at++) {
        const marrow_member *member = &archive->members[at].shown;
        if (member->fault && !mr_same(member->path, chosen ? chosen->path : ""))
            mr_warn(context, (mr_place){member->path}, "unread-member", "this is passed over: %s",
                    member->fault);
    }
    const selection unread = those_holding(archive, MARROW_HOLDS_UNREAD_MODEL);
    if (unread.count)
        mr_warn(context, (mr_place){archive->path}, "unread-member",
                "%d member%s in a form that Marrow does not read, such as %s (%s); use a tool that "
                "is made for the game",
                unread.count, unread.count == 1 ? " is" : "s are", unread.first->name,
                unread.first->kind);
}

static const marrow_member *choose(marrow_context *context, const marrow_archive *archive)
{
    const mr_place place = {archive->path};
    const marrow_member *chosen = marrow_archive_model(archive);
    /* Without a model it may hold one file of clips, say, or one picture. */
    const selection found =
        those_holding(archive, archive->model_count ? MARROW_HOLDS_MODELS : ~(unsigned)NOT_CHOSEN);
    chosen = chosen ? chosen : found.count == 1 ? found.first : NULL;
    if (chosen || !found.count)
        warn_of_the_unread(context, archive, chosen);
    if (!chosen && found.count)
        mr_fail(context, MARROW_BAD_ARGUMENT, place, "several-members",
                "the archive holds %s: %s%s; put one of those after its path and a slash, or list "
                "its members",
                archive->model_count ? "several models" : "no model, but several other files",
                found.names.text, found.count > MR_MOST_MODELS_NAMED ? " and more" : "");
    else if (!chosen)
        mr_error(context, place, "no-model",
                 "the archive holds no model that Marrow reads; list its members");
    return chosen;
}

const char *mr_choose_member(marrow_context *context, mr_arena *arena, const char *path,
                             mr_mount *mount, const char **wanted)
{
    if (!mr_check_mount(context, mount, path))
        return NULL;
    const char *rest = *wanted;
    const int entry = rest ? mr_follow_tree(&mount->tree, &mount->archive, &rest) : MR_NONE;
    if (entry != MR_NONE && mount->tree.entries[entry].member != MR_NONE) {
        const char *named = mr_format(arena, "%s/%s", path, *wanted);
        *wanted = NULL;
        return named;
    }
    marrow_archive *archive =
        mr_walk_archive(context, path, mount, MR_TOP_ENTRY, MR_WALK_TO_CHOOSE);
    const marrow_member *chosen = archive ? choose(context, archive) : NULL;
    const char *copy = chosen ? mr_copy_string(arena, chosen->path) : NULL;
    marrow_archive_free(archive);
    return copy;
}
