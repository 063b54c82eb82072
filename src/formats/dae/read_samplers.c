/* A <sampler>: keys, and the ways between and beyond them. */
#include "formats/dae/reader.h"

static bool read_keys(mr_dae_reader *self, mr_element *sampler, mr_dae_curve *curve)
{
    mr_element *input = mr_dae_input(self, sampler, "INPUT"),
               *output = mr_dae_input(self, sampler, "OUTPUT");
    if (!input || !output)
        mr_dae_lacks(self, sampler, input ? "an OUTPUT" : "an INPUT");
    mr_dae_table *times = mr_dae_numbers_of(self, input), *values = mr_dae_numbers_of(self, output);
    if (!times || !values || times->count == 0)
        return false;
    size_t total = values->count * values->width;
    *curve = (mr_dae_curve){times->count, total / times->count, mr_dae_fit(self, times, 1),
                            values->numbers};
    if (total == 0 || total % times->count || curve->width % values->width) {
        mr_error(self->context, mr_dae_at(self, sampler), "wrong-count",
                 "<sampler> has %zu times, but %zu values; export the file again", times->count,
                 values->count);
        return false;
    }
    self->steps += curve->count;
    for (size_t at = 1; curve->times && at < curve->count; at++) {
        if (curve->times[at] >= curve->times[at - 1])
            continue;
        mr_error(self->context, mr_dae_at(self, times->element), "key-order",
                 "a key at %g seconds follows one at %g; put the keys in order", curve->times[at],
                 curve->times[at - 1]);
        return false;
    }
    return curve->times != NULL;
}

static void read_tangents(mr_dae_reader *self, mr_element *sampler, mr_dae_curve *curve)
{
    const mr_dae_table *in = mr_dae_numbers_of(self, mr_dae_input(self, sampler, "IN_TANGENT")),
                       *out = mr_dae_numbers_of(self, mr_dae_input(self, sampler, "OUT_TANGENT"));
    size_t values = curve->count * curve->width, total = in ? in->count * in->width : 0;
    if (!in || !out || total != out->count * out->width || (total != values && total != 2 * values))
        return;
    curve->tangents[0] = in->numbers;
    curve->tangents[1] = out->numbers;
    curve->tangent_width = total / values;
}

/* A list that stops short goes on as it ends. */
static const uint8_t *read_ways(mr_dae_reader *self, mr_element *sampler, const mr_dae_curve *curve)
{
    static const char *const words[] = {"LINEAR", "STEP", "BEZIER", "HERMITE", "CARDINAL", NULL};
    const mr_dae_table *names = mr_dae_words_of(self, mr_dae_input(self, sampler, "INTERPOLATION"));
    uint8_t *ways = MR_NEW(self->scratch, uint8_t, curve->count);
    const char *word = "";
    int way = MR_DAE_LINEAR;
    bool lacks_tangents = false;
    for (size_t at = 0; ways && names && at + 1 < curve->count; at++) {
        if (at < names->count && !mr_same(word, names->words[at * names->width])) {
            word = names->words[at * names->width];
            way = mr_dae_choice(self, names->element, word, words, MR_DAE_LINEAR);
        }
        bool lacks = way >= MR_DAE_BEZIER && !curve->tangent_width;
        ways[at] = (uint8_t)(lacks ? MR_DAE_LINEAR : MR_MIN(way, MR_DAE_HERMITE));
        lacks_tangents |= lacks;
    }
    if (lacks_tangents)
        mr_import_leaves_out(&self->import, mr_dae_line(sampler),
                             "they play as lines, so bake the animation if that shows",
                             "the curving of the keys of \"%.200s\", which lack their tangents,",
                             mr_dae_label(sampler));
    return ways;
}

/* Version 1.5 has attributes for it, and Maya's exporters have an <extra>. */
static mr_dae_beyond read_beyond(mr_dae_reader *self, mr_element *sampler, bool is_after)
{
    static const char *const words[] = {"CONSTANT",  "GRADIENT",  "CYCLE",  "CYCLE_RELATIVE",
                                        "OSCILLATE", "UNDEFINED", "LINEAR", NULL};
    const char *word = mr_dae_attribute(sampler, is_after ? "post_behavior" : "pre_behavior"),
               *extra = is_after ? "post_infinity" : "pre_infinity";
    const mr_element *input = mr_dae_resolve(
        self, sampler, mr_dae_attribute(mr_dae_input(self, sampler, "INPUT"), "source"), "source");
    word = *word ? word : mr_dae_text(mr_dae_extra(self, input, extra));
    word =
        *word
            ? word
            : mr_dae_text(mr_dae_extra(self, mr_dae_child(self, sampler->parent, "extra"), extra));
    return (mr_dae_beyond)(mr_dae_choice(self, sampler, word, words, 0) % (MR_DAE_OSCILLATE + 1));
}

static void *read_sampler(mr_dae_reader *self, mr_element *sampler)
{
    mr_dae_curve curve;
    if (!read_keys(self, sampler, &curve))
        return NULL;
    read_tangents(self, sampler, &curve);
    curve.ways = read_ways(self, sampler, &curve);
    for (int side = 0; side < 2; side++)
        curve.beyond[side] = read_beyond(self, sampler, side);
    return mr_copy(self->scratch, &curve, 1, sizeof curve);
}

const mr_dae_curve *mr_dae_read_sampler(mr_dae_reader *self, mr_element *sampler)
{
    return mr_dae_once(self, sampler, read_sampler);
}
