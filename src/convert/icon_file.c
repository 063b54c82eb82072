/* Gives an icon the titles and settings that were asked for. */
#include "base/path.h"
#include "convert/menu_files.h"
#include "model/icon_words.h"

#define DEFAULT_PUBLISHER "Homebrew"

static void warn_if_cut(const mr_export *job, const mr_given_title *title, int language,
                        marrow_title kind)
{
    bool is_for_all = language == MR_EVERY_LANGUAGE;
    if (title->kept < title->length)
        mr_warn(job->context, (mr_place){job->path}, "long-title",
                "the %s%s%s is cut from %zu to %zu characters, where an emoji counts twice; "
                "shorten it to choose its end",
                mr_title_noun(kind), is_for_all ? "" : " in ",
                is_for_all ? "" : mr_spell(mr_language_words, language), title->length,
                title->kept);
}

/* NULL if there is none. A new icon's other languages make do with English. */
static const mr_given_title *given_for(const mr_icon_request *request, int slot, marrow_title kind,
                                       bool is_new)
{
    const int languages[] = {MR_MIN(slot, MR_EVERY_LANGUAGE), MR_EVERY_LANGUAGE, MR_ENGLISH};
    for (int at = 0; at < MR_COUNT(languages) - !is_new; at++)
        if (request->titles[languages[at]][kind].is_given)
            return &request->titles[languages[at]][kind];
    return NULL;
}

static void set_titles(const mr_export *job, const mr_icon_request *request, mr_icon *icon,
                       bool is_new)
{
    for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS; kind++) {
        for (int language = 0; language <= MR_EVERY_LANGUAGE; language++)
            warn_if_cut(job, &request->titles[language][kind], language, kind);
        for (int slot = 0; slot < MR_TITLE_SLOTS; slot++) {
            const mr_given_title *title = given_for(request, slot, kind, is_new);
            if (title)
                memcpy(icon->titles[slot][kind], title->units, sizeof title->units);
        }
    }
}

/* The title is the file's name, and the description is the title. */
static void fill_in_titles(const mr_export *job, const mr_icon_request *request, mr_icon *icon)
{
    const char *stem = mr_path_stem(job->arena, job->model->path);
    mr_given_title defaults[MR_TITLE_KINDS];
    mr_make_title(stem ? stem : "", MARROW_TITLE, &defaults[MARROW_TITLE]);
    mr_make_title(DEFAULT_PUBLISHER, MARROW_PUBLISHER, &defaults[MARROW_PUBLISHER]);
    const char *list = "";
    for (marrow_title kind = 0; (int)kind < MR_TITLE_KINDS && list; kind++) {
        if (given_for(request, MR_ENGLISH, kind, true))
            continue;
        for (int slot = 0; slot < MR_TITLE_SLOTS; slot++)
            if (!given_for(request, slot, kind, true))
                memcpy(icon->titles[slot][kind],
                       kind == MARROW_DESCRIPTION ? icon->titles[slot][MARROW_TITLE]
                                                  : defaults[kind].units,
                       sizeof defaults->units);
        list = mr_format(job->arena, "%s%s the %s \"%s\"", list, *list ? "," : "",
                         mr_title_noun(kind), mr_title_of(icon, MR_ENGLISH, kind).text);
    }
    if (list && *list)
        mr_note(job->context, (mr_place){job->path}, "default-titles",
                "the icon gets%s, unless you give its titles", list);
}

static void set_settings(const mr_icon_request *request, mr_icon_settings *settings)
{
    const uint8_t *values = (const uint8_t *)&request->values,
                  *given = (const uint8_t *)&request->given;
    uint8_t *bytes = (uint8_t *)settings;
    for (size_t at = 0; at < sizeof *settings; at++)
        bytes[at] = (uint8_t)((bytes[at] & ~given[at]) | (values[at] & given[at]));
}

void mr_write_icon(mr_export *job, const mr_order *order)
{
    const mr_icon_request *request = &order->asked->icon;
    const mr_icon *own = job->model->icon;
    mr_icon *icon = MR_NEW(job->arena, mr_icon, 1);
    if (!icon)
        return;
    icon->settings = (mr_icon_settings){.regions = MR_EVERY_REGION, MR_USUAL_ICON_FLAGS};
    if (own)
        *icon = *own;
    mr_make_icon_pictures(job, order);
    if (!mr_export_is_sound(job))
        return;
    set_titles(job, request, icon, !own);
    if (!own)
        fill_in_titles(job, request, icon);
    set_settings(request, &icon->settings);
    mr_check_icon(job->context, (mr_place){job->path}, icon);
    job->model->icon = icon;
    if (mr_export_is_sound(job))
        order->format->write(job);
}

void mr_check_icon(marrow_context *context, mr_place place, const mr_icon *icon)
{
    if (!(icon->settings.flags & MR_ICON_VISIBLE))
        mr_warn(context, place, "icon-hidden",
                "the icon lacks the flag \"visible\", so the HOME menu does not show its title; "
                "add that flag");
    if (!(icon->settings.regions & MR_KNOWN_REGIONS))
        mr_warn(context, place, "icon-regions",
                "the icon allows no region, so no console starts its title; give it some, or all");
}
