package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"time"
)

const (
	challengeLife  = 5 * time.Minute
	expiryBytes    = 8
	nonceBytes     = 16
	challengeBytes = expiryBytes + nonceBytes + sha256.Size
)

// challenges for passkey logins are signed and not stored, so a stranger who asks for a million takes no memory
// and evicts nobody's. Only one that a real passkey has answered is remembered, so that it can't be used again.
type challenges struct {
	key []byte
	// spent is guarded by Manager.writing.
	spent map[string]time.Time
}

func newChallenges() *challenges {
	return &challenges{key: randomBytes(sha256.Size), spent: map[string]time.Time{}}
}

// issue returns a challenge that is good only for origin.
func (c *challenges) issue(origin string) []byte {
	expiry := binary.BigEndian.AppendUint64(nil, uint64(now().Add(challengeLife).Unix())) //nolint:gosec // after 1970
	return c.signed(slices.Concat(expiry, randomBytes(nonceBytes)), origin)
}

func (c *challenges) signed(body []byte, origin string) []byte {
	mac := hmac.New(sha256.New, c.key)
	mac.Write(slices.Concat(body, []byte(origin)))
	return slices.Concat(body, mac.Sum(nil))
}

func (c *challenges) usable(challenge []byte, origin string) bool {
	if len(challenge) != challengeBytes || !hmac.Equal(challenge, c.signed(challenge[:expiryBytes+nonceBytes], origin)) {
		return false
	}
	_, spent := c.spent[string(challenge)]
	return !spent && now().Before(expiryOf(challenge))
}

func (c *challenges) spend(challenge []byte) {
	maps.DeleteFunc(c.spent, func(_ string, expiry time.Time) bool { return !now().Before(expiry) })
	c.spent[string(challenge)] = expiryOf(challenge)
}

func expiryOf(challenge []byte) time.Time {
	return time.Unix(int64(binary.BigEndian.Uint64(challenge)), 0) //nolint:gosec // issue wrote it
}
