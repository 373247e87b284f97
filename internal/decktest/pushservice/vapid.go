package pushservice

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"
)

var (
	vapidHeader = regexp.MustCompile(`^vapid t=(([\w-]+)\.([\w-]+))\.([\w-]+), ?k=([\w-]+)$`)
	// Apple refuses a contact at a name that can't be real.
	goodSubject  = regexp.MustCompile(`^(https://|mailto:[^@:]+@)[\w-]+(\.[\w-]+)+(/|$)`)
	localSubject = regexp.MustCompile(`\.(localhost|local|invalid)(/|$)`)
)

// checkVAPID verifies an Authorization header as the strictest service, Apple's, does. An empty wantKey allows any.
func checkVAPID(header, origin, wantKey string) error {
	match := vapidHeader.FindStringSubmatch(header)
	if match == nil {
		return errors.New("not a vapid header")
	}
	signed, head, body, signature, key := match[1], unbase(match[2]), unbase(match[3]), unbase(match[4]), match[5]
	if wantKey != "" && key != strings.TrimRight(wantKey, "=") {
		return errors.New("not the key that the subscription was made with")
	}
	public, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), unbase(key))
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(signed))
	if len(signature) != 64 || !ecdsa.Verify(public, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) {
		return errors.New("bad signature")
	}
	var token struct {
		Alg, Aud, Sub string
		Exp           int64
	}
	if err := errors.Join(json.Unmarshal(head, &token), json.Unmarshal(body, &token)); err != nil {
		return err
	}
	switch left := time.Until(time.Unix(token.Exp, 0)); {
	case token.Alg != "ES256":
		return fmt.Errorf("alg is %q", token.Alg)
	case token.Aud != origin:
		return fmt.Errorf("aud is %q, not %q", token.Aud, origin)
	case left <= 0 || left > 24*time.Hour:
		return errors.New("exp is not within the next day")
	case !goodSubject.MatchString(token.Sub) || localSubject.MatchString(token.Sub):
		return fmt.Errorf("sub is %q", token.Sub)
	}
	return nil
}

func unbase(text string) []byte {
	decoded, _ := base64.RawURLEncoding.DecodeString(text)
	return decoded
}
