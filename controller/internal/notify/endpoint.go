package notify

import (
	"crypto/ecdh"
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

const maxEndpointBytes = 2048

// An endpoint is client input. Without this list, a login could aim the daemon at any address.
var pushHosts = regexp.MustCompile(`^(([a-z0-9-]+\.)+(push\.apple\.com|notify\.windows\.com)|(fcm|android)\.googleapis\.com|updates\.push\.services\.mozilla\.com)$`)

// cleanEndpoint accepts only a known push service. It drops ":443", because a token's audience must be the bare origin.
func cleanEndpoint(endpoint string) (string, error) {
	address, err := url.Parse(endpoint)
	if err == nil && len(endpoint) <= maxEndpointBytes && address.Scheme == "https" && address.User == nil {
		address.Host = strings.TrimSuffix(strings.ToLower(address.Host), ":443")
		if pushHosts.MatchString(address.Host) {
			return address.String(), nil
		}
	}
	return "", api.Errorf(api.CodeBadRequest, "Notifications go only to the push services of Apple, Google, Mozilla and Microsoft.")
}

func cleanKeys(keys api.PushKeys) (api.PushKeys, error) {
	keys = api.PushKeys{P256dh: strings.TrimRight(keys.P256dh, "="), Auth: strings.TrimRight(keys.Auth, "=")}
	auth, authErr := base64.RawURLEncoding.DecodeString(keys.Auth)
	point, err := base64.RawURLEncoding.DecodeString(keys.P256dh)
	if err == nil {
		_, err = ecdh.P256().NewPublicKey(point)
	}
	if err != nil || authErr != nil || len(auth) != 16 {
		return keys, api.Errorf(api.CodeBadRequest, "The subscription's keys are not valid.")
	}
	return api.PushKeys{P256dh: base64.RawURLEncoding.EncodeToString(point), Auth: base64.RawURLEncoding.EncodeToString(auth)}, nil
}
