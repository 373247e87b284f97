# BASE LISTED COUNTED: the changed files. Of the untracked ones, LISTED are named and COUNTED are read.
view "$1"
say branch "$branch"
git ls-files --others --exclude-standard | head -n "$2" | tag untracked
git ls-files --unmerged | cut -f 2- | uniq | tag conflicted
git ls-files --others --exclude-standard --full-name | head -n "$3" | track || exit
echo
compare --raw --numstat -z "$since" -- .
