/* A curve's keys, as 7100 and later store them and as 6100 does. */
#include "formats/fbx/curves.h"

#define USUAL_WEIGHT (1.0F / 3)

enum { DATA_WORDS = 4, FIRST_WITH_BITS_IN_TEXT = 7200, WEIGHT_STEPS = 10000 };

static void take_attribute(uint32_t flags, const uint32_t words[DATA_WORDS], mr_fbx_key *key)
{
    key->flags = flags;
    memcpy(key->data, words, sizeof key->data);
    for (int at = 0; at < MR_COUNT(key->data); at++)
        key->data[at] = isfinite(key->data[at]) ? key->data[at] : 0;
    key->out_weight =
        flags & MR_FBX_HAS_OUT_WEIGHT ? (float)(words[2] & 0xFFFF) / WEIGHT_STEPS : USUAL_WEIGHT;
    key->in_weight =
        flags & MR_FBX_HAS_IN_WEIGHT ? (float)(words[2] >> 16) / WEIGHT_STEPS : USUAL_WEIGHT;
}

static bool read_arrays(const mr_fbx_file *file, const mr_fbx_record *record, mr_fbx_curve *curve)
{
    enum { TIMES, VALUES, RUNS, FLAGS, DATA, ARRAYS };
    bool has_bits = file->is_binary || file->version >= FIRST_WITH_BITS_IN_TEXT;
    const mr_fbx_array arrays[ARRAYS] = {
        mr_fbx_read_array(file, mr_fbx_child(record, "KeyTime"), MR_FBX_DOUBLES),
        mr_fbx_read_array(file, mr_fbx_child(record, "KeyValueFloat"), MR_FBX_FLOATS),
        mr_fbx_read_array(file, mr_fbx_child(record, "KeyAttrRefCount"), MR_FBX_INTEGERS),
        mr_fbx_read_array(file, mr_fbx_child(record, "KeyAttrFlags"), MR_FBX_INTEGERS),
        mr_fbx_read_array(file, mr_fbx_child(record, "KeyAttrDataFloat"),
                          has_bits ? MR_FBX_BITS : MR_FBX_FLOATS)};
    uint32_t count = arrays[TIMES].count, runs = MR_MIN(arrays[RUNS].count, arrays[FLAGS].count);
    bool is_even = arrays[VALUES].count == count ||
                   mr_fbx_fault(file, record->location, "a curve has %u times but %u values", count,
                                arrays[VALUES].count);
    curve->keys = is_even ? MR_NEW(file->import->scratch, mr_fbx_key, count) : NULL;
    for (uint32_t run = 0, used = 0; curve->keys && (uint32_t)curve->count < count; used++) {
        for (; run + 1 < runs && used >= arrays[RUNS].indices[run]; run++)
            used = 0;
        uint32_t words[DATA_WORDS] = {0};
        if (run < arrays[DATA].count / DATA_WORDS)
            memcpy(words, arrays[DATA].indices + (size_t)run * DATA_WORDS, sizeof words);
        mr_fbx_key *key = &curve->keys[curve->count];
        *key =
            (mr_fbx_key){arrays[TIMES].doubles[curve->count], arrays[VALUES].floats[curve->count]};
        take_attribute(runs ? arrays[FLAGS].indices[run] : MR_FBX_LINEAR, words, key);
        curve->count++;
    }
    for (int at = 0; at < ARRAYS; at++)
        mr_release(file->import->scratch, arrays[at].block);
    return is_even;
}

typedef struct {
    mr_fbx_array numbers;
    double version; /* older lists lack some fields */
    uint32_t at;    /* it may run past the end, which reads as zeros */
} key_list;

static double next_number(key_list *list)
{
    return list->at++ < list->numbers.count ? list->numbers.doubles[list->at - 1] : 0;
}

static bool take_weights(key_list *list, mr_fbx_key *key)
{
    double letter = next_number(list);
    if (letter == 'a' || letter == 'r')
        key->out_weight = (float)next_number(list);
    if (letter == 'a' || letter == 'l')
        key->in_weight = (float)next_number(list);
    return letter == 'a' || letter == 'r' || letter == 'l' || letter == 'n' || letter == 'c';
}

static bool take_cubic(key_list *list, mr_fbx_key *key)
{
    double tangents = next_number(list);
    int weights = tangents == 'a' && list->version < 4005 ? 0 : 1;
    key->flags = MR_FBX_CUBIC | MR_FBX_TIME_INDEPENDENT | MR_FBX_NO_OVERSHOOT;
    if (tangents == 's' || tangents == 'b') {
        key->flags = MR_FBX_CUBIC | MR_FBX_USER_TANGENTS;
        key->data[0] = (float)next_number(list);
        key->data[1] = (float)next_number(list);
        weights = list->version >= 4004;
    } else if (tangents == 'p' || tangents == 'q') {
        list->at += 2;
        weights += list->version >= 4005;
    } else if (tangents == 'd' || tangents == 't') {
        list->at += tangents == 'd' ? 1 : 3;
        weights = tangents == 'd';
    } else if (tangents != 'a') {
        return false;
    }
    while (weights > 0 && take_weights(list, key))
        weights--;
    return weights == 0;
}

static bool read_list(const mr_fbx_file *file, const mr_fbx_record *record, double version,
                      mr_fbx_curve *curve)
{
    key_list list = {mr_fbx_read_array(file, record, MR_FBX_DOUBLES), version};
    bool is_even = true;
    while (is_even && list.at < list.numbers.count &&
           MR_APPEND(file->import->scratch, curve->keys, curve->count)) {
        mr_fbx_key *key = &curve->keys[curve->count - 1];
        key->time = next_number(&list);
        key->value = (float)next_number(&list);
        key->out_weight = key->in_weight = USUAL_WEIGHT;
        double letter = next_number(&list);
        key->flags = MR_FBX_LINEAR;
        if (letter == 'C')
            key->flags = MR_FBX_CONSTANT |
                         (version >= 4004 && next_number(&list) == 'n' ? MR_FBX_HOLDS_NEXT : 0);
        is_even = (letter == 'L' || letter == 'C' || (letter == 'U' && take_cubic(&list, key))) &&
                  list.at <= list.numbers.count;
    }
    mr_release(file->import->scratch, list.numbers.block);
    if (!is_even)
        mr_import_leaves_out(file->import, record->location,
                             "export the file again, as FBX 2011 or later",
                             "a curve whose key %d is in no known form", curve->count);
    return is_even;
}

static mr_fbx_beyond read_beyond(const mr_fbx_file *file, const mr_fbx_record *record)
{
    double type = mr_fbx_number(file, mr_fbx_child(record, "Type"), 'C');
    bool is_known = type == 'K' || type == 'R' || type == 'M' || type == 'A';
    return (mr_fbx_beyond){(char)(is_known ? type : 'C'),
                           floor(mr_fbx_number(file, mr_fbx_child(record, "Repetition"), -1))};
}

mr_fbx_curve *mr_fbx_read_curve(const mr_fbx *fbx, const mr_fbx_record *record)
{
    const mr_fbx_file *file = &fbx->file;
    const mr_fbx_record *list = mr_fbx_child(record, "Key");
    mr_fbx_curve curve = {.before = read_beyond(file, mr_fbx_child(record, "Pre-Extrapolation")),
                          .after = read_beyond(file, mr_fbx_child(record, "Post-Extrapolation")),
                          .ticks_a_second = fbx->ticks_a_second,
                          .lowest = INFINITY,
                          .highest = -INFINITY};
    if (!(list ? read_list(file, list, mr_fbx_number(file, mr_fbx_child(record, "KeyVer"), 4005),
                           &curve)
               : read_arrays(file, record, &curve)) ||
        !curve.count)
        return NULL;
    for (mr_fbx_key *key = curve.keys; key < curve.keys + curve.count; key++) {
        if (key > curve.keys && key->time < key[-1].time) {
            mr_error(fbx->import->context, mr_place_at(fbx->import->model, record->location),
                     "key-order",
                     "key %d of a curve comes before the one that precedes it; export "
                     "the file again",
                     (int)(key - curve.keys) + 1);
            return NULL;
        }
        key->out_weight = MR_CLAMP(key->out_weight, 0, 1);
        key->in_weight = MR_CLAMP(key->in_weight, 0, 1);
        curve.lowest = MR_MIN(curve.lowest, key->value);
        curve.highest = MR_MAX(curve.highest, key->value);
    }
    mr_fbx_set_slopes(&curve, fbx->exporter == MR_FBX_BY_MAYA ? 0.05 : 0);
    /* Most curves of a baked clip never change. */
    if (curve.lowest == curve.highest && !curve.has_slopes && curve.count > 2) {
        const mr_fbx_key ends[] = {curve.keys[0], curve.keys[curve.count - 1]};
        mr_release(fbx->import->scratch, curve.keys);
        curve.keys = mr_copy(fbx->import->scratch, ends, 1, sizeof ends);
        curve.count = MR_COUNT(ends);
    }
    return !curve.keys ? NULL : mr_copy(fbx->import->scratch, &curve, 1, sizeof curve);
}
