AC_PREREQ([2.69])
AC_INIT([Voltaic],
  m4_esyscmd_s([sed -n 's/^#define VOLTAIC_VERSION "\(.*\)"/\1/p' ext/voltaic.h]))
AC_CONFIG_SRCDIR([ext/voltaic.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

dnl The hot paths cross files, so link-time optimisation is part of the default.
: ${CFLAGS="-O2 -g -flto=auto"}
AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

AC_ARG_WITH([php-config],
  [AS_HELP_STRING([--with-php-config=PATH], [php-config of the PHP to build for])],
  [PHP_CONFIG=$withval], [PHP_CONFIG=php-config])
AC_MSG_CHECKING([for PHP])
AS_IF([! php_version=`"$PHP_CONFIG" --vernum 2>/dev/null`],
  [AC_MSG_ERROR([cannot run $PHP_CONFIG: install the package php-dev, or pass --with-php-config=PATH])])
AC_MSG_RESULT([`"$PHP_CONFIG" --version`])
AS_IF([test "$php_version" -lt 80200 || test "$php_version" -ge 80600],
  [AC_MSG_ERROR([Voltaic needs PHP 8.2 to 8.5])])
dnl As system headers, PHP's are exempt from our warnings.
AC_SUBST([PHP_INCLUDES], [`"$PHP_CONFIG" --includes | sed 's/\(^\| \)-I/ -isystem /g'`])
AC_SUBST([PHP], [`"$PHP_CONFIG" --php-binary`])
AC_ARG_WITH([extension-dir],
  [AS_HELP_STRING([--with-extension-dir=DIR], [install voltaic.so there, and not beside PHP's other extensions])],
  [extensiondir=$withval], [extensiondir=`"$PHP_CONFIG" --extension-dir`])
AC_SUBST([extensiondir])

m4_ifndef([PKG_PREREQ], [m4_fatal([pkg.m4 is missing: install the package pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install the package pkg-config])])
PKG_CHECK_MODULES([LIBEVENT], [libevent_core >= 2.1], [],
  [AC_MSG_ERROR([libevent 2.1 or later is missing: install the package libevent-dev])])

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
