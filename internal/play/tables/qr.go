package tables

import (
	"fmt"
	"net/http"

	"rsc.io/qr"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	maxQRBytes = 512
	// quietZone is the margin that scanners need, in modules.
	quietZone = 4
)

// mountQR adds the route that draws an invitation as a QR code.
func mountQR(g *gateway.Gateway) {
	g.HandleRaw(gateway.Raw{
		Route:    gateway.Route{Name: "get-qr", Method: http.MethodGet, Path: "/v1/qr", Summary: "A QR code"},
		Produces: "image/svg+xml", Query: map[string]string{"text": "What it holds, up to 512 bytes"},
	}, drawQR)
}

func drawQR(w http.ResponseWriter, r *http.Request, _ gateway.Caller) error {
	text := r.URL.Query().Get("text")
	if text == "" || len(text) > maxQRBytes {
		return protocol.Refuse(protocol.Malformed, "text holds 1 to %d bytes", maxQRBytes)
	}
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return err
	}
	side := code.Size + 2*quietZone
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="`, side)
	for y := range code.Size {
		for x := range code.Size {
			if code.Black(x, y) {
				svg = fmt.Appendf(svg, "M%d %dh1v1h-1z", x+quietZone, y+quietZone)
			}
		}
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	_, _ = w.Write(append(svg, `"/></svg>`...))
	return nil
}
