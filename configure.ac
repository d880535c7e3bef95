AC_PREREQ([2.69])
AC_INIT([Voltaic],
  m4_esyscmd_s([sed -n 's/^#define VOLTAIC_VERSION "\(.*\)"/\1/p' ext/version.h]))
AC_CONFIG_SRCDIR([ext/voltaic.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

m4_include([ext/checks.m4])
m4_include([ext/http/llhttp.m4])
m4_include([ext/switch.m4])
: ${CFLAGS="VOLTAIC_DEFAULT_CFLAGS"}
AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

AC_ARG_WITH([php-config],
  [AS_HELP_STRING([--with-php-config=PATH], [php-config of the PHP to build for])],
  [PHP_CONFIG=$withval], [PHP_CONFIG=php-config])
VOLTAIC_CHECK_DEPENDENCIES
VOLTAIC_CHECK_SWITCH
AC_SUBST([PHP], [`"$PHP_CONFIG" --php-binary`])
AC_ARG_WITH([extension-dir],
  [AS_HELP_STRING([--with-extension-dir=DIR], [install voltaic.so there, and not beside PHP's other extensions])],
  [extensiondir=$withval], [extensiondir=`"$PHP_CONFIG" --extension-dir`])
AC_SUBST([extensiondir])

dnl Only the C tests use cmocka, so only `make check` fails without it.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [CMOCKA_LIBS=-lcmocka
   AC_MSG_NOTICE([make check needs cmocka: install the package libcmocka-dev])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [CHECK_CFLAGS="-Werror"])
AC_ARG_WITH([sanitizer],
  [AS_HELP_STRING([--with-sanitizer=LIST], [build with -fsanitize=LIST, such as address,undefined])],
  [CHECK_CFLAGS="$CHECK_CFLAGS -fsanitize=$withval -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([CHECK_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
