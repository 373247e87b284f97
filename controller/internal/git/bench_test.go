package git

import (
	"os"
	"testing"

	"github.com/agentdeck/agentdeck/hosts"
)

func BenchmarkReview(b *testing.B) {
	r := newRepo(b, hosts.Local([]string{"HOME=" + b.TempDir(), "PATH=" + os.Getenv("PATH")}))
	r.sh(`seq -f 'const line%.0f = compute(alpha, beta);' 50000 >long.ts`)
	var differ Differ
	version := must(differ.Diff(b.Context(), r.Folder, DiffRequest{Path: "long.ts"}))(b).Version
	for name, request := range map[string]DiffRequest{
		"first page of 50000 lines": {Path: "long.ts"},
		"last page of 50000 lines":  {Path: "long.ts", Offset: 50_000, Version: version},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(differ.Diff(b.Context(), r.Folder, request))(b)
			}
		})
	}
	r.sh(`mkdir many; cd many; seq 100000 | xargs touch`)
	b.Run("changes of 100000 untracked files", func(b *testing.B) {
		for b.Loop() {
			must(r.Changes(b.Context(), "", 0))(b)
		}
	})
}
