#!/bin/sh
# Starts the .bin beside this script with the libraries of this folder, whatever others the machine
# has. The loader itself reads $ORIGIN as the program's folder.
self=$0
if [ -L "$self" ]; then
  self=$(command -p readlink -f -- "$self")
fi
case $self in
*/*) ;;
*) self=./$self ;;
esac
export LD_LIBRARY_PATH="\$ORIGIN${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$self.bin" "$@"
