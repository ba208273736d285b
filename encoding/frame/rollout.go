package frame

import (
	"reflect"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/raw"
)

// Rollout encodes each track as a tensor by moment and env. The rollout must stay as it is until WriteTo has returned.
func (r *Reply) Rollout(f wire.Format, rollout *batch.Rollout) {
	r.begin(f, len(rollout.Tracks)+2*min(len(rollout.EventCounts), 1))
	if width := len(env.EventColumns); rollout.EventCounts != nil {
		r.putColumn(&batch.Column{Name: batch.Events, Type: reflect.Int16, Width: width, RowSize: 2 * width}, raw.Bytes(rollout.Events))
		r.putColumn(&batch.Column{Name: "event_counts", Type: reflect.Int32, RowSize: 4}, raw.Bytes(rollout.EventCounts))
	}
	for i := range rollout.Tracks {
		c := &rollout.Tracks[i].Column
		data, moments := rollout.Used(&rollout.Tracks[i])
		if f == wire.JSON {
			r.putMoments(c, data, moments)
			continue
		}
		if r.tensorHead(c, len(data), moments); i < len(rollout.Tracks)-1 {
			r.head.Write(data)
		} else {
			r.tail = data
		}
	}
	r.close()
}

func (r *Reply) putMoments(c *batch.Column, data []byte, moments int) {
	r.key(c.Name)
	size := len(data) / moments
	for t := range moments {
		r.head.WriteByte("[,"[min(t, 1)])
		r.putJSON(c, size/c.RowSize, func(b []byte, i int) []byte { return appendEntry(b, c.Type, data[t*size:], i) })
	}
	r.head.WriteByte(']')
}
