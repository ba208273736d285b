// Package networks reads networks from safetensors files. docs/files.md describes them.
package networks

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/x448/float16"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/bot/network"
	"longline/env/prose"
)

const (
	version = 2
	// MaxSize bounds a file. The network in it may take twice that in play.
	MaxSize    = 64 << 20
	maxHeader  = 1 << 20
	metadata   = "__metadata__"
	headerSize = 8
)

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []uint32 `json:"shape"`
	Offsets []uint32 `json:"data_offsets"`
}

// Header is a file whose header has been checked.
type Header struct {
	// Name is the network's, made from the file's hash.
	Name string
	// Size is the memory that the file and the network hold together.
	Size int64

	file, data []byte
	kind       network.Kind
	layers     [][2]tensor // weight and bias
}

func refusal(err error) error {
	if err == nil {
		return nil
	}
	return env.WithCode(env.InvalidNetwork, fmt.Errorf("the network cannot be loaded: %w", err))
}

// Read decodes a whole file.
func Read(file []byte) (*network.File, error) {
	h, err := ReadHeader(file)
	if err != nil {
		return nil, err
	}
	return h.Load()
}

// ReadHeader checks all but the numbers themselves, and takes little memory.
func ReadHeader(file []byte) (*Header, error) {
	h := &Header{file: file, Size: int64(len(file)), kind: network.Kind{Input: "raw", Activation: "relu"}}
	if len(file) > MaxSize {
		return nil, refusal(env.Errorf(env.LimitExceeded, "it is over the limit of %d MiB", MaxSize>>20))
	}
	if len(file) <= headerSize || file[headerSize] != '{' {
		return nil, refusal(errors.New("it is not a safetensors file"))
	}
	size := binary.LittleEndian.Uint64(file)
	if size > min(maxHeader, uint64(len(file)-headerSize)) {
		return nil, refusal(errors.New("its header is cut off, or over the limit of 1 MiB"))
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(file[headerSize:][:size], &entries); err != nil {
		return nil, refusal(fmt.Errorf("its header is broken JSON: %w", err))
	}
	sum := sha256.Sum256(file)
	h.Name, h.data = network.NamePrefix+hex.EncodeToString(sum[:12]), file[headerSize+size:]
	return h, refusal(cmp.Or(h.readKind(entries[metadata]), h.readLayers(entries)))
}

func (h *Header) readKind(entry json.RawMessage) error {
	var notes map[string]string
	if json.Unmarshal(entry, &notes) != nil || notes["longline"] == "" {
		return errors.New(`it is not Longline's: its metadata has no key "longline"`)
	}
	value, err := wire.Parse([]byte(notes["longline"]), wire.JSON, wire.FileLimits)
	if err != nil {
		return fmt.Errorf("its metadata is %w", err)
	}
	tree, err := value.Tree(wire.FileLimits)
	if err != nil {
		return err
	}
	if n, _ := wire.LookUp(tree, "version").(int64); n > version {
		return fmt.Errorf("it has version %d, and this release reads versions 1 to %d", n, version)
	}
	ours := struct {
		Version int `json:"version" min:"1" need:"true"`
		network.Kind
	}{Kind: h.kind}
	err = wire.Bind("metadata", tree, &ours)
	if h.kind = ours.Kind; ours.Version == 1 {
		h.kind.Content = network.Unrecorded
	}
	return err
}

var widths = map[string]uint64{"F64": 8, "F32": 4, "F16": 2, "BF16": 2}

func (h *Header) readLayers(entries map[string]json.RawMessage) error {
	delete(entries, metadata)
	for i := 0; len(entries) > 0; i++ {
		var pair [2]tensor
		for k, part := range []string{"weight", "bias"} {
			name := fmt.Sprintf("layers.%d.%s", i, part)
			if entries[name] == nil {
				return fmt.Errorf("it has no tensor %s, but has %s", name, prose.List(prose.Each(slices.Sorted(maps.Keys(entries)), prose.Quote)))
			}
			if err := h.readTensor(entries[name], &pair[k], 2-k); err != nil {
				return fmt.Errorf("%s %w", name, err)
			}
			delete(entries, name)
		}
		h.layers = append(h.layers, pair)
		h.Size += network.Size(int(pair[0].Shape[1]), int(max(pair[0].Shape[0], pair[1].Shape[0])))
		if h.Size-int64(len(h.file)) > 2*MaxSize {
			return env.Errorf(env.LimitExceeded, "its layers take more than the limit of %d MiB", 2*MaxSize>>20)
		}
	}
	return nil
}

func (h *Header) readTensor(entry json.RawMessage, t *tensor, dimensions int) error {
	if json.Unmarshal(entry, t) != nil || len(t.Offsets) != 2 {
		return errors.New("is not described as a tensor is")
	}
	if widths[t.Type] == 0 {
		return fmt.Errorf("has the type %s, but must have F64, F32, F16 or BF16", prose.Quote(t.Type))
	}
	if len(t.Shape) != dimensions || slices.Min(t.Shape) == 0 || slices.Max(t.Shape) > MaxSize {
		return fmt.Errorf("has the shape %v, but must have %s", t.Shape[:min(len(t.Shape), 8)], []string{1: "[outputs]", 2: "[outputs, inputs]"}[dimensions])
	}
	size := widths[t.Type]
	for _, n := range t.Shape {
		size *= uint64(n)
	}
	if uint64(t.Offsets[0])+size != uint64(t.Offsets[1]) || int64(t.Offsets[1]) > int64(len(h.data)) {
		return errors.New("does not lie within the file: it is damaged or cut off")
	}
	return nil
}

// Load decodes the numbers. The network keeps a copy of the file.
func (h *Header) Load() (*network.File, error) {
	var layers []network.Dense
	for _, pair := range h.layers {
		layers = append(layers, network.Dense{Inputs: int(pair[0].Shape[1]), Weights: h.numbers(pair[0]), Bias: h.numbers(pair[1])})
	}
	n, err := network.New(h.kind, layers)
	if err != nil {
		return nil, refusal(err)
	}
	return &network.File{Network: n, Name: h.Name, Bytes: bytes.Clone(h.file)}, nil
}

func (h *Header) numbers(t tensor) []float32 {
	data := h.data[t.Offsets[0]:t.Offsets[1]]
	numbers := make([]float32, len(data)/int(widths[t.Type]))
	for i := range numbers {
		switch t.Type {
		case "F64":
			numbers[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])))
		case "F32":
			numbers[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		case "BF16": // the top half of a float32
			numbers[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		default:
			numbers[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	}
	return numbers
}
