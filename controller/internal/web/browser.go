package web

import (
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/auth"
)

func clientOf(c echo.Context) auth.Client {
	who, request := callerOf(c), c.Request()
	return auth.Client{
		Realm:  who.listener.realm(),
		Origin: who.origin,
		Device: cookieValue(request, deviceCookieName),
		Label:  browserName(request.UserAgent()),
	}
}

// browserName uses only our own words, so that nothing a client wrote is stored.
func browserName(userAgent string) string {
	// Order matters: each browser also claims to be those after it.
	name := firstMention(userAgent, "A browser", [][2]string{
		{"Edg", "Edge"}, {"Firefox", "Firefox"}, {"FxiOS", "Firefox"}, {"Chrome", "Chrome"}, {"CriOS", "Chrome"}, {"AppleWebKit", "Safari"},
	})
	return name + firstMention(userAgent, "", [][2]string{
		{"iPhone", " on iPhone"}, {"iPad", " on iPad"}, {"Android", " on Android"},
		{"Macintosh", " on Mac"}, {"Windows", " on Windows"}, {"Linux", " on Linux"},
	})
}

func firstMention(text, fallback string, marksAndNames [][2]string) string {
	for _, pair := range marksAndNames {
		if strings.Contains(text, pair[0]) {
			return pair[1]
		}
	}
	return fallback
}
