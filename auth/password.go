package auth

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
)

const (
	minPasswordRunes = 10
	maxPasswordRunes = 256

	defaultHashMemoryKiB = 64 << 10
	maxHashMemoryKiB     = 1 << 20
	hashPasses           = 3
	maxHashPasses        = 16
	hashKeyBytes         = 32
)

func checkNewPassword(password string) error {
	switch length := utf8.RuneCountInString(password); {
	case length < minPasswordRunes:
		return fmt.Errorf("%w: it needs at least %d characters", ErrWeakPassword, minPasswordRunes)
	case length > maxPasswordRunes:
		return fmt.Errorf("%w: it can have at most %d characters", ErrWeakPassword, maxPasswordRunes)
	case isCommonPassword(password):
		return fmt.Errorf("%w: this one is among the first that a guesser tries", ErrWeakPassword)
	}
	return nil
}

// validPasswordHash refuses parameters that would match any password, panic or exhaust memory.
func validPasswordHash(hash string) bool {
	params, _, key, err := argon2id.DecodeHash(hash)
	return err == nil && len(key) == hashKeyBytes && params.Parallelism > 0 &&
		params.Iterations > 0 && params.Iterations <= maxHashPasses && params.Memory <= maxHashMemoryKiB
}

// hasher runs one Argon2id at a time, which bounds its memory.
type hasher struct {
	params argon2id.Params
	turn   chan struct{}
}

func newHasher(memoryKiB uint32) *hasher {
	return &hasher{
		params: argon2id.Params{
			Memory:      min(cmp.Or(memoryKiB, defaultHashMemoryKiB), maxHashMemoryKiB),
			Iterations:  hashPasses,
			Parallelism: 1,
			SaltLength:  16,
			KeyLength:   hashKeyBytes,
		},
		turn: make(chan struct{}, 1),
	}
}

func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	if err := h.wait(ctx); err != nil {
		return "", err
	}
	defer h.done()
	return argon2id.CreateHash(password, &h.params)
}

func (h *hasher) matches(ctx context.Context, password, hash string) (bool, error) {
	if err := h.wait(ctx); err != nil {
		return false, err
	}
	defer h.done()
	return argon2id.ComparePasswordAndHash(password, hash)
}

func (h *hasher) wait(ctx context.Context) error {
	select {
	case h.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *hasher) done() {
	// Left to its own pace, the collector lets several hashes' worth of garbage build up and stay resident.
	debug.FreeOSMemory()
	<-h.turn
}
