package auth

import (
	"errors"
	"time"

	"github.com/go-webauthn/webauthn/webauthn"
	"github.com/google/uuid"
	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/store"
)

const loginRecords store.Table[loginRecord] = "auth.logins"

// maxLogins bounds the live logins. Past it, the one that has been idle longest ends.
const maxLogins = 100

// Method is how a login was proved.
type Method string

// The methods.
const (
	ByPassword     Method = "password" // with a TOTP code
	ByRecoveryCode Method = "recovery" // with the password
	ByLink         Method = "link"
	ByPasskey      Method = "passkey"
)

// Login is one browser's stay. It holds no secret.
type Login struct {
	// ID is a UUID that names the login and proves nothing.
	ID     string `json:"id"`
	Realm  Realm  `json:"realm"`
	Method Method `json:"method"`
	// Label is the Client's.
	Label     string    `json:"label"`
	CreatedAt time.Time `json:"createdAt"`
	ActiveAt  time.Time `json:"activeAt"`
}

// Grant is a new login with its two secrets, of which only digests are kept. Verify needs both.
type Grant struct {
	Login Login
	// Token belongs in a cookie that scripts can't read.
	Token string
	// Key belongs in storage that is scoped to the origin, since a cookie also goes to every other port of its host.
	Key string
	// Expires is when the login ends at the latest.
	Expires time.Time
	// Device is the token for Client.Device from now on. Only Remote logins have one.
	Device string
}

type loginRecord struct {
	Login
	TokenHash string `json:"tokenHash"`
	KeyHash   string `json:"keyHash"`
	// DeviceID and PasskeyID say what the login was made with, if anything.
	DeviceID  string `json:"deviceId,omitempty"`
	PasskeyID string `json:"passkeyId,omitempty"`
}

type liveLogin struct {
	loginRecord
	savedActiveAt time.Time
	ended         chan struct{}
	// These wait for ReplaceTOTP and AddPasskey. Manager.writing guards them.
	newTOTPSecret string
	newPasskey    *webauthn.SessionData
}

func newLiveLogin(record loginRecord) *liveLogin {
	return &liveLogin{loginRecord: record, savedActiveAt: record.ActiveAt, ended: make(chan struct{})}
}

// loadLogins returns none if any is unreadable: that costs the owner one login, and lets nobody in.
func loadLogins(db *bbolt.DB) map[string]*liveLogin {
	logins := map[string]*liveLogin{}
	err := db.View(func(tx *bbolt.Tx) error {
		return loginRecords.Each(tx, "", func(_ string, record loginRecord) error {
			logins[record.ID] = newLiveLogin(record)
			return nil
		})
	})
	if err != nil {
		clear(logins)
	}
	return logins
}

// startLoginLocked needs m.writing.
func (m *Manager) startLoginLocked(client Client, method Method, passkeyID string) (Grant, error) {
	at := now()
	grant := Grant{
		Login:   Login{ID: uuid.NewString(), Realm: client.Realm, Method: method, Label: client.Label, CreatedAt: at, ActiveAt: at},
		Token:   newSecret(),
		Key:     newSecret(),
		Expires: at.Add(m.options.AbsoluteLimit),
	}
	record := loginRecord{Login: grant.Login, TokenHash: digest(grant.Token), KeyHash: digest(grant.Key), PasskeyID: passkeyID}
	if client.Realm == Remote {
		err := m.changeAccount(func(owner *account) error {
			record.DeviceID, grant.Device = owner.rememberDevice(client.Device)
			return nil
		})
		if err != nil {
			return Grant{}, err
		}
	}
	m.mu.Lock()
	if len(m.logins) >= maxLogins {
		m.dropLocked(m.idlestLocked())
	}
	m.logins[grant.Login.ID] = newLiveLogin(record)
	m.mu.Unlock()
	if err := m.saveLoginsLocked(); err != nil {
		m.dropLogins(func(login *liveLogin) bool { return login.ID == grant.Login.ID })
		return Grant{}, err
	}
	return grant, nil
}

func (m *Manager) idlestLocked() (idlest *liveLogin) {
	for _, login := range m.logins {
		if idlest == nil || login.ActiveAt.Before(idlest.ActiveAt) {
			idlest = login
		}
	}
	return idlest
}

// Verify returns the live login that token and key belong to, or ErrNoLogin. It doesn't count as activity.
func (m *Manager) Verify(realm Realm, token, key string) (Login, error) {
	login, found := m.findLogin(realm, digest(token), digest(key))
	if !found {
		return Login{}, ErrNoLogin
	}
	if _, err := m.account(); err != nil {
		return Login{}, ErrNoLogin
	}
	return login, nil
}

func (m *Manager) findLogin(realm Realm, tokenHash, keyHash string) (Login, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, login := range m.logins {
		if equal(login.TokenHash, tokenHash) && equal(login.KeyHash, keyHash) && login.Realm == realm {
			return login.Login, m.liveLocked(id) != nil
		}
	}
	return Login{}, false
}

// LogOut ends a login, if it is still live.
func (m *Manager) LogOut(id string) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.dropLogins(func(login *liveLogin) bool { return login.ID == id })
	return m.saveLoginsLocked()
}

// dropLogins ends the matching logins in memory.
func (m *Manager) dropLogins(matches func(*liveLogin) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, login := range m.logins {
		if matches(login) {
			m.dropLocked(login)
		}
	}
}

func (m *Manager) dropLocked(login *liveLogin) {
	close(login.ended)
	delete(m.logins, login.ID)
	m.unsaved = true
}

// saveLoginsLocked makes the stored logins match those in memory. It needs m.writing.
func (m *Manager) saveLoginsLocked() error {
	m.mu.Lock()
	records := make([]loginRecord, 0, len(m.logins))
	for _, login := range m.logins {
		records = append(records, login.loginRecord)
		login.savedActiveAt = login.ActiveAt
	}
	m.unsaved = false
	m.mu.Unlock()

	err := m.db.Update(func(tx *bbolt.Tx) error {
		err := loginRecords.Clear(tx, "")
		for _, record := range records {
			err = errors.Join(err, loginRecords.Put(tx, record.ID, record))
		}
		return err
	})
	if err != nil {
		m.mu.Lock()
		m.unsaved = true
		m.mu.Unlock()
	}
	return err
}
