/* The numbers that can be animated, and the <channel>s that join curves to them. */
#include "formats/dae/reader.h"

mr_dae_track *mr_dae_new_track(mr_dae_reader *self, mr_dae_track_kind kind)
{
    return mr_copy(self->scratch, &(mr_dae_track){kind}, 1, sizeof(mr_dae_track));
}

void mr_dae_add_step(mr_dae_reader *self, mr_dae_track *track, const mr_element *element,
                     mr_dae_step_kind kind, const float *numbers, size_t count)
{
    size_t total = track->count + count;
    mr_dae_step *step = MR_NEW(self->scratch, mr_dae_step, 1);
    if (!step || count == 0 || !MR_RESERVE(self->scratch, track->rest, total) ||
        !MR_RESERVE(self->scratch, track->now, total))
        return;
    *step = (mr_dae_step){kind, track, track->count, count};
    memcpy(track->rest + track->count, numbers, count * sizeof *numbers);
    track->count = total;
    *(track->last_step ? &track->last_step->next : &track->first_step) = step;
    track->last_step = mr_dae_facts_of(self, element)->step = step;
}

void mr_dae_add_item(mr_dae_reader *self, mr_dae_track *track, int item)
{
    if (MR_APPEND(self->scratch, track->items, track->item_count))
        track->items[track->item_count - 1] = item;
}

/* A path is an id and then sids, with slashes between. It is cut up in place. */
static mr_element *follow_path(mr_dae_reader *self, mr_element *channel, char *path)
{
    char *sid = strchr(path, '/');
    if (sid)
        *sid++ = '\0';
    mr_element *found = sid ? mr_dae_resolve(self, channel, path, "node") : NULL;
    found = found ? found : mr_dae_resolve(self, channel, path, MR_DAE_ANY_ID);
    for (char *next = NULL; found && sid; sid = next) {
        next = strchr(sid, '/');
        if (next)
            *next++ = '\0';
        mr_element *scope = found;
        found = mr_dae_find_sid(self, scope, sid);
        /* The FBX exporter gives a node's visibility no sid. */
        if (!found && mr_same(sid, "visibility"))
            found = mr_dae_extra(self, mr_dae_child(self, scope, "extra"), sid);
    }
    return found;
}

/* Dots are common in ids, so the whole of a target is tried before a member is taken off it. */
static mr_element *find_target(mr_dae_reader *self, mr_element *channel, const char **member)
{
    const char *target = mr_dae_attribute(channel, "target"), *slash = strrchr(target, '/'),
               *last = slash ? slash : target,
               *cut = strchr(last, '(') ? strchr(last, '(') : strrchr(last, '.');
    mr_element *found = NULL;
    for (int round = 0; round < 1 + (cut != NULL) && !found; round++) {
        *member = round ? cut : target + strlen(target);
        char *path = mr_copy_text(self->scratch, target, (size_t)(*member - target));
        found = path ? follow_path(self, channel, path) : NULL;
        mr_release(self->scratch, path);
    }
    return found;
}

/* Which number ".X", "(2)" or "(3)(0)" selects; SIZE_MAX if it is none of those. */
static size_t number_called(const char *member, const mr_dae_step *step)
{
    static const char letters[] = "XYZWRGBASTPQUV";
    if (mr_same(member, ".ANGLE"))
        return step->kind == MR_DAE_SKEW ? 0 : 3;
    if (*member == '.') {
        const char *letter = member[1] && !member[2] ? strchr(letters, member[1]) : NULL;
        return letter ? (size_t)(letter - letters) % 4 : SIZE_MAX;
    }
    size_t number = 0;
    /* The column comes first, and a matrix is written by rows. */
    for (size_t weight = 1; *member && weight <= 4; weight *= 4) {
        char *end = NULL;
        size_t index = *member == '(' && mr_is_digit(member[1]) ? strtoul(member + 1, &end, 10) : 0;
        if (!end || *end != ')' || index >= step->count)
            return SIZE_MAX;
        number += weight * index;
        member = end + 1;
    }
    return *member ? SIZE_MAX : number;
}

static mr_dae_step *step_of(mr_dae_reader *self, mr_element *target)
{
    mr_element *owner = mr_dae_is(target, "float_array") ? target->parent->parent : target->parent;
    if (mr_dae_is(owner, "morph"))
        mr_dae_morph_weights(self, owner);
    return mr_dae_facts_of(self, target)->step;
}

/* A matrix's last row has no effect here, so it had better stay as it is. */
static bool moves_last_row(const mr_dae_channel *channel, const mr_dae_curve *curve)
{
    for (size_t at = 0; channel->step->kind == MR_DAE_MATRIX && at < curve->count * curve->width;
         at++) {
        size_t number = channel->first + at % curve->width;
        if (number >= 12 && fabsf(curve->values[at] - (float)(number == 15)) > 1e-3F)
            return true;
    }
    return false;
}

static void read_channel(mr_dae_reader *self, mr_dae_channel *channel)
{
    mr_element *element = channel->element;
    const char *member = "", *path = mr_dae_attribute(element, "target");
    const mr_dae_curve *curve =
        mr_dae_read_sampler(self, mr_dae_follow(self, element, "source", "sampler"));
    mr_element *target = find_target(self, element, &member);
    if (!target)
        mr_dae_warn_of_reference(self, element, path, MR_DAE_ANY_ID);
    if (!target || !curve)
        return;
    mr_dae_step *step = channel->step = step_of(self, target);
    if (!step) {
        mr_import_leaves_out(&self->import, mr_dae_line(element),
                             "only the scene's transforms, morph weights and visibility are played",
                             "the animation of \"%.200s\"", path);
        return;
    }
    bool is_angle = !*member && step->kind == MR_DAE_ROTATE && curve->width == 1;
    channel->first = is_angle ? 3 : number_called(member, step);
    if (channel->first >= step->count || curve->width > step->count - channel->first ||
        (!*member && !is_angle && curve->width != step->count)) {
        mr_import_leaves_out(
            &self->import, mr_dae_line(element), "export it again, baked",
            "the animation of \"%.200s\", whose keys of %zu number%s do not fit it,", path,
            curve->width, mr_plural(curve->width));
        return;
    }
    self->steps += curve->count * curve->width / 4;
    if (moves_last_row(channel, curve))
        mr_import_leaves_out(&self->import, mr_dae_line(element),
                             "write matrices by rows, and select a member by column and then row",
                             "the animation of the last row of \"%.200s\"", path);
    if (step->kind == MR_DAE_MATRIX && !step->keys)
        step->keys = MR_NEW(self->scratch, mr_dae_affine, 2);
    channel->curve = curve;
}

static void read_animation(mr_dae_reader *self, const mr_element *animation)
{
    for (mr_element *part = animation->first_child; part && mr_dae_goes_on(self);
         part = part->next) {
        if (mr_dae_is(part, "animation")) {
            read_animation(self, part);
        } else if (mr_dae_is(part, "channel") &&
                   MR_APPEND(self->scratch, self->channels, self->channel_count)) {
            self->channels[self->channel_count - 1].element = part;
            read_channel(self, &self->channels[self->channel_count - 1]);
        }
    }
}

void mr_dae_read_channels(mr_dae_reader *self)
{
    MR_DAE_EACH(library, self, self->root, "library_animations")
        read_animation(self, library);
}

static int channels_before(const mr_dae_reader *self, int number)
{
    int low = 0, high = self->channel_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (self->channels[middle].element->role < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

mr_range mr_dae_channels_in(const mr_dae_reader *self, const mr_element *element)
{
    int first = channels_before(self, element->role);
    return (mr_range){first,
                      channels_before(self, mr_dae_facts_of(self, element)->last + 1) - first};
}
