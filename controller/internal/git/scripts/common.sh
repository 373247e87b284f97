# Precedes every script, and takes its first argument: the folder to work in.
folder=$1
shift

refuse() { printf '%s\n' "$*" >&2; exit 71; }
unavailable() { printf '%s\n' "$*" >&2; exit 72; }
# say KEY VALUE and tag KEY print the lines of a report.
say() { printf '%s\n' "$2" | tag "$1"; }
tag() { sed "s/^/$1 /"; }

# A relative entry in PATH would find the repository's own programs.
absolute=
set -f
IFS=:
for entry in $PATH; do case $entry in /*) absolute=$absolute${absolute:+:}$entry ;; esac; done
unset IFS
set +f
PATH=${absolute:-/usr/bin:/bin}

unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES \
	GIT_NAMESPACE GIT_CONFIG GIT_CONFIG_PARAMETERS GIT_EXTERNAL_DIFF GIT_DIFF_OPTS \
	GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS
export LC_ALL=C GIT_PAGER=cat GIT_TERMINAL_PROMPT=0 GIT_OPTIONAL_LOCKS=0 GIT_CONFIG_COUNT=0

# setting KEY VALUE overrides every configuration file.
setting() {
	export "GIT_CONFIG_KEY_$GIT_CONFIG_COUNT=$1" "GIT_CONFIG_VALUE_$GIT_CONFIG_COUNT=$2"
	GIT_CONFIG_COUNT=$((GIT_CONFIG_COUNT + 1))
}
setting core.fsmonitor ''
setting core.hooksPath /dev/null
setting core.quotePath true
setting core.splitIndex false
setting gc.auto 0
setting maintenance.auto false
setting submodule.recurse false

version=$(git version 2>/dev/null) || unavailable "git was not found; install it where this session runs."
version=${version#git version }
minor=${version#*.}
has_git() { [ "${version%%.*}" -gt 2 ] || { [ "${version%%.*}" -eq 2 ] && [ "${minor%%.*}" -ge "$1" ]; }; }
has_git 32 || unavailable "This needs git 2.32 or later, and found $version."

scratch=$(mktemp -d "${TMPDIR:-/tmp}/adeck-git.XXXXXX") || exit
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' TERM HUP PIPE

# enter goes to the folder, and finds its repository. It reads the repository's settings, but only with commands that
# look at no index and no object, and so start no program.
enter() {
	cd -P -- "$folder" 2>/dev/null && [ "$PWD" = "$folder" ] || exit 73
	inside=$(git rev-parse --is-inside-work-tree 2>&1)
	case $inside in
	*true) ;;
	*false | *'not a git repository'*) exit 70 ;;
	*) refuse "git can't read this repository: $inside" ;;
	esac
	top=$(git rev-parse --show-toplevel) &&
		gitdir=$(git rev-parse --absolute-git-dir) &&
		common=$(git rev-parse --path-format=absolute --git-common-dir) || exit
	head=$(git rev-parse -q --verify HEAD)
	branch=$(git symbolic-ref -q HEAD)
	branch=${branch#refs/heads/}
}

# enter_worktree is enter for the top of a checkout. One that has lost its .git must not pass for a repository above it.
enter_worktree() {
	enter
	[ "$top" -ef . ] || exit 70
}

offline() { export GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=none; }

tip() { git rev-parse -q --verify "refs/heads/$1"; }

copy() { [ ! -f "$1" ] || cp -p "$1" "$2" || exit; }

# shadow turns git to a scratch repository that has a copy of the index, borrows the objects, and knows only a few
# harmless settings. There is then no filter, driver or remote for git to start, whatever the real configuration says or
# comes to say, and all that git writes is thrown away. Submodules have settings of their own, so every command that
# could enter one needs --ignore-submodules=dirty.
shadow() {
	format=$(git rev-parse --show-object-format) || exit
	git config --get-regexp '^core\.' >"$scratch/settings"
	while read -r key value; do
		case $key in
		core.filemode | core.symlinks | core.ignorecase | core.precomposeunicode | core.autocrlf | core.eol | \
			core.trustctime | core.checkstat | core.excludesfile) setting "$key" "${value:-true}" ;;
		esac
	done <"$scratch/settings"
	setting core.bigFileThreshold 16m
	setting core.looseCompression 0
	setting core.safecrlf false
	setting core.fsync none

	mkdir -p "$scratch/objects/info" "$scratch/refs" "$scratch/info" || exit
	printf '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = %s\n' "$format" >"$scratch/config"
	printf '%s\n' "${head:-ref: refs/heads/unborn}" >"$scratch/HEAD"
	printf '%s\n' "$common/objects" >"$scratch/objects/info/alternates"
	for file in "$gitdir/index" "$gitdir"/sharedindex.* "$common/shallow"; do copy "$file" "$scratch/"; done
	copy "$common/info/exclude" "$scratch/info/"
	# An attribute must not hide a text file's changes by calling it binary.
	{ [ ! -f "$common/info/attributes" ] || cat "$common/info/attributes"; printf '\n* !diff\n'; } >"$scratch/info/attributes"
	export GIT_DIR="$scratch" GIT_WORK_TREE="$top" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
}

# view BASE prepares to compare the folder with $since: where it parted from the branch BASE, or else its last commit.
view() {
	offline
	enter
	target=
	[ -z "$1" ] || target=$(tip "$1")
	shadow
	since=$head
	[ -z "$target" ] || since=$(git merge-base "$target" "$head" 2>/dev/null) || since=$head
	[ -n "$since" ] || since=$(git hash-object -t tree /dev/null)
}

# track makes a diff include the untracked files on its input, which are named from the top. It reads none of them.
track() {
	empty=$(git hash-object -w -t blob /dev/null) || exit
	grep -v '/"\{0,1\}$' | sed "s/^/100644 $empty	/" | git update-index --index-info
}

compare() { git diff --relative --find-renames --ignore-submodules=dirty --no-ext-diff --no-textconv --no-color "$@"; }

# snapshot sets $tree to all that is in the checkout, ignored files apart. The index must be a scratch one.
# "git add" would do the same, but it runs git inside each submodule.
snapshot() {
	git diff-files --name-only --diff-filter=D --ignore-submodules=dirty | git update-index --force-remove --stdin &&
		{ git diff-files --name-only --ignore-submodules=dirty && git ls-files --others --exclude-standard; } >"$scratch/touched" &&
		grep -v '/"\{0,1\}$' "$scratch/touched" | git update-index --add --remove --replace --stdin &&
		tree=$(git write-tree --missing-ok)
}

# identify gives commits an author if git knows none.
identify() {
	git var GIT_COMMITTER_IDENT >/dev/null 2>&1 && git var GIT_AUTHOR_IDENT >/dev/null 2>&1 ||
		export GIT_AUTHOR_NAME='Agent Deck' GIT_AUTHOR_EMAIL=agentdeck@localhost \
			GIT_COMMITTER_NAME='Agent Deck' GIT_COMMITTER_EMAIL=agentdeck@localhost
}
