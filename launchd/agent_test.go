package launchd

import (
	"reflect"
	"testing"

	"howett.net/plist"
)

func TestThePropertyListRoundTrips(t *testing.T) {
	options := awkwardOptions(t, darwin)
	s, err := New(options)
	must(t, err)
	definition, err := s.Definition()
	must(t, err)
	var got map[string]any
	format, err := plist.Unmarshal(definition, &got)
	must(t, err)
	home := options.Home
	want := map[string]any{
		"Label":            label,
		"ProgramArguments": []any{options.Executable, "serve"},
		"EnvironmentVariables": map[string]any{
			"AGENT_DECK_DATA_DIR": home,
			"AGENT_DECK_SERVICE":  "1",
			"LANG":                "en_US.UTF-8",
			"PATH":                "/my tools:/usr/bin:" + home + "/.local/bin:" + home + "/bin:/opt/homebrew/bin:/usr/local/bin:/bin:/usr/sbin:/sbin",
		},
		"WorkingDirectory":  home,
		"StandardOutPath":   home + "/.agent-deck/service.log",
		"StandardErrorPath": home + "/.agent-deck/service.log",
		"RunAtLoad":         true,
		"KeepAlive":         true,
		"ExitTimeOut":       uint64(20),
		"ProcessType":       "Interactive",
	}
	if format != plist.XMLFormat || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestAUTF8LocaleIsKept(t *testing.T) {
	for _, system := range []string{darwin, linux} {
		if got := (job{os: system}).completeLocale("ko_KR.UTF-8"); got != "ko_KR.UTF-8" {
			t.Errorf("%s: %s", system, got)
		}
	}
}
