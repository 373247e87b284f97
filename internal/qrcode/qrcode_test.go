package qrcode

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/boombuler/barcode/qr"
)

func TestBothDrawingsAreTheCodeInsideALightMargin(t *testing.T) {
	const address = "https://abcd1234-7718.asse.devtunnels.ms"
	code, err := qr.Encode(address, qr.L, qr.Auto)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := PNG(address)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(regexp.MustCompile("\x1b[^m]*m").ReplaceAllString(Terminal(address), ""), "\n")
	isDark := func(c color.Color) bool { return color.GrayModel.Convert(c) == color.Gray{} }
	side := code.Bounds().Dx() + 2*margin
	for y := range side {
		for x := range side {
			at := image.Pt(x-margin, y-margin)
			want := at.In(code.Bounds()) && isDark(code.At(at.X, at.Y))
			inTerminal := strings.ContainsRune([]string{"▀█", "▄█"}[y%2], []rune(lines[y/2])[x])
			if isDark(picture.At(x, y)) != want || inTerminal != want {
				t.Fatalf("the module at %d,%d should be dark: %v", x, y, want)
			}
		}
	}
}
