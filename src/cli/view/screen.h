/* The parts of marrow view that only a window has. */
#ifndef MARROW_CLI_SCREEN_H
#define MARROW_CLI_SCREEN_H

#include "cli/view/view.h"

/* ---- font.c: letters made of strokes, so that they suit any size ---- */

enum { SMALLEST_FONT = 2 };

/* A font's size is half the width of a letter, in pixels. */
int letter_width(int font);
int line_height(int font);
bool has_letter(uint32_t character);
/* Raises the coverage of one letter's cell, whose rows are `stride` apart. */
void draw_letter(uint32_t character, int font, uint8_t *coverage, size_t stride);

/* ---- panel.c: text on a dark ground ---- */

typedef enum { PLAIN, DIM, ACCENT, ALARM, SPELLED } ink;

typedef struct {
    uint8_t character, ink;
} cell;

enum { MOST_COLUMNS = 100, MOST_ROWS = 200 };

/* Rows of letters. */
typedef struct {
    int font, columns;
    int row, column; /* where the next letter goes */
    int indent;      /* of a row that goes on from the last */
    bool is_between_words;
    cell cells[MOST_ROWS][MOST_COLUMNS];
} sheet;

typedef struct {
    int x, y, width, height;
    uint8_t *pixels; /* RGBA, for the holder to free; NULL shows nothing */
} panel;

/* Empties it, for a panel that is at most that wide. */
void begin_sheet(sheet *self, int font, int width);
/* Breaks rows between words. A character that the font lacks is spelled, as in U+6B69. */
void write_text(sheet *self, ink color, const char *text);
/* Leaves out the middle of one that would take more than `most` cells. */
void write_name(sheet *self, ink color, const char *name, int most);
/* Does nothing at the start of a row. */
void end_row(sheet *self);
/* How many rows a panel of that height holds. */
int rows_within(int font, int height);
panel panel_of(const sheet *self, int first_row, int rows);

/* ---- overlay.c: what is written over the picture ---- */

enum { PANEL_COUNT = 3 };

typedef struct {
    bool is_hidden;
    int help_page; /* from 1; or 0 while the keys are not listed */
    int help_pages;
    int bar_height;  /* 0 for no bar */
    double progress; /* along it, from 0 to 1 */
    panel panels[PANEL_COUNT];
    sheet text;
} overlay;

void press_on_overlay(overlay *self, const viewer *shown, int key);
void lay_out_overlay(overlay *self, const viewer *shown, int width, int height);
void free_panels(overlay *self);

/* ---- window.c: all that knows of SDL ---- */

typedef struct window window;

/* NULL once an error is printed. */
window *open_window(int width, int height);
void close_window(window *self);
/* False if none comes in that time. */
bool next_event(window *self, int milliseconds, event *next);
void get_window_size(window *self, int *width, int *height);
void show_in_window(window *self, const marrow_image *picture, const overlay *over,
                    const char *title);

#endif
