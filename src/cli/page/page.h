/* What web/program.js calls. Answers go to standard output, as fields that end with a NUL each. */
#ifndef MARROW_CLI_PAGE_H
#define MARROW_CLI_PAGE_H

#include "cli/cli.h"

/* The command's main, which ports/web.mk gives this name. */
int page_main(int argc, char **argv);

/* ---- terminal.c ---- */

void print_field(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- tables.c ---- */

/* For each: its extension, description, contents, and whether it is read and written. */
void page_formats(void);
/* For each: its name, help, and the form of its value. */
void page_flags(void);
/* The contents of each. Returns an exit status. */
int page_probe(int count, char **paths);

/* ---- zip.c ---- */

/* Its answer is the ZIP itself. Returns an exit status. */
int page_zip(int count, char **paths);

/* ---- viewer.c: one model, for as long as the program runs ---- */

/* The words are those of marrow view, or --spin, and must last. Returns an exit status. */
int page_open(int count, char **words);
/* For each: its name and its length. */
void page_clips(void);
void page_bones(void);

void page_turn(double right, double down);
void page_pan(double right, double down);
void page_zoom(double notches);
void page_reframe(void);
/* The width, height, clip, seconds, shading and skeleton, as page_set takes them. */
void page_settings(void);
void page_set(int width, int height, int clip, double seconds, const char *shading, bool skeleton);
/* Gives the pixels, or NULL. Its answer is the words that make marrow draw the same. */
const uint8_t *page_draw(void);

#endif
