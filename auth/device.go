package auth

import (
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	maxDevices      = 50
	pairingLinkLife = 10 * time.Minute
)

// The budgets that aren't a device's, which go by the device's id.
const (
	localBudget     = "local"
	strangersBudget = "strangers"
)

// device is a remote browser that has logged in or been paired. That earns it a budget of its own, and nothing else.
type device struct {
	ID        string `json:"id"`
	TokenHash string `json:"tokenHash"`
}

func (a *account) deviceIndex(token string) int {
	hash := digest(token)
	return slices.IndexFunc(a.Devices, func(d device) bool { return equal(d.TokenHash, hash) })
}

func (a *account) budgetOf(client Client) string {
	if client.Realm == Local {
		return localBudget
	}
	if i := a.deviceIndex(client.Device); i >= 0 {
		return a.Devices[i].ID
	}
	return strangersBudget
}

// rememberDevice keeps a token that it knows and replaces any other. The device unused for longest gives way.
func (a *account) rememberDevice(presented string) (id, token string) {
	if i := a.deviceIndex(presented); i >= 0 {
		known := a.Devices[i]
		a.Devices = append(slices.Delete(a.Devices, i, i+1), known)
		return known.ID, presented
	}
	if len(a.Devices) >= maxDevices {
		delete(a.CodeFailures, a.Devices[0].ID)
		a.Devices = a.Devices[1:]
	}
	id, token = uuid.NewString(), newSecret()
	a.Devices = append(a.Devices, device{ID: id, TokenHash: digest(token)})
	return id, token
}

// NewPairing returns a one-time token for Pair. It is the way in for a new phone while strangers are being throttled.
func (m *Manager) NewPairing() (token string, err error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	if _, err := m.account(); err != nil {
		return "", err
	}
	return m.links.add(link{purpose: forPairing}, pairingLinkLife), nil
}

// Pair spends a pairing token on a token for Client.Device. It logs nobody in.
func (m *Manager) Pair(token string) (deviceToken string, err error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	if !m.spendLinkLocked(token, forPairing) {
		return "", ErrBadPairing
	}
	err = m.changeAccount(func(owner *account) error {
		_, deviceToken = owner.rememberDevice("")
		return nil
	})
	return deviceToken, err
}
