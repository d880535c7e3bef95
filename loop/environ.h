#ifndef VOLTAIC_LOOP_ENVIRON_H
#define VOLTAIC_LOOP_ENVIRON_H

/*
 * The address of the process's `environ`. Never name that symbol: a PHP built without --with-pic has its own copy,
 * and PHP binds extensions to the C library's, which is then empty.
 */
char ***vt_environ(void);

#endif
