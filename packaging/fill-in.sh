#!/bin/sh
# Usage: fill-in.sh TEMPLATE
# Prints it with the folders and the version from the environment in place of @NAME@.
sed -e "s|@PREFIX@|$PREFIX|g" -e "s|@LIBDIR@|$LIBDIR|g" -e "s|@INCLUDEDIR@|$INCLUDEDIR|g" \
	-e "s|@VERSION@|$VERSION|g" -e "s|@LIB_SONAME@|$LIB_SONAME|g" "$1"
