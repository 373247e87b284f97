# COMMON BRANCH BROKEN: removes a worktree and its branch, whatever they hold.
# git refuses a BROKEN one, whose commits couldn't be listed either, so there only the folder goes.
if [ -n "$3" ]; then
	rm -rf -- "$folder"
	exit
fi
export GIT_DIR="$1"
git worktree remove --force "$folder" || [ ! -e "$folder" ] || exit 1
! tip "$2" >/dev/null || git branch -D "$2" >/dev/null
