package protocol

// Preview is what a chat app shows of a link to a page.
type Preview struct {
	Title, Description, URL string
}
