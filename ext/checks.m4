dnl What configure.ac and config.m4 share. A check that the sources depend on belongs here.

dnl The hot paths cross files, so link-time optimisation is part of the default.
m4_define([VOLTAIC_DEFAULT_CFLAGS], [-O3 -g -flto=auto])

m4_ifndef([PKG_PREREQ], [m4_fatal([pkg.m4 is missing: install the package pkg-config])])

dnl Needs $PHP_CONFIG.
AC_DEFUN([VOLTAIC_CHECK_DEPENDENCIES], [
AC_MSG_CHECKING([for PHP])
AS_IF([! php_version=`"$PHP_CONFIG" --vernum 2>/dev/null`],
  [AC_MSG_ERROR([cannot run $PHP_CONFIG: install the package php-dev, or pass --with-php-config=PATH])])
AC_MSG_RESULT([`"$PHP_CONFIG" --version`])
AS_IF([test "$php_version" -lt 80200 || test "$php_version" -ge 80600],
  [AC_MSG_ERROR([Voltaic needs PHP 8.2 to 8.5])])
dnl As system headers, PHP's are exempt from our warnings.
AC_SUBST([PHP_INCLUDES], [`"$PHP_CONFIG" --includes | sed 's/\(^\| \)-I/ -isystem /g'`])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install the package pkg-config])])
PKG_CHECK_MODULES([LIBEVENT], [libevent_core >= 2.1], [],
  [AC_MSG_ERROR([libevent 2.1 or later is missing: install the package libevent-dev])])
VOLTAIC_CHECK_LLHTTP
])
