# COMMON BRANCH BASE MOST: the work in a worktree, and how it merges. MOST bounds the untracked files that are read.
offline
gone=
if [ -e "$folder" ] || [ -h "$folder" ]; then
	enter_worktree
	[ "$common" -ef "$1" ] || exit 70
else
	# Its branch may still hold work.
	gone=yes common=$1 gitdir=$scratch/none top=$scratch
	[ -d "$common" ] || exit 73
	export GIT_DIR="$common"
	head=$(tip "$2")
fi
own=$(tip "$2")
target=$(tip "$3")
git rev-parse --not $target --exclude='agentdeck/*' --branches >"$scratch/safe" || exit
shadow
say head "$head"
say own "$own"
[ -z "$head$own" ] || git log --stdin --format='unmerged %h %s' $head $own -- <"$scratch/safe" || exit
[ -z "$gone" ] || { say blocked gone; exit 0; }

git ls-files --others --ignored --exclude-standard --directory --no-empty-directory | tag ignored
git ls-files --others --exclude-standard >"$scratch/untracked" || exit
grep '/"\{0,1\}$' "$scratch/untracked" | tag ignored
# Submodules that are checked out, and files that git was told not to look at.
git ls-files --stage -v | grep -e '^. 160000' -e '^[a-zS]' | cut -f 2- | while IFS= read -r name; do
	case $name in \"*) ;; *) [ -f "$name" ] || [ -e "$name/.git" ] || continue ;; esac
	say ignored "$name"
done

blocked=
[ -n "$target" ] || blocked=base
has_git 38 || blocked=old
[ -z "$(git ls-files --unmerged)" ] || blocked=unfinished
for state in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do
	[ ! -e "$gitdir/$state" ] || blocked=unfinished
done
[ -n "$head" ] || exit 70
git diff-index --cached --name-only --ignore-submodules=dirty "$head" >"$scratch/staged" || exit
if [ "$(wc -l <"$scratch/untracked")" -gt "$4" ]; then
	compare --name-only "$head" | sort -u - "$scratch/staged" "$scratch/untracked" | tag uncommitted
	say blocked many
	exit 0
fi
snapshot || exit
say tree "$tree"
git diff-tree -r --name-only "$head" "$tree" | sort -u - "$scratch/staged" | tag uncommitted
[ -z "$blocked" ] || { say blocked "$blocked"; exit 0; }

work=$head
identify
[ "$tree" = "$(git rev-parse "$head^{tree}")" ] || work=$(git commit-tree -p "$head" -m snapshot "$tree") || exit
! git merge-base --is-ancestor "$work" "$target" || { say state nothing; exit 0; }
git merge-base "$work" "$target" >/dev/null || { say blocked unrelated; exit 0; }
git merge-tree --write-tree --name-only --no-messages "$target" "$work" >"$scratch/merged"
status=$?
if [ "$status" = 0 ]; then
	say state clean
elif [ "$status" = 1 ] && [ -s "$scratch/merged" ]; then
	say state conflicts
	sed 1d "$scratch/merged" | tag conflict
else
	say blocked failed
fi
