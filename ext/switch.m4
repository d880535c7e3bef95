dnl Whether coroutines can switch by calling Boost.Context, which PHP exports by accident: see engine/switch.h.
dnl Needs $PHP_CONFIG. The module checks again as it loads, so where there is no binary to look at, the answer is yes.
AC_DEFUN([VOLTAIC_CHECK_SWITCH], [
AC_ARG_ENABLE([direct-switch],
  [AS_HELP_STRING([--disable-direct-switch], [switch coroutines through PHP's public API, which is slower])],
  [], [enable_direct_switch=yes])
AC_MSG_CHECKING([whether coroutines can switch directly])
voltaic_php=`"$PHP_CONFIG" --php-binary`
AS_IF([voltaic_symbols=`${NM-nm} -D --defined-only "$voltaic_php" 2>/dev/null` && test -n "$voltaic_symbols"],
  [AS_IF([test "`echo "$voltaic_symbols" | grep -cE ' (make|jump)_fcontext$'`" != 2], [enable_direct_switch=no])])
AC_MSG_RESULT([$enable_direct_switch])
AS_IF([test "$enable_direct_switch" = no], [CPPFLAGS="$CPPFLAGS -DVOLTAIC_ENGINE_SWITCH"])
])
