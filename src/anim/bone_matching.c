#include "anim/bone_matching.h"

#include "base/text.h"

enum { SEVERAL = -2, MOST_PREFIXES = 4, LONGEST_TYPED_NAME = 256 };

/* What a comparison passes over, besides punctuation. */
enum { WHOLE = 0, NAMESPACE = 1, NUMBER = 2 };

/* A name with every mark as '_', which is what COLLADA's exporters make of them. */
typedef struct {
    const char *text;
    size_t length, bare_from, unnumbered_length;
    bool is_ambiguous;
} spelling;

typedef struct {
    const marrow_model *model;
    mr_range bones;
    const int *partners;
    spelling *names; /* for each of the model's bones */
} skeleton;

static char respelled(char c)
{
    bool is_letter = mr_lower(c) >= 'a' && mr_lower(c) <= 'z';
    return (char)(is_letter || mr_is_digit(c) || (unsigned char)c >= 0x80 ? c : '_');
}

size_t mr_unnumbered_length(const char *name)
{
    size_t length = strlen(name);
    const char *mark = name + length - MR_MIN(length, 4);
    return length > 4 && strchr("._", *mark) && strspn(mark + 1, "0123456789") == 3 ? length - 4
                                                                                    : length;
}

static bool tells_a_side(const char *prefix, size_t length)
{
    char word[8] = "";
    memcpy(word, prefix, MR_MIN(length - 1, sizeof word - 1));
    return mr_same_ignoring_case(word, "l") || mr_same_ignoring_case(word, "r") ||
           mr_same_ignoring_case(word, "left") || mr_same_ignoring_case(word, "right");
}

/* Some programs drop the colon after Mixamo's namespace, so that one is known by its word. */
static size_t marked_namespace(const char *name, size_t length)
{
    static const char mixamo[] = "mixamorig";
    size_t end = length;
    while (end > 0 && name[end - 1] != ':' && name[end - 1] != '|')
        end--;
    const char *word = end ? NULL : strstr(name, mixamo);
    if (word) {
        word += strlen(mixamo);
        word += strspn(word, "0123456789");
        end = (size_t)(word - name) + (*word && respelled(*word) == '_');
    }
    return end && end < length && !tells_a_side(name, end) ? end : 0;
}

/* A namespace that has lost its colon shows only in that most joints start with it. Meshes and
 * armatures hang from the root, and do not count. */
static void find_shared_prefix(mr_arena *scratch, const skeleton *own)
{
    mr_map counts = {0};
    const char *best = "";
    size_t best_length = 0;
    int most = 1, joints = 0, end = own->bones.first + own->bones.count;
    for (int bone = own->bones.first; bone < end; bone++) {
        const spelling *name = &own->names[bone];
        int parent = own->model->bones[bone].parent;
        joints += parent != MR_NONE && own->model->bones[parent].parent != MR_NONE;
        for (size_t length = 2, seen = 0; length < name->length && seen < MOST_PREFIXES; length++) {
            if (name->text[length - 1] != '_')
                continue;
            int count = MR_MAX(mr_map_get(&counts, name->text, length), 0) + 1;
            mr_map_put(scratch, &counts, name->text, length, count);
            seen++;
            if (count > most || (count == most && best_length && length > best_length)) {
                best = name->text;
                best_length = length;
                most = count;
            }
        }
    }
    mr_map_release(scratch, &counts);
    if (!best_length || 2 * most <= joints || tells_a_side(best, best_length))
        return;
    for (spelling *name = own->names + own->bones.first; name < own->names + end; name++)
        if (!name->bare_from && name->length > best_length &&
            mr_same_bytes(name->text, best, best_length))
            name->bare_from = best_length;
}

/* It has no names if memory is short. */
static skeleton skeleton_of(mr_arena *scratch, const marrow_model *model, mr_range bones,
                            const int *partners)
{
    skeleton made = {model, bones, partners, MR_NEW(scratch, spelling, model->bone_count)};
    for (int bone = bones.first; made.names && bone < bones.first + bones.count; bone++) {
        const char *name = model->bones[bone].name;
        size_t length = strlen(name);
        char *text = mr_copy_string(scratch, name);
        if (!text)
            return (skeleton){model};
        for (char *at = text; *at; at++)
            *at = respelled(*at);
        made.names[bone] =
            (spelling){text, length, marked_namespace(name, length), mr_unnumbered_length(name)};
    }
    if (made.names)
        find_shared_prefix(scratch, &made);
    return made;
}

static mr_bytes key_of(const spelling *name, unsigned passed_over)
{
    size_t first = passed_over & NAMESPACE ? name->bare_from : 0,
           end = passed_over & NUMBER && name->unnumbered_length > first ? name->unnumbered_length
                                                                         : name->length;
    return (mr_bytes){(const uint8_t *)name->text + first, end - first};
}

static bool is_free(const skeleton *own, int bone)
{
    return (!own->partners || own->partners[bone] == MR_NONE) && !own->names[bone].is_ambiguous;
}

static bool is_numbered(const spelling *name)
{
    return name->unnumbered_length < name->length;
}

static mr_map index_free_bones(mr_arena *scratch, const skeleton *own, unsigned passed_over)
{
    mr_map index = {0};
    for (int bone = own->bones.first; bone < own->bones.first + own->bones.count; bone++) {
        mr_bytes key = key_of(&own->names[bone], passed_over);
        if (is_free(own, bone))
            mr_map_put(scratch, &index, key.bytes, key.size,
                       mr_map_get(&index, key.bytes, key.size) == MR_NONE ? bone : SEVERAL);
    }
    /* Where tail.001 has its namesake, the numbers count joints, and tail.002 is not "tail". */
    for (int bone = own->bones.first; bone < own->bones.first + own->bones.count; bone++) {
        const spelling *name = &own->names[bone];
        mr_bytes key = key_of(name, passed_over);
        const int other = mr_map_get(&index, key.bytes, key.size);
        if (passed_over & NUMBER && !is_free(own, bone) && is_numbered(name) && other >= 0 &&
            is_numbered(&own->names[other]))
            mr_map_put(scratch, &index, key.bytes, key.size, SEVERAL);
    }
    return index;
}

/* Bones that share a name, as in a file of several models, are paired in their order. */
static void pair_same_names(mr_arena *scratch, const mr_bone_pairs *pairs)
{
    int *next = MR_NEW(scratch, int, pairs->model->bone_count);
    mr_map first = {0};
    for (int at = pairs->among.count - 1; next && at >= 0; at--) {
        int bone = pairs->among.first + at;
        next[bone] = mr_map_get_name(&first, pairs->model->bones[bone].name);
        if (pairs->donor_bone[bone] == MR_NONE)
            mr_map_put_name(scratch, &first, pairs->model->bones[bone].name, bone);
    }
    for (int at = 0; next && at < pairs->donor->bone_count; at++) {
        const char *name = pairs->donor->bones[at].name;
        int bone = mr_map_get_name(&first, name);
        if (bone == MR_NONE || pairs->bone_of[at] != MR_NONE)
            continue;
        mr_pair_bones(pairs, at, bone);
        if (!mr_map_put_name(scratch, &first, name, next[bone]))
            return;
    }
}

static void pair_alike(marrow_context *context, mr_arena *scratch, const mr_bone_pairs *pairs,
                       const skeleton sides[2], const unsigned passed_over[2])
{
    mr_map theirs = index_free_bones(scratch, &sides[0], passed_over[0]),
           ours = index_free_bones(scratch, &sides[1], passed_over[1]);
    for (int at = 0; at < pairs->donor->bone_count; at++) {
        mr_bytes key = key_of(&sides[0].names[at], passed_over[0]);
        int bone = is_free(&sides[0], at) ? mr_map_get(&ours, key.bytes, key.size) : MR_NONE;
        if (bone == MR_NONE)
            continue;
        if (bone != SEVERAL && mr_map_get(&theirs, key.bytes, key.size) == at) {
            mr_pair_bones(pairs, at, bone);
            continue;
        }
        sides[0].names[at].is_ambiguous = true;
        mr_warn(context, mr_model_place(pairs->donor), "ambiguous-bone",
                "bone \"%s\" is paired with none, since several of %s bones are \"%.*s\" but for a "
                "namespace, a number or punctuation; pair it in a bone map",
                pairs->donor->bones[at].name, bone == SEVERAL ? "the model's" : "this file's",
                (int)MR_MIN(key.size, 100), (const char *)key.bytes);
    }
    mr_map_release(scratch, &theirs);
    mr_map_release(scratch, &ours);
}

void mr_pair_by_names(marrow_context *context, mr_arena *scratch, const mr_bone_pairs *pairs)
{
    /* Only one side loses its number, since Bone.001 and Bone.002 are not the same bone. */
    static const unsigned numbers[][2] = {{WHOLE, WHOLE}, {NUMBER, WHOLE}, {WHOLE, NUMBER}};
    pair_same_names(scratch, pairs);
    const skeleton sides[] = {
        skeleton_of(scratch, pairs->donor, (mr_range){0, pairs->donor->bone_count}, pairs->bone_of),
        skeleton_of(scratch, pairs->model, pairs->among, pairs->donor_bone)};
    for (int at = 0; sides[0].names && sides[1].names && at < MR_COUNT(numbers); at++)
        for (unsigned spaces = 0; spaces < 4 && mr_arena_state(scratch) == MR_MEMORY_FINE; spaces++)
            pair_alike(context, scratch, pairs, sides,
                       (const unsigned[]){numbers[at][0] | (spaces & NAMESPACE),
                                          numbers[at][1] | (spaces >> 1 & NAMESPACE)});
}

static int *new_unpaired(mr_arena *arena, int count)
{
    int *partners = MR_NEW(arena, int, count);
    for (int at = 0; partners && at < count; at++)
        partners[at] = MR_NONE;
    return partners;
}

mr_bone_pairs mr_no_bone_pairs(mr_arena *arena, const marrow_model *model, mr_range among,
                               const marrow_model *donor)
{
    int *bone_of = new_unpaired(arena, donor->bone_count),
        *donor_bone = bone_of ? new_unpaired(arena, model->bone_count) : NULL;
    return (mr_bone_pairs){model, donor, among, donor_bone ? bone_of : NULL, donor_bone};
}

mr_bone_index mr_index_bones(mr_arena *scratch, const marrow_model *model, mr_range among)
{
    mr_bone_index index = {{0}};
    for (int bone = among.first + among.count - 1; bone >= among.first; bone--)
        mr_map_put_name(scratch, &index.exact, model->bones[bone].name, bone);
    skeleton own = skeleton_of(scratch, model, among, NULL);
    if (own.names)
        index.bare = index_free_bones(scratch, &own, NAMESPACE);
    return index;
}

int mr_bone_called(const mr_bone_index *index, const char *name, size_t length)
{
    char text[LONGEST_TYPED_NAME] = "";
    int bone = mr_map_get(&index->exact, name, length);
    if (bone != MR_NONE || length >= sizeof text)
        return bone;
    memcpy(text, name, length);
    size_t first = marked_namespace(text, length);
    if (strcspn(text, " \t,=>") < first) /* more than one name, and so no namespace */
        return MR_NONE;
    for (char *at = text; *at; at++)
        *at = respelled(*at);
    return MR_MAX(mr_map_get(&index->bare, text + first, length - first), MR_NONE);
}
