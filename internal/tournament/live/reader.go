package live

import (
	"bytes"
	"sync"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/tournament/service"
)

var youField, closingBrace = []byte(`,"you":`), []byte("}")

// reader is one page's feed of one part of a tournament.
type reader struct {
	part          service.Part
	player        string
	notify, leave func()

	// Only the hub's telling uses these. you is the reader's own part as of youAt.
	you        service.You
	youAt      service.Mark
	offered    *service.Picture
	offeredYou []byte

	mu      sync.Mutex
	unsent  [][]byte
	refusal error
}

func (r *reader) showsYou() bool {
	return r.part == service.WholePart || r.part == service.BulletinPart
}

// Eager implements follow.Reader. An organiser's console does not wait for its turn in a crowd.
func (r *reader) Eager() bool { return r.you.Organiser && r.showsYou() }

// mayHaveChanged is about the reader's own part. The chat needs it only to know who may read.
func (r *reader) mayHaveChanged(now service.Mark) bool {
	hasOwnPart := r.player != "" && r.part != service.StandingsPart
	return hasOwnPart && (r.youAt.Version != now.Version || r.youAt.Edition != now.Edition)
}

// offer replaces whatever has not been delivered yet, unless the picture would tell the reader nothing that they should hear now.
func (r *reader) offer(picture *service.Picture) {
	var you []byte
	if r.showsYou() {
		you = r.you.Encoded
	}
	known := r.hasHeard(picture) && bytes.Equal(you, r.offeredYou)
	r.offered, r.offeredYou = picture, you
	if known || picture.Data == nil {
		return
	}
	parts := [][]byte{picture.Data}
	if you != nil {
		parts = [][]byte{picture.Data[:len(picture.Data)-1], youField, you, closingBrace}
	}
	r.mu.Lock()
	r.unsent = parts
	r.mu.Unlock()
	r.notify()
}

func (r *reader) hasHeard(picture *service.Picture) bool {
	switch {
	case r.offered == nil:
		return false
	case r.part == service.BulletinPart:
		return r.offered.Gist == picture.Gist
	}
	return bytes.Equal(r.offered.Data, picture.Data)
}

func (r *reader) refuse(refusal error) {
	r.mu.Lock()
	r.refusal = refusal
	r.mu.Unlock()
	r.notify()
}

// Deliver implements connections.Feed.
func (r *reader) Deliver(events connections.Events) error {
	r.mu.Lock()
	unsent, refusal := r.unsent, r.refusal
	r.unsent = nil
	r.mu.Unlock()
	switch {
	case refusal != nil || unsent == nil:
		return refusal
	case r.showsYou():
		return events.Send("tournament", "", unsent...)
	}
	return events.Send(string(r.part), "", unsent...)
}

// Close implements connections.Feed.
func (r *reader) Close() { r.leave() }
