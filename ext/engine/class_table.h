/* Classes that have been compiled but perhaps not declared, and the search for one that does not exist yet. */
#ifndef VOLTAIC_ENGINE_CLASS_TABLE_H
#define VOLTAIC_ENGINE_CLASS_TABLE_H

#include "ext/compat.h"

/*
 * The key of an anonymous or conditional class has its file and line, and ends in a counter that differs between
 * processes. Returns this process's key for another's, borrowed, or NULL unless there is exactly one.
 */
zend_string *vt_class_local_key(const zend_string *key);

/* The file in the name of an anonymous class, which the caller owns, or NULL for any other name. */
zend_string *vt_anonymous_class_file(const zend_string *name);

/* Declares the anonymous class that another process calls NAME, if its file has been compiled. May throw. */
zend_class_entry *vt_anonymous_class_declare(const zend_string *name);

/* Does what the declaration of the class KEY at that line of a compiled file would do. May throw. */
zend_class_entry *vt_class_declare(zend_string *key, const zend_string *path, uint32_t line);

/* The class that has been declared under KEY, or NULL. Loads nothing. */
zend_class_entry *vt_class_declared(const char *key, size_t length);

/* Is shown the request's named classes that are written in PHP. IS_ALIAS says that KEY comes from class_alias(). */
typedef void vt_class_visitor(void *data, zend_string *key, const zend_class_entry *class, bool is_alias);

/* Tells whether classes have been declared since a listing. All zeros is before any. */
typedef struct vt_class_listing {
    uint32_t used;
    uint32_t *undeclared, undeclared_count; /* Owned: the positions of those whose declarations have yet to run. */
} vt_class_listing;

void vt_classes_list(vt_class_listing *listing, vt_class_visitor *visit, void *data);
bool vt_classes_changed(const vt_class_listing *listing);
void vt_class_listing_free(vt_class_listing *listing);

/* Calls a callable from spl_autoload_functions(), which may be a private method. Borrows both. */
void vt_autoloader_call(zval *callable, zval *name);

typedef zend_class_entry *(*vt_autoload_handler)(zend_string *name, zend_string *key);

/* Returns the previous handler, which runs the registered autoloaders. Hook that one again at shutdown. */
vt_autoload_handler vt_autoload_hook(vt_autoload_handler handler);

#endif
