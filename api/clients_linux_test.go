package api

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"net"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"golang.org/x/sys/unix"

	"longline/api/local"
	"longline/env/batch"
	"longline/env/raw"
)

var routeOf = map[batch.Verb]string{batch.Step: "/step", batch.Reset: "/reset", batch.Answer: "/guests"}

// transport sends a change to one session, and returns the reply.
type transport func(verb batch.Verb, body map[string]any) table

func (r *rig) byJSON(path string) transport {
	return func(verb batch.Verb, body map[string]any) table {
		return tableOf(decode[any](r.t, r.ok("POST "+path+routeOf[verb], body)))
	}
}

func (r *rig) byMsgpack(path string) transport {
	return func(verb batch.Verb, body map[string]any) table {
		return unpackTable(r.t, r.ok("POST "+path+routeOf[verb], pack(r.t, body), "Accept", "application/msgpack"))
	}
}

func unpackTable(tb testing.TB, data []byte) table {
	tb.Helper()
	var message any
	require.NoError(tb, msgpack.Unmarshal(data, &message))
	return tableOf(message)
}

func tableOf(message any) table {
	t := table{}
	t.add("", message)
	return t
}

func (t table) add(column string, value any) {
	switch v := value.(type) {
	case map[string]any:
		if dtype, isTensor := v["dtype"].(string); isTensor {
			t.addTensor(column, dtype, v["data"].([]byte))
			return
		}
		for name, inner := range v {
			t.add(name, inner)
		}
	case []any:
		for _, inner := range v {
			t.add(column, inner)
		}
	case bool:
		put(t, column, map[bool]int{true: 1}[v])
	default:
		put(t, column, reflect.ValueOf(v).Convert(reflect.TypeFor[float32]()).Interface().(float32))
	}
}

func (t table) addTensor(column, dtype string, data []byte) {
	switch data = slices.Clone(data); dtype {
	case "float32":
		put(t, column, raw.Slice[float32](data)...)
	case "int16":
		put(t, column, raw.Slice[int16](data)...)
	case "int32":
		for _, number := range raw.Slice[int32](data) {
			put(t, column, int(number))
		}
	default:
		put(t, column, data...)
	}
}

// serveSocket has the server listen on a Unix socket too, and returns its path.
func (r *rig) serveSocket() string {
	path := filepath.Join(r.t.TempDir(), "s")
	ctx, cancel := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", path)
	require.NoError(r.t, err)
	done := make(chan error)
	go func() { done <- r.Serve(ctx, listener) }()
	r.t.Cleanup(func() {
		cancel()
		<-done
	})
	return path
}

// linkClient is the client's end of shared memory, as api/local describes it.
type linkClient struct {
	t                testing.TB
	layout           local.Layout
	memory           []byte
	signals, replies int
	ticket           uint32
	// buffer is the one that every column is to go to.
	buffer byte
}

func openLink(tb testing.TB, socket, path, query string) *linkClient {
	tb.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	require.NoError(tb, err)
	defer conn.Close()
	_, err = conn.Write([]byte("POST " + path + "/link" + query + " HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	require.NoError(tb, err)
	head, rights := make([]byte, 1000), make([]byte, unix.CmsgSpace(3*4))
	length, size, _, _, err := conn.ReadMsgUnix(head, rights)
	require.NoError(tb, err)
	messages, err := unix.ParseSocketControlMessage(rights[:size])
	require.NoError(tb, err)
	require.Len(tb, messages, 1, "%s", head[:length])
	files, err := unix.ParseUnixRights(&messages[0])
	require.NoError(tb, err)

	c := &linkClient{t: tb, signals: files[0], replies: files[1]}
	require.NoError(tb, json.Unmarshal(c.reply(), &c.layout))
	c.memory, err = unix.Mmap(files[2], 0, c.layout.Size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	require.NoError(tb, err)
	tb.Cleanup(func() {
		require.NoError(tb, unix.Munmap(c.memory))
		for _, file := range files {
			require.NoError(tb, unix.Close(file))
		}
	})
	return c
}

func (c *linkClient) reply() []byte {
	reply := make([]byte, 1<<16)
	size, err := unix.Read(c.replies, reply)
	require.NoError(c.t, err)
	return reply[:size]
}

func (c *linkClient) signal(rest []byte) {
	c.ticket++
	_, err := unix.Write(c.signals, append(binary.LittleEndian.AppendUint32(nil, c.ticket), rest...))
	require.NoError(c.t, err)
}

// await passes over the replies to signals before the last.
func (c *linkClient) await() []byte {
	for {
		if reply := c.reply(); binary.LittleEndian.Uint32(reply) == c.ticket {
			return reply[4:]
		}
	}
}

// send first spoils all the memory, so that nothing can be right by being left over.
func (c *linkClient) send(verb batch.Verb, body map[string]any) {
	for i := range c.memory {
		c.memory[i] = 0xee
	}
	c.buffer = (c.buffer + 1) % byte(len(c.layout.Columns[0].Offsets))
	size := binary.LittleEndian.AppendUint32(nil, uint32(copy(c.memory, pack(c.t, body))))
	c.signal(slices.Concat(size, []byte{byte(verb)}, slices.Repeat([]byte{c.buffer}, len(c.layout.Columns))))
}

func (c *linkClient) call(verb batch.Verb, body map[string]any) table {
	c.send(verb, body)
	reply, frame := c.await(), table{}
	require.Empty(c.t, string(reply[4:]))
	if size := binary.LittleEndian.Uint32(reply); size > 0 {
		frame = unpackTable(c.t, c.memory[:size])
	}
	if frame["guests"] != nil {
		return frame
	}
	for _, column := range c.layout.Columns {
		size := max(map[string]int{"float32": 4, "int16": 2}[column.Type], 1)
		for _, length := range column.Shape {
			size *= length
		}
		frame.addTensor(column.Name, column.Type, c.memory[column.Offsets[c.buffer]:][:size])
	}
	return frame
}
