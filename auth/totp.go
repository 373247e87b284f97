package auth

import (
	"bytes"
	"encoding/base32"
	"fmt"
	"image/png"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"
)

const (
	totpPeriod      = 30
	totpSecretBytes = 20
	qrPixels        = 256
)

// Enrolment is a TOTP secret in the forms that an authenticator app takes.
type Enrolment struct {
	// Secret is in base32.
	Secret string
	// URI is the otpauth address.
	URI string
	// QR is URI as a PNG image.
	QR []byte
}

func newTOTPSecret() string { return base32.StdEncoding.EncodeToString(randomBytes(totpSecretBytes)) }

func validTOTPSecret(secret string) bool {
	raw, err := base32.StdEncoding.DecodeString(secret)
	return err == nil && len(raw) == totpSecretBytes
}

func enrolmentOf(secret string) (Enrolment, error) {
	raw, err := base32.StdEncoding.DecodeString(secret)
	if err != nil {
		return Enrolment{}, fmt.Errorf("decode the TOTP secret: %w", err)
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Agent Deck", AccountName: "owner", Secret: raw})
	if err != nil {
		return Enrolment{}, fmt.Errorf("make the TOTP address: %w", err)
	}
	var qr bytes.Buffer
	picture, err := key.Image(qrPixels, qrPixels)
	if err == nil {
		err = png.Encode(&qr, picture)
	}
	if err != nil {
		return Enrolment{}, fmt.Errorf("draw the QR code: %w", err)
	}
	return Enrolment{Secret: secret, URI: key.URL(), QR: qr.Bytes()}, nil
}

// totpStep returns the time step that code belongs to, or 0. One step either way allows for a slow link or clock.
func totpStep(secret, code string, at time.Time) int64 {
	current := at.Unix() / totpPeriod
	for step := current + 1; step >= current-1; step-- {
		want, err := totp.GenerateCode(secret, time.Unix(step*totpPeriod, 0))
		if err == nil && equal(want, plainCode(code)) {
			return step
		}
	}
	return 0
}

// spendTOTP accepts a code only if it is newer than every code before it.
func (a *account) spendTOTP(code string) bool {
	step := totpStep(a.TOTPSecret, code, now())
	if step <= max(a.TOTPStep, 0) {
		return false
	}
	a.TOTPStep = step
	return true
}

// plainCode removes the grouping and case that a code is shown or typed with.
func plainCode(code string) string {
	return strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(code, "-", " ")), ""))
}
