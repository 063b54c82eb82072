#include "formats/xml/xml.h"

#include <string.h>

#include "base/text.h"
#include "formats/xml/decoder.h"

enum { DEEPEST = 256, MOST_ATTRIBUTES = 1024, FIELDS_OF_AN_ATTRIBUTE = 5 };
/* libxml2 holds back text until it has 300 bytes of it. */
enum { PROBE = 512 };

typedef struct {
    mr_libxml calls;
    mr_decoder *decoder;
    xmlParserCtxtPtr libxml;
    mr_content_parser *parser;
    const mr_xml_handler *handler;
    mr_element *root, *open;
    int depth;
    int skipped_lines; /* that libxml2 has not seen, such as blank ones before the declaration */
    bool stopped, finished;
    size_t text_heard; /* outside CDATA, since the last probe began */
} xml_stream;

static void stop(xml_stream *xml)
{
    xml->stopped = true;
    xml->calls.xmlStopParser(xml->libxml);
}

static mr_place here(const xml_stream *xml)
{
    return (mr_place){xml->parser->place.file, xml->libxml->input->line + xml->skipped_lines};
}

/* libxml2 stands at the end of a start tag, which may span lines. */
static int line_of_start_tag(const xml_stream *xml)
{
    int line = here(xml).line;
    for (const xmlChar *at = xml->libxml->input->cur;
         at > xml->libxml->input->base && *--at != '<';)
        line -= *at == '\n';
    return line;
}

static void free_element(mr_arena *arena, mr_element *element)
{
    for (mr_element *child = element->first_child, *next; child; child = next) {
        next = child->next;
        free_element(arena, child);
    }
    mr_release(arena, element->content.items);
    mr_release(arena, element);
}

static const char *qualified_name(xml_stream *xml, const xmlChar *prefix, const xmlChar *name)
{
    const xmlChar *joined =
        prefix ? xml->calls.xmlDictQLookup(xml->libxml->dict, prefix, name) : name;
    return (const char *)(joined ? joined : name);
}

/* The text that an element with children has gathered, if it says anything. */
static const char *loose_text(const mr_element *element)
{
    if (!element || element->content.kind != MR_CONTENT_TEXT || element->content.count == 0)
        return "";
    const char *text = element->content.items;
    return text[strspn(text, " \t\r\n")] ? text : "";
}

static const char *pack_text(char **end, const void *text, size_t length)
{
    char *packed = memcpy(*end, text, length);
    *end += length + 1;
    return packed;
}

/* One allocation holds the element, its attributes and their text. */
static mr_element *new_element(xml_stream *xml, int namespace_count, const xmlChar **namespaces,
                               int count, const xmlChar **attributes)
{
    const char *before = loose_text(xml->open);
    size_t fixed_size = sizeof(mr_element) + (count + namespace_count) * sizeof(mr_xml_attribute);
    size_t size = fixed_size + strlen(before) + 1;
    for (const xmlChar **at = attributes; at < attributes + (size_t)count * FIELDS_OF_AN_ATTRIBUTE;
         at += FIELDS_OF_AN_ATTRIBUTE)
        size += (size_t)(at[4] - at[3]) + 1;
    mr_element *element = mr_alloc(xml->parser->arena, size, 1);
    if (!element)
        return NULL;

    char *end = (char *)element + fixed_size;
    element->text_before = *before ? pack_text(&end, before, strlen(before)) : NULL;
    for (const xmlChar **at = attributes; count-- > 0; at += FIELDS_OF_AN_ATTRIBUTE)
        element->attributes[element->attribute_count++] = (mr_xml_attribute){
            qualified_name(xml, at[1], at[0]), pack_text(&end, at[3], (size_t)(at[4] - at[3])),
            at[1] && mr_same((const char *)at[1], "xsi") ? MR_KEPT : MR_UNKNOWN};
    for (const xmlChar **at = namespaces; namespace_count-- > 0; at += 2)
        element->attributes[element->attribute_count++] = (mr_xml_attribute){
            at[0] ? qualified_name(xml, (const xmlChar *)"xmlns", at[0]) : "xmlns",
            at[1] ? (const char *)at[1] : "", MR_KEPT};
    return element;
}

static void adopt(mr_element *parent, mr_element *child)
{
    child->parent = parent;
    child->previous = parent->last_child;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
    if (parent->content.kind == MR_CONTENT_TEXT)
        parent->content.count = 0;
}

static void on_start(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)uri;
    (void)defaulted_count;
    xml_stream *xml = user;
    if (++xml->depth > DEEPEST) {
        mr_error(xml->parser->context, here(xml), "depth-limit",
                 "elements nest deeper than the limit of %d; no model needs more than 20, so "
                 "check the end tags",
                 DEEPEST);
        stop(xml);
        return;
    }
    mr_element *element = NULL;
    if (!xml->open || mr_content_pause(xml->parser, &xml->open->content))
        element = new_element(xml, namespace_count, namespaces, attribute_count, attributes);
    if (!element) {
        stop(xml);
        return;
    }
    element->name = qualified_name(xml, prefix, name);
    element->line = line_of_start_tag(xml);
    if (xml->open)
        adopt(xml->open, element);
    else
        xml->root = element;
    xml->open = element;
    xml->parser->place = here(xml);
    if (!xml->handler->opened(xml->handler->user, element))
        stop(xml);
}

static void on_end(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name;
    (void)prefix;
    (void)uri;
    xml_stream *xml = user;
    mr_element *element = xml->open, *parent = element->parent;
    mr_xml_verdict verdict = MR_XML_STOP;
    if (mr_content_pause(xml->parser, &element->content))
        verdict = xml->handler->closed(xml->handler->user, element);
    xml->open = parent;
    xml->depth--;
    xml->finished = !parent;
    xml->parser->place = here(xml);
    if (verdict == MR_XML_STOP) {
        stop(xml);
    } else if (verdict == MR_XML_DISCARD && parent) {
        parent->last_child = element->previous;
        *(element->previous ? &element->previous->next : &parent->first_child) = NULL;
        free_element(xml->parser->arena, element);
    }
}

static void on_cdata(void *user, const xmlChar *text, int length)
{
    xml_stream *xml = user;
    if (xml->open &&
        !mr_content_add(xml->parser, &xml->open->content, (const char *)text, (size_t)length))
        stop(xml);
}

static void on_text(void *user, const xmlChar *text, int length)
{
    ((xml_stream *)user)->text_heard += (size_t)length;
    on_cdata(user, text, length);
}

static void on_comment(void *user, const xmlChar *text)
{
    (void)text;
    xml_stream *xml = user;
    xml->parser->place = here(xml);
}

static void on_dtd(void *user, const xmlChar *name, const xmlChar *public_id,
                   const xmlChar *system_id)
{
    (void)name;
    (void)public_id;
    (void)system_id;
    xml_stream *xml = user;
    mr_error(xml->parser->context, here(xml), "dtd-forbidden",
             "a DTD is not allowed, since its entities could read other files or expand without "
             "end; remove the DOCTYPE");
    stop(xml);
}

/* Older versions give bad UTF-8 the code of a forbidden character, and list its bytes. */
static bool is_about_bytes(mr_libxml_error *error)
{
    return error->code == XML_ERR_INVALID_ENCODING ||
           (error->code == XML_ERR_INVALID_CHAR && error->str1 &&
            mr_starts_with(error->str1, "Bytes:"));
}

static void report_malformed(xml_stream *xml, mr_libxml_error *error)
{
    marrow_context *context = xml->parser->context;
    mr_place place = {xml->parser->place.file, error->line + xml->skipped_lines};
    const char *cause = error->message ? error->message : "unknown fault";
    if (error->code == XML_ERR_NO_MEMORY)
        mr_finish(context, NULL, place.file);
    else if (is_about_bytes(error))
        mr_report_bad_bytes(xml->decoder, place.line);
    else if (!xml->finished &&
             (error->code == XML_ERR_DOCUMENT_END || error->code == XML_ERR_TAG_NOT_FINISHED))
        mr_error(context, place, "malformed-xml",
                 "the XML ends inside <%s>, so the file is cut short; copy or export it again",
                 xml->open ? xml->open->name : "its first tag");
    else if (error->code == XML_ERR_TAG_NAME_MISMATCH && xml->open && error->str2)
        mr_error(context, place, "malformed-xml",
                 "the XML has </%s> where <%s> of line %d should end; match the tags", error->str2,
                 xml->open->name, xml->open->line);
    else
        mr_error(context, place, "malformed-xml", "the XML is not well-formed: %.*s; correct it",
                 (int)strcspn(cause, "\n"), cause);
}

static void on_error(void *user, mr_libxml_error *error)
{
    xml_stream *xml = user;
    if (xml->stopped || (error->level != XML_ERR_FATAL && error->code != XML_ERR_NO_MEMORY))
        return;
    report_malformed(xml, error);
    /* Stopping libxml2 from here would free input that it is still reading. */
    xml->stopped = true;
}

/* libxml2 compares every pair of a tag's attributes, so refuse a flood before the tag ends. */
static void check_unfinished_tag(xml_stream *xml)
{
    const xmlParserInput *input = xml->libxml->input;
    if (xml->stopped || input->end - input->cur < MOST_ATTRIBUTES || input->cur[0] != '<' ||
        input->cur[1] == '!' || input->cur[1] == '?')
        return;
    int equals = 0;
    for (const xmlChar *at = input->cur + 1; at < input->end && *at != '<'; at++)
        equals += *at == '=';
    if (equals <= MOST_ATTRIBUTES)
        return;
    mr_error(xml->parser->context, here(xml), "attribute-limit",
             "this tag has more than the limit of %d attributes; check for a missing '>'",
             MOST_ATTRIBUTES);
    xml->stopped = true;
}

/* Gives libxml2 some plain text. If just that much comes back, the text is an element's content and
 * not part of a tag or a comment, and none of it is still waiting. */
static bool probe_comes_back(xml_stream *xml, const char *text)
{
    size_t expected = PROBE;
    for (int at = 1; at < PROBE; at++)
        expected -= text[at - 1] == '\r' && text[at] == '\n';
    xml->text_heard = 0;
    xml->calls.xmlParseChunk(xml->libxml, text, PROBE, 0);
    return !xml->stopped && xml->text_heard == expected && text[PROBE - 1] != '\r';
}

/* The middle of a long list goes past libxml2, which would hand it over line by line. Returns how
 * much of the text has been dealt with. */
static size_t take_list_directly(xml_stream *xml, const char *text, size_t length)
{
    mr_content_kind kind = xml->open ? xml->open->content.kind : MR_CONTENT_TEXT;
    if (kind == MR_CONTENT_TEXT || kind == MR_CONTENT_IGNORED)
        return 0;
    size_t plain = xml->parser->kernels->plain_length(text, length), probed = PROBE;
    if (plain < (size_t)2 * PROBE)
        return 0;
    /* The first probe may bring back the end of the last piece too. */
    if (!probe_comes_back(xml, text)) {
        probed += PROBE;
        if (xml->stopped || !probe_comes_back(xml, text + PROBE))
            return probed;
    }
    int line = xml->parser->place.line;
    if (!mr_content_add(xml->parser, &xml->open->content, text + probed, plain - probed))
        stop(xml);
    xml->skipped_lines += xml->parser->place.line - line;
    return plain;
}

static void feed(xml_stream *xml, const mr_input *input)
{
    const char *text = NULL;
    bool started = false;
    for (size_t length = 0; !xml->stopped && mr_decoder_read(xml->decoder, &text, &length);) {
        for (; !started && length && mr_is_space(*text); length--)
            xml->skipped_lines += *text++ == '\n';
        /* The first byte was '<', but bytes that are taken for UTF-16 convert without a fault. */
        if (!started && length && (unsigned char)*text >= 0x80) {
            mr_report_bad_bytes(xml->decoder, here(xml).line);
            xml->stopped = true;
            return;
        }
        started |= length > 0;
        size_t taken = take_list_directly(xml, text, length);
        if (!xml->stopped && taken < length)
            xml->calls.xmlParseChunk(xml->libxml, text + taken, (int)(length - taken), 0);
        check_unfinished_tag(xml);
    }
    xml->stopped |= input->failed;
    if (!xml->stopped)
        xml->calls.xmlParseChunk(xml->libxml, NULL, 0, 1);
}

bool mr_parse_xml(mr_input *input, mr_content_parser *parser, const mr_xml_handler *handler)
{
    xml_stream *xml = MR_NEW(parser->arena, xml_stream, 1);
    if (!xml || !mr_load_libxml(parser->context, &xml->calls))
        return false;
    xml->decoder = mr_decoder_new(parser->arena, input, &xml->calls);
    if (!xml->decoder)
        return false;
    xml->parser = parser;
    parser->kernels = mr_widest_list_kernels();
    xml->handler = handler;
    xmlSAXHandler callbacks = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_cdata,
        .comment = on_comment,
        .internalSubset = on_dtd,
        .serror = on_error,
    };
    size_t errors_before = parser->context->error_count;
    xml->libxml = xml->calls.xmlCreatePushParserCtxt(&callbacks, xml, NULL, 0, NULL);
    if (xml->libxml) {
        /* With no DTD there are only the five built-in entities to substitute. */
        xml->calls.xmlCtxtUseOptions(xml->libxml,
                                     XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
        feed(xml, input);
        xml->calls.xmlFreeParserCtxt(xml->libxml);
    }
    bool whole = xml->finished && !xml->stopped;
    /* libxml2 gives up without a word only when one of its own allocations fails. */
    if (!whole && !xml->stopped && parser->context->error_count == errors_before)
        mr_finish(parser->context, NULL, input->path);
    if (xml->root)
        free_element(parser->arena, xml->root);
    mr_decoder_free(xml->decoder);
    mr_release(parser->arena, xml);
    return whole;
}

mr_xml_attribute *mr_find_attribute(mr_element *element, const char *name)
{
    for (int at = 0; at < element->attribute_count; at++)
        if (mr_same(element->attributes[at].name, name))
            return &element->attributes[at];
    return NULL;
}

const char *mr_take_attribute(mr_element *element, const char *name)
{
    mr_xml_attribute *attribute = mr_find_attribute(element, name);
    if (!attribute)
        return NULL;
    attribute->handling = MR_UNDERSTOOD;
    return attribute->value;
}

mr_element *mr_take_child(mr_element *element, const char *name)
{
    mr_element *child = element ? element->first_child : NULL;
    while (child && !mr_same(child->name, name))
        child = child->next;
    if (child)
        child->handling = MR_UNDERSTOOD;
    return child;
}

const char *mr_take_text(mr_element *element)
{
    const char *text = element->content.count ? element->content.items : "";
    element->content.kind = MR_CONTENT_IGNORED;
    return text;
}
