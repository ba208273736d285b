package main

import (
	"io"

	"longline/encoding/networks"
	"longline/env/bot"
	"longline/env/bot/network"
)

// resources lets a path that ends in .safetensors stand for a bot.
func (c *console) resources() bot.Resources {
	return bot.Resources{Networks: func(path string) (file *network.File, err error) {
		err = c.files.OpenBinary(path, func(r io.Reader) error {
			data, err := io.ReadAll(io.LimitReader(r, networks.MaxSize+1))
			if err == nil {
				file, err = networks.Read(data)
			}
			return err
		})
		return file, err
	}}
}
