/* Makes compiled code valid whether a request runs on our Revolt and Amp or on its own. It has to be: a script is
 * compiled before its autoloader runs, and opcache gives the same code to other requests. */
#ifndef VOLTAIC_ENGINE_COMPILER_H
#define VOLTAIC_ENGINE_COMPILER_H

void vt_compiler_startup(int module_number);
void vt_compiler_activate(void);
void vt_compiler_after_request(void);

#endif
