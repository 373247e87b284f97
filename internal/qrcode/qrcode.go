// Package qrcode draws an address for a phone's camera, in a terminal or as an image.
package qrcode

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// margin is the light border that a scanner needs, in modules.
const margin = 4

func draw(text string) (*image.Gray, error) {
	code, err := qr.Encode(text, qr.L, qr.Auto)
	if err != nil {
		return nil, err
	}
	side := code.Bounds().Dx() + 2*margin
	picture := image.NewGray(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			picture.Set(x, y, color.White)
			if at := image.Pt(x-margin, y-margin); at.In(code.Bounds()) {
				picture.Set(x, y, code.At(at.X, at.Y))
			}
		}
	}
	return picture, nil
}

// PNG has one pixel for each module, so it must be scaled without smoothing.
func PNG(text string) ([]byte, error) {
	picture, err := draw(text)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	return encoded.Bytes(), err
}

// Terminal returns lines of half blocks, black on white whatever the theme. It is empty if text is too long for a code.
func Terminal(text string) string {
	picture, err := draw(text)
	if err != nil {
		return ""
	}
	side := picture.Bounds().Dx()
	dark := func(x, y int) int {
		if y < side && picture.GrayAt(x, y).Y == 0 {
			return 1
		}
		return 0
	}
	blocks := []rune(" ▄▀█")
	var lines strings.Builder
	for y := 0; y < side; y += 2 {
		lines.WriteString("\x1b[38;5;16;48;5;231m")
		for x := range side {
			lines.WriteRune(blocks[2*dark(x, y)+dark(x, y+1)])
		}
		lines.WriteString("\x1b[0m\n")
	}
	return lines.String()
}
