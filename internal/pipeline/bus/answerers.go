package bus

// Answerer is a query together with its handler.
type Answerer func(*Conn) (stop func(), err error)

// By pairs the query with its handler, for ServeAll.
func (q Query[Question, Answer]) By(handler Handler[Question, Answer]) Answerer {
	return func(c *Conn) (func(), error) { return q.Serve(c, handler) }
}

// ServeAll answers several queries until stop is called. After an error it answers none.
func (c *Conn) ServeAll(answerers ...Answerer) (stop func(), err error) {
	var stops []func()
	stop = func() {
		for _, stopOne := range stops {
			stopOne()
		}
	}
	for _, answerer := range answerers {
		stopOne, err := answerer(c)
		if err != nil {
			stop()
			return nil, err
		}
		stops = append(stops, stopOne)
	}
	return stop, nil
}
