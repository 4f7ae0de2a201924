package protocol

// Preview is what a chat app shows of a link to a page.
type Preview struct {
	Title, Description string
	// Origin and Path make the page's address.
	Origin, Path string
}
