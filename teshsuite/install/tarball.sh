# shellcheck shell=bash
# requires: git
# The tarball holds what git holds, the build system, and nothing else.
source "$SRC/teshsuite/install/helpers.sh"
if [ ! -e "$SRC/.git" ]; then
    echo "skipped: it requires a git checkout"
    exit 77
fi

make -s -C "$BUILD" distdir distdir="$PWD/unpacked"
GENERATED='^(autotools/.*|aclocal\.m4|configure|config\.h\.in|Makefile\.in)$'
find unpacked ! -type d -printf '%P\n' | grep -vE "$GENERATED" | sort >distributed.txt
git -C "$SRC" ls-files | sort >tracked.txt
git -C "$SRC" ls-files --cached --others --exclude-standard | sort >unignored.txt
! comm -23 tracked.txt distributed.txt | grep . || fail "the tarball lacks those files; list them in a local.mk"
! comm -13 unignored.txt distributed.txt | grep . || fail "the tarball has those files, which are not sources"
