package deal

import "strconv"

// stream is an endless run of bytes, one hash after another.
type stream struct {
	key    Deal
	name   string
	blocks int
	unread []byte
}

func (s *stream) next() int {
	if len(s.unread) == 0 {
		block := digest("stream", s.key, s.name, strconv.Itoa(s.blocks))
		s.unread = block[:]
		s.blocks++
	}
	value := s.unread[0]
	s.unread = s.unread[1:]
	return int(value)
}

// below draws from 0 to n−1, for n up to 256. It skips the bytes that would favour low numbers.
func (s *stream) below(n int) int {
	const byteValues = 256
	for {
		if value := s.next(); value < byteValues-byteValues%n {
			return value % n
		}
	}
}

// shuffle is Fisher and Yates's, in place, from the last item down.
func shuffle[T any](items []T, source *stream) []T {
	for i := len(items) - 1; i > 0; i-- {
		j := source.below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
	return items
}
