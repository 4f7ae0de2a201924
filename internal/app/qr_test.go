package app_test

import (
	"image"
	"image/draw"
	"net/url"
	"regexp"
	"strconv"
	"testing"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

var svgSide, svgModule = regexp.MustCompile(`viewBox="0 0 (\d+)`), regexp.MustCompile(`M(\d+) (\d+)h1v1h-1z`)

func paintQR(svg string) image.Image {
	pixels := func(modules string) int {
		count, _ := strconv.Atoi(modules)
		return 4 * count
	}
	side := pixels(svgSide.FindStringSubmatch(svg)[1])
	picture := image.NewGray(image.Rect(0, 0, side, side))
	draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
	for _, module := range svgModule.FindAllStringSubmatch(svg, -1) {
		square := image.Rect(0, 0, pixels("1"), pixels("1")).Add(image.Pt(pixels(module[1]), pixels(module[2])))
		draw.Draw(picture, square, image.Black, image.Point{}, draw.Src)
	}
	return picture
}

func TestAnotherLibraryReadsTheLinkInAQRCode(t *testing.T) {
	t.Parallel()
	reader := apptest.Start(t).Spectator()
	for _, link := range []string{"https://play.example/g/rus5elzd4qu6div2", "http://192.168.1.20:8080/transfer#DBCAXZWNG0TA"} {
		bitmap, err := gozxing.NewBinaryBitmapFromImage(paintQR(string(reader.Get("/v1/qr?text=" + url.QueryEscape(link)).OK().Body)))
		require.NoError(t, err)
		read, err := qrcode.NewQRCodeReader().Decode(bitmap, nil)
		require.NoError(t, err)
		assert.Equal(t, link, read.GetText())
	}
}
