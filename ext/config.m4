dnl The build for phpize, Docker and PIE. Its sources and flags are those of ../Makefile.am.
PHP_ARG_ENABLE([voltaic], [whether to enable Voltaic], [AS_HELP_STRING([--enable-voltaic], [Enable Voltaic])], [yes])

m4_pattern_allow([^AM_C(PP)?FLAGS$])
m4_include([checks.m4])
m4_include([http/llhttp.m4])
m4_include([switch.m4])
VOLTAIC_CHECK_DEPENDENCIES
VOLTAIC_CHECK_SWITCH

voltaic_root=`cd "$abs_srcdir/.." && pwd`
voltaic_expand() {
  echo "expand: ; @echo $[]1" | MAKEFLAGS= ${MAKE-make} -s -C "$voltaic_root" -f Makefile.am -f - expand \
    srcdir="$voltaic_root" PHP_INCLUDES="$PHP_INCLUDES" LIBEVENT_CFLAGS="$LIBEVENT_CFLAGS" LIBEVENT_LIBS="$LIBEVENT_LIBS" \
    LLHTTP_CFLAGS="$LLHTTP_CFLAGS" LLHTTP_LIBS="$LLHTTP_LIBS"
}
voltaic_sources=`voltaic_expand '$(filter %.c,$(voltaic_la_SOURCES))'`
AS_IF([test -z "$voltaic_sources"], [AC_MSG_ERROR([cannot read ../Makefile.am: GNU make and the whole source tree are needed])])
dnl The last -O counts. The user's CFLAGS follow our defaults, but those that Autoconf made up, -g -O2, must not.
AS_IF([test -z "$ac_cv_env_CFLAGS_value"], [CFLAGS=`echo "$CFLAGS" | sed 's/-O2//'`])
CFLAGS="VOLTAIC_DEFAULT_CFLAGS `voltaic_expand '$(AM_CPPFLAGS) $(AM_CFLAGS)'` $CFLAGS"
VOLTAIC_SHARED_LIBADD=`voltaic_expand '$(voltaic_la_LIBADD)'`
PHP_SUBST([VOLTAIC_SHARED_LIBADD])

dnl Sources are named from the root. Their objects go below this directory, apart from those of the other build.
voltaic_srcdir=$abs_srcdir
abs_srcdir=$voltaic_root
PHP_NEW_EXTENSION([voltaic], [$voltaic_sources], [yes])
abs_srcdir=$voltaic_srcdir
for voltaic_source in $voltaic_sources; do
  PHP_ADD_BUILD_DIR([`dirname $voltaic_source`])
done
