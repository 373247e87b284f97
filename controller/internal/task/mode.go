package task

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/internal/api"
)

const shortRunes, longRunes = 100, 1000

var (
	handsOff = regexp.MustCompile(`(?i)\b(plan only|(don.t|do not|without) (chang|edit|touch|modify)\w* (anything|any files?))\b`)
	judging  = regexp.MustCompile(`(?i)^(please )?(why|what|which|how|where|should|explain|compare|review|assess|evaluate|analy[sz]e|summari[sz]e)\b`)
	// asksNicely is a job in the form of a question.
	asksNicely = regexp.MustCompile(`(?i)^(can|could|would|will) you\b`)
	thenEdits  = regexp.MustCompile(`(?i)(\b(and|then)|[.?!]) (please )?(fix|change|edit|write|add|remove|update|implement)\b`)
	large      = regexp.MustCompile(`(?i)\b(plan|design|redesign|refactor|migrate|rewrite|step by step)\b`)
)

// pickMode goes by the first rule that fits. docs/teamwork.md lists them.
func pickMode(request api.NewTask) (mode api.TaskMode, role api.TaskRole, reason string) {
	text := request.Text
	length := utf8.RuneCountInString(text)
	question := (strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")) && !asksNicely.MatchString(text)
	switch {
	case len(request.Subtasks) > 0:
		return api.ModeFanOut, api.RoleWorker, "it has subtasks"
	case request.Session != "":
		return api.ModeWork, api.RoleWorker, "it names a session"
	case handsOff.MatchString(text):
		return api.ModeThink, api.RoleThinker, "it says to change nothing"
	case (question || judging.MatchString(text)) && !thenEdits.MatchString(text):
		return api.ModeThink, api.RoleThinker, "it asks for an answer, not for changes"
	case large.MatchString(text):
		return api.ModePlan, api.RoleWorker, `it says "` + strings.ToLower(large.FindString(text)) + `"`
	case length > longRunes:
		return api.ModePlan, api.RoleWorker, "it is long"
	case length <= shortRunes:
		return api.ModeWork, api.RoleFast, "it is a short job"
	}
	return api.ModeWork, api.RoleWorker, "it is an ordinary job"
}
