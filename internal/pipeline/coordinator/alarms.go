package coordinator

import (
	"container/heap"
	"time"
)

const unarmed = -1

// alarms is a heap of the tables that want waking, soonest first.
type alarms []*table

// set arms a table's alarm, or disarms it if the time is zero.
func (a *alarms) set(t *table, at time.Time) {
	t.alarmAt = at
	switch {
	case at.IsZero() && t.alarmIndex != unarmed:
		heap.Remove(a, t.alarmIndex)
	case at.IsZero():
	case t.alarmIndex == unarmed:
		heap.Push(a, t)
	default:
		heap.Fix(a, t.alarmIndex)
	}
}

// dueBy is the soonest table if its alarm is at or before the time, or nil.
func (a *alarms) dueBy(at time.Time) *table {
	if len(*a) == 0 || (*a)[0].alarmAt.After(at) {
		return nil
	}
	return (*a)[0]
}

func (a *alarms) Len() int           { return len(*a) }
func (a *alarms) Less(i, j int) bool { return (*a)[i].alarmAt.Before((*a)[j].alarmAt) }

func (a *alarms) Swap(i, j int) {
	tables := *a
	tables[i], tables[j] = tables[j], tables[i]
	tables[i].alarmIndex, tables[j].alarmIndex = i, j
}

func (a *alarms) Push(item any) {
	t, _ := item.(*table)
	t.alarmIndex = len(*a)
	*a = append(*a, t)
}

func (a *alarms) Pop() any {
	last := len(*a) - 1
	t := (*a)[last]
	(*a)[last], *a = nil, (*a)[:last]
	t.alarmIndex = unarmed
	return t
}
