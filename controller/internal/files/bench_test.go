package files

import (
	"testing"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

func BenchmarkReview(b *testing.B) {
	for place, host := range map[string]*hosts.Host{"local": localHost(b), "remote": sshserver.Connect(b)} {
		root := furnish(b, host, `seq 100000 | xargs touch`)
		for name, query := range map[string]string{"list": "", "search": "9999"} {
			b.Run(place+" "+name+" of 100000 files", func(b *testing.B) {
				for b.Loop() {
					if listing, err := root.List(b.Context(), "", query, 0); err != nil || listing.Total == 0 {
						b.Fatal(listing, err)
					}
				}
			})
		}
	}
}
