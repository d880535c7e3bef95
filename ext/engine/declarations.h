/* Reads the declarations in Revolt's and Amp's namespaces from a syntax tree, and compares them with ours. */
#ifndef VOLTAIC_ENGINE_DECLARATIONS_H
#define VOLTAIC_ENGINE_DECLARATIONS_H

#include "ext/engine/libraries.h"

typedef struct vt_declaration {
    zend_ast **statement; /* Its place in the tree. */
    zend_string *name;    /* With its namespace. */
    zend_string *key;     /* The same in lower case. */
    vt_library library;
    const vt_name *ours; /* NULL if we have no such name. */
} vt_declaration;

/* Visits each unconditional declaration of a class or function. VISIT may replace the statement. */
void vt_each_declaration(zend_ast *file, void (*visit)(const vt_declaration *, void *), void *data);

bool vt_declaration_is_amp_2(const vt_declaration *declaration);

/* Notes in COPY that it is present, and foreign if the declaration lets a program do anything that ours does not. */
void vt_declaration_compare(const vt_declaration *declaration, vt_library_copy *copy);

#endif
