package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"longline/cmd/longline/dial"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/raw"
)

// Client plays a session on a server, over msgpack with packed masks.
type Client struct {
	http        http.Client
	url, token  string
	reply       bytes.Buffer
	masks, body []byte
	*chooser
}

// Connect makes a session, which Close deletes.
func Connect(ctx context.Context, address, token string, g *env.Game, envs int) (*Client, error) {
	transport, url := dial.Transport(address)
	c := &Client{http: http.Client{Transport: transport}, url: url + "/v1/envs", token: token, chooser: newChooser(g, envs)}
	body, err := wire.Marshal(wire.Msgpack, map[string]any{"game": g.Game, "config": g.Config, "num_envs": envs, "seed": 0, "autoreset": batch.SameStep})
	if err != nil {
		return nil, err
	}
	created, err := c.call(ctx, http.MethodPost, "", body)
	if err != nil {
		return nil, err
	}
	c.url += fmt.Sprint("/", wire.LookUp(created, "id"))
	return c, c.frame(ctx, http.MethodGet, "/observe", nil)
}

// Close deletes the session.
func (c *Client) Close(ctx context.Context) {
	_, _ = c.call(context.WithoutCancel(ctx), http.MethodDelete, "", nil) // if not, it expires
	c.http.CloseIdleConnections()
}

// Choose picks the next actions.
func (c *Client) Choose() {
	c.choose(c.masks)
	actions := map[string]any{"dtype": "int64", "shape": []int{len(c.actions)}, "data": raw.Bytes(c.actions)}
	c.body, _ = wire.Marshal(wire.Msgpack, map[string]any{"actions": actions}) // plain values always encode
}

// Step takes them.
func (c *Client) Step(ctx context.Context) (steps, bytes int, err error) {
	err = c.frame(ctx, http.MethodPost, "/step", c.body)
	return len(c.actions), c.reply.Len(), err
}

func (c *Client) frame(ctx context.Context, method, path string, body []byte) error {
	frame, err := c.call(ctx, method, path+"?mask=bits", body)
	c.masks, _ = wire.LookUp(wire.LookUp(frame, "mask_bits"), "data").([]byte)
	if err == nil && c.masks == nil {
		return fmt.Errorf("%s sent a frame without masks", c.url)
	}
	return err
}

func (c *Client) call(ctx context.Context, method, path string, body []byte) (any, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {wire.Msgpack.MediaType()}, "Accept": {wire.Msgpack.MediaType()}, "Authorization": {"Bearer " + c.token}}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	c.reply.Reset()
	if _, err := c.reply.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	value, err := wire.ParseBody(c.reply.Bytes(), wire.Msgpack, wire.FileLimits)
	if err != nil {
		return nil, fmt.Errorf("%s answered %s, which is not a Longline server's reply", c.url, response.Status)
	}
	tree, err := value.Tree(wire.FileLimits)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("the server refused: %v", wire.LookUp(wire.LookUp(tree, "error"), "message"))
	}
	return tree, err
}
