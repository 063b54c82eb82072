/* Messages go at the top, the clip and the shading at the bottom, and the keys in the middle. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/view/screen.h"
#include "os/shell.h"

enum { STATUS, MESSAGE, HELP };
enum { BAR_HEIGHT = 14 };

typedef struct {
    int font, margin;
    int width, top, bottom; /* of the room that is left */
} room;

void press_on_overlay(overlay *self, const viewer *shown, int key)
{
    if (key == 'o') {
        self->is_hidden = !self->is_hidden;
        self->help_page = 0;
    } else if (key == 'h' || key == '?') {
        if (self->help_page == 0)
            fputs(shown->given->command->controls, stderr);
        self->help_page =
            self->help_page && self->help_page >= self->help_pages ? 0 : self->help_page + 1;
    }
}

void free_panels(overlay *self)
{
    for (int at = 0; at < PANEL_COUNT; at++) {
        free(self->panels[at].pixels);
        self->panels[at] = (panel){0};
    }
}

/* The number tells apart names that look alike once they are shortened. */
static void write_one_of(sheet *text, const char *name, int index, int count, int room_after)
{
    char place[32] = "";
    if (index >= 0 && count > 1)
        snprintf(place, sizeof place, " (%d/%d)", index + 1, count);
    const int most = text->columns - text->column - (int)strlen(place) - room_after;
    write_name(text, PLAIN, name, most > 15 ? most : 15);
    write_text(text, DIM, place);
}

/* A scene has a clip even if nothing in it moves. */
static bool has_motion(const viewer *shown)
{
    return clip_length(shown) > 0 || marrow_model_clip_name(shown->shown.opened.model, 1);
}

static void write_clip(sheet *text, const viewer *shown)
{
    const int count = clip_count(shown);
    char words[100];
    if (shown->clip == AT_REST) {
        snprintf(words, sizeof words, "at rest; %d clip%s", count, count == 1 ? "" : "s");
        write_text(text, DIM, has_motion(shown) ? words : "");
        return;
    }
    /* The time keeps its width, so that nothing shifts as it runs. */
    const double length = clip_length(shown);
    snprintf(words, sizeof words, "%*.2f/%.2f s", snprintf(NULL, 0, "%.2f", length), shown->seconds,
             length);
    const bool is_narrow = text->columns < 45;
    write_one_of(text, marrow_model_clip_name(shown->shown.opened.model, (size_t)shown->clip),
                 shown->clip, count, is_narrow ? 0 : (int)strlen(words) + 2);
    if (is_narrow)
        end_row(text);
    write_text(text, PLAIN, is_narrow ? "" : "  ");
    write_text(text, PLAIN, words);
}

static void write_shading(sheet *text, const viewer *shown)
{
    char word[16];
    int length = 0, count = 0;
    const char *start = shading_word(shown->shading, &length);
    snprintf(word, sizeof word, "%.*s", length, start);
    write_text(text, PLAIN, word);
    if (shown->shading == MARROW_SHADING_WEIGHTS && shown->bone) {
        const int bone = find_bone(shown, &count);
        write_one_of(text, shown->bone, bone, count, 0);
    } else {
        write_text(text, DIM, " shading");
    }
}

/* As many as fit in one row, and the first in any case. */
static void write_hints(sheet *text, const viewer *shown)
{
    static const char *const hints[][2] = {
        {"h", " keys"}, {"drag", " orbit"}, {"wheel", " zoom"}, {"space", " play"}};
    const size_t count = COUNT(hints) - !has_motion(shown);
    for (size_t at = 0; at < count; at++) {
        const char *action = at == 3 && shown->is_playing ? " pause" : hints[at][1];
        if (at && text->column + 2 + (int)(strlen(hints[at][0]) + strlen(action)) > text->columns)
            break;
        write_text(text, DIM, at ? "  " : "");
        write_text(text, ACCENT, hints[at][0]);
        write_text(text, DIM, action);
    }
}

static void lay_out_status(overlay *self, const viewer *shown, room *left)
{
    sheet *text = &self->text;
    begin_sheet(text, left->font, left->width);
    write_clip(text, shown);
    end_row(text);
    write_shading(text, shown);
    end_row(text);
    write_hints(text, shown);
    end_row(text);
    /* Where not all fits, the hint leads to the rest. */
    const int rows = rows_within(left->font, left->bottom - left->top);
    panel *made = &self->panels[STATUS];
    *made = panel_of(text, text->row > rows ? text->row - rows : 0, rows);
    made->x = left->margin;
    made->y = left->bottom - made->height;
    left->bottom = made->y - left->margin;
}

static void write_notice(sheet *text, notice told, int most_rows)
{
    if (!told.text)
        return;
    /* A message begins with its file and ends with what to do. Breaking rows wastes some room. */
    const int rows = most_rows - text->row;
    write_name(text, told.severity == MARROW_WARNING ? ACCENT : PLAIN, told.text,
               (rows > 1 ? rows : 1) * text->columns * 5 / 6);
    end_row(text);
}

static void lay_out_message(overlay *self, const viewer *shown, const room *left)
{
    sheet *text = &self->text;
    const notice news =
        self->is_hidden && shown->news.severity != MARROW_ERROR ? (notice){0} : shown->news;
    const int rows = rows_within(left->font, left->bottom - left->top);
    begin_sheet(text, left->font, left->width);
    write_notice(text, news, shown->is_out_of_date ? rows / 2 : rows);
    if (shown->is_out_of_date) {
        write_text(text, ALARM, "Not reloaded: this is the last good model.");
        end_row(text);
        write_notice(text, shown->breakage, rows);
    }
    panel *made = &self->panels[MESSAGE];
    *made = panel_of(text, 0, rows);
    made->x = left->margin;
    made->y = left->top;
}

/* Each line of the table is a key, two spaces or more, and what it does. */
static void write_keys(sheet *text, const char *table)
{
    char key[32], action[128];
    for (const char *line = table; *line; line += strcspn(line, "\n") + 1) {
        const char *start = line + strspn(line, " "), *gap = strstr(start, "  "),
                   *rest = gap + strspn(gap, " ");
        const int column = (int)(rest - start);
        const bool has_columns = text->columns >= 2 * column;
        snprintf(key, sizeof key, "%-*.*s", has_columns ? column : (int)(gap - start) + 1,
                 (int)(gap - start), start);
        snprintf(action, sizeof action, "%.*s", (int)strcspn(rest, "\n"), rest);
        text->indent = has_columns ? column : text->columns > 12;
        write_text(text, ACCENT, key);
        write_text(text, PLAIN, action);
        end_row(text);
    }
    text->indent = 0;
}

/* In smaller letters if that makes it one page, and otherwise in pages that h turns. */
static void lay_out_help(overlay *self, const viewer *shown, room left)
{
    sheet *text = &self->text;
    int rows = 0;
    for (int font = left.font; font >= SMALLEST_FONT; font--) {
        begin_sheet(text, font, left.width);
        write_keys(text, shown->given->command->controls);
        rows = rows_within(font, left.bottom - left.top);
        if (text->row <= rows)
            break;
    }
    const int listed = text->row <= rows ? text->row : rows > 1 ? rows - 1 : 1;
    self->help_pages = listed ? (text->row + listed - 1) / listed : 1;
    self->help_page = self->help_page < self->help_pages ? self->help_page : self->help_pages;
    const int first = (self->help_page - 1) * listed;
    if (self->help_pages > 1 && first + listed < MOST_ROWS) {
        char page[32];
        snprintf(page, sizeof page, " %s (%d/%d)",
                 self->help_page < self->help_pages ? "more" : "close", self->help_page,
                 self->help_pages);
        text->row = text->row < first + listed ? text->row : first + listed;
        memset(text->cells[text->row], 0, sizeof text->cells[0]);
        write_text(text, ACCENT, "h");
        write_text(text, DIM, page);
        end_row(text);
    }
    panel *made = &self->panels[HELP];
    *made = panel_of(text, first, rows);
    made->x = left.margin + (left.width - made->width) / 2;
    made->y = (left.top + left.bottom - made->height) / 2;
}

/* It grows with the window, and with the fineness of the screen. */
static int font_for(int side, double scale)
{
    return (int)ceil(scale * (SMALLEST_FONT + floor((side / scale + 250) / 600)) - 0.5);
}

void lay_out_overlay(overlay *self, const viewer *shown, int width, int height)
{
    const double length = clip_length(shown), scale = fmax(os_display_scale(), 1);
    self->bar_height = length > 0 && !self->is_hidden ? (int)(BAR_HEIGHT * scale) : 0;
    self->progress = length > 0 ? fmin(fmax(shown->seconds, 0) / length, 1) : 0;
    const int font = font_for(width < height ? width : height, scale), margin = 3 * font - 4;
    room left = {font, margin, width - 2 * margin, margin, height - margin - self->bar_height};
    free_panels(self);
    if (self->help_page) {
        lay_out_help(self, shown, left);
        /* The keys that it lists still work, so their effect shows where there is room for it. */
        const panel *help = &self->panels[HELP];
        room above = left;
        above.bottom = help->y - margin;
        left.top = help->y + help->height + margin;
        lay_out_message(self, shown, &above);
    }
    if (!self->is_hidden)
        lay_out_status(self, shown, &left);
    if (!self->help_page)
        lay_out_message(self, shown, &left);
}
