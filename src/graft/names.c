/* Names as modelling programs change them, and lists of them for messages. */
#include "graft/graft.h"

enum { MOST_NAMED = 3 };

void mr_add_to_roll(mr_roll *roll, const char *name)
{
    char quoted[128];
    snprintf(quoted, sizeof quoted, "\"%.100s\"", name);
    if (strstr(roll->first.text, quoted))
        return;
    if (roll->count++ < MOST_NAMED)
        mr_add_to_list(&roll->first, quoted);
}

mr_advice mr_read_roll(const mr_roll *roll)
{
    mr_advice line;
    snprintf(line.text, sizeof line.text, "%.400s%s", roll->first.text,
             roll->count > MOST_NAMED ? " and more" : "");
    return line;
}

int mr_find_stem(const mr_map *names, const char *name, char mark)
{
    for (size_t length = strlen(name);;) {
        int found = mr_map_get(names, name, length);
        size_t digits = length;
        while (digits > 0 && mr_is_digit(name[digits - 1]))
            digits--;
        if (found != MR_NONE || digits == length || digits < 2 || name[digits - 1] != mark)
            return found;
        length = digits - 1;
    }
}

void mr_remark(mr_graft *graft, mr_graft_remark remark, int mesh)
{
    mr_add_to_roll(&graft->rolls[remark],
                   graft->result.materials[mr_material_of_graft_mesh(graft, mesh)].name);
}

void mr_report_remarks(const mr_graft *graft)
{
    static const struct {
        bool loses;
        const char *code, *text;
    } remarks[] = {
        [MR_OTHER_PICTURE] = {true, "kept-textures",
                              "the file has another picture, which is not taken with the geometry; "
                              "it arrives only if you rename the material, or replace its texture"},
        [MR_OTHER_COLOR] = {true, "kept-colors",
                            "the file has another colour, which is not taken with the geometry; it "
                            "arrives only if you rename the material, or edit it as a .cmat"},
        [MR_BAKED_LOOK] = {true, "baked-geometry",
                           "the file's UVs and colours are left out, since they were made for a "
                           "baked look; edit an export that is not baked"},
        [MR_GUESSED_VALUES] = {true, "guessed-attributes",
                               "the file lacks colours, UVs or user attributes that the model has, "
                               "so new and moved vertices take those of the nearest old one; check "
                               "them, or export a .glb with all its attributes"},
        [MR_GUESSED_WEIGHTS] = {true, "guessed-weights",
                                "the file has no weights, so new and moved vertices take those of "
                                "the nearest old one; export the skin too, as a .glb or .fbx"},
        [MR_DROPPED_COLORS] = {true, "dropped-colors",
                               "the file's vertex colours are left out, since the model's mesh has "
                               "none; give those faces a new material"},
        [MR_SHUFFLED_COLORS] = {true, "shuffled-colors",
                                "Blender 3.4's glTF exporter may have shuffled the vertex colours; "
                                "convert them to the Vertex domain there, or export FBX"},
        [MR_RESTORED_COLORS] =
            {true, "shuffled-colors",
             "the model's own vertex colours are kept, since Blender 3.4's glTF exporter has "
             "shuffled the file's; to repaint them, export FBX or use another version"},
        [MR_JOINED_COLORS] = {true, "shuffled-colors",
                              "the vertex colours are left out, since Blender 3.4's glTF exporter "
                              "has shuffled them with "
                              "the model's; to paint them, export FBX or use another version"},
        [MR_OTHER_SKINNING] = {true, "changed-skinning",
                               "the weights need another skinning mode than the model's mesh had, "
                               "which a game's own shader may lack; keep each part on one bone if "
                               "it does"},
        [MR_OTHER_BONE] =
            {true, "changed-bone",
             "faces now follow another bone than they did, as their object does in the file; if "
             "that is not meant, do not join objects or change their parents"},
        [MR_LOST_SWITCH] =
            {true, "unswitched-faces",
             "the file has nothing for a mesh that a clip shows and hides, and faces in a new "
             "material always show; if they are that mesh's, keep its material and replace its "
             "texture"},
        [MR_WIDER_NUMBERS] = {false, "wider-attributes",
                              "an attribute is stored more widely than it was, to hold the new "
                              "values"},
        [MR_KEPT_UNSEEN] = {false, "kept-meshes",
                            "the file has nothing for a mesh that is hidden or in another of the "
                            "models, so that stays as it was"},
    };
    for (int at = 0; at < MR_GRAFT_REMARKS; at++)
        if (graft->rolls[at].count)
            (remarks[at].loses ? mr_warn : mr_note)(
                graft->context, mr_donor_place(graft), remarks[at].code, "for material%s %s, %s",
                mr_plural((size_t)graft->rolls[at].count), mr_read_roll(&graft->rolls[at]).text,
                remarks[at].text);
    if (graft->lost_weight > 0)
        mr_warn(graft->context, mr_donor_place(graft), "dropped-weights",
                "weights of up to %.1f%% are dropped, since a vertex may have four; limit them in "
                "the modelling program",
                100 * graft->lost_weight);
}
