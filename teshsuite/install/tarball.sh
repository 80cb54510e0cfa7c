# shellcheck shell=bash
# requires: git
# The tarball holds what git holds, the build system, and nothing else.
source "$SRC/teshsuite/install/helpers.sh"
[ -e "$SRC/.git" ] || skip "it requires a git checkout"

make -s -C "$BUILD" distdir distdir="$PWD/unpacked"
GENERATED='^(autotools/.*|aclocal\.m4|configure|config\.h\.in|Makefile\.in)$'
find unpacked ! -type d -printf '%P\n' | grep -vE "$GENERATED" | sort >distributed.txt
git -C "$SRC" ls-files | sort >tracked.txt
git -C "$SRC" ls-files --cached --others --exclude-standard | sort >unignored.txt
none "tracked file missing from the local.mk files" "$(comm -23 tracked.txt distributed.txt)"
none "file in the tarball but sources" "$(comm -13 unignored.txt distributed.txt)"
