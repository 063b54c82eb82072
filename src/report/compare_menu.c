/* Two sounds, two icons, or the other parts of two banners. */
#include <stdlib.h>

#include "image/picture.h"
#include "io/packing/packing.h"
#include "model/icon_words.h"
#include "report/difference.h"

static mr_advice describe_loop(const mr_sound *sound)
{
    mr_advice loop = {"does not loop"};
    if (sound->loops)
        snprintf(loop.text, sizeof loop.text, "loops from sample %zu to %zu", sound->loop_start,
                 sound->loop_end);
    return loop;
}

void mr_compare_sounds(marrow_difference *self, const mr_sound *a, const mr_sound *b,
                       double tolerance)
{
    if (a->rate != b->rate)
        mr_note_change(self, MR_IN_SOUND, "the rates are %d and %d Hz", a->rate, b->rate);
    if (a->channels != b->channels)
        mr_note_change(self, MR_IN_SOUND, "there are %d and %d channels", a->channels, b->channels);
    if (a->length != b->length)
        mr_note_change(self, MR_IN_SOUND, "the lengths are %zu and %zu samples", a->length,
                       b->length);
    if (!mr_same(describe_loop(a).text, describe_loop(b).text))
        mr_note_change(self, MR_IN_SOUND, "the first %s, and the second %s", describe_loop(a).text,
                       describe_loop(b).text);
    size_t count = a->channels == b->channels ? MR_MIN(mr_sample_count(a), mr_sample_count(b)) : 0,
           differing = 0;
    int largest = 0;
    for (size_t at = 0; at < count; at++) {
        int gap = abs(a->samples[at] - b->samples[at]);
        largest = MR_MAX(largest, gap);
        differing += gap > tolerance;
    }
    if (differing)
        mr_note_change(self, MR_IN_SOUND, "%zu of %zu samples differ, by up to %d of 65,535",
                       differing, count, largest);
}

/* A stream that is damaged stands for itself. */
static bool hold_same_model(mr_arena *arena, mr_bytes a, mr_bytes b)
{
    if (mr_bytes_are_equal(a, b))
        return true;
    mr_bytes first = mr_lz11_unpack(arena, a).content, second = mr_lz11_unpack(arena, b).content;
    bool is_same = first.bytes && second.bytes && mr_bytes_are_equal(first, second);
    mr_release_bytes(arena, first);
    mr_release_bytes(arena, second);
    return is_same;
}

void mr_compare_banners(marrow_difference *self, const marrow_model *first,
                        const marrow_model *second)
{
    const mr_banner_parts *a = first->banner, *b = second->banner;
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++) {
        bool was_compared = slot == a->opened && slot == b->opened;
        if (mr_is_filled(a, slot) != mr_is_filled(b, slot))
            mr_note_change(self, MR_IN_SLOTS, "only the %s fills slot %s",
                           mr_side_name(mr_is_filled(b, slot)), mr_slot_name(slot));
        else if (!was_compared &&
                 !hold_same_model(self->arena, a->slots[slot].content, b->slots[slot].content))
            mr_note_change(self, MR_IN_SLOTS,
                           "slot %s unpacks to other bytes; compare that model to see how",
                           mr_slot_name(slot));
    }
    if (first->sound && second->sound)
        mr_compare_sounds(self, first->sound, second->sound, 0);
    else if (first->sound || second->sound)
        mr_note_change(self, MR_IN_SOUND, "only the %s has a sound that can be read",
                       mr_side_name(second->sound != NULL));
    else if (!mr_bytes_are_equal(a->sound.content, b->sound.content))
        mr_note_change(self, MR_IN_SOUND, "neither can be read, and their bytes differ");
}

/* A language is passed over where it differs just as English does. */
static void compare_titles(marrow_difference *self, const mr_icon *a, const mr_icon *b,
                           marrow_title kind)
{
    const mr_title_text english[2] = {mr_title_of(a, MR_ENGLISH, kind),
                                      mr_title_of(b, MR_ENGLISH, kind)};
    for (int slot = 0; slot < MR_TITLE_SLOTS; slot++) {
        const mr_title_text own[2] = {mr_title_of(a, slot, kind), mr_title_of(b, slot, kind)};
        bool is_as_english = slot != MR_ENGLISH && mr_same(own[0].text, english[0].text) &&
                             mr_same(own[1].text, english[1].text);
        if (!is_as_english && !mr_same(own[0].text, own[1].text))
            mr_note_change(self, MR_IN_TITLES, "the %s in %s is \"%s\" and \"%s\"",
                           mr_title_noun(kind), mr_title_slot_name(slot).text, own[0].text,
                           own[1].text);
    }
}

static void compare_settings(marrow_difference *self, const mr_icon_settings *a,
                             const mr_icon_settings *b)
{
    uint32_t frames[2];
    memcpy(&frames[0], &a->banner_frame, sizeof *frames);
    memcpy(&frames[1], &b->banner_frame, sizeof *frames);
    const struct {
        const char *name;
        unsigned long long a, b;
    } numbers[] = {{"regions", a->regions, b->regions},
                   {"flags", a->flags, b->flags},
                   {"matchmaker ids", a->matchmaker_id, b->matchmaker_id},
                   {"matchmaker bit ids", a->matchmaker_bit_id, b->matchmaker_bit_id},
                   {"versions of the user agreement", a->eula_version, b->eula_version},
                   {"banner frames, as stored,", frames[0], frames[1]},
                   {"StreetPass ids", a->streetpass_id, b->streetpass_id}};
    for (int at = 0; at < MR_COUNT(numbers); at++)
        if (numbers[at].a != numbers[at].b)
            mr_note_change(self, MR_IN_SETTINGS, "the %s are 0x%llX and 0x%llX", numbers[at].name,
                           numbers[at].a, numbers[at].b);
    if (!mr_same_bytes(a->ratings, b->ratings, sizeof a->ratings))
        mr_note_change(self, MR_IN_SETTINGS, "the ratings are \"%s\" and \"%s\"",
                       mr_spell_ratings(a).text, mr_spell_ratings(b).text);
}

void mr_compare_icons(marrow_difference *self, const marrow_model *a, const marrow_model *b)
{
    for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS; kind++)
        compare_titles(self, a->icon, b->icon, kind);
    compare_settings(self, &a->icon->settings, &b->icon->settings);
    if (a->texture_count != b->texture_count)
        mr_note_change(self, MR_IN_PIXELS, "only the %s has pictures",
                       mr_side_name(b->texture_count > 0));
    for (int at = 0; at < MR_MIN(a->texture_count, b->texture_count); at++) {
        marrow_image first = mr_image_of_texture(self->arena, &a->textures[at]),
                     second = mr_image_of_texture(self->arena, &b->textures[at]);
        if (!first.pixels || !second.pixels)
            return;
        bool is_one_size = first.width == second.width && first.height == second.height;
        if (!is_one_size || mr_pixel_gap_of(&first, &second, self->tolerance, NULL).differing)
            mr_note_change(self, MR_IN_PIXELS, "the %s pictures differ", a->textures[at].name);
    }
}
