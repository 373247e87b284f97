package tunnel

import (
	"encoding/json"
	"time"
)

// memory is what must outlast the process. Callers store it without reading it, so fields may be added.
type memory struct {
	// ID is the tunnel that the Supervisor created, and Port is the port that it added to it.
	ID   string `json:"id,omitempty"`
	Port int    `json:"port,omitempty"`
	URL  string `json:"url,omitempty"`
	// LoginAt keeps a service that restarts often from opening a browser each time.
	LoginAt time.Time `json:"loginAt,omitzero"`
}

func recall(stored []byte) (remembered memory) {
	if json.Unmarshal(stored, &remembered) != nil || remembered.ID != "" && !validID.MatchString(remembered.ID) {
		return memory{}
	}
	return remembered
}

// remember stores s.memory if it has changed. A failed write is made again by the next call.
func (s *Supervisor) remember() {
	if s.memory == s.stored || s.options.Remember == nil {
		return
	}
	encoded, err := json.Marshal(s.memory)
	if err == nil {
		err = s.options.Remember(encoded)
	}
	if err != nil {
		s.log.Warn("the tunnel was not remembered, so its URL may change at the next start", "error", err)
		return
	}
	s.stored = s.memory
}
