/* The frames' ratios as bars, in SVG. */
#include "bench.h"

enum { MOST_BARS = 32, WIDTH = 780, LEFT = 290, TOP = 44, ROW = 22, LENGTH = 440 };

static struct {
    const char *name;
    spread ratio;
} bars[MOST_BARS];
static int bar_count;

void add_to_chart(const char *name, spread ratio)
{
    if (bar_count == MOST_BARS)
        give_up("the chart is full");
    bars[bar_count].name = name;
    bars[bar_count++].ratio = ratio;
}

void write_chart(const char *path)
{
    FILE *svg = fopen(path, "w");
    if (!svg)
        give_up("cannot write the chart");
    double most = 1;
    for (int at = 0; at < bar_count; at++)
        most = fmax(most, bars[at].ratio.high);
    double unit = LENGTH / most;
    int bottom = TOP + ROW * bar_count;
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='12' y='24' font-size='15' font-weight='bold'>Times as fast as llvmpipe: "
            "medians, with quartiles</text>\n",
            WIDTH, bottom + 28);
    for (int at = 0; at < bar_count; at++) {
        spread ratio = bars[at].ratio;
        int y = TOP + ROW * at;
        fprintf(svg,
                "<text x='%d' y='%d' text-anchor='end'>%s</text>\n"
                "<rect x='%d' y='%d' width='%.1f' height='16' fill='#7fb2d9'/>\n"
                "<path d='M%.1f %dH%.1f' stroke='#123' stroke-width='2'/>\n"
                "<text x='%.1f' y='%d'>%.1f</text>\n",
                LEFT - 8, y + 13, bars[at].name, LEFT, y, ratio.median * unit,
                LEFT + ratio.low * unit, y + 8, LEFT + ratio.high * unit,
                LEFT + ratio.high * unit + 6, y + 13, ratio.median);
    }
    fprintf(svg,
            "<path d='M%.1f %dV%d' stroke='#b33' stroke-width='1.5'/>\n"
            "<text x='%.1f' y='%d' text-anchor='middle' fill='#b33'>llvmpipe</text>\n</svg>\n",
            LEFT + unit, TOP - 4, bottom, LEFT + unit, bottom + 16);
    if (fclose(svg) != 0)
        give_up("cannot write the chart");
}
