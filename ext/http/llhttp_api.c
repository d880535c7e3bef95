/* With llhttp_parser.c, compiles the system's llhttp where it comes as source only, as in Debian 12's node-llhttp. */
#ifdef VOLTAIC_COMPILE_LLHTTP

#include <api.c>  // NOLINT(bugprone-suspicious-include)
#include <http.c> // NOLINT(bugprone-suspicious-include)

#endif
