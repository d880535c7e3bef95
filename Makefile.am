# ext/config.m4 has plain make read the sources and flags from here, so use no Automake conditionals.
ACLOCAL_AMFLAGS = -I build-aux

AM_CPPFLAGS = -D_GNU_SOURCE -DZEND_ENABLE_STATIC_TSRMLS_CACHE=1 -I$(srcdir) $(PHP_INCLUDES) $(LIBEVENT_CFLAGS) $(LLHTTP_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -pthread -fvisibility=hidden -fno-plt $(CHECK_CFLAGS)
AM_LIBTOOLFLAGS = --silent

extension_LTLIBRARIES = voltaic.la
voltaic_la_LDFLAGS = -module -avoid-version -shared
voltaic_la_LIBADD = $(LIBEVENT_LIBS) $(LLHTTP_LIBS) -ldl -lm
voltaic_la_SOURCES = ext/voltaic.c ext/version.h ext/compat.h

check_PROGRAMS =
TESTS = $(check_PROGRAMS)
EXTRA_DIST =
CLEANFILES = modules/voltaic.so
AM_DISTCHECK_CONFIGURE_FLAGS = --with-extension-dir='$${libdir}'

# Each directory lists its own sources and C tests.
include loop/sources.am
include ext/engine/sources.am
include ext/revolt/sources.am
include ext/wait/sources.am
include ext/amp/sources.am
include ext/yield/sources.am
include ext/pool/sources.am
include ext/pdo/sources.am
include ext/http/sources.am
include ext/ipc/sources.am
include ext/transfer/sources.am
include ext/context/sources.am
include ext/offload/sources.am
include ext/shared/sources.am
include ext/inspect/sources.am
include bench/targets.am
include dist.am

all-local: modules/voltaic.so

# Renamed into place, so that a process that has the old file mapped is left alone.
modules/voltaic.so: voltaic.la
	$(AM_V_GEN)$(MKDIR_P) modules && cp .libs/voltaic.so $@.new && mv $@.new $@

install-data-hook:
	rm -f "$(DESTDIR)$(extensiondir)/voltaic.la"

uninstall-local:
	rm -f "$(DESTDIR)$(extensiondir)/voltaic.so"
