package agent

import (
	"bytes"
	"slices"
)

// FormError says why a file is not in the form that its program writes. It has no path in it, so it can be shown.
type FormError string

func (e FormError) Error() string { return string(e) }

// CheckEncoding names what the start of a file is, if it is plainly not UTF-8 text.
func CheckEncoding(head []byte) error {
	start := head[:min(len(head), 64)]
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) })
	}
	switch zeros := bytes.Count(start, []byte{0}); {
	case starts("\x1f\x8b", "PK\x03\x04", "\x28\xb5\x2f\xfd"):
		return FormError("the file is compressed; unpack it first")
	case starts("\xff\xfe", "\xfe\xff"), zeros > len(start)/4 && zeros < len(start):
		return FormError("the file is UTF-16 or binary; save it as UTF-8 text")
	}
	return nil
}
