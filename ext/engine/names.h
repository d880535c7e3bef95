/* The classes and functions that we have in place of Revolt's and Amp's. A name is hidden by giving its entry in the
 * engine's table a key that no program can spell, which leaves the real key free. */
#ifndef VOLTAIC_ENGINE_NAMES_H
#define VOLTAIC_ENGINE_NAMES_H

#include "ext/compat.h"

typedef enum {
    VT_REVOLT,
    VT_AMP,
    VT_LIBRARY_COUNT
} vt_library;

/* Bits of a mask. */
typedef enum {
    VT_FUNCTION = 1,
    VT_FINAL_CLASS = 2, /* Also enums and traits. */
    VT_OPEN_CLASS = 4,
    VT_INTERFACE = 8,
    VT_BASE_TYPES = VT_OPEN_CLASS | VT_INTERFACE,
} vt_name_kind;

typedef struct vt_name {
    zend_string *key, *hidden_key;
    zend_class_entry *class; /* NULL for a function. */
    vt_library library;
    vt_name_kind kind;
} vt_name;

#define VT_MAX_NAMES 64

/* Filled at startup. */
extern vt_name vt_names[VT_MAX_NAMES];
extern size_t vt_name_count;

/* A set of names, by their places in vt_names. */
typedef uint64_t vt_name_set;

static inline vt_name_set vt_name_bit(const vt_name *name)
{
    return (vt_name_set)1 << (name - vt_names);
}

/* After every component has registered its classes and functions. */
void vt_names_collect(void);

/* The library in whose namespace a lower-case name is, or VT_LIBRARY_COUNT. */
vt_library vt_library_of(const zend_string *key);

const vt_name *vt_name_find(const zend_string *key, bool is_function);
vt_name_set vt_names_of_kind(unsigned kinds);
vt_name_set vt_names_of_library(vt_library library);

/* Our function, hidden or not. NULL if disable_functions has removed it. */
const zend_internal_function *vt_name_function(const vt_name *name);

/* Whether the program finds ours under this name. */
bool vt_name_is_visible(const vt_name *name);

/* Whether the program has a declaration of its own under this name. */
bool vt_name_is_taken(const vt_name *name);

/* Whether PHP code has looked our class up in this request. */
bool vt_name_was_resolved(const vt_name *name);

/* Returns those of NAMES that were visible. */
vt_name_set vt_names_hide(vt_name_set names);

/* Leaves out any name that is taken. */
void vt_names_reveal(vt_name_set names);

void vt_names_activate(void);

#endif
