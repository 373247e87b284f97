# BASE PATHSPEC...: the patch of one file.
view "$1"
shift
git ls-files --others --exclude-standard --full-name -- "$@" | track || exit
echo
compare "$since" -- "$@"
