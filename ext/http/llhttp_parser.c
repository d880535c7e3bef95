/* The generated half of the system's llhttp. Its declarations clash with those in llhttp_api.c. */
#ifdef VOLTAIC_COMPILE_LLHTTP

#define LLHTTP_STRICT_MODE 1
#include <llhttp.c> // NOLINT(bugprone-suspicious-include)

#endif
