package api

// Limits on what a client may send. Larger input is refused with CodeTooLarge.
const (
	MaxRequestBytes = 1 << 20
	MaxMessageBytes = 100_000
	MaxNameRunes    = 100
	MaxQueued       = 500
	MaxAttachments  = 10
	MaxPageMessages = 500
	// MaxAttachmentBytes leaves room for headers within the relay's 16 MB body.
	MaxAttachmentBytes = 15_000_000
	// MaxFrameBytes bounds one WebSocket message from a client.
	MaxFrameBytes = 64 << 10
)
