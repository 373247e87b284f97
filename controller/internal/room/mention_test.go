package room

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

var someNames = []string{"claude", "claude-2", "Code Reviewer", "민수", "민수형", "小明", "José", "Анна"}

func TestMentions(t *testing.T) {
	everybody := strings.Join(someNames, ",")
	for text, want := range map[string]string{
		"@claude":                       "claude",
		"Over to @CLAUDE.":              "claude",
		"(@claude-2), then @claude: go": "claude-2,claude",
		"@claude @claude":               "claude",
		"@code reviewer, look":          "Code Reviewer",
		"**@claude**'s turn":            "claude",
		"@claude/@claude-2":             "claude,claude-2",
		"@claude- yes":                  "claude",
		"❤️@claude":                     "claude",
		"@민수님 봐 주세요":                    "민수",
		"@민수형에게":                        "민수형",
		"@claude에게 부탁":                  "claude",
		"请@小明看一下，再给＠민수":                 "小明,민수",
		"@小明@민수":                        "小明,민수",
		"@小明3点开会":                       "小明",
		"@анна, @JOSÉ":                  "Анна,José",
		norm.NFD.String("@민수 @José"):    "민수,José",
		"@All":                          everybody,
		"@all请看":                        everybody,
		"@小明 first, then @all":          "小明," + strings.Replace(everybody, "小明,", "", 1),

		"me@claude.ai":                    "",
		"me@claude":                       "",
		"first.last+@claude":              "",
		"josé@claude":                     "",
		"철수@민수.kr":                        "",
		"张三@claude.com":                   "",
		"https://medium.com/@claude":      "",
		"npm i @claude/sdk":               "",
		"@claude-3 @claudette @claude_x":  "",
		"@allan @Аннастасия":              "",
		`\@claude`:                        "",
		"`@claude` and ```\n@all\n``` ":   "",
		"```never closed\n@claude":        "",
		"@ claude @":                      "",
		"a lone ` doesn't hide\n@claude`": "claude",
	} {
		if got := strings.Join(mentions(text, someNames), ","); got != want {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
}

func FuzzMentions(f *testing.F) {
	for _, name := range someNames {
		f.Add("hi @"+name+", me@"+name+".com `@all`", name)
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		if name = norm.NFC.String(name); !isName(name) || slices.Contains(reservedNames, fold(name)) {
			return
		}
		names := []string{name}
		found := mentions(text, names)
		if len(found) > 1 || len(found) == 1 && !strings.Contains(fold(text), "@") {
			t.Errorf("%q mentions %q", text, found)
		}
		if other := mentions(norm.NFD.String(text), names); !slices.Equal(found, other) {
			t.Errorf("%q mentions %q, but %q once it is decomposed", text, found, other)
		}
		if mentioned := "@" + name + " \n" + text; len(mentions(mentioned, names)) != 1 {
			t.Errorf("%q doesn't mention %q", mentioned, name)
		}
		for _, address := range []string{"me@" + name, "철수@" + name + ".com"} {
			if len(mentions(address, names)) != 0 {
				t.Errorf("%q is taken for a mention", address)
			}
		}
	})
}
