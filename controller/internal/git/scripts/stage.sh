# Stores the checkout's files as a tree. The real settings apply, because LFS and encryption are filters.
enter_worktree
copy "$gitdir/index" "$scratch/"
export GIT_INDEX_FILE="$scratch/index"
snapshot || exit
say head "$head"
say tree "$tree"
