package web

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/tools/released"
)

func TestReleasedRoutes(t *testing.T) {
	var names []string
	for _, r := range New(Options{Resources: everyResource()}).routes() {
		if !strings.HasPrefix(r.path, "/probe/") {
			names = append(names, r.method+" "+regexp.MustCompile(`:\w+`).ReplaceAllString(r.path, ":"))
		}
	}
	released.Check(t, "routes", names)
}

// A resource that the list forgot would escape both the walk without a login and the released routes.
func TestEveryResourceIsListed(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		source, err := os.ReadFile(path)
		must(t, err)
		for _, match := range regexp.MustCompile(`\(\w+ \*?(\w+)\) routes\(\)`).FindAllStringSubmatch(string(source), -1) {
			named := func(r Resource) bool { return reflect.Indirect(reflect.ValueOf(r)).Type().Name() == match[1] }
			if match[1] != "Server" && !slices.ContainsFunc(everyResource(), named) {
				t.Errorf("everyResource lacks %s", match[1])
			}
		}
	}
}
