/* Finds elements by what the file calls them. Each element's descendants follow it in number, so
 * one sorted list answers a question about any part of the tree. */
#include "base/path.h"
#include "base/sort.h"
#include "formats/dae/reader.h"

#define CHILD_SID "#child" /* its place is the parent's */

enum { MOST_STEPS = 200000000 };

static bool enter(mr_dae_reader *self, mr_element *element, const char *kind, const char *text,
                  int place)
{
    mr_dae_entry *entry = *text ? MR_APPEND(self->scratch, self->entries, self->entry_count) : NULL;
    if (entry)
        *entry = (mr_dae_entry){kind, text, place, element};
    return entry || !*text;
}

static const char *binding_of(mr_element *element)
{
    return mr_dae_is(element, "instance_material")   ? mr_dae_attribute(element, "symbol")
           : mr_dae_is(element, "bind_vertex_input") ? mr_dae_attribute(element, "semantic")
           : mr_dae_is(element, "setparam")          ? mr_dae_attribute(element, "ref")
           : mr_dae_is(element, "newparam")          ? mr_dae_attribute(element, "sid")
                                                     : "";
}

bool mr_dae_index(mr_dae_reader *self, mr_element *element)
{
    int own = element->role = self->element_count;
    if (!MR_APPEND(self->scratch, self->facts, self->element_count))
        return false;
    bool is_tagged = self->foreign_depth || mr_dae_is(element->parent, "asset") ||
                     mr_dae_is(element, "image") || mr_dae_is(element, "bump") ||
                     mr_dae_is(element, "double_sided");
    /* Foreign lists are not parsed, so no reference may lead to them. */
    const char *id = self->foreign_depth ? "" : mr_dae_attribute(element, "id"),
               *sid = mr_dae_attribute(element, "sid");
    const char *morphed = mr_dae_is(element, "morph") && !self->foreign_depth
                              ? mr_dae_attribute(element, "source")
                              : "";
    return enter(self, element, element->name, id, own) &&
           enter(self, element, MR_DAE_MORPHED, morphed + (*morphed == '#'), own) &&
           enter(self, element, MR_DAE_ANY_ID, id, own) &&
           enter(self, element, MR_DAE_SID, sid, own) &&
           enter(self, element, CHILD_SID, sid, element->parent ? element->parent->role : 0) &&
           enter(self, element, MR_DAE_BINDING, binding_of(element), own) &&
           enter(self, element, MR_DAE_TAG, is_tagged ? element->name : "", own) &&
           enter(self, element, MR_DAE_NODE_NAME,
                 mr_dae_is(element, "node") ? mr_dae_attribute(element, "name") : "", own);
}

static int compare_keys(const mr_dae_entry *a, const mr_dae_entry *b)
{
    int order = a->kind == b->kind ? 0 : strcmp(a->kind, b->kind);
    order = order ? order : strcmp(a->text, b->text);
    return order ? order : a->place - b->place;
}

static int compare_entries(const void *first, const void *second)
{
    const mr_dae_entry *a = first, *b = second;
    int order = compare_keys(a, b);
    return order ? order : a->element->role - b->element->role;
}

void mr_dae_sort_index(mr_dae_reader *self)
{
    if (self->entry_count)
        mr_sort(self->entries, (size_t)self->entry_count, sizeof *self->entries, compare_entries);
}

static mr_element *find_between(const mr_dae_reader *self, mr_dae_entry wanted, int last)
{
    int low = 0, high = self->entry_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (compare_keys(&self->entries[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    wanted.place = last;
    return low < self->entry_count && compare_keys(&self->entries[low], &wanted) <= 0
               ? self->entries[low].element
               : NULL;
}

mr_element *mr_dae_find(const mr_dae_reader *self, const mr_element *scope, const char *kind,
                        const char *text)
{
    return scope ? find_between(self, (mr_dae_entry){kind, text, scope->role},
                                mr_dae_facts_of(self, scope)->last)
                 : NULL;
}

bool mr_dae_repeats(const mr_dae_reader *self, const mr_element *first, const char *kind,
                    const char *text)
{
    return find_between(self, (mr_dae_entry){kind, text, first->role + 1}, self->element_count) !=
           NULL;
}

mr_element *mr_dae_find_sid(const mr_dae_reader *self, const mr_element *scope, const char *sid)
{
    mr_element *child =
        scope ? find_between(self, (mr_dae_entry){CHILD_SID, sid, scope->role}, scope->role) : NULL;
    return child ? child : mr_dae_find(self, scope, MR_DAE_SID, sid);
}

mr_element *mr_dae_extra(const mr_dae_reader *self, const mr_element *scope, const char *name)
{
    return mr_dae_find(self, scope, MR_DAE_TAG, name);
}

mr_element *mr_dae_resolve(mr_dae_reader *self, const mr_element *referrer, const char *url,
                           const char *kind)
{
    const char *id = url + (*url == '#');
    if (!mr_dae_find(self, self->root, kind, id))
        id = strchr(id, '%') ? mr_percent_decoded(self->scratch, id) : NULL;
    mr_element *found = NULL;
    for (; id && referrer && !found; referrer = referrer->parent, self->steps++)
        found = mr_dae_find(self, referrer, kind, id);
    /* Some exporters write an empty twin ahead of the real one. */
    mr_element *twin =
        found && *kind != '#' && !found->first_child && !mr_dae_is(found, "node")
            ? find_between(self, (mr_dae_entry){kind, id, found->role + 1}, self->element_count)
            : NULL;
    return twin ? twin : found;
}

void mr_dae_warn_of_reference(mr_dae_reader *self, const mr_element *referrer, const char *url,
                              const char *kind)
{
    bool leaves = *url != '#' && strchr(url, '#');
    mr_warn(self->context, mr_dae_at(self, referrer), "unresolved-reference",
            "<%.100s> names \"%.200s\", but this file has no such %s, so it is left out; %s",
            referrer->name, url, *kind == '#' ? "element" : kind,
            leaves ? "export everything into one file"
                   : "correct the reference, or export the file again");
}

mr_element *mr_dae_follow(mr_dae_reader *self, mr_element *referrer, const char *attribute,
                          const char *kind)
{
    const char *url = mr_dae_attribute(referrer, attribute);
    mr_element *found = mr_dae_resolve(self, referrer, url, kind);
    if (referrer && !found)
        mr_dae_warn_of_reference(self, referrer, url, kind);
    return found;
}

static mr_element *first_from(mr_dae_reader *self, mr_element *element, const char *name)
{
    for (self->steps++; element && !mr_same(element->name, name); self->steps++)
        element = element->next;
    return element;
}

mr_element *mr_dae_child(mr_dae_reader *self, const mr_element *parent, const char *name)
{
    return first_from(self, parent ? parent->first_child : NULL, name);
}

mr_element *mr_dae_next(mr_dae_reader *self, const mr_element *element, const char *name)
{
    return mr_dae_goes_on(self) ? first_from(self, element->next, name) : NULL;
}

mr_element *mr_dae_input(mr_dae_reader *self, const mr_element *parent, const char *semantic)
{
    MR_DAE_EACH(input, self, parent, "input") {
        if (mr_same(mr_dae_attribute(input, "semantic"), semantic))
            return input;
    }
    return NULL;
}

bool mr_dae_goes_on(mr_dae_reader *self)
{
    if (self->steps > MOST_STEPS && !self->is_refused)
        mr_error(self->context, mr_model_place(self->model), "geometry-limit",
                 "following the file's references and holes takes more than the limit of 200 "
                 "million steps; export a part of it, as triangles");
    self->is_refused |= self->steps > MOST_STEPS || self->import.key_budget < 0;
    return !self->is_refused && mr_import_has_memory(&self->import);
}

void *mr_dae_once(mr_dae_reader *self, mr_element *element,
                  void *(*read)(mr_dae_reader *self, mr_element *element))
{
    mr_dae_facts *facts = element ? mr_dae_facts_of(self, element) : NULL;
    if (facts && !facts->was_read) {
        facts->was_read = true;
        facts->made = read(self, element);
    }
    return facts && mr_import_has_memory(&self->import) ? facts->made : NULL;
}
