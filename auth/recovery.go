package auth

import (
	"encoding/base32"
	"slices"
	"strings"
)

const (
	recoveryCodeCount = 10
	// recoveryCodeBytes is 120 bits: enough that a plain digest is safe to store.
	recoveryCodeBytes = 15
	recoveryGroup     = 4
)

// newRecoveryCodes replaces the account's codes and returns the only copy.
func (a *account) newRecoveryCodes() []string {
	codes := make([]string, recoveryCodeCount)
	a.RecoveryHashes = make([]string, recoveryCodeCount)
	for i := range codes {
		plain := base32.StdEncoding.EncodeToString(randomBytes(recoveryCodeBytes))
		var groups []string
		for group := range slices.Chunk([]byte(strings.ToLower(plain)), recoveryGroup) {
			groups = append(groups, string(group))
		}
		codes[i], a.RecoveryHashes[i] = strings.Join(groups, "-"), digest(plain)
	}
	return codes
}

func (a *account) spendRecoveryCode(code string) bool {
	hash := digest(plainCode(code))
	before := len(a.RecoveryHashes)
	a.RecoveryHashes = slices.DeleteFunc(a.RecoveryHashes, func(held string) bool { return equal(held, hash) })
	return len(a.RecoveryHashes) < before
}
