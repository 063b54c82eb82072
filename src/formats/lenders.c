#include "formats/lenders.h"

#include "base/path.h"
#include "io/find.h"

static bool holds_models(mr_survey survey)
{
    return survey.holds & MARROW_HOLDS_MODELS;
}

/* ---- Folders ---- */

mr_nearby *mr_hold_folder(mr_vicinity *around, const char *path)
{
    if (!path || !MR_RESERVE(around->scratch, around->held, (size_t)around->held_count + 1))
        return NULL;
    mr_nearby *folder = mr_open_nearby(around->context, path, around->codec);
    if (folder)
        around->held[around->held_count++] = folder;
    else
        mr_arena_fail(around->scratch, MR_MEMORY_EXHAUSTED);
    return folder;
}

mr_nearby *mr_folder_at(mr_vicinity *around, int level)
{
    for (int next = around->level_count; next <= level && next < MR_MOST_LEVELS; next++) {
        const char *inner = next ? around->levels[next - 1].path : around->model->path,
                   *name = mr_path_name(inner);
        if (!mr_has_folder(around->context, inner) || !*name || mr_same(name, ".") ||
            mr_same(name, "..") || (next && mr_same(inner, MR_STANDARD_STREAM)))
            return NULL;
        around->levels[next].name = name;
        around->levels[next].path = mr_path_folder(around->scratch, inner);
        around->levels[next].folder = mr_hold_folder(around, around->levels[next].path);
        if (!around->levels[next].folder)
            return NULL;
        around->level_count++;
    }
    return level < around->level_count ? around->levels[level].folder : NULL;
}

bool mr_enter_vicinity(mr_vicinity *around, marrow_context *context, marrow_model *model,
                       const mr_codec *codec)
{
    *around = (mr_vicinity){context, model, codec, mr_scratch_of(model->arena), .is_loose = true};
    const char *folder = around->scratch ? mr_path_folder(around->scratch, model->path) : NULL,
               *name = mr_path_name(model->path);
    if (folder && mr_has_folder(around->context, model->path))
        around->is_loose = !marrow_archive_kind(context, folder) &&
                           !(mr_is_numbered(name) && !name[strspn(name, "0123456789.")]);
    return folder != NULL;
}

void mr_leave_vicinity(mr_vicinity *around)
{
    for (int at = 0; at < around->held_count; at++)
        mr_close_nearby(around->held[at], around->model->arena);
    mr_arena_free(around->scratch);
}

static void add_lenders(mr_vicinity *around, mr_survey survey, mr_standing standing)
{
    for (const mr_offer *offer = survey.offers; offer; offer = offer->next)
        if (MR_APPEND(around->scratch, around->lenders, around->lender_count))
            around->lenders[around->lender_count - 1] = (mr_lender){offer, standing};
}

/* ---- Namesakes ---- */

static size_t stem_length(const char *name)
{
    return strcspn(name, ".");
}

static bool starts_with_stem(const char *name, const char *model, size_t length)
{
    for (size_t at = 0; at < length; at++)
        if (mr_lower(name[at]) != mr_lower(model[at]))
            return false;
    return length > 0;
}

/* As "fox.bctex", "fox_tex.bch" and "FoxAnim.szs" are after "fox.bch"; but not "foxglove.bch". */
static bool is_named_after(const char *name, const char *model)
{
    const size_t length = stem_length(model);
    return starts_with_stem(name, model, length) && !mr_is_digit(name[length]) &&
           !(name[length] >= 'a' && name[length] <= 'z') && !(name[length] & 0x80);
}

static bool share_a_stem(const char *a, const char *b)
{
    return stem_length(a) == stem_length(b) && starts_with_stem(a, b, stem_length(b));
}

/* One folder, and the model's place in it. */
typedef struct {
    mr_vicinity *around;
    mr_nearby *folder;
    const char *name;
    int place;
    int first, end; /* of the entries within reach */
} outlook;

static outlook outlook_from(mr_vicinity *around, mr_nearby *folder, const char *name)
{
    const int place = mr_nearby_place(folder, name), count = mr_nearby_count(folder),
              first = MR_MAX(MR_MIN(place - MR_REACH / 2, count - MR_REACH), 0);
    return (outlook){around, folder, name, place, first, MR_MIN(first + MR_REACH, count)};
}

/* The entries at 0, -1, 1, -2 and so on from the model's place; MR_NONE for one out of reach. */
static int entry_at_step(const outlook *view, int step)
{
    const int entry = view->place + (step % 2 ? -(step + 1) / 2 : step / 2);
    return entry >= view->first && entry < view->end ? entry : MR_NONE;
}

#define EACH_IN_REACH(entry, view)                                                                 \
    for (int step = 0, entry = 0; step <= 2 * ((view)->end - (view)->first); step++)               \
        if (((entry) = entry_at_step(view, step)) != MR_NONE)

static const char *name_at(const outlook *view, int entry)
{
    return mr_nearby_name(view->folder, entry);
}

static bool is_itself(const outlook *view, int entry)
{
    return mr_same_ignoring_case(name_at(view, entry), view->name);
}

static mr_survey survey(const outlook *view, int entry, bool may_be_pack)
{
    return is_itself(view, entry)
               ? (mr_survey){NULL, MARROW_HOLDS_MODELS}
               : mr_survey_entry(view->around->context, view->folder, entry, may_be_pack);
}

/* Whether it is named after a model with a longer stem than that. The names that begin alike lie
 * together, so each beginning of its own is looked up. */
static bool has_closer_namesake(const outlook *view, const char *name, size_t than)
{
    char stem[OS_LONGEST_PATH];
    for (size_t length = MR_MIN(stem_length(name), sizeof stem - 2); length > than; length--) {
        memcpy(stem, name, length);
        for (int has_dot = 0; has_dot < 2; has_dot++) {
            strcpy(stem + length, has_dot ? "." : "");
            if (!is_named_after(name, stem))
                break;
            const int first = mr_nearby_place(view->folder, stem),
                      end = MR_MIN(first + MR_REACH / 16, mr_nearby_count(view->folder));
            for (int at = first; at < end && share_a_stem(name_at(view, at), stem); at++)
                if (holds_models(survey(view, at, true)))
                    return true;
        }
    }
    return false;
}

static void gather_namesakes(const outlook *view)
{
    EACH_IN_REACH(entry, view) {
        const char *name = name_at(view, entry);
        const mr_survey found =
            is_named_after(name, view->name) ? survey(view, entry, true) : (mr_survey){0};
        if (found.offers && !holds_models(found) &&
            !has_closer_namesake(view, name, stem_length(view->name)))
            add_lenders(view->around, found, MR_ITS_OWN);
    }
}

void mr_gather_namesakes(mr_vicinity *around, mr_nearby *folder)
{
    const outlook view = outlook_from(around, folder, mr_path_name(around->model->path));
    const int first = around->lender_count;
    gather_namesakes(&view);
    int kept = first;
    for (int at = first; at < around->lender_count; at++)
        if (!mr_is_named_after_another(around, around->lenders[at].offer->path))
            around->lenders[kept++] = around->lenders[at];
    around->lender_count = kept;
}

bool mr_is_named_after_another(mr_vicinity *around, const char *path)
{
    mr_nearby *folder = mr_folder_at(around, 0);
    if (!folder)
        return false;
    const outlook view = outlook_from(around, folder, around->levels[0].name);
    const char *name = mr_path_name(path);
    return has_closer_namesake(&view, name,
                               is_named_after(name, view.name) ? stem_length(view.name) : 0);
}

/* Those that are named after no model. A numbered one can only be so beside a named model. */
static void gather_shared(const outlook *view)
{
    EACH_IN_REACH(entry, view) {
        const char *name = name_at(view, entry);
        if (is_named_after(name, view->name) ||
            (mr_is_numbered(name) && mr_is_numbered(view->name)))
            continue;
        const mr_survey found = survey(view, entry, false);
        if (found.offers && !holds_models(found) && !has_closer_namesake(view, name, 0))
            add_lenders(view->around, found, MR_SHARED);
    }
}

/* ---- Numbered entries ---- */

/* What the first entry that is a model or a lender holds, going in from one end. */
static unsigned holds_at_end(const outlook *view, int step)
{
    const int count = mr_nearby_numbered(view->folder);
    for (int taken = 0; taken < MR_MIN(count, MR_REACH / 2); taken++) {
        const mr_survey found = survey(view, step > 0 ? taken : count - 1 - taken, true);
        if (found.offers || holds_models(found))
            return found.holds;
    }
    return 0;
}

/* A model's files follow it, unless the archive begins with such files and ends with a model. */
static int step_to_own_files(const outlook *view)
{
    const unsigned first = holds_at_end(view, 1);
    return first && !(first & MARROW_HOLDS_MODELS) && holds_at_end(view, -1) & MARROW_HOLDS_MODELS
               ? -1
               : 1;
}

/* The entries from `first` up to a model, or to what cannot be read and so may be one. The parts of
 * the model's own entry are passed over. */
typedef struct {
    int first, step, count;
    int model; /* that ends it, or MR_NONE */
    bool has_lenders;
} run;

static run find_run(const outlook *view, int first, int step)
{
    run found = {first, step, 0, MR_NONE};
    for (int at = first;
         at >= 0 && at < mr_nearby_numbered(view->folder) && found.count < MR_REACH / 2;
         at += step, found.count++) {
        const bool is_part = share_a_stem(name_at(view, at), view->name);
        const mr_survey entry = is_part ? (mr_survey){0} : survey(view, at, true);
        if (holds_models(entry) || (entry.is_unreadable && !entry.offers)) {
            found.model = at;
            break;
        }
        found.has_lenders |= entry.offers != NULL;
    }
    return found;
}

static void add_run(const outlook *view, run entries, mr_standing standing)
{
    for (int at = 0; at < entries.count; at++) {
        const int entry = entries.first + at * entries.step;
        if (!share_a_stem(name_at(view, entry), view->name))
            add_lenders(view->around, survey(view, entry, true), standing);
    }
}

/* Only a model or the archive's end shows that no more of the model's files follow. */
static void warn_if_cut_short(const outlook *view, run own)
{
    const int next = own.first + own.count * own.step;
    if (next < 0 || next >= mr_nearby_numbered(view->folder) ||
        holds_models(survey(view, next, true)) ||
        !find_run(view, own.model == MR_NONE ? next : next + own.step, own.step).has_lenders)
        return;
    mr_warn(view->around->context, mr_model_place(view->around->model), "unread-neighbour",
            "no textures or clips are taken from entry %s on, since %s; if they are this model's, "
            "add their files",
            name_at(view, next),
            own.model == MR_NONE ? "that is too far away"
                                 : "that cannot be read and may be another model");
}

static void gather_numbered(const outlook *view)
{
    const int count = mr_nearby_numbered(view->folder), step = step_to_own_files(view);
    const run own = find_run(view, view->place, step), back = find_run(view, view->place, -step);
    if (!view->around->is_loose)
        warn_if_cut_short(view, own);
    /* Where models stand side by side, the files after the last may be for any of them. */
    add_run(view, own, back.model == MR_NONE || back.has_lenders ? MR_ITS_OWN : MR_SHARED);
    if (mr_same(mr_nearby_kind(view->folder), "pack")) {
        /* A pack is one thing, even if it has several models. */
        for (int at = 0; at < MR_MIN(count, MR_REACH); at++) {
            const int along = (at - own.first) * step;
            const mr_survey found = survey(view, at, true);
            if ((along < 0 || along >= own.count) && !holds_models(found))
                add_lenders(view->around, found, MR_SHARED);
        }
    } else if (back.model == MR_NONE) {
        add_run(view, back, MR_SHARED);
    } else {
        add_run(view, find_run(view, step > 0 ? 0 : count - 1, step), MR_SHARED_FROM_AFAR);
    }
}

/* ---- All together ---- */

/* Namesakes lie together, so the first entry out of reach tells of them. Any other file there might
 * have clips, which matters most to a skeleton that has none. */
static void tell_of_reach(const outlook *view)
{
    marrow_context *context = view->around->context;
    const marrow_model *model = view->around->model;
    const int count = mr_nearby_count(view->folder);
    if (view->around->is_loose || count <= MR_REACH || mr_is_numbered(view->name))
        return;
    if (view->end < count && is_named_after(name_at(view, view->end), view->name))
        mr_warn(context, mr_model_place(model), "unread-neighbour",
                "no textures or clips are taken from %s on, since that is too far away; if they "
                "are this model's, add their files",
                name_at(view, view->end));
    else if (model->bone_count > 1 && !model->clip_count && !view->around->lender_count)
        mr_note(context, mr_model_place(model), "far-neighbours",
                "clips are sought only in the %d nearest of the %d files here", MR_REACH, count);
}

/* Whether a level's folder is one entry among others that may go with it. */
static bool is_a_pack(const mr_vicinity *around, int level)
{
    const mr_nearby *folder = around->levels[level].folder;
    const char *kind = mr_nearby_kind(folder);
    if (mr_nearby_count(folder) > MR_REACH || mr_same(kind, "GARC"))
        return false;
    if (*kind && !mr_same(kind, "folder"))
        return true;
    /* Other programs extract a pack as a numbered folder of numbered files. */
    return level == 0 && !around->is_loose && mr_is_numbered(around->levels[0].name) &&
           mr_is_numbered(mr_path_name(around->levels[0].path));
}

void mr_gather_lenders(mr_vicinity *around)
{
    for (int level = 0; !around->has_lenders && mr_folder_at(around, level); level++) {
        const outlook view =
            outlook_from(around, around->levels[level].folder, around->levels[level].name);
        gather_namesakes(&view);
        if (mr_is_numbered(view.name) && view.place < mr_nearby_numbered(view.folder))
            gather_numbered(&view);
        if (level == 0) {
            gather_shared(&view);
            tell_of_reach(&view);
        }
        if (!is_a_pack(around, level))
            break;
    }
    around->has_lenders = true;
}

void mr_gather_strangers(mr_vicinity *around)
{
    mr_nearby *folder = mr_folder_at(around, 0);
    if (!folder)
        return;
    const outlook view = outlook_from(around, folder, around->levels[0].name);
    EACH_IN_REACH(entry, &view)
        add_lenders(around, survey(&view, entry, false), MR_ANOTHERS);
}
