/* Loading files, and naming functions, from C. */
#ifndef VOLTAIC_ENGINE_SCRIPT_H
#define VOLTAIC_ENGINE_SCRIPT_H

#include "ext/compat.h"

/* As require_once, in a scope with these VARIABLES. False with an exception. */
bool vt_require_once(zend_string *path, HashTable *variables);

/* The path under which a file that is about to be compiled will be known. The caller owns it. Opens nothing. */
zend_string *vt_included_path(const zend_file_handle *file);

/* Reads a file that is about to be compiled into its handle's buffer. A stream wrapper may throw. */
bool vt_script_read(zend_file_handle *file);

/* Whether PATH is that of a plain file or of one in a phar, so that reading it runs no PHP code. */
bool vt_path_is_builtin(const zend_string *path);

/* Compiles a file, which may begin with #!, as include does before running it. Free it with vt_script_free(). */
zend_op_array *vt_script_compile(zend_file_handle *file);
void vt_script_free(zend_op_array *script);

/* Whether a file's code lives in opcache's memory. */
bool vt_script_is_cached(const zend_op_array *script);

/* Compiles a file past opcache and every hook. */
zend_op_array *vt_compile_uncached(zend_file_handle *file, int type);

/* Gives a function from vt_op_array_load() one more key in the function table. False if that is taken. */
bool vt_function_add_name(zend_string *key, zend_op_array *function);
void vt_function_remove_name(zend_string *key);

/*
 * Must follow removals before anything is compiled. Opcache finds a file's functions by their position in the table,
 * and would cache the file without some of them if the table closed its holes meanwhile.
 */
void vt_function_table_compact(void);

#endif
