dnl Finds llhttp for ext/http/, and sets LLHTTP_CFLAGS and LLHTTP_LIBS. Without it the rest of the extension builds.
dnl Libraries before 9.0 were compiled in a lenient mode, so they do not count. We compile the source strictly.
AC_DEFUN([VOLTAIC_CHECK_LLHTTP], [
AC_ARG_WITH([llhttp], [AS_HELP_STRING([--without-llhttp], [leave out the HTTP/1.1 driver])], [], [with_llhttp=check])
AS_IF([test "$with_llhttp" != no], [
  PKG_CHECK_MODULES([LLHTTP], [libllhttp >= 9], [LLHTTP_CFLAGS="-DVOLTAIC_HAVE_LLHTTP $LLHTTP_CFLAGS"], [
    AC_MSG_CHECKING([for the source of llhttp 8 or later])
    AS_IF([test -f /usr/share/llhttp/llhttp.c && grep -q on_chunk_extension_name /usr/share/include/llhttp/llhttp.h],
      [AC_MSG_RESULT([/usr/share/llhttp])
       LLHTTP_CFLAGS="-DVOLTAIC_HAVE_LLHTTP -DVOLTAIC_COMPILE_LLHTTP -isystem /usr/share/include/llhttp -isystem /usr/share/llhttp"],
      [AC_MSG_RESULT([no])
       AS_IF([test "$with_llhttp" = check],
         [AC_MSG_NOTICE([leaving out the HTTP/1.1 driver: it needs the package libllhttp-dev or node-llhttp])],
         [AC_MSG_ERROR([llhttp is missing: install the package libllhttp-dev or node-llhttp])])])])])
])
