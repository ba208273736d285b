package snapshot

import (
	"errors"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/raw"
)

// Version 1 did not describe its rows. These structs, and each game's
// [env.Game.PositionV1], do so in its place, and never change.

type headerV1 struct {
	Key, BotKey uint64
	Drawn       [5]uint32
	Moves       uint32
	Episode     struct {
		Paid        [4]int16
		Extras      [2]int16
		End, Viewer uint8
	}
}

type contentsV1 struct {
	Envs    []byte       `json:"envs"`
	Tapes   []*env.Tape  `json:"tapes"`
	Records []env.Record `json:"records"`
	Frame   struct {
		Reward     []float32 `json:"reward"`
		Score      []int16   `json:"score"`
		Extras     [][]int16 `json:"extras"`
		Terminated []bool    `json:"terminated"`
		Truncated  []bool    `json:"truncated"`
		Illegal    []bool    `json:"illegal"`
		FinalObs   []byte    `json:"final_obs"`
		Seq        uint64    `json:"seq"`
	} `json:"frame"`
}

func decodeV1(data []byte, b *batch.Batch) (contents, error) {
	var old contentsV1
	if err := wire.Unpack(data, &old); err != nil {
		return contents{}, err
	}
	f := &old.Frame
	if b.Game.PositionV1 == nil || len(f.Extras) != len(b.Options.Extras) {
		return contents{}, errors.New("no release of version 1 wrote such a game")
	}
	columns := map[string][]byte{
		"reward": raw.Bytes(f.Reward), "score": raw.Bytes(f.Score), "final_obs": f.FinalObs,
		"terminated": raw.Bytes(f.Terminated), "truncated": raw.Bytes(f.Truncated), "illegal": raw.Bytes(f.Illegal),
	}
	for i, extra := range f.Extras {
		columns["extras/"+b.Options.Extras[i]] = raw.Bytes(extra)
	}
	return contents{rowFields(headerV1{}, b.Game.PositionV1), old.Envs, old.Tapes, old.Records, nil, columns, f.Seq}, nil
}
