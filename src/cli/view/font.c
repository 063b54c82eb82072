/* Our own letters. The one font in a library that we use, stb_easy_font, has only ASCII and does
 * not scale smoothly. */
#include <math.h>
#include <string.h>

#include "cli/view/screen.h"

/* A stroke is a run of points, each a digit for x and one for y, and a space lifts the pen. x goes
 * from 0 to 4. Capitals begin at y = 0 and small letters at 2; the baseline is 6, and tails end
 * at 8. */
/* clang-format off */
static const char *const ascii[] = {
    /*   ! " # */ "", "2024 26", "1012 3032", "1016 3036 0242 0444",
    /* $ % & ' */ "41110213334435 3505 2026", "0010110100 4105 3545463635", "460201102031041526 0405162644", "2022",
    /* ( ) * + */ "30121537", "10323517", "2125 0244 0442", "2125 0343",
    /* , - . / */ "252617", "0343", "2526", "4006",
    /* 0 1 2 3 */ "103041453616050110 3214", "112026 1636", "01103041420646", "01103041423323 334445361605",
    /* 4 5 6 7 */ "36300444", "400002324345361605", "30200205163645443303", "00404116",
    /* 8 9 : ; */ "13020110304142331304051636454433", "16264441301001021343", "2223 2526", "2223 252617",
    /* < = > ? */ "410345", "0242 0444", "014305", "01103041422324 26",
    /* @ A B C */ "4424224244 4241301001061747", "06022042 4246 0444", "063645443303 3342413000 0006", "4130100105163645",
    /* D E F G */ "00204244260600", "40000646 0333", "400006 0333", "41301001051636454323",
    /* H I J K */ "0006 4046 0343", "1030 2026 1636", "204045361605", "0006 401303 1346",
    /* L M N O */ "000646", "0600234046", "06004640", "103041453616050110",
    /* P Q R S */ "06003041423303", "103041453616050110 2447", "06003041423303 2346", "413010010213334445361605",
    /* T U V W */ "0040 2026", "000516364540", "002640", "0006234640",
    /* X Y Z [ */ "0046 4006", "002340 2326", "00400646", "30101737",
    /* \ ] ^ _ */ "0046", "10303717", "022042", "0747",
    /* ` a b c */ "1021", "12324346 441405163645", "0006 0312324345361605", "42120305164646",
    /* d e f g */ "4046 4332120305163645", "044443321203051646", "40201116 0232", "4247381818 4332120305163645",
    /* h i j k */ "0006 0312324346", "122226 1636 20", "2232372818 30", "0006 421404 1446",
    /* l m n o */ "1020253646", "0602122326 23324346", "0206 0312324346", "123243453616050312",
    /* p q r s */ "0208 0312324345361605", "4248 4332120305163645", "0206 04223243", "4212031434453606",
    /* t u v w */ "10152646 0242", "0205163645 4246", "022642", "0216233642",
    /* x y z { */ "0246 4206", "0226 42261808", "02420646", "30212213242637",
    /* | } ~   */ "2027", "10212233242617", "0413243443",
};

/* The Latin-1 letters from U+00C0, as a letter and a mark. A space is one that we lack. */
static const char bases[] = "AAAAAA CEEEEIIII NOOOOO OUUUUY  aaaaaa ceeeeiiii nooooo ouuuuy y";
static const char marks[] = "`'^~:o ,`'^:`'^: ~`'^~: /`'^:'  `'^~:o ,`'^:`'^: ~`'^~: /`'^:' :";
static const char mark_names[] = "`'^~:o,/";
/* The first six are raised to lie above their letter. */
static const char *const mark_strokes[] = {
    "1021", "3021", "112031", "01103140", "11 31", "1030311110", "262718", "4106"};
/* clang-format on */

enum { FIRST_ACCENTED = 0xC0, RAISED_MARKS = 6, ROOM_ABOVE = 3, ROOM_BELOW = 1 };

static int pen_width(int font)
{
    return font < 4 ? 1 : font / 2;
}

int letter_width(int font)
{
    return 2 * font + pen_width(font) + (font + 1) / 2;
}

int line_height(int font)
{
    return (ROOM_ABOVE + 8 + ROOM_BELOW) * font / 2 + 1;
}

bool has_letter(uint32_t character)
{
    return (character >= ' ' && character <= '~') ||
           (character >= FIRST_ACCENTED && character <= 0xFF &&
            bases[character - FIRST_ACCENTED] != ' ');
}

typedef struct {
    double x, y;
} point;

/* Points lie on whole pixels, so that level and upright strokes are sharp. */
static point point_at(const char *digits, int font, int raise)
{
    const double middle = (pen_width(font) - 1) / 2.0;
    return (point){font + round((digits[0] - '2') * font / 2.0) + middle,
                   floor((digits[1] - '0' + ROOM_ABOVE - raise) * font / 2.0) + middle};
}

static void draw_line(point from, point to, int font, uint8_t *coverage, size_t stride)
{
    const double dx = to.x - from.x, dy = to.y - from.y, square = fmax(dx * dx + dy * dy, 1),
                 reach = pen_width(font) / 2.0 + (font == SMALLEST_FONT ? 0.5 : 0.65);
    const int right = (int)fmin(fmax(from.x, to.x) + reach, letter_width(font) - 1),
              bottom = (int)fmin(fmax(from.y, to.y) + reach, line_height(font) - 1);
    for (int y = (int)fmax(fmin(from.y, to.y) - reach, 0); y <= bottom; y++) {
        for (int x = (int)fmax(fmin(from.x, to.x) - reach, 0); x <= right; x++) {
            double along = fmax(0, fmin(((x - from.x) * dx + (y - from.y) * dy) / square, 1)),
                   across = x - from.x - along * dx, down = y - from.y - along * dy;
            uint8_t *pixel = &coverage[(size_t)y * stride + (size_t)x];
            *pixel =
                (uint8_t)fmax(*pixel, 255 * fmin(reach - sqrt(across * across + down * down), 1));
        }
    }
}

static void draw_strokes(const char *strokes, int font, int raise, uint8_t *coverage, size_t stride)
{
    for (const char *at = strokes, *last = at; *at; last = at, at += 2) {
        if (*at == ' ')
            last = ++at;
        draw_line(point_at(last, font, raise), point_at(at, font, raise), font, coverage, stride);
    }
}

void draw_letter(uint32_t character, int font, uint8_t *coverage, size_t stride)
{
    if (!has_letter(character))
        return;
    if (character < FIRST_ACCENTED) {
        draw_strokes(ascii[character - ' '], font, 0, coverage, stride);
        return;
    }
    const char base = bases[character - FIRST_ACCENTED];
    const size_t mark = strcspn(mark_names, (char[]){marks[character - FIRST_ACCENTED], 0});
    draw_strokes(base == 'i' ? "122226 1636" : ascii[base - ' '], font, 0, coverage, stride);
    draw_strokes(mark_strokes[mark], font,
                 mark >= RAISED_MARKS ? 0
                 : base < 'a'         ? 3
                                      : 1,
                 coverage, stride);
}
