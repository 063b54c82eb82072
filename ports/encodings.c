/* Runs on the building machine, and prints the tables of src/os/linked/iconv.c. It asks the C
 * library's iconv about every sequence of bytes, so that the ports decode text as Linux does.
 *
 * Each line of its input is an encoding's name and then its other names. */
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/linked/encodings.h"

enum { LONGEST_SEQUENCE = 3 };

static uint16_t rows[OS_MOST_ROWS][256];
static int row_count;

static void give_up(const char *encoding)
{
    fprintf(stderr, "encodings: %s is not installed, or does not fit the tables\n", encoding);
    exit(EXIT_FAILURE);
}

/* Returns the cell for the sequence, adding rows for those that begin with it. */
static int cell_of(iconv_t converter, const char *encoding, char *sequence, size_t length);

static int add_row(iconv_t converter, const char *encoding, char *sequence, size_t length)
{
    uint16_t row[256];
    for (int byte = 0; byte < 256; byte++) {
        sequence[length] = (char)byte;
        row[byte] = (uint16_t)(cell_of(converter, encoding, sequence, length + 1) - byte);
    }
    for (int at = 0; at < row_count; at++)
        if (memcmp(rows[at], row, sizeof row) == 0)
            return at;
    if (row_count == OS_MOST_ROWS)
        give_up(encoding);
    memcpy(rows[row_count], row, sizeof row);
    return row_count++;
}

static int cell_of(iconv_t converter, const char *encoding, char *sequence, size_t length)
{
    unsigned char unit[2] = {0};
    char *in = sequence, *out = (char *)unit;
    size_t in_left = length, out_left = sizeof unit;
    errno = 0;
    if (iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1 && !out_left)
        return unit[0] | unit[1] << 8;
    if (errno == EILSEQ)
        return OS_NO_CHARACTER + (unsigned char)sequence[length - 1];
    if (errno != EINVAL || length == LONGEST_SEQUENCE)
        give_up(encoding);
    return OS_FIRST_ROW + add_row(converter, encoding, sequence, length);
}

int main(void)
{
    puts("#include \"os/linked/encodings.h\"\n\nconst os_encoding os_encodings[] = {");
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        const char *name = strtok(line, " \n");
        iconv_t converter = iconv_open("UTF-16LE", name);
        if ((intptr_t)converter == -1)
            give_up(name);
        const int row = add_row(converter, name, (char[LONGEST_SEQUENCE]){0}, 0);
        iconv_close(converter);
        for (; name; name = strtok(NULL, " \n"))
            printf("{\"%s\", %d},\n", name, row);
    }
    puts("{0}};\n\nconst uint16_t os_encoding_rows[][256] = {");
    for (int row = 0; row < row_count; row++) {
        putchar('{');
        for (int byte = 0; byte < 256; byte++)
            printf("%d,", rows[row][byte]);
        puts("},");
    }
    puts("};");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
