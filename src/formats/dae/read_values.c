/* Single values of elements and attributes, and the messages that many parts share. */
#include "formats/dae/reader.h"

const char *mr_dae_attribute(mr_element *element, const char *name)
{
    const mr_xml_attribute *found = element ? mr_find_attribute(element, name) : NULL;
    return found ? found->value : "";
}

const char *mr_dae_text(mr_element *element)
{
    if (!element || element->content.kind != MR_CONTENT_TEXT || element->content.count == 0)
        return "";
    char *text = element->content.items;
    size_t length = 0;
    const char *first = mr_trim(text, &length);
    text[(size_t)(first - text) + length] = '\0';
    return first;
}

const char *mr_dae_label(mr_element *element)
{
    const char *name = mr_dae_attribute(element, "name");
    return *name ? name : mr_dae_attribute(element, "id");
}

const char *mr_dae_name(mr_dae_reader *self, mr_element *element)
{
    const char *name = mr_dae_attribute(element, "name");
    MR_DAE_EACH(extra, self, element, "extra") {
        mr_element *original = mr_dae_child(self, extra->first_child, "original");
        if (original && mr_same(mr_dae_attribute(original->parent, "profile"), "Marrow"))
            name = mr_dae_attribute(original, "text");
    }
    return *name ? mr_import_name(&self->import, mr_dae_line(element), name, strlen(name)) : NULL;
}

const char *mr_dae_name_or_id(mr_dae_reader *self, mr_element *element)
{
    const char *name = mr_dae_name(self, element), *id = mr_dae_attribute(element, "id");
    return name ? name : mr_import_name(&self->import, mr_dae_line(element), id, strlen(id));
}

size_t mr_dae_count(mr_dae_reader *self, mr_element *element, const char *name, size_t otherwise)
{
    const char *text = mr_dae_attribute(element, name);
    int value = 0;
    if (!*text || !mr_parse_one_int(&self->parser, element->line, name, text, &value))
        return otherwise;
    if (value < 0)
        mr_error(self->context, mr_dae_at(self, element), "bad-number",
                 "%s is %d, which is below 0; export the file again", name, value);
    return value < 0 ? otherwise : (size_t)value;
}

float mr_dae_number(mr_dae_reader *self, mr_element *element, float otherwise)
{
    if (*mr_dae_text(element))
        mr_parse_one_float(&self->parser, element->line, element->name, mr_dae_text(element),
                           &otherwise);
    return otherwise;
}

bool mr_dae_flag(mr_element *element, bool otherwise)
{
    const char *text = mr_dae_text(element);
    return *text ? !mr_same_ignoring_case(text, "false") && text[strspn(text, "0.,")] : otherwise;
}

int mr_dae_choice(mr_dae_reader *self, const mr_element *element, const char *word,
                  const char *const *words, int otherwise)
{
    for (int at = 0; words[at]; at++)
        if (mr_same_ignoring_case(word, words[at]))
            return at;
    if (*word)
        mr_warn(self->context, mr_dae_at(self, element), "unknown-value",
                "\"%.100s\" in <%s> is not read, and %s stands in; export the file without it",
                word, element->name, words[otherwise]);
    return otherwise;
}

const float *mr_dae_floats(mr_dae_reader *self, mr_element *element, size_t count)
{
    size_t found = element->content.kind == MR_CONTENT_FLOATS ? element->content.count : 0;
    if (found != count && !element->content.broken)
        mr_error(self->context, mr_dae_at(self, element), "wrong-count",
                 "<%s> has %zu number%s, and needs %zu; correct it, or export the file again",
                 element->name, found, mr_plural(found), count);
    return found == count ? element->content.items : NULL;
}

mat4s mr_dae_matrix(const float by_rows[16])
{
    mat4s matrix = glms_mat4_identity();
    for (int at = 0; at < 12; at++)
        matrix.raw[at % 4][at / 4] = by_rows[at];
    return matrix;
}

void mr_dae_lacks(mr_dae_reader *self, const mr_element *element, const char *part)
{
    mr_error(self->context, mr_dae_at(self, element), "bad-collada",
             "<%s> lacks %s; export the file again", element->name, part);
}

void mr_dae_pass_over(mr_dae_reader *self, mr_element *element)
{
    bool is_empty = !element->first_child && !element->attribute_count &&
                    (element->content.kind == MR_CONTENT_TEXT ? !*mr_dae_text(element)
                                                              : !element->content.count);
    if (is_empty || mr_dae_is(element, "asset") || mr_dae_is(element, "extra"))
        return;
    const char *owner = mr_dae_label(element->parent);
    mr_import_leaves_out(&self->import, mr_dae_line(element),
                         "if it matters, bake it into meshes, materials and keys before exporting",
                         "<%.100s>%s%.200s%s", element->name, *owner ? " of \"" : "", owner,
                         *owner ? "\"" : "");
}

void mr_dae_check_count(mr_dae_reader *self, mr_element *element, size_t found, const char *things)
{
    size_t stated = mr_dae_count(self, element, "count", found);
    if (stated != found)
        mr_warn(self->context, mr_dae_at(self, element), "stated-count",
                "<%s> counts %zu %s, but has %zu, which are read; if some are missing, export the "
                "file again",
                element->name, stated, things, found);
}
