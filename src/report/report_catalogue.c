/* A page of cards, which is written as they come. The totals go last, and the style lifts them. */
#include "base/text.h"
#include "report/card.h"
#include "report/html.h"
#include "report/report.h"

enum { USUAL_WIDTH = 128 };        /* as in the style */
enum { CARDS_IN_A_SECTION = 360 }; /* which makes whole rows at most widths */

/* A section out of sight is not laid out, which is what keeps ten thousand cards quick. The cards
 * that a search finds close ranks, and each is then left out by itself. */
static const char style[] =
    ":root { --page: #f3f2ef;--card: #fff;--stage: #d2d3d8;--ink: #1d1d20;--dim: #5f6068;\n"
    "  --line: #d4d3d0;--accent: #1f5fc4;--bad: #b3261e;--odd: #855400;--width: 128px }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --page: #151517;--card: #212125;--stage: #3b3c43;--ink: #ececef;\n"
    "    --dim: #a5a6af;--line: #38383e;--accent: #8ab4ff;--bad: #ff9c92;--odd: #ecc06a }\n"
    "}\n"
    "* { box-sizing: border-box; margin: 0 }\n[hidden] { display: none !important }\n"
    "html { scroll-padding-top: 5rem }\n"
    "body { font: 13px/1.4 system-ui, sans-serif; background: var(--page); color: var(--ink);\n"
    "  padding: 0 clamp(.5rem, 2vw, 2rem) 2rem; overflow-wrap: anywhere; display: flex;\n"
    "  flex-direction: column }\n"
    "h1 { font-size: 1.5rem; padding-top: 1.25rem; order: -2 }\n"
    "footer { order: -1; color: var(--dim); font-size: .875rem; margin-bottom: .25rem }\n"
    "search { position: sticky; top: 0; z-index: 1; background: var(--page); display: flex;\n"
    "  gap: .75rem; align-items: center; padding-top: .5rem }\n"
    "input { font: inherit; font-size: 1rem; flex: 0 1 32rem; min-width: 0; color: inherit;\n"
    "  padding: .5rem .75rem; border: 1px solid var(--dim); border-radius: .5rem;\n"
    "  background: var(--card); margin-bottom: .5rem }\n"
    "output { color: var(--dim); font-size: .875rem; white-space: nowrap; margin-bottom: .5rem }\n"
    ":focus-visible { outline: 2px solid var(--accent); outline-offset: -1px }\n"
    "section { content-visibility: auto; contain-intrinsic-height: auto 1200rem }\n"
    "section, .found { display: grid; gap: .75rem; padding: .375rem 0; grid-template-columns:\n"
    "  repeat(auto-fill, minmax(min(max(var(--width) + 2px, clamp(9rem, 25vw, 11.5rem)), 100%), "
    "1fr)) }\n"
    "article { background: var(--card); border: 1px solid var(--line); border-radius: .625rem;\n"
    "  padding-bottom: .625rem; overflow: clip }\n"
    ".found section { display: contents }\n"
    ".found article { content-visibility: auto; contain-intrinsic-height: auto 18rem }\n"
    "article > * { margin: .375rem .625rem 0 }\n"
    "figure { margin: 0; background: var(--stage) }\n"
    "img { display: block; margin: auto; max-width: 100%; height: auto }\n"
    "h2 { font: inherit; font-weight: 600; user-select: all; margin-top: .625rem }\n"
    "h2 span { font-size: 0 }\n"
    "article p, dt, summary { color: var(--dim) }\n"
    "dt { float: left; clear: left; margin-right: .4em }\nsummary { cursor: pointer }\n"
    "pre { font: inherit; white-space: pre-wrap }\n"
    ".failed { border-color: var(--bad) }\n.failed pre { color: var(--bad) }\n"
    ".warned summary { color: var(--odd) }\n";

/* A card is shown if its path, names and errors have every word. The address keeps the search. */
static const char script[] =
    "const box = document.querySelector('input'), plain = text => "
    "text.normalize('NFKC').toLowerCase();\n"
    "const root = plain(document.querySelector('h1').textContent).replace(/\\/?$/, '/');\n"
    "const bare = text => plain(text).replace(root, '');\n"
    "const cards = [...document.querySelectorAll('article')], names = [];\n"
    "function find() {\n"
    "  const words = bare(box.value).match(/\\S+/g) || [];\n"
    "  let found = 0;\n"
    "  document.querySelector('main').className = words.length ? 'found' : '';\n"
    "  cards.forEach((card, at) => {\n"
    "    const fits = words.every(word => (names[at] ||= bare([...card.querySelectorAll(\n"
    "      'h2, dd, .failed pre')].map(part => part.textContent).join(' '))).includes(word));\n"
    "    if (card.hidden == fits) card.hidden = !fits;\n"
    "    found += fits;\n"
    "  });\n"
    "  box.nextSibling.value = words.length ? found + ' of ' + cards.length : '';\n"
    "}\n"
    "box.oninput = () => { find(); scrollTo(0, 0) };\n"
    "box.onchange = () => location.replace('#' + encodeURIComponent(box.value));\n"
    "onkeydown = event => {\n"
    "  if (event.key != '/' || event.target == box) return;\n"
    "  event.preventDefault();\n"
    "  box.select();\n"
    "};\n"
    "onhashchange = () => { box.value = decodeURIComponent(location.hash.slice(1)); find() };\n"
    "location.hash ? onhashchange() : find();\n";

/* Even a name that got past our escaping could load nothing. */
static const char policy[] =
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'\"/>\n";

static void begin(marrow_report *report)
{
    FILE *stream = report->stream;
    mr_begin_page(stream, report->title, policy, style);
    fputs("<h1>", stream);
    mr_print_xml(stream, report->title, false);
    fputs("</h1>\n<noscript><style>search { display: none }</style><p>Use the browser's Find to "
          "search by name.</p></noscript>\n"
          "<search><input type=\"search\" autofocus=\"\" spellcheck=\"false\" "
          "autocapitalize=\"off\" aria-label=\"Search by name\" "
          "placeholder=\"Search paths, models, clips and textures\"/><output></output></search>\n"
          "<main>\n<section>\n",
          stream);
}

/* The folder that the title names is out of sight, but is copied with the rest. */
static void print_path(marrow_report *report, const char *path)
{
    FILE *stream = report->stream;
    const size_t length = strlen(report->title);
    const bool has_slash = mr_ends_with(report->title, "/");
    fputs("<h2 title=\"", stream);
    mr_print_xml(stream, path, true);
    fputs("\">", stream);
    if (mr_starts_with(path, report->title) && path[length] && (has_slash || path[length] == '/')) {
        fputs("<span>", stream);
        mr_print_xml(stream, report->title, false);
        fputs(has_slash ? "</span>" : "/</span>", stream);
        path += length + !has_slash;
    }
    mr_print_xml(stream, path, false);
    fputs("</h2>", stream);
}

static void print_messages(FILE *stream, const mr_entry_of_report *entry, marrow_severity severity)
{
    const marrow_message *message = NULL;
    fputs("<pre>", stream);
    for (size_t at = 0; (message = marrow_context_message(entry->findings, at)); at++) {
        if (message->severity != severity)
            continue;
        if (message->file && !mr_same(message->file, entry->path)) {
            mr_print_xml(stream, message->file, false);
            fputs(": ", stream);
        }
        fprintf(stream, "%s: ", mr_severity_name(severity));
        mr_print_xml(stream, message->text, false);
        fprintf(stream, " [%s]\n", message->code);
    }
    fputs("</pre>", stream);
}

static void add(marrow_report *report, const mr_entry_of_report *entry)
{
    FILE *stream = report->stream;
    const marrow_card *card = entry->card;
    const mr_totals *counts = &entry->counts;
    if (report->totals.files && report->totals.files % CARDS_IN_A_SECTION == 0)
        fputs("</section>\n<section>\n", stream);
    fputs(counts->errors ? "<article class=\"failed\">" : "<article>", stream);
    if (card) {
        report->widest_picture = MR_MAX(report->widest_picture, card->width);
        fprintf(stream, "<figure>%s</figure>", card->picture.bytes);
    }
    print_path(report, entry->path);
    if (card)
        fputs(card->facts.bytes, stream);
    if (counts->errors)
        print_messages(stream, entry, MARROW_ERROR);
    if (counts->warnings) {
        fprintf(stream, "<details class=\"warned\"><summary>%zu warning%s</summary>",
                counts->warnings, mr_plural(counts->warnings));
        print_messages(stream, entry, MARROW_WARNING);
        fputs("</details>", stream);
    }
    fputs("</article>\n", stream);
}

static void end(marrow_report *report)
{
    FILE *stream = report->stream;
    const mr_totals *totals = &report->totals;
    fprintf(stream, "</section>\n</main>\n<footer>\n<p>%zu model%s", totals->files,
            mr_plural(totals->files));
    if (totals->failed_files)
        fprintf(stream, ", of which %zu failed", totals->failed_files);
    fputs("</p>\n", stream);
    for (int at = 0; at < report->note_count; at++) {
        fputs("<p>", stream);
        mr_print_xml(stream, report->notes[at], false);
        fputs("</p>\n", stream);
    }
    fputs("</footer>\n", stream);
    if (report->widest_picture > USUAL_WIDTH)
        fprintf(stream, "<style>:root { --width: %dpx }</style>\n", report->widest_picture);
    fprintf(stream, "<script>\n%s</script>\n", script);
    mr_end_page(stream);
}

const mr_report_style mr_catalogue_report = {false, begin, add, end};
