/* Streams an XML file through libxml2. Elements are gathered into a tree only until the caller
 * is done with them, so memory follows the largest item and not the file. */
#ifndef MR_XML_XML_H
#define MR_XML_XML_H

#include "formats/xml/content.h"
#include "io/input.h"

/* How an element or attribute has been dealt with. */
typedef enum {
    MR_UNKNOWN, /* not at all: it earns a warning, and is kept for a rewrite */
    MR_KEPT,    /* kept for a rewrite, with no warning or none further */
    MR_UNDERSTOOD
} mr_handling;

typedef struct {
    const char *name, *value;
    mr_handling handling;
} mr_xml_attribute;

typedef struct mr_element {
    const char *name;
    int line;
    int role; /* the caller's own; 0 until it says */
    mr_handling handling;
    mr_content content;
    const char *text_before; /* the parent's text since the last tag, unless that is blank */
    struct mr_element *parent, *first_child, *last_child, *previous, *next;
    int attribute_count;
    mr_xml_attribute attributes[];
} mr_element;

typedef enum { MR_XML_KEEP, MR_XML_DISCARD, MR_XML_STOP } mr_xml_verdict;

typedef struct {
    void *user;
    /* May choose the kind of the element's content. False stops the parse. */
    bool (*opened)(void *user, mr_element *element);
    mr_xml_verdict (*closed)(void *user, mr_element *element);
} mr_xml_handler;

/* Reports malformed XML, a DTD and too much depth. True if it reached the end of the root. */
bool mr_parse_xml(mr_input *input, mr_content_parser *parser, const mr_xml_handler *handler);

/* These mark what they find as understood. */
const char *mr_take_attribute(mr_element *element, const char *name);
mr_element *mr_take_child(mr_element *element, const char *name);
/* The text since the last child, or all of it if there is none. */
const char *mr_take_text(mr_element *element);

mr_xml_attribute *mr_find_attribute(mr_element *element, const char *name);

#endif
