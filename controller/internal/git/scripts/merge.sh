# HEAD TREE BASE MESSAGE: commits TREE on HEAD and merges that into BASE. Nothing moves unless the merge succeeds.
enter_worktree
identify
work=$1
[ "$2" = "$(git rev-parse "$1^{tree}")" ] || work=$(git commit-tree --no-gpg-sign -p "$1" -m "$4" "$2") || exit
target=$(tip "$3") || exit
result=$work
if ! git merge-base --is-ancestor "$target" "$work"; then
	merged=$(git merge-tree --write-tree --no-messages "$target" "$work") || refuse "It now conflicts with $3, so nothing was merged."
	result=$(git commit-tree --no-gpg-sign -p "$target" -p "$work" -m "Merge branch '${branch:-$1}' into $3" "$merged") || exit
fi

# A function, because the sh of macOS can't parse a case inside $( ).
checkout_of() {
	while IFS= read -r line; do
		case $line in
		'worktree '*) at=${line#worktree } ;;
		"branch refs/heads/$1") printf %s "$at"; return ;;
		esac
	done
}
git worktree list --porcelain >"$scratch/checkouts" || exit
checkout=$(checkout_of "$3" <"$scratch/checkouts")
if [ -n "$checkout" ]; then
	setting "branch.$3.mergeOptions" ''
	# This refuses to write over anything that the owner hasn't committed.
	git -C "$checkout" merge --quiet --ff-only --no-autostash --no-overwrite-ignore --no-verify-signatures "$result" >&2 || exit
else
	git update-ref -m 'merge: Agent Deck' "refs/heads/$3" "$result" "$target" || exit
fi
say commit "$result"
# If the agent has committed meanwhile, its branch is left as it is.
[ "$work" = "$1" ] || { git update-ref -m 'commit: Agent Deck' HEAD "$work" "$1" && git reset --quiet; } || true
