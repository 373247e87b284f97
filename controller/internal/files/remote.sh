# ROOT NAME ACTION FROM COUNT. Prints one word and a newline, and then the answer.
# For a file, that is COUNT bytes from byte FROM, counted from 1. For a folder, it is at most COUNT bytes of entries.
root=$1 name=./$2 action=$3 from=$4 count=$5
answer() { echo "$1"; exit 0; }
# No program is looked up in the folder, whatever the login's PATH is.
PATH=/usr/bin:/bin:$PATH
export LC_ALL=C

# enter holds on to a folder as the working one, so that a link which is swapped in afterwards changes nothing.
enter() {
	[ -d "$1" ] || answer missing
	cd -P -- "$1" 2>/dev/null || answer forbidden
	case $(env pwd -P)/ in "${root%/}"/*) ;; *) answer outside ;; esac
}
cd -P -- "$root" 2>/dev/null && [ "$PWD" = "$root" ] || answer noroot
# As the system spells it, which on macOS may be in another case.
root=$(env pwd -P) || answer noroot

links=0
while [ ! -d "$name" ]; do
	enter "${name%/*}/"
	name=./${name##*/}
	[ -h "$name" ] || break
	[ $((links += 1)) -le 8 ] || answer missing
	name=$(readlink "$name")
	case $name in /*) answer outside ;; *) name=./$name ;; esac
done

if [ -d "$name" ]; then
	enter "$name"
	[ -r . ] || answer forbidden
	echo folder
	case $action in
	list) set -- -maxdepth 1 ;;
	search) set -- \( -name .git -o -name node_modules \) -prune -o ;;
	*) exit 0 ;;
	esac
	# Folders, links and then files, each ended by an empty name. Only GNU find can print a type.
	for kind in d l f; do
		case $kind in
		f) find . -mindepth 1 "$@" ! -type d ! -type l -print0 ;;
		*) find . -mindepth 1 "$@" -type "$kind" -print0 ;;
		esac 2>/dev/null
		printf '\000'
	done | head -c "$count"
	exit 0
fi

[ -e "$name" ] || answer missing
[ -f "$name" ] || answer special
[ -r "$name" ] || answer forbidden
exec 4<"$name"
# What was opened must be what has that name here, and not the target of a link that took its place for a moment.
set -f
set -- $(ls -dinL /dev/fd/4)
opened=$1 size=$6
set -- $(ls -di "$name")
[ -n "$opened" ] && [ "$opened" = "$1" ] || answer outside
echo "file $size"
[ "$action" != read ] || tail -c "+$from" <&4 | head -c "$count"
exit 0
