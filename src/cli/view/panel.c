#include <stdlib.h>
#include <string.h>

#include "cli/view/screen.h"

enum { LONGEST_SPELLING = sizeof "U+10FFFF", GROUND_ALPHA = 224 };

static const uint8_t ground[3] = {0x16, 0x18, 0x1C};
static const uint8_t inks[][3] = {[PLAIN] = {0xFF, 0xFF, 0xFF},
                                  [DIM] = {0xC4, 0xC9, 0xD0},
                                  [ACCENT] = {0xFF, 0xB0, 0x50},
                                  [ALARM] = {0xFF, 0x8A, 0x80},
                                  [SPELLED] = {0x8C, 0xD0, 0xFF}};

static int padding(int font)
{
    return 2 * font - 1;
}

void begin_sheet(sheet *self, int font, int width)
{
    const int columns = (width - 2 * padding(font)) / letter_width(font);
    self->font = font;
    self->columns = columns < 1 ? 1 : columns < MOST_COLUMNS ? columns : MOST_COLUMNS;
    self->row = self->column = self->indent = 0;
    memset(self->cells, 0, sizeof self->cells);
}

void end_row(sheet *self)
{
    self->row += self->column > 0 && self->row < MOST_ROWS;
    self->column = 0;
}

/* Moves the last word down with it, unless that fills its row. */
static void break_row(sheet *self)
{
    cell *row = self->cells[self->row];
    int start = self->column;
    while (!self->is_between_words && start > self->indent && row[start - 1].character > ' ')
        start--;
    const int moved = start > self->indent ? self->column - start : 0;
    if (++self->row < MOST_ROWS) {
        memcpy(&self->cells[self->row][self->indent], &row[start], (size_t)moved * sizeof *row);
        memset(&row[start], 0, (size_t)moved * sizeof *row);
    }
    self->column = self->indent + moved;
}

static void put(sheet *self, cell next)
{
    const bool is_full = self->column >= self->columns;
    if (is_full && next.character != ' ' && self->row < MOST_ROWS)
        break_row(self);
    if (self->column < self->columns && self->row < MOST_ROWS)
        self->cells[self->row][self->column++] = next;
    self->is_between_words = next.character == ' ';
}

/* Takes one character of UTF-8. Returns false for a byte that begins none, and takes that. */
static bool take_character(const char **text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    const int more = (*bytes >= 0xC0) + (*bytes >= 0xE0) + (*bytes >= 0xF0);
    uint32_t whole = *bytes & (0x7FU >> more);
    *character = *bytes;
    for (int at = 1; at <= more; at++) {
        if ((bytes[at] & 0xC0) != 0x80)
            return false;
        whole = whole << 6 | (bytes[at] & 0x3FU);
    }
    if (more == 0 || whole < least[more] || whole > 0x10FFFF)
        return *bytes < 0x80;
    *text += more;
    *character = whole;
    return true;
}

/* The cells of the next character, and how many they are. */
static int take_cells(const char **text, ink color, cell cells[LONGEST_SPELLING])
{
    uint32_t character = 0;
    const bool is_valid = take_character(text, &character);
    if (is_valid && has_letter(character)) {
        cells[0] = (cell){(uint8_t)character, (uint8_t)color};
        return 1;
    }
    char spelling[16];
    const int count =
        snprintf(spelling, sizeof spelling, is_valid ? "U+%04X" : "\\x%02X", (unsigned)character);
    for (int at = 0; at < count; at++)
        cells[at] = (cell){(uint8_t)spelling[at], SPELLED};
    return count;
}

void write_text(sheet *self, ink color, const char *text)
{
    cell cells[LONGEST_SPELLING];
    while (*text)
        for (int at = 0, count = take_cells(&text, color, cells); at < count; at++)
            put(self, cells[at]);
}

void write_name(sheet *self, ink color, const char *name, int most)
{
    cell cells[LONGEST_SPELLING];
    int64_t total = 0, done = 0;
    for (const char *rest = name; *rest;)
        total += take_cells(&rest, color, cells);
    const int half = (most - 3) / 2;
    for (bool has_gap = false; *name;) {
        const int count = take_cells(&name, color, cells);
        const bool is_kept = total <= most || done + count <= half || total - done <= half;
        for (int at = 0; is_kept && at < count; at++)
            put(self, cells[at]);
        if (!is_kept && !has_gap)
            write_text(self, SPELLED, "...");
        has_gap |= !is_kept;
        done += count;
    }
}

int rows_within(int font, int height)
{
    const int rows = (height - padding(font)) / line_height(font);
    return rows < 0 ? 0 : rows;
}

static void paint_cell(const panel *made, int font, int left, int top, cell shown,
                       uint8_t *coverage)
{
    const size_t width = (size_t)letter_width(font), height = (size_t)line_height(font);
    memset(coverage, 0, width * height);
    draw_letter(shown.character, font, coverage, width);
    for (size_t y = 0; y < height; y++) {
        uint8_t *pixel =
            made->pixels + 4 * (((size_t)top + y) * (size_t)made->width + (size_t)left);
        for (size_t x = 0; x < width; x++, pixel += 4) {
            const int share = coverage[y * width + x];
            for (int channel = 0; channel < 4; channel++) {
                const int full = channel < 3 ? inks[shown.ink][channel] : 255;
                pixel[channel] = (uint8_t)(pixel[channel] + (full - pixel[channel]) * share / 255);
            }
        }
    }
}

panel panel_of(const sheet *self, int first_row, int rows)
{
    const int font = self->font;
    const cell(*cells)[MOST_COLUMNS] = self->cells + first_row;
    int columns = 0;
    rows = rows < self->row - first_row ? rows : self->row - first_row;
    for (int row = 0; row < rows; row++)
        for (int column = columns; column < self->columns; column++)
            columns = cells[row][column].character > ' ' ? column + 1 : columns;
    if (columns == 0)
        return (panel){0};
    panel made = {.width = columns * letter_width(font) + 2 * padding(font),
                  .height = rows * line_height(font) + padding(font)};
    const size_t count = (size_t)made.width * (size_t)made.height;
    /* One letter's coverage follows the pixels. */
    made.pixels = malloc(4 * count + (size_t)letter_width(font) * (size_t)line_height(font));
    if (!made.pixels)
        return (panel){0};
    for (size_t at = 0; at < count; at++)
        memcpy(made.pixels + 4 * at, (uint8_t[]){ground[0], ground[1], ground[2], GROUND_ALPHA}, 4);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            if (cells[row][column].character > ' ')
                paint_cell(&made, font, padding(font) + column * letter_width(font),
                           padding(font) / 2 + row * line_height(font), cells[row][column],
                           made.pixels + 4 * count);
    return made;
}
