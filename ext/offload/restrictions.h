/*
 * What PHP lets a request do, whatever its script has changed since: its built-in functions and classes, and each
 * setting's starting value and lock. php-fpm changes all of these for a pool and for a request, so php.ini does not
 * tell. Workers take them on as they start, and are replaced for a caller whose restrictions differ.
 */
#ifndef VOLTAIC_OFFLOAD_RESTRICTIONS_H
#define VOLTAIC_OFFLOAD_RESTRICTIONS_H

#include "ext/compat.h"

/* The running request's, with this open_basedir if it is not NULL, as a persistent string. Equal ones compare equal. */
zend_string *vt_restrictions_capture(const char *open_basedir);

/* Before anything is compiled, preloading included. */
void vt_restrictions_impose_builtins(const zend_string *restrictions);

/* Before the worker's request runs anything. The values become the starting ones, which ini_restore() returns to. */
void vt_restrictions_impose_settings(const zend_string *restrictions);

#endif
