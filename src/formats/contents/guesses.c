/* Some archives keep only a hash of each name. A guess that has the hash is taken for the name. */
#include "formats/contents/contents.h"

#include "base/names.h"
#include "base/path.h"
#include "base/text.h"
#include "io/member_names.h"
#include "io/wrappers.h"

/* The second line has what lies in a course of Mario Kart 7. */
static const char *const endings[] = {
    ".bcmdl",     ".bcres", ".bctex", ".bcskla", ".bcmata", ".bcanm", ".bclts",     ".bccam",
    ".bcenv",     ".kcl",   ".kmp",   ".div",    ".bclgt",  ".bcfog", "_map.bclim", "_map2.bclim",
    "_map.bcmdl", ".cgfx",  ".bch",   ".bclim",  ".sarc",   ".szs"};

/* Members may share their bytes, so the search gives up after this many times the archive's. */
enum { MOST_GROWTH = 32 };

typedef struct {
    marrow_context *quiet;
    mr_mount *mount;
    const char **names;
    int missing;
    mr_namer taken;
    uint64_t bytes_read;
} guesser;

static void try_stem(guesser *self, const char *stem)
{
    const mr_mount *mount = self->mount;
    for (int at = 0; at < MR_COUNT(endings) && stem; at++) {
        mr_name_part name;
        snprintf(name.text, sizeof name.text, "%s%s", stem, endings[at]);
        const uint32_t hash = mount->archive.kind->hash(&mount->archive, name.text);
        const int entry = mr_map_get(&mount->tree.by_hash, &hash, sizeof hash);
        const char *rest = name.text;
        /* It must lead to that member, and not to one that has a name like it. */
        if (entry == MR_NONE || self->names[mount->tree.entries[entry].member] ||
            !mr_is_safe_name(name.text) ||
            mr_follow_tree(&mount->tree, &mount->archive, &rest) != entry)
            continue;
        const char *kept = mr_copy_string(self->taken.arena, name.text);
        if (kept && mr_unique_name(&self->taken, kept) == kept) {
            self->names[mount->tree.entries[entry].member] = kept;
            self->missing--;
        }
    }
}

/* Only the console's own formats are read for it, and without their neighbours. */
static void try_models_in(guesser *self, int member)
{
    marrow_context *quiet = self->quiet;
    mr_input input;
    marrow_context_clear_messages(quiet);
    mr_begin(quiet);
    if (mr_input_open_member(&input, quiet, MR_IN_MEMORY, (mr_seat){self->mount, member})) {
        const mr_wrapper *wrapper = mr_wrapper_of(mr_head_of(&input), input.size, NULL);
        const uint64_t stated = wrapper ? wrapper->stated_size(mr_head_of(&input), input.size) : 0;
        self->bytes_read += MR_MIN(stated, MOST_GROWTH * input.size);
        const mr_codec *codec =
            mr_input_is_within_limit(&input) && mr_unwrap(&input) ? mr_recognise(&input) : NULL;
        self->bytes_read += input.size;
        marrow_model *model =
            codec && codec->read_neighbour ? mr_model_new(quiet, MR_IN_MEMORY) : NULL;
        if (model)
            codec->read(&input, model, NULL);
        for (int at = 0; model && at < model->submodel_count; at++)
            try_stem(self, model->submodels[at].name);
        if (codec && codec->read_neighbour)
            mr_finish(quiet, model ? model->arena : NULL, NULL);
        marrow_model_free(model);
        mr_input_close(&input);
    }
    if (mr_ran_out_of_memory(quiet))
        mr_arena_fail(self->taken.arena, MR_MEMORY_EXHAUSTED);
}

const char **mr_guess_names(marrow_context *quiet, mr_arena *arena, const char *path,
                            mr_mount *mount)
{
    const mr_archive *archive = &mount->archive;
    guesser self = {quiet, mount, NULL, (int)mount->tree.by_hash.count, {arena, true}};
    if (!self.missing || !(self.names = MR_NEW(arena, const char *, (size_t)archive->member_count)))
        return NULL;
    /* "course.sarc.lz" has two stems. */
    for (const char *stem = path;
         self.missing && stem && (stem == path || *mr_path_extension(stem));)
        try_stem(&self, stem = mr_path_stem(arena, stem));
    for (int at = 0; at < archive->member_count && self.missing; at++)
        if (mr_arena_state(arena) == MR_MEMORY_FINE &&
            self.bytes_read / MOST_GROWTH <= archive->extent.size)
            try_models_in(&self, at);
    return self.names;
}
