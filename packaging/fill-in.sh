#!/bin/sh
# Usage: fill-in.sh TEMPLATE
# Prints it with the folders and the version from the environment in place of @NAME@.
sed -e "s|@PREFIX@|$PREFIX|g" -e "s|@LIBDIR@|$LIBDIR|g" -e "s|@INCLUDEDIR@|$INCLUDEDIR|g" \
	-e "s|@VERSION@|$VERSION|g" -e "s|@LIB_SONAME@|$LIB_SONAME|g" \
	-e "s|@DROPINDIR@|$DROPINDIR|g" -e "s|@OPENSSL_CONF_FILE@|$OPENSSL_CONF_FILE|g" "$1"
