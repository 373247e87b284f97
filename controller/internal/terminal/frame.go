package terminal

import (
	"bytes"
	"compress/flate"
	"sync"

	"github.com/agentdeck/agentdeck/internal/api"
)

// compressFrom leaves an echoed key alone, which compression would only delay.
const compressFrom = 512

// A compressor takes about a megabyte, so viewers share them.
var compressors = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // it fails only for a bad level
	return writer
}}

func outputFrame(output []byte) []byte {
	if len(output) >= compressFrom {
		return deflate(api.FrameDeflated, output)
	}
	return append([]byte{api.FrameOutput}, output...)
}

// deflate compresses here rather than with permessage-deflate, which Safari mishandles.
func deflate(kind byte, data []byte) []byte {
	frame := bytes.NewBuffer([]byte{kind})
	writer := compressors.Get().(*flate.Writer)
	defer compressors.Put(writer)
	writer.Reset(frame)
	// Writing to a buffer can't fail.
	_, _ = writer.Write(data)
	_ = writer.Close()
	return frame.Bytes()
}
