package api

// Color tells presets apart. Amber and red are left out, since they have meanings of their own.
type Color string

// The colours of a preset.
const (
	ColorGray   Color = "gray"
	ColorBlue   Color = "blue"
	ColorTeal   Color = "teal"
	ColorGreen  Color = "green"
	ColorPurple Color = "purple"
	ColorPink   Color = "pink"
)

// MaxPresets bounds the list of presets.
const MaxPresets = 100

// Preset is a saved way to start a session. It names a command, and never holds one.
type Preset struct {
	// ID is given by the daemon.
	ID    string `json:"id"`
	Name  string `json:"name"`
	Color Color  `json:"color"`
	Host  string `json:"host"`
	// Agent is an agent of that host, or a profile.
	Agent string `json:"agent"`
	// Cwd is empty for the host's or the profile's own default.
	Cwd     string `json:"cwd"`
	Enabled bool   `json:"enabled"`
	// AutoStart starts it with the daemon, unless its last session is still running.
	AutoStart bool `json:"autoStart"`
	// Problem is set by the daemon, when the preset can't be started or failed to start with the daemon.
	Problem string `json:"problem,omitempty"`
}

// PresetStart starts a preset.
type PresetStart struct {
	// ID is as in NewSession.
	ID     string `json:"id,omitempty"`
	Prompt string `json:"prompt,omitempty"`
}
