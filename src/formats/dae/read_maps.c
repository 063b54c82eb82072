/* A <texture>: its sampler, and the image behind that. */
#include "base/path.h"
#include "formats/dae/reader.h"
#include "io/find.h"

static mr_bytes from_hex(mr_dae_reader *self, mr_element *element)
{
    static const char digits[] = "0123456789abcdef";
    const char *text = mr_dae_text(element);
    uint8_t *bytes = mr_alloc(self->import.arena, strlen(text) / 2 + 1, 1);
    size_t count = 0;
    for (; bytes && *text; text++) {
        const char *digit = strchr(digits, mr_lower(*text));
        if (digit) {
            bytes[count / 2] = (uint8_t)(bytes[count / 2] << 4 | (digit - digits));
            count++;
        } else if (!mr_is_space(*text)) {
            mr_error(self->context, mr_dae_at(self, element), "bad-image",
                     "the image's data is not hexadecimal; export the file again");
            return (mr_bytes){0};
        }
    }
    return (mr_bytes){bytes, count / 2};
}

static mr_bytes from_base64(mr_dae_reader *self, const mr_element *element, const char *text)
{
    mr_content content = {MR_CONTENT_BASE64};
    mr_content_parser parser = {self->context, self->import.arena, mr_dae_at(self, element)};
    return mr_content_add(&parser, &content, text, strlen(text)) && !content.broken
               ? (mr_bytes){content.items, content.count}
               : (mr_bytes){0};
}

static void *read_image(mr_dae_reader *self, mr_element *image)
{
    mr_element *from = mr_dae_child(self, image, "init_from"),
               *ref = mr_dae_child(self, from, "ref"),
               *hex = from ? mr_dae_child(self, from, "hex") : mr_dae_child(self, image, "data");
    const char *url = mr_dae_text(ref ? ref : from),
               *data = mr_starts_with(url, "data:") ? strstr(url, ";base64,") : NULL;
    mr_picture_source source = {.location = mr_dae_line(from ? from : image)};
    if (hex || data) {
        source.content =
            hex ? from_hex(self, hex) : from_base64(self, from, data + strlen(";base64,"));
        source.name = mr_dae_name_or_id(self, image);
    } else if (*url) {
        source.name = mr_percent_decoded(
            self->import.arena, url + (mr_starts_with(url, "file://") ? strlen("file://") : 0));
    }
    return source.content.size || (source.name && !hex && !data)
               ? mr_copy(self->scratch, &source, 1, sizeof source)
               : NULL;
}

void mr_dae_spare_images(mr_dae_reader *self)
{
    for (int at = 0; at < self->entry_count && mr_dae_goes_on(self); at++) {
        const mr_dae_entry *entry = &self->entries[at];
        const mr_picture_source *source =
            mr_same(entry->kind, MR_DAE_TAG) && mr_same(entry->text, "image")
                ? mr_dae_once(self, entry->element, read_image)
                : NULL;
        if (source && !source->content.size)
            mr_spare_named_file(self->context, self->scratch, self->model->path, source->name,
                                "textures");
    }
}

/* In 1.4 a sampler names a surface, which names the image. In 1.5 it names the image itself, and so
 * do the textures of exporters that have no samplers. */
static const char *image_behind(mr_dae_reader *self, const mr_dae_material *material,
                                mr_element *sampler, const char *name)
{
    mr_element *instance = mr_dae_child(self, sampler, "instance_image");
    if (instance)
        return mr_dae_attribute(instance, "url");
    name = sampler ? mr_dae_text(mr_dae_child(self, sampler, "source")) : name;
    mr_element *surface = mr_dae_child(self, mr_dae_parameter(self, material, name), "surface");
    return surface ? mr_dae_text(mr_dae_child(self, surface, "init_from")) : name;
}

static mr_wrap wrap_of(mr_dae_reader *self, mr_element *sampler, const mr_element *texture,
                       int axis)
{
    static const char *const words[] = {"CLAMP", "BORDER", "WRAP", "MIRROR", "NONE", NULL};
    static const mr_wrap wraps[] = {MR_WRAP_EDGE, MR_WRAP_BORDER, MR_WRAP_REPEAT, MR_WRAP_MIRROR,
                                    MR_WRAP_BORDER};
    mr_element *stated = mr_dae_child(self, sampler, axis ? "wrap_t" : "wrap_s");
    mr_wrap wrap = wraps[mr_dae_choice(self, stated, mr_dae_text(stated), words, 2)];
    if (wrap != MR_WRAP_REPEAT)
        return wrap;
    if (!mr_dae_flag(mr_dae_extra(self, texture, axis ? "wrapV" : "wrapU"), true))
        return MR_WRAP_EDGE;
    return mr_dae_flag(mr_dae_extra(self, texture, axis ? "mirrorV" : "mirrorU"), false)
               ? MR_WRAP_MIRROR
               : MR_WRAP_REPEAT;
}

static void read_sampler(mr_dae_reader *self, mr_element *sampler, const mr_element *texture,
                         mr_mapper *mapper)
{
    for (int axis = 0; axis < 2; axis++)
        mapper->wrap[axis] = wrap_of(self, sampler, texture, axis);
    if (mr_same(mr_dae_text(mr_dae_child(self, sampler, "magfilter")), "NEAREST"))
        mapper->magnify = MR_FILTER_NEAREST;
    mr_element *border = mr_dae_child(self, sampler, "border_color");
    const float *rgba = border ? mr_dae_floats(self, border, 4) : NULL;
    if (rgba)
        mapper->border = (mr_color){MR_CLAMP(rgba[0], 0, 1), MR_CLAMP(rgba[1], 0, 1),
                                    MR_CLAMP(rgba[2], 0, 1), MR_CLAMP(rgba[3], 0, 1)};
}

/* Maya's placement, which other exporters write too. */
static void read_placement(mr_dae_reader *self, const mr_element *texture, mr_pbr_texture *map)
{
    static const struct {
        const char *name;
        float idle;
    } settings[] = {{"repeatU", 1},        {"repeatV", 1},   {"offsetU", 0},
                    {"offsetV", 0},        {"rotateUV", 0},  {"rotateFrame", 0},
                    {"coverageU", 1},      {"coverageV", 1}, {"translateFrameU", 0},
                    {"translateFrameV", 0}};
    enum { READ = 4 };
    float n[MR_COUNT(settings)];
    for (int at = 0; at < MR_COUNT(settings); at++) {
        mr_element *setting = mr_dae_extra(self, texture, settings[at].name);
        n[at] = mr_dae_number(self, setting, settings[at].idle);
        if (setting && at >= READ && n[at] != settings[at].idle)
            mr_import_leaves_out(&self->import, mr_dae_line(setting),
                                 "apply it to the UVs before exporting", "the texture's <%s>",
                                 setting->name);
    }
    mr_place_map(&self->import, map, (float[2][3]){{n[0], 0, n[2]}, {0, n[1], n[3]}});
}

mr_pbr_texture mr_dae_read_map(mr_dae_reader *self, mr_dae_material *material, mr_map_role role,
                               mr_element *channel)
{
    mr_element *texture = mr_dae_child(self, channel, "texture");
    if (!texture)
        return (mr_pbr_texture){0};
    mr_dae_facts_of(self, texture)->is_accounted_for = true;
    const char *name = mr_dae_attribute(texture, "texture");
    /* A material of 1.5 may give the sampler another image, and leave the rest of it. */
    mr_element *parameter = mr_dae_parameter(self, material, name),
               *swap = mr_dae_child(self, parameter, "sampler_image"),
               *sampler = mr_dae_child(
                   self,
                   swap ? mr_dae_find(self, material->effect, MR_DAE_BINDING, name) : parameter,
                   "sampler2D");
    name = swap ? mr_dae_attribute(swap, "url") : image_behind(self, material, sampler, name);
    const mr_picture_source *source =
        mr_dae_once(self, mr_dae_resolve(self, texture, name, "image"), read_image);
    if (!source) {
        mr_dae_warn_of_reference(self, texture, *name ? name : mr_dae_attribute(texture, "texture"),
                                 "2D image");
        return (mr_pbr_texture){0};
    }
    mr_pbr_texture map = mr_map_of(*source);
    read_sampler(self, sampler, texture, &map.mapper);
    read_placement(self, texture, &map);
    if (role < MR_DRAWN_MAPS)
        material->uv_names[role] = mr_dae_attribute(texture, "texcoord");
    return map;
}
