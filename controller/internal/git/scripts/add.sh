# PATH BRANCH BASE PREFIX: makes a worktree, with the folder PREFIX in it even if git tracks nothing there.
enter
git branch --no-track "$2" "refs/heads/$3" || exit
git worktree add --quiet "$1" "$2" >&2 || { git branch -D "$2" >/dev/null; exit 1; }
mkdir -p -- "$1/$4"
