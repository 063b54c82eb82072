#include "support.h"

static bool has_type(json_t *value, json_t *type)
{
    static const char *const names[] = {"object", "array",   "string",  "integer",
                                        "number", "boolean", "boolean", "null"};
    for (size_t at = 0; at < json_array_size(type); at++)
        if (has_type(value, json_array_get(type, at)))
            return true;
    const char *name = json_string_value(type);
    return name && (mr_same(name, names[json_typeof(value)]) ||
                    (mr_same(name, "number") && json_is_number(value)));
}

/* The keywords that say what is there. Stricter than the schema, it allows no undescribed field. */
static void assert_described(json_t *value, json_t *schema, json_t *root, const char *where)
{
    ck_assert_msg(schema, "%s is not in the schema", where);
    const char *link = json_string_value(json_object_get(schema, "$ref")), *key = NULL;
    if (link)
        schema = json_at(root, replaced_everywhere(link + 2, "/", "."));
    json_t *type = json_object_get(schema, "type"), *item = NULL;
    ck_assert_msg(!type || has_type(value, type), "%s has the wrong type", where);
    size_t at = 0;
    bool listed = !json_object_get(schema, "enum");
    json_array_foreach(json_object_get(schema, "enum"), at, item)
        listed |= json_equal(item, value);
    ck_assert_msg(listed, "%s has a value that is not listed", where);
    json_array_foreach(json_object_get(schema, "required"), at, item)
        ck_assert_msg(json_is_null(value) || json_object_get(value, json_string_value(item)),
                      "%s lacks %s", where, json_string_value(item));
    json_array_foreach(value, at, item)
        assert_described(item, json_object_get(schema, "items"), root, where);
    json_object_foreach(value, key, item)
        assert_described(item, json_object_get(json_object_get(schema, "properties"), key), root,
                         key);
}

json_t *described_by(const char *name, const char *text)
{
    json_t *schema =
        parse_json(read_file(source_path(text_of("schemas/%s.schema.json", name)), NULL));
    json_t *value = parse_json(text);
    assert_described(value, schema, schema, name);
    return value;
}
