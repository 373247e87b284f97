# What a worktree of this folder would be made from.
offline
enter
[ -n "$head" ] || refuse "A worktree starts from a commit, and this repository has none yet."
[ -n "$branch" ] || refuse "A worktree is merged back into a branch, and none is checked out here; switch to one first."
say top "$top"
say common "$common"
say branch "$branch"
say prefix "$(git rev-parse --show-prefix)"
