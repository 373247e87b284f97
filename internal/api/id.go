package api

import "regexp"

// idCharacters has no colon, which keeps the ids of tasks' and rooms' deliveries from being taken beforehand.
var idCharacters = regexp.MustCompile(`^[\w.-]*$`)

// ErrID refuses what ValidID doesn't accept.
var ErrID = Errorf(CodeBadRequest, "An id must be 1 to 100 letters, digits and dashes.")

// ValidID reports whether a client may give its request this id. An empty one is none.
func ValidID(id string) bool { return len(id) <= 100 && idCharacters.MatchString(id) }
