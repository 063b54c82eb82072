/* Images, effects and materials. */
#include "base/path.h"
#include "base/text.h"
#include "formats/dae/writer.h"

static void print_sampler(const mr_dae_writer *self, const char *role, const mr_pbr_texture *use)
{
    static const char *const wraps[] = {"CLAMP", "BORDER", "WRAP", "MIRROR"};
    if (use->present)
        fprintf(self->stream,
                "<newparam sid=\"%s-surface\"><surface "
                "type=\"2D\"><init_from>image%d</init_from></surface></newparam>\n"
                "<newparam "
                "sid=\"%s-sampler\"><sampler2D><source>%s-surface</source><wrap_s>%s</"
                "wrap_s><wrap_t>%s</wrap_t>"
                "<magfilter>%s</magfilter></sampler2D></newparam>\n",
                role, use->mapper.texture.index, role, role, wraps[use->mapper.wrap[0]],
                wraps[use->mapper.wrap[1]],
                use->mapper.magnify == MR_FILTER_NEAREST ? "NEAREST" : "LINEAR");
}

/* The base texture's set is written first. assimp goes by the digit in a set's name, and not by its
 * binding. */
int mr_dae_uv_digit(const mr_pbr *pbr, int set)
{
    int base = pbr->maps[MR_BASE_MAP].coordinator.uv_set;
    return set == base ? 0 : set + (set < base);
}

static void print_channel(const mr_dae_writer *self, const mr_pbr *pbr, const char *element,
                          const char *role, const mr_pbr_texture *use, mr_color color)
{
    fprintf(self->stream, "<%s%s>", element,
            mr_same(element, "transparent") ? " opaque=\"A_ONE\"" : "");
    if (use->present) {
        /* Maya and assimp look for the wrapping here, and not in the sampler. */
        fprintf(
            self->stream,
            "<texture texture=\"%s-sampler\" texcoord=\"UV%d\"><extra><technique profile=\"MAYA\">",
            role, mr_dae_uv_digit(pbr, use->coordinator.uv_set));
        for (int axis = 0; axis < 2; axis++) {
            char name = "UV"[axis];
            mr_wrap wrap = use->mapper.wrap[axis];
            fprintf(self->stream, "<wrap%c>%d</wrap%c><mirror%c>%d</mirror%c>", name,
                    wrap >= MR_WRAP_REPEAT, name, name, wrap > MR_WRAP_REPEAT, name);
        }
        fputs("</technique></extra></texture>", self->stream);
    } else {
        fputs("<color>", self->stream);
        mr_dae_print_floats(self, (const float[]){color.r, color.g, color.b, color.a}, 4);
        fputs("</color>", self->stream);
    }
    fprintf(self->stream, "</%s>\n", element);
}

static void print_effect(const mr_dae_writer *self, int index, const mr_pbr *pbr)
{
    fprintf(self->stream, "<effect id=\"effect%d\"><profile_COMMON>\n", index);
    print_sampler(self, "base", &pbr->maps[MR_BASE_MAP]);
    print_sampler(self, "emission", &pbr->maps[MR_EMISSION_MAP]);
    print_sampler(self, "normal", &pbr->maps[MR_NORMAL_MAP]);
    const bool is_constant = pbr->reflectance == MR_BAKED;
    const char *shading = is_constant ? "constant" : mr_has_highlights(pbr) ? "phong" : "lambert";
    if (mr_has_highlights(pbr))
        print_sampler(self, "specular", &pbr->maps[MR_SPECULAR_MAP]);
    fprintf(self->stream, "<technique sid=\"common\"><%s>\n", shading);
    if (!is_constant)
        print_channel(self, pbr, "emission", "emission", &pbr->maps[MR_EMISSION_MAP],
                      (mr_color){pbr->emission.r, pbr->emission.g, pbr->emission.b, 1});
    print_channel(self, pbr, is_constant ? "emission" : "diffuse", "base", &pbr->maps[MR_BASE_MAP],
                  pbr->base);
    if (mr_has_highlights(pbr)) {
        print_channel(self, pbr, "specular", "specular", &pbr->maps[MR_SPECULAR_MAP],
                      (mr_color){pbr->specular.r, pbr->specular.g, pbr->specular.b, 1});
        fputs("<shininess><float>", self->stream);
        mr_dae_print_floats(self, &pbr->shininess, 1);
        fputs("</float></shininess>\n", self->stream);
    }
    if (pbr->alpha_mode != MR_ALPHA_OPAQUE)
        print_channel(self, pbr, "transparent", "base", &pbr->maps[MR_BASE_MAP],
                      (mr_color){1, 1, 1, pbr->base.a});
    if (pbr->alpha_mode == MR_ALPHA_MASK)
        mr_warn(self->job->context, mr_model_place(self->model), "dropped-mask",
                "material \"%s\" is blended, since COLLADA has no alpha cutoff; a .glb has",
                self->exchange.material_names[index]);
    fprintf(self->stream, "</%s>", shading);
    if (pbr->maps[MR_NORMAL_MAP].present) {
        fputs("<extra><technique profile=\"FCOLLADA\">", self->stream);
        print_channel(self, pbr, "bump", "normal", &pbr->maps[MR_NORMAL_MAP], pbr->base);
        fputs("</technique></extra>", self->stream);
    }
    fprintf(self->stream,
            "</technique>\n<extra><technique "
            "profile=\"GOOGLEEARTH\"><double_sided>%d</double_sided></technique></extra>"
            "</profile_COMMON></effect>\n",
            pbr->two_sided);
}

void mr_dae_print_materials(const mr_dae_writer *self)
{
    const char **files = mr_write_pbr_textures(self->job);
    mr_report_lost_finish(self->job, MR_FINISH_HIGHLIGHTS);
    bool any = false;
    for (int at = 0; files && at < self->model->texture_count; at++) {
        if (files[at])
            fprintf(self->stream, "%s<image id=\"image%d\"><init_from>%s</init_from></image>\n",
                    any ? "" : "<library_images>\n", at,
                    mr_percent_encoded(self->job->arena, files[at]));
        any |= files[at] != NULL;
    }
    fputs(any ? "</library_images>\n" : "", self->stream);
    if (self->model->material_count == 0)
        return;
    fputs("<library_effects>\n", self->stream);
    for (int at = 0; at < self->model->material_count; at++)
        print_effect(self, at, &self->exchange.pbr_materials[at]);
    fputs("</library_effects>\n<library_materials>\n", self->stream);
    for (int at = 0; at < self->model->material_count; at++) {
        fprintf(self->stream, "<material id=\"material%d\"", at);
        mr_dae_print_name(self, self->exchange.material_names[at]);
        fprintf(self->stream, "><instance_effect url=\"#effect%d\"/>", at);
        mr_dae_print_original(self, self->exchange.material_names[at]);
        fputs("</material>\n", self->stream);
    }
    fputs("</library_materials>\n", self->stream);
}
